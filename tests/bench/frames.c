/* Prints the 95th percentile, in milliseconds, of the processor time to paint the timeline at any
 * zoom. With --open, every rank shows its streams and threads, the zoom goes down to single
 * events, and their number is printed too.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "render/lks-timeline-view.h"
#include "support/lks-test.h"

#define WIDTH 1080
#define HEIGHT 480
#define CLOSEST_SPAN_NS 1e4
#define N_FRAMES 400
#define PERCENTILE_95 380

static int
compare_times (const void *a, const void *b)
{
  return LKS_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* In microseconds. */
static gint64
get_processor_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

static guint
count_events (GPtrArray *open)
{
  guint count = 0;

  LKS_FOR_EACH_POINTER (LksTracks, tracks, open)
    LKS_FOR_EACH (LksTrackLane, lane, tracks->lanes)
      LKS_FOR_EACH_POINTER (GArray, row, lane->rows)
        count += row->len;
  return count;
}

int
main (int argc, char **argv)
{
  gboolean opens_rank = argc == 4 && strcmp (argv[3], "--open") == 0;
  g_autoptr (LksComparison) comparison =
      argc == 3 || opens_rank ? lks_test_compare (argv[1], argv[2]) : NULL;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GArray) rows = NULL;
  g_autoptr (GArray) open = lks_array_new (sizeof (LksOpenRank));
  g_autoptr (GPtrArray) tracks = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_tracks_unref);
  g_autoptr (LksQuery) query = lks_query_new ();
  LksTimelineView view = { .width = WIDTH,
                           .height = HEIGHT,
                           .open = open,
                           .selected = LKS_NONE,
                           .hovered = LKS_NONE,
                           .measured = LKS_SPAN_UNKNOWN };
  cairo_surface_t *surface;
  cairo_t *cr;
  gint64 times[N_FRAMES];

  if (comparison == NULL)
    {
      g_printerr ("Usage: frames BASELINE CANDIDATE [--open]\n");
      return 2;
    }
  surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cr = cairo_create (surface);
  if (opens_rank)
    {
      query->expanded_rank = LKS_OPEN_ANY_RANK;
      query->alignment = LKS_ALIGN_STEP_START;
      lks_selection_set_query (lks_comparison_get_selection (comparison), query);
      lks_comparison_wait (comparison);
    }
  view.report = lks_comparison_get_report (comparison);
  view.rows = rows = lks_timeline_list_rows (view.report, FALSE);
  for (guint i = 0; opens_rank && i < rows->len; i++)
    {
      g_ptr_array_add (tracks, lks_tracks_new (lks_comparison_get_report (comparison),
                                               *LKS_AT (rows, guint32, i), NULL));
      ((LksOpenRank *) lks_array_grow (open))->tracks = tracks->pdata[i];
    }
  for (int i = 0; i < N_FRAMES; i++)
    {
      view.is_compact = i % 2 == 0;
      lks_timeline_view_fit (&view);
      lks_timeline_view_zoom (
          &view, pow (opens_rank ? view.span / CLOSEST_SPAN_NS : 1e4, g_rand_double (random)),
          g_rand_double_range (random, 0, WIDTH));
      times[i] = -get_processor_time ();
      lks_paint (cr, WIDTH, HEIGHT, 1, lks_palette_get (FALSE), NULL, lks_timeline_view_paint,
                 &view);
      times[i] += get_processor_time ();
    }
  qsort (times, N_FRAMES, sizeof *times, compare_times);
  g_print ("%.2f\n", (double) times[PERCENTILE_95] / 1000);
  if (opens_rank)
    g_print ("%u\n", count_events (tracks));
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return 0;
}
