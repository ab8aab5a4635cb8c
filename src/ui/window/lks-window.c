/* What the window shows in each state of its comparison.
 *
 * SPDX-License-Identifier: MIT
 */

#include "document/lks-order.h"
#include "ui/settings/lks-recent-list.h"
#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-access.h"
#include "ui/widgets/lks-focus.h"
#include "ui/widgets/lks-widgets.h"
#include "ui/window/lks-drop.h"
#include "ui/window/lks-window-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (LksWindow, lks_window, ADW_TYPE_APPLICATION_WINDOW)

static gboolean
is_in_state (LksWindow *self, LksSide side, LksProfileState state)
{
  LksProfile *profile = lks_comparison_get_profile (self->comparison, side);

  return profile != NULL && lks_profile_get_state (profile) == state;
}

static void
update_title (LksWindow *self)
{
  GtkLabel *labels[] = { self->baseline_name, self->candidate_name };
  g_autofree char *title = NULL;

  LKS_FOR_EACH_SIDE (side)
    {
      LksProfile *profile = lks_comparison_get_profile (self->comparison, side);
      g_autofree char *path =
          profile != NULL ? g_filename_display_name (lks_profile_get_path (profile)) : NULL;
      g_autofree char *name =
          profile != NULL
              ? lks_profile_tell_apart (
                    profile, lks_comparison_get_profile (self->comparison, LKS_OTHER_SIDE (side)))
              : NULL;

      gtk_label_set_text (labels[side], name != NULL ? name : _ ("Choose…"));
      lks_widget_set_tooltip (labels[side], path);
    }

  if (lks_comparison_get_busy (self->comparison))
    return;

  if (is_in_state (self, LKS_BASELINE, LKS_PROFILE_READY) &&
      is_in_state (self, LKS_CANDIDATE, LKS_PROFILE_READY))
    /* Translators: the names of the baseline and of the candidate. */
    title = g_strdup_printf (_ ("%s → %s – Lockstep"), gtk_label_get_text (self->baseline_name),
                             gtk_label_get_text (self->candidate_name));
  gtk_window_set_title (GTK_WINDOW (self), title != NULL ? title : _ ("Lockstep"));
}

/* Above the pages: what is being read, or else why a side is missing. */
static void
update_banner (LksWindow *self, gboolean has_content)
{
  const char *text = NULL;
  LksProfileState state = LKS_PROFILE_READY;
  gboolean is_loading = FALSE;
  double progress = 1;

  LKS_FOR_EACH_SIDE (side)
    {
      LksProfile *profile = lks_comparison_get_profile (self->comparison, side);

      if (is_in_state (self, side, LKS_PROFILE_LOADING))
        {
          is_loading = TRUE;
          progress = MIN (progress, lks_profile_get_progress (profile));
          text = lks_profile_get_activity (profile) != NULL ? lks_profile_get_activity (profile)
                                                            : _ ("Looking for files…");
        }
      else if (text == NULL && profile == NULL)
        text = side == LKS_BASELINE
                   ? _ ("Drop a baseline on the left half of the window to compare")
                   : _ ("Drop a candidate on the right half of the window to compare");
      else if (text == NULL && lks_profile_get_error (profile) != NULL)
        {
          text = lks_profile_get_error (profile)->message;
          state = LKS_PROFILE_FAILED;
        }
    }

  if (text != NULL)
    lks_label_show_state (self->banner_text, text, is_loading ? LKS_PROFILE_LOADING : state);
  gtk_revealer_set_reveal_child (self->banner, is_loading || (has_content && text != NULL));
  gtk_widget_set_visible (self->banner_cancel, is_loading);
  gtk_widget_set_visible (GTK_WIDGET (self->progress),
                          has_content && lks_comparison_get_busy (self->comparison));
  gtk_progress_bar_set_fraction (self->progress, progress);
}

