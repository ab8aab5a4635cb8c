/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "support/lks-test.h"

static LksTree *
first_diff (const char *baseline, const char *candidate, int status)
{
  LksOutcome outcome = lks_test_run_cli ("first-diff", "--format=json", lks_test_sample (baseline),
                                         lks_test_sample (candidate), NULL);

  g_assert_cmpint (outcome.status, ==, status);
  return lks_test_parse_json (outcome.out);
}

static void
check (const char *baseline,
       const char *candidate,
       const char *where,
       const char *before,
       const char *after)
{
  g_autoptr (LksTree) report = first_diff (baseline, candidate, 1);

  lks_assert_at (report, "divergences/0/where", where);
  lks_assert_at (report, "divergences/0/baseline", before);
  lks_assert_at (report, "divergences/0/candidate", after);
}

static void
test_recordings (void)
{
  g_autoptr (LksTree) same = NULL;
  g_autoptr (LksTree) cut = NULL;

  if (!HAVE_CAPNP)
    g_test_skip ("Needs Cap'n Proto");
  if (!HAVE_CAPNP || lks_test_skips_for_lack_of_samples ())
    return;
  same = first_diff ("recordings/baseline", "recordings/same", 0);
  lks_assert_at (
      same, "sources/0/candidate",
      "{records: 24, sessions: 12, decisions: 12, dispatch: 36, allocs: 36, slots: 72, sharedResources: 36, pend: 24, hostReasons: 12}");
  check ("recordings/baseline", "recordings/host-changed",
         "session 7, decisions[2].body.dispatch.alloc.allocs[1].host", "node07", "node42");
  check ("recordings/baseline", "recordings/reason-changed",
         "session 4, decisions[3].body.pend.reason.hostReasons[0]", "no free slots",
         "not enough memory");
  check ("recordings/baseline", "recordings/policy-changed", "header, schedPolicy", "fairshare",
         "fifo");
  check ("recordings/baseline", "recordings/extra-session",
         "message 25 (JobSubmitted) after session 11", "null", "ts 2200, jobid 560, queue normal");
  cut = first_diff ("recordings/baseline", "recordings/truncated", 2);
  lks_assert_at (cut, "sources/0/equal", "false");
  lks_assert_contains (lks_test_text_at (cut, "sources/0/notes"), "session 10");
}

static void
test_collectives (void)
{
  if (lks_test_skips_for_lack_of_samples ())
    return;
  lks_tree_free (first_diff ("pytorch/gloo_4rank/base", "pytorch/gloo_4rank/base_repeat", 0));
  check ("pytorch/gloo_4rank/base", "pytorch/gloo_4rank/extra_op", "step 5, collective 4", "null",
         "broadcast float32 16.384 kB in group 0-3");
}

static void
test_flight_recorder (void)
{
  static const char *const forms[] = { "", "/rank_1", "/rank_1.json" };

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    check (lks_test_keep (g_strconcat ("pytorch/flight_recorder_gloo/base", forms[i], NULL)),
           lks_test_keep (g_strconcat ("pytorch/flight_recorder_gloo/extra_op", forms[i], NULL)),
           "group 0, sequence 17", "all-reduce float32 [[263168]]", "broadcast float32 [[4096]]");
  lks_assert_contains (
      lks_test_run_cli ("show", lks_test_sample ("pytorch/flight_recorder_nccl/lock_gil_1st"), NULL)
          .out,
      "group 72, sequence 45265: ranks 9, 14 never entered the all-to-all");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/samples/divergence/recordings", test_recordings);
  g_test_add_func ("/samples/divergence/collectives", test_collectives);
  g_test_add_func ("/samples/divergence/flight-recorder", test_flight_recorder);

  return g_test_run ();
}
