/* SPDX-License-Identifier: MIT */

#include "analysis/metrics/lks-workload.h"

#include "formats/kernels/lks-dispatch.h"
#include "formats/metrics/lks-ascend-counters.h"
#include "formats/metrics/lks-metric-names.h"

#include <glib/gi18n.h>
#include <math.h>

static void
part_clear (gpointer data)
{
  g_hash_table_unref (((LksWorkloadPart *) data)->levels);
  g_hash_table_unref (((LksWorkloadPart *) data)->rows);
}

static void
kernel_free (gpointer data)
{
  g_ptr_array_unref (((LksWorkloadKernel *) data)->sizes);
  g_free (data);
}

static LksWorkloadKernel *
ensure_kernel (LksWorkload *self, const char *name)
{
  LksWorkloadKernel *kernel = g_hash_table_lookup (self->kernels_by_name, name);

  if (kernel == NULL)
    {
      kernel = g_new (LksWorkloadKernel, 1);
      *kernel = (LksWorkloadKernel){ .name = name, .sizes = g_ptr_array_new () };
      g_ptr_array_add (self->kernels, kernel);
      g_hash_table_insert (self->kernels_by_name, (gpointer) name, kernel);
    }
  return kernel;
}

static gboolean
is_in_steps (LksWorkload *self, const LksCounters *table, const LksDispatch *dispatch)
{
  gint64 number = (gint64) dispatch->step - 1;

  if (number >= 0 && table->kind == LKS_COUNTERS_MEASURED)
    return number >= self->scope.first_step && number <= self->scope.last_step;
  self->has_other_steps = TRUE;
  return TRUE;
}

