/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-files.h"

#include "base/lks-output.h"
#include "export/lks-report.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWindow *window;
  LksComparison *comparison;
  LksChosenFunc chosen;
  const char *const *suffixes;
  LksExportFunc export;
  GObject *source;
} Request;

typedef struct
{
  char *path;
  GBytes *contents; /* or else a report of these results is made */
  LksResults *results;
  const char *suffix;
  char *inputs[LKS_N_SIDES];
} Write;

static void
toast (GtkWindow *window, const char *message)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (window)))
    gtk_widget_activate_action (GTK_WIDGET (window), "win.toast", "s", message);
}

static void
request_free (gpointer data, GClosure *closure)
{
  Request *request = data;

  g_clear_object (&request->source);
  g_clear_object (&request->comparison);
  g_object_unref (request->window);
  g_free (request);
}

/* The chooser lives until it has answered. */
static void
ask (GtkFileChooserNative *chooser, Request request, GCallback on_response)
{
  g_object_ref (request.window);

  g_signal_connect_data (chooser, "response", on_response, g_memdup2 (&request, sizeof request),
                         request_free, G_CONNECT_DEFAULT);
  g_signal_connect_after (chooser, "response", G_CALLBACK (g_object_unref), NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static char *
get_chosen_path (GtkFileChooser *chooser, int response, const Request *request)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file != NULL && g_file_peek_path (file) == NULL)
    toast (request->window, _ ("Only folders and files on this machine can be used"));
  return file != NULL ? g_file_get_path (file) : NULL;
}

static void
on_chosen (GtkFileChooser *chooser, int response, const Request *request)
{
  g_autofree char *path = get_chosen_path (chooser, response, request);

  if (path != NULL)
    request->chosen (request->source, path);
}

void
lks_files_choose (GtkWindow *window,
                  const char *title,
                  gboolean is_folder,
                  LksChosenFunc chosen,
                  gpointer source)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, window,
      is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Open"),
      NULL);

  ask (chooser, (Request){ .window = window, .chosen = chosen, .source = g_object_ref (source) },
       G_CALLBACK (on_chosen));
}

static void
open_baseline (GObject *comparison, const char *path)
{
  lks_comparison_open (LKS_COMPARISON (comparison), LKS_BASELINE, path);
}

static void
open_candidate (GObject *comparison, const char *path)
{
  lks_comparison_open (LKS_COMPARISON (comparison), LKS_CANDIDATE, path);
}

void
lks_files_choose_side (GtkWindow *window,
                       LksComparison *comparison,
                       LksSide side,
                       gboolean is_folder)
{
  lks_files_choose (window,
                    side == LKS_BASELINE ? _ ("Choose the Baseline") : _ ("Choose the Candidate"),
                    is_folder, side == LKS_BASELINE ? open_baseline : open_candidate, comparison);
}

static void
write_free (gpointer data)
{
  Write *write = data;

  LKS_FOR_EACH_SIDE (side)
    g_free (write->inputs[side]);
  g_clear_pointer (&write->contents, g_bytes_unref);
  g_clear_pointer (&write->results, lks_results_unref);
  g_free (write->path);
  g_free (write);
}

static GString *
make_report (const LksResults *results, const char *suffix)
{
  if (strcmp (suffix, "json") == 0)
    return lks_report_to_json (results);
  if (strcmp (suffix, "html") == 0)
    return lks_report_to_html (results, &lks_figures);
  return lks_report_to_prose (results,
                              strcmp (suffix, "md") == 0 ? LKS_PROSE_MARKDOWN : LKS_PROSE_TEXT);
}

static void
write_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Write *write = data;
  GError *error = NULL;

  if (write->contents == NULL)
    write->contents = g_string_free_to_bytes (make_report (write->results, write->suffix));

  LKS_FOR_EACH_SIDE (side)
    if (error == NULL && write->inputs[side] != NULL)
      lks_output_check_outside (write->path, write->inputs[side], &error);

  if (error == NULL && lks_output_write (write->path, g_bytes_get_data (write->contents, NULL),
                                         g_bytes_get_size (write->contents), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* The write must not keep its window: GTK 4.8 asks a closed one that lives on for a tooltip. */
static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree GWeakRef *weak_window = data;
  g_autoptr (GtkWindow) window = g_weak_ref_get (weak_window);
  g_autoptr (GError) error = NULL;
  g_autofree char *name =
      g_filename_display_basename (((Write *) g_task_get_task_data (G_TASK (result)))->path);
  g_autofree char *saved = g_strdup_printf (_ ("Saved “%s”"), name);

  g_weak_ref_clear (weak_window);
  if (window != NULL)
    toast (window, g_task_propagate_boolean (G_TASK (result), &error) ? saved : error->message);
}

/* The first, unless the name ends in another. */
static const char *
find_suffix (const char *path, const char *const *suffixes)
{
  const char *dot = strrchr (path, '.');

  for (const char *const *suffix = suffixes; dot != NULL && *suffix != NULL; suffix++)
    if (g_ascii_strcasecmp (dot + 1, *suffix) == 0)
      return *suffix;
  return suffixes[0];
}

static void
on_target_chosen (GtkFileChooser *chooser, int response, const Request *request)
{
  g_autofree char *path = get_chosen_path (chooser, response, request);
  g_autoptr (GError) error = NULL;
  GBytes *contents =
      path != NULL && request->export != NULL
          ? request->export(request->source, find_suffix (path, request->suffixes), &error)
          : NULL;
  g_autoptr (GTask) task = NULL;
  GWeakRef *weak_window;
  Write *write;

  if (error != NULL)
    toast (request->window, error->message);
  if (path == NULL || error != NULL)
    return;
  write = g_new0 (Write, 1);
  write->results = lks_results_ref (lks_comparison_get_results (request->comparison));
  write->suffix = find_suffix (path, request->suffixes);
  write->path = g_steal_pointer (&path);
  write->contents = contents;
  LKS_FOR_EACH_SIDE (side)
    {
      LksProfile *profile = lks_comparison_get_profile (request->comparison, side);

      write->inputs[side] = profile != NULL ? g_strdup (lks_profile_get_path (profile)) : NULL;
    }

  weak_window = g_new (GWeakRef, 1);
  g_weak_ref_init (weak_window, request->window);
  task = g_task_new (NULL, NULL, on_written, weak_window);
  g_task_set_task_data (task, write, write_free);
  g_task_run_in_thread (task, write_in_thread);
}

/* @suffixes is static. Nothing is ever written into either side. */
void
lks_files_export (GtkWindow *window,
                  LksComparison *comparison,
                  const char *name,
                  const char *const *suffixes,
                  LksExportFunc export,
                  gpointer source)
{
  g_autofree char *list = g_strjoinv (", .", (char **) suffixes);
  g_autofree char *title = g_strdup_printf (_ ("Export as .%s"), list);
  g_autofree char *file_name = g_strjoin (".", name, suffixes[0], NULL);
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, window, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Export"), NULL);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), file_name);
  ask (
      chooser,
      (Request){ window, g_object_ref (comparison), NULL, suffixes, export, g_object_ref (source) },
      G_CALLBACK (on_target_chosen));
}

void
lks_files_export_report (GtkWindow *window, LksComparison *comparison)
{
  static const char *const suffixes[] = { "html", "md", "json", "txt", NULL };

  lks_files_export (window, comparison, "report", suffixes, NULL, comparison);
}
