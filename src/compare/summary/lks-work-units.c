/* Tells, for each piece of work, by what mechanism it changed.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

#include "base/lks-number.h"

/* Other kernels may do the same work in a number of launches that differs by this share. */
#define SAME_COUNT_OF_OTHER_KERNELS 0.3

/* Launches whose number differs by this share do other things, so their types may say nothing. */
#define OTHER_USES 0.5

/* A problem has another size if its threads and its time both changed by this factor. */
#define OTHER_SIZE_FACTOR 3

/* Time goes along with a grid if it changes by this power of the grid's factor. */
#define MIN_GROWTH_WITH_GRID 0.6

/* A kernel with so many threads, for so long, fills any device. */
#define FILLING_THREADS 1e6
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

static void
unit_free (gpointer data)
{
  LksWorkUnit *unit = data;

  g_array_unref (unit->postings);
  g_ptr_array_unref (unit->ordered);
  g_hash_table_unref (unit->forms);
  g_free (unit);
}

/* Copies have findings of their own. */
gboolean
lks_posting_is_work (const LksPosting *posting)
{
  return posting->leaf->cause == LKS_TIME_COMPUTE && !lks_leaf_is_lost_work (posting->leaf);
}

static const char *
get_kernel (const LksLeaf *leaf)
{
  return lks_event_type_get_unnumbered_name (leaf->work);
}

const char *
lks_leaf_get_shapes (const LksLeaf *leaf)
{
  return leaf->work->shapes != NULL ? leaf->work->shapes
         : leaf->op != NULL         ? leaf->op->shapes
                                    : NULL;
}

static const char *
get_recorded_type (const LksLeaf *leaf)
{
  return lks_data_type_normalize (leaf->work->data_type != NULL ? leaf->work->data_type
                                  : leaf->op != NULL            ? leaf->op->data_type
                                                                : NULL);
}

/* Tensors of float32 can be multiplied in tf32, which only the kernel's name shows. */
const char *
lks_leaf_get_data_type (const LksLeaf *leaf)
{
  const char *recorded = get_recorded_type (leaf);
  const char *named = lks_role_is_device (leaf->work->role)
                          ? lks_vocabulary_find_data_type (get_kernel (leaf))
                          : NULL;

  return recorded == NULL || (named != NULL && strcmp (named, "tf32") == 0) ? named : recorded;
}

typedef struct
{
  GHashTable *kernels[LKS_N_SIDES]; /* the names that each side ran */
  gboolean has_shapes;              /* on both sides */
  gboolean is_same_device;
  double launches[LKS_N_SIDES];
  double busy[LKS_N_CLASSES][LKS_N_SIDES];
  double in_tf32[LKS_N_CLASSES][LKS_N_SIDES];
} Survey;

static gboolean
is_single_precision (const LksLeaf *leaf)
{
  return g_strv_contains ((const char *const[]){ "float32", "tf32", NULL },
                          lks_leaf_get_data_type (leaf));
}

static gboolean
have_other_types (const LksLeaf *a, const LksLeaf *b, const Survey *survey)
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
is_on_both_sides (const Survey *survey, const char *kernel)
{
  return g_hash_table_contains (survey->kernels[0], kernel) &&
         g_hash_table_contains (survey->kernels[1], kernel);
}

/* On the host, a loader calls the model's operators too. They say nothing about the model. */
static const char *
get_operator (const LksSearch *self, const LksPosting *posting)
{
  return !self->has_device && posting->op != NULL &&
                 (lks_search_get_call (self, posting)->context & LKS_MEANS_INPUT)
             ? lks_mechanism_to_string (LKS_BY_INPUT)
             : posting->op;
}

static LksWorkUnit *
ensure_unit (LksSearch *self, const Survey *survey, const LksPosting *posting)
{
  const char *kernel = get_kernel (posting->leaf);
  const char *name = posting->op != NULL                 ? get_operator (self, posting)
                     : is_on_both_sides (survey, kernel) ? kernel
                                                         : lks_class_to_string (posting->class);
  LksWorkUnit *unit = g_hash_table_lookup (self->units, name);

  if (unit != NULL)
    return unit;
  unit = g_new (LksWorkUnit, 1);
  *unit =
      (LksWorkUnit){ .name = name,
                     .is_operator = posting->op != NULL,
                     .forms = g_hash_table_new_full (lks_hash_name, g_str_equal, g_free, g_free),
                     .ordered = g_ptr_array_new (),
                     .postings = lks_array_new (sizeof (guint32)) };
  g_hash_table_insert (self->units, (gpointer) name, unit);
  return unit;
}

