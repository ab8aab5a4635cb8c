/* Finds things in the lanes of an open rank.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/timeline/lks-tracks.h"

#include "base/lks-number.h"

#include <math.h>

static guint
find_stretch (GArray *stretches, gint64 time, gboolean on_ruler)
{
  guint low = 0, high = stretches->len - 1;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const LksStretch *stretch = LKS_AT (stretches, LksStretch, middle);

      if (stretch->span.end + (on_ruler ? stretch->shift : 0) <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The first that ends after the time, or else the last. There must be one. */
guint
lks_stretches_find (GArray *stretches, gint64 ruler_time)
{
  return find_stretch (stretches, ruler_time, TRUE);
}

/* The nearest time of the side's own clock that is shown. */
gint64
lks_tracks_to_clock (const LksTracks *self, LksSide side, gint64 ruler_time)
{
  GArray *stretches = self->sides[side].stretches;
  const LksStretch *stretch =
      LKS_AT (stretches, LksStretch, lks_stretches_find (stretches, ruler_time));

  return CLAMP (ruler_time - stretch->shift, stretch->span.start, stretch->span.end);
}

LksSpan
lks_tracks_to_ruler (const LksTracks *self, LksSide side, LksSpan span)
{
  GArray *stretches = self->sides[side].stretches;
  const LksStretch *first =
      LKS_AT (stretches, LksStretch, find_stretch (stretches, span.start, FALSE));
  const LksStretch *last = LKS_AT (stretches, LksStretch,
                                   find_stretch (stretches, MAX (span.end - 1, span.start), FALSE));

  return (LksSpan){ CLAMP (span.start, first->span.start, first->span.end) + first->shift,
                    CLAMP (span.end, last->span.start, last->span.end) + last->shift };
}

/* Where a step of one run lies on the ruler together with its partner; or unknown. */
LksSpan
lks_tracks_place_step (const LksTracks *self, LksSide side, guint32 step)
{
  LksSpan extent = LKS_SPAN_UNKNOWN;

  LKS_FOR_EACH (LksPair, pair, self->diff->steps)
    LKS_FOR_EACH_SIDE (other)
      if (pair->sides[side] == step && step != LKS_NONE && pair->sides[other] != LKS_NONE &&
          self->sides[other].rank != NULL)
        {
          LksSpan window = lks_find_step_window (self->time->steps[other], self->sides[other].index,
                                                 pair->sides[other]);
          LksSpan place =
              window.start != LKS_UNKNOWN ? lks_tracks_to_ruler (self, other, window) : window;

          if (place.start != LKS_UNKNOWN &&
              (other == side || extent.start == LKS_UNKNOWN || lks_span_overlaps (extent, place)))
            {
              if (!lks_span_overlaps (extent, place))
                extent = place;
              lks_span_include (&extent, place);
            }
        }
  return extent;
}

/* The first bar from @first on that ends after @time, or the row's length. It looks nearby first,
 * since drawing asks for one pixel after another. */
