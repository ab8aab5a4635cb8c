/* Prints the processor seconds from two compared runs to the picture of their step's kernels, with
 * those of Graphviz, and then how many nodes there are and how many are laid out.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/step-graph/lks-step-graph.h"
#include "layout/lks-layout.h"
#include "support/lks-test.h"

#include <sys/times.h>
#include <unistd.h>

static double
get_seconds (void)
{
  struct tms used;

  times (&used);
  return (double) (used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
         (double) sysconf (_SC_CLK_TCK);
}

int
main (int argc, char **argv)
{
  g_autoptr (LksComparison) comparison = argc == 3 ? lks_test_compare (argv[1], argv[2]) : NULL;
  g_autoptr (LksGraphPair) pair = NULL;
  g_autoptr (LksScene) scene = NULL;
  double start = get_seconds ();

  g_setenv ("LOCKSTEP_LAYOUT_HELPER", TEST_PROGRAMS "/lockstep-layout", FALSE);
  if (comparison != NULL)
    pair = lks_step_graph_new (lks_comparison_get_report (comparison)->time,
                               lks_comparison_get_report (comparison)->findings, TRUE, NULL);
  if (pair != NULL)
    scene = lks_layout (lks_comparison_get_diff (comparison), pair->diff,
                        &(LksFoldOptions){ .context = 2 }, LKS_LAYOUT_TIMEOUT_MS, NULL, NULL);
  if (scene == NULL)
    {
      g_printerr ("Usage: step-picture BASELINE CANDIDATE\n");
      return 2;
    }
  g_print ("%f %u %u\n", get_seconds () - start, pair->diff->nodes->len, scene->fold->nodes->len);
  return 0;
}
