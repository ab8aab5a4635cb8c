/* Tells, for each form of work, by what mechanism it changed.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-diagnosis.h"

/* Other kernels may do the same work in a number of launches that differs by this share. */
#define SAME_COUNT_OF_OTHER_KERNELS 0.3

/* Launches whose number differs by this share do other things, so their types may say nothing. */
#define OTHER_USES 0.5

/* A problem has another size if its threads and its time both changed by this factor. */
#define OTHER_SIZE_FACTOR 3

/* Time goes along with a grid if it changes by this power of the grid's factor. */
#define MIN_GROWTH_WITH_GRID 0.6

/* It is in proportion to the threads if that power is within this of 1. */
#define IN_PROPORTION 0.15

/* A kernel that fills a device does so for at least this long. */
#define FILLING_NS 100000

/* One that takes as long with so many times fewer threads loops over its data. */
#define LOOPING_FACTOR 100

/* Even attention takes only the square of its threads in time. */
#define MAX_POWER_OF_SIZE 2.8

/* Kernels of one class do not do the same work if their times differ by this factor. */
#define UNRELATED_FACTOR 50

/* A side allows tf32 if over this share of a class of kernels runs in it. */
#define MIN_TF32_SHARE 0.2

/* A call is much faster or slower from this share on. */
#define OTHER_SPEED 0.2

static gboolean
is_single_precision (const LksLeaf *leaf)
{
  return g_strv_contains ((const char *const[]){ "float32", "tf32", NULL },
                          lks_leaf_get_data_type (leaf));
}

static gboolean
have_other_types (const LksLeaf *a, const LksLeaf *b, const LksSurvey *survey)
{
  const char *x = a != NULL ? lks_leaf_get_data_type (a) : NULL,
             *y = b != NULL ? lks_leaf_get_data_type (b) : NULL;

  /* An input of int64 holds indexes, and says nothing about the arithmetic. */
  if (x == NULL || y == NULL || strcmp (x, y) == 0 || strcmp (x, "int64") == 0 ||
      strcmp (y, "int64") == 0)
    return FALSE;

  /* Where both sides allow tf32, the library picks it for some sizes and not for others. */
  LKS_FOR_EACH_SIDE (side)
    if (survey->in_tf32[a->class][side] <= MIN_TF32_SHARE * survey->busy[a->class][side])
      return TRUE;
  return !is_single_precision (a) || !is_single_precision (b);
}

static gboolean
is_shared (const LksForm *form)
{
  return form->launches[0] > 0 && form->launches[1] > 0;
}

/* A program keeps the block of its own kernel for any size. Libraries and compilers fit theirs. */
static gboolean
has_other_block (const LksForm *lone)
{
  const LksLeaf *a = lone->costliest[0], *b = lone->costliest[1];

  return a->op == NULL && MIN (a->work->block[0], b->work->block[0]) > 0 &&
         memcmp (a->work->block, b->work->block, sizeof a->work->block) != 0 &&
         !lks_vocabulary_is_of_pytorch (get_kernel (a)) &&
         !lks_vocabulary_is_generated (get_kernel (a));
}

/* A larger problem takes more threads and more time. As many threads in other blocks, or more in
 * much less time, are the same problem laid out in another way. So are far more in a little more
 * time, where the device was full already. */
static gboolean
is_launched_otherwise (const LksForm *lone)
{
  double each[LKS_N_SIDES], threads[LKS_N_SIDES], power;

  if (lone->costliest[0] == NULL || lone->costliest[1] == NULL ||
      strcmp (get_kernel (lone->costliest[0]), get_kernel (lone->costliest[1])) != 0)
    return FALSE;
  LKS_FOR_EACH_SIDE (side)
    {
      each[side] = lone->costliest[side]->busy / lone->costliest[side]->count;
      threads[side] = lks_kernel_count_threads (lone->costliest[side]->work);
    }
  power = log (each[1] / each[0]) / log (threads[1] / threads[0]);
  if (has_other_block (lone) && !(fabs (power - 1) <= IN_PROPORTION))
    return TRUE;
  if (fmin (each[0], each[1]) >= FILLING_NS && power < MIN_GROWTH_WITH_GRID &&
      lks_counts_differ (threads, 1 - 1.0 / (fmin (threads[0], threads[1]) >= FILLING_THREADS
                                                 ? OTHER_SIZE_FACTOR
                                                 : LOOPING_FACTOR)))
    return TRUE;
  return !lks_counts_differ (threads, SAME_COUNT) ||
         (lks_counts_differ (each, OTHER_SPEED) && (power < 0 || power > MAX_POWER_OF_SIZE));
}

/* A library takes another kernel for another size. Without shapes, only the grid gives that away,
 * or the time where that is always the same. But the algorithms of a convolution differ as much by
 * themselves. */
