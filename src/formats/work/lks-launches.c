/* SPDX-License-Identifier: MIT */

#include "formats/work/lks-launches.h"

#include "formats/lks-vocabulary.h"

/* The end of a capture may cut off so many launches, or this share of the recorded ones. */
#define MAX_CUT_OFF 20
#define MAX_CUT_OFF_SHARE 0.25

static gboolean
is_in_runtime_call (const LksRank *rank, const LksEvent *call)
{
  return call->parent != LKS_NONE &&
         lks_rank_get_parent (rank, call)->type->role == LKS_ROLE_RUNTIME;
}

static LksMeaning
get_meaning (GHashTable *known, const LksEventType *type)
{
  gpointer meaning;

  if (!g_hash_table_lookup_extended (known, type->name, NULL, &meaning))
    g_hash_table_insert (known, (gpointer) type->name,
                         meaning = GUINT_TO_POINTER (lks_vocabulary_find_meaning (type)));
  return GPOINTER_TO_UINT (meaning);
}

/* A profiler may stop recording kernels long before it stops. That shows in many launches after
 * @end, for which the host then waited. Returns where those end, or else @end. */
static guint32
include_awaited_launches (const LksRank *rank, GHashTable *meanings, guint32 end)
{
  guint32 awaited = end, n_launches = 0;

  for (guint32 i = end; i < rank->host->len; i++)
    {
      const LksEventType *type = LKS_AT (rank->host, LksEvent, i)->type;
      LksMeaning meaning = type->role == LKS_ROLE_RUNTIME ? get_meaning (meanings, type) : 0;

      n_launches += (meaning & LKS_MEANS_KERNEL_LAUNCH) != 0;
      if ((meaning & LKS_MEANS_SYNC) &&
          n_launches > MAX (MAX_CUT_OFF_SHARE * rank->device->len, MAX_CUT_OFF))
        awaited = i;
    }
  return awaited;
}

/* Returns LksLostLaunches, in order. A launch runs nothing while a graph is being recorded, and
 * one after the last that has work was mostly just cut off by the end of the capture. */
GArray *
lks_rank_list_lost_launches (const LksRank *rank)
{
  g_autoptr (GHashTable) meanings = g_hash_table_new (NULL, NULL);
  g_autofree guint8 *has_work = g_malloc0 (rank->host->len + 1);
  GArray *lost = lks_array_new (sizeof (LksLostLaunch));
  const LksEventType *last = NULL;
  LksMeaning meaning = 0;
  gboolean is_recording = FALSE;
  guint32 end = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE)
      {
        lks_rank_expect_launches (rank, work);

        /* The runtime passes a launch on to the driver. */
        if (is_in_runtime_call (rank, lks_rank_get_parent (rank, work)))
          has_work[lks_rank_get_parent (rank, work)->parent] = TRUE;
        has_work[work->parent] = TRUE;
        end = MAX (end, work->parent + 1);
      }
  for (guint32 i = 0,
               n = end > 0 ? include_awaited_launches (rank, meanings, end) : rank->host->len;
       i < n; i++)
    {
      const LksEvent *call = LKS_AT (rank->host, LksEvent, i);

      if (has_work[i] || call->type->role != LKS_ROLE_RUNTIME || is_in_runtime_call (rank, call))
        continue;
      if (call->type != last)
        meaning = get_meaning (meanings, (last = call->type));
      if (meaning & (LKS_MEANS_GRAPH_CAPTURE | LKS_MEANS_END_OF_GRAPH_CAPTURE))
        is_recording = (meaning & LKS_MEANS_GRAPH_CAPTURE) != 0;
      else if (!is_recording && call->tag != LKS_NONE &&
               (meaning & (LKS_MEANS_KERNEL_LAUNCH | LKS_MEANS_GRAPH_LAUNCH)))
        *(LksLostLaunch *) lks_array_grow (lost) =
            (LksLostLaunch){ i, (meaning & LKS_MEANS_GRAPH_LAUNCH) != 0, end > 0 && i >= end };
    }
  return lost;
}
