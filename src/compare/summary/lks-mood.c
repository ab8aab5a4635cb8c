/* How the work changed on the whole: its speed, which a machine changes by itself, and its calls.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

#include "base/lks-number.h"

/* A unit moves along with the rest if it has this share of their median shift. */
#define MIN_SHIFT_ALONG (1.0 / 3)

/* The work is the same if this share of it only changed its speed. */
#define SAME_WORK_SHARE 0.9

/* The mood is told from units that have this share of the work, if there are this many. */
#define MIN_UNIT_SHARE 0.005
#define MIN_UNITS 4

/* It is uniform from this change, if this share of the units went at least a third as far. */
#define MIN_UNIFORM_SHIFT 0.015
#define MIN_UNIFORM_SHARE 0.75

/* A device's clock scales its kernels alike. Beyond this deviation of their factors, the kernels
 * themselves have changed. */
#define MAX_DEVICE_SCATTER 0.1

/* A device that is shared slows them much more, and less evenly. */
#define MAX_RELATIVE_SCATTER 0.2

/* Or else by this factor in all, and each class with this share of the work within this share of
 * that. */
#define MIN_SHARING_FACTOR 1.2
#define MIN_CLASS_SHARE 0.05
#define MAX_CLASS_DEVIATION 0.4

/* Making a view takes no longer for a larger tensor, so it measures the machine. Between reruns the
 * other operators stay within a factor of 1.25 of it. */
#define MIN_VIEWS 3
#define BEYOND_VIEWS 1.4

/* XLA has no views. A processor's own speed rarely changes by this factor. */
#define BEYOND_MACHINE 1.8

/* It fuses a little otherwise for another size. */
#define MOSTLY_SAME_WORK 0.7

/* Some operators have other sizes if so many changed by this factor, and by this share of the step.
 * Between reruns, page faults alone can do that for a tenth of it. */
#define MIN_FAR_LARGER 2
#define FAR_LARGER 6
#define MIN_SHARE_FAR_LARGER 0.3

/* All the work runs more or less often if this share of at least so many operators or kernels does,
 * each by a factor that is within this one of the usual. */
#define MIN_SHARE_ALIKE 0.6
#define MIN_ALIKE 5
#define ALIKE_FACTOR 1.1

/* Turns a median deviation into a standard one. */
#define DEVIATION_FACTOR 1.48

static gboolean
is_view (const LksSearch *self, const LksWorkUnit *unit)
{
  const LksPosting *posting = lks_search_get (self, *LKS_AT (unit->postings, guint32, 0));

  return unit->is_operator && (lks_search_get_call (self, posting)->meaning & LKS_MEANS_VIEW);
}

/* The logarithm of the factor of the views on the host, or NAN. It is that of the usual one or of
 * their sum, whichever goes further along with the rest. */
