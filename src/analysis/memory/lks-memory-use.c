/* SPDX-License-Identifier: MIT */

#include "analysis/memory/lks-memory-use.h"

/* Growth is steady if the lowest level rises in this share of the steps, and in two or more of them
 * by about the typical amount. The first steps of a run also allocate what it keeps for good, but
 * each a different amount. */
#define STEADY_SHARE 0.8
#define ALIKE_FACTOR 2

/* From the level that holds at the start of @span. */
static void
find_range (const LksMemory *memory, LksSpan span, guint32 *first, guint32 *end)
{
  *first = lks_memory_find_level (memory, span.start) - LKS_AT (memory->levels, LksLevel, 0);
  *end = MAX (lks_memory_count_levels_until (memory, span.end), *first + 1);
}

/* Unlike the level at a step's end, its lowest does not depend on just where the end is put. */
static const LksLevel *
find_floor (const LksMemory *memory, LksSpan span)
{
  const LksLevel *levels = LKS_AT (memory->levels, LksLevel, 0), *lowest;
  guint32 first, end;

  find_range (memory, (LksSpan){ span.start, span.end - 1 }, &first, &end);
  for (lowest = &levels[first]; first < end; first++)
    lowest = levels[first].allocated < lowest->allocated ? &levels[first] : lowest;
  return lowest;
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
measure_growth (LksMemoryUse *self)
{
  g_autoptr (GArray) rises = lks_array_new (sizeof (gint64));
  guint n_rising = 0, n_alike = 0, first_steady = self->steps->len > 3;
  const LksLevel *previous = NULL;

  self->growth = LKS_UNKNOWN;
  if (self->steps->len < 3)
    return;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const LksLevel *lowest =
          find_floor (self->memory, LKS_AT (self->steps, LksMemoryStep, i)->span);

      if (previous != NULL)
        *(gint64 *) lks_array_grow (rises) = lowest->allocated - previous->allocated;
      self->growth_span.start = i == first_steady ? lowest->time : self->growth_span.start;
      self->growth_span.end = lowest->time;
      previous = lowest;
    }
  self->n_growth_steps = rises->len - first_steady;

  g_array_sort (rises, compare_sizes);
  self->growth = *LKS_AT (rises, gint64, (rises->len - 1) / 2);
  LKS_FOR_EACH (gint64, rise, rises)
    {
      n_rising += *rise > 0;
      n_alike += *rise >= self->growth / ALIKE_FACTOR && *rise / ALIKE_FACTOR <= self->growth;
    }
  self->grows_steadily = self->growth > 0 && n_rising >= STEADY_SHARE * rises->len && n_alike >= 2;
}

/* @scope is unknown for all of the recording. */
LksMemoryUse *
lks_memory_use_new (const LksMemory *memory, const LksRun *run, LksSpan scope)
{
  LksMemoryUse *self = g_new0 (LksMemoryUse, 1);
  g_autoptr (GArray) steps = lks_memory_list_steps (memory, run);
  LksSpan all = lks_memory_get_span (memory);
  gboolean is_narrowed = lks_span_overlaps (scope, all) && steps->len > 0;
  guint32 first, end;

  self->memory = memory;
  self->envelope = lks_envelope_new (memory);
  self->scope =
      is_narrowed ? (LksSpan){ MAX (scope.start, all.start), MIN (scope.end, all.end) } : all;
  self->steps = lks_array_new (sizeof (LksMemoryStep));
  LKS_FOR_EACH (LksMemoryStep, step, steps)
    if (!is_narrowed || (step->span.end > scope.start && step->span.start < scope.end))
      g_array_append_val (self->steps, *step);

  find_range (memory, self->scope, &first, &end);
  self->peak = *lks_memory_find_peak (memory, first, end);
  self->peak.time = MAX (self->peak.time, self->scope.start);
  self->peak_reserved = lks_envelope_measure (self->envelope, self->scope).reserved;
  measure_growth (self);
  return self;
}

void
lks_memory_use_free (LksMemoryUse *self)
{
  lks_envelope_free (self->envelope);
  g_array_unref (self->steps);
  g_free (self);
}

/* Its levels count from the start of the recording, so its true peak is not known. */
gboolean
lks_memory_use_is_relative (const LksMemoryUse *self)
{
  return (self->memory->flags & LKS_MEMORY_IS_RELATIVE) != 0;
}