guint
lks_track_row_find (GArray *row, guint first, gint64 time)
{
  const LksTrackBar *bars = LKS_AT (row, LksTrackBar, 0);
  gsize end = first;

  for (gsize stride = 1; end < row->len && bars[end].end <= time; stride *= 8)
    {
      first = (guint) end + 1;
      end += stride;
    }
  end = MIN (end, row->len);
  while (first < end)
    {
      guint middle = first + ((guint) end - first) / 2;

      if (bars[middle].end <= time)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

/* NULL unless the spot is a bar. */
const LksEvent *
lks_tracks_get_event (const LksTracks *self, LksSpot spot)
{
  const LksTrackLane *lane =
      spot.kind == LKS_SPOT_BAR ? lks_tracks_get_lane (self, spot.lane) : NULL;

  return lane != NULL
             ? LKS_AT (lks_track_side_get_events (&self->sides[lane->side], lane->track.is_device),
                       LksEvent, lks_tracks_get_bar (self, spot)->event)
             : NULL;
}

/* By the side's own clock. */
LksSpan
lks_tracks_get_span (const LksTracks *self, LksSpot spot)
{
  GArray *row = lks_tracks_get_row (self, spot);
  GArray *stretches = self->sides[lks_tracks_get_lane (self, spot.lane)->side].stretches;
  LksSpan gap = { LKS_AT (stretches, LksStretch, 0)->span.start,
                  LKS_AT (stretches, LksStretch, stretches->len - 1)->span.end };

  if (spot.kind == LKS_SPOT_BAR)
    return lks_tracks_get_event (self, spot)->span;
  if (spot.index > 0)
    gap.start = LKS_AT (row, LksTrackBar, spot.index - 1)->end;
  if (spot.index < row->len)
    gap.end = lks_track_row_get_start (row, spot.index);
  return (LksSpan){ MIN (gap.start, gap.end), gap.end };
}

LksSpot
lks_tracks_find_nearest (const LksTracks *self, guint32 lane, guint32 row, gint64 ruler_time)
{
  LksSpot spot = { LKS_SPOT_BAR, lane, row, 0 };
  GArray *bars = lks_tracks_get_row (self, spot);
  gint64 time = lks_tracks_to_clock (self, lks_tracks_get_lane (self, lane)->side, ruler_time);

  spot.index = lks_track_row_find (bars, 0, time);
  if (spot.index == bars->len ||
      (spot.index > 0 && time - LKS_AT (bars, LksTrackBar, spot.index - 1)->end <
                             lks_track_row_get_start (bars, spot.index) - time))
    spot.index--;
  return spot;
}

static LksSpot
locate (const LksTracks *self, LksSide side, gboolean of_device, guint32 index)
{
  const LksEvent *event =
      LKS_AT (lks_track_side_get_events (&self->sides[side], of_device), LksEvent, index);

  for (guint32 i = 0; i < self->lanes->len; i++)
    {
      const LksTrackLane *lane = lks_tracks_get_lane (self, i);

      if (lane->side != side || lane->track.is_device != of_device || lane->index != event->track)
        continue;
      for (guint32 depth = 0; depth < lane->rows->len; depth++)
        {
          GArray *row = lane->rows->pdata[depth];

          for (guint k = lks_track_row_find (row, 0, event->span.end - 1);
               k < row->len && LKS_AT (row, LksTrackBar, k)->end == event->span.end; k++)
            if (LKS_AT (row, LksTrackBar, k)->event == index)
              return (LksSpot){ LKS_SPOT_BAR, i, depth, k };
        }
    }
  return LKS_NO_SPOT;
}

static guint32
find_step (const LksTracks *self, LksSide side, const LksEvent *event)
{
  return lks_role_is_device (event->type->role)
             ? event->step
             : lks_steps_find (self->time->steps[side], self->sides[side].index, event->span.start);
}

/* Returns the indexes of a family's events in one step, or with LKS_NONE in all that are shown. */
static GArray *
list_members (const LksTracks *self, LksSide side, guint32 family, guint32 step)
{
  const LksTrackSide *own = &self->sides[side];
  gboolean of_device = lks_tracks_get_family (self, family)->call == LKS_NONE;
  GArray *members = lks_array_new (sizeof (guint32));
  GArray *events = own->rank != NULL ? lks_track_side_get_events (own, of_device) : NULL;

  for (guint32 i = 0; events != NULL && i < events->len; i++)
    {
      const LksEvent *event = LKS_AT (events, LksEvent, i);

      if (own->families[of_device][i] == family &&
          (step != LKS_NONE
               ? find_step (self, side, event) == step
               : lks_span_get_length (lks_tracks_to_ruler (self, side, event->span)) > 0))
        g_array_append_val (members, i);
    }
  return members;
}

/* The event of the same family that has the same place in the paired step. */
LksSpot
lks_tracks_find_partner (const LksTracks *self, LksSpot spot)
{
  const LksEvent *event = lks_tracks_get_event (self, spot);
  const LksTrackLane *lane = event != NULL ? lks_tracks_get_lane (self, spot.lane) : NULL;
  guint32 step = lane != NULL ? find_step (self, lane->side, event) : LKS_NONE;

  if (step == LKS_NONE)
    return LKS_NO_SPOT;
  LKS_FOR_EACH (LksPair, pair, self->diff->steps)
    if (pair->sides[lane->side] == step && lks_is_paired (pair->sides))
      {
        const LksTrackBar *bar = lks_tracks_get_bar (self, spot);
        LksSide other = LKS_OTHER_SIDE (lane->side);
        g_autoptr (GArray) own = list_members (self, lane->side, bar->family, step);
        g_autoptr (GArray) others = list_members (self, other, bar->family, pair->sides[other]);

        for (guint i = 0; i < MIN (own->len, others->len); i++)
          if (*LKS_AT (own, guint32, i) == bar->event)
            return locate (self, other, lane->track.is_device, *LKS_AT (others, guint32, i));
      }
  return LKS_NO_SPOT;
}

/* The pair of calls that an event is a part of or, for a kernel, that launched it. */
static guint32
find_event_call (const LksTracks *self, LksSide side, gboolean of_device, guint32 index)
{
  const LksTrackSide *own = &self->sides[side];

  return self->time->calls->indexes[side][lks_rank_ledger_find_call (
      own->ledger, of_device ? LKS_AT (own->rank->device, LksEvent, index)->parent : index)];
}

static LksSpot
find_longest (const LksTracks *self, guint32 family, guint32 call, const guint32 steps[LKS_N_SIDES])
{
  gboolean of_device = lks_tracks_get_family (self, family)->call == LKS_NONE;

  for (int attempt = 0; attempt < 2 * LKS_N_SIDES; attempt++)
    {
      LksSide side = attempt % 2 == 0 ? LKS_CANDIDATE : LKS_BASELINE;
      g_autoptr (GArray) members =
          list_members (self, side, family, attempt < LKS_N_SIDES ? steps[side] : LKS_NONE);
      guint32 longest = LKS_NONE;
      gint64 most = -1;

      LKS_FOR_EACH (guint32, member, members)
        {
          gint64 length = lks_span_get_length (
              LKS_AT (lks_track_side_get_events (&self->sides[side], of_device), LksEvent, *member)
                  ->span);

          if (length > most &&
              (call == LKS_NONE ||
               lks_call_pairs_is_within (self->time->calls,
                                         find_event_call (self, side, of_device, *member), call)))
            {
              longest = *member;
              most = length;
            }
        }
      if (longest != LKS_NONE)
        return locate (self, side, of_device, longest);
    }
  return LKS_NO_SPOT;
}

/* The family's longest event in one of @steps, the candidate's for choice; or else in any step. */
LksSpot
lks_tracks_find_example (const LksTracks *self, guint32 family, const guint32 steps[LKS_N_SIDES])
{
  return find_longest (self, family, LKS_NONE, steps);
}

LksWork
lks_tracks_get_work (const LksTracks *self, LksSpot spot)
{
  const LksTrackLane *lane =
      spot.kind == LKS_SPOT_BAR ? lks_tracks_get_lane (self, spot.lane) : NULL;

  if (lane == NULL)
    return LKS_NO_WORK;
  return (LksWork){ find_event_call (self, lane->side, lane->track.is_device,
                                     lks_tracks_get_bar (self, spot)->event),
                    lane->track.is_device ? lks_tracks_get_event (self, spot)->type->name : NULL };
}

/* An example of the kernel, or else of the call. */
LksSpot
lks_tracks_find_work (const LksTracks *self, LksWork work, const guint32 steps[LKS_N_SIDES])
{
  LksWork place = lks_work_locate (work, self->time);
  LksSpot spot = LKS_NO_SPOT;
  guint32 family;

  for (family = 0; place.name != NULL && family < self->families->len; family++)
    if (lks_tracks_get_family (self, family)->call == LKS_NONE &&
        strcmp (lks_tracks_get_family (self, family)->type->name, place.name) == 0)
      {
        spot = find_longest (self, family, place.call, steps);
        return spot.kind != LKS_SPOT_NONE ? spot : lks_tracks_find_example (self, family, steps);
      }
  family = lks_tracks_find_call (self, place.call);
  return family != LKS_NONE ? lks_tracks_find_example (self, family, steps) : spot;
}

/* The family of a pair of calls, or of the nearest call around it that is drawn; or LKS_NONE. A
 * call comes before whatever is folded into it, so the first family that names it is its own. */
guint32
lks_tracks_find_call (const LksTracks *self, guint32 call)
{
  for (; call != LKS_NONE && call != LKS_ROOT_CALL;
       call = lks_call_pairs_get (self->time->calls, call)->parent)
    for (guint32 i = 0; i < self->families->len; i++)
      if (lks_tracks_get_family (self, i)->call == call)
        return i;
  return LKS_NONE;
}

/* Whether one of two events of a side is work that was launched in the other. */
gboolean
lks_tracks_are_linked (const LksTracks *self, LksSide side, const LksEvent *a, const LksEvent *b)
{
  const LksEvent *work = lks_role_is_device (a->type->role) ? a : b, *call = work == a ? b : a;
  const LksEvent *launch = lks_rank_get_parent (self->sides[side].rank, work);

  return lks_role_is_device (work->type->role) && !lks_role_is_device (call->type->role) &&
         launch != NULL && launch->track == call->track && call->span.start <= launch->span.start &&
         launch->span.end <= call->span.end;
}

static void
add_leaf_times (const LksTracks *self, LksSide side, LksSpan span, double *times)
{
  GArray *segments = self->sides[side].ledger->segments;

  for (guint i = lks_segments_find (segments, span.start);
       i + 1 < segments->len && LKS_AT (segments, LksSegment, i)->start < span.end; i++)
    {
      const LksSegment *segment = LKS_AT (segments, LksSegment, i);

      if (segment->leaf != LKS_NONE)
        times[segment->leaf] +=
            (double) MAX (MIN (segment[1].start, span.end) - MAX (segment->start, span.start), 0);
    }
}

static int
compare_owners (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksLeafTime *) b)->time, ((const LksLeafTime *) a)->time);
}

