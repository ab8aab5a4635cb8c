/* SPDX-License-Identifier: MIT */

#include "compare/kernels/lks-kernel-diff.h"

#include "base/lks-number.h"

/* A change counts from this share of the group's own time, and this share of everything. */
#define NOTABLE_SHARE 0.05
#define NOTABLE_SHARE_OF_ALL 0.001

typedef struct
{
  LksKernelGroup *group;
  gint64 total;
} TypeTally;

static void
group_free (gpointer data)
{
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&((LksKernelGroup *) data)->sides[side].durations, g_array_unref);
  g_free (data);
}

static guint
hash_group (gconstpointer group)
{
  return (guint) (lks_hash_text (((const LksKernelGroup *) group)->name) +
                  lks_hash_text (((const LksKernelGroup *) group)->shapes));
}

static gboolean
groups_equal (gconstpointer a, gconstpointer b)
{
  const LksKernelGroup *x = a, *y = b;

  return strcmp (x->name, y->name) == 0 && g_strcmp0 (x->shapes, y->shapes) == 0;
}

/* NULL for a rank that does not count. */
static GArray *
list_kernels (const LksKernelDiff *self, guint32 index, LksSide side)
{
  const LksRank *rank = lks_comm_diff_get_rank (self->diff, index, side);

  if (rank == NULL || (self->options.rank != LKS_NONE
                           ? index != self->options.rank
                           : !LKS_AT (self->diff->ranks, LksRankPair, index)->is_selected))
    return NULL;
  return self->options.is_of_host ? rank->host : lks_rank_get_work (rank);
}

/* A kernel with no operator stands for itself. */
static TypeTally *
ensure_tally (LksKernelDiff *self, GHashTable *known, const LksKernelType *type)
{
  TypeTally *tally = g_hash_table_lookup (self->groups_by_type, type);
  LksKernelGroup wanted = {
    .name = self->options.grouping != LKS_GROUP_BY_NAME && type->owner != NULL ? type->owner
                                                                               : type->name,
    .shapes = self->options.grouping == LKS_GROUP_BY_SHAPES ? type->shapes : NULL
  };

  if (tally != NULL)
    return tally;
  tally = g_new0 (TypeTally, 1);
  tally->group = g_hash_table_lookup (known, &wanted);
  if (tally->group == NULL)
    {
      LKS_FOR_EACH_SIDE (side)
        wanted.sides[side].total = wanted.sides[side].own = LKS_UNKNOWN;
      g_hash_table_add (known, tally->group = g_memdup2 (&wanted, sizeof wanted));
      g_ptr_array_add (self->groups, tally->group);
    }
  g_hash_table_insert (self->groups_by_type, (gpointer) type, tally);
  return tally;
}

static gint64
get_own_time (const LksKernel *kernel)
{
  gint64 length = lks_span_get_length (kernel->span);

  return length == LKS_UNKNOWN || kernel->own_share == 1
             ? length
             : (gint64) ((double) length * MAX (kernel->own_share, 0));
}

static void
add_kernel (LksKernelDiff *self, TypeTally *tally, const LksKernel *kernel, LksSide side)
{
  LksKernelSide *sum = &tally->group->sides[side];
  gint64 length = lks_span_get_length (kernel->span);

  sum->count++;
  sum->total = lks_add_known (sum->total, length);
  sum->own = lks_add_known (sum->own, get_own_time (kernel));
  tally->total = lks_add_known (tally->total, length);
  if (sum->type == NULL ||
      (sum->type != kernel->type &&
       tally->total > ((TypeTally *) g_hash_table_lookup (self->groups_by_type, sum->type))->total))
    sum->type = kernel->type;
  if (!self->options.keeps_durations || length == LKS_UNKNOWN)
    return;
  if (sum->durations == NULL)
    sum->durations = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_array_append_val (sum->durations, length);
}

