/* When the focused widget is removed, GTK 4.8 leaves its former ancestors pointing at it, and
 * follows those pointers at the next frame. So the focus moves out just before the removal.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/widgets/lks-focus.h"

static void
on_leaving (GtkWidget *focus, GtkWindow *window)
{
  GtkWidget *heir = focus;

  /* Lists and popovers hand their focus on by themselves. */
  if (!gtk_widget_get_mapped (GTK_WIDGET (window)) ||
      gtk_widget_get_native (focus) != GTK_NATIVE (window) ||
      gtk_widget_get_ancestor (focus, GTK_TYPE_LIST_VIEW) != NULL)
    return;

  /* What is being removed has been unmapped already. */
  while (heir != NULL && !(gtk_widget_get_mapped (heir) && gtk_widget_get_focusable (heir) &&
                           gtk_widget_is_sensitive (heir)))
    heir = gtk_widget_get_parent (heir);
  gtk_window_set_focus (window, heir);
}

/* GTK 4.8 keeps a menu that is open when its window closes, and then asks it for a tooltip. */
static void
close_menus (GtkWidget *widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    close_menus (child);
  if (GTK_IS_POPOVER (widget))
    gtk_popover_popdown (GTK_POPOVER (widget));
}

/* Once, and it covers every widget that @window will ever hold. */
void
lks_focus_guard (GtkWindow *window)
{
  GSignalGroup *signals = g_signal_group_new (GTK_TYPE_WIDGET);

  g_signal_group_connect_object (signals, "unrealize", G_CALLBACK (on_leaving), window, 0);
  g_signal_connect (window, "unmap", G_CALLBACK (close_menus), NULL);
  g_object_bind_property (window, "focus-widget", signals, "target", G_BINDING_SYNC_CREATE);
  g_object_set_data_full (G_OBJECT (window), "focus-guard", signals, g_object_unref);
}
