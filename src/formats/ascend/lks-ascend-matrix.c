/* communication_matrix.json of one rank, whose links join positions in a group, and
 * cluster_communication_matrix.json, whose links join ranks.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

static void
read_link (LksReading *reading, LksJson *json, LksLink *link)
{
  LksSlice key;

  if (!lks_json_enter_object (json))
    return;

  while (lks_json_next_key (json, &key))
    {
      if (lks_slice_is (key, "Transport Type"))
        link->transport = lks_transport_from_name (lks_json_read_text (json));
      else if (lks_slice_is (key, "Transit Size(MB)"))
        link->size = lks_json_read_fixed (json, LKS_MEGABYTES);
      else if (lks_slice_is (key, "Transit Time(ms)"))
        link->time = lks_ascend_read_time (json);
      else if (lks_slice_is (key, "Op Name"))
        link->collective_name = lks_strings_add_slice (reading->strings, lks_json_read_text (json));
      else
        lks_json_skip (json);
    }
}

static void
read_entry (LksAscendWalk *walk, LksSlice key)
{
  LksReading *reading = walk->reading;
  guint32 group;
  LksLink blank =
      lks_ascend_start_link (reading, lks_ascend_split_key (reading, key, &group), walk->step);

  blank.group = group;
  blank.is_positional = !walk->is_cluster;
  lks_reading_declare_members (reading, group, walk->rank_set);
  if (!lks_json_enter_object (walk->json))
    return;

  while (lks_json_next_key (walk->json, &key))
    {
      const char *dash = memchr (key.data, '-', key.length);
      gsize first_length = dash != NULL ? (gsize) (dash - key.data) : 0;
      gint64 source = lks_parse_fixed ((LksSlice){ key.data, first_length }, 0);
      gint64 destination =
          dash != NULL ? lks_parse_fixed ((LksSlice){ dash + 1, key.length - first_length - 1 }, 0)
                       : LKS_UNKNOWN;
      LksLink link = blank;

      read_link (reading, walk->json, &link);
      if (lks_json_get_error (walk->json) == NULL)
        lks_ascend_add_link (reading, link, source, destination);
    }
}

static void
read_matrix (LksReading *reading)
{
  lks_ascend_walk (reading, read_entry);
}

static const char *const usual_names[] = { "communication_matrix.json",
                                           "cluster_communication_matrix.json", NULL };

static gboolean
recognize (const LksReading *reading)
{
  return lks_reading_get_first_character (reading) == '{' &&
         (lks_slice_contains (reading->head, "\"Transport Type\"") ||
          (lks_reading_is_named (reading, usual_names) && lks_ascend_looks_idle (reading)));
}

const LksFormat lks_format_ascend_matrix = {
  N_ ("an Ascend communication matrix"),
  recognize,
  read_matrix,
  usual_names,
};