/* Returns the LksLeafTimes of a span of the side's own clock, the largest first. */
GArray *
lks_tracks_list_owners (const LksTracks *self, LksSide side, LksSpan span)
{
  guint n_leaves = self->time->ledgers[side]->leaves->len;
  g_autofree double *times = g_new0 (double, n_leaves + 1);
  GArray *owners = lks_array_new (sizeof (LksLeafTime));

  add_leaf_times (self, side, span, times);
  for (guint32 leaf = 0; leaf < n_leaves; leaf++)
    if (times[leaf] > 0)
      *(LksLeafTime *) lks_array_grow (owners) = (LksLeafTime){ leaf, times[leaf] };
  g_array_sort (owners, compare_owners);
  return owners;
}

/* The side's time in each part of the ledger; NAN if it has no lanes. */
void
lks_tracks_add_up (const LksTracks *self, LksSide side, LksSpan on_ruler, double parts[LKS_N_TIMES])
{
  const LksLedger *ledger = self->time->ledgers[side];
  g_autofree double *times = NULL;

  for (int part = 0; part < LKS_N_TIMES; part++)
    parts[part] = self->sides[side].rank != NULL ? 0 : NAN;
  if (self->sides[side].rank == NULL)
    return;

  times = g_new0 (double, ledger->leaves->len + 1);
  LKS_FOR_EACH (LksStretch, stretch, self->sides[side].stretches)
    add_leaf_times (self, side,
                    (LksSpan){ MAX (on_ruler.start - stretch->shift, stretch->span.start),
                               MIN (on_ruler.end - stretch->shift, stretch->span.end) },
                    times);
  for (guint32 leaf = 0; leaf < ledger->leaves->len; leaf++)
    parts[lks_ledger_get_leaf (ledger, leaf)->part] += times[leaf];
}

/* A step marker that matches events like this one. The numbers in the name of a range count the
 * steps, and those of a function are lines that may have moved, so any number matches them. */
char *
lks_event_type_to_marker (const LksEventType *type)
{
  g_autofree char *escaped = g_regex_escape_string (type->name, -1);
  gboolean has_counters = type->role == LKS_ROLE_RANGE || type->role == LKS_ROLE_FUNCTION;
  GString *pattern = g_string_new ("^");

  for (const char *c = escaped; *c != '\0'; c++)
    if (!has_counters || !g_ascii_isdigit (*c))
      g_string_append_c (pattern, *c);
    else if (!g_ascii_isdigit (c[1]))
      g_string_append (pattern, "\\d+");
  return g_string_free (g_string_append_c (pattern, '$'), FALSE);
}
