/* SPDX-License-Identifier: MIT */

#include "export/lks-step-graph-report.h"

#include "analysis/graph/lks-step-work.h"
#include "base/lks-text.h"
#include "export/lks-phrases.h"
#include "render/lks-labels.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_TOLD_CHANGES 12
#define MAX_LABEL_LENGTH 160

static LksGraphPair *
make_graph (const LksResults *results)
{
  const LksQueryReport *report = lks_results_get_ranks (results);

  return report != NULL ? lks_step_graph_new (report->time, report->findings,
                                              report->query->graphs_kernels, NULL)
                        : NULL;
}

/* Sentences that say what the graph is of, and how to read it. */
GPtrArray *
lks_phrase_step_graph (const LksGraphPair *pair)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  gboolean is_cut = FALSE, shapes_vary = FALSE;

  g_ptr_array_add (
      lines,
      g_strdup (_ (
          "Arrows show order, not data flow: the order on each stream, and what the work of a side stream waits for, if that was recorded, or else was launched after. A node's time is per step, for all its repeats together, and never makes it changed.")));
  LKS_FOR_EACH_SIDE (side)
    if (pair->graphs[side] != NULL)
      {
        const LksGraphTrace *trace = lks_graph_get_trace (pair->graphs[side]);

        g_ptr_array_add (
            lines, g_strdup_printf (_ ("%s: rank %d, step %d. Steps with this graph: %u of %u."),
                                    lks_side_get_label (side), trace->rank, trace->step,
                                    trace->n_alike, trace->n_examined));
        is_cut |= trace->is_cut;
        shapes_vary |= trace->shapes_vary;
      }
  if (shapes_vary)
    g_ptr_array_insert (
        lines, 0,
        g_strdup (_ (
            "Shapes that vary from step to step are not compared here. The findings cover them.")));
  if (is_cut)
    g_ptr_array_add (
        lines, g_strdup_printf (_ ("Only the first %d operators or kernels of the step are shown."),
                                LKS_MAX_STEP_ITEMS));
  return lines;
}

void
lks_prose_step_graph (LksProse *page, const LksResults *results, const LksFigures *figures)
{
  g_autoptr (LksGraphPair) pair = page->format == LKS_PROSE_HTML ? make_graph (results) : NULL;
  g_autoptr (GPtrArray) lines = NULL;
  g_autoptr (GArray) changes = NULL;
  g_autofree char *counts = NULL;

  if (pair == NULL)
    return;
  counts = lks_phrase_graph_counts (pair->diff);
  lines = lks_phrase_step_graph (pair);
  changes = lks_step_graph_list_changes (pair->diff);
  lks_prose_heading (page, _ ("The Step's Graph"));
  lks_prose_line (page, 1, NULL, "%s", counts);
  for (guint i = 0; i < MIN (changes->len, MAX_TOLD_CHANGES); i++)
    {
      const LksMergedNode *node =
          LKS_AT (pair->diff->nodes, LksMergedNode, *LKS_AT (changes, guint32, i));
      const char *place = lks_step_graph_get_latest_work (pair->diff, node)->place;
      g_autofree char *label = lks_merged_node_summarize (node, MAX_LABEL_LENGTH);

      lks_prose_line (page, 2, lks_status_to_string (node->status), "%s %s%s%s",
                      lks_status_get_sign (node->status), label, place[0] != '\0' ? " · " : "",
                      place);
    }
  if (changes->len > MAX_TOLD_CHANGES)
    lks_prose_line (page, 2, NULL,
                    ngettext ("… and %u more", "… and %u more", changes->len - MAX_TOLD_CHANGES),
                    changes->len - MAX_TOLD_CHANGES);
  LKS_FOR_EACH_POINTER (char, line, lines)
    lks_prose_line (page, 1, NULL, "%s", line);
  if (figures != NULL)
    figures->add_graph (page, results->diff, pair);
}

static void
write_counts (LksJsonWriter *json, const char *key, const guint *counts, gboolean has_all)
{
  static const LksStatus statuses[] = { LKS_STATUS_ADDED, LKS_STATUS_REMOVED, LKS_STATUS_CHANGED,
                                        LKS_STATUS_SAME };

  lks_json_begin_inline (json, key, '{');
  for (gsize i = 0; i < (has_all ? G_N_ELEMENTS (statuses) : 2); i++)
    lks_json_write_integer (json, lks_status_to_string (statuses[i]), counts[statuses[i]]);
  lks_json_end (json, '}');
}

static void
write_origin (LksJsonWriter *json, const char *key, const LksGraph *graph)
{
  if (graph == NULL)
    {
      lks_json_write_null (json, key);
      return;
    }
  lks_json_begin_inline (json, key, '{');
  lks_json_write_integer (json, "rank", lks_graph_get_trace (graph)->rank);
  lks_json_write_integer (json, "step", lks_graph_get_trace (graph)->step);
  lks_json_write_integer (json, "steps_alike", lks_graph_get_trace (graph)->n_alike);
  lks_json_write_integer (json, "steps_examined", lks_graph_get_trace (graph)->n_examined);
  lks_json_write_boolean (json, "cut", lks_graph_get_trace (graph)->is_cut);
  lks_json_end (json, '}');
}

static void
write_work (LksJsonWriter *json, const char *key, const LksNodeWork *work)
{
  if (work == NULL)
    {
      lks_json_write_null (json, key);
      return;
    }
  lks_json_begin (json, key, '{');
  lks_json_write_string (json, "label", work->name);
  lks_json_write_integer (json, "step_ns", llround (work->time));
  lks_json_write_integer (json, "repeats", work->repeats);
  lks_json_write_string (json, "place", work->place);
  lks_json_write_string (json, "inputs", work->inputs);
  lks_json_write_string (json, "kernels", work->kernels);
  lks_json_end (json, '}');
}

void
lks_json_write_step_graph (LksJsonWriter *json, const LksResults *results)
{
  g_autoptr (LksGraphPair) pair = make_graph (results);
  g_autoptr (GArray) changes = NULL;

  if (pair == NULL)
    return;
  changes = lks_step_graph_list_changes (pair->diff);
  lks_json_begin (json, "step_graph", '{');
  LKS_FOR_EACH_SIDE (side)
    write_origin (json, lks_side_to_string (side), pair->graphs[side]);
  write_counts (json, "nodes", pair->diff->node_counts, TRUE);
  write_counts (json, "edges", pair->diff->edge_counts, FALSE);
  lks_json_begin (json, "changes", '[');
  LKS_FOR_EACH (guint32, index, changes)
    {
      const LksMergedNode *node = LKS_AT (pair->diff->nodes, LksMergedNode, *index);

      lks_json_begin_inline (json, NULL, '{');
      lks_json_write_string (json, "status", lks_status_to_string (node->status));
      LKS_FOR_EACH_SIDE (side)
        write_work (json, lks_side_to_string (side),
                    lks_step_graph_get_work (pair->diff, node, side));
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
  lks_json_end (json, '}');
}
