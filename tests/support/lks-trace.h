/* Writes small PyTorch traces event by event, and asks the command line about them. Times are
 * microseconds, and arguments are JSON with single quotes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "support/lks-test.h"

typedef struct
{
  GString *events;
  const char *label; /* what stands before each process id */
  int thread;
  int device;
  int n_launches;
} LksTrace;

LksTrace lks_trace_begin (void);
void lks_trace_host (LksTrace *self,
                     const char *category,
                     const char *name,
                     int start,
                     int duration,
                     const char *arguments);
void lks_trace_step (LksTrace *self, int number, int start, int duration);
void lks_trace_launch (LksTrace *self, const char *name, int start);
void lks_trace_work (LksTrace *self,
                     const char *category,
                     const char *name,
                     int start,
                     int duration,
                     const char *arguments);
void lks_trace_kernel (LksTrace *self, const char *name, int issued, int start, int duration);
void
lks_trace_all_reduce (LksTrace *self, const char *members, int issued, int start, int duration);
const char *lks_trace_end (LksTrace *self, const char *name, int rank, int world_size);

const char *lks_test_print (const char *format, ...) G_GNUC_PRINTF (1, 2);
const char *lks_test_write_database (const char *name, const char *sql);
const char *lks_test_ask (const char *command);
const char *lks_test_ask_table (const char *arguments, const char *columns);
const char *lks_test_describe_ranks (const char *name);
