/* Joins one process's kernels to the calls that launched them, and those to the operators around
 * them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

typedef struct
{
  gint64 correlation;
  gint64 start;
  guint32 thread;
  guint32 owner : 31;
  guint32 awaits_kernel : 1;
} LksLaunch;

typedef struct _LksLaunchLog LksLaunchLog;

LksLaunchLog *lks_launch_log_new (LksReading *reading, LksCapture *capture);
void lks_launch_log_free (LksLaunchLog *self);
void lks_launch_log_add_host (LksLaunchLog *self,
                              const char *name,
                              const char *shapes,
                              gboolean is_range,
                              guint64 thread,
                              LksSpan span);
void lks_launch_log_add_launch (LksLaunchLog *self,
                                gint64 correlation,
                                guint64 thread,
                                gint64 start,
                                gboolean expects_kernel);
void lks_launch_log_add_kernel (LksLaunchLog *self,
                                const LksKernelType *type,
                                LksSpan span,
                                gint64 correlation);
void lks_launch_log_finish (LksLaunchLog *self);
const LksLaunch *lks_launch_log_find (const LksLaunchLog *self, gint64 correlation);

static inline guint32
lks_thread_shorten (guint64 thread)
{
  return (guint32) (thread ^ thread >> 32);
}
