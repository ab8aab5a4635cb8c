/* The small files that say whose folder this is and which groups there are: profiler_info,
 * profiler_metadata, a device's info.json, and communication_group.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-limits.h"
#include "base/lks-number.h"

#include <glib/gi18n.h>

#define INFO_PREFIX "profiler_info_"

static gint64
find_rank (const LksReading *reading, const LksTree *root)
{
  gint64 rank = g_str_has_prefix (reading->name, INFO_PREFIX)
                    ? lks_parse_digits (reading->name + strlen (INFO_PREFIX), NULL)
                    : LKS_UNKNOWN;

  if (rank < 0)
    rank = lks_tree_get_integer (root, "rank_id");
  if (rank < 0)
    rank = lks_tree_get_integer (lks_tree_get (root, "distributed_args"), "rank");
  return rank;
}

static void
read_metadata (LksReading *reading)
{
  g_autoptr (LksTree) root = lks_reading_read_json (reading);
  const LksTree *cluster_groups = lks_tree_get (root, "comm_group_parallel_info");
  const char *host = lks_tree_get_text (root, "hostUid");
  gint64 world_size = lks_tree_get_integer (lks_tree_get (root, "distributed_args"), "world_size");

  lks_reading_set_world_size (reading, world_size);

  LKS_FOR_EACH_POINTER (
      LksTree, group,
      lks_tree_get_children (lks_tree_get (root, "parallel_group_info"), LKS_TREE_MAP))
    lks_ascend_declare_group (reading, lks_ascend_hash_group (reading, group->key),
                              lks_tree_get_text (group, "group_name"),
                              lks_tree_get (group, "global_ranks"));

  LKS_FOR_EACH_POINTER (LksTree, group, lks_tree_get_children (cluster_groups, LKS_TREE_LIST))
    lks_ascend_declare_group (reading, lks_tree_get_text (group, "group_name"),
                              lks_tree_get_text (group, "pg_name"),
                              lks_tree_get (group, "rank_set"));

  lks_reading_add_trait (
      reading, LKS_TRAIT_PROFILER_OPTION,
      lks_tree_get_text (lks_tree_get (lks_tree_get (root, "config"), "experimental_config"),
                         "_profiler_level"));

  /* With no rank stated anywhere, devices are numbered by host and then by this file's name. */
  if (g_str_has_prefix (reading->name, "info.json."))
    reading->fragment->folder_order =
        g_strjoin (" ", host != NULL ? host : "", reading->name, NULL);

  if (cluster_groups == NULL)
    lks_ascend_claim_folder (reading, find_rank (reading, root));

  /* Groups are compared as groups, and their names here are arbitrary. */
  if (cluster_groups == NULL && reading->fragment->folder_order == NULL &&
      reading->fragment->problems->len == 0)
    {
      const char *source =
          g_str_has_prefix (reading->name, "profiler_info") || lks_tree_get (root, "config") != NULL
              ? "profiler_info"
              : "profiler_metadata";

      lks_tree_remove (root, "parallel_group_info");
      lks_reading_add_settings (reading, source, g_steal_pointer (&root));
    }
}

static const char *const usual_names[] = { "profiler_info*.json", "profiler_metadata.json",
                                           "info.json.?", "info.json.??", NULL };

static gboolean
recognize (const LksReading *reading)
{
  LksSlice head = reading->head;

  return lks_reading_get_first_character (reading) == '{' &&
         (lks_reading_is_named (reading, usual_names) ||
          lks_slice_contains (head, "\"parallel_group_info\"") ||
          lks_slice_contains (head, "\"comm_group_parallel_info\"") ||
          (lks_slice_contains (head, "\"common_config\"") &&
           lks_slice_contains (head, "\"rank_id\"")));
}

const LksFormat lks_format_ascend_metadata = {
  N_ ("Ascend profiler metadata"),
  recognize,
  read_metadata,
  usual_names,
};
