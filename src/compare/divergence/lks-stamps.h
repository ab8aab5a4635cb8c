/* Finds wall-clock stamps, process ids and addresses in a line. docs/divergence.md lists the forms.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct
{
  guint32 start;
  guint32 end;
} LksStamp;

/* @found may be NULL; or else it gets an LksStamp for each, with its place in the text as it was.
 */
void lks_stamps_hide (GString *text, GArray *found);
