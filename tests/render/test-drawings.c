/* What each drawing puts where, read back from its pixels and from the text that it hands to Pango.
 * The series chart is tested with the logs, and the filling of lanes with the timeline.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/lks-verdict-phrases.h"
#include "layout/lks-layout.h"
#include "render/lks-bar-chart.h"
#include "render/lks-flame-view.h"
#include "render/lks-graph-view.h"
#include "render/lks-heat-map.h"
#include "render/lks-histogram.h"
#include "render/lks-memory-view.h"
#include "render/lks-summary-charts.h"
#include "render/lks-timeline-view.h"
#include "support/lks-test.h"

#include <math.h>

#define WIDTH 1000
#define HEIGHT 500
#define ABOVE_LEGEND ((cairo_rectangle_t){ 0, 0, WIDTH, HEIGHT - LKS_LEGEND_HEIGHT })

static const LksPalette *palette;
static guint32 pixels[HEIGHT][WIDTH];
static GString *texts; /* as "|one|two|" */

void __real_pango_layout_set_text (PangoLayout *layout, const char *text, int length);
void __wrap_pango_layout_set_text (PangoLayout *layout, const char *text, int length);

void
__wrap_pango_layout_set_text (PangoLayout *layout, const char *text, int length)
{
  g_string_append_c (g_string_append_len (texts, text, length), '|');
  __real_pango_layout_set_text (layout, text, length);
}

static void
draw (LksPaintFunc paint, gconstpointer subject)
{
  cairo_surface_t *surface = cairo_image_surface_create_for_data (
      (guchar *) pixels, CAIRO_FORMAT_RGB24, WIDTH, HEIGHT, sizeof pixels[0]);
  cairo_t *cr = cairo_create (surface);

  g_string_assign (texts, "|");
  lks_paint (cr, WIDTH, HEIGHT, 1, palette, NULL, paint, subject);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}

static LksColor
get_pixel (double x, double y)
{
  return pixels[(int) y][(int) x] & 0xffffff;
}

/* The box around the blocks of a colour within @area, which is empty if there is none. The strokes
 * of letters are too thin to count. */
static cairo_rectangle_t
find (LksColor color, cairo_rectangle_t area)
{
  int left = WIDTH, top = HEIGHT, right = 0, bottom = 0;

  for (int y = (int) area.y; y + 4 <= (int) (area.y + area.height); y++)
    for (int x = (int) area.x; x + 4 <= (int) (area.x + area.width); x++)
      {
        int n_equal = 0;

        while (n_equal < 16 && get_pixel (x + (n_equal & 3), y + (n_equal >> 2)) == color)
          n_equal++;
        if (n_equal < 16)
          continue;
        left = MIN (left, x);
        top = MIN (top, y);
        right = MAX (right, x + 4);
        bottom = MAX (bottom, y + 4);
      }
  return (cairo_rectangle_t){ left, top, MAX (right - left, 0), MAX (bottom - top, 0) };
}

/* Above 0 for the orange of "slower" however pale, and below 0 for the teal of "faster". */
static int
get_warmth (double x, double y)
{
  return (int) (get_pixel (x, y) >> 16) - (int) (get_pixel (x, y) & 0xff);
}

static guint
count (LksColor color, cairo_rectangle_t area)
{
  guint n = 0;

  for (int y = (int) area.y; y < (int) (area.y + area.height); y++)
    for (int x = (int) area.x; x < (int) (area.x + area.width); x++)
      n += get_pixel (x, y) == color;
  return n;
}

