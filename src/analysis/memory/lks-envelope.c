/* SPDX-License-Identifier: MIT */

#include "analysis/memory/lks-envelope.h"

/* Each tier sums up this many items of the one below. The lowest sums up the levels. */
#define FAN 16
#define MAX_TIERS 8

#define NO_EXTREMES ((LksExtremes){ G_MAXINT64, G_MININT64, LKS_UNKNOWN })

struct _LksEnvelope
{
  const LksMemory *memory;
  LksExtremes *tiers[MAX_TIERS + 1]; /* from 1 */
};

static void
include (const LksEnvelope *self, int tier, guint32 index, LksExtremes *extremes)
{
  const LksLevel *level = tier == 0 ? LKS_AT (self->memory->levels, LksLevel, index) : NULL;
  LksExtremes item = level != NULL
                         ? (LksExtremes){ level->allocated, level->allocated, level->reserved }
                         : self->tiers[tier][index];

  extremes->low = MIN (extremes->low, item.low);
  extremes->high = MAX (extremes->high, item.high);
  extremes->reserved = MAX (extremes->reserved, item.reserved);
}

/* Borrows @memory. */
LksEnvelope *
lks_envelope_new (const LksMemory *memory)
{
  LksEnvelope *self = g_new0 (LksEnvelope, 1);
  guint32 length = memory->levels->len / FAN;

  self->memory = memory;
  for (int tier = 1; length > 0; tier++, length /= FAN)
    {
      self->tiers[tier] = g_new (LksExtremes, length);
      for (guint32 i = 0; i < length; i++)
        {
          self->tiers[tier][i] = NO_EXTREMES;
          for (guint32 below = i * FAN; below < (i + 1) * FAN; below++)
            include (self, tier - 1, below, &self->tiers[tier][i]);
        }
    }
  return self;
}

void
lks_envelope_free (LksEnvelope *self)
{
  for (int tier = 1; tier <= MAX_TIERS; tier++)
    g_free (self->tiers[tier]);
  g_free (self);
}

/* Of the level that holds at the start of @span, and of those up to its end. */
LksExtremes
lks_envelope_measure (const LksEnvelope *self, LksSpan span)
{
  guint32 first = lks_memory_count_levels_until (self->memory, span.start),
          end = lks_memory_count_levels_until (self->memory, span.end);
  LksExtremes extremes = NO_EXTREMES;

  first -= first > 0;
  end = MAX (end, first + 1);
  for (int tier = 0; first < end; tier++, first /= FAN, end /= FAN)
    {
      while (first < end && first % FAN != 0)
        include (self, tier, first++, &extremes);
      while (first < end && end % FAN != 0)
        include (self, tier, --end, &extremes);
    }
  return extremes;
}
