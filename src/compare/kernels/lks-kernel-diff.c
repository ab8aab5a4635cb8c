/* SPDX-License-Identifier: MIT */

#include "compare/kernels/lks-kernel-diff.h"

#include "analysis/lks-flops.h"
#include "base/lks-number.h"
#include "base/lks-text.h"

/* A change counts from this share of the group's own time, and this share of everything. */
#define NOTABLE_SHARE 0.05
#define NOTABLE_SHARE_OF_ALL 0.001

/* A group has a speed if the operations are known for this share of its time. */
#define MIN_COUNTED_SHARE 0.8

/* The events of one type that are in one group. */
typedef struct
{
  const LksEventType *type;
  const char *name;
  const char *shapes;
  LksKernelGroup *group;
  gint64 total;
} Tally;

typedef struct
{
  LksKernelDiff *self;
  GHashTable *groups;
  GHashTable *tallies;
  GHashTable *largest; /* the tally of each side of a group that has the most time */
  LksMeanings *meanings;
} Grouper;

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

static guint
hash_tally (gconstpointer tally)
{
  return (guint) lks_hash_slice ((LksSlice){ tally, offsetof (Tally, group) });
}

static gboolean
tallies_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Tally, group)) == 0;
}

static const LksEvent *
find_around (const LksRank *rank, const LksEvent *event, LksRole role)
{
  while (event != NULL && event->type->role != role)
    event = lks_rank_get_parent (rank, event);
  return event;
}

/* On the host, an operator of no class goes by one inside it that takes much of its time. */
static LksClass
classify (LksMeanings *meanings, const LksRank *rank, const LksEvent *work)
{
  LksClass class = lks_meanings_classify_work (meanings, rank, work), largest = class;
  double times[LKS_N_CLASSES] = { 0 };
  gint64 reach = G_MININT64;

  if (class != LKS_CLASS_OTHER || work->type->role != LKS_ROLE_OPERATOR)
    return class;
  for (const LksEvent *inner = work + 1;
       inner < LKS_AT (rank->host, LksEvent, rank->host->len) && inner->span.start < work->span.end;
       inner++)
    if (inner->track == work->track && inner->span.start >= reach &&
        inner->type->role == LKS_ROLE_OPERATOR &&
        (class = lks_meanings_classify (meanings, inner->type)) != LKS_CLASS_OTHER)
      {
        reach = inner->span.end;
        times[class] += (double) lks_span_get_length (inner->span);
        largest = times[class] > times[largest] ? class : largest;
      }
  return 2 * times[largest] >= (double) lks_span_get_length (work->span) ? largest
                                                                         : LKS_CLASS_OTHER;
}

/* Without an operator, a kernel goes by the range around its launch, or stands for itself. */
static Tally
name_work (const Grouper *grouper, const LksRank *rank, const LksEvent *work, const LksEvent *op)
{
  LksGrouping grouping = grouper->self->grouping;
  const LksEvent *outer =
      grouping == LKS_GROUP_BY_MODULE ? find_around (rank, work, LKS_ROLE_MODULE) : op;
  Tally tally = { work->type, work->type->name, NULL, NULL, 0 };

  if (grouping == LKS_GROUP_BY_NAME)
    return tally;
  if (outer == NULL || (work->type->role == LKS_ROLE_RANGE && grouping != LKS_GROUP_BY_MODULE))
    outer = find_around (rank, work, LKS_ROLE_RANGE);
  if (grouping == LKS_GROUP_BY_CLASS)
    tally.name = lks_class_to_string (classify (grouper->meanings, rank, work));
  else if (work->type->owner != NULL && grouping != LKS_GROUP_BY_MODULE)
    tally.name = work->type->owner;
  else if (outer != NULL)
    tally.name = outer->type->name;
  else if (grouping == LKS_GROUP_BY_MODULE)
    tally.name = LKS_NO_VALUE;
  if (grouping == LKS_GROUP_BY_SHAPES)
    tally.shapes = work->type->shapes != NULL || op == NULL ? work->type->shapes : op->type->shapes;
  return tally;
}

static Tally *
ensure_tally (Grouper *grouper, Tally wanted)
{
  Tally *tally = g_hash_table_lookup (grouper->tallies, &wanted);
  LksKernelGroup group = { .name = wanted.name,
                           .shapes = wanted.shapes,
                           .sides = { { .total = LKS_UNKNOWN }, { .total = LKS_UNKNOWN } } };

  if (tally != NULL)
    return tally;
  g_hash_table_add (grouper->tallies, tally = g_memdup2 (&wanted, sizeof wanted));
  tally->group = g_hash_table_lookup (grouper->groups, &group);
  if (tally->group == NULL)
    {
      g_hash_table_add (grouper->groups, tally->group = g_memdup2 (&group, sizeof group));
      g_ptr_array_add (grouper->self->groups, tally->group);
    }
  return tally;
}

