/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-shortcuts.h"

#include "ui/lks-page-kinds.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

/* Unlike GtkShortcutsWindow, this scrolls on a small screen and its rows take the focus. */
struct _LksShortcuts
{
  AdwPreferencesWindow parent_instance;

  AdwPreferencesPage *page;
};

G_DEFINE_FINAL_TYPE (LksShortcuts, lks_shortcuts, ADW_TYPE_PREFERENCES_WINDOW)

static const char pages_title[] = N_ ("Pages");

/* An entry without keys starts a group. */
static const struct
{
  const char *title;
  const char *keys;
} entries[] = {
  { N_ ("Comparison"), NULL },
  { N_ ("Choose the baseline"), "<Control>o" },
  { N_ ("Choose the candidate"), "<Control><Shift>o" },
  { N_ ("Swap the sides"), "F6" },
  { N_ ("Read both sides again"), "F5" },
  { N_ ("Export this view"), "<Control>e" },
  { N_ ("Export the report"), "<Control>s" },
  { N_ ("Copy the details"), "<Control>c" },
  { N_ ("Changes"), NULL },
  { N_ ("Next change or match"), "F8" },
  { N_ ("Previous change or match"), "F7" },
  { N_ ("Search"), "<Control>f" },
  { pages_title, NULL },
  { N_ ("Canvases"), NULL },
  { N_ ("Zoom in"), "plus" },
  { N_ ("Zoom out"), "minus" },
  { N_ ("Fit"), "0" },
  { N_ ("Pan"), "Left Right Up Down" },
  { N_ ("Pan further"), "Page_Up Page_Down" },
  { N_ ("Move the selection"), "<Shift>Left <Shift>Right" },
  { N_ ("Move the selection up or down"), "<Shift>Up <Shift>Down" },
  { N_ ("Clear the selection"), "Escape" },
  { N_ ("Timeline"), NULL },
  { N_ ("Open or close a rank"), "<Control>k" },
  { N_ ("Select a kernel or call of the open rank"), "k" },
  { N_ ("Select the gap before it"), "g" },
  { N_ ("Measure to the selected collective"), "m" },
  { N_ ("Menu of the selected collective"), "<Shift>F10" },
  { N_ ("Tables"), NULL },
  { N_ ("Sort by the next column"), "s" },
  { N_ ("Reverse the order"), "r" },
  { N_ ("Show on the timeline, or open a branch"), "Return" },
  { N_ ("General"), NULL },
  { N_ ("New window"), "<Control>n" },
  { N_ ("Close the window"), "<Control>w" },
  { N_ ("Main menu"), "F10" },
  { N_ ("Focus a divider, to move it"), "<Shift>F8" },
  { N_ ("Preferences"), "<Control>comma" },
  { N_ ("Keyboard shortcuts"), "<Control>question" },
  { N_ ("Quit"), "<Control>q" },
};

static char *
spell (const char *keys)
{
  g_auto (GStrv) words = g_strsplit (keys, " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      GdkModifierType modifiers;
      guint key;

      gtk_accelerator_parse (*word, &key, &modifiers);
      g_free (*word);
      *word = gtk_accelerator_get_label (key, modifiers);
    }
  return g_strjoinv (", ", words);
}

static GtkWidget *
create_row (const char *title, const char *keys)
{
  g_autofree char *spelled = spell (keys);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", keys, "valign",
                                           GTK_ALIGN_CENTER, NULL));
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  spelled, -1);
  return row;
}

static void
list_pages (AdwPreferencesGroup *group)
{
  for (int i = 0; i < LKS_N_PAGES; i++)
    {
      g_autofree char *keys = g_strdup_printf ("<Alt>%d", i + 1);

      adw_preferences_group_add (group, create_row (_ (lks_page_kinds[i].title), keys));
    }
}

static void
lks_shortcuts_class_init (LksShortcutsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-shortcuts.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksShortcuts, page);
}

static void
lks_shortcuts_init (LksShortcuts *self)
{
  AdwPreferencesGroup *group = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    if (entries[i].keys != NULL)
      adw_preferences_group_add (group, create_row (_ (entries[i].title), entries[i].keys));
    else
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (entries[i].title), NULL);
        adw_preferences_page_add (self->page, group);
        if (entries[i].title == pages_title)
          list_pages (group);
      }
}

LksShortcuts *
lks_shortcuts_new (GtkWindow *parent)
{
  return g_object_new (LKS_TYPE_SHORTCUTS, "transient-for", parent, NULL);
}
