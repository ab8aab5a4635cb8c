/* SPDX-License-Identifier: MIT */

#include "analysis/lks-flops.h"

#include "formats/lks-arithmetic.h"

/* How many events after a convolution began the user of its output is looked for. */
#define MAX_LOOKAHEAD 200

static double
get_length (const LksEvent *event)
{
  return (double) MAX (lks_span_get_length (event->span), 0);
}

static const char *
find_next_shapes (const LksRank *rank, const LksEvent *event)
{
  const LksEvent *end = LKS_AT (rank->host, LksEvent, rank->host->len);

  for (const LksEvent *next = event + 1; next < end && next - event < MAX_LOOKAHEAD; next++)
    if (next->track == event->track && next->type->role == LKS_ROLE_OPERATOR &&
        next->span.start >= event->span.end && next->type->shapes != NULL)
      return next->type->shapes;
  return NULL;
}

static double
count_event (const LksRank *rank, const LksEvent *event, GHashTable *known)
{
  const LksEventType *type = event->type;
  gpointer found;
  LksArithmetic arithmetic;

  if (type->shapes == NULL || get_length (event) == 0)
    return 0;
  if (!g_hash_table_lookup_extended (known, type->name, NULL, &found))
    g_hash_table_insert (known, (gpointer) type->name,
                         found = GINT_TO_POINTER (lks_arithmetic_find (type->name)));
  arithmetic = GPOINTER_TO_INT (found);
  if (arithmetic == LKS_ARITHMETIC_NONE)
    return 0;
  return lks_arithmetic_count (arithmetic, type->shapes,
                               arithmetic == LKS_ARITHMETIC_CONVOLUTION &&
                                       type->role == LKS_ROLE_OPERATOR
                                   ? find_next_shapes (rank, event)
                                   : NULL);
}

static gboolean
does_arithmetic (LksMeanings *meanings, const LksEvent *work)
{
  LksClass class = lks_meanings_classify (meanings, work->type);

  return work->type->role == LKS_ROLE_KERNEL &&
         (class == LKS_CLASS_MATMUL || class == LKS_CLASS_ATTENTION ||
          class == LKS_CLASS_CONVOLUTION);
}

/* An operator's count is shared, by their times, among those of its kernels whose names say that
 * they do such work, or if there are none, among all. */
static LksFlops *
share_among_kernels (const LksRank *rank,
                     LksMeanings *meanings,
                     const LksFlops *calls,
                     const guint32 *owners,
                     GHashTable *known)
{
  LksFlops *flops = g_new0 (LksFlops, rank->device->len);
  g_autofree double *all_times = g_new0 (double, rank->host->len + 1);
  g_autofree double *main_times = g_new0 (double, rank->host->len + 1);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE && owners[work->parent] != LKS_NONE)
      {
        all_times[owners[work->parent]] += get_length (work);
        main_times[owners[work->parent]] +=
            does_arithmetic (meanings, work) ? get_length (work) : 0;
      }
  for (guint32 i = 0; i < rank->device->len; i++)
    {
      const LksEvent *work = LKS_AT (rank->device, LksEvent, i);
      guint32 owner = work->parent != LKS_NONE ? owners[work->parent] : LKS_NONE;
      double length = get_length (work);

      if (owner == LKS_NONE || length == 0)
        flops[i].count = count_event (rank, work, known);
      else if (main_times[owner] == 0)
        flops[i].count = calls[owner].count * length / all_times[owner];
      else if (does_arithmetic (meanings, work))
        flops[i].count = calls[owner].count * length / main_times[owner];
      flops[i].time = owner != LKS_NONE || flops[i].count > 0 ? length : 0;
    }
  return flops;
}

/* One for each event of lks_rank_get_work(). On the host it includes what is nested. */
LksFlops *
lks_flops_list (const LksRank *rank, LksMeanings *meanings)
{
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL);
  g_autofree LksFlops *calls = g_new0 (LksFlops, rank->host->len + 1);
  g_autofree guint32 *owners =
      g_new0 (guint32, rank->host->len + 1); /* the outermost with a count */

  for (guint32 i = 0; i < rank->host->len; i++)
    {
      const LksEvent *event = LKS_AT (rank->host, LksEvent, i);

      owners[i] = event->parent < i ? owners[event->parent] : LKS_NONE;
      if (owners[i] == LKS_NONE && (calls[i].count = count_event (rank, event, known)) > 0)
        {
          calls[i].time = get_length (event);
          owners[i] = i;
        }
    }
  if (rank->device->len > 0)
    return share_among_kernels (rank, meanings, calls, owners, known);
  for (guint32 i = rank->host->len; i-- > 0;)
    {
      guint32 parent = LKS_AT (rank->host, LksEvent, i)->parent;

      if (parent < i)
        {
          calls[parent].count += calls[i].count;
          calls[parent].time += calls[i].time;
        }
    }
  return g_steal_pointer (&calls);
}