static void
update (LksWindow *self)
{
  const LksDiff *diff = lks_comparison_get_diff (self->comparison);
  gboolean has_content =
      diff != NULL && (diff->runs[LKS_BASELINE] != NULL || diff->runs[LKS_CANDIDATE] != NULL);
  LksDropZone *zones[] = { self->baseline_zone, self->candidate_zone };

  LKS_FOR_EACH_SIDE (side)
    {
      g_signal_group_set_target (self->profile_signals[side],
                                 lks_comparison_get_profile (self->comparison, side));
      lks_drop_zone_update (zones[side], side, lks_comparison_get_profile (self->comparison, side));
    }

  gtk_stack_set_visible_child_name (self->content, has_content ? "pages" : "welcome");
  gtk_stack_set_visible_child_name (self->title_stack, has_content ? "sides" : "title");
  update_title (self);
  update_banner (self, has_content);
  lks_window_enable_actions (self);
}

/* Not before the sides are in their final order. */
static void
remember_sides (LksWindow *self)
{
  if (is_in_state (self, LKS_BASELINE, LKS_PROFILE_READY) &&
      is_in_state (self, LKS_CANDIDATE, LKS_PROFILE_READY))
    lks_recent_add (
        lks_profile_get_path (lks_comparison_get_profile (self->comparison, LKS_BASELINE)),
        lks_profile_get_path (lks_comparison_get_profile (self->comparison, LKS_CANDIDATE)));
}

static void
on_ordered (LksWindow *self, int reason)
{
  static const char *const messages[] = {
    [LKS_ORDER_BY_CLOCKS] = N_ ("The earlier capture is the baseline. F6 swaps the sides."),
    [LKS_ORDER_BY_WORDS] = N_ ("The names say which side is the baseline. F6 swaps the sides."),
    [LKS_ORDER_BY_FILE_TIMES] =
        N_ ("The side with the older files is the baseline. F6 swaps the sides."),
    [LKS_ORDER_BY_ALPHABET] = N_ (
        "Nothing says which side is the baseline, so they are in order of name. F6 swaps the sides."),
  };

  lks_window_toast (self, _ (messages[reason]));
}

/* A query that has no answer is taken back. */
static void
on_answered (LksWindow *self)
{
  const GError *error = lks_comparison_get_query_error (self->comparison);
  const LksQueryReport *report = lks_comparison_get_report (self->comparison);

  if (error != NULL)
    lks_window_toast (self, error->message);
  if (error != NULL && report != NULL)
    lks_selection_set_query (lks_comparison_get_selection (self->comparison), report->query);
  update (self);
}

static void
on_search_changed (LksWindow *self)
{
  lks_page_stack_set_search (self->pages, gtk_editable_get_text (self->search_entry));
}

static void
on_next_match (LksWindow *self)
{
  lks_window_step (self, 1);
}

static void
on_previous_match (LksWindow *self)
{
  lks_window_step (self, -1);
}

static LksSide
get_side_at (LksWindow *self, double x)
{
  gboolean is_left = x < gtk_widget_get_width (GTK_WIDGET (self)) / 2.0;

  return is_left == (gtk_widget_get_direction (GTK_WIDGET (self)) != GTK_TEXT_DIR_RTL)
             ? LKS_BASELINE
             : LKS_CANDIDATE;
}

static GdkDragAction
on_drag_motion (LksWindow *self, GdkDrop *drop, double x)
{
  GtkWidget *halves[] = { gtk_widget_get_first_child (self->drop_hint),
                          gtk_widget_get_last_child (self->drop_hint) };

  gtk_widget_set_visible (self->drop_hint, TRUE);
  LKS_FOR_EACH_SIDE (side)
    lks_widget_set_tone (halves[side], side == get_side_at (self, x)
                                           ? lks_status_to_string (LKS_STATUS_ADDED)
                                           : NULL);
  return gdk_drop_get_actions (drop) & GDK_ACTION_COPY ? GDK_ACTION_COPY : GDK_ACTION_MOVE;
}

static void
on_drag_leave (LksWindow *self)
{
  gtk_widget_set_visible (self->drop_hint, FALSE);
}

static void
on_dropped (GtkWidget *widget, const char *const *paths, double x)
{
  LksWindow *self = LKS_WINDOW (widget);
  guint n_paths = g_strv_length ((char **) paths);

  on_drag_leave (self);
  if (n_paths == 1)
    lks_comparison_open (self->comparison, get_side_at (self, x), paths[0]);
  else if (n_paths == 2)
    lks_comparison_open_unordered (self->comparison, paths[0], paths[1]);
  else
    lks_window_toast (self, n_paths == 0 ? _ ("Only folders and files on this machine can be used")
                                         : _ ("Drop one folder for each side, two at most"));
}

