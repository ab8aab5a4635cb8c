/* Does what the window does between a drop and its first graph: read, match, fold, lay out, paint.
 *
 * SPDX-License-Identifier: MIT

 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-output.h"
#include "layout/lks-layout.h"
#include "render/lks-graph-view.h"
#include "render/lks-image.h"
#include "support/lks-test.h"

int
main (int argc, char **argv)
{
  g_autoptr (LksComparison) comparison = NULL;
  g_autoptr (LksScene) scene = NULL;
  g_autoptr (GBytes) image = NULL;
  g_autoptr (GError) error = NULL;
  LksFoldOptions options = { .context = 2, .shows_mappings = TRUE };
  LksGraphView view = { .selected = LKS_NONE };
  LksDiff *diff;

  if (argc != 4)
    {
      g_printerr ("Usage: first-picture BASELINE CANDIDATE OUT.png\n");
      return 2;
    }

  g_setenv ("LOCKSTEP_LAYOUT_HELPER", TEST_PROGRAMS "/lockstep-layout", FALSE);
  comparison = lks_test_compare (argv[1], argv[2]);
  diff = lks_comparison_get_diff (comparison);
  scene = lks_layout (diff, ((LksGraphPair *) diff->graphs->pdata[0])->diff, &options,
                      LKS_LAYOUT_TIMEOUT_MS, NULL, &error);
  g_assert_no_error (error);

  view.scene = scene;
  view = lks_graph_view_for_export (&view);
  image = lks_image_render (lks_image_format_from_suffix ("png"), view.width, view.height,
                            lks_graph_view_paint, &view, &error);
  g_assert_no_error (error);
  return !lks_output_write (argv[3], g_bytes_get_data (image, NULL), g_bytes_get_size (image),
                            NULL);
}
