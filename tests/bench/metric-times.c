/* Prints the processor seconds that reading a workload takes, and then those of finding, reading
 * and evaluating all its panels.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/metrics/lks-metrics.h"
#include "formats/lks-load.h"

#include <time.h>

static double
get_seconds (void)
{
  return (double) clock () / CLOCKS_PER_SEC;
}

int
main (int argc, char **argv)
{
  g_autoptr (LksRun) run = argc == 3 ? lks_load (argv[1], NULL, NULL, NULL) : NULL;
  double read = get_seconds ();
  LksWorkload *workload =
      run != NULL ? lks_workload_new (run, LKS_WHOLE_WORKLOAD, NULL, argv[2], NULL, NULL) : NULL;
  LksMetrics *metrics;

  if (workload == NULL || workload->panels == NULL)
    {
      g_printerr ("Usage: metric-times WORKLOAD PANELS\n");
      return 2;
    }
  metrics = lks_metrics_new (workload, (LksMetricScope){ 0 }, NULL);
  g_print ("%f %f\n", read, get_seconds () - read);
  lks_metrics_free (metrics);
  lks_workload_unref (workload);
  return 0;
}
