/* SPDX-License-Identifier: MIT */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"

/* The decimal hash by which most files know a group, interned. */
const char *
lks_ascend_hash_group (LksReading *reading, const char *group_id)
{
  guint32 high = 0, low = 0;

  for (const guchar *c = (const guchar *) group_id; *c != '\0'; c++)
    {
      high = high * 29 + *c;
      low = low * 131 + *c;
    }
  return lks_strings_take (reading->strings,
                           g_strdup_printf ("%" G_GUINT64_FORMAT, (guint64) high << 32 | low));
}

/* Names read hcom_<type>__<hash digits>_<sequence>[_<n>]; a send and its receive share the tail. */
void
lks_ascend_name_operator (LksReading *reading, LksOperator *op, LksSlice name)
{
  const char *tail;
  gint64 sequence, round = 0;

  op->name = lks_strings_add_slice (reading->strings, name);
  op->kind = lks_kind_from_name (op->name);
  if (op->kind == LKS_KIND_ALL_TO_ALL && strcasestr (op->name, "allv") != NULL)
    op->flags |= LKS_OPERATOR_UNEVEN;

  tail = strstr (op->name, "__");
  tail = tail != NULL ? strchr (tail + 2, '_') : NULL;
  if (tail == NULL)
    return;

  sequence = lks_parse_digits (tail + 1, &tail);
  if (*tail == '_')
    round = lks_parse_digits (tail + 1, NULL);
  if (sequence >= 0 && sequence <= G_MAXINT32 && round >= 0 && round <= G_MAXINT32)
    op->sequence = round << 32 | sequence;
}

/* Splits "<name>@<hash>" into the name and the index of the group. */
LksSlice
lks_ascend_split_key (LksReading *reading, LksSlice key, guint32 *group)
{
  const char *at = memrchr (key.data, '@', key.length);
  LksSlice name = { key.data, at != NULL ? (gsize) (at - key.data) : key.length };
  LksSlice hash = at != NULL ? (LksSlice){ at + 1, key.length - name.length - 1 } : lks_slice ("");

  *group =
      lks_fragment_ensure_group (reading->fragment, lks_strings_add_slice (reading->strings, hash));
  return name;
}

/* Stored totals mix groups, so they are always worked out again. */
gboolean
lks_ascend_is_total (LksSlice name)
{
  return name.length >= 5 && g_ascii_strncasecmp (name.data, "Total", 5) == 0;
}

/* Takes "step13", "13", or "step" and "" for a capture with no schedule. */
int
lks_ascend_parse_step (LksSlice step)
{
  gint64 number;

  if (step.length >= 4 && g_ascii_strncasecmp (step.data, "step", 4) == 0)
    step = (LksSlice){ step.data + 4, step.length - 4 };
  number = lks_parse_fixed (step, 0);
  return number >= 0 && number <= G_MAXINT ? (int) number : LKS_NO_STEP;
}

/* Says that the file lies in one rank's folder, and which rank's if it knows. */
void
lks_ascend_claim_folder (LksReading *reading, gint64 rank)
{
  static const char *const output_folders[] = { "ASCEND_PROFILER_OUTPUT",
                                                "mindstudio_profiler_output", "analyze",
                                                "device_*" };
  LksFragment *fragment = reading->fragment;
  g_autofree char *folder = g_path_get_dirname (fragment->file);
  g_autofree char *name = g_path_get_basename (folder);
  gboolean is_output = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (output_folders); i++)
    is_output = is_output || g_pattern_match_simple (output_folders[i], name);

  g_free (fragment->rank_folder);
  fragment->rank_folder = is_output ? g_path_get_dirname (folder) : g_steal_pointer (&folder);
  fragment->folder_rank = lks_reading_check_rank (reading, rank);
}

LksAscendLevel
lks_ascend_classify_key (LksSlice key)
{
  if (lks_slice_has_prefix (key, "("))
    return LKS_ASCEND_RANK_SET;
  if (lks_slice_has_prefix (key, "step"))
    return LKS_ASCEND_STEP;
  if (lks_slice_is (key, "p2p") || lks_slice_is (key, "collective"))
    return LKS_ASCEND_SECTION;
  return lks_ascend_is_total (key) ? LKS_ASCEND_TOTAL : LKS_ASCEND_ENTRY;
}

void
lks_ascend_declare_group (LksReading *reading,
                          const char *hash,
                          const char *role,
                          const LksTree *ranks)
{
  guint32 group;

  if (hash == NULL || hash[0] == '\0')
    return;

  group = lks_fragment_ensure_group (reading->fragment, lks_strings_add (reading->strings, hash));
  if (role != NULL && role[0] != '\0')
    LKS_AT (reading->fragment->groups, LksGroup, group)->role =
        lks_strings_add (reading->strings, role);
  lks_reading_declare_members (reading, group, ranks);
}
