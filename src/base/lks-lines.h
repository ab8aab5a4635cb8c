/* Reads a stream line by line, whatever its line ends.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-input.h"

typedef struct _LksLines LksLines;

LksLines *lks_lines_new (LksInput *input);
void lks_lines_free (LksLines *self);
const char *lks_lines_next (LksLines *self);
gint64 lks_lines_get_number (LksLines *self);
const char *lks_lines_get_error (LksLines *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksLines, lks_lines_free)
