/* Prints how long it takes to open the last rank of two runs, as the timeline does.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/timeline/lks-tracks.h"
#include "support/lks-test.h"

int
main (int argc, char **argv)
{
  g_autoptr (LksComparison) comparison = argc == 3 ? lks_test_compare (argv[1], argv[2]) : NULL;
  LksQueryReport *report;
  gint64 start;

  if (comparison == NULL)
    {
      g_printerr ("Usage: open-rank BASELINE CANDIDATE\n");
      return 2;
    }
  report = lks_comparison_get_report (comparison);
  start = g_get_monotonic_time ();
  lks_tracks_unref (lks_tracks_new (report, report->diff->ranks->len - 1, NULL));
  g_print ("Opening a rank of both sides: %.0f ms\n",
           (double) (g_get_monotonic_time () - start) / 1000);
  return 0;
}
