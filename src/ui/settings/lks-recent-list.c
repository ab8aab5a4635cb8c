/* SPDX-License-Identifier: MIT */

#include "ui/settings/lks-recent-list.h"

#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

#define KEY "recent-comparisons"
#define MAX_RECENT 6

struct _LksRecentList
{
  AdwBin parent_instance;

  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (LksRecentList, lks_recent_list, ADW_TYPE_BIN)

/* Drops the pair, in either order, and may put it back in front. */
static void
store (const char *baseline, const char *candidate, gboolean keeps)
{
  g_autoptr (GVariant) old = g_settings_get_value (lks_settings_get (), KEY);
  g_autoptr (GVariant) new = NULL;
  GVariantBuilder builder;
  GVariantIter iter;
  const char *one, *other;
  guint length = keeps;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(ayay)"));
  if (keeps)
    g_variant_builder_add (&builder, "(^ay^ay)", baseline, candidate);

  g_variant_iter_init (&iter, old);
  while (g_variant_iter_next (&iter, "(^&ay^&ay)", &one, &other))
    if (!(g_str_equal (one, baseline) && g_str_equal (other, candidate)) &&
        !(g_str_equal (one, candidate) && g_str_equal (other, baseline)) && length++ < MAX_RECENT)
      g_variant_builder_add (&builder, "(^ay^ay)", one, other);

  new = g_variant_ref_sink (g_variant_builder_end (&builder));
  if (!g_variant_equal (old, new))
    g_settings_set_value (lks_settings_get (), KEY, new);
}

void
lks_recent_add (const char *baseline, const char *candidate)
{
  g_autofree char *one = g_canonicalize_filename (baseline, NULL);
  g_autofree char *other = g_canonicalize_filename (candidate, NULL);

  if (lks_settings_get () != NULL)
    store (one, other, TRUE);
}

static void
on_forget (GtkWidget *widget, const char *action, GVariant *pair)
{
  g_autofree char *baseline = NULL;
  g_autofree char *candidate = NULL;

  g_variant_get (pair, "(^ay^ay)", &baseline, &candidate);
  store (baseline, candidate, FALSE);
}

static char *
display_folder (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  return g_filename_display_name (folder);
}

static char *
join (char *baseline, char *candidate, gboolean merges)
{
  g_autofree char *one = baseline;
  g_autofree char *other = candidate;

  return merges && g_str_equal (one, other) ? g_strdup (one)
                                            : g_strconcat (one, " → ", other, NULL);
}

static GtkWidget *
create_row (const char *baseline, const char *candidate)
{
  g_autofree char *names =
      join (g_filename_display_basename (baseline), g_filename_display_basename (candidate), FALSE);
  g_autofree char *folders = join (display_folder (baseline), display_folder (candidate), TRUE);
  g_autofree char *forget_label = g_strdup_printf (_ ("Forget %s"), names);
  g_autoptr (GVariant) pair = g_variant_ref_sink (g_variant_new ("(^ay^ay)", baseline, candidate));
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, NULL);
  GtkWidget *labels[] = { lks_label_new (names, NULL), lks_label_new (folders, "second-line") };
  GtkWidget *forget =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "tooltip-text", _ ("Forget"), "action-target", pair,
                    "action-name", "recent.forget", NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", grid, "tooltip-text", folders,
                                 "action-target", pair, "action-name", "win.open-pair", NULL);

  for (int i = 0; i < 2; i++)
    {
      g_object_set (labels[i], "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand", TRUE, NULL);
      gtk_grid_attach (grid, labels[i], 0, i, 1, 1);
    }
  gtk_grid_attach (grid, forget, 1, 0, 1, 2);
  lks_widget_set_label (forget, forget_label);
  lks_widget_set_label (row, names);
  return row;
}

static void
update (LksRecentList *self)
{
  g_autoptr (GVariant) recent = g_settings_get_value (lks_settings_get (), KEY);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));

  for (gsize i = 0; i < MIN (g_variant_n_children (recent), MAX_RECENT); i++)
    {
      const char *baseline, *candidate;

      g_variant_get_child (recent, i, "(^&ay^&ay)", &baseline, &candidate);
      gtk_list_box_append (self->list, create_row (baseline, candidate));
    }
  gtk_widget_set_visible (GTK_WIDGET (self), g_variant_n_children (recent) > 0);
}

static void
lks_recent_list_class_init (LksRecentListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-recent-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksRecentList, list);
  gtk_widget_class_install_action (widget_class, "recent.forget", "(ayay)", on_forget);
}

static void
lks_recent_list_init (LksRecentList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  if (lks_settings_get () == NULL)
    return;

  g_signal_connect_object (lks_settings_get (), "changed::" KEY, G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
}
