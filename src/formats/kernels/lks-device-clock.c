/* SPDX-License-Identifier: MIT */

#include "formats/kernels/lks-device-clock.h"

#include "base/lks-text.h"
#include "formats/lks-vocabulary.h"

#include <glib/gi18n.h>
#include <math.h>

/* Profilers are off by less than this all the time, and that moves no owner much. */
#define MIN_OFFSET_NS 1000000

/* An idle device starts work about this long after the launch began, and at most this much later.
 */
#define USUAL_LATENCY_NS 5000
#define MAX_SCATTER_NS 50000

/* After a gap of this length, work was not queued behind other work. */
#define MIN_IDLE_NS 10000

/* So many launches have to agree. */
#define MIN_WITNESSES 16

static gint64
get_latency (const LksRank *rank, const LksEvent *work)
{
  return work->span.start - lks_rank_get_parent (rank, work)->span.start;
}

/* A graph, or a call that blocks, takes its time before the work starts. */
static gboolean
is_prompt (const LksEvent *launch)
{
  return lks_span_get_length (launch->span) <= MAX_SCATTER_NS &&
         !(lks_vocabulary_find_meaning (launch->type) & LKS_MEANS_GRAPH_LAUNCH);
}

/* How far the clock is ahead, or 0. Work starts within microseconds of its launch whenever the
 * device is idle, so the shortest such delay is the offset if it comes again and again. */
static gint64
measure_offset (const LksRank *rank)
{
  gint64 least = G_MAXINT64, reach = LKS_UNKNOWN;
  guint n_witnesses = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE)
      least = MIN (least, get_latency (rank, work));
  if (least == G_MAXINT64 || (least > -MIN_OFFSET_NS && least < MIN_OFFSET_NS))
    return 0;
  LKS_FOR_EACH (LksEvent, work, rank->device)
    {
      n_witnesses += work->parent != LKS_NONE && work->span.start - MIN_IDLE_NS >= reach &&
                     get_latency (rank, work) - MAX_SCATTER_NS <= least &&
                     is_prompt (lks_rank_get_parent (rank, work));
      reach = MAX (reach, work->span.end);
    }
  return n_witnesses >= MIN_WITNESSES ? least - USUAL_LATENCY_NS : 0;
}

/* For a rank whose events are linked, and that has no collectives yet. */
void
lks_reading_set_device_clock (LksReading *reading, LksRank *rank)
{
  gint64 offset = measure_offset (rank);
  g_autofree char *text = NULL;

  if (offset == 0)
    return;
  LKS_FOR_EACH (LksEvent, work, rank->device)
    work->span = (LksSpan){ work->span.start - offset, work->span.end - offset };
  text = lks_format_quantity (fabs ((double) offset), LKS_UNIT_TIME);
  lks_reading_warn (
      reading, 0,
      offset > 0
          ? _ ("The device’s clock is %s ahead of the host’s; its work was moved back to its launches")
          : _ ("The device’s clock is %s behind the host’s; its work was moved forward to its launches"),
      text);
}
