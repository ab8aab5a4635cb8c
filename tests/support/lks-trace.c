/* SPDX-License-Identifier: MIT */

#include "support/lks-trace.h"

#include <sqlite3.h>

/* Lives until the program ends. */
const char *
lks_test_print (const char *format, ...)
{
  va_list arguments;
  char *text;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return lks_test_keep (text);
}

LksTrace
lks_trace_begin (void)
{
  return (LksTrace){ g_string_new (NULL), "", 50, 0, 0 };
}

static void
add_event (LksTrace *self,
           const char *category,
           const char *name,
           const int numbers[4],
           const char *arguments)
{
  g_string_append_printf (
      self->events,
      "{'ph':'X','cat':'%s','name':'%s','pid':'%s%d','tid':%d,'ts':%d,'dur':%d,'args':{%s}},\n",
      category, name, self->label, numbers[0], numbers[1], numbers[2], numbers[3], arguments);
}

void
lks_trace_host (LksTrace *self,
                const char *category,
                const char *name,
                int start,
                int duration,
                const char *arguments)
{
  add_event (self, category, name, (const int[]){ self->thread, self->thread, start, duration },
             arguments);
}

void
lks_trace_step (LksTrace *self, int number, int start, int duration)
{
  lks_trace_host (self, "user_annotation", lks_test_print ("ProfilerStep#%d", number), start,
                  duration, "");
}

/* It lasts 1 µs. */
void
lks_trace_launch (LksTrace *self, const char *name, int start)
{
  lks_trace_host (self, "cuda_runtime", name, start, 1,
                  lks_test_print ("'correlation':%d", ++self->n_launches));
}

/* Of the latest launch. */
void
lks_trace_work (LksTrace *self,
                const char *category,
                const char *name,
                int start,
                int duration,
                const char *arguments)
{
  add_event (self, category, name, (const int[]){ self->device, 7, start, duration },
             lks_test_print ("'correlation':%d,%s", self->n_launches, arguments));
}

void
lks_trace_kernel (LksTrace *self, const char *name, int issued, int start, int duration)
{
  lks_trace_launch (self, "cudaLaunchKernel", issued);
  lks_trace_work (self, "kernel", name, start, duration, "");
}

/* In the group called "1", whose @members are like "0, 1". */
void
lks_trace_all_reduce (LksTrace *self, const char *members, int issued, int start, int duration)
{
  lks_trace_launch (self, "cudaLaunchKernel", issued);
  lks_trace_work (
      self, "kernel", "ncclDevKernel_Generic", start, duration,
      lks_test_print ("'Collective name':'allreduce','In msg nelems':64,'dtype':'Float',"
                      "'Process Group Name':'1','Process Group Ranks':'[%s]'",
                      members));
}

/* With a @rank of -1 the file states none. Returns its path. */
const char *
lks_trace_end (LksTrace *self, const char *name, int rank, int world_size)
{
  g_autoptr (GString) events = self->events;

  return lks_test_write (
      name,
      lks_test_print ("{'distributedInfo':{'rank':%d,'world_size':%d},'traceEvents':[\n%s{}]}",
                      rank, world_size, events->str));
}

const char *
lks_test_write_database (const char *name, const char *sql)
{
  sqlite3 *database;

  g_assert_cmpint (sqlite3_open (lks_test_write (name, ""), &database), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (database, sql, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (database);
  return lks_test_path (name);
}

/* All that the command prints in the scratch folder, and then "exit" and its status. */
const char *
lks_test_ask (const char *command)
{
  return lks_test_run_script (
             lks_test_print ("s=0; lockstep-cli %s 2>&1 || s=$?; echo exit $s", command))
      .out;
}

/* Like lks_test_columns(), for "lockstep-cli table". */
const char *
lks_test_ask_table (const char *arguments, const char *columns)
{
  lks_test_run_script (lks_test_print ("lockstep-cli table %s -o asked.csv", arguments));
  return lks_test_read_columns (lks_test_path ("asked.csv"), columns);
}

/* Each rank's number and the time of its work in µs, like "0: gemm 10, copy 2|1: gemm 4|". */
const char *
lks_test_describe_ranks (const char *name)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_path (name));
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    {
      const char *separator = "";

      g_string_append_printf (text, "%d:", rank->number);
      LKS_FOR_EACH (LksEvent, work, rank->device)
        {
          g_string_append_printf (text, "%s %s %g", separator, work->type->name,
                                  (double) lks_span_get_length (work->span) / 1000);
          separator = ",";
        }
      g_string_append_c (text, '|');
    }
  return lks_test_keep (g_string_free (text, FALSE));
}
