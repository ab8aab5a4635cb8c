/* Finds the end of a JSON object or array without parsing it, 64 bytes at a time where it can.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* The text ends with at least this many zeros. */
#define LKS_SCAN_PADDING 64

/* @text is inside an object or array, and outside any string. Returns the bracket that closes it,
 * or NULL at anything that deserves a parser: an escape, a word, an object that is no member, deep
 * nesting, or the end of the text. */
const char *lks_scan_to_close (const char *text);

/* What that does on a processor without vector instructions. */
const char *lks_scan_to_close_portably (const char *text);
