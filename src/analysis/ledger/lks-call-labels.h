/* The names of calls, without what differs from run to run: lines, folders, addresses and counters.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

char *lks_mask_frame (const char *name);
char *lks_mask_numbers (const char *name, gboolean has_counters);