static LksWorkloadPart *
add_part (LksWorkload *self, const LksCounters *table)
{
  LksWorkloadPart *part = lks_array_grow (self->parts);

  part->table = table;
  part->levels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  part->rows = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  for (guint32 i = 0; i < table->rows->len; i++)
    {
      const LksDispatch *dispatch = LKS_AT (table->rows, LksDispatch, i);
      GArray *rows = g_hash_table_lookup (part->rows, dispatch->kernel);
      LksWorkloadKernel *kernel;

      if (self->scope.first_step >= 0 && !is_in_steps (self, table, dispatch))
        continue;
      if (rows == NULL)
        g_hash_table_insert (part->rows, (gpointer) dispatch->kernel,
                             rows = lks_array_new (sizeof (guint32)));
      g_array_append_val (rows, i);
      if (dispatch->kernel == NULL)
        continue;
      kernel = ensure_kernel (self, dispatch->kernel);
      kernel->n_launches += dispatch->n_launches;
      kernel->duration += dispatch->duration;
      if (dispatch->size != NULL)
        g_ptr_array_add (kernel->sizes, (gpointer) dispatch->size);
    }
  return part;
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
drop_repeated_sizes (LksWorkloadKernel *kernel)
{
  int n_kept = 0;

  g_ptr_array_sort (kernel->sizes, compare_texts);
  for (guint i = 0; i < kernel->sizes->len; i++)
    if (n_kept == 0 || kernel->sizes->pdata[i] != kernel->sizes->pdata[n_kept - 1])
      kernel->sizes->pdata[n_kept++] = kernel->sizes->pdata[i];
  g_ptr_array_set_size (kernel->sizes, n_kept);
}

static gboolean
is_in_folder (const char *file, const char *folder)
{
  g_autofree char *own = g_path_get_dirname (file);

  return strcmp (own, folder) == 0;
}

static const LksTree *
find_settings (const LksRun *run, const char *folder, const char *source)
{
  LKS_FOR_EACH_POINTER (LksSettings, settings, run->settings)
    if (strcmp (settings->source, source) == 0 && is_in_folder (settings->file, folder))
      return settings->values;
  return NULL;
}

static const char *
get_setting (const LksTree *system, const char *name)
{
  g_autofree char *key = g_ascii_strdown (name, -1);
  const char *text = lks_tree_get_text (system, key);

  for (const char *const *other = lks_variable_get_synonyms (name);
       text == NULL && other != NULL && *other != NULL; other++)
    text = lks_tree_get_text (system, *other);
  return text;
}

/* A column of sysinfo.csv by any of its names, or NULL. */
const char *
lks_workload_get_setting (const LksWorkload *self, const char *name)
{
  return get_setting (self->system, name);
}

/* Passes lie in the workload's folder, or below it in one each: pmc_1, pmc_2 and so on. */
static char *
find_workload_folder (const LksRun *run, const LksCounters *pass)
{
  g_autofree char *own = g_path_get_dirname (pass->file);

  for (char *folder = g_strdup (own), *parent;; folder = parent)
    {
      if (find_settings (run, folder, "sysinfo.csv") != NULL)
        return folder;
      parent = g_path_get_dirname (folder);
      if (strcmp (parent, folder) == 0)
        {
          g_autoptr (GRegex) pattern = g_regex_new ("(^|/)(pmc|pass)_[0-9]+(/.*)?$", 0, 0, NULL);

          g_free (parent);
          g_free (folder);
          return g_regex_replace_literal (pattern, own, -1, 0, "", 0, NULL);
        }
      g_free (folder);
    }
}

static char *
get_stem (const LksCounters *table)
{
  char *name = g_path_get_basename (table->file);

  name[strcspn (name, ".")] = '\0';
  return name;
}

static void
add_passes (LksWorkload *self, const GPtrArray *passes)
{
  LksCounters *merged = NULL;
  LksWorkloadPart *part;

  LKS_FOR_EACH_POINTER (LksCounters, pass, passes)
    {
      g_autofree char *stem = get_stem (pass);

      if (merged == NULL && (passes->len == 1 || g_ascii_strcasecmp (stem, LKS_MERGED_PASSES) == 0))
        merged = pass;
    }
  if (merged == NULL)
    g_ptr_array_add (self->joined, merged = lks_join_passes (passes));
  if (merged->is_over_limit)
    {
      lks_problems_add (
          self->problems, LKS_SEVERITY_WARNING, merged->file, 0,
          _ ("The passes are over the limit on counters together, and were left out"));
      return;
    }

  part = add_part (self, merged);
  LKS_FOR_EACH_POINTER (LksCounters, pass, passes)
    if (lks_counters_find (pass, LKS_LEVEL_COUNTER) != NULL)
      g_hash_table_insert (part->levels, get_stem (pass), pass);
}

static gboolean
is_same_device (const LksTree *a, const LksTree *b)
{
  return g_strcmp0 (get_setting (a, "gpu_arch"), get_setting (b, "gpu_arch")) == 0 &&
         g_strcmp0 (get_setting (a, "cu_per_gpu"), get_setting (b, "cu_per_gpu")) == 0;
}

static gboolean
is_of_other_rank (const LksWorkload *self, const LksCounters *table)
{
  return self->scope.rank >= 0 && table->rank >= 0 && table->rank != self->scope.rank;
}

/* Of a workload's passes, only the one whose kernels count may know the rank. */
static gboolean
are_of_other_rank (const LksWorkload *self, const GPtrArray *passes)
{
  gboolean are_other = FALSE;

  LKS_FOR_EACH_POINTER (LksCounters, pass, passes)
    {
      if (pass->rank == self->scope.rank)
        return FALSE;
      are_other |= is_of_other_rank (self, pass);
    }
  return are_other;
}

/* Returns the folder of the first workload. Others count if they ran on the same kind of device. */
static char *
add_workloads (LksWorkload *self)
{
  g_autoptr (GHashTable) by_folder =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) folders = g_ptr_array_new ();
  const char *first = NULL;

  LKS_FOR_EACH_POINTER (LksCounters, table, self->run->counter_tables)
    if (table->kind == LKS_COUNTERS_RAW)
      {
        g_autofree char *folder = find_workload_folder (self->run, table);
        GPtrArray *passes = g_hash_table_lookup (by_folder, folder);

        if (passes == NULL)
          {
            g_ptr_array_add (folders, folder);
            g_hash_table_insert (by_folder, g_steal_pointer (&folder), passes = g_ptr_array_new ());
          }
        g_ptr_array_add (passes, table);
      }

  LKS_FOR_EACH_POINTER (char, folder, folders)
    if (self->system == NULL)
      {
        self->system = find_settings (self->run, folder, "sysinfo.csv");
        first = folder;
      }
  LKS_FOR_EACH_POINTER (char, folder, folders)
    if (are_of_other_rank (self, g_hash_table_lookup (by_folder, folder)))
      continue;
    else if (is_same_device (self->system, find_settings (self->run, folder, "sysinfo.csv")))
      add_passes (self, g_hash_table_lookup (by_folder, folder));
    else
      lks_problems_add (
          self->problems, LKS_SEVERITY_WARNING, folder, 0,
          _ ("Its counters are not of the same kind of device as those in “%s”, and were left out"),
          first);
  return g_strdup (first);
}