static double
measure_views (const LksSearch *self, GPtrArray *units)
{
  g_autoptr (GArray) shifts = lks_array_new (sizeof (double));
  double sums[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    if (!self->has_device && is_view (self, unit) && unit->all.busy[0] > 0 &&
        unit->all.busy[1] > 0 && !lks_counts_differ (unit->all.calls, SAME_COUNT))
      {
        *(double *) lks_array_grow (shifts) = log (unit->all.busy[1] / unit->all.busy[0]);
        LKS_FOR_EACH_SIDE (side)
          sums[side] += unit->all.busy[side];
      }
  return shifts->len >= MIN_VIEWS ? (self->mood.shift > 0 ? fmax : fmin) (
                                        lks_sort_for_median (shifts), log (sums[1] / sums[0]))
                                  : NAN;
}

/* Whether the same programs take longer or shorter on a processor than the machine explains. */
static gboolean
is_xla_beyond_machine (const LksSearch *self)
{
  const LksCallTotals *all = lks_call_pairs_get (self->time->calls, LKS_ROOT_CALL)->totals;

  return self->has_device && self->is_processor && self->mood.same_share >= MOSTLY_SAME_WORK &&
         !lks_counts_differ ((const double[]){ all[0].n_launches, all[1].n_launches },
                             SAME_COUNT) &&
         fabs (self->mood.shift) >= log (BEYOND_VIEWS) &&
         lks_counts_differ (self->time->means, 1 - 1 / BEYOND_MACHINE);
}

/* Where no shapes were recorded, the same calls that changed far more than the views, or than
 * a machine does, had other sizes. */
static void
infer_sizes (LksSearch *self, GPtrArray *units)
{
  double views = measure_views (self, units), shift = self->mood.shift;
  gboolean is_beyond_machine = is_xla_beyond_machine (self);

  self->mood.spares_views = self->mood.is_known && fabs (shift) >= log (BEYOND_VIEWS) &&
                            copysign (1, shift) * (shift - views) >= log (BEYOND_VIEWS);
  if ((!self->mood.spares_views && !is_beyond_machine) || self->has_shapes)
    return;
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
      if (form->mechanism == LKS_BY_KERNEL_SPEED && !is_view (self, unit))
        form->mechanism = LKS_BY_SHAPES;
  self->mood.shift = is_beyond_machine ? shift : views;
  self->mood.is_same_work = self->mood.is_uniform = FALSE;
}

/* The logarithm of the factor by which the same calls changed beyond the rest, or 0. */
static double
measure_own_shift (const LksSearch *self, const LksWorkUnit *unit)
{
  return unit->all.busy[0] > 0 && unit->all.busy[1] > 0 && !is_view (self, unit) &&
                 !lks_counts_differ (unit->all.calls, SAME_COUNT)
             ? log (unit->all.busy[1] / unit->all.busy[0]) - self->mood.shift
             : 0;
}

/* One tensor that is far larger, such as a table, shows only in the operators that touch it. An
 * elementwise one has no algorithm that could make it so many times slower. */
static void
infer_size_of_some (LksSearch *self, GPtrArray *units)
{
  double all = 0, sum = 0;
  int votes = 0, of_elementwise = 0;

  if (self->has_device || self->has_shapes || !self->mood.is_same_work)
    return;
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    all += unit->all.busy[0] + unit->all.busy[1];
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    {
      double shift = measure_own_shift (self, unit);

      if (fabs (shift) < log (FAR_LARGER) ||
          unit->all.busy[0] + unit->all.busy[1] < MIN_UNIT_SHARE * all)
        continue;
      sum += unit->all.busy[1] - unit->all.busy[0];
      votes += shift > 0 ? 1 : -1;
      if (lks_search_get (self, *LKS_AT (unit->postings, guint32, 0))->class ==
          LKS_CLASS_ELEMENTWISE)
        of_elementwise += shift > 0 ? 1 : -1;
    }
  if (ABS (votes) < MIN_FAR_LARGER || of_elementwise * votes <= 0 ||
      fabs (sum) < MIN_SHARE_FAR_LARGER * self->step)
    return;
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
      if (form->mechanism == LKS_BY_KERNEL_SPEED &&
          copysign (1, votes) * measure_own_shift (self, unit) >= log (BEYOND_VIEWS))
        form->mechanism = LKS_BY_SHAPES;
  self->mood.is_same_work = self->mood.is_uniform = FALSE;
}

/* Another process takes a device in slices, which hit single kernels by chance and whole classes
 * alike. */
static gboolean
have_classes_changed_alike (const LksSearch *self)
{
  double busy[LKS_N_CLASSES][LKS_N_SIDES] = { 0 }, all[LKS_N_SIDES] = { 0 }, shift;
  guint n_alike = 0;

  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    if (lks_posting_is_work (posting))
      {
        busy[posting->class][posting->side] += posting->leaf->busy;
        all[posting->side] += posting->leaf->busy;
      }
  shift = log (all[1] / all[0]);
  for (LksClass class = 0; class < LKS_N_CLASSES; class ++)
    {
      if (busy[class][0] + busy[class][1] < MIN_CLASS_SHARE * (all[0] + all[1]))
        continue;
      if (!(fabs (log (busy[class][1] / busy[class][0]) / shift - 1) <= MAX_CLASS_DEVIATION))
        return FALSE;
      n_alike++;
    }
  return n_alike >= MIN_UNITS &&
         lks_runs_have_same_device (self->diff->runs[0], self->diff->runs[1]) &&
         fabs (shift) >= log (MIN_SHARING_FACTOR);
}

/* Each unit has one vote, so that one large kernel that got slower is not taken for the machine. */
static LksMood
find_mood (const LksSearch *self, GPtrArray *units)
{
  g_autoptr (GArray) shifts = lks_array_new (sizeof (double));
  double all = 0, same = 0;
  LksMood mood = { 0 };
  guint n_along = 0;

  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    all += unit->all.busy[0] + unit->all.busy[1];
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    {
      double busy[LKS_N_SIDES] = { 0 };

      LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
        LKS_FOR_EACH_SIDE (side)
          busy[side] += form->mechanism == LKS_BY_KERNEL_SPEED ? form->busy[side] : 0;
      same += busy[0] + busy[1];
      if (busy[0] > 0 && busy[1] > 0 && busy[0] + busy[1] >= MIN_UNIT_SHARE * all)
        *(double *) lks_array_grow (shifts) = log (busy[1] / busy[0]);
    }
  mood.is_same_work = same >= SAME_WORK_SHARE * all;
  mood.same_share = same / all;
  mood.is_known = shifts->len >= MIN_UNITS;
  if (!mood.is_known)
    return mood;
  mood.shift = lks_sort_for_median (shifts);
  LKS_FOR_EACH (double, shift, shifts)
    {
      n_along += *shift / mood.shift >= MIN_SHIFT_ALONG;
      *shift = fabs (*shift - mood.shift);
    }
  mood.scatter = DEVIATION_FACTOR * lks_sort_for_median (shifts);
  mood.is_uniform =
      mood.is_same_work && fabs (mood.shift) >= MIN_UNIFORM_SHIFT &&
      n_along >= MIN_UNIFORM_SHARE * shifts->len &&
      (self->is_processor || have_classes_changed_alike (self) ||
       mood.scatter <= fmax (MAX_DEVICE_SCATTER, MAX_RELATIVE_SCATTER * fabs (mood.shift)));
  return mood;
}

static double
find_repetition (GPtrArray *units)
{
  g_autoptr (GArray) shifts = lks_array_new (sizeof (double));
  guint n_alike = 0;
  double usual;

  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    if (unit->all.calls[0] > 0 && unit->all.calls[1] > 0)
      *(double *) lks_array_grow (shifts) = log (unit->all.calls[1] / unit->all.calls[0]);
  usual = shifts->len > 0 ? lks_sort_for_median (shifts) : 0;
  LKS_FOR_EACH (double, shift, shifts)
    n_alike += fabs (*shift - usual) <= log (ALIKE_FACTOR);
  return fabs (usual) >= 2 * log (ALIKE_FACTOR) &&
                 n_alike >= fmax (MIN_ALIKE, MIN_SHARE_ALIKE * units->len)
             ? exp (usual)
             : 0;
}

/* @units are all LksWorkUnits, and have been diagnosed. */
void
lks_search_find_mood (LksSearch *self, GPtrArray *units)
{
  self->mood = find_mood (self, units);
  self->mood.repetition = find_repetition (units);
  infer_sizes (self, units);
  infer_size_of_some (self, units);
}
