/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-watch.h"

#define MAX_ENTRIES 50000

/* Where a folder is being watched already, a new monitor can be told of what came just before it.
 */
#define BACKLOG_US (2 * (gint64) G_USEC_PER_SEC)

struct _LksWatch
{
  GObject parent_instance;

  GCancellable *cancellable;
  GPtrArray *monitors;
  gint64 start; /* by the wall clock */
  gboolean has_changed;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LksWatch, lks_watch, G_TYPE_OBJECT)

static void
monitor_free (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
add_subfolders (GPtrArray *places, GFile *folder, guint *n_entries, GCancellable *cancellable)
{
  g_autoptr (GFileEnumerator) entries = g_file_enumerate_children (
      folder, G_FILE_ATTRIBUTE_STANDARD_NAME "," G_FILE_ATTRIBUTE_STANDARD_TYPE,
      G_FILE_QUERY_INFO_NONE, cancellable, NULL);
  GFileInfo *info;

  while (entries != NULL && places->len < LKS_WATCH_MAX_FOLDERS && ++*n_entries < MAX_ENTRIES &&
         g_file_enumerator_iterate (entries, &info, NULL, cancellable, NULL) && info != NULL)
    if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY &&
        g_file_info_get_name (info)[0] != '.')
      g_ptr_array_add (places, g_file_get_child (folder, g_file_info_get_name (info)));
}

/* Making a monitor touches the disk too. Those made here report to the main context. */
static void
watch_in_thread (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func (g_object_unref);
  GPtrArray *monitors = g_ptr_array_new_with_free_func (monitor_free);
  guint n_entries = 0;

  g_ptr_array_add (places, g_file_new_for_path (path));
  for (guint i = 0; i < places->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      GFileMonitor *monitor =
          g_file_monitor (places->pdata[i], G_FILE_MONITOR_NONE, cancellable, NULL);

      if (monitor != NULL)
        g_ptr_array_add (monitors, monitor);
      add_subfolders (places, places->pdata[i], &n_entries, cancellable);
    }
  g_task_return_pointer (task, monitors, (GDestroyNotify) g_ptr_array_unref);
}

static void
report_change (LksWatch *self)
{
  if (self->monitors == NULL)
    return;

  self->has_changed = TRUE;
  g_clear_pointer (&self->monitors, g_ptr_array_unref);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_dated (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (file), result, &error);
  LksWatch *self = data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (info == NULL ||
      (gint64) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_CHANGED) *
                  G_USEC_PER_SEC +
              g_file_info_get_attribute_uint32 (info, G_FILE_ATTRIBUTE_TIME_CHANGED_USEC) >
          self->start)
    report_change (self);
}

/* Editors and file managers leave hidden files about. */
static void
on_event (LksWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  g_autofree char *name = g_file_get_basename (file);
  g_autoptr (GFile) folder =
      event == G_FILE_MONITOR_EVENT_DELETED ? g_file_get_parent (file) : NULL;

  if (event == G_FILE_MONITOR_EVENT_ATTRIBUTE_CHANGED || name[0] == '.')
    return;

  /* A file that has gone is dated by its folder. */
  if (g_get_real_time () - self->start < BACKLOG_US)
    g_file_query_info_async (folder != NULL ? folder : file, "time::*", G_FILE_QUERY_INFO_NONE,
                             G_PRIORITY_DEFAULT, self->cancellable, on_dated, self);
  else
    report_change (self);
}

static void
on_watching (GObject *source, GAsyncResult *result, gpointer data)
{
  GPtrArray *monitors = g_task_propagate_pointer (G_TASK (result), NULL);
  LksWatch *self = data;

  /* The task is cancelled before the watch goes away. */
  if (monitors == NULL)
    return;

  self->monitors = monitors;
  for (guint i = 0; i < monitors->len; i++)
    g_signal_connect_object (monitors->pdata[i], "changed", G_CALLBACK (on_event), self,
                             G_CONNECT_SWAPPED);
}

static void
lks_watch_dispose (GObject *object)
{
  LksWatch *self = LKS_WATCH (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->monitors, g_ptr_array_unref);

  G_OBJECT_CLASS (lks_watch_parent_class)->dispose (object);
}

static void
lks_watch_class_init (LksWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lks_watch_dispose;
  changed_signal = g_signal_new ("changed", LKS_TYPE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
lks_watch_init (LksWatch *self)
{
  self->cancellable = g_cancellable_new ();
  self->start = g_get_real_time ();
}

/* @path is a folder or a file. */
LksWatch *
lks_watch_new (const char *path)
{
  LksWatch *self = g_object_new (LKS_TYPE_WATCH, NULL);
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_watching, self);

  g_task_set_source_tag (task, lks_watch_new);
  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, watch_in_thread);
  return self;
}

/* None until the folders have been listed, and none after a change. */
guint
lks_watch_count_monitors (LksWatch *self)
{
  return self->monitors != NULL ? self->monitors->len : 0;
}

gboolean
lks_watch_get_changed (LksWatch *self)
{
  return self->has_changed;
}

/* Forgets a change that was noticed. A log that keeps growing is then not brought up again. */
void
lks_watch_dismiss (LksWatch *self)
{
  self->has_changed = FALSE;
}