static const LksCounters *
find_table (const LksRun *run, LksCounterKind kind, const char *folder)
{
  LKS_FOR_EACH_POINTER (LksCounters, table, run->counter_tables)
    if (table->kind == kind && (folder == NULL || is_in_folder (table->file, folder)))
      return table;
  return NULL;
}

static void
add_raw (LksWorkload *self, LksPanelPlaces places, GCancellable *cancellable)
{
  g_autofree char *folder = add_workloads (self);

  if (folder == NULL)
    return;
  self->architecture = lks_workload_get_setting (self, "gpu_arch");
  self->peaks = find_table (self->run, LKS_COUNTERS_PEAKS, folder);
  places.configured =
      lks_tree_get_text (find_settings (self->run, folder, "profiling_config.yaml"), "config_dir");
  self->panels =
      lks_panel_set_find (self->run, self->architecture, &places, self->problems, cancellable);
}

/* Values that a file holds already count unless there are panels to evaluate. */
static void
add_stored (LksWorkload *self)
{
  const LksCounters *evaluated = find_table (self->run, LKS_COUNTERS_EVALUATED, NULL);

  if (self->panels != NULL ||
      (evaluated == NULL && find_table (self->run, LKS_COUNTERS_MEASURED, NULL) == NULL))
    return;
  self->kind = evaluated != NULL ? LKS_COUNTERS_EVALUATED : LKS_COUNTERS_MEASURED;
  g_array_set_size (self->parts, 0);
  g_hash_table_remove_all (self->kernels_by_name);
  g_ptr_array_set_size (self->kernels, 0);
  LKS_FOR_EACH_POINTER (LksCounters, table, self->run->counter_tables)
    if (table->kind != self->kind || is_of_other_rank (self, table) ||
        lks_ascend_repeats_tasks (self->run->counter_tables, table))
      continue;
    else if (evaluated == NULL || table == evaluated)
      add_part (self, table);
    else
      lks_problems_add (self->problems, LKS_SEVERITY_WARNING, table->file, 0,
                        _ ("Its metrics were left out, since those of “%s” are shown"),
                        evaluated->file);
}

/* Blocks, since it may read panels. NULL if @run has no counters. The others may be NULL. */
LksWorkload *
lks_workload_new (LksRun *run,
                  LksWorkloadScope scope,
                  const LksRun *other_run,
                  const char *chosen_panels,
                  const char *remembered_panels,
                  GCancellable *cancellable)
{
  LksWorkload *self = g_atomic_rc_box_new0 (LksWorkload);

  self->run = lks_run_ref (run);
  self->scope = scope;
  self->parts = lks_array_new (sizeof (LksWorkloadPart));
  g_array_set_clear_func (self->parts, part_clear);
  self->kernels = g_ptr_array_new_with_free_func (kernel_free);
  self->kernels_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->joined = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_counters_free);
  self->problems = lks_problems_new ();

  add_raw (self, (LksPanelPlaces){ chosen_panels, other_run, NULL, remembered_panels },
           cancellable);
  add_stored (self);
  LKS_FOR_EACH_POINTER (LksWorkloadKernel, kernel, self->kernels)
    drop_repeated_sizes (kernel);
  if (self->parts->len + self->problems->len == 0)
    g_clear_pointer (&self, lks_workload_unref);
  return self;
}

