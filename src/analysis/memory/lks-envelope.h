/* The extremes of any stretch of a memory curve, in time that does not grow with its length.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-memory.h"

typedef struct
{
  gint64 low; /* of what is allocated */
  gint64 high;
  gint64 reserved; /* the highest, or unknown */
} LksExtremes;

typedef struct _LksEnvelope LksEnvelope;

LksEnvelope *lks_envelope_new (const LksMemory *memory);
void lks_envelope_free (LksEnvelope *self);
LksExtremes lks_envelope_measure (const LksEnvelope *self, LksSpan span);
