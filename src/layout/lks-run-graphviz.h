/* Runs the helper program once.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

GBytes *lks_run_graphviz (const char *engine,
                          const char *format,
                          const GString *input,
                          guint timeout_ms,
                          GCancellable *cancellable,
                          GError **error);
