/* PyTorch flight-recorder dumps, as pickle or JSON.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "formats/lks-format.h"
#include "formats/recordings/lks-pickle.h"
#include "formats/recordings/lks-recording-formats.h"

#include <glib/gi18n.h>

/* The last number in the name is all that tells the rank. */
static gint64
find_rank (const char *name)
{
  gint64 rank = LKS_UNKNOWN;

  for (const char *p = name; (p = strpbrk (p, "0123456789")) != NULL;)
    rank = lks_parse_digits (p, &p);
  return rank;
}

static const char *
keep (LksReading *reading, const LksTree *value)
{
  return value != NULL ? lks_strings_take (reading->strings, lks_tree_to_text (value)) : "";
}

static const char *
read_types (LksReading *reading, const LksTree *types)
{
  const GPtrArray *names = lks_tree_get_children (types, LKS_TREE_LIST);
  g_autoptr (GString) text = g_string_new (NULL);
  const char *previous = NULL;

  LKS_FOR_EACH_POINTER (LksTree, name, names)
    {
      const char *known = lks_data_type_normalize (name->text);

      if (name->text != NULL && g_strcmp0 (previous, name->text) != 0)
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "",
                                known != NULL ? known : name->text);
      previous = name->text;
    }
  return lks_strings_add (reading->strings, text->str);
}

static gboolean
is_set (const LksTree *map, const char *key, const char *value)
{
  return g_strcmp0 (lks_tree_get_text (map, key), value) == 0;
}

static void
read_entry (LksReading *reading, LksDump *dump, const LksTree *tree)
{
  const GPtrArray *group =
      lks_tree_get_children (lks_tree_get (tree, "process_group"), LKS_TREE_LIST);
  const char *name = lks_tree_get_text (tree, "profiling_name");
  const char *group_name =
      group->len > 0 ? ((LksTree *) group->pdata[0])->text : lks_tree_get_text (tree, "pg_id");
  LksDumpEntry entry = {
    .group = lks_strings_add (reading->strings, group_name != NULL ? group_name : ""),
    .data_types = read_types (reading, lks_tree_get (tree, "input_dtypes")),
    .inputs = keep (reading, lks_tree_get (tree, "input_sizes")),
    .outputs = keep (reading, lks_tree_get (tree, "output_sizes")),
    .created = lks_tree_get_integer (tree, "time_created_ns"),
    .local_group = lks_tree_get_integer (tree, "pg_id"),
    .kind = name != NULL ? lks_kind_from_name (name) : LKS_KIND_OTHER,
    .is_point_to_point = is_set (tree, "is_p2p", "true"),
    /* Gloo never marks an entry as completed. */
    .is_finished = is_set (tree, "retired", "true") || is_set (tree, "state", "completed"),
  };

  entry.sequence =
      lks_tree_get_integer (tree, entry.is_point_to_point ? "p2p_seq_id" : "collective_seq_id");
  if (entry.sequence == LKS_UNKNOWN)
    entry.sequence = lks_tree_get_integer (tree, "seq_id");
  if (name == NULL || entry.sequence < 0)
    {
      lks_reading_fail (reading, tree->line,
                        _ ("An entry has no operation or sequence number, and was left out"));
      return;
    }
  /* The name of a send or receive says between whom. */
  entry.operation =
      entry.kind != LKS_KIND_OTHER && !entry.is_point_to_point
          ? lks_kind_to_string (entry.kind)
          : lks_strings_add (reading->strings,
                             strchr (name, ':') != NULL ? strchr (name, ':') + 1 : name);
  g_array_append_val (dump->entries, entry);
}

static void
read_groups (LksReading *reading, LksDump *dump, const LksTree *root)
{
  LKS_FOR_EACH_POINTER (LksTree, config,
                        lks_tree_get_children (lks_tree_get (root, "pg_config"), LKS_TREE_MAP))
    lks_reading_list_ranks (
        reading,
        lks_groups_add (dump->groups, lks_strings_add (reading->strings, config->key))->members,
        lks_tree_get (config, "ranks"));
  LKS_FOR_EACH_POINTER (LksTree, status,
                        lks_tree_get_children (lks_tree_get (root, "pg_status"), LKS_TREE_MAP))
    *(LksDumpStatus *) lks_array_grow (dump->statuses) =
        (LksDumpStatus){ lks_parse_digits (status->key, NULL),
                         lks_tree_get_integer (status, "last_enqueued_collective") };
}

static LksTree *
read_pickle (LksReading *reading)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LksPickle) pickle = lks_pickle_read (reading->input, reading->path, &error);
  LksTree *root = pickle != NULL ? lks_pickle_to_tree (pickle, "frames", &error) : NULL;

  if (error != NULL)
    lks_reading_fail (reading, 0, "%s", error->message);
  return root;
}

static void
read_dump (LksReading *reading)
{
  g_autoptr (LksTree) root =
      lks_is_pickle (reading->head) ? read_pickle (reading) : lks_reading_read_json (reading);
  LksDump *dump;

  if (root == NULL || lks_problems_have_error (reading->fragment->problems))
    return;
  if (lks_tree_get (root, "entries") == NULL && lks_tree_get (root, "pg_config") == NULL)
    {
      lks_reading_add_recording (reading, LKS_RECORDING_BINARY, FALSE);
      return;
    }
  dump = lks_dump_new (reading->fragment->file,
                       lks_reading_check_rank (reading, find_rank (reading->name)));
  dump->rank = MAX (dump->rank, 0);
  read_groups (reading, dump, root);
  LKS_FOR_EACH_POINTER (LksTree, entry,
                        lks_tree_get_children (lks_tree_get (root, "entries"), LKS_TREE_LIST))
    read_entry (reading, dump, entry);
  g_ptr_array_add (reading->fragment->dumps, dump);
}

static gboolean
recognize (const LksReading *reading)
{
  LksSlice head = reading->head;
  gboolean has_keys =
      lks_slice_contains (head, "pg_status") ||
      (lks_slice_contains (head, "entries") && lks_slice_contains (head, "profiling_name"));

  if (lks_is_pickle (head))
    return has_keys || lks_slice_contains (head, "pg_config") ||
           g_ascii_isdigit (reading->name[strlen (reading->name) - 1]);
  return has_keys && lks_reading_get_first_character (reading) == '{';
}

const LksFormat lks_format_flight_recorder = { N_ ("a flight-recorder dump"), recognize, read_dump,
                                               NULL };
