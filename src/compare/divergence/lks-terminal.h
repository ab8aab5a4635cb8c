/* Takes out of a line what was meant for a terminal: colour codes and progress bars.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct
{
  gboolean had_codes;
  gboolean had_bars;
  gint64 count; /* of the last bar with the highest total, or -1 */
  gint64 total;
} LksTerminalFinds;

gboolean lks_terminal_may_be_meant (LksSlice line);
LksTerminalFinds lks_terminal_clean (LksSlice line, GString *cleaned);
