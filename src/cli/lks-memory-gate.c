/* SPDX-License-Identifier: MIT */

#include "cli/lks-memory-gate.h"

#include "compare/memory/lks-memory-findings.h"
#include "export/lks-memory-phrases.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
has_device (const LksMemoryDiff *diff)
{
  LKS_FOR_EACH_POINTER (LksMemoryPair, pair, diff->pairs)
    if (!lks_memory_pair_is_of_host (pair))
      return TRUE;
  return FALSE;
}

static gboolean
has_peaks (const LksMemoryPair *pair)
{
  return !isnan (lks_memory_pair_get_change (pair)) &&
         !lks_memory_use_is_relative (pair->sides[LKS_BASELINE]);
}

/* Whether a peak grew by @share, or if that is NAN, by enough for a finding. Beside a device, a few
 * bytes on the host do not count. */
gboolean
lks_memory_gate_holds (const LksMemoryDiff *diff, double share)
{
  gboolean host_is_aside = has_device (diff);

  LKS_FOR_EACH_POINTER (LksMemoryPair, pair, diff->pairs)
    {
      gboolean has_floor = isnan (share) || (host_is_aside && lks_memory_pair_is_of_host (pair));
      double change = lks_memory_pair_get_change (pair);

      if (has_peaks (pair) && change >= (has_floor ? LKS_LEAST_PEAK_CHANGE : 1) &&
          change >= (isnan (share) ? LKS_LEAST_PEAK_SHARE : share) *
                        (double) pair->sides[LKS_BASELINE]->peak.allocated)
        return TRUE;
    }
  return FALSE;
}

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot tell whether peak memory grew. %s"),
               reason);
  return FALSE;
}

/* A rank that only one job has is not compared, here as elsewhere. */
static gboolean
should_have_peaks (const LksMemoryDiff *diff, const LksMemoryPair *pair)
{
  LKS_FOR_EACH_SIDE (side)
    if (pair->sides[side] == NULL && lks_run_find_rank (diff->runs[side], pair->rank) == LKS_NONE)
      return FALSE;
  return TRUE;
}

/* No data is not a peak that stayed the same. */
gboolean
lks_memory_gate_can_tell (const LksMemoryDiff *diff, GError **error)
{
  gboolean host_is_aside = has_device (diff), has_any = FALSE;

  LKS_FOR_EACH_SIDE (side)
    if (diff->runs[side]->memory->len == 0)
      return refuse (
          error,
          side == LKS_BASELINE
              ? _ ("The baseline recorded no memory. Profile with profile_memory=True, or add a memory snapshot.")
              : _ ("The candidate recorded no memory. Profile with profile_memory=True, or add a memory snapshot."));

  LKS_FOR_EACH_POINTER (LksMemoryPair, pair, diff->pairs)
    {
      if (host_is_aside && lks_memory_pair_is_of_host (pair))
        continue;
      has_any |= has_peaks (pair);
      if (!has_peaks (pair) && should_have_peaks (diff, pair))
        {
          g_autoptr (GPtrArray) notes = lks_phrase_memory_notes (diff, pair);
          g_autofree char *place = lks_phrase_memory_place (pair);
          g_autofree char *reason = g_strdup_printf (_ ("%s: %s"), place, (char *) notes->pdata[0]);

          return refuse (error, reason);
        }
    }
  return has_any || refuse (error, _ ("No device has its memory recorded on both sides."));
}