static double
get_change (const LksKernelGroup *group)
{
  return fabs ((double) MAX (group->sides[LKS_CANDIDATE].total, 0) -
               (double) MAX (group->sides[LKS_BASELINE].total, 0));
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const LksKernelGroup *x = *(LksKernelGroup *const *) a, *y = *(LksKernelGroup *const *) b;

  return get_change (x) != get_change (y)
             ? LKS_COMPARE (get_change (y), get_change (x))
             : LKS_COMPARE (y->sides[LKS_BASELINE].total, x->sides[LKS_BASELINE].total);
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
judge_groups (LksKernelDiff *self, gboolean has_both_sides)
{
  double all = 0, paired = 0;

  LKS_FOR_EACH_POINTER (LksKernelGroup, group, self->groups)
    LKS_FOR_EACH_SIDE (side)
      {
        gboolean is_lone = group->sides[LKS_OTHER_SIDE (side)].count == 0;

        all += (double) MAX (group->sides[side].total, 0);
        paired += is_lone ? 0 : (double) MAX (group->sides[side].total, 0);
        if (is_lone && has_both_sides)
          group->status = lks_status_of_lone (side);
        if (group->sides[side].durations != NULL)
          lks_array_sort (group->sides[side].durations, compare_durations);
      }
  self->paired_share = all > 0 ? paired / all : NAN;
  LKS_FOR_EACH_POINTER (LksKernelGroup, group, self->groups)
    {
      group->is_change =
          has_both_sides &&
          (group->status != LKS_STATUS_SAME ||
           get_change (group) > MAX (NOTABLE_SHARE * (double) group->sides[LKS_BASELINE].total,
                                     NOTABLE_SHARE_OF_ALL * all / 2));
      self->n_changes += group->is_change;
    }
  g_ptr_array_sort (self->groups, compare_groups);
}

/* Borrows @diff, whose steps and ranks it covers. */
LksKernelDiff *
lks_kernel_diff_new (const LksCommDiff *diff, LksKernelOptions options)
{
  LksKernelDiff *self = g_new (LksKernelDiff, 1);
  g_autoptr (GHashTable) known = g_hash_table_new (hash_group, groups_equal);
  gboolean has_any[LKS_N_SIDES] = { FALSE };

  *self = (LksKernelDiff){ diff,
                           options,
                           g_ptr_array_new_with_free_func (group_free),
                           g_hash_table_new_full (NULL, NULL, NULL, g_free),
                           0,
                           0 };
  LKS_FOR_EACH_SIDE (side)
    {
      g_autofree guint32 *steps = lks_comm_diff_index_steps (diff, side);

      for (guint32 i = 0; i < diff->ranks->len; i++)
        {
          GArray *kernels = list_kernels (self, i, side);

          if (kernels == NULL)
            continue;
          has_any[side] |= kernels->len > 0;
          LKS_FOR_EACH (LksKernel, kernel, kernels)
            if (steps[kernel->step] != LKS_NONE)
              add_kernel (self, ensure_tally (self, known, kernel->type), kernel, side);
        }
    }
  judge_groups (self, has_any[LKS_BASELINE] && has_any[LKS_CANDIDATE]);
  return self;
}

void
lks_kernel_diff_free (LksKernelDiff *self)
{
  g_hash_table_unref (self->groups_by_type);
  g_ptr_array_unref (self->groups);
  g_free (self);
}

/* The group's own time in each pair of steps, as gint64, for the mean rank. */
GArray *
lks_kernel_diff_sum_steps (const LksKernelDiff *self, const LksKernelGroup *group, LksSide side)
{
  GArray *sums = g_array_set_size (lks_array_new (sizeof (gint64)), self->diff->steps->len);
  g_autofree guint32 *steps = lks_comm_diff_index_steps (self->diff, side);
  guint n_ranks = 0;

  for (guint32 i = 0; i < self->diff->ranks->len; i++)
    {
      GArray *kernels = list_kernels (self, i, side);

      if (kernels == NULL || kernels->len == 0)
        continue;
      n_ranks++;
      LKS_FOR_EACH (LksKernel, kernel, kernels)
        if (steps[kernel->step] != LKS_NONE &&
            ((TypeTally *) g_hash_table_lookup (self->groups_by_type, kernel->type))->group ==
                group)
          *LKS_AT (sums, gint64, steps[kernel->step]) =
              lks_add_known (*LKS_AT (sums, gint64, steps[kernel->step]), get_own_time (kernel));
    }
  LKS_FOR_EACH (gint64, sum, sums)
    *sum /= MAX (n_ranks, 1);
  return sums;
}

static double
get_relative_change (const LksCounterPair *pair)
{
  return fmax (fabs (pair->values[1] - pair->values[0]) /
                   fmax (fmax (fabs (pair->values[0]), fabs (pair->values[1])), DBL_MIN),
               -1);
}

static int
compare_counters (gconstpointer a, gconstpointer b)
{
  const LksCounterPair *x = a, *y = b;

  if (get_relative_change (x) != get_relative_change (y))
    return LKS_COMPARE (get_relative_change (y), get_relative_change (x));
  return strcmp (x->name, y->name);
}

/* LksCounterPairs of each side's main kernel, over the whole run, largest relative change first. */
GArray *
lks_kernel_diff_pair_counters (const LksKernelDiff *self, const LksKernelGroup *group)
{
  GArray *pairs = lks_array_new (sizeof (LksCounterPair));
  g_autoptr (GHashTable) indexes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) launches = lks_array_new (sizeof (LksCounterPair));

  LKS_FOR_EACH_SIDE (side)
    if (group->sides[side].type != NULL)
      LKS_FOR_EACH (LksCounter, counter, self->diff->runs[side]->counters)
        {
          guint32 index;

          if (counter->kernel != group->sides[side].type->name)
            continue;
          index = GPOINTER_TO_UINT (g_hash_table_lookup (indexes, counter->name)) - 1;
          if (index == LKS_NONE)
            {
              index = pairs->len;
              ((LksCounterPair *) lks_array_grow (pairs))->name = counter->name;
              lks_array_grow (launches);
              g_hash_table_insert (indexes, (gpointer) counter->name,
                                   GUINT_TO_POINTER (pairs->len));
            }
          LKS_AT (pairs, LksCounterPair, index)->values[side] += counter->sum;
          LKS_AT (launches, LksCounterPair, index)->values[side] += (double) counter->n_launches;
        }
  for (guint i = 0; i < pairs->len; i++)
    LKS_FOR_EACH_SIDE (side)
      {
        double n = LKS_AT (launches, LksCounterPair, i)->values[side];

        LKS_AT (pairs, LksCounterPair, i)->values[side] =
            n > 0 ? LKS_AT (pairs, LksCounterPair, i)->values[side] / n : NAN;
      }
  g_array_sort (pairs, compare_counters);
  return pairs;
}

gint64
lks_kernel_side_get_median (const LksKernelSide *self)
{
  gint64 low;

  if (self->durations == NULL)
    return LKS_UNKNOWN;
  low = *LKS_AT (self->durations, gint64, (self->durations->len - 1) / 2);
  return low + (*LKS_AT (self->durations, gint64, self->durations->len / 2) - low) / 2;
}
