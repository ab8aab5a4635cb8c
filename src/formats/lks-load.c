/* SPDX-License-Identifier: MIT */

#include "formats/lks-load.h"

#include "base/lks-parallel.h"
#include "formats/lks-folder.h"
#include "formats/lks-formats.h"
#include "model/lks-assemble.h"

#include <glib/gi18n.h>

#define DECLARE(name) extern const LksFormat lks_format_##name;
#define LIST(name) &lks_format_##name,

LKS_FORMATS (DECLARE)

/* For what no format recognises or expects by name. */
DECLARE (settings)

static const LksFormat *const formats[] = { LKS_FORMATS (LIST) };

typedef struct
{
  LksRun *run;
  GPtrArray *files;
  GPtrArray *fragments;
  LksProgress *progress;
  GCancellable *cancellable;
} Load;

/* Returns whether a file of this name should have been recognised. */
static gboolean
report_unrecognized (LksReading *reading)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      if (!lks_reading_is_named (reading, formats[i]->usual_names))
        continue;

      if (reading->head.length == 0)
        lks_reading_fail (reading, 1, _ ("The file is empty"));
      else
        /* Translators: %s is a kind of file, such as “a Graphviz graph”. */
        lks_reading_fail (reading, 1, _ ("Expected %s"), _ (formats[i]->description));
      return TRUE;
    }
  return FALSE;
}

static void
read_opened (LksReading *reading)
{
  const LksFormat *format = NULL;
  const GError *error;

  reading->head = lks_input_get_head (reading->input);
  for (gsize i = 0; format == NULL && i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->recognize (reading))
      format = formats[i];

  if (format == NULL && lks_input_get_error (reading->input) == NULL &&
      !report_unrecognized (reading) && lks_format_settings.recognize (reading))
    format = &lks_format_settings;
  if (format != NULL)
    format->read (reading);

  error = lks_input_get_error (reading->input);
  if (error != NULL)
    lks_reading_fail (reading, 0, "%s", error->message);
}

static void
read_file (guint index, gpointer data)
{
  Load *load = data;
  const LksFile *file = load->files->pdata[index];
  g_autoptr (GError) error = NULL;
  g_autoptr (LksInput) input =
      lks_input_open (file->path, load->progress, load->cancellable, &error);
  LksFragment *fragment = lks_fragment_new (file->relative_path);
  g_autofree char *name = g_path_get_basename (fragment->file);
  LksReading reading = { .path = file->path,
                         .name = name,
                         .input = input,
                         .strings = load->run->strings,
                         .fragment = fragment,
                         .cancellable = load->cancellable };

  load->fragments->pdata[index] = fragment;
  if (input != NULL)
    read_opened (&reading);
  else
    lks_reading_fail (&reading, 0, "%s", error->message);
}

static void
explain_emptiness (const LksRun *run, guint n_files, GError **error)
{
  if (run->problems->len > 0)
    {
      const LksProblem *problem = run->problems->pdata[0];
      g_autofree char *place = lks_problem_format_place (problem);

      /* Translators: a folder, a file in it, and what is wrong with that file. */
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("Nothing usable in “%s”: %s: %s"),
                   run->path, place != NULL ? place : run->path, problem->message);
    }
  else if (n_files == 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The folder “%s” is empty"),
                 run->path);
  else
    g_set_error (
        error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
        _ ("Nothing recognised in “%s”. Looked for PyTorch traces, Ascend profiles, Graphviz graphs, rocprofiler-compute panels and settings."),
        run->path);
}

/* Blocks. A damaged file becomes one of the run's problems; only a side with nothing usable fails.
 */
LksRun *
lks_load (const char *path, LksProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (LksRun) run = lks_run_new (path);
  g_autoptr (GPtrArray) files =
      lks_folder_list (path, &run->is_single_file, run->problems, cancellable, error);
  g_autoptr (GPtrArray) fragments =
      g_ptr_array_new_with_free_func ((GDestroyNotify) lks_fragment_free);
  Load load = { run, files, fragments, progress, cancellable };

  if (files == NULL)
    return NULL;

  LKS_FOR_EACH_POINTER (LksFile, file, files)
    lks_progress_expect (progress, file->size);
  g_ptr_array_set_size (fragments, (int) files->len);
  lks_parallel_for (files->len, read_file, &load, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  lks_assemble (run, fragments);
  if (lks_run_is_empty (run))
    {
      explain_emptiness (run, files->len, error);
      return NULL;
    }
  return g_steal_pointer (&run);
}
