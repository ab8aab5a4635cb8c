/* Logs, recordings and other files, paired by name.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-parallel.h"
#include "base/lks-problems.h"
#include "compare/divergence/lks-sources.h"
#include "compare/lks-pairing.h"

#include <glib/gi18n.h>

/* Bytes that differ say little, so fewer of them are kept than of lines. */
#define MAX_BINARY_DIFFERENCES 100

typedef struct
{
  LksRun *const *runs;
  const LksRules *rules;
  GPtrArray *pairs;
  LksSource **sources;
  GCancellable *cancellable;
} Job;

static const char *
get_file (gconstpointer recording)
{
  return ((const LksRecording *) recording)->file;
}

static int
compare_nearness (gconstpointer a, gconstpointer b, gpointer path)
{
  const char *x = *(const char *const *) a, *y = *(const char *const *) b;
  gsize x_common = lks_slice_count_common (lks_slice (x), lks_slice (path)),
        y_common = lks_slice_count_common (lks_slice (y), lks_slice (path));

  return x_common != y_common ? LKS_COMPARE (y_common, x_common) : strcmp (x, y);
}

/* A side with no schema of its own borrows the other's. */
static GPtrArray *
list_schemas (const Job *job, LksSide side, const LksRecording *recording)
{
  GPtrArray *schemas = g_ptr_array_new ();

  if (job->rules->schema != NULL)
    g_ptr_array_add (schemas, job->rules->schema);
  else
    g_ptr_array_extend (
        schemas,
        job->runs[job->runs[side]->schemas->len > 0 ? side : LKS_OTHER_SIDE (side)]->schemas, NULL,
        NULL);
  g_ptr_array_sort_with_data (schemas, compare_nearness, recording->path);
  return schemas;
}

static void
compare_files (const Job *job, LksSource *source, const LksRecording *const recordings[LKS_N_SIDES])
{
  LksRecordingKind low = MIN (recordings[0]->kind, recordings[1]->kind),
                   high = MAX (recordings[0]->kind, recordings[1]->kind);
  /* A file of one record, or none, does not show that it is JSON Lines. */
  LksRecordingKind kind = high == LKS_RECORDING_JSON_LINES && low == LKS_RECORDING_TEXT ? high
                          : high == LKS_RECORDING_TRAINER_STATE && low != high
                              ? MIN (low, LKS_RECORDING_TEXT)
                          : high == low ? low
                                        : LKS_RECORDING_BINARY;
  LksCursor *cursors[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      g_autoptr (GPtrArray) schemas = list_schemas (job, side, recordings[side]);

      cursors[side] = recordings[side]->open (
          recordings[side], &(LksOpening){ kind, job->rules, schemas, job->cancellable });
    }
  lks_source_compare (source, cursors, job->rules,
                      MIN (lks_share_differences (job->pairs->len),
                           kind == LKS_RECORDING_BINARY ? MAX_BINARY_DIFFERENCES : G_MAXUINT),
                      job->cancellable);
  if (!cursors[0]->has_substance && !cursors[1]->has_substance &&
      (kind == LKS_RECORDING_REPLAY || job->pairs->len == 1) && lks_source_is_equal (source))
    lks_problems_add (source->problems[LKS_CANDIDATE], LKS_SEVERITY_WARNING,
                      recordings[LKS_CANDIDATE]->file, 0,
                      _ ("Both recordings are empty, so their agreement means nothing"));
  LKS_FOR_EACH_SIDE (side)
    lks_cursor_free (cursors[side]);
}

static void
compare_pair (guint index, gpointer data)
{
  const Job *job = data;
  const LksSetPair *pair = job->pairs->pdata[index];
  LksSide side = pair->names[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE;

  job->sources[index] = lks_source_new (LKS_SOURCE_FILE, pair->names[side]);
  if (pair->names[LKS_OTHER_SIDE (side)] == NULL)
    lks_source_mark_lone (job->sources[index], side);
  else
    compare_files (
        job, job->sources[index],
        (const LksRecording *const[]){ pair->items[0]->pdata[0], pair->items[1]->pdata[0] });
}

static gboolean
is_claimed (const LksRun *run)
{
  return run->recordings->len > 0 && ((LksRecording *) run->recordings->pdata[0])->is_claimed;
}

void
lks_sources_add_files (GPtrArray *sources,
                       LksRun *const runs[LKS_N_SIDES],
                       const LksRules *rules,
                       GCancellable *cancellable)
{
  g_autoptr (GPtrArray) pairs =
      lks_pair_sets (runs[LKS_BASELINE]->recordings, runs[LKS_CANDIDATE]->recordings, get_file);
  g_autofree LksSource **made = g_new0 (LksSource *, pairs->len + 1);
  Job job = { runs, rules, pairs, made, cancellable };

  if (!rules->reads_any_file &&
      (is_claimed (runs[LKS_BASELINE]) || is_claimed (runs[LKS_CANDIDATE])))
    return;
  lks_parallel_for (pairs->len, compare_pair, &job, cancellable);
  for (guint i = 0; i < pairs->len; i++)
    if (made[i] != NULL)
      g_ptr_array_add (sources, made[i]);
}
