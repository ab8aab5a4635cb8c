/* SPDX-License-Identifier: MIT */

#include "export/lks-file-report.h"

#include "compare/lks-status.h"

#include <glib/gi18n.h>

/* Of each kind. JSON has them all. */
#define MAX_NAMES 8

static const char *
phrase_use (LksUse use)
{
  static const char *const phrases[LKS_N_USES] = {
    [LKS_USE_RECORDS] = N_ ("Logs and recordings"),
    [LKS_USE_TRACE] = N_ ("Profiles, apart from their collectives"),
    [LKS_USE_GRAPH] = N_ ("Graphs"),
    [LKS_USE_CONFIG] = N_ ("Settings and panels"),
    [LKS_USE_UNREADABLE] = N_ ("Files that could not be read"),
    [LKS_USE_BYPRODUCT] = N_ ("A profiler’s working files"),
    [LKS_USE_CHECKPOINT] = N_ ("Checkpoints"),
    [LKS_USE_CORE_DUMP] = N_ ("Core dumps"),
    [LKS_USE_BYTECODE] = N_ ("Python bytecode"),
    [LKS_USE_TENSORBOARD] = N_ ("TensorBoard events"),
    [LKS_USE_WANDB] = N_ ("Files of wandb"),
    [LKS_USE_UNREAD_PROFILE] = N_ ("Profiles in a format that is not read"),
    [LKS_USE_EXCLUDED] = N_ ("Excluded"),
    [LKS_USE_NOT_NEEDED] = N_ ("Not needed for --fail-on"),
    [LKS_USE_EARLIER_RUN] = N_ ("Left by an earlier run"),
    [LKS_USE_RESTATED] = N_ ("By-products that restate a graph"),
  };

  return _ (phrases[use]);
}

/* What became of one file. */
char *
lks_phrase_fate (const LksInventoryItem *item)
{
  const char *kind = item->use == LKS_USE_TRACE ? _ ("Profiles") : phrase_use (item->use);
  g_autofree char *size = g_str_has_suffix (item->file, "/") ? NULL : g_format_size (item->size);
  /* Translators: a kind of file, such as “Checkpoints”. */
  g_autofree char *fate = item->use >= LKS_USE_BYPRODUCT && item->use != LKS_USE_EXCLUDED
                              ? g_strdup_printf (_ ("%s, passed over"), kind)
                              : g_strdup (kind);

  return g_strjoin (" · ", fate, size, NULL);
}

static guint
count_from (LksRun *const runs[LKS_N_SIDES], LksUse first)
{
  guint n_files = 0;

  LKS_FOR_EACH_SIDE (side)
    if (runs[side] != NULL)
      LKS_FOR_EACH_POINTER (LksInventoryItem, item, runs[side]->inventory->items)
        n_files += item->use >= first;
  return n_files;
}

/* A name that both sides have is given once. */
static void
print_use (LksProse *page, LksRun *const runs[LKS_N_SIDES], LksUse use)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_more, n_names = use == LKS_USE_RESTATED ? 1 : MAX_NAMES;

  LKS_FOR_EACH_SIDE (side)
    if (runs[side] != NULL)
      LKS_FOR_EACH_POINTER (LksInventoryItem, item, runs[side]->inventory->items)
        if (item->use == use && g_hash_table_add (seen, item->file) &&
            g_hash_table_size (seen) <= n_names)
          g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", item->file);
  n_more = MAX (g_hash_table_size (seen), n_names) - n_names;
  if (n_more > 0)
    /* Translators: a kind of file, the names of some, and how many others there are. */
    lks_prose_line (page, 1, NULL, ngettext ("%s: %s, and %u more", "%s: %s, and %u more", n_more),
                    phrase_use (use), names->str, n_more);
  else if (names->len > 0)
    lks_prose_line (page, 1, NULL, "%s: %s", phrase_use (use), names->str);
}

static void
print_from (LksProse *page, LksRun *const runs[LKS_N_SIDES], LksUse first, const char *heading)
{
  if (count_from (runs, first) == 0)
    return;
  lks_prose_heading (page, heading);
  for (LksUse use = first; use < LKS_N_USES; use++)
    print_use (page, runs, use);
}

void
lks_prose_passed_over (LksProse *page, LksRun *const runs[LKS_N_SIDES])
{
  print_from (page, runs, LKS_FIRST_USE_PASSED_OVER, _ ("Passed over"));
}

void
lks_prose_not_compared (LksProse *page, LksRun *const runs[LKS_N_SIDES])
{
  print_from (page, runs, LKS_USE_GRAPH + 1, _ ("Not compared"));
}

static void
write_from (LksJsonWriter *json, LksRun *const runs[LKS_N_SIDES], LksUse first, const char *key)
{
  lks_json_begin (json, key, '[');
  LKS_FOR_EACH_SIDE (side)
    for (guint i = 0; runs[side] != NULL && i < runs[side]->inventory->items->len; i++)
      {
        const LksInventoryItem *item = runs[side]->inventory->items->pdata[i];

        if (item->use < first)
          continue;
        lks_json_begin_inline (json, NULL, '{');
        lks_json_write_string (json, "side", lks_side_to_string (side));
        lks_json_write_string (json, "file", item->file);
        lks_json_write_string (json, "reason", lks_use_to_string (item->use));
        lks_json_write_integer (json, "bytes", (gint64) item->size);
        lks_json_end (json, '}');
      }
  lks_json_end (json, ']');
}

void
lks_json_write_passed_over (LksJsonWriter *json, LksRun *const runs[LKS_N_SIDES])
{
  if (count_from (runs, LKS_FIRST_USE_PASSED_OVER) > 0)
    write_from (json, runs, LKS_FIRST_USE_PASSED_OVER, "passed_over");
}

void
lks_json_write_not_compared (LksJsonWriter *json, LksRun *const runs[LKS_N_SIDES])
{
  write_from (json, runs, LKS_USE_GRAPH + 1, "not_compared");
}
