/* The analysis panels of rocprofiler-compute.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/config/lks-yaml.h"
#include "model/lks-config.h"

#include <glib/gi18n.h>

static void
check_tables (LksReading *reading, const LksPanel *panel)
{
  g_autoptr (GPtrArray) tables = lks_panel_list_tables (panel);
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);

  LKS_FOR_EACH_POINTER (LksTree, table, tables)
    {
      const char *id = lks_tree_get_text (table, "id");

      if (id != NULL && !g_hash_table_add (ids, (gpointer) id))
        lks_reading_warn (reading, table->line, _ ("The table id %s is repeated"), id);
      if (strcmp (table->key, LKS_PANEL_METRIC_TABLE) != 0)
        continue;

      if (id == NULL)
        lks_reading_warn (reading, table->line, _ ("A metric table has no id"));
      else if (lks_tree_is_null (lks_tree_get (table, LKS_PANEL_METRICS)))
        lks_reading_warn (reading, table->line,
                          _ ("The metrics of table %s are null; it is taken as empty"), id);
    }
}

static void
read_panel (LksReading *reading)
{
  g_autoptr (LksTree) document = lks_yaml_read (reading);
  const LksTree *body = lks_tree_get (document, LKS_PANEL_ROOT);
  LksPanel *panel;

  if (document == NULL)
    return;
  if (body == NULL || body->kind != LKS_TREE_MAP)
    {
      lks_reading_fail (reading, body != NULL ? body->line : 1,
                        _ ("“Panel Config” does not hold a map"));
      return;
    }

  panel = lks_panel_new (reading->fragment->file, g_steal_pointer (&document));
  check_tables (reading, panel);
  g_ptr_array_add (reading->fragment->panels, panel);
}

/* The key starts a line. In a delta file it is indented or follows a dash. */
static gboolean
recognize (const LksReading *reading)
{
  LksSlice head = reading->head;

  if (lks_reading_is_named (reading, (const char *const[]){ "*template*", "*.md", "*.rst", NULL }))
    return FALSE;
  if (lks_slice_has_prefix (head, LKS_PANEL_ROOT ":") ||
      lks_slice_contains (head, "\n" LKS_PANEL_ROOT ":"))
    return TRUE;

  return lks_reading_is_named (reading, (const char *const[]){ "*.yaml", "*.yml", NULL }) &&
         lks_slice_contains (head, LKS_PANEL_ROOT) && lks_slice_contains (head, LKS_PANEL_TABLES);
}

const LksFormat lks_format_panel = {
  N_ ("a rocprofiler-compute panel"),
  recognize,
  read_panel,
  (const char *const[]){ "??00_*.yaml", "??00_*.yml", NULL },
};
