/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-reload-bar.h"

#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksReloadBar
{
  AdwBin parent_instance;

  GtkRevealer *revealer;
  GtkLabel *reload_text;

  LksComparison *comparison;
};

G_DEFINE_FINAL_TYPE (LksReloadBar, lks_reload_bar, ADW_TYPE_BIN)

/* A watch belongs to its profile, so it follows a swap and ends with a reload. NULL for no side. */
LksWatch *
lks_reload_bar_get_watch (LksReloadBar *self, LksSide side)
{
  LksProfile *profile = lks_comparison_get_profile (self->comparison, side);

  return profile != NULL ? g_object_get_data (G_OBJECT (profile), "watch") : NULL;
}

static void
update (LksReloadBar *self)
{
  gboolean changed[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      LksProfile *profile = lks_comparison_get_profile (self->comparison, side);
      LksWatch *watch = lks_reload_bar_get_watch (self, side);

      if (profile != NULL && watch == NULL)
        {
          watch = lks_watch_new (lks_profile_get_path (profile));
          g_object_set_data_full (G_OBJECT (profile), "watch", watch, g_object_unref);
          g_signal_connect_object (watch, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
        }
      changed[side] = watch != NULL && lks_watch_get_changed (watch);
    }

  if (changed[LKS_BASELINE] || changed[LKS_CANDIDATE])
    gtk_label_set_text (self->reload_text,
                        !changed[LKS_CANDIDATE]  ? _ ("The baseline has changed on disk")
                        : !changed[LKS_BASELINE] ? _ ("The candidate has changed on disk")
                                                 : _ ("Both sides have changed on disk"));
  gtk_revealer_set_reveal_child (self->revealer, changed[LKS_BASELINE] || changed[LKS_CANDIDATE]);
}

static void
on_dismiss (LksReloadBar *self)
{
  LKS_FOR_EACH_SIDE (side)
    if (lks_reload_bar_get_watch (self, side) != NULL)
      lks_watch_dismiss (lks_reload_bar_get_watch (self, side));
  update (self);
}

void
lks_reload_bar_attach (LksReloadBar *self, LksComparison *comparison)
{
  self->comparison = g_object_ref (comparison);
  g_signal_connect_object (comparison, "notify::baseline", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (comparison, "notify::candidate", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}

static void
lks_reload_bar_finalize (GObject *object)
{
  g_clear_object (&LKS_RELOAD_BAR (object)->comparison);

  G_OBJECT_CLASS (lks_reload_bar_parent_class)->finalize (object);
}

static void
lks_reload_bar_class_init (LksReloadBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_reload_bar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-reload-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksReloadBar, revealer);
  gtk_widget_class_bind_template_child (widget_class, LksReloadBar, reload_text);
  gtk_widget_class_bind_template_callback (widget_class, on_dismiss);
}

static void
lks_reload_bar_init (LksReloadBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