/* Six steps in which "grows" and "shrinks" each launch a kernel of so many milliseconds. */
static const char *
write_trace (const char *name, int grows, int shrinks)
{
  static const char *const names[] = { "grows", "shrinks" };
  GString *trace = g_string_new ("[");
  int time = 0;

  for (int step = 0; step < 6; step++)
    {
      g_string_append_printf (
          trace,
          "{'ph':'X','cat':'user_annotation','name':'ProfilerStep#%d','pid':1,'tid':1,'ts':%d,'dur':%d},",
          step, time, 1000 * (grows + shrinks));
      for (int i = 0; i < 2; i++)
        {
          int length = 1000 * (i == 0 ? grows : shrinks), id = 2 * step + i + 1;

          g_string_append_printf (
              trace,
              "{'ph':'X','cat':'cpu_op','name':'%s','pid':1,'tid':1,'ts':%d,'dur':%d},"
              "{'ph':'X','cat':'cuda_runtime','name':'cudaLaunchKernel','pid':1,'tid':1,'ts':%d,'dur':0,'args':{'correlation':%d}},"
              "{'ph':'X','cat':'kernel','name':'%s_kernel','pid':0,'tid':7,'ts':%d,'dur':%d,'args':{'stream':7,'correlation':%d}},",
              names[i], time, length, time, id, names[i], time, length, id);
          time += length;
        }
    }
  trace->str[trace->len - 1] = ']';
  return lks_test_write (name, lks_test_keep (g_string_free (trace, FALSE)));
}

/* A step of 30 ms becomes one of 40. */
static LksComparison *
compare_traces (void)
{
  return lks_test_compare (write_trace ("a.json", 10, 20), write_trace ("b.json", 30, 10));
}

/* Rank 5 becomes late, and the link from rank 2 to rank 3 slow. */
static LksComparison *
compare_clusters (void)
{
  return lks_test_compare (TEST_ASCEND_PAIR "/example-before", TEST_ASCEND_PAIR "/example-after");
}

static void
test_summary (void)
{
  g_autoptr (LksComparison) comparison = compare_traces ();
  LksSummaryCharts charts = { lks_comparison_get_report (comparison), LKS_ROOT_LINE,
                              lks_phrase_line };
  LksColor grey = palette->statuses[LKS_STATUS_SAME];
  cairo_rectangle_t area, before, change;

  draw (lks_summary_charts_paint, &charts);
  lks_assert_contains (texts->str, "|Baseline|30.00 ms|");
  lks_assert_contains (texts->str, "|+10.00 ms|");
  lks_assert_contains (texts->str, "|Candidate|40.00 ms|");

  /* The slower step lies higher. */
  g_assert_true (lks_summary_charts_locate (&charts, 3, WIDTH, HEIGHT, &area));
  g_assert_cmpfloat (find (grey, area).height, >, 0);
  g_assert_cmpfloat (find (palette->slower, area).y + 50, <, find (grey, area).y);

  /* The change starts where the baseline ends, and is a third as long. */
  g_assert_true (lks_summary_charts_locate (&charts, 6, WIDTH, HEIGHT, &area));
  before = find (grey, area);
  g_assert_true (lks_summary_charts_locate (&charts, 7, WIDTH, HEIGHT, &area));
  change = find (palette->slower, area);
  g_assert_cmpfloat_with_epsilon (change.x, before.x + before.width, 2);
  g_assert_cmpfloat_with_epsilon (change.width, before.width / 3, 2);
}

static void
test_histogram (void)
{
  g_autoptr (LksComparison) comparison = compare_traces ();
  GPtrArray *groups = lks_comparison_get_report (comparison)->kernels->groups;

  for (int i = 0; i < 2; i++)
    {
      cairo_rectangle_t whole = { 0, 0, WIDTH, HEIGHT }, before, after;

      draw (lks_histogram_paint, groups->pdata[i]);
      before = find (palette->statuses[LKS_STATUS_SAME], whole);
      after = find (i == 0 ? palette->slower : palette->faster, whole);
      g_assert_cmpfloat (before.height, >, HEIGHT / 3.0);
      g_assert_cmpfloat (after.height, ==, before.height);
      g_assert_cmpfloat (before.y + before.height, <, after.y);
      g_assert_cmpfloat ((after.x - before.x) * (i == 0 ? 1 : -1), >, WIDTH * 0.8);
    }
  lks_assert_contains (texts->str, "|9.800 ms|15.10 ms|20.40 ms|");
}

