/* Walks the levels above the entries of a communication or matrix file. They differ between
 * versions and tools, so each key is told by its form.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"

/* Milliseconds in, nanoseconds out. Whole ones would spoil the bandwidth of a tiny transfer. */
double
lks_ascend_read_time (LksJson *json)
{
  return lks_to_real (lks_json_read_fixed (json, LKS_MILLISECONDS + 3)) / 1000;
}

/* A rank that never communicated leaves a file with nothing in it to know it by. */
gboolean
lks_ascend_looks_idle (const LksReading *reading)
{
  return lks_slice_contains (reading->head, "\"step") ||
         memchr (reading->head.data, '"', reading->head.length) == NULL;
}

static void
walk_level (LksAscendWalk *walk, LksAscendEntryFunc read_entry, guint depth)
{
  LksSlice key;

  if (!lks_json_enter_object (walk->json))
    return;

  while (lks_json_next_key (walk->json, &key))
    {
      gboolean is_rank_set = lks_slice_has_prefix (key, "(");
      gboolean is_section = lks_slice_is (key, "p2p") || lks_slice_is (key, "collective");
      gboolean is_step = lks_slice_has_prefix (key, "step");

      /* Old cluster files keep all sends and receives under "p2p" in place of a set of ranks. */
      if (depth == 0 && (is_rank_set || is_section))
        {
          walk->is_cluster = TRUE;
          g_clear_pointer (&walk->rank_set, lks_tree_free);
          walk->rank_set = is_rank_set ? lks_tree_new_scalar (key, LKS_TREE_DOUBLE_QUOTED) : NULL;
        }

      if (is_step)
        walk->step = lks_ascend_parse_step (key);
      if (!walk->is_cluster && !is_section)
        lks_capture_ensure_step (lks_fragment_ensure_capture (walk->reading->fragment, LKS_NO_RANK),
                                 walk->step);

      if (is_rank_set || is_section || is_step)
        walk_level (walk, read_entry, depth + 1);
      else if (lks_ascend_is_total (key))
        lks_json_skip (walk->json);
      else
        read_entry (walk, key);
    }
}

void
lks_ascend_walk (LksReading *reading, LksAscendEntryFunc read_entry)
{
  g_autoptr (LksJson) json = lks_json_new (reading->input);
  LksAscendWalk walk = { .reading = reading, .json = json, .step = LKS_NO_STEP };

  walk_level (&walk, read_entry, 0);
  lks_reading_finish_json (reading, json);
  g_clear_pointer (&walk.rank_set, lks_tree_free);

  reading->fragment->detail = walk.is_cluster ? LKS_DETAIL_CLUSTER_TEXT : LKS_DETAIL_RANK_TEXT;
  if (!walk.is_cluster)
    lks_ascend_claim_folder (reading, LKS_NO_RANK);
}
