/* SPDX-License-Identifier: MIT */

#include "analysis/lks-flops.h"

#include "formats/lks-arithmetic.h"

/* How many events after a convolution began the user of its output is looked for. */
#define MAX_LOOKAHEAD 200

/* An outermost call whose operations are known. */
typedef struct
{
  guint32 event;
  double count;
  double all_time;  /* of its kernels */
  double main_time; /* of those that do arithmetic */
} Counted;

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
  return work->type->role == LKS_ROLE_KERNEL &&
         lks_class_is_heavy (lks_meanings_classify (meanings, work->type));
}

/* An operator's count is shared, by their times, among those of its kernels whose names say that
 * they do such work, or if there are none, among all. */
static LksFlops *
share_among_kernels (const LksRank *rank,
                     LksMeanings *meanings,
                     GArray *counted,
                     const guint32 *owners,
                     GHashTable *known)
{
  LksFlops *flops = g_new0 (LksFlops, rank->device->len);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE && owners[work->parent] != LKS_NONE)
      {
        Counted *owner = LKS_AT (counted, Counted, owners[work->parent]);

        owner->all_time += get_length (work);
        owner->main_time += does_arithmetic (meanings, work) ? get_length (work) : 0;
      }
  for (guint32 i = 0; i < rank->device->len; i++)
    {
      const LksEvent *work = LKS_AT (rank->device, LksEvent, i);
      const Counted *owner = work->parent != LKS_NONE && owners[work->parent] != LKS_NONE
                                 ? LKS_AT (counted, Counted, owners[work->parent])
                                 : NULL;
      double length = get_length (work);

      if (owner == NULL || length == 0)
        flops[i].count = count_event (rank, work, known);
      else if (owner->main_time == 0)
        flops[i].count = owner->count * length / owner->all_time;
      else if (does_arithmetic (meanings, work))
        flops[i].count = owner->count * length / owner->main_time;
      flops[i].time = owner != NULL || flops[i].count > 0 ? length : 0;
    }
  return flops;
}

static LksFlops *
add_to_callers (const LksRank *rank, GArray *counted)
{
  LksFlops *calls = g_new0 (LksFlops, rank->host->len + 1);

  LKS_FOR_EACH (Counted, call, counted)
    calls[call->event] =
        (LksFlops){ call->count, get_length (LKS_AT (rank->host, LksEvent, call->event)) };
  for (guint32 i = rank->host->len; i-- > 0;)
    {
      guint32 parent = LKS_AT (rank->host, LksEvent, i)->parent;

      if (parent < i)
        {
          calls[parent].count += calls[i].count;
          calls[parent].time += calls[i].time;
        }
    }
  return calls;
}

/* One for each event of lks_rank_get_work(). On the host it includes what is nested. */
LksFlops *
lks_flops_list (const LksRank *rank, LksMeanings *meanings)
{
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) counted = lks_array_new (sizeof (Counted));
  g_autofree guint32 *owners = g_new0 (guint32, rank->host->len + 1); /* among those */

  for (guint32 i = 0; i < rank->host->len; i++)
    {
      const LksEvent *event = LKS_AT (rank->host, LksEvent, i);
      Counted call = { .event = i };

      owners[i] = event->parent < i ? owners[event->parent] : LKS_NONE;
      if (owners[i] == LKS_NONE && (call.count = count_event (rank, event, known)) > 0)
        owners[i] = g_array_append_val (counted, call)->len - 1;
    }
  return rank->device->len > 0 ? share_among_kernels (rank, meanings, counted, owners, known)
                               : add_to_callers (rank, counted);
}
