/* Prints the processor time to paint a memory curve at any zoom, for two widths.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-memory-view.h"
#include "support/lks-test.h"

#include <math.h>
#include <time.h>

#define HEIGHT 300
#define N_FRAMES 200

static void
measure (const LksMemoryPair *pair, int width)
{
  g_autoptr (LksMemoryAxis) axis = lks_memory_axis_new (pair, LKS_AXIS_STEPS);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, HEIGHT);
  cairo_t *cr = cairo_create (surface);
  clock_t start = clock ();

  for (int i = 0; i < N_FRAMES; i++)
    {
      LksMemoryView view = lks_memory_view_fit (pair, axis);

      view.end = view.start + (view.end - view.start) / pow (10, i % 4);
      lks_paint (cr, width, HEIGHT, 1, lks_palette_get (FALSE), NULL, lks_memory_view_paint, &view);
    }
  g_print ("  a frame of %d pixels: %.2f ms\n", width,
           (double) (clock () - start) / CLOCKS_PER_SEC * 1000 / N_FRAMES);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}

int
main (int argc, char **argv)
{
  g_autoptr (LksComparison) comparison = argc == 2 ? lks_test_compare (argv[1], argv[1]) : NULL;

  if (comparison == NULL)
    {
      g_printerr ("Usage: memory-frames PROFILE\n");
      return 2;
    }
  for (int width = 1000; width <= 2000; width *= 2)
    measure (lks_comparison_get_results (comparison)->report->memory->pairs->pdata[0], width);
  return 0;
}
