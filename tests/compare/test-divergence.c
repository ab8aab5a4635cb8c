/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "compare/divergence/lks-masks.h"
#include "compare/divergence/lks-stamps.h"
#include "export/lks-source-phrases.h"
#include "support/lks-test.h"

#define SCHEMA                                                                                     \
  "@0xd1a2b3c4d5e6f701;\nusing C = import \"/c.capnp\";\n$C.fieldgetset;\nstruct ReplayHeader { recordingStartWall @0 :UInt64; policy @1 :Text; }\nstruct Note { text @0 :Text; }\nstruct ReplaySession { round @0 :UInt64; moves @1 :List(Move); }\nstruct Move { union { go @0 :Text; stay @1 :Void; } }\n"

static const char *
explain_with (const char *option, const char *before, const char *after)
{
  LksOutcome outcome = lks_test_run_cli ("first-diff", option, before, after, NULL);

  return lks_test_keep (g_strdup_printf ("%d %s%s", outcome.status, outcome.out, outcome.err));
}

static const char *
explain (const char *suffix, const char *option, const char *before, const char *after)
{
  return explain_with (option,
                       lks_test_write (lks_test_keep (g_strconcat ("a", suffix, NULL)), before),
                       lks_test_write (lks_test_keep (g_strconcat ("b", suffix, NULL)), after));
}

static const char *
hide (const char *line)
{
  GString *text = g_string_new (line);

  lks_stamps_hide (text, NULL);
  return lks_test_keep (g_strdelimit (g_string_free (text, FALSE), "\x1f", '#'));
}

static void
test_stamps (void)
{
  static const char *const hidden[][2] = {
    { "2026-01-02T03:04:05.678+01:00 go", "# go" },
    { "[2026/01/02 03:04:05,678] go", "[#] go" },
    { "Fri Jan  2 03:04:05 host sshd[77]: go", "# host sshd[#]: go" },
    { "I0102 03:04:05.678901  4321 a.cc:9] go", "I# a.cc:9] go" },
    { "03:04:05 pid=12, PID: 7 tid 9", "# pid=#, PID: # tid #" },
    { "node:41:52 [3] NCCL INFO", "node:# [3] NCCL INFO" },
    { "1767323045.5 wall_time=1767323045000", "# wall_time=#" },
    { "object at 0x7f3a5c001d20, ptr=0x00c0ffee", "object at #, ptr=#" },
  };
  static const char *const kept[] = { "step 12 tick=1700000000 ts=1700000000",
                                      "sim time 00:01:05",
                                      "bytes=1500000000 flags=0x80000000",
                                      "hash 0x7f3a5c001d20 0xdeadbeef",
                                      "rapid 5 rank[3]: loss 0.25",
                                      "logical_time=1700000000" };

  for (gsize i = 0; i < G_N_ELEMENTS (hidden); i++)
    g_assert_cmpstr (hide (hidden[i][0]), ==, hidden[i][1]);
  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    g_assert_cmpstr (hide (kept[i]), ==, kept[i]);
}

static void
test_blanking (void)
{
  LksRules rules = { 0 };
  g_autoptr (LksMasks) masks = lks_masks_new (&rules, LKS_SYNTAX_LOG);

  g_assert_cmpstr (lks_test_keep (lks_masks_blank (masks, "10:00:05 pid=5 sent 5 jobs")), ==,
                   "         pid=  sent 5 jobs");
}

static void
test_text (void)
{
  const char *before = "10:00:00 start\n10:00:01 has 5 jobs\n",
             *after = "11:00:00 start\r\n11:00:01 has 6 jobs\r\n";

  lks_assert_contains (
      explain (".log", "--", before, after),
      "1 b.log: diverged, 1 difference\n  line 2: 10:00:01 has 5 jobs, 11:00:01 has 6 jobs\n");
  lks_assert_contains (
      explain (".log", "--ignore-pattern=\\d+ jobs", before, after),
      "0 b.log: equal\n  Compared: 2 lines\n  Ignored: wall-clock stamps, process ids, addresses, line ends, \\d+ jobs");
  lks_assert_contains (explain (".log", "--exact", before, after),
                       "line 1: 10:00:00 start, 11:00:00 start");
  lks_assert_contains (explain (".log", "--", "one\nthree\n", "one\ntwo\nthree\n"),
                       "1 difference\n  line 2: three, two");
  lks_assert_contains (explain (".log", "--", "one\n", "one"), "line 1: one\\n, one");
  lks_assert_contains (explain (".log", "--", "", ""), "Both recordings are empty");
  lks_assert_contains (explain (".log", "--ignore-pattern=(", "", ""),
                       "2 lockstep-cli first-diff: ");
  lks_assert_contains (explain (".dot", "--", "digraph { a }", "digraph { b }"),
                       "line 1: digraph { a }, digraph { b }");
}

