/* SPDX-License-Identifier: MIT */

#include "formats/lks-load.h"

#include "base/lks-parallel.h"
#include "formats/archive/lks-archive.h"
#include "formats/lks-folder.h"
#include "formats/lks-formats.h"
#include "formats/recordings/lks-recording-formats.h"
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

/* The format that a file of this name should have, or NULL. */
static const LksFormat *
find_expected (const LksReading *reading)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (lks_reading_is_named (reading, formats[i]->usual_names))
      return formats[i];
  return NULL;
}

static void
report_unrecognized (LksReading *reading, const LksFormat *expected)
{
  if (reading->head.length == 0)
    lks_reading_fail (reading, 1, _ ("The file is empty"));
  else
    /* Translators: %s is a kind of file, such as “a Graphviz graph”. */
    lks_reading_fail (reading, 1, _ ("Expected %s"), _ (expected->description));
}

static const LksFormat *
find_format (const LksReading *reading)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->recognize (reading))
      return formats[i];
  return NULL;
}

static void
read_opened (LksReading *reading, gboolean is_single_file)
{
  const LksFragment *fragment = reading->fragment;
  LksRecordingKind kind = lks_reading_find_recording_kind (reading);
  const LksFormat *format = find_format (reading);
  const GError *error = lks_input_get_error (reading->input);
  gboolean is_foreign = format == NULL && find_expected (reading) == NULL;

  if (is_foreign && error == NULL && lks_format_settings.recognize (reading))
    format = &lks_format_settings;
  else if (is_foreign)
    {
      if (is_single_file || !lks_reading_is_byproduct (reading))
        lks_reading_add_recording (reading, kind, FALSE);
      return;
    }
  if (format != NULL)
    format->read (reading);
  else if (error == NULL)
    report_unrecognized (reading, find_expected (reading));
  error = lks_input_get_error (reading->input);
  if (error != NULL)
    lks_reading_fail (reading, 0, "%s", error->message);

  /* Graphs and settings have no order of events, but one who names such a file may mean its lines.
   */
  if (is_single_file &&
      fragment->captures->len + fragment->counter_tables->len + fragment->dumps->len +
              fragment->recordings->len ==
          0 &&
      !lks_problems_have_error (fragment->problems))
    lks_reading_add_recording (
        reading, kind, fragment->graphs->len + fragment->panels->len + fragment->settings->len > 0);
}

LksFragment *
lks_load_file (const LksFile *file,
               gboolean is_single_file,
               LksStrings *strings,
               LksProgress *progress,
               GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LksInput) input = lks_input_open (file->path, progress, cancellable, &error);
  LksFragment *fragment = lks_fragment_new (file->relative_path);
  g_autofree char *name = g_path_get_basename (fragment->file);
  LksReading reading = { .path = file->path,
                         .name = name,
                         .input = input,
                         .strings = strings,
                         .fragment = fragment,
                         .cancellable = cancellable };

  if (!g_utf8_validate (file->relative_path, -1, NULL))
    lks_reading_warn (&reading, 0,
                      _ ("The file’s name is not UTF-8, and is shown with replacements"));
  if (input != NULL)
    {
      reading.head = lks_input_get_head (input);
      read_opened (&reading, is_single_file);
    }
  else
    lks_reading_fail (&reading, 0, "%s", error->message);
  lks_reading_clear (&reading);
  return fragment;
}

static void
read_file (guint index, gpointer data)
{
  Load *load = data;

  load->fragments->pdata[index] =
      lks_load_file (load->files->pdata[index], load->run->is_single_file, load->run->strings,
                     load->progress, load->cancellable);
}

/* A recording that is opened by itself is still described by the schemas beside it. */
static void
find_schemas_beside (LksRun *run, const LksRecording *recording)
{
  g_autofree char *path = g_path_get_dirname (recording->path);
  g_autoptr (GDir) folder =
      recording->kind == LKS_RECORDING_REPLAY ? g_dir_open (path, 0, NULL) : NULL;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (g_str_has_suffix (name, ".capnp"))
      g_ptr_array_add (run->schemas, g_build_filename (path, name, NULL));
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
        _ ("Nothing recognised in “%s”. Looked for PyTorch traces, Ascend, ROCm and Nsight Systems profiles, Graphviz graphs, rocprofiler-compute panels, settings, logs and recordings."),
        run->path);
}

/* Like lks_folder_list(), but an archive is unpacked into @scratch, which has to outlive the files.
 */
GPtrArray *
lks_load_list (const char *path,
               gboolean *is_single_file,
               LksScratch **scratch,
               GPtrArray *problems,
               GCancellable *cancellable,
               GError **error)
{
  g_autofree char *unpacked = NULL;

  if (lks_is_archive (path) &&
      ((*scratch = lks_scratch_new (error)) == NULL ||
       (unpacked = lks_archive_unpack (path, *scratch, problems, cancellable, error)) == NULL))
    return NULL;
  return lks_folder_list (unpacked != NULL ? unpacked : path, is_single_file, problems, cancellable,
                          error);
}

/* Blocks. A damaged file becomes one of the run's problems; only a side with nothing usable fails.
 */
LksRun *
lks_load (const char *path, LksProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (LksRun) run = lks_run_new (path);
  g_autoptr (GPtrArray) files =
      lks_load_list (path, &run->is_single_file, &run->scratch, run->problems, cancellable, error);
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
  if (run->is_single_file && run->recordings->len > 0)
    find_schemas_beside (run, run->recordings->pdata[0]);
  if (lks_run_is_empty (run))
    {
      explain_emptiness (run, files->len, error);
      return NULL;
    }
  return g_steal_pointer (&run);
}