/* Not in init, after which GTK would set "maximized" to its default. */
static void
lks_window_constructed (GObject *object)
{
  G_OBJECT_CLASS (lks_window_parent_class)->constructed (object);

  lks_settings_track_window (GTK_WINDOW (object));
}

static void
lks_window_dispose (GObject *object)
{
  LksWindow *self = LKS_WINDOW (object);

  LKS_FOR_EACH_SIDE (side)
    g_clear_object (&self->profile_signals[side]);
  if (self->comparison != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->comparison, self);
      g_signal_handlers_disconnect_by_data (self->search_entry, self);
    }
  g_clear_object (&self->comparison);

  G_OBJECT_CLASS (lks_window_parent_class)->dispose (object);
}

static void
lks_window_class_init (LksWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lks_window_constructed;
  G_OBJECT_CLASS (klass)->dispose = lks_window_dispose;

  g_type_ensure (LKS_TYPE_DROP_ZONE);
  g_type_ensure (LKS_TYPE_NOTICE);
  g_type_ensure (LKS_TYPE_PAGE_STACK);
  g_type_ensure (LKS_TYPE_PROBLEMS_BUTTON);
  g_type_ensure (LKS_TYPE_RECENT_LIST);
  g_type_ensure (LKS_TYPE_RELOAD_BAR);
  g_type_ensure (LKS_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksWindow, notice);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, title_stack);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, baseline_name);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, candidate_name);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, problems);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, search_entry);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, banner_text);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, banner_cancel);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, reload_bar);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, content);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, baseline_zone);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, candidate_zone);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, LksWindow, drop_hint);
  gtk_widget_class_bind_template_callback (widget_class, on_next_match);
  gtk_widget_class_bind_template_callback (widget_class, on_previous_match);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  lks_window_install_actions (widget_class);
}

static void
lks_window_init (LksWindow *self)
{
  GtkDropTargetAsync *target = lks_drop_attach (GTK_WIDGET (self), on_dropped);

  g_signal_connect_swapped (target, "drag-enter", G_CALLBACK (on_drag_motion), self);
  g_signal_connect_swapped (target, "drag-motion", G_CALLBACK (on_drag_motion), self);
  g_signal_connect_swapped (target, "drag-leave", G_CALLBACK (on_drag_leave), self);

  self->comparison = lks_comparison_new ();
  lks_comparison_show_early (self->comparison);
  gtk_widget_init_template (GTK_WIDGET (self));

  lks_page_stack_attach (self->pages, self->comparison);
  lks_sidebar_attach (self->sidebar, self->pages);
  lks_problems_button_attach (self->problems, lks_comparison_get_problems (self->comparison));
  lks_reload_bar_attach (self->reload_bar, self->comparison);
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
  lks_access_attach (GTK_WINDOW (self));
  lks_focus_guard (GTK_WINDOW (self));
  lks_window_capture_keys (self);
  lks_settings_apply_to (lks_comparison_get_selection (self->comparison));

  LKS_FOR_EACH_SIDE (side)
    {
      self->profile_signals[side] = g_signal_group_new (LKS_TYPE_PROFILE);
      g_signal_group_connect_swapped (self->profile_signals[side], "notify", G_CALLBACK (update),
                                      self);
    }
  g_signal_connect_swapped (self->comparison, "changed", G_CALLBACK (remember_sides), self);
  g_signal_connect_data (self->comparison, "report-changed", G_CALLBACK (on_answered), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (self->comparison, "ordered", G_CALLBACK (on_ordered), self);
  g_signal_connect_swapped (self->comparison, "notify", G_CALLBACK (update), self);
  update (self);
}

LksWindow *
lks_window_new (GtkApplication *application)
{
  return g_object_new (LKS_TYPE_WINDOW, "application", application, NULL);
}

LksComparison *
lks_window_get_comparison (LksWindow *self)
{
  return self->comparison;
}

/* Takes effect once that page has data. */
void
lks_window_show_page (LksWindow *self, const char *name)
{
  lks_page_stack_prefer (self->pages, lks_page_kind_find (name));
}