LksWorkload *
lks_workload_ref (LksWorkload *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
workload_clear (gpointer data)
{
  LksWorkload *self = data;

  g_ptr_array_unref (self->problems);
  g_clear_pointer (&self->panels, lks_panel_set_free);
  g_hash_table_unref (self->kernels_by_name);
  g_ptr_array_unref (self->kernels);
  g_array_unref (self->parts);
  g_ptr_array_unref (self->joined);
  lks_run_unref (self->run);
}

void
lks_workload_unref (LksWorkload *self)
{
  g_atomic_rc_box_release_full (self, workload_clear);
}

/* For a name that a user has copied from a file. */
char *
lks_workload_clean_name (const char *kernel)
{
  LksSlice name = lks_dispatch_strip_suffix (lks_slice (kernel));

  return g_utf8_make_valid (name.data, (gssize) name.length);
}

/* @self may be NULL. */
const LksWorkloadKernel *
lks_workload_find_kernel (const LksWorkload *self, const char *name)
{
  return self != NULL ? g_hash_table_lookup (self->kernels_by_name, name) : NULL;
}

/* Whether it has metrics of all its dispatches together, and not only of each kernel. */
gboolean
lks_workload_has_overall_metrics (const LksWorkload *self)
{
  return self->kind == LKS_COUNTERS_RAW ||
         (self->kind == LKS_COUNTERS_EVALUATED && self->parts->len > 0 &&
          g_hash_table_contains (LKS_AT (self->parts, LksWorkloadPart, 0)->rows, NULL));
}

typedef struct
{
  GArray *means;
  GArray *counts;
  GHashTable *indexes;
} Tally;

/* With no @rows, all of them count. */
static void
tally_column (Tally *self, const char *name, const LksCounterColumn *column, const GArray *rows)
{
  guint index = GPOINTER_TO_UINT (g_hash_table_lookup (self->indexes, name)) - 1;
  double sum = 0, count = 0;

  if (index == LKS_NONE)
    {
      index = self->means->len;
      *(LksColumnMean *) lks_array_grow (self->means) =
          (LksColumnMean){ name, column->label.name != NULL ? &column->label : NULL,
                           column->is_counter, 0 };
      lks_array_grow (self->counts);
      g_hash_table_insert (self->indexes, (gpointer) name, GUINT_TO_POINTER (index + 1));
    }
  for (guint32 i = 0; i < (rows != NULL ? rows->len : column->values->len); i++)
    {
      guint32 row = rows != NULL ? *LKS_AT (rows, guint32, i) : i;
      double value = row < column->values->len ? *LKS_AT (column->values, double, row) : NAN;

      if (isnan (value))
        continue;
      sum += value;
      count += column->counts != NULL ? lks_counter_column_count (column, row) : 1;
    }
  LKS_AT (self->means, LksColumnMean, index)->mean += sum;
  *LKS_AT (self->counts, double, index) += count;
}

static int
compare_levels (gconstpointer a, gconstpointer b)
{
  return strcmp (a, b);
}

/* Each of these passes has a counter of the same name, which the long form tells apart so. */
static void
tally_levels (Tally *self, LksStrings *strings, const LksWorkloadPart *part, const GArray *rows)
{
  g_autoptr (GList) levels = g_list_sort (g_hash_table_get_keys (part->levels), compare_levels);

  for (const GList *level = levels; level != NULL; level = level->next)
    {
      const LksCounters *pass = g_hash_table_lookup (part->levels, level->data);

      if (pass != part->table)
        tally_column (self,
                      lks_strings_take (strings, g_strconcat (level->data, LKS_LEVEL_SUFFIX, NULL)),
                      lks_counters_find (pass, LKS_LEVEL_COUNTER), rows);
    }
}

/* LksColumnMeans over the launches of @kernel, or of all if it is NULL, in the files' order. */
GArray *
lks_workload_list_means (const LksWorkload *self, const char *kernel)
{
  const LksWorkloadKernel *own = kernel != NULL ? lks_workload_find_kernel (self, kernel) : NULL;
  g_autoptr (GArray) counts = lks_array_new (sizeof (double));
  g_autoptr (GHashTable) indexes = lks_counter_names_new ();
  Tally tally = { lks_array_new (sizeof (LksColumnMean)), counts, indexes };

  for (guint i = 0; i < self->parts->len && (kernel == NULL || own != NULL); i++)
    {
      const LksWorkloadPart *part = LKS_AT (self->parts, LksWorkloadPart, i);
      const GArray *rows = g_hash_table_lookup (part->rows, own != NULL ? own->name : NULL);

      if (own != NULL && rows == NULL)
        continue;
      LKS_FOR_EACH_POINTER (LksCounterColumn, column, part->table->columns)
        tally_column (&tally, column->name, column, rows);
      tally_levels (&tally, self->run->strings, part, rows);
    }
  for (guint i = 0; i < counts->len; i++)
    LKS_AT (tally.means, LksColumnMean, i)->mean /= *LKS_AT (counts, double, i);
  return tally.means;
}
