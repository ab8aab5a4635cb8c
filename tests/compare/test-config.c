/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-delta.h"

#include "export/lks-config-phrases.h"
#include "support/lks-test.h"

#define PANEL(title, metrics)                                                                      \
  "Panel Config:\n  id: 100\n  title: " title                                                      \
  "\n  data source:\n  - metric_table:\n      id: 101\n      metric:\n" metrics
#define METRIC(name, fields) "        " name ": {" fields "}\n"

static const char *
list_changes (const char *baseline, const char *candidate)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_path (baseline), lks_test_path (candidate));
  g_autoptr (GPtrArray) changes =
      lks_config_node_list_changes (lks_comparison_get_diff (comparison)->config);
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH_POINTER (LksConfigNode, node, changes)
    {
      g_string_append_printf (text, "%s %s", node->key,
                              node->nuance != LKS_NUANCE_NONE
                                  ? lks_nuance_to_string (node->nuance)
                                  : lks_status_to_string (node->status));
      if (node->kind == LKS_CONFIG_SETTING && node->texts[LKS_CANDIDATE] != NULL)
        g_string_append_printf (text, " %s",
                                lks_test_keep (lks_phrase_config_value (node, LKS_CANDIDATE)));
      g_string_append_c (text, '|');
    }
  return lks_test_keep (g_string_free (text, FALSE));
}

static void
test_panels (void)
{
  lks_test_write ("a/old.yaml",
                  PANEL ("One", METRIC ("Same", "n: 100") METRIC ("Spaced", "avg: a+b, tips: x")
                                    METRIC ("Old Name", "avg: AVG(SQ_WAVES / TOTAL)")));
  lks_test_write ("b/new.yaml",
                  PANEL ("Two", METRIC ("Same", "n: 100.0") METRIC ("Spaced", "avg: a + b")
                                    METRIC ("New Name", "avg: AVG(SQ_WAVES / TOTAL)")));

  lks_assert_contains (list_changes ("a", "b"), "title changed|");
  lks_assert_contains (list_changes ("a", "b"), "avg spacing|tips removed|New Name renamed|");
  g_assert_null (strstr (list_changes ("a", "b"), "n changed"));
}

static void
test_ranks_fold (void)
{
  for (int rank = 0; rank < 4; rank++)
    LKS_FOR_EACH_SIDE (side)
      lks_test_write (
          lks_test_keep (g_strdup_printf ("%c/r%d/profiler_info_%d.json", "ab"[side], rank, rank)),
          lks_test_keep (g_strdup_printf (
              "{'level': %d, 'buffer': %d, 'pid': %d, 'startTime': %d, 'timeout': %d}", side,
              side == LKS_CANDIDATE && rank == 3 ? 400 : 200, 7 * rank + side, side, side)));

  g_assert_cmpstr (
      list_changes ("a", "b"), ==,
      "level changed 1|buffer changed 200 (ranks 0–2); 400 (rank 3)|timeout changed 1|");

  lks_test_write ("c/config.json", "{'batch': 8}");
  lks_test_write ("d/config.json", "{'batch': '8'}");
  g_assert_cmpstr (list_changes ("c", "d"), ==, "batch changed \"8\"|");
}

static void
test_folders_named_after_the_time (void)
{
  lks_test_write ("a/PROF_0900/host/config.json", "{'device': 64, 'mode': 1, 'upTime': 5}");
  lks_test_write ("a/PROF_0900/npu/config.json", "{'device': 0, 'mode': 2, 'upTime': 5}");
  lks_test_write ("b/PROF_1000/host/config.json", "{'device': 64, 'mode': 2, 'upTime': 9}");
  lks_test_write ("b/PROF_1000/npu/config.json", "{'device': 0, 'mode': 1, 'upTime': 9}");

  g_assert_cmpstr (list_changes ("a", "b"), ==,
                   "mode changed 2 (PROF_1000/host/config.json); 1 (PROF_1000/npu/config.json)|");
}

static void
test_sysinfo_and_ini (void)
{
  lks_test_write ("a/sysinfo.csv", "gpu_arch,cu_per_gpu,timestamp,vbios\ngfx942,304,Monday,\n");
  lks_test_write ("b/sysinfo.csv", "CU_per_GPU;GPU_Arch;timestamp;\r\n304;gfx950;Tuesday;\r\n");
  lks_test_write ("a/train.ini", "# a=1\n[data]\nbatch = 8\n");
  lks_test_write ("b/train.ini", "# a=2\n[data]\nbatch=16\n");
  lks_test_write ("b/broken.yaml", "a: [\n");

  g_assert_cmpstr (list_changes ("a", "b"), ==, "gpu_arch changed gfx950|batch changed 16|");
}

