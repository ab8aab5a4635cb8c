/* Input past each limit is refused by name, by a process that has little memory and time.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

/* The caps only stop a runaway. AddressSanitizer reserves terabytes, so it has none on memory. */
#ifdef __SANITIZE_ADDRESS__
#define CAPS "ulimit -t 120; "
#else
#define CAPS "ulimit -t 20; ulimit -d 600000; "
#endif

#define REPEAT(count, character) "head -c " #count " /dev/zero | tr '\\0' '" character "'"
#define KERNEL "{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"k\", \"ts\": 1, \"dur\": 1"
#define TRACE_START "printf '{\"traceEvents\": [" KERNEL "}, '"
#define JOB(info) "echo '{\"distributedInfo\": {" info "}, \"traceEvents\": [" KERNEL "}]}' >a.json"

typedef struct
{
  const char *name;
  const char *recipe;
  const char *message;
} Excess;

static const Excess excesses[] = {
  { "json-nesting", "(" TRACE_START "; " REPEAT (5000000, "[") ") >a.json", "limit on nesting" },
  { "yaml-nesting", "(printf 'Panel Config: '; " REPEAT (5000000, "[") ") >a.yaml",
    "limit on nesting" },
  { "dot-nesting", "(printf 'digraph '; " REPEAT (5000000, "{") ") >a.dot", "more deeply" },
  { "aliases",
    "(echo 'a0: &a0 [x]'; for i in $(seq 60); do echo \"a$i: &a$i [*a$((i-1)), *a$((i-1))]\"; done) >a.yaml",
    "limit on values" },
  { "gzip", "(" TRACE_START "; " REPEAT (280000000, " ") ") | gzip >a.json.gz",
    "limit on gzip expansion" },
  { "string",
    "(" TRACE_START "; printf '{\"name\": \"'; " REPEAT (70000000, "x") ") | gzip -1 >a.json.gz",
    "limit on the length of a string" },
  { "rank", JOB ("\"rank\": 4000000000"), "limit on the highest rank" },
  { "rank-in-name", "echo {} >profiler_info_99999999999.json", "limit on the highest rank" },
  { "world-size", JOB ("\"rank\": 0, \"world_size\": 2000000000"), "limit on the highest rank" },
  { "group-size",
    "echo '[{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"ncclKernel_AllReduce\", \"ts\": 1, \"dur\": 1, \"args\": {\"Group size\": 2000000000, \"Global rank start\": 0, \"Global rank stride\": 1, \"Process Group Name\": \"0\"}}]' >a.json",
    "1 rank" },
  { "folder-depth", "mkdir -p $(seq -s / 40)", "limit on folder depth" },
};

static void
test_excess (gconstpointer data)
{
  const Excess *excess = data;
  g_autofree char *script = g_strconcat ("cd run; ", excess->recipe,
                                         "; " CAPS "lockstep-cli show . 2>&1 || test $? = 2", NULL);
  const char *said;

  lks_test_write ("run/sound.dot", "digraph { a -> b }");
  said = lks_test_run_script (script).out;
  lks_assert_contains (said, excess->message);
  lks_assert_contains (said, "1 graph");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (excesses); i++)
    g_test_add_data_func (lks_test_keep (g_strconcat ("/limits/", excesses[i].name, NULL)),
                          &excesses[i], test_excess);
  return g_test_run ();
}
