/* SPDX-License-Identifier: MIT */

#include "export/lks-report-figures.h"

#include "export/lks-verdict-phrases.h"
#include "layout/lks-layout.h"
#include "render/lks-graph-view.h"
#include "render/lks-image.h"
#include "render/lks-memory-view.h"
#include "render/lks-summary-charts.h"
#include "render/lks-timeline-view.h"

#include <glib/gi18n.h>

#define WIDTH 1100
#define CHART_HEIGHT 260
#define ROW_HEIGHT 44
#define MAX_ROOMY_ROWS 16

static void
add_figure (LksProse *prose,
            double width,
            double height,
            LksPaintFunc paint,
            gconstpointer subject,
            const char *description)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) svg = lks_image_render (LKS_IMAGE_SVG, width, height, paint, subject, &error);

  if (svg != NULL)
    lks_prose_figure (prose, svg, description);
  else if (error != NULL)
    lks_prose_line (prose, 1, NULL, "%s", error->message);
}

static void
add_summary (LksProse *prose, const LksResults *results)
{
  add_figure (prose, WIDTH, CHART_HEIGHT, lks_summary_charts_paint,
              &(LksSummaryCharts){ results->report, LKS_ROOT_LINE, lks_phrase_line },
              _ ("The time of each step, and where it went"));
}

static void
add_timeline (LksProse *prose, const LksQueryReport *report)
{
  g_autoptr (GArray) rows = lks_timeline_list_rows (report, FALSE);
  g_autoptr (GArray) open = lks_array_new (sizeof (LksOpenRank));
  g_autoptr (LksTracks) tracks = NULL;
  LksTimelineView view = { .report = report,
                           .rows = rows,
                           .open = open,
                           .width = WIDTH,
                           .height = LKS_TIMELINE_HEADER_HEIGHT +
                                     ROW_HEIGHT * MIN (rows->len, MAX_ROOMY_ROWS) +
                                     LKS_LEGEND_HEIGHT,
                           .is_compact = TRUE,
                           .selected = LKS_NONE,
                           .hovered = LKS_NONE,
                           .measured = LKS_SPAN_UNKNOWN };
  guint32 rank;

  if (report->timeline == NULL)
    return;
  rank = report->query->expanded_rank >= 0 ? lks_timeline_choose_rank (report->timeline) : LKS_NONE;
  if (lks_timeline_view_find_rank (&view, rank) != LKS_NONE)
    ((LksOpenRank *) lks_array_grow (open))->tracks = tracks =
        lks_tracks_new ((LksQueryReport *) report, rank, NULL);
  lks_timeline_view_fit (&view);
  view.height += view.tracks_height;
  add_figure (prose, view.width, view.height, lks_timeline_view_paint, &view,
              _ ("Timeline of collectives"));
}

static void
add_graph (LksProse *prose, LksDiff *diff, const LksGraphPair *pair)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LksScene) scene =
      lks_layout (diff, pair->diff,
                  &(LksFoldOptions){ .context = 1, .shows_mappings = TRUE, .is_forced = TRUE },
                  LKS_LAYOUT_TIMEOUT_MS, NULL, &error);
  LksGraphView view = { .scene = scene };

  if (error != NULL)
    lks_prose_line (prose, 2, NULL, "%s", error->message);
  if (scene == NULL)
    return;
  view = lks_graph_view_for_export (&view);
  add_figure (prose, view.width, view.height, lks_graph_view_paint, &view, pair->name);
}

static void
add_memory (LksProse *prose, const LksMemoryPair *pair)
{
  g_autoptr (LksMemoryAxis) axis = lks_memory_axis_new (pair, LKS_AXIS_STEPS);
  LksMemoryView view = lks_memory_view_fit (pair, axis);

  add_figure (prose, WIDTH, CHART_HEIGHT, lks_memory_view_paint, &view, _ ("Memory over time"));
}

const LksFigures lks_figures = { add_summary, add_timeline, add_graph, add_memory };