static void
test_secrets (void)
{
  LksOutcome outcomes[3];

  lks_test_write (
      "a/job.env",
      "export HF_TOKEN=hunter1\nMAX_TOKENS=1\nCMD=\"run --api-key hunter1 -v\"\nURL=x\n");
  lks_test_write (
      "b/job.env",
      "export HF_TOKEN=hunter2\nMAX_TOKENS=2\nCMD=\"run --api-key hunter2 -v\"\nURL=db://me:hunter3@db\n");
  lks_test_write (
      "b/more.yaml",
      "credentials: {user: hunter4}\nargv: [--password, hunter5]\nlist: [{apiKey: hunter6}]\n");
  g_assert_cmpstr (
      list_changes ("a", "b"), ==,
      "HF_TOKEN changed ••••••••|MAX_TOKENS changed 2|CMD changed run --api-key •••••••• -v|URL changed db://me:••••••••@db|more.yaml added|");

  outcomes[0] = lks_test_run_cli ("diff", lks_test_path ("a"), lks_test_path ("b"), NULL);
  outcomes[1] =
      lks_test_run_cli ("diff", lks_test_path ("a"), lks_test_path ("b"), "--format=json", NULL);
  outcomes[2] =
      lks_test_run_cli ("table", "config", lks_test_path ("a"), lks_test_path ("b"), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (outcomes); i++)
    {
      lks_assert_contains (outcomes[i].out, "HF_TOKEN");
      g_assert_null (strstr (outcomes[i].out, "hunter"));
    }

  lks_test_write ("a/more.yaml", "x: 1\n");
  g_assert_null (strstr (
      lks_test_run_cli ("diff", lks_test_path ("a"), lks_test_path ("b"), "--format=json", NULL)
          .out,
      "hunter"));
}

static LksOutcome
run_on (const char *command,
        const char *first,
        const char *second,
        const char *third,
        const char *option)
{
  return lks_test_run_cli (command, lks_test_path (first), lks_test_path (second),
                           lks_test_path (third), option, NULL);
}

static void
test_delta (void)
{
  LksOutcome outcome;

  lks_test_write ("a/p.yaml",
                  PANEL ("One", METRIC ("Gone", "n: 1") METRIC ("Kept", "n: 1, tips: x")));
  lks_test_write (
      "b/p.yaml",
      PANEL (
          "One",
          METRIC (
              "Kept",
              "n: True")) "        New:\n          text: |\n            two\n            lines\n          none: null\n");
  lks_test_write ("b/other.yaml", "x: 1\n");
  outcome = run_on ("config-delta", "a", "b", "new/delta.yaml", NULL);

  g_assert_cmpint (outcome.status, ==, 0);
  lks_assert_contains (outcome.err, "p.yaml: fields or attributes removed: 1;");
  lks_assert_contains (outcome.err, "other.yaml: not a panel");
#define ENTRY "- Panel Config:\n    id: 100\n  metric_table:\n    id: 101\n    metrics:\n"
  g_assert_cmpstr (
      lks_test_read (lks_test_path ("new/delta.yaml")), ==,
      "Addition:\n" ENTRY
      "    - New:\n        text: |\n          two\n          lines\n        none:\nDeletion:\n" ENTRY
      "    - Gone:\n");
  g_assert_cmpint (run_on ("config-delta", "a", "missing", "x.yaml", NULL).status, ==, 2);
  g_assert_cmpint (run_on ("config-delta", "a", "b", "a/p.yaml", NULL).status, ==, 2);
}

static void
test_apply (void)
{
  static const char *const refusals[][2] = {
    { "Deletion:\n- Panel Config: {id: 100}\n  metric_table: {id: 101, metrics: [Absent: ]}\n",
      "Line 3: Deletion in panel 100: “Absent” is not in the base" },
    { "Addition:\n- Panel Config: {id: 100}\n  metric_table: {id: 101, metrics: [Kept: {}]}\n",
      "“Kept” is in the base already" },
    { "Addition:\n- Panel Config: {id: 7}\n", "panel 7" },
    { "Lockstep: {version: 1, files: {add: {../escape.yaml: {Panel Config: {}}}}}\n",
      "not a panel file within" },
    { "Lockstep: {version: 1, files: {remove: [q.yaml]}}\n", "“q.yaml”" },
    { "Lockstep: {version: 2}\n", "newer" },
    { "name: value\n", "Expected a delta" },
    { "Addition: [\n", "Not valid YAML" },
  };

  lks_test_write ("a/p.yaml", PANEL ("One", METRIC ("Kept", "n: 1")));
  lks_test_write ("a/notes.txt", "notes");
  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      lks_test_write ("delta.yaml", refusals[i][0]);
      lks_assert_contains (run_on ("config-apply", "a", "delta.yaml", "out", NULL).err,
                           refusals[i][1]);
      g_assert_false (g_file_test (lks_test_path ("out"), G_FILE_TEST_EXISTS));
    }

  /* The first generation. */
  lks_test_write (
      "delta.yaml",
      "Deletion: []\nModification:\n- Panel Config: {id: 100, title: One}\n  metric_tables:\n  - metric_table: {id: 101, metrics: [Kept: {n: 2}]}\n");
  lks_test_write ("b/p.yaml", PANEL ("One", METRIC ("Kept", "n: 2")));
  g_assert_cmpint (run_on ("config-apply", "a", "delta.yaml", "out", NULL).status, ==, 0);
  g_assert_cmpstr (list_changes ("b", "out"), ==, "");
  g_assert_cmpstr (lks_test_read (lks_test_path ("out/notes.txt")), ==, "notes");
  g_assert_cmpint (run_on ("config-apply", "a", "delta.yaml", "b", NULL).status, ==, 2);
}

