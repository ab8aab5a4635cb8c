/* Finds warm-up within a step. The first use of a kernel loads it, and the first use of a library
 * sets it up, so a capture of one cold pass can be nearly all of that.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/ledger/lks-ledger-private.h"

/* A first call stalls if it takes this long, and this many times as long as another of its name. */
#define MIN_STALL_NS 1000000
#define MIN_FACTOR 20

/* The profiler sets up its buffers at a capture's first call to the runtime, in less than this. */
#define MAX_PROFILER_START_NS 5000000

/* No compiler makes a kernel in less. */
#define MIN_COMPILING_NS 20000000

enum
{
  STALLS = 1 << 0,
  LAUNCHES = 1 << 1
};

/* The operator that was silent just before it came to @launch, or LKS_NONE. A compiler that the
 * profiler does not see leaves no other trace. */
static guint32
find_compiling_operator (const LksRank *rank, guint32 launch)
{
  const LksEvent *events = LKS_AT (rank->host, LksEvent, 0);

  for (guint32 inner = launch, outer; (outer = events[inner].parent) != LKS_NONE; inner = outer)
    {
      guint32 before = inner - 1;

      while (before > outer && events[before].parent != outer)
        before--;
      if (events[inner].span.start -
              (before > outer ? events[before].span.end : events[outer].span.start) >=
          MIN_COMPILING_NS)
        return events[outer].type->role == LKS_ROLE_OPERATOR ? outer : LKS_NONE;
      if (events[launch].span.start - events[outer].span.start >= MIN_STALL_NS)
        break;
    }
  return LKS_NONE;
}

static void
mark_first_launch (const LksRank *rank, const LksEvent *work, guint8 *marks)
{
  guint32 compiler = lks_vocabulary_is_generated (work->type->name)
                         ? find_compiling_operator (rank, work->parent)
                         : LKS_NONE;

  if (lks_span_get_length (lks_rank_get_parent (rank, work)->span) >= MIN_STALL_NS)
    marks[work->parent] |= STALLS;
  if (compiler != LKS_NONE)
    marks[compiler] |= STALLS;
}

static void
mark_launches (const LksRank *rank, guint8 *marks)
{
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    {
      lks_rank_expect_launches (rank, work);
      if (work->parent == LKS_NONE || work->type->role == LKS_ROLE_COPY)
        continue;
      if (g_hash_table_add (names, (gpointer) work->type->name))
        mark_first_launch (rank, work, marks);
      for (guint32 i = work->parent; i != LKS_NONE && !(marks[i] & LAUNCHES);
           i = LKS_AT (rank->host, LksEvent, i)->parent)
        marks[i] |= LAUNCHES;
    }
}

static void
excuse_start_of_profiler (const LksRank *rank, guint8 *marks)
{
  const LksEvent *events = LKS_AT (rank->host, LksEvent, 0);
  guint32 first = 0;

  while (first < rank->host->len && events[first].type->role != LKS_ROLE_RUNTIME)
    first++;
  for (guint32 i = first < rank->host->len ? events[first].parent : LKS_NONE; i != LKS_NONE;
       i = events[i].parent)
    if (lks_span_get_length (events[i].span) < MAX_PROFILER_START_NS)
      marks[i] = marks[first] = 0;
}

/* For each host event, whether it is such a call, or a call to the runtime within one. */
guint8 *
lks_find_first_calls (const LksRank *rank)
{
  guint8 *marks = g_malloc0 (rank->host->len + 1);
  g_autoptr (GHashTable) shortest = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) types = g_hash_table_new (NULL, NULL);
  LksEvent *events = LKS_AT (rank->host, LksEvent, 0);

  mark_launches (rank, marks);
  excuse_start_of_profiler (rank, marks);
  for (guint32 i = 0; i < rank->host->len; i++)
    if (events[i].type->role == LKS_ROLE_OPERATOR && (marks[i] & LAUNCHES))
      {
        const LksEvent *known = g_hash_table_lookup (shortest, events[i].type->name);

        if (known == NULL ||
            lks_span_get_length (events[i].span) < lks_span_get_length (known->span))
          g_hash_table_insert (shortest, (gpointer) events[i].type->name, &events[i]);
      }
  for (guint32 i = 0; i < rank->host->len; i++)
    {
      const LksEvent *event = &events[i];
      gint64 length = lks_span_get_length (event->span);

      if (event->type->role != LKS_ROLE_OPERATOR)
        marks[i] = (marks[i] & STALLS) || (event->type->role == LKS_ROLE_RUNTIME &&
                                           event->parent != LKS_NONE && marks[event->parent]);
      else if (marks[i] & STALLS)
        marks[i] = TRUE;
      else
        marks[i] = (marks[i] & LAUNCHES) && g_hash_table_add (types, (gpointer) event->type) &&
                   length >= MIN_STALL_NS &&
                   length / MIN_FACTOR >=
                       lks_span_get_length (
                           ((LksEvent *) g_hash_table_lookup (shortest, event->type->name))->span);
    }
  return marks;
}
