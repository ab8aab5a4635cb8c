/* Where two runs are at the same point of the program: at the ends of paired steps and, within
 * them, at the start of each event whose family comes equally often on both sides.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/timeline/lks-tracks.h"

typedef struct
{
  guint32 step; /* that the rest is about, counted from 1 */
  guint32 counts[LKS_N_SIDES];
  guint32 next; /* the baseline's first event that has no partner yet */
} Tally;

typedef struct
{
  const LksTracks *tracks;
  gboolean of_device;
  Tally *tallies;      /* by family */
  guint32 *successors; /* for each event of the baseline, the next of its family */
  GArray *landmarks;
  gint64 lost; /* in the steps before */
} Search;

static guint32
get_family (const Search *search, LksSide side, guint32 index)
{
  const LksEvent *event = LKS_AT (
      lks_track_side_get_events (&search->tracks->sides[side], search->of_device), LksEvent, index);

  return event->track == lks_tracks_get_lane (search->tracks, side)->index && !event->is_earlier
             ? lks_tracks_find_family (search->tracks, side, search->of_device, index)
             : LKS_NONE;
}

/* One that would cross the landmark before it is left out. */
static void
add_landmark (Search *search, const LksSpan windows[LKS_N_SIDES], gint64 before, gint64 after)
{
  const gint64 times[LKS_N_SIDES] = { before, after };
  LksLandmark landmark = { .lost = search->lost + (after - windows[LKS_CANDIDATE].start) -
                                   (before - windows[LKS_BASELINE].start) };

  LKS_FOR_EACH_SIDE (side)
    {
      landmark.at[side] =
          lks_tracks_to_ruler (search->tracks, side, (LksSpan){ windows[side].start, times[side] })
              .end;
      if (search->landmarks->len > 0 &&
          landmark.at[side] <
              LKS_AT (search->landmarks, LksLandmark, search->landmarks->len - 1)->at[side])
        return;
    }
  g_array_append_val (search->landmarks, landmark);
}

static void
search_step (Search *search, guint32 step, const LksSpan windows[LKS_N_SIDES])
{
  GArray *events[LKS_N_SIDES];
  guint32 first[LKS_N_SIDES], end[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      events[side] = lks_track_side_get_events (&search->tracks->sides[side], search->of_device);
      first[side] = lks_events_count_before (events[side], windows[side].start);
      end[side] = lks_events_count_before (events[side], windows[side].end);
      for (guint32 i = end[side]; i-- > first[side];)
        {
          guint32 family = get_family (search, side, i);
          Tally *tally;

          if (family == LKS_NONE)
            continue;
          tally = &search->tallies[family];
          if (tally->step != step + 1)
            *tally = (Tally){ .step = step + 1 };
          tally->counts[side]++;
          if (side == LKS_BASELINE)
            {
              search->successors[i] = tally->next;
              tally->next = i;
            }
        }
    }

  add_landmark (search, windows, windows[LKS_BASELINE].start, windows[LKS_CANDIDATE].start);
  for (guint32 i = first[LKS_CANDIDATE]; i < end[LKS_CANDIDATE]; i++)
    {
      guint32 family = get_family (search, LKS_CANDIDATE, i);
      Tally *tally = family != LKS_NONE ? &search->tallies[family] : NULL;

      if (tally == NULL || tally->counts[LKS_BASELINE] != tally->counts[LKS_CANDIDATE])
        continue;
      add_landmark (search, windows,
                    LKS_AT (events[LKS_BASELINE], LksEvent, tally->next)->span.start,
                    LKS_AT (events[LKS_CANDIDATE], LksEvent, i)->span.start);
      tally->next = search->successors[tally->next];
    }
  add_landmark (search, windows, windows[LKS_BASELINE].end, windows[LKS_CANDIDATE].end);
  search->lost +=
      lks_span_get_length (windows[LKS_CANDIDATE]) - lks_span_get_length (windows[LKS_BASELINE]);
}

/* Returns LksLandmarks; none unless the first two lanes are the like lanes of the two sides. */
static GArray *
find_landmarks (const LksTracks *self)
{
  Search search = { .tracks = self, .landmarks = lks_array_new (sizeof (LksLandmark)) };

  if (self->lanes->len < 2 ||
      lks_tracks_get_lane (self, 0)->place != lks_tracks_get_lane (self, 1)->place)
    return search.landmarks;

  search.of_device = lks_tracks_get_lane (self, 0)->track.is_device;
  search.tallies = g_new0 (Tally, self->families->len);
  search.successors = g_new (
      guint32, lks_track_side_get_events (&self->sides[LKS_BASELINE], search.of_device)->len);
  for (guint32 step = 0; step < self->diff->steps->len; step++)
    {
      const LksPair *pair = LKS_AT (self->diff->steps, LksPair, step);
      LksSpan windows[LKS_N_SIDES];

      if (!lks_is_paired (pair->sides))
        continue;
      LKS_FOR_EACH_SIDE (side)
        windows[side] = lks_find_step_window (self->time->steps[side], self->sides[side].index,
                                              pair->sides[side]);
      if (lks_span_get_length (windows[LKS_BASELINE]) > 0 &&
          lks_span_get_length (windows[LKS_CANDIDATE]) > 0)
        search_step (&search, step, windows);
    }
  g_free (search.tallies);
  g_free (search.successors);
  return search.landmarks;
}

/* Each bin has the net change between its landmarks, so that jitter cancels. */
static void
make_overview (LksTracks *self)
{
  double length = (double) self->report->timeline->length;
  double changes[LKS_OVERVIEW_BINS] = { 0 }, scale = LKS_OVERVIEW_BINS / (length + 1);

  for (guint i = 1; i < self->landmarks->len; i++)
    {
      const LksLandmark *to = LKS_AT (self->landmarks, LksLandmark, i), *from = to - 1;
      LksSide side = to->lost > from->lost ? LKS_CANDIDATE : LKS_BASELINE;
      int first = (int) CLAMP ((double) from->at[side] * scale, 0, LKS_OVERVIEW_BINS - 1),
          last = (int) CLAMP ((double) to->at[side] * scale, first, LKS_OVERVIEW_BINS - 1);

      for (int bin = first; bin <= last; bin++)
        changes[bin] += (double) (to->lost - from->lost) / (last - first + 1);
    }
  for (int i = 0; i < LKS_OVERVIEW_BINS; i++)
    self->overview[i] = (LksOverviewBin){ MAX (changes[i], 0), MAX (-changes[i], 0) };
  lks_overview_scale (self->overview, 1 + length / LKS_OVERVIEW_BINS / 2);
}

/* The last part of making @self. */
void
lks_tracks_add_landmarks (LksTracks *self)
{
  self->landmarks = find_landmarks (self);
  make_overview (self);
}
