/* SPDX-License-Identifier: MIT */

#include "compare/kernels/lks-kernel-diff.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

/* A change counts from this share of the group's own time, and this share of everything. */
#define NOTABLE_SHARE 0.05
#define NOTABLE_SHARE_OF_ALL 0.001

typedef struct
{
  const LksTimeDiff *time;
  LksGrouping grouping;
  GCancellable *cancellable;
  GArray *sums[LKS_N_SIDES];
} Adding;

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

static int
compare_host_times (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE ((*(LksCallPair *const *) b)->totals[0].host,
                      (*(LksCallPair *const *) a)->totals[0].host);
}

/* The candidate's name for each of the baseline's modules and ranges, as the calls pair them. One
 * that is called in several places goes by the costliest. One that is gone, and whose name another
 * has taken, gets a name of its own. */
static GHashTable *
map_modules (const LksCallPairs *calls)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) pairs = g_ptr_array_new ();

  LKS_FOR_EACH (LksCallPair, pair, calls->pairs)
    if (pair->sides[0] != NULL &&
        (pair->sides[0]->role == LKS_ROLE_MODULE || pair->sides[0]->role == LKS_ROLE_RANGE))
      g_ptr_array_add (pairs, pair);
  g_ptr_array_sort (pairs, compare_host_times);
  LKS_FOR_EACH_POINTER (LksCallPair, pair, pairs)
    if (pair->sides[1] != NULL && !g_hash_table_contains (names, pair->sides[0]->name) &&
        g_hash_table_add (taken, (gpointer) pair->sides[1]->name))
      g_hash_table_insert (names, (gpointer) pair->sides[0]->name, g_strdup (pair->sides[1]->name));
  LKS_FOR_EACH_POINTER (LksCallPair, pair, pairs)
    if (!g_hash_table_contains (names, pair->sides[0]->name) &&
        g_hash_table_contains (taken, pair->sides[0]->name))
      g_hash_table_insert (names, (gpointer) pair->sides[0]->name,
                           g_strconcat (pair->sides[0]->name, " (baseline)", NULL));
  return names;
}

/* Takes the sums of one side. */
static void
add_side (LksKernelDiff *self, GHashTable *groups, GArray *sums, LksSide side)
{
  LKS_FOR_EACH (LksKernelSum, sum, sums)
    {
      const char *name = side == LKS_BASELINE && self->module_names != NULL
                             ? g_hash_table_lookup (self->module_names, sum->name)
                             : NULL;
      LksKernelGroup wanted = { .name = name != NULL ? name : sum->name,
                                .shapes = sum->shapes,
                                .sides = { { .total = LKS_UNKNOWN }, { .total = LKS_UNKNOWN } } };
      LksKernelGroup *group = g_hash_table_lookup (groups, &wanted);

      if (group == NULL)
        {
          g_hash_table_add (groups, group = g_memdup2 (&wanted, sizeof wanted));
          g_ptr_array_add (self->groups, group);
        }
      group->sides[side] = *sum;
    }
  g_array_unref (sums);
}

/* The host's operators are not set against the other side's kernels. */
static void
add_up_side (guint side, gpointer data)
{
  Adding *adding = data;
  const LksSteps *steps = adding->time->steps[side],
                 *other = adding->time->steps[LKS_OTHER_SIDE (side)];

  if (steps != NULL && steps->has_work &&
      (steps->has_device || other == NULL || !other->has_device))
    adding->sums[side] = lks_kernel_sums_new (steps, adding->grouping, adding->cancellable);
}

static double
get_change (const LksKernelGroup *group)
{
  return fabs (group->sides[LKS_CANDIDATE].step_time - group->sides[LKS_BASELINE].step_time);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const LksKernelGroup *x = *(LksKernelGroup *const *) a, *y = *(LksKernelGroup *const *) b;

  return get_change (x) != get_change (y)
             ? LKS_COMPARE (get_change (y), get_change (x))
             : LKS_COMPARE (y->sides[LKS_BASELINE].total, x->sides[LKS_BASELINE].total);
}

static void
judge_groups (LksKernelDiff *self, gboolean has_both_sides)
{
  double all = 0, paired = 0;

  LKS_FOR_EACH_POINTER (LksKernelGroup, group, self->groups)
    LKS_FOR_EACH_SIDE (side)
      {
        gboolean is_lone = group->sides[LKS_OTHER_SIDE (side)].count == 0;

        all += group->sides[side].step_time;
        paired += is_lone ? 0 : group->sides[side].step_time;
        if (is_lone && has_both_sides)
          group->status = lks_status_of_lone (side);
      }
  self->paired_share = all > 0 ? paired / all : NAN;
  LKS_FOR_EACH_POINTER (LksKernelGroup, group, self->groups)
    {
      group->is_change =
          has_both_sides &&
          ((group->status != LKS_STATUS_SAME &&
            (all == 0 || group->sides[0].step_count + group->sides[1].step_count > 0)) ||
           get_change (group) > MAX (NOTABLE_SHARE * group->sides[LKS_BASELINE].step_time,
                                     NOTABLE_SHARE_OF_ALL * all / 2));
      self->n_changes += group->is_change;
    }
  g_ptr_array_sort (self->groups, compare_groups);
}

/* Borrows @diff, whose steps and ranks it covers. */
LksKernelDiff *
lks_kernel_diff_new (const LksCommDiff *diff,
                     const LksTimeDiff *time,
                     LksGrouping grouping,
                     GCancellable *cancellable)
{
  LksKernelDiff *self = g_atomic_rc_box_new0 (LksKernelDiff);
  g_autoptr (GHashTable) groups = g_hash_table_new (hash_group, groups_equal);
  Adding adding = { .time = time, .grouping = grouping, .cancellable = cancellable };
  guint n_sides = 0;

  *self = (LksKernelDiff){ .diff = diff,
                           .grouping = grouping,
                           .groups = g_ptr_array_new_with_free_func (group_free) };
  if (grouping == LKS_GROUP_BY_MODULE && time->steps[0] != NULL && time->steps[1] != NULL)
    self->module_names = map_modules (time->calls);
  lks_parallel_for (LKS_N_SIDES, add_up_side, &adding, cancellable);
  LKS_FOR_EACH_SIDE (side)
    if (adding.sums[side] != NULL)
      {
        add_side (self, groups, adding.sums[side], side);
        n_sides++;
      }
  self->has_work = n_sides > 0;
  judge_groups (self, n_sides == LKS_N_SIDES);
  return self;
}

LksKernelDiff *
lks_kernel_diff_ref (LksKernelDiff *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diff_clear (gpointer data)
{
  g_ptr_array_unref (((LksKernelDiff *) data)->groups);
  g_clear_pointer (&((LksKernelDiff *) data)->module_names, g_hash_table_unref);
}

void
lks_kernel_diff_unref (LksKernelDiff *self)
{
  g_atomic_rc_box_release_full (self, diff_clear);
}
