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