/* @call is 0 for a call that has no duration yet, and else the index of that plus 1. */
static void
add_work (Grouper *grouper, LksKernelSide *sum, gint64 length, double weight, guint32 *call)
{
  sum->total = lks_add_known (sum->total, length);
  sum->step_time += weight * (double) MAX (length, 0);
  if (*call != 0 && sum->durations != NULL && *call <= sum->durations->len)
    {
      *LKS_AT (sum->durations, gint64, *call - 1) =
          lks_add_known (*LKS_AT (sum->durations, gint64, *call - 1), length);
      return;
    }
  sum->count++;
  sum->step_count += weight;
  if (length == LKS_UNKNOWN)
    return;
  if (sum->durations == NULL)
    sum->durations = g_array_new (FALSE, FALSE, sizeof (gint64));
  *call = g_array_append_val (sum->durations, length)->len;
}

/* On the host a total includes what is nested in it, so what is nested in its own group is in it
 * already. */
static gboolean
is_listed (const Grouper *grouper, const LksRank *rank, const LksEvent *work)
{
  const LksEvent *outer = lks_rank_get_parent (rank, work);

  if (lks_role_is_device (work->type->role))
    return TRUE;
  if (grouper->self->grouping >= LKS_GROUP_BY_CLASS)
    return work->type->role == LKS_ROLE_OPERATOR &&
           find_around (rank, outer, LKS_ROLE_OPERATOR) == NULL;
  return (work->type->role == LKS_ROLE_OPERATOR || work->type->role == LKS_ROLE_RANGE) &&
         (outer == NULL || outer->type->name != work->type->name);
}

static void
add_rank (Grouper *grouper,
          const LksSteps *steps,
          guint32 index,
          const guint32 *chosen_steps,
          LksSide side)
{
  const LksRank *rank = lks_run_get_rank (steps->run, index);
  gboolean is_by_call = grouper->self->grouping == LKS_GROUP_BY_OPERATOR ||
                        grouper->self->grouping == LKS_GROUP_BY_SHAPES;
  g_autofree guint32 *calls = g_new0 (guint32, is_by_call ? rank->host->len + 1 : 1);
  g_autofree LksFlops *flops = lks_flops_list (rank, grouper->meanings);

  LKS_FOR_EACH (LksEvent, work, lks_rank_get_work (rank))
    {
      const LksEvent *op = lks_rank_find_operator (rank, work);
      const LksFlops *counted = &flops[work - LKS_AT (lks_rank_get_work (rank), LksEvent, 0)];
      const Tally *largest;
      double weight;
      LksKernelSide *sum;
      Tally *tally;

      if (chosen_steps[work->step] == LKS_NONE || !is_listed (grouper, rank, work))
        continue;
      tally = ensure_tally (grouper, name_work (grouper, rank, work, op));
      sum = &tally->group->sides[side];
      weight = lks_steps_weigh_work (steps, index, work);
      sum->flops += weight * counted->count;
      sum->flops_time += weight * counted->time;
      add_work (grouper, sum, lks_span_get_length (work->span), weight,
                is_by_call && op != NULL && tally->name == op->type->name
                    ? &calls[op - LKS_AT (rank->host, LksEvent, 0)]
                    : &(guint32){ 0 });
      tally->total = lks_add_known (tally->total, lks_span_get_length (work->span));
      if (sum->type == work->type)
        continue;
      largest = g_hash_table_lookup (grouper->largest, sum);
      if (largest != NULL && largest->total >= tally->total)
        continue;
      g_hash_table_insert (grouper->largest, sum, tally);
      sum->type = work->type;
      sum->op = op != NULL ? op->type : NULL;
    }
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

        all += group->sides[side].step_time;
        paired += is_lone ? 0 : group->sides[side].step_time;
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
  g_autoptr (GHashTable) tallies = g_hash_table_new_full (hash_tally, tallies_equal, g_free, NULL);
  g_autoptr (GHashTable) largest = g_hash_table_new (NULL, NULL);
  g_autoptr (LksMeanings) meanings = lks_meanings_new ();
  Grouper grouper = { self, groups, tallies, largest, meanings };
  guint n_sides = 0;

  *self = (LksKernelDiff){ .diff = diff,
                           .grouping = grouping,
                           .groups = g_ptr_array_new_with_free_func (group_free) };
  LKS_FOR_EACH_SIDE (side)
    {
      const LksSteps *steps = time->steps[side], *other = time->steps[LKS_OTHER_SIDE (side)];
      g_autofree guint32 *chosen_steps = lks_comm_diff_index_steps (diff, side);

      /* The host's operators are not set against the other side's kernels. */
      if (steps == NULL || !steps->has_work ||
          (!steps->has_device && other != NULL && other->has_device))
        continue;
      n_sides++;
      for (guint32 i = 0; i < steps->run->ranks->len && !g_cancellable_is_cancelled (cancellable);
           i++)
        if (steps->counts[i])
          add_rank (&grouper, steps, i, chosen_steps, side);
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
}

void
lks_kernel_diff_unref (LksKernelDiff *self)
{
  g_atomic_rc_box_release_full (self, diff_clear);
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

/* The achieved speed in GFLOP/s, or NAN. */
double
lks_kernel_side_get_gflops (const LksKernelSide *self)
{
  return self->flops > 0 && self->flops_time >= MIN_COUNTED_SHARE * self->step_time
             ? self->flops / self->flops_time
             : NAN;
}