static void
test_flame (void)
{
  g_autoptr (LksComparison) comparison = compare_traces ();
  g_autoptr (LksCallTree) tree =
      lks_call_tree_new (lks_comparison_get_report (comparison), (LksCallOptions){ 0 });
  LksFlameView view = { .tree = tree, .length = 1 };
  double y = LKS_FLAME_ROW_HEIGHT, border = WIDTH * 40 / 70.0;

  /* Both runs spend 40 ms in the first and 30 in the second. */
  draw (lks_flame_view_paint, &view);
  lks_assert_contains (texts->str, "|+20.00 ms|grows|");
  lks_assert_contains (texts->str, "|−10.00 ms|shrinks|");
  g_assert_cmpint (get_warmth (1, y), >, 0);
  g_assert_cmpint (get_warmth (border - 3, y), >, 0);
  g_assert_cmpint (get_warmth (border + 2, y), <, 0);
  g_assert_cmpint (get_warmth (WIDTH - 3, y), <, 0);

  view.selected = lks_flame_view_find (&view, WIDTH, border + 2, y);
  g_assert_cmpstr (view.selected->name, ==, "shrinks");
  draw (lks_flame_view_paint, &view);
  g_assert_cmphex (get_pixel (border + 50, y), ==, palette->text);
  g_assert_cmpint (get_warmth (border - 50, y), >, 0);
}

static void
test_bars (void)
{
  g_autoptr (LksComparison) comparison = compare_clusters ();
  g_autoptr (LksTable) table = lks_durations_table_new (lks_comparison_get_report (comparison));
  LksBarChart chart = { table, "rank", "elapse", NULL, NULL };
  cairo_rectangle_t area = ABOVE_LEGEND;
  LksRow row;
  const LksCell *cell = &row.cells[lks_table_find_field (table, "elapse")];

  draw (lks_bar_chart_paint, &chart);
  lks_assert_contains (texts->str, "|0|1|2|3|4|5|6|7|");

  for (area.width = WIDTH; lks_bar_chart_pick (&chart, WIDTH, area.width) != 0;)
    area.width--;
  lks_table_get_row (table, 0, &row);
  g_assert_cmpfloat (find (palette->statuses[LKS_STATUS_SAME], area).x, <,
                     find (palette->slower, area).x);
  g_assert_cmpfloat_with_epsilon (find (palette->statuses[LKS_STATUS_SAME], area).height,
                                  find (palette->slower, area).height *
                                      cell->numbers[LKS_BASELINE] / cell->numbers[LKS_CANDIDATE],
                                  2);
}

static void
test_heat_map (void)
{
  g_autoptr (LksComparison) comparison = compare_clusters ();
  LksQueryReport *report = lks_comparison_get_report (comparison);
  g_autoptr (LksTable) table = lks_matrix_table_new (report);
  LksHeatMap *map = lks_heat_map_new (table, report->query->measure);
  cairo_rectangle_t slow;
  LksRow row;

  /* Only one cell has the full colour, and it is in the last of the three grids. */
  draw (lks_heat_map_paint, map);
  slow = find (palette->slower, ABOVE_LEGEND);
  g_assert_cmpfloat (slow.x, >, WIDTH * 2 / 3.0);
  g_assert_cmpfloat (slow.width, <, WIDTH / 3.0 / 8);
  lks_table_get_row (
      table,
      lks_heat_map_pick (map, WIDTH, HEIGHT, slow.x + slow.width / 2, slow.y + slow.height / 2),
      &row);
  g_assert_cmpfloat (row.cells[lks_table_find_field (table, "source")].numbers[0], ==, 2);
  g_assert_cmpfloat (row.cells[lks_table_find_field (table, "destination")].numbers[0], ==, 3);
  lks_assert_contains (texts->str, "|Change, GB/s|");
  lks_heat_map_free (map);
}

