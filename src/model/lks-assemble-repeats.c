/* Tells a folder of repeats, each subfolder of which holds a whole run of one job, from a run whose
 * ranks or captures have subfolders.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-text.h"
#include "model/lks-event-links.h"
#include "model/lks-shelf.h"

/* Runs of one job do about as much in a step. */
#define MAX_SIZE_RATIO 2

/* Between two captures a run writes a trace, and takes steps that may be slower than those in it.
 */
#define MAX_EXPORT_NS 60e9
#define MAX_SLOWNESS 10

/* Left between two repeats whose clocks had to be moved apart. */
#define SPACING_NS 1000000000

typedef struct
{
  char *name;
  GPtrArray *fragments;
  LksSpan extent;
  GHashTable *ranks;
  LksSpan numbers; /* of its first and last step */
  gint64 process;
  guint forms; /* a bit for each LksDetail */
  double n_events;
  double n_marks;
} Folder;

static void
folder_free (gpointer data)
{
  Folder *folder = data;

  g_hash_table_unref (folder->ranks);
  g_ptr_array_unref (folder->fragments);
  g_free (folder->name);
  g_free (folder);
}

/* The length of the folders that all files with captures are in. */
static gsize
measure_common_folder (GPtrArray *fragments)
{
  LksSlice common = { NULL, 0 };

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (fragment->captures->len > 0)
      {
        if (common.data == NULL)
          common = lks_slice (fragment->file);
        common.length = lks_slice_count_common (common, lks_slice (fragment->file));
      }
  while (common.length > 0 && common.data[common.length - 1] != '/')
    common.length--;
  return common.length;
}

static void
add_fragment (Folder *folder, LksFragment *fragment)
{
  g_ptr_array_add (folder->fragments, fragment);
  folder->forms |= 1U << fragment->detail;
  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    {
      int rank = lks_assemble_guess_stated_rank (fragment, capture);

      if (rank != LKS_NO_RANK)
        g_hash_table_add (folder->ranks, GINT_TO_POINTER (rank));
      LKS_FOR_EACH (int, number, capture->step_numbers)
        lks_span_include (&folder->numbers, (LksSpan){ *number, *number });
      LKS_FOR_EACH (LksTrack, track, capture->rank.tracks)
        folder->process = MAX (folder->process, track->is_device ? 0 : track->process);
      lks_span_include (&folder->extent, lks_rank_measure (&capture->rank));
      folder->n_events += (double) lks_rank_count_work (&capture->rank);
      folder->n_marks += capture->step_numbers->len;
    }
}

static int
compare_folders (gconstpointer a, gconstpointer b)
{
  const Folder *x = *(Folder *const *) a, *y = *(Folder *const *) b;

  return x->extent.start != y->extent.start ? LKS_COMPARE (x->extent.start, y->extent.start)
                                            : lks_text_compare_naturally (x->name, y->name);
}

/* NULL if a capture lies outside the subfolders, or is a pass of counters. */
static GPtrArray *
list_folders (GPtrArray *fragments)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (folder_free);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  gsize common = measure_common_folder (fragments);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      const char *rest = fragment->file + common;
      g_autofree char *name = NULL;
      Folder *folder;

      if (fragment->captures->len == 0)
        continue;
      if (strchr (rest, '/') == NULL ||
          (fragment->pass != LKS_PASS_NONE && fragment->pass < LKS_PASS_DATABASE))
        return NULL;
      name = g_strndup (rest, strcspn (rest, "/"));
      folder = g_hash_table_lookup (by_name, name);
      if (folder == NULL)
        {
          folder = g_new (Folder, 1);
          *folder = (Folder){ .name = g_steal_pointer (&name),
                              .fragments = g_ptr_array_new (),
                              .extent = LKS_SPAN_UNKNOWN,
                              .ranks = g_hash_table_new (NULL, NULL),
                              .numbers = LKS_SPAN_UNKNOWN };
          g_ptr_array_add (folders, folder);
          g_hash_table_insert (by_name, folder->name, folder);
        }
      add_fragment (folder, fragment);
    }
  g_ptr_array_sort (folders, compare_folders);
  return g_steal_pointer (&folders);
}

static guint
count_shared (GHashTable *a, GHashTable *b)
{
  GHashTableIter iter;
  gpointer key;
  guint n_shared = 0;

  for (g_hash_table_iter_init (&iter, a); g_hash_table_iter_next (&iter, &key, NULL);)
    n_shared += g_hash_table_contains (b, key);
  return n_shared;
}

/* Some frameworks give each capture of a run a folder: one process goes on to later steps. */
static gboolean
continues (const Folder *folder, const Folder *before)
{
  double step = (double) lks_span_get_length (before->extent) /
                (double) (lks_span_get_length (before->numbers) + 1);

  return folder->process == before->process && before->numbers.start != LKS_NO_STEP &&
         folder->numbers.start > before->numbers.end &&
         (double) (folder->extent.start - before->extent.end) <=
             MAX_EXPORT_NS +
                 MAX_SLOWNESS * step * (double) (folder->numbers.start - before->numbers.end);
}

/* Files that state no rank and ran at one time are ranks. */
static gboolean
repeats (const Folder *folder, const Folder *before)
{
  guint n_ranks = g_hash_table_size (folder->ranks);
  double ratio = folder->n_events * before->n_marks / MAX (before->n_events * folder->n_marks, 1);
  gboolean is_unmarked = folder->numbers.start == LKS_NO_STEP;

  return folder->forms == before->forms && n_ranks == g_hash_table_size (before->ranks) &&
         n_ranks == count_shared (folder->ranks, before->ranks) &&
         folder->numbers.start != LKS_UNKNOWN && before->numbers.start != LKS_UNKNOWN &&
         (is_unmarked || folder->n_events == before->n_events ||
          (ratio <= MAX_SIZE_RATIO && ratio * MAX_SIZE_RATIO >= 1)) &&
         folder->extent.start != LKS_UNKNOWN && before->extent.start != LKS_UNKNOWN &&
         (n_ranks > 0 ? memcmp (&folder->extent, &before->extent, sizeof (LksSpan)) != 0
                      : !lks_span_overlaps (folder->extent, before->extent));
}

void
lks_assemble_repeats (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GPtrArray) folders = list_folders (fragments);
  gint64 reach = LKS_UNKNOWN;
  gboolean is_one_run = TRUE;

  if (folders == NULL || folders->len < 2)
    return;
  for (guint i = 1; i < folders->len; i++)
    if (!repeats (folders->pdata[i], folders->pdata[i - 1]))
      return;

  for (guint i = 1; i < folders->len; i++)
    is_one_run = is_one_run && continues (folders->pdata[i], folders->pdata[i - 1]);
  if (is_one_run)
    return;

  run->n_repeats = 0;
  LKS_FOR_EACH_POINTER (Folder, folder, folders)
    {
      gint64 shift = folder->extent.start <= reach && folder->extent.end < G_MAXINT64 / 4 &&
                             reach < G_MAXINT64 / 4
                         ? reach + SPACING_NS - folder->extent.start
                         : 0;

      LKS_FOR_EACH_POINTER (LksFragment, fragment, folder->fragments)
        {
          fragment->repeat = run->n_repeats;
          LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
            lks_rank_shift (&capture->rank, shift);
          LKS_FOR_EACH_POINTER (LksMemory, memory, fragment->memory)
            lks_assemble_shift_memory (memory, shift);
        }
      reach = folder->extent.end + shift;
      run->n_repeats++;
    }
}
