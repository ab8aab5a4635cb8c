/* Servers run replicas of a model side by side, each a job that counts its ranks from 0. Processes
 * that state one rank at one time are of such replicas, and the later ones are numbered on.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-limits.h"

#include <glib/gi18n.h>

typedef struct
{
  LksFragment *fragment;
  LksCapture *capture;
  int replica;
  LksSpan extent; /* measured when first needed */
} Process;

static int
compare_processes (gconstpointer a, gconstpointer b)
{
  const Process *x = a, *y = b;

  return x->fragment->repeat != y->fragment->repeat
             ? LKS_COMPARE (x->fragment->repeat, y->fragment->repeat)
             : LKS_COMPARE (x->capture->rank.number, y->capture->rank.number);
}

/* Merging tools renumber processes, but not their threads. */
static gboolean
share_thread (const LksRank *a, const LksRank *b)
{
  gint64 thread = LKS_AT (a->tracks, LksTrack, LKS_AT (a->host, LksEvent, 0)->track)->number;

  LKS_FOR_EACH (LksTrack, track, b->tracks)
    if (!track->is_device && track->number == thread)
      return TRUE;
  return FALSE;
}

static LksSpan
get_extent (Process *process)
{
  if (process->extent.start == LKS_UNKNOWN)
    process->extent = lks_rank_measure (&process->capture->rank);
  return process->extent;
}

/* Of @process, given those of its rank from @first on that come before it. */
static int
find_replica (Process *first, Process *process)
{
  const LksRank *own = &process->capture->rank;
  int replica = 0;

  for (Process *other = first; other < process; other++)
    {
      if (share_thread (own, &other->capture->rank))
        return other->replica;
      if (lks_span_overlaps (get_extent (process), get_extent (other)))
        replica = MAX (replica, other->replica + 1);
    }
  return replica;
}

/* A group that the file does not describe is the whole replica. */
static void
move_ranks (const Process *process, int size)
{
  g_autoptr (GHashTable) moved = g_hash_table_new (NULL, NULL);
  int first = process->replica * size;

  LKS_FOR_EACH (LksCollective, op, process->capture->rank.collectives)
    {
      GArray *members = LKS_AT (process->fragment->groups, LksGroup, op->group)->members;

      op->peer += op->peer >= 0 ? first : 0;
      if (!g_hash_table_add (moved, members))
        continue;
      for (int i = 0, n = members->len == 0 ? size : 0; i < n; i++)
        g_array_append_val (members, i);
      LKS_FOR_EACH (int, member, members)
        *member += first;
    }
  if (process->fragment->captures->len == 1)
    LKS_FOR_EACH_POINTER (LksMemory, memory, process->fragment->memory)
      memory->rank = process->capture->rank.number + first;
  process->capture->rank.number += first;
}

void
lks_assemble_replicas (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GArray) processes = lks_array_new (sizeof (Process));
  Process *first = NULL;
  int size = 0, n_replicas = 1;

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
      if (fragment->detail == LKS_DETAIL_TRACE && capture->rank.number != LKS_NO_RANK &&
          capture->rank.host->len > 0)
        {
          *(Process *) lks_array_grow (processes) =
              (Process){ fragment, capture, 0, LKS_SPAN_UNKNOWN };
          size = MAX (size, MAX (fragment->world_size, capture->rank.number + 1));
        }
  lks_array_sort (processes, compare_processes);
  LKS_FOR_EACH (Process, process, processes)
    {
      first = first != NULL && compare_processes (first, process) == 0 ? first : process;
      process->replica = find_replica (first, process);
      n_replicas = MAX (n_replicas, process->replica + 1);
    }
  if (n_replicas == 1 || (gint64) n_replicas * size > LKS_LIMIT_RANK)
    return;
  LKS_FOR_EACH (Process, process, processes)
    move_ranks (process, size);
  lks_problems_add (
      run->problems, LKS_SEVERITY_WARNING, NULL, 0,
      _ ("%d jobs ran side by side, each counting its ranks from 0; those of the second are shown from %d on"),
      n_replicas, size);
}
