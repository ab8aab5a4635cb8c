/* The table of formats. Each name is an LksFormat called lks_format_NAME in a file of its own.
 * The first that recognises a file reads it. Beside the name is its LksTopics, which decides
 * whether a gate reads such a file, and whether damage to it leaves the gate without an answer.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

/* clang-format off */
#define LKS_FORMATS(FORMAT)             \
  FORMAT (digest, TRACES)               \
  FORMAT (schema, RECORDS)              \
  FORMAT (json_lines, RECORDS)          \
  FORMAT (memory_snapshot, TRACES)      \
  FORMAT (trainer_state, RECORDS)       \
  FORMAT (panel, CONFIG)                \
  FORMAT (flight_recorder, RECORDS)     \
  FORMAT (ascend_communication, TRACES) \
  FORMAT (ascend_matrix, TRACES)        \
  FORMAT (ascend_metadata, TRACES)      \
  FORMAT (ascend_trace, TRACES)         \
  FORMAT (ascend_analysis_db, TRACES)   \
  FORMAT (ascend_event_db, TRACES)      \
  FORMAT (ascend_memory_levels, TRACES) \
  FORMAT (ascend_memory_blocks, TRACES) \
  FORMAT (ascend_tasks, TRACES)         \
  FORMAT (ascend_steps, TRACES)         \
  FORMAT (nsys, TRACES)                 \
  FORMAT (ncu, TRACES)                  \
  FORMAT (ncu_report, TRACES)           \
  FORMAT (roofline, TRACES)             \
  FORMAT (rocprof_db, TRACES)           \
  FORMAT (rpd, TRACES)                  \
  FORMAT (rocprof_csv, TRACES)          \
  FORMAT (rocprof_calls, TRACES)        \
  FORMAT (rocprof_json, TRACES)         \
  FORMAT (tensorflow_timeline, TRACES)  \
  FORMAT (kineto, TRACES)               \
  FORMAT (damaged_database, TRACES)     \
  FORMAT (hlo, GRAPHS)                  \
  FORMAT (fx, GRAPHS)                   \
  FORMAT (inductor, GRAPHS)             \
  FORMAT (torch_trace, GRAPHS)          \
  FORMAT (dynamo_log, GRAPHS)           \
  FORMAT (gcc_text, RECORDS)            \
  FORMAT (xla_options, CONFIG)          \
  FORMAT (dot, GRAPHS)                  \
  FORMAT (rocroller_log, GRAPHS)        \
  FORMAT (rocroller_assembly, GRAPHS)   \
  FORMAT (sysinfo, CONFIG)
/* clang-format on */
