/* Operators that run their kernels as before, and others beside them, such as to transpose data.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-diagnosis.h"

/* A kernel is extra if one side launches it at most this share as often. */
#define RARE 0.25

/* All other kernels together may change by this share of what those add. */
#define MAX_SHARE_OF_OTHERS 0.2

/* The kernel that adds most to the side on which @unit takes longer, or NULL if it is not so. */
const char *
lks_search_find_extra_kernel (const LksSearch *self, const LksWorkUnit *unit)
{
  g_autoptr (GHashTable) kernels = NULL;
  g_autoptr (GPtrArray) forms = NULL;
  LksSide side = unit->all.busy[1] > unit->all.busy[0] ? LKS_CANDIDATE : LKS_BASELINE,
          other = LKS_OTHER_SIDE (side);
  double extra = 0, others = 0, most = 0;
  const char *name = NULL;

  if (!self->has_device || !unit->is_operator || unit->all.launches[other] == 0 ||
      lks_counts_differ (unit->all.calls, SAME_COUNT) ||
      unit->all.launches[side] <= unit->all.launches[other])
    return NULL;
  kernels = g_hash_table_new (lks_hash_name, g_str_equal);
  forms = g_ptr_array_new_with_free_func (g_free);
  LKS_FOR_EACH (guint32, index, unit->postings)
    {
      const LksPosting *posting = lks_search_get (self, *index);
      LksForm *form = g_hash_table_lookup (kernels, get_kernel (posting->leaf));

      if (form == NULL)
        {
          g_ptr_array_add (forms, form = g_new0 (LksForm, 1));
          g_hash_table_insert (kernels, (gpointer) get_kernel (posting->leaf), form);
        }
      lks_form_add_leaf (form, posting->leaf, posting->side, FALSE);
    }
  LKS_FOR_EACH_POINTER (LksForm, form, forms)
    {
      double change = form->busy[side] - form->busy[other];
      gboolean is_extra =
          form->launches[side] > 0 && form->launches[other] <= RARE * form->launches[side];

      if (form->launches[side] <= RARE * form->launches[other] &&
          form->busy[other] > MAX_SHARE_OF_OTHERS * unit->all.busy[other])
        return NULL;
      *(is_extra ? &extra : &others) += fabs (change);
      if (is_extra && change > most)
        {
          most = change;
          name = form->costliest[side]->work->name;
        }
    }
  return others <= MAX_SHARE_OF_OTHERS * extra ? name : NULL;
}

/* Without this, their grids would pass for other sizes, or their time for another speed. */
void
lks_search_notice_extra_kernels (const LksSearch *self, GPtrArray *units)
{
  LKS_FOR_EACH_POINTER (LksWorkUnit, unit, units)
    if (lks_search_find_extra_kernel (self, unit) != NULL)
      LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
        if (form->mechanism == LKS_BY_KERNEL_SPEED ||
            (form->mechanism == LKS_BY_SHAPES && !form->is_by_shapes))
          form->mechanism = LKS_BY_REPLACED;
}

static gboolean
is_nearly_gone (const LksWorkUnit *unit, LksSide side)
{
  return unit->all.calls[LKS_OTHER_SIDE (side)] <= NEARLY_NONE * unit->all.calls[side];
}

/* Without operators, the kernels that only one side runs are one unit for each class, and what came
 * can hide in one that shrank. Gives the names of the costliest that went and came. */
gboolean
lks_search_find_swapped_kernels (const LksSearch *self,
                                 LksClaim *claim,
                                 const char *names[LKS_N_SIDES])
{
  const LksLeaf *costliest[LKS_N_SIDES] = { NULL };
  double change = fabs (lks_search_get_change (self, claim)), lone[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksPosting *posting = lks_search_get (self, *index);
      const LksWorkUnit *unit = lks_search_find_unit (self, *index);

      if (unit->is_operator || !(strcmp (unit->name, posting->leaf->work->name) != 0 ||
                                 is_nearly_gone (unit, posting->side)))
        continue;
      lone[posting->side] += posting->leaf->time;
      if (costliest[posting->side] == NULL || posting->leaf->time > costliest[posting->side]->time)
        costliest[posting->side] = posting->leaf;
    }
  if (costliest[0] == NULL || costliest[1] == NULL || fmin (lone[0], lone[1]) < TRIFLE * change ||
      fmax (lone[0], lone[1]) < SUBJECT_SHARE * change)
    return FALSE;
  LKS_FOR_EACH_SIDE (side)
    names[side] = costliest[side]->work->name;
  return TRUE;
}
