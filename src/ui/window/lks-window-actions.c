/* What the window's menus, buttons and keys do.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "base/lks-locate.h"
#include "ui/settings/lks-preferences.h"
#include "ui/settings/lks-settings.h"
#include "ui/window/lks-file-list.h"
#include "ui/window/lks-files.h"
#include "ui/window/lks-shortcuts.h"
#include "ui/window/lks-window-private.h"

#include <glib/gi18n.h>

static LksPage *
get_page (gpointer window)
{
  return lks_page_stack_get_page (LKS_WINDOW (window)->pages);
}

static LksComparison *
get_comparison (GtkWidget *window)
{
  return LKS_WINDOW (window)->comparison;
}

/* @message is plain text. */
void
lks_window_toast (LksWindow *self, const char *message)
{
  lks_notice_show (self->notice, message);
}

/* In a list, the focus goes along with the selection: that is the row a screen reader reads. */
static void
focus_selected_row (LksWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));
  GtkWidget *list = focus != NULL ? gtk_widget_get_ancestor (focus, GTK_TYPE_LIST_VIEW) : NULL;

  for (GtkWidget *row = list != NULL ? gtk_widget_get_first_child (list) : NULL; row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED)
      {
        gtk_widget_grab_focus (row);
        return;
      }
}

void
lks_window_step (LksWindow *self, int direction)
{
  LksPage *page = get_page (self);

  /* It would cover the details. */
  lks_notice_dismiss (self->notice);
  if (page != NULL && !LKS_PAGE_GET_CLASS (page)->step (page, direction))
    lks_window_toast (self, lks_page_get_search (page) != NULL ? _ ("No matches on this page")
                                                               : _ ("No changes on this page"));
  focus_selected_row (self);
}

void
lks_window_open_example (LksWindow *self)
{
  g_autofree char *example = lks_locate ("example", PKGDATADIR);

  LKS_FOR_EACH_SIDE (side)
    {
      g_autofree char *path = g_build_filename (
          example, side == LKS_BASELINE ? "example-before" : "example-after", NULL);

      lks_comparison_open (self->comparison, side, path);
    }
}

static void
on_toast (GtkWidget *widget, const char *action, GVariant *message)
{
  lks_window_toast (LKS_WINDOW (widget), g_variant_get_string (message, NULL));
}

static void
on_choose (GtkWidget *widget, const char *action, GVariant *side)
{
  lks_files_choose_side (GTK_WINDOW (widget), get_comparison (widget),
                         g_variant_get_int32 (side) == 0 ? LKS_BASELINE : LKS_CANDIDATE,
                         strcmp (action, "win.choose-folder") == 0);
}

static void
on_open_example (GtkWidget *widget, const char *action, GVariant *parameter)
{
  lks_window_open_example (LKS_WINDOW (widget));
}

static void
on_open_pair (GtkWidget *widget, const char *action, GVariant *pair)
{
  const char *paths[LKS_N_SIDES];

  g_variant_get (pair, "(^&ay^&ay)", &paths[LKS_BASELINE], &paths[LKS_CANDIDATE]);
  LKS_FOR_EACH_SIDE (side)
    lks_comparison_open (get_comparison (widget), side, paths[side]);
}

static void
on_preferences (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (lks_settings_get () != NULL)
    gtk_window_present (GTK_WINDOW (lks_preferences_new (GTK_WINDOW (widget))));
  else
    lks_window_toast (LKS_WINDOW (widget),
                      _ ("There are no preferences: the settings schema is not installed"));
}

static void
on_files (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_window_present (
      GTK_WINDOW (lks_file_list_new (GTK_WINDOW (widget), get_comparison (widget))));
}

static void
on_shortcuts (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_window_present (GTK_WINDOW (lks_shortcuts_new (GTK_WINDOW (widget))));
}

static void
on_swap (GtkWidget *widget, const char *action, GVariant *parameter)
{
  lks_comparison_swap (get_comparison (widget));
}

static void
on_reload (GtkWidget *widget, const char *action, GVariant *parameter)
{
  lks_comparison_reload (get_comparison (widget));
}

static void
on_cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LKS_FOR_EACH_SIDE (side)
    {
      LksProfile *profile = lks_comparison_get_profile (get_comparison (widget), side);

      if (profile != NULL && lks_profile_get_state (profile) == LKS_PROFILE_LOADING)
        lks_comparison_set_profile (get_comparison (widget), side, NULL);
    }
}

static void
on_show_page (GtkWidget *widget, const char *action, GVariant *name)
{
  const LksPageKind *kind = lks_page_kind_find (g_variant_get_string (name, NULL));

  lks_notice_dismiss (LKS_WINDOW (widget)->notice);
  if (kind != NULL && get_page (widget) != NULL &&
      !lks_page_stack_has_data (LKS_WINDOW (widget)->pages, kind))
    {
      g_autofree char *message =
          g_strdup_printf (_ ("There is no data for the %s page"), _ (kind->title));

      lks_window_toast (LKS_WINDOW (widget), message);
      return;
    }
  lks_window_show_page (LKS_WINDOW (widget), g_variant_get_string (name, NULL));
  if (get_page (widget) != NULL)
    lks_page_take_focus (get_page (widget));
  focus_selected_row (LKS_WINDOW (widget));
}