static void
test_memory (void)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_make_snapshot ("a.pickle", "--steps 1"),
                        lks_test_make_snapshot ("b.pickle", "--steps 1 --size 20"));
  const LksMemoryPair *pair =
      lks_comparison_get_results (comparison)->report->memory->pairs->pdata[0];
  g_autoptr (LksMemoryAxis) axis = lks_memory_axis_new (pair, LKS_AXIS_STEPS);
  LksMemoryView view = lks_memory_view_fit (pair, axis);
  double x = lks_memory_view_get_x (
      &view, WIDTH,
      lks_memory_axis_get_position (axis, LKS_CANDIDATE, pair->sides[LKS_CANDIDATE]->peak.time));
  cairo_rectangle_t dot;

  draw (lks_memory_view_paint, &view);
  lks_assert_contains (texts->str, "|Peak 188.7 MB|");
  lks_assert_contains (texts->str, "|Peak 146.8 MB|");

  /* The candidate's dot is on its peak, and the area under its curve is shaded. */
  dot = find (palette->statuses[LKS_STATUS_CHANGED], ABOVE_LEGEND);
  g_assert_cmpfloat_with_epsilon (dot.x + dot.width / 2, x, 2);
  g_assert_cmpuint (
      count (palette->background, (cairo_rectangle_t){ x + 2, dot.y + 10, 1, HEIGHT / 2.0 }), ==,
      0);
  g_assert_cmpuint (
      count (palette->background, (cairo_rectangle_t){ WIDTH - 30, dot.y + 10, 1, 100 }), >, 80);
}

static void
test_graph (void)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_write ("a.dot", "digraph { first -> gone; first -> kept }"),
                        lks_test_write ("b.dot", "digraph { first -> kept; kept -> new }"));
  LksDiff *diff = lks_comparison_get_diff (comparison);
  g_autoptr (LksScene) scene =
      lks_layout (diff, ((LksGraphPair *) diff->graphs->pdata[0])->diff,
                  &(LksFoldOptions){ .context = 1 }, LKS_LAYOUT_TIMEOUT_MS, NULL, NULL);
  LksGraphView view = { .scene = scene, .width = WIDTH, .height = HEIGHT, .selected = LKS_NONE };
  cairo_rectangle_t left = ABOVE_LEGEND, right = ABOVE_LEGEND;
  LksBox all = { 0, 0, scene->width, scene->height };

  lks_graph_view_fit (&view, all, 2);
  draw (lks_graph_view_paint, &view);
  lks_assert_contains (texts->str, "|gone|");
  lks_assert_contains (texts->str, "|new|");
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_ADDED], ABOVE_LEGEND), >, 100);
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_REMOVED], ABOVE_LEGEND), >, 100);
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_CHANGED], ABOVE_LEGEND), ==, 0);

  /* Side by side, each pane has only its own nodes. */
  view.is_split = TRUE;
  lks_graph_view_fit (&view, all, 2);
  draw (lks_graph_view_paint, &view);
  left.width = right.width = right.x = WIDTH / 2.0;
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_REMOVED], left), >, 100);
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_ADDED], left), ==, 0);
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_ADDED], right), >, 100);
  g_assert_cmpuint (count (palette->statuses[LKS_STATUS_REMOVED], right), ==, 0);
}

static LksTimelineView
view_timeline (const LksQueryReport *report, GArray *rows, GArray *open)
{
  LksTimelineView view = { .report = report,
                           .rows = rows,
                           .open = open,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .selected = LKS_NONE,
                           .hovered = LKS_NONE,
                           .measured = LKS_SPAN_UNKNOWN };

  lks_timeline_view_fit (&view);
  return view;
}

/* Of the plot's columns, those in which a lane is not empty. */
static guint
count_columns (const LksTimelineView *view, guint row, LksSide side)
{
  double top, height;
  guint n = 0;

  lks_timeline_view_place_lane (view, row, side, &top, &height);
  for (int x = LKS_TIMELINE_GUTTER; x < WIDTH; x++)
    n += get_warmth (x, top + height / 2) > 15;
  return n;
}

