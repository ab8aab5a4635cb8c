/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-zoom-buttons.h"

#include "ui/widgets/lks-widgets.h"

struct _LksZoomButtons
{
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE (LksZoomButtons, lks_zoom_buttons, GTK_TYPE_BOX)

static void
lks_zoom_buttons_class_init (LksZoomButtonsClass *klass)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (klass),
                                               LKS_RESOURCE ("ui/lks-zoom-buttons.ui"));
}

static void
lks_zoom_buttons_init (LksZoomButtons *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
