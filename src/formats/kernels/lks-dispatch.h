/* What the readers of plain lists of kernels share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-csv.h"
#include "formats/lks-format.h"

LksSlice lks_dispatch_strip_suffix (LksSlice name);
const char *lks_dispatch_get_name (LksReading *reading, LksSlice name);
LksEventType lks_dispatch_type (LksReading *reading, LksSlice name);
void lks_dispatch_add (LksReading *reading,
                       LksCapture *capture,
                       const LksEventType *type,
                       LksSpan span,
                       gint64 stream);
void lks_dispatch_finish (LksReading *reading, LksCapture *capture);
LksSpan lks_dispatch_span (gint64 start, gint64 end);
