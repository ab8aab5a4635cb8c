/* A run whose events stay in its digests gives the answers of one that is held in memory.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-shelf.h"
#include "support/lks-test.h"

#include <glib/gstdio.h>

static const char *
digest (const char *path)
{
  static int n_made;
  const char *output = lks_test_path (lks_test_keep (g_strdup_printf ("digests-%d", n_made++)));

  g_assert_cmpint (lks_test_run_cli ("digest", path, "-o", output, NULL).status, ==, 0);
  return output;
}

static const char *
make_digests (const char *name, const char *options)
{
  return digest (lks_test_make_profile (name, options));
}

static void
check_same_report (const char *before, const char *after, const char *option)
{
  LksOutcome held = lks_test_run_cli ("diff", before, after, "--format=json", option, NULL),
             shelved;

  g_setenv ("LOCKSTEP_MAX_EVENTS", "0", TRUE);
  shelved = lks_test_run_cli ("diff", before, after, "--format=json", option, NULL);
  g_unsetenv ("LOCKSTEP_MAX_EVENTS");
  g_assert_cmpint (held.status, ==, 0);
  g_assert_cmpstr (shelved.out, ==, held.out);
}

static void
test_same_report (void)
{
  const char *before = make_digests ("before", "--format kineto --ranks 3");
  const char *after = make_digests ("after", "--format kineto --ranks 3 --run 1 --late-rank 1");

  check_same_report (before, after, NULL);
  check_same_report (before, after, "--group-by=module");
  check_same_report (before, after, "--step-marker=Optimizer.step");
}

/* Repeats, steps that are inferred, and ranks with their events in several files. */
static void
test_samples (void)
{
  static const char *const pairs[][LKS_N_SIDES] = {
    { "planted/extra_sort", "planted/slow_tokenize" },
    { "pairs/loader_nosteps/baseline", "pairs/loader_nosteps/candidate" },
    { "ascend/cnn-ddp-text-level1", "ascend/cnn-ddp-text-level2" },
  };

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    check_same_report (digest (lks_test_sample (pairs[i][0])),
                       digest (lks_test_sample (pairs[i][1])), NULL);
}

static LksRun *
load_shelved (const char *path)
{
  LksRun *run;

  g_setenv ("LOCKSTEP_MAX_EVENTS", "0", TRUE);
  run = lks_test_load (path);
  g_unsetenv ("LOCKSTEP_MAX_EVENTS");
  return run;
}

static void
test_open_rank (void)
{
  const char *path = make_digests ("opened", "--format kineto --ranks 2 --late-rank 1");
  g_autoptr (LksRun) held = lks_test_load (path);
  g_autoptr (LksRun) shelved = load_shelved (path);
  g_autoptr (LksQueryReport) report = lks_test_report (held, shelved, NULL);
  g_autoptr (LksRankLedger) expected = lks_ledger_open_rank (report->time->ledgers[0], 1);
  g_autoptr (LksRankLedger) opened = lks_ledger_open_rank (report->time->ledgers[1], 1);
  guint n_events = expected->rank->host->len;

  g_assert_cmpuint (lks_run_get_rank (shelved, 1)->host->len, <, n_events / 10);
  g_assert_cmpmem (opened->places, opened->rank->host->len * sizeof (guint32), expected->places,
                   n_events * sizeof (guint32));
  g_assert_cmpmem (opened->segments->data, opened->segments->len * sizeof (LksSegment),
                   expected->segments->data, expected->segments->len * sizeof (LksSegment));
}

static void
test_digest_gone (void)
{
  const char *path = make_digests ("gone", "--format kineto --ranks 2");
  g_autoptr (LksRun) run = load_shelved (path);
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_rename (path, lks_test_path ("moved")));
  g_assert_null (lks_query_report_new ((LksRun *const[]){ run, NULL }, query, NULL, NULL, &error));
  lks_assert_contains (error->message, ".digest” has changed or gone");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/shelves/same-report", test_same_report);
  g_test_add_func ("/shelves/samples", test_samples);
  g_test_add_func ("/shelves/open-rank", test_open_rank);
  g_test_add_func ("/shelves/digest-gone", test_digest_gone);

  return g_test_run ();
}
