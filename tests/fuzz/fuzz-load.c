/* A libFuzzer target. Each input is loaded as a file called $LOCKSTEP_FUZZ_NAME, and compared with
 * the file $LOCKSTEP_FUZZ_OTHER all the way to a report. See build-aux/fuzz.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/lks-report.h"
#include "formats/lks-load.h"

#include <fcntl.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static void
compare (LksRun *baseline, LksRun *candidate)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksResults) results = NULL;

  query->expanded_rank = 0;
  results =
      lks_results_new ((LksRun *const[]){ baseline, candidate }, query, NULL, FALSE, NULL, NULL);
  g_string_free (lks_report_to_json (results), TRUE);
  g_string_free (lks_report_to_prose (results, LKS_PROSE_MARKDOWN), TRUE);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  static LksRun *other;
  const char *path = g_getenv ("LOCKSTEP_FUZZ_NAME");
  int fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  g_autoptr (LksRun) run = NULL;

  if (other == NULL)
    {
      g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
      other = lks_load (g_getenv ("LOCKSTEP_FUZZ_OTHER"), NULL, NULL, NULL);
    }
  if (write (fd, data, size) != (gssize) size || close (fd) != 0)
    g_error ("Cannot write %s", path);
  run = lks_load (path, NULL, NULL, NULL);
  if (run != NULL)
    compare (size % 2 == 0 ? other : run, size % 2 == 0 ? run : other);
  return 0;
}
