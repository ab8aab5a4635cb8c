/* A plain GtkDropTarget loses folders: it prefers the document portal's file transfer, which before
 * version 1.18.2 refuses them. So when that fails, the URI list is read instead.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/window/lks-drop.h"

#define URI_LIST "text/uri-list"

typedef struct
{
  GtkWidget *widget;
  LksDropFunc func;
  GdkDrop *drop;
  double x;
  GStrvBuilder *paths;
} Transfer;

static void
add_file (Transfer *transfer, GFile *file)
{
  if (g_file_peek_path (file) != NULL)
    g_strv_builder_add (transfer->paths, g_file_peek_path (file));
}

static void
finish (Transfer *transfer)
{
  g_auto (GStrv) paths = g_strv_builder_end (transfer->paths);

  /* Never a move, or the source might delete what it gave. */
  gdk_drop_finish (transfer->drop, gdk_drop_get_actions (transfer->drop) & GDK_ACTION_COPY);
  if (gtk_widget_get_mapped (transfer->widget))
    transfer->func (transfer->widget, (const char *const *) paths, transfer->x);

  g_strv_builder_unref (transfer->paths);
  g_object_unref (transfer->drop);
  g_object_unref (transfer->widget);
  g_free (transfer);
}

static void
on_uris_read (GObject *sink, GAsyncResult *result, gpointer data)
{
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (sink);

  if (g_output_stream_splice_finish (G_OUTPUT_STREAM (sink), result, NULL) > 0)
    {
      g_autofree char *text = g_strndup (g_memory_output_stream_get_data (memory),
                                         g_memory_output_stream_get_data_size (memory));
      g_auto (GStrv) uris = g_uri_list_extract_uris (text);

      for (char **uri = uris; *uri != NULL; uri++)
        {
          g_autoptr (GFile) file = g_file_new_for_uri (*uri);

          add_file (data, file);
        }
    }
  finish (data);
}

static void
on_uris_offered (GObject *drop, GAsyncResult *result, gpointer data)
{
  const char *type;
  g_autoptr (GInputStream) stream = gdk_drop_read_finish (GDK_DROP (drop), result, &type, NULL);
  g_autoptr (GOutputStream) sink = g_memory_output_stream_new_resizable ();

  if (stream != NULL)
    g_output_stream_splice_async (sink, stream, G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE,
                                  G_PRIORITY_DEFAULT, NULL, on_uris_read, data);
  else
    finish (data);
}

static void
on_files_read (GObject *drop, GAsyncResult *result, gpointer data)
{
  const GValue *value = gdk_drop_read_value_finish (GDK_DROP (drop), result, NULL);
  g_autoptr (GSList) files = value != NULL && g_value_get_boxed (value) != NULL
                                 ? gdk_file_list_get_files (g_value_get_boxed (value))
                                 : NULL;

  if (files == NULL)
    {
      gdk_drop_read_async (GDK_DROP (drop), (const char *[]){ URI_LIST, NULL }, G_PRIORITY_DEFAULT,
                           NULL, on_uris_offered, data);
      return;
    }

  for (GSList *item = files; item != NULL; item = item->next)
    add_file (data, item->data);
  finish (data);
}

static gboolean
on_drop (GtkEventController *target, GdkDrop *drop, double x, double y, const LksDropFunc *func)
{
  Transfer transfer = { g_object_ref (gtk_event_controller_get_widget (target)), *func,
                        g_object_ref (drop), x, g_strv_builder_new () };

  gdk_drop_read_value_async (drop, GDK_TYPE_FILE_LIST, G_PRIORITY_DEFAULT, NULL, on_files_read,
                             g_memdup2 (&transfer, sizeof transfer));
  return TRUE;
}

/* Returns the target, which belongs to @widget. Some sources offer nothing but a move. */
GtkDropTargetAsync *
lks_drop_attach (GtkWidget *widget, LksDropFunc func)
{
  GdkContentFormats *formats = gdk_content_formats_union_deserialize_mime_types (
      gdk_content_formats_new_for_gtype (GDK_TYPE_FILE_LIST));
  GtkDropTargetAsync *target =
      gtk_drop_target_async_new (formats, GDK_ACTION_COPY | GDK_ACTION_MOVE);
  LksDropFunc *kept = g_memdup2 (&func, sizeof func);

  g_object_set_data_full (G_OBJECT (target), "func", kept, g_free);
  g_signal_connect (target, "drop", G_CALLBACK (on_drop), kept);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (target));
  return target;
}
