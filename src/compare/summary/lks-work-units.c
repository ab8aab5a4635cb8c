/* Sorts the work of both runs into units and their forms.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-diagnosis.h"

#include "base/lks-number.h"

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

/* On the host, a loader calls the model's operators too. They say nothing about the model. */
static gboolean
is_loaders (const LksSearch *self, const LksPosting *posting)
{
  return !self->has_device && posting->op != NULL &&
         (lks_search_get_call (self, posting)->context & LKS_MEANS_INPUT);
}

static const char *
get_operator (const LksSearch *self, const LksPosting *posting)
{
  return is_loaders (self, posting) ? lks_mechanism_to_string (LKS_BY_INPUT) : posting->op;
}

static LksWorkUnit *
ensure_unit (LksSearch *self, const LksSurvey *survey, const LksPosting *posting)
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
ensure_form (LksWorkUnit *unit, const LksSurvey *survey, const LksLeaf *leaf)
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

double
lks_kernel_count_threads (const LksEventType *kernel)
{
  double n_threads = 1;

  for (int i = 0; i < 3; i++)
    n_threads *= (double) MAX (kernel->grid[i], 1) * MAX (kernel->block[i], 1);
  return n_threads;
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

static void
add_if_lone (LksForm *form, const LksPosting *posting, const LksSurvey *survey)
{
  const LksLeaf *leaf = posting->leaf, **lone = &form->lone[posting->side];

  if (leaf->count == 0 || !form->is_by_shapes || is_on_both_sides (survey, get_kernel (leaf)))
    return;
  form->lone_busy[posting->side] += leaf->busy;
  *lone = *lone == NULL || leaf->busy > (*lone)->busy ? leaf : *lone;
}

void
lks_search_diagnose_work (LksSearch *self)
{
  g_autoptr (GHashTable) before = g_hash_table_new (lks_hash_name, g_str_equal);
  g_autoptr (GHashTable) after = g_hash_table_new (lks_hash_name, g_str_equal);
  g_autoptr (GPtrArray) units = g_ptr_array_new ();
  LksForm **forms = self->forms = g_new0 (LksForm *, self->time->postings->len + 1);
  LksSurvey survey = { .kernels = { before, after },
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
  lks_work_units_diagnose (units, &survey, self->has_device);
  if (self->has_device)
    {
      lks_search_notice_extra_kernels (self, units);
      lks_search_infer_sizes_from_grids (self);
      lks_search_infer_sizes_from_copies (self);
    }
  lks_search_find_mood (self, units);
  for (guint32 i = 0; i < self->time->postings->len; i++)
    self->mechanisms[i] = forms[i] != NULL && !is_loaders (self, lks_search_get (self, i))
                              ? forms[i]->mechanism
                              : LKS_BY_NOTHING;
}