static void
test_collectives (void)
{
  g_autoptr (LksComparison) comparison = compare_clusters ();
  const LksQueryReport *report = lks_comparison_get_report (comparison);
  g_autoptr (GArray) rows = lks_timeline_list_rows (report, FALSE);
  LksTimelineView view = view_timeline (report, rows, NULL);

  /* The ranks that wait for rank 5 have longer collectives, which are orange in the candidate. */
  draw (lks_timeline_view_paint, &view);
  lks_assert_contains (texts->str, "|base|cand|late|Rank 6");
  g_assert_cmpuint (count_columns (&view, 0, LKS_BASELINE), ==, 0);
  g_assert_cmpuint (count_columns (&view, 0, LKS_CANDIDATE), >, 50);
}

static void
test_thin_lanes (void)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_make_profile ("a", "--ranks 64 --steps 1"),
                        lks_test_make_profile ("b", "--ranks 64 --steps 1 --late-rank 5"));
  const LksQueryReport *report = lks_comparison_get_report (comparison);
  g_autoptr (GArray) rows = lks_timeline_list_rows (report, FALSE);
  LksTimelineView view = view_timeline (report, rows, NULL);

  view.is_compact = TRUE;
  lks_timeline_view_fit (&view);
  draw (lks_timeline_view_paint, &view);
  g_assert_cmpuint (count_columns (&view, 60, LKS_CANDIDATE), >, 50);
}

static LksQueryReport *
open_any_rank (LksComparison *comparison)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  LksRun *const *runs = lks_comparison_get_diff (comparison)->runs;

  query->expanded_rank = LKS_OPEN_ANY_RANK;
  query->alignment = LKS_ALIGN_STEP_START;
  return lks_test_report (runs[LKS_BASELINE], runs[LKS_CANDIDATE], query);
}

static void
test_open_rank (void)
{
  g_autoptr (LksComparison) comparison = compare_traces ();
  g_autoptr (LksQueryReport) report = open_any_rank (comparison);
  g_autoptr (GArray) rows = lks_timeline_list_rows (report, FALSE);
  g_autoptr (GArray) open = lks_array_new (sizeof (LksOpenRank));
  g_autoptr (LksTracks) tracks = lks_tracks_new (report, 0, NULL);
  LksTimelineView view;
  guint n_lost = 0, n_gained = 0;
  double y;

  ((LksOpenRank *) lks_array_grow (open))->tracks = tracks;
  view = view_timeline (report, rows, open);
  draw (lks_timeline_view_paint, &view);
  lks_assert_contains (texts->str, "grows_kernel");
  lks_assert_contains (texts->str, "shrinks_kernel");

  /* At the candidate's edge of the ribbons, three times as much is lost as is gained. */
  y = lks_timeline_view_get_lane_top (&view, lks_timeline_view_get_open (&view, 0), 1) - 2;
  for (int x = LKS_TIMELINE_GUTTER; x < WIDTH; x++)
    {
      n_lost += get_warmth (x, y) > 15;
      n_gained += get_warmth (x, y) < -15;
    }
  g_assert_cmpfloat_with_epsilon ((double) n_lost / n_gained, 3, 0.5);
}

int
main (int argc, char **argv)
{
  g_setenv ("LOCKSTEP_LAYOUT_HELPER", TEST_PROGRAMS "/lockstep-layout", TRUE);
  lks_test_init (&argc, &argv);
  palette = lks_palette_get (FALSE);
  texts = g_string_new (NULL);
  g_test_add_func ("/drawings/summary", test_summary);
  g_test_add_func ("/drawings/histogram", test_histogram);
  g_test_add_func ("/drawings/flame", test_flame);
  g_test_add_func ("/drawings/bars", test_bars);
  g_test_add_func ("/drawings/heat-map", test_heat_map);
  g_test_add_func ("/drawings/memory", test_memory);
  g_test_add_func ("/drawings/graph", test_graph);
  g_test_add_func ("/drawings/collectives", test_collectives);
  g_test_add_func ("/drawings/thin-lanes", test_thin_lanes);
  g_test_add_func ("/drawings/open-rank", test_open_rank);
  return g_test_run ();
}
