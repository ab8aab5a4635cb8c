/* The table of formats. Each name is an LksFormat called lks_format_NAME in a file of its own.
 * The first that recognises a file reads it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

/* clang-format off */
#define LKS_FORMATS(FORMAT)     \
  FORMAT (digest)               \
  FORMAT (schema)               \
  FORMAT (json_lines)           \
  FORMAT (flight_recorder)      \
  FORMAT (ascend_communication) \
  FORMAT (ascend_matrix)        \
  FORMAT (ascend_metadata)      \
  FORMAT (ascend_trace)         \
  FORMAT (ascend_analysis_db)   \
  FORMAT (ascend_event_db)      \
  FORMAT (ascend_tasks)         \
  FORMAT (ascend_steps)         \
  FORMAT (nsys)                 \
  FORMAT (ncu)                  \
  FORMAT (ncu_report)           \
  FORMAT (roofline)             \
  FORMAT (rocprof_db)           \
  FORMAT (rocprof_csv)          \
  FORMAT (kineto)               \
  FORMAT (damaged_database)     \
  FORMAT (dot)                  \
  FORMAT (rocroller_log)        \
  FORMAT (rocroller_assembly)   \
  FORMAT (panel)                \
  FORMAT (sysinfo)
/* clang-format on */