/* Some tables, metrics or fields, by @depth, in a random order. */
static void
append_some (GString *yaml, GRand *random, int depth)
{
  static const char *const values[] = { "1",
                                        "1.0",
                                        "a + b",
                                        "\"x: \\t y\\n\"",
                                        "",
                                        "[1, {k: ~}]",
                                        "\"# no\"",
                                        "|\n              a\n\n               b",
                                        ">-\n              a\n              b" };

  for (int i = 0, start = g_rand_int_range (random, 0, 4); i < 4; i++)
    {
      int number = (start + i) % 4;

      if (g_rand_int_range (random, 0, 4) == 0)
        continue;
      if (depth == 0)
        g_string_append_printf (yaml, "  - %s:\n      id: %d\n      title: T%d\n      metric:\n",
                                number == 3 ? "raw_csv_table" : "metric_table",
                                g_rand_int_range (random, 0, 9) > 0 ? number : 0,
                                g_rand_boolean (random));
      else if (depth == 1)
        g_string_append_printf (yaml, "        Metric %d:\n", number);
      else
        g_string_append_printf (yaml, "          field%d: %s\n", number,
                                values[g_rand_int_range (random, 0, G_N_ELEMENTS (values))]);
      if (depth < 2)
        append_some (yaml, random, depth + 1);
    }
}

static void
write_random_panels (const char *folder, GRand *random)
{
  for (int i = 0, n = g_rand_int_range (random, 1, 4); i < n; i++)
    {
      g_autoptr (GString) yaml = g_string_new (NULL);

      g_string_printf (
          yaml,
          "Panel Config:\n  id: %d\n  metrics_description:\n    D%d: text %d\n  data source:\n",
          100 * i, g_rand_boolean (random), g_rand_boolean (random));
      append_some (yaml, random, 0);
      lks_test_write (lks_test_keep (g_strdup_printf ("%s/%d_%d.yaml", folder, i,
                                                      g_rand_int_range (random, 0, 5) == 0)),
                      yaml->str);
    }
}

static LksTree *
load_folder (const char *name)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_path (name));

  return lks_delta_list_folder (run, ".", NULL);
}

static void
test_complete_delta_leaves_nothing (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (int i = 0; i < 60; i++)
    {
      g_autofree char *base = g_strdup_printf ("base%d", i);
      g_autofree char *target = g_strdup_printf ("new%d", i);
      g_autofree char *out = g_strdup_printf ("out%d", i);
      g_autoptr (LksTree) expected = NULL;
      g_autoptr (LksTree) result = NULL;

      write_random_panels (base, random);
      write_random_panels (target, random);
      g_assert_cmpint (run_on ("config-delta", base, target, "delta.yaml", "--complete").status, ==,
                       0);
      g_assert_cmpint (run_on ("config-apply", base, "delta.yaml", out, NULL).status, ==, 0);

      expected = load_folder (target);
      result = load_folder (out);
      g_assert_true (lks_tree_equal (expected, result));
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/config/panels", test_panels);
  g_test_add_func ("/config/ranks-fold", test_ranks_fold);
  g_test_add_func ("/config/folders-named-after-the-time", test_folders_named_after_the_time);
  g_test_add_func ("/config/sysinfo-and-ini", test_sysinfo_and_ini);
  g_test_add_func ("/config/secrets", test_secrets);
  g_test_add_func ("/config/delta", test_delta);
  g_test_add_func ("/config/apply", test_apply);
  g_test_add_func ("/config/complete-delta-leaves-nothing", test_complete_delta_leaves_nothing);

  return g_test_run ();
}
