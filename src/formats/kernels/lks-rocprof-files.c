/* SPDX-License-Identifier: MIT */

#include "formats/kernels/lks-rocprof-files.h"

#include "formats/kernels/lks-dispatch.h"
#include "formats/lks-vocabulary.h"
#include "model/lks-event-links.h"

#include <glib/gi18n.h>

static const char *const kinds[] = { "kernel_trace",     "memory_copy_trace", "hip_api_trace",
                                     "marker_api_trace", "rccl_api_trace",    "hsa_api_trace" };

/* Where the kind of file begins in its name, or NULL. */
static const char *
find_kind (const char *name)
{
  const char *kind = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds) && kind == NULL; i++)
    kind = strstr (name, kinds[i]);
  return kind;
}

gboolean
lks_rocprof_is_named_as_trace (const LksReading *reading)
{
  return find_kind (reading->name) != NULL;
}

void
lks_rocprof_name_whole (LksReading *reading)
{
  g_autofree char *folder = g_path_get_dirname (reading->fragment->file);
  const char *kind = find_kind (reading->name);

  reading->fragment->pass = LKS_PASS_TRACE;
  reading->fragment->whole = g_strdup_printf (
      "%s/%.*s", folder, kind != NULL ? (int) (kind - reading->name) : G_MAXINT, reading->name);
}

static gboolean
has_kernels (const LksFragment *fragment)
{
  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    if (lks_capture_get_device (capture) != LKS_UNKNOWN)
      return TRUE;
  return FALSE;
}

static gboolean
is_trace (const LksFragment *fragment)
{
  return fragment->pass == LKS_PASS_TRACE && fragment->whole != NULL && fragment->captures->len > 0;
}

/* Empties @captures into @process, as events that are not linked yet. */
static void
pour (LksCapture *process, GPtrArray *captures)
{
  LKS_FOR_EACH_POINTER (LksCapture, capture, captures)
    {
      for (guint i = 0; i < capture->step_numbers->len; i++)
        if (*LKS_AT (capture->step_numbers, int, i) != LKS_NO_STEP)
          lks_capture_mark_step (process, *LKS_AT (capture->step_numbers, int, i),
                                 *LKS_AT (capture->rank.steps, LksSpan, i));
      for (int is_device = FALSE; is_device <= TRUE; is_device++)
        LKS_FOR_EACH (LksEvent, event, is_device ? capture->rank.device : capture->rank.host)
          event->parent = event->step = LKS_NONE;
      lks_rank_take_events (&process->rank, &capture->rank);
    }
  g_ptr_array_set_size (captures, 0);
}

/* A list of kernels can begin later than that of calls, when it was cut or filtered. What was
 * launched before then is not part of the capture. */
static void
drop_earlier_launches (LksRank *rank)
{
  guint32 first = LKS_NONE, n_kept = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    first = work->type->role != LKS_ROLE_COPY ? MIN (first, work->tag) : first;
  LKS_FOR_EACH (LksEvent, call, rank->host)
    if (call->tag >= first || !(lks_vocabulary_find_meaning (call->type) &
                                (LKS_MEANS_KERNEL_LAUNCH | LKS_MEANS_GRAPH_LAUNCH)))
      *LKS_AT (rank->host, LksEvent, n_kept++) = *call;
  g_array_set_size (rank->host, n_kept);
}

/* The process is put together and divided into devices again, as if one file had held it all. */
static void
join (LksStrings *strings, LksFragment *kernels, GPtrArray *parts)
{
  LksReading reading = { .strings = strings, .fragment = kernels };
  LksFragment *pool = lks_fragment_new (kernels->file);
  LksCapture *process = lks_fragment_ensure_capture (pool, LKS_NO_RANK);

  pour (process, kernels->captures);
  LKS_FOR_EACH_POINTER (LksFragment, part, parts)
    pour (process, part->captures);
  drop_earlier_launches (&process->rank);
  g_ptr_array_add (kernels->captures, g_ptr_array_steal_index (pool->captures, 0));
  lks_dispatch_finish (&reading);
  lks_reading_clear (&reading);
  lks_fragment_free (pool);
}

/* The first rocprof writes the kernels of "results.json" into "results.csv" too. */
static void
drop_lists_beside_traces (GPtrArray *fragments)
{
  g_autoptr (GHashTable) lists = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (g_str_has_suffix (fragment->file, ".json") && has_kernels (fragment))
      g_hash_table_add (lists, g_strdup_printf ("%.*scsv",
                                                (int) (strlen (fragment->file) - strlen ("json")),
                                                fragment->file));
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (fragment->pass != LKS_PASS_NONE && g_hash_table_contains (lists, fragment->file))
      g_ptr_array_set_size (fragment->captures, 0);
}

/* Copies and calls join the kernels of their process. Without any they are no rank, unless the
 * whole run has none. */
void
lks_rocprof_join_files (LksStrings *strings, GPtrArray *fragments)
{
  g_autoptr (GHashTable) parts =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  gboolean has_any_kernels = FALSE;

  drop_lists_beside_traces (fragments);

  /* The ids that tie work to its call are unique in one process only. */
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (is_trace (fragment) && fragment->captures->len == 1 && !has_kernels (fragment))
      {
        if (!g_hash_table_contains (parts, fragment->whole))
          g_hash_table_insert (parts, fragment->whole, g_ptr_array_new ());
        g_ptr_array_add (g_hash_table_lookup (parts, fragment->whole), fragment);
      }
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (fragment->pass != LKS_PASS_NONE && has_kernels (fragment))
      {
        has_any_kernels = TRUE;
        if (is_trace (fragment) && g_hash_table_contains (parts, fragment->whole))
          {
            join (strings, fragment, g_hash_table_lookup (parts, fragment->whole));
            g_hash_table_remove (parts, fragment->whole);
          }
      }
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (has_any_kernels && is_trace (fragment) && !has_kernels (fragment))
      {
        lks_problems_add (fragment->problems, LKS_SEVERITY_WARNING, fragment->file, 0, "%s",
                          fragment->captures->len > 1
                              ? _ ("Left out, since it holds the calls of several processes")
                              : _ ("Left out, since no kernel_trace file has the same prefix"));
        g_ptr_array_set_size (fragment->captures, 0);
      }
}