/* Whatever is changed, the first difference is where cmp has it, and each isolated edit counts
 * once. */
static void
test_random_edits (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (6);

  for (int round = 0; round < 20; round++)
    {
      g_autoptr (GString) before = g_string_new (NULL);
      g_autoptr (GString) after = g_string_new (NULL);
      g_autoptr (LksComparison) comparison = NULL;
      const LksSource *source;
      int first = 0, n_edits = 0;

      for (int line = 1, n_lines = g_rand_int_range (random, 100, 20000); line <= n_lines; line++)
        {
          int edit = line % 3 == 0 && (g_rand_int_range (random, 0, 900) == 0 ||
                                       (n_edits == 0 && line + 3 > n_lines))
                         ? g_rand_int_range (random, 0, 3)
                         : -1;

          g_string_append_printf (before, "event %d\n", line);
          if (edit == 0 || edit == 1)
            g_string_append (after, "something else\n");
          if (edit <= 0)
            g_string_append_printf (after, "event %d\n", line);
          first = first == 0 && edit >= 0 ? line : first;
          n_edits += edit >= 0;
        }
      comparison = lks_test_compare (lks_test_write ("a.log", before->str),
                                     lks_test_write ("b.log", after->str));
      source = lks_comparison_get_divergence (comparison)->sources->pdata[0];
      g_assert_cmpstr (lks_test_keep (lks_phrase_place (source, lks_source_get_first (source))), ==,
                       lks_test_keep (g_strdup_printf ("line %d", first)));
      g_assert_cmpuint (source->differences->len, ==, n_edits);
    }
}

static void
test_bytes (void)
{
  g_autofree char *bytes = g_malloc0 (300000);
  const char *before = lks_test_write_bytes ("a.bin", bytes, 300000);

  lks_assert_contains (explain_with ("--", before, lks_test_write_bytes ("b.bin", bytes, 299990)),
                       "byte offset 299990");
  bytes[200003] = 1;
  lks_assert_contains (explain_with ("--", before, lks_test_write_bytes ("b.bin", bytes, 300000)),
                       "1 difference\n  byte offset 200003");
}

static void
test_json_lines (void)
{
  const char *before =
      "{\"t\": 1, \"job\": {\"hosts\": [\"a\", \"b\"], \"w\": 1.50}}\n{\"t\": 2}\n";
  const char *after =
      "{\"job\": {\"w\": 15e-1, \"hosts\": [\"a\", \"c\"]}, \"t\": 1}\n\n{\"t\": \"2\"}";

  lks_assert_contains (explain (".txt", "--", before, after),
                       "2 differences\n  line 1, job.hosts[1]: b, c");
  lks_assert_contains (explain (".txt", "--ignore=hosts", before, after), "line 2, t: 2, \"2\"");
  lks_assert_contains (explain (".jsonl", "--ignore=t", "{\"t\": 1}\n", "{\"t\": 2}\n"),
                       "0 b.jsonl: equal");
  lks_assert_contains (explain (".jsonl", "--", "{\"t\": 1}\n{\"t", "{\"t\": 1}\n{\"t"),
                       "2 b.jsonl: not read whole");
}

static const char *
record (const char *name, int wall, const char *note, const char *move)
{
  g_autofree char *script = g_strdup_printf (
      "e() { echo \"$2\" | capnp convert text:binary plain.capnp $1; }; { e ReplayHeader '(recordingStartWall = %d, policy = \"p\")'; e Note '(text = \"%s\")'; e ReplaySession '(round = 1, moves = [(go = \"x\"), (%s)])'; } > %s",
      wall, note, move, name);
  int status;

