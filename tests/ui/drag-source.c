/* drag-source OFFER PATH...: a window to drag paths from, standing in for a file manager.
 *
 * SPDX-License-Identifier: MIT
 */

#include <gtk/gtk.h>

static GdkContentProvider *
offer_text (const char *type, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return gdk_content_provider_new_for_bytes (type, bytes);
}

static GdkContentProvider *
make_offer (const char *offer, char **paths)
{
  g_autoptr (GString) uris = g_string_new (NULL);
  g_autoslist (GFile) files = NULL;

  for (; *paths != NULL; paths++)
    {
      g_autofree char *uri = g_filename_to_uri (*paths, NULL, NULL);

      files = g_slist_append (files, g_file_new_for_path (*paths));
      g_string_append_printf (uris, "%s\r\n", uri);
    }

  if (strcmp (offer, "files") == 0)
    return gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, files);
  if (strcmp (offer, "uris") == 0)
    return offer_text ("text/uri-list", uris->str);

  /* What a folder looks like through a document portal that refuses folders. */
  return gdk_content_provider_new_union (
      (GdkContentProvider *[]){ offer_text ("application/vnd.portal.filetransfer", "refused"),
                                offer_text ("text/uri-list", uris->str) },
      2);
}

/* Tests wait for the title. */
static void
on_drawn (GtkWindow *window)
{
  gtk_window_set_title (window, "DragSource");
}

int
main (int argc, char **argv)
{
  GtkWidget *window;
  GtkDragSource *source;

  gtk_init ();
  window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 150,
                         "default-height", 150, NULL);
  source = g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_COPY, "content",
                         make_offer (argv[1], argv + 2), NULL);
  gtk_widget_add_controller (window, GTK_EVENT_CONTROLLER (source));
  gtk_window_present (GTK_WINDOW (window));
  g_signal_connect_swapped (gtk_widget_get_frame_clock (window), "after-paint",
                            G_CALLBACK (on_drawn), window);

  for (;;)
    g_main_context_iteration (NULL, TRUE);
}