static void
on_step (GtkWidget *widget, const char *action, GVariant *parameter)
{
  lks_window_step (LKS_WINDOW (widget), strcmp (action, "win.next") == 0 ? 1 : -1);
}

static void
on_search (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_search_bar_set_search_mode (LKS_WINDOW (widget)->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (LKS_WINDOW (widget)->search_entry));
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LksPage *page = get_page (widget);

  g_autofree char *text = LKS_PAGE_GET_CLASS (page)->copy (page);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  lks_window_toast (LKS_WINDOW (widget), _ ("Copied the details"));
}

static GBytes *
export_page (GObject *page, const char *suffix, GError **error)
{
  return LKS_PAGE_GET_CLASS (page)->export(LKS_PAGE (page), suffix, error);
}

static void
on_export_view (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LksPage *page = get_page (widget);

  lks_files_export (GTK_WINDOW (widget), get_comparison (widget),
                    lks_page_stack_get_kind (LKS_WINDOW (widget)->pages)->name,
                    LKS_PAGE_GET_CLASS (page)->get_export_suffixes (page), export_page, page);
}

static void
on_export_report (GtkWidget *widget, const char *action, GVariant *parameter)
{
  lks_files_export_report (GTK_WINDOW (widget), get_comparison (widget));
}

static const struct
{
  const char *name;
  const char *parameter_type;
  GtkWidgetActionActivateFunc activate;
  gboolean needs_page;
  guint key;
  GdkModifierType modifiers;
} actions[] = {
  { "win.toast", "s", on_toast, FALSE, 0, 0 },
  { "win.choose-folder", "i", on_choose, FALSE, 0, 0 },
  { "win.choose-file", "i", on_choose, FALSE, 0, 0 },
  { "win.open-example", NULL, on_open_example, FALSE, 0, 0 },
  { "win.open-pair", "(ayay)", on_open_pair, FALSE, 0, 0 },
  { "win.preferences", NULL, on_preferences, FALSE, GDK_KEY_comma, GDK_CONTROL_MASK },
  { "win.shortcuts", NULL, on_shortcuts, FALSE, GDK_KEY_question, GDK_CONTROL_MASK },
  { "win.files", NULL, on_files, FALSE, 0, 0 },
  { "win.cancel", NULL, on_cancel, FALSE, 0, 0 },
  { "win.reload", NULL, on_reload, FALSE, GDK_KEY_F5, 0 },
  { "win.show-page", "s", on_show_page, FALSE, 0, 0 },
  { "win.swap", NULL, on_swap, TRUE, GDK_KEY_F6, 0 },
  { "win.next", NULL, on_step, TRUE, GDK_KEY_F8, 0 },
  { "win.previous", NULL, on_step, TRUE, GDK_KEY_F7, 0 },
  { "win.search", NULL, on_search, TRUE, GDK_KEY_f, GDK_CONTROL_MASK },
  { "win.copy", NULL, on_copy, TRUE, GDK_KEY_c, GDK_CONTROL_MASK },
  { "win.export-view", NULL, on_export_view, TRUE, GDK_KEY_e, GDK_CONTROL_MASK },
  { "win.export-report", NULL, on_export_report, TRUE, GDK_KEY_s, GDK_CONTROL_MASK },
};

void
lks_window_install_actions (GtkWidgetClass *widget_class)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter_type,
                                       actions[i].activate);
      if (actions[i].key != 0)
        gtk_widget_class_add_binding_action (widget_class, actions[i].key, actions[i].modifiers,
                                             actions[i].name, NULL);
    }

  for (guint i = 0; i < LKS_N_PAGES; i++)
    gtk_widget_class_add_binding_action (widget_class, GDK_KEY_1 + i, GDK_ALT_MASK, "win.show-page",
                                         "s", lks_page_kinds[i].name);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_o, GDK_CONTROL_MASK,
                                       "win.choose-folder", "i", LKS_BASELINE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_o, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "win.choose-folder", "i", LKS_CANDIDATE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
}

/* GtkPaned has its own use for F6 and F8, and would take them whenever the focus is in a page. */
void
lks_window_capture_keys (LksWindow *self)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (actions[i].key == GDK_KEY_F6 || actions[i].key == GDK_KEY_F8)
      gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (controller),
          gtk_shortcut_new (gtk_keyval_trigger_new (actions[i].key, 0),
                            gtk_named_action_new (actions[i].name)));
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
lks_window_enable_actions (LksWindow *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i].name,
                                   get_page (self) != NULL || !actions[i].needs_page);
}
