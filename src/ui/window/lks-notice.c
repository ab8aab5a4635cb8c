/* AdwToastOverlay queues its toasts without limit, and in libadwaita 1.2 it uses freed memory when
 * one is dismissed while it slides in. Here one widget lives as long as the window.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/window/lks-notice.h"

#include "ui/widgets/lks-widgets.h"

#define SECONDS_SHOWN 6

struct _LksNotice
{
  AdwBin parent_instance;

  GtkLabel *notice_text;
  guint timeout;
};

G_DEFINE_FINAL_TYPE (LksNotice, lks_notice, ADW_TYPE_BIN)

void
lks_notice_dismiss (gpointer data)
{
  g_clear_handle_id (&LKS_NOTICE (data)->timeout, g_source_remove);
  gtk_widget_set_visible (data, FALSE);
}

static void
on_dismiss (GtkWidget *widget, const char *action, GVariant *parameter)
{
  lks_notice_dismiss (widget);
}

/* @message is plain text. */
void
lks_notice_show (LksNotice *self, const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  gtk_label_set_text (self->notice_text, valid);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  g_clear_handle_id (&self->timeout, g_source_remove);
  self->timeout = g_timeout_add_once (SECONDS_SHOWN * 1000, lks_notice_dismiss, self);
}

static void
lks_notice_dispose (GObject *object)
{
  g_clear_handle_id (&LKS_NOTICE (object)->timeout, g_source_remove);

  G_OBJECT_CLASS (lks_notice_parent_class)->dispose (object);
}

static void
lks_notice_class_init (LksNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_notice_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-notice.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksNotice, notice_text);
  gtk_widget_class_install_action (widget_class, "notice.dismiss", NULL, on_dismiss);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
lks_notice_init (LksNotice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