/* @posting is work. */
const LksWorkUnit *
lks_search_find_unit (const LksSearch *self, guint32 index)
{
  const LksPosting *posting = lks_search_get (self, index);
  const LksWorkUnit *unit = g_hash_table_lookup (
      self->units, posting->op != NULL ? get_operator (self, posting) : get_kernel (posting->leaf));

  return unit != NULL ? unit
                      : g_hash_table_lookup (self->units, lks_class_to_string (posting->class));
}

static LksForm *
ensure_form (LksWorkUnit *unit, const Survey *survey, const LksLeaf *leaf)
{
  gboolean is_by_shapes =
      unit->is_operator && survey->has_shapes && lks_leaf_get_shapes (leaf) != NULL;
  const char *type = is_by_shapes ? get_recorded_type (leaf) : NULL;
  g_autofree char *key =
      is_by_shapes
          ? g_strconcat (lks_leaf_get_shapes (leaf), type, NULL)
          : g_strdup_printf ("%" G_GINT64_MODIFIER "x %d %d %d",
                             lks_hash_slice (lks_slice (get_kernel (leaf))), leaf->work->grid[0],
                             leaf->work->grid[1], leaf->work->grid[2]);
  LksForm *form = g_hash_table_lookup (unit->forms, key);

  if (form != NULL)
    return form;
  form = g_new0 (LksForm, 1);
  form->is_by_shapes = is_by_shapes;
  g_hash_table_insert (unit->forms, g_steal_pointer (&key), form);
  g_ptr_array_add (unit->ordered, form);
  return form;
}

void
lks_form_add_leaf (LksForm *form, const LksLeaf *leaf, LksSide side, gboolean is_operator)
{
  form->calls[side] += is_operator ? leaf->n_calls : leaf->count;
  form->launches[side] += leaf->count;
  form->busy[side] += leaf->busy;
  if (leaf->count > 0 &&
      (form->costliest[side] == NULL || leaf->busy > form->costliest[side]->busy))
    form->costliest[side] = leaf;
}

static gboolean
is_shared (const LksForm *form)
{
  return form->launches[0] > 0 && form->launches[1] > 0;
}

double
lks_kernel_count_threads (const LksEventType *kernel)
{
  double n_threads = 1;

  for (int i = 0; i < 3; i++)
    n_threads *= (double) MAX (kernel->grid[i], 1) * MAX (kernel->block[i], 1);
  return n_threads;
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
  if (fmin (each[0], each[1]) >= FILLING_NS && power < MIN_GROWTH_WITH_GRID &&
      lks_counts_differ (threads, 1 - 1.0 / (fmin (threads[0], threads[1]) >= FILLING_THREADS
                                                 ? OTHER_SIZE_FACTOR
                                                 : LOOPING_FACTOR)))
    return TRUE;
  return !lks_counts_differ (threads, SAME_COUNT) ||
         (lks_counts_differ (each, OTHER_SPEED) && (power < 0 || power > MAX_POWER_OF_SIZE));
}

/* A library takes another kernel for another size. Without shapes, only the grid gives that away.
 */
