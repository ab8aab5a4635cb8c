/* Shared by the window's two files.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/window/lks-drop-zone.h"
#include "ui/window/lks-notice.h"
#include "ui/window/lks-problems-button.h"
#include "ui/window/lks-reload-bar.h"
#include "ui/window/lks-sidebar.h"
#include "ui/window/lks-window.h"

struct _LksWindow
{
  AdwApplicationWindow parent_instance;

  LksNotice *notice;
  GtkStack *title_stack;
  GtkLabel *baseline_name;
  GtkLabel *candidate_name;
  LksProblemsButton *problems;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  GtkRevealer *banner;
  GtkLabel *banner_text;
  GtkWidget *banner_cancel;
  LksReloadBar *reload_bar;
  GtkProgressBar *progress;
  GtkStack *content;
  LksDropZone *baseline_zone;
  LksDropZone *candidate_zone;
  LksSidebar *sidebar;
  LksPageStack *pages;
  GtkWidget *drop_hint;

  LksComparison *comparison;
  GSignalGroup *profile_signals[LKS_N_SIDES];
};

void lks_window_install_actions (GtkWidgetClass *widget_class);
void lks_window_capture_keys (LksWindow *self);
void lks_window_enable_actions (LksWindow *self);
void lks_window_step (LksWindow *self, int direction);
void lks_window_toast (LksWindow *self, const char *message);