  lks_test_write ("plain.capnp", lks_test_keep (g_strconcat ("@0xd1a2b3c4d5e6f701;\n",
                                                             strstr (SCHEMA, "struct"), NULL)));
  g_assert_true (g_spawn_sync (lks_test_path (""), (char *[]){ "/bin/sh", "-ec", script, NULL },
                               NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  g_assert_no_errno (unlink (lks_test_path ("plain.capnp")));
  return lks_test_path (name);
}

static void
test_replay (void)
{
  const char *before, *schema;

  if (!HAVE_CAPNP || lks_test_keep (g_find_program_in_path ("capnp")) == NULL)
    {
      g_test_skip ("Needs Cap'n Proto and its compiler");
      return;
    }
  before = record ("a.replay", 1, "n", "stay = void");
  schema = lks_test_keep (g_strconcat ("--schema=", lks_test_write ("own/s.capnp", SCHEMA), NULL));
  lks_assert_contains (
      explain_with (schema, before, record ("b.replay", 2, "n", "stay = void")),
      "0 b.replay: equal\n  Compared: 2 records, 1 sessions, 1 moves, 1 go, 1 stay\n  Ignored: recordingStartWall");
  lks_assert_contains (
      explain_with ("--exact", before, lks_test_path ("b.replay")),
      "0 b.replay: equal\n  The header’s data[0] differs, and may be the clock: 1, 2");
  lks_assert_contains (explain_with (schema, before, record ("b.replay", 1, "n", "go = \"y\"")),
                       "1 difference\n  session 0, moves[1]: stay, go");
  lks_assert_contains (explain_with (schema, before, record ("b.replay", 1, "m", "stay = void")),
                       "message 1 (Note), text: n, m");
  lks_assert_contains (explain_with ("--", before, lks_test_path ("b.replay")),
                       "message 1, byte offset 24 after the header, pointer[0]: n, m");
  lks_test_write ("own/s.capnp", "@0xd1a2b3c4d5e6f701;\nstruct A { b @0 :Nothing; }");
  lks_assert_contains (explain_with (schema, before, before), "s.capnp:2: ");

  /* Wherever it is cut, and even against itself. */
  for (int length = 133; length >= 0; length -= 19)
    {
      g_assert_no_errno (truncate (before, length));
      g_assert_true (g_str_has_prefix (explain_with ("--", before, before), "2 "));
    }
}

static const char *
write_dump (const char *name, const char *operations)
{
  GString *text = g_string_new (
      "{\"pg_config\": {\"0\": {\"ranks\": \"[0, 1, 2]\"}}, \"pg_status\": {}, \"entries\": [");

  for (int i = 0; operations[i] != '\0'; i++)
    if (operations[i] != '.')
      g_string_append_printf (
          text,
          "{\"process_group\": [\"0\"], \"collective_seq_id\": %d, \"profiling_name\": \"nccl:%s\"},",
          i + 1, operations[i] == 'r' ? "all_reduce" : "broadcast");
  return lks_test_write (name, lks_test_keep (g_string_free (g_string_append (text, "]}"), FALSE)));
}

static void
test_dumps (void)
{
  write_dump ("run/rank_0", "rrr");
  write_dump ("run/rank_1", "..r");
  write_dump ("run/rank_2", "rr");
  lks_assert_contains (
      lks_test_run_cli ("show", lks_test_path ("run"), NULL).out,
      "group 0, sequence 3: rank 2 never entered the all-reduce that ranks 0-1 entered");
  lks_assert_contains (explain_with ("--", lks_test_path ("run"), lks_test_path ("run")),
                       "0 flight recorder of rank 0: equal");
  lks_assert_contains (
      explain_with ("--", lks_test_path ("run/rank_0"), lks_test_path ("run/rank_1")),
      "0 flight recorder of rank 1: equal");
  write_dump ("run/rank_2", "rrb");
  lks_assert_contains (lks_test_run_cli ("show", lks_test_path ("run"), NULL).out,
                       "sequence 3: rank 2: broadcast; but ranks 0-1: all-reduce");
}

static void
test_pickles_are_data (void)
{
  static const char *const cases[][2] = {
    { "\x80\x02"
      "cos\nsystem\n.",
      "not plain data, and is refused (byte 2)" },
    { "\x80\x02}(U\x07"
      "entries]",
      "cut short" },
    { "\x80\x02]q\x01h\x01"
      "a.",
      "limit on nesting" },
    { "\x80\x02h\x05.", "damaged" },
    { "\x80\x02Ne.", "damaged" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    lks_assert_contains (explain ("_0", "--", cases[i][0], cases[i][0]), cases[i][1]);
}

static void
test_collectives (void)
{
  const char *usual = lks_test_make_profile ("usual", "--format kineto --ranks 3"),
             *extra = lks_test_make_profile ("extra", "--format kineto --ranks 3 --extra-op");

  lks_assert_contains (
      explain_with ("--", usual,
                    lks_test_make_profile ("again", "--format kineto --ranks 3 --run 1")),
      "0 README.txt: equal");
  lks_assert_contains (
      explain_with ("--", usual, extra),
      "1 collectives of rank 0: diverged, 3 differences\n  step 10, collective 4:");
  lks_test_write ("usual/worker1.pt.trace.json",
                  lks_test_read (lks_test_path ("extra/worker1.pt.trace.json")));
  lks_assert_contains (lks_test_run_cli ("show", usual, NULL).out,
                       "step 10, collective 4: rank 1: broadcast");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/divergence/stamps", test_stamps);
  g_test_add_func ("/divergence/text", test_text);
  g_test_add_func ("/divergence/random-edits", test_random_edits);
  g_test_add_func ("/divergence/bytes", test_bytes);
  g_test_add_func ("/divergence/json-lines", test_json_lines);
  g_test_add_func ("/divergence/replay", test_replay);
  g_test_add_func ("/divergence/dumps", test_dumps);
  g_test_add_func ("/divergence/pickles-are-data", test_pickles_are_data);
  g_test_add_func ("/divergence/collectives", test_collectives);

  g_test_add_func ("/divergence/blanking", test_blanking);
  return g_test_run ();
}
