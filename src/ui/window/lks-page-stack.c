/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-page-stack.h"

#include "ui/widgets/lks-access.h"

#include <glib/gi18n.h>

struct _LksPageStack
{
  AdwBin parent_instance;

  GtkStack *stack;
  LksComparison *comparison;
  const LksPageKind *preferred; /* shown whenever it has data */
  const LksPageKind *shown;
  char *search;
  guint builder;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LksPageStack, lks_page_stack, ADW_TYPE_BIN)

/* NULL until it is built. */
static LksPage *
find_page (LksPageStack *self, const LksPageKind *kind)
{
  return LKS_PAGE (gtk_stack_get_child_by_name (self->stack, kind->name));
}

static void
announce (LksPageStack *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
build (LksPageStack *self, const LksPageKind *kind)
{
  GtkWidget *page = g_object_new (kind->get_type (), kind->flag, TRUE, NULL);

  /* A stack shows the first visible child that it is given. */
  gtk_widget_set_visible (page, FALSE);
  gtk_stack_add_titled (self->stack, page, kind->name, _ (kind->title));
  lks_access_name_parts (page);
  g_signal_connect_object (page, "counted", G_CALLBACK (announce), self, G_CONNECT_SWAPPED);
  lks_page_attach (LKS_PAGE (page), self->comparison);
  gtk_widget_set_visible (page, TRUE);
}

static gboolean
build_next (gpointer data)
{
  LksPageStack *self = data;

  for (const LksPageKind *kind = lks_page_kinds; kind < lks_page_kinds + LKS_N_PAGES; kind++)
    if (find_page (self, kind) == NULL && lks_page_stack_has_data (self, kind))
      {
        build (self, kind);
        return G_SOURCE_CONTINUE;
      }
  self->builder = 0;
  return G_SOURCE_REMOVE;
}

static void
update (LksPageStack *self)
{
  const LksPageKind *chosen = NULL;

  for (const LksPageKind *kind = lks_page_kinds; kind < lks_page_kinds + LKS_N_PAGES; kind++)
    if ((chosen == NULL || kind == self->preferred) && lks_page_stack_has_data (self, kind))
      chosen = kind;

  if (chosen != NULL && find_page (self, chosen) == NULL)
    build (self, chosen);
  self->shown = chosen;
  if (chosen != NULL)
    {
      lks_page_set_search (find_page (self, chosen), self->search);
      gtk_stack_set_visible_child_name (self->stack, chosen->name);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->stack), chosen != NULL);
  announce (self);
}

static void
on_report_changed (LksPageStack *self)
{
  update (self);
  if (self->builder == 0)
    self->builder = g_idle_add (build_next, self);
}

void
lks_page_stack_attach (LksPageStack *self, LksComparison *comparison)
{
  self->comparison = g_object_ref (comparison);

  /* After the pages, so that none comes into view with earlier results. */
  g_signal_connect_object (comparison, "report-changed", G_CALLBACK (on_report_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void
lks_page_stack_prefer (LksPageStack *self, const LksPageKind *kind)
{
  self->preferred = kind;
  update (self);
}

/* The other pages hear of it when they come into view. */
void
lks_page_stack_set_search (LksPageStack *self, const char *text)
{
  g_free (self->search);
  self->search = text[0] != '\0' ? g_strdup (text) : NULL;
  if (self->shown != NULL)
    lks_page_set_search (find_page (self, self->shown), self->search);
}

gboolean
lks_page_stack_has_data (LksPageStack *self, const LksPageKind *kind)
{
  const LksResults *results = lks_comparison_get_results (self->comparison);

  return results != NULL && kind->has_data (results);
}

guint
lks_page_stack_count_changes (LksPageStack *self, const LksPageKind *kind)
{
  return find_page (self, kind) != NULL ? lks_page_get_n_changes (find_page (self, kind)) : 0;
}

/* Of the page in view. NULL while no page has data. */
const LksPageKind *
lks_page_stack_get_kind (LksPageStack *self)
{
  return self->shown;
}

LksPage *
lks_page_stack_get_page (LksPageStack *self)
{
  return self->shown != NULL ? find_page (self, self->shown) : NULL;
}

static void
lks_page_stack_dispose (GObject *object)
{
  LksPageStack *self = LKS_PAGE_STACK (object);

  g_clear_handle_id (&self->builder, g_source_remove);
  g_clear_object (&self->comparison);
  g_clear_pointer (&self->search, g_free);

  G_OBJECT_CLASS (lks_page_stack_parent_class)->dispose (object);
}

static void
lks_page_stack_class_init (LksPageStackClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lks_page_stack_dispose;

  /* Another page is in view, others have data, or a count is new. */
  changed_signal = g_signal_new ("changed", LKS_TYPE_PAGE_STACK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
lks_page_stack_init (LksPageStack *self)
{
  /* Pages that are out of view need not be measured. */
  self->stack = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->stack));
}