static gboolean
has_other_size (const LksForm *lone)
{
  double time, threads;

  if (lone->costliest[0] == NULL || lone->costliest[1] == NULL)
    return FALSE;
  time = lone->costliest[1]->busy / lone->costliest[1]->count * lone->costliest[0]->count /
         lone->costliest[0]->busy;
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
is_same_use (const LksWorkUnit *unit, const LksForm *lone, const Survey *survey)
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
shows_other_type (const LksWorkUnit *unit, LksForm lone, const LksForm *rarer, const Survey *survey)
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
has_changed_beyond_count (const LksWorkUnit *unit, const Survey *survey)
{
  const LksForm *all = &unit->all;

  return !unit->is_operator && is_on_both_sides (survey, unit->name) &&
         !lks_counts_differ (all->calls, SAME_COUNT_OF_OTHER_KERNELS) &&
         lks_kernel_count_threads (all->costliest[0]->work) ==
             lks_kernel_count_threads (all->costliest[1]->work) &&
         fabs (log (all->busy[1] / all->busy[0])) >
             MAX_POWER_OF_SIZE * fabs (log (all->calls[1] / all->calls[0]));
}

/* What the forms that only one side has are to each other. */
static LksMechanism
diagnose_lone_forms (const LksWorkUnit *unit, const Survey *survey)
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
  if (!is_shared (&unit->all) ||
      lks_counts_differ (unit->all.calls,
                         unit->is_operator || (is_on_both_sides (survey, unit->name) &&
                                               !has_changed_beyond_count (unit, survey))
                             ? SAME_COUNT
                             : SAME_COUNT_OF_OTHER_KERNELS))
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

/* Of the first input. */
double
lks_shapes_count_elements (const char *shapes)
{
  double product = 1;

  for (const char *p = shapes; *p != '\0' && *p != ']';)
    if (g_ascii_isdigit (*p))
      product *= (double) lks_parse_digits (p, &p);
    else
      p++;
  return product;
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
diagnose_kernels (const LksForm *form, const Survey *survey)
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

static void
add_if_lone (LksForm *form, const LksPosting *posting, const Survey *survey)
{
  const LksLeaf *leaf = posting->leaf, **lone = &form->lone[posting->side];

  if (leaf->count == 0 || !form->is_by_shapes || is_on_both_sides (survey, get_kernel (leaf)))
    return;
  form->lone_busy[posting->side] += leaf->busy;
  *lone = *lone == NULL || leaf->busy > (*lone)->busy ? leaf : *lone;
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

static void
diagnose (LksWorkUnit *unit, const Survey *survey)
{
  LksMechanism of_lone = diagnose_lone_forms (unit, survey);

  if (of_lone == LKS_BY_SHAPES && has_drifting_sizes (unit))
    of_lone = diagnose_kernels (&unit->all, survey);
  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    if (!is_shared (form))
      form->mechanism = of_lone;
    else if (lks_counts_differ (form->is_by_shapes ? form->calls : form->launches, SAME_COUNT))
      form->mechanism = !lks_counts_differ (unit->all.calls, SAME_COUNT) ? of_lone
                        : has_changed_beyond_count (unit, survey)        ? LKS_BY_KERNEL_SPEED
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
lks_search_diagnose_work (LksSearch *self)
{
  g_autoptr (GHashTable) before = g_hash_table_new (lks_hash_name, g_str_equal);
  g_autoptr (GHashTable) after = g_hash_table_new (lks_hash_name, g_str_equal);
  g_autoptr (GPtrArray) units = g_ptr_array_new ();
  LksForm **forms = self->forms = g_new0 (LksForm *, self->time->postings->len + 1);
  Survey survey = { .kernels = { before, after },
                    .is_same_device =
                        lks_runs_have_same_device (self->diff->runs[0], self->diff->runs[1]) };
  gboolean has_shapes[LKS_N_SIDES] = { FALSE };

  self->units = g_hash_table_new_full (lks_hash_name, g_str_equal, NULL, unit_free);
  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    if (lks_posting_is_work (posting) && posting->leaf->count > 0)
      {
        g_hash_table_add (survey.kernels[posting->side], (gpointer) get_kernel (posting->leaf));
        survey.launches[posting->side] += posting->leaf->count;
        survey.busy[posting->leaf->class][posting->side] += posting->leaf->busy;
        if (g_strcmp0 (lks_leaf_get_data_type (posting->leaf), "tf32") == 0)
          survey.in_tf32[posting->leaf->class][posting->side] += posting->leaf->busy;
        has_shapes[posting->side] |= lks_leaf_get_shapes (posting->leaf) != NULL;
      }
  survey.has_shapes = self->has_shapes = has_shapes[0] && has_shapes[1];

  for (guint32 i = 0; i < self->time->postings->len; i++)
    {
      const LksPosting *posting = lks_search_get (self, i);
      LksWorkUnit *unit;

      if (!lks_posting_is_work (posting))
        continue;
      unit = ensure_unit (self, &survey, posting);
      if (unit->postings->len == 0)
        g_ptr_array_add (units, unit);
      g_array_append_val (unit->postings, i);
      forms[i] = ensure_form (unit, &survey, posting->leaf);
      lks_form_add_leaf (forms[i], posting->leaf, posting->side, unit->is_operator);
      lks_form_add_leaf (&unit->all, posting->leaf, posting->side, unit->is_operator);
      add_if_lone (forms[i], posting, &survey);
      if (forms[i]->is_by_shapes && posting->leaf->n_calls > 0)
        forms[i]->more_calls[lks_event_type_find_layout (
            posting->leaf->work->shapes != NULL ? posting->leaf->work : posting->leaf->op)] +=
            posting->side == LKS_CANDIDATE ? posting->leaf->n_calls : -posting->leaf->n_calls;
    }
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    diagnose (unit, &survey);
  if (self->has_device)
    {
      notice_other_tiles (units);
      lks_search_infer_sizes_from_grids (self);
      lks_search_infer_sizes_from_copies (self);
    }
  lks_search_find_mood (self, units);
  for (guint32 i = 0; i < self->time->postings->len; i++)
    self->mechanisms[i] = forms[i] != NULL ? forms[i]->mechanism : LKS_BY_NOTHING;
}