static gboolean
has_other_size (const LksForm *lone)
{
  double time, threads;

  if (lone->costliest[0] == NULL || lone->costliest[1] == NULL)
    return FALSE;
  time = lone->costliest[1]->busy / lone->costliest[1]->count * lone->costliest[0]->count /
         lone->costliest[0]->busy;
  if (lone->costliest[0]->class != LKS_CLASS_CONVOLUTION &&
      lks_vocabulary_is_persistent (get_kernel (lone->costliest[0])) &&
      lks_vocabulary_is_persistent (get_kernel (lone->costliest[1])))
    return time >= OTHER_SIZE_FACTOR || time * OTHER_SIZE_FACTOR <= 1;
  threads = lks_kernel_count_threads (lone->costliest[1]->work) /
            lks_kernel_count_threads (lone->costliest[0]->work);
  return fmin (time, threads) >= OTHER_SIZE_FACTOR || fmax (time, threads) * OTHER_SIZE_FACTOR <= 1;
}

/* An operator can run on several types on both sides, as a cast does. */
static gboolean
has_type_moved (const LksWorkUnit *unit, const LksLeaf *example)
{
  double launches[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    LKS_FOR_EACH_SIDE (side)
      if (form->costliest[side] != NULL &&
          g_strcmp0 (lks_leaf_get_data_type (form->costliest[side]),
                     lks_leaf_get_data_type (example)) == 0)
        launches[side] += form->launches[side];
  return lks_counts_differ (launches, SAME_COUNT);
}

/* Whether the costliest of the @lone forms can be the same work. */
static gboolean
is_same_use (const LksWorkUnit *unit, const LksForm *lone, const LksSurvey *survey)
{
  /* Allowing tf32 changes no counts. With other counts, another library has brought it along. */
  if (is_single_precision (lone->costliest[0]) && is_single_precision (lone->costliest[1]))
    return !lks_counts_differ (survey->launches, OTHER_USES);
  if (!unit->is_operator)
    return fmax (unit->all.busy[0], unit->all.busy[1]) <
           UNRELATED_FACTOR * fmin (unit->all.busy[0], unit->all.busy[1]);
  return lone->costliest[0]->class != LKS_CLASS_COPY ||
         !lks_counts_differ (unit->all.calls, OTHER_USES);
}

/* Where only some layers get another type, the old one stays, and is just @rarer. */
static gboolean
shows_other_type (const LksWorkUnit *unit,
                  LksForm lone,
                  const LksForm *rarer,
                  const LksSurvey *survey)
{
  LKS_FOR_EACH_SIDE (side)
    if (lone.costliest[side] == NULL && !lks_counts_differ (unit->all.calls, SAME_COUNT))
      lone.costliest[side] = rarer->costliest[side];
  return have_other_types (lone.costliest[0], lone.costliest[1], survey) &&
         (has_type_moved (unit, lone.costliest[0]) || has_type_moved (unit, lone.costliest[1])) &&
         is_same_use (unit, &lone, survey);
}

/* A kernel that runs a little more or less often, and takes quite another time for the same grid.
 */
static gboolean
has_changed_beyond_count (const LksWorkUnit *unit, const LksSurvey *survey)
{
  const LksForm *all = &unit->all;

  return !unit->is_operator && is_on_both_sides (survey, unit->name) &&
         !lks_counts_differ (all->calls, SAME_COUNT_OF_OTHER_KERNELS) &&
         lks_kernel_count_threads (all->costliest[0]->work) ==
             lks_kernel_count_threads (all->costliest[1]->work) &&
         fabs (log (all->busy[1] / all->busy[0])) >
             MAX_POWER_OF_SIZE * fabs (log (all->calls[1] / all->calls[0]));
}

static guint
count_dimensions (const char *shapes)
{
  guint n_commas = 0;

  for (const char *p = shapes; *p != '\0' && *p != ']'; p++)
    n_commas += *p == ',';
  return n_commas + 1;
}

/* Another size keeps a tensor's dimensions. Where the other side has only far smaller inputs with
 * other dimensions, the operator is a part of another formula. */
static gboolean
has_other_use (const LksWorkUnit *unit, const LksForm *lone)
{
  LksSide side = lone->busy[LKS_CANDIDATE] > lone->busy[LKS_BASELINE],
          other = LKS_OTHER_SIDE (side);
  const char *large = lone->is_by_shapes && lone->costliest[side] != NULL
                          ? lks_leaf_get_shapes (lone->costliest[side])
                          : NULL;

  if (large == NULL)
    return FALSE;
  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    {
      const char *own =
          form->costliest[other] != NULL ? lks_leaf_get_shapes (form->costliest[other]) : NULL;

      if (own != NULL &&
          (count_dimensions (own) == count_dimensions (large) ||
           UNRELATED_FACTOR * lks_shapes_count_elements (own) > lks_shapes_count_elements (large)))
        return FALSE;
    }
  return TRUE;
}

/* An operator with a call or two more, and far less to do in all, had other sizes. */
static gboolean
goes_against_count (const LksWorkUnit *unit)
{
  const LksForm *all = &unit->all;
  double threads[LKS_N_SIDES] = { 0 }, more = all->calls[1] - all->calls[0];

  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    LKS_FOR_EACH_SIDE (side)
      if (form->costliest[side] != NULL)
        threads[side] +=
            form->launches[side] * lks_kernel_count_threads (form->costliest[side]->work);
  return unit->is_operator && is_shared (all) && !lks_counts_differ (all->calls, OTHER_SPEED) &&
         lks_counts_differ (all->busy, OTHER_USES) && lks_counts_differ (threads, OTHER_USES) &&
         more * (all->busy[1] - all->busy[0]) < 0 && more * (threads[1] - threads[0]) < 0;
}

/* What the forms that only one side has are to each other. */
static LksMechanism
diagnose_lone_forms (const LksWorkUnit *unit, const LksSurvey *survey)
{
  LksForm lone = { 0 }, rarer = { 0 };
  double surplus[LKS_N_SIDES] = { 0 }; /* of calls, over the other side's of the same form */

  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    LKS_FOR_EACH_SIDE (side)
      if (!is_shared (form) && form->costliest[side] != NULL)
        {
          lks_form_add_leaf (&lone, form->costliest[side], side, unit->is_operator);
          surplus[side] += form->calls[side];
          lone.is_by_shapes |= form->is_by_shapes;
        }
      else if (form->is_by_shapes && form->calls[side] > form->calls[LKS_OTHER_SIDE (side)] &&
               lks_counts_differ (form->calls, SAME_COUNT))
        {
          surplus[side] += form->calls[side] - form->calls[LKS_OTHER_SIDE (side)];
          lone.is_by_shapes = TRUE;
          lks_form_add_leaf (&rarer, form->costliest[side], side, unit->is_operator);
        }
  if (shows_other_type (unit, lone, &rarer, survey))
    return LKS_BY_PRECISION;
  if (goes_against_count (unit) && !has_other_use (unit, &lone))
    return LKS_BY_SHAPES;
  if (!is_shared (&unit->all) ||
      lks_counts_differ (unit->all.calls,
                         unit->is_operator || (is_on_both_sides (survey, unit->name) &&
                                               !has_changed_beyond_count (unit, survey))
                             ? SAME_COUNT
                             : SAME_COUNT_OF_OTHER_KERNELS))
    return LKS_BY_CALLS;
  if (has_other_use (unit, &lone))
    return LKS_BY_CALLS;
  if (lone.is_by_shapes &&
      fabs (unit->all.calls[1] - unit->all.calls[0]) > fmax (surplus[0], surplus[1]) / 2)
    return LKS_BY_CALLS;
  LKS_FOR_EACH_SIDE (side)
    if (!lone.is_by_shapes && lone.costliest[side] != NULL &&
        !is_on_both_sides (survey, get_kernel (lone.costliest[side])))
      return (unit->is_operator || lone.costliest[side]->class == LKS_CLASS_MATMUL) &&
                     survey->is_same_device && has_other_size (&lone)
                 ? LKS_BY_SHAPES
                 : LKS_BY_REPLACED;
  return !lone.is_by_shapes && is_launched_otherwise (&lone) ? LKS_BY_KERNEL_SPEED : LKS_BY_SHAPES;
}

/* Sizes that change from step to step, as a sequence's length does in decoding, come a little more
 * or less often on each side. They are the same sizes if their mean is. */
static gboolean
has_drifting_sizes (const LksWorkUnit *unit)
{
  double sizes[LKS_N_SIDES] = { 0 }, uneven = 0;

  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    {
      if (is_shared (form) && lks_counts_differ (form->launches, SAME_COUNT))
        uneven += form->busy[0] + form->busy[1];
      LKS_FOR_EACH_SIDE (side)
        if (form->costliest[side] != NULL)
          sizes[side] +=
              form->is_by_shapes
                  ? form->calls[side] *
                        lks_shapes_count_elements (lks_leaf_get_shapes (form->costliest[side]))
                  : form->launches[side] * lks_kernel_count_threads (form->costliest[side]->work);
    }
  return 2 * uneven > unit->all.busy[0] + unit->all.busy[1] &&
         !lks_counts_differ (sizes, SAME_COUNT);
}

/* The size of an index or of a result is not among the shapes, but it is in the grid. */
static gboolean
has_grown_with_grid (const LksForm *form)
{
  const LksLeaf *a = form->costliest[0], *b = form->costliest[1];
  double threads = log (lks_kernel_count_threads (b->work) / lks_kernel_count_threads (a->work));

  return form->is_by_shapes && strcmp (get_kernel (a), get_kernel (b)) == 0 &&
         fabs (threads) >= log (1 + OTHER_SPEED) &&
         log (form->busy[1] / form->busy[0]) / threads >= MIN_GROWTH_WITH_GRID;
}

/* @form is on both sides, with the same recorded size. */
static LksMechanism
diagnose_kernels (const LksForm *form, const LksSurvey *survey)
{
  const char *before = get_kernel (form->costliest[0]), *after = get_kernel (form->costliest[1]);

  if (survey->is_same_device && has_grown_with_grid (form))
    return LKS_BY_SHAPES;
  if (strcmp (before, after) == 0 ||
      (is_on_both_sides (survey, before) && is_on_both_sides (survey, after)))
    return LKS_BY_KERNEL_SPEED;
  return have_other_types (form->costliest[0], form->costliest[1], survey) ? LKS_BY_PRECISION
                                                                           : LKS_BY_REPLACED;
}

/* An operator can run several kernels, and the one that gave way need not be its costliest. If
 * those that only one side runs hold the change, they stand for the form. */
static void
prefer_lone_kernels (LksForm *form)
{
  if (form->lone[0] != NULL && form->lone[1] != NULL &&
      (form->lone_busy[1] - form->lone_busy[0]) / (form->busy[1] - form->busy[0]) >=
          LKS_HELD_SHARE &&
      lks_counts_differ (form->lone_busy, OTHER_SPEED))
    memcpy (form->costliest, form->lone, sizeof form->lone);
}

/* One form can run on several layouts, as a product does in the forward and the backward pass. */
static void
compare_layouts (LksForm *form)
{
  LksTensorLayout gone = 0, come = 0;

  for (LksTensorLayout layout = 1; layout < LKS_N_TENSOR_LAYOUTS; layout++)
    {
      gone = form->more_calls[layout] < form->more_calls[gone] ? layout : gone;
      come = form->more_calls[layout] > form->more_calls[come] ? layout : come;
    }
  if (gone == LKS_TENSORS_UNKNOWN || come == LKS_TENSORS_UNKNOWN ||
      2 * fmin (-form->more_calls[gone], form->more_calls[come]) < form->calls[0])
    return;
  form->layouts[LKS_BASELINE] = gone;
  form->layouts[LKS_CANDIDATE] = come;
}

/* An operator that calls another overload of itself is one call, though that has its own shapes. */
static const double *
get_counts (const LksForm *form)
{
  return form->is_by_shapes && form->calls[0] + form->calls[1] > 0 ? form->calls : form->launches;
}

static void
diagnose (LksWorkUnit *unit, const LksSurvey *survey)
{
  LksMechanism of_lone = diagnose_lone_forms (unit, survey);

  if (of_lone == LKS_BY_SHAPES && has_drifting_sizes (unit))
    of_lone = diagnose_kernels (&unit->all, survey);
  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    if (!is_shared (form))
      form->mechanism = of_lone;
    else if (lks_counts_differ (get_counts (form), SAME_COUNT))
      form->mechanism =
          !lks_counts_differ (unit->all.calls, SAME_COUNT) || goes_against_count (unit) ? of_lone
          : has_changed_beyond_count (unit, survey) ? LKS_BY_KERNEL_SPEED
                                                    : LKS_BY_CALLS;
    else
      {
        prefer_lone_kernels (form);
        form->mechanism = diagnose_kernels (form, survey);
        compare_layouts (form);
      }
}

static gboolean
is_bare_product (const LksWorkUnit *unit)
{
  const LksLeaf *leaf = unit->all.costliest[unit->all.costliest[LKS_BASELINE] == NULL];

  return !unit->is_operator && leaf != NULL && leaf->class == LKS_CLASS_MATMUL;
}

/* Without operators, a library that picks other tiles for as many products seems to call some
 * kernels more often and others less. */
static void
notice_other_tiles (GPtrArray *units)
{
  double surplus[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    LKS_FOR_EACH_SIDE (side)
      if (is_bare_product (unit))
        surplus[side] +=
            fmax (unit->all.launches[side] - unit->all.launches[LKS_OTHER_SIDE (side)], 0);
  if (surplus[0] == 0 || lks_counts_differ (surplus, SAME_COUNT_OF_OTHER_KERNELS))
    return;
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
      if (form->mechanism == LKS_BY_CALLS && is_bare_product (unit))
        form->mechanism = LKS_BY_REPLACED;
}

void
lks_work_units_diagnose (GPtrArray *units, const LksSurvey *survey, gboolean has_device)
{
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    diagnose (unit, survey);
  if (has_device)
    notice_other_tiles (units);
}
