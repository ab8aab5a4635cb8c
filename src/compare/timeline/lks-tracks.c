/* SPDX-License-Identifier: MIT */

#include "compare/timeline/lks-tracks.h"

#include <math.h>

/* Calls that lie deeper are not drawn. */
#define MAX_DEPTH 128

/* Further streams come below the threads, which they would otherwise push out of view. */
#define N_LEADING_STREAMS 2

/* A family is coloured as slower or faster when it moved by this share of itself, and by this
 * share of the step; or, if the step did not change, by LKS_CONCLUSIVE_SHARE of the step. */
#define MIN_OWN_SHARE 0.1
#define MIN_STEP_SHARE 0.01

typedef struct
{
  guint32 call;
  const char *name; /* NULL where the call says it all */
} Key;

typedef struct
{
  LksTracks *tracks;
  LksMeanings *meanings;
  GHashTable *by_text;
  GHashTable *by_address; /* the same, without reading the name again for each event */
} Builder;

static guint
hash_text (gconstpointer key)
{
  return (guint) lks_hash_mix (lks_hash_text (((const Key *) key)->name),
                               ((const Key *) key)->call);
}

static gboolean
texts_equal (gconstpointer a, gconstpointer b)
{
  const Key *x = a, *y = b;

  return x->call == y->call && g_strcmp0 (x->name, y->name) == 0;
}

static guint
hash_address (gconstpointer key)
{
  return (guint) lks_hash_mix ((guintptr) ((const Key *) key)->name, ((const Key *) key)->call);
}

static gboolean
addresses_equal (gconstpointer a, gconstpointer b)
{
  const Key *x = a, *y = b;

  return x->call == y->call && x->name == y->name;
}

static guint32
ensure_family (Builder *builder, Key key, const LksRank *rank, const LksEvent *event)
{
  GArray *families = builder->tracks->families;
  gpointer found;

  if (g_hash_table_lookup_extended (builder->by_address, &key, NULL, &found))
    return GPOINTER_TO_UINT (found);

  if (!g_hash_table_lookup_extended (builder->by_text, &key, NULL, &found))
    {
      gboolean is_work = lks_role_is_device (event->type->role) ||
                         event->type->role == LKS_ROLE_OPERATOR ||
                         event->type->role == LKS_ROLE_HOST_COLLECTIVE;

      found = GUINT_TO_POINTER (families->len);
      *(LksFamily *) lks_array_grow (families) =
          (LksFamily){ .type = event->type,
                       .call = key.call,
                       .class = is_work
                                    ? lks_meanings_classify_work (builder->meanings, rank, event)
                                    : LKS_CLASS_OTHER };
      g_hash_table_insert (builder->by_text, g_memdup2 (&key, sizeof key), found);
    }
  g_hash_table_insert (builder->by_address, g_memdup2 (&key, sizeof key), found);
  return GPOINTER_TO_UINT (found);
}

/* Marks are on the ruler already. Frames that the call tree passes over, and those of the framework
 * itself, would only push the program's own calls and the operators apart. */
static guint32
find_host_family (Builder *builder, LksSide side, guint32 index)
{
  const LksTrackSide *own = &builder->tracks->sides[side];
  const LksTimeDiff *time = builder->tracks->time;
  const LksCalls *calls = time->ledgers[side]->calls;
  const LksEvent *event = LKS_AT (own->rank->host, LksEvent, index);
  guint32 call = lks_rank_ledger_find_call (own->ledger, index);
  gboolean is_folded = call == lks_rank_ledger_find_call (own->ledger, event->parent);
  LksMeaning meaning = lks_calls_get (calls, call)->meaning;

  if (event->type->role == LKS_ROLE_MARK ||
      (event->type->role == LKS_ROLE_FUNCTION &&
       (is_folded || (meaning & (LKS_MEANS_FRAMEWORK | LKS_MEANS_PLUMBING)))))
    return LKS_NONE;
  return ensure_family (
      builder, (Key){ time->calls->indexes[side][call], is_folded ? event->type->name : NULL },
      own->rank, event);
}

static void
count_event (LksTracks *self, LksSide side, const LksEvent *event, LksFamily *family)
{
  const LksSteps *steps = self->time->steps[side];
  guint32 rank = self->sides[side].index;
  double weight =
      steps->n_counted *
      (lks_role_is_device (event->type->role)
           ? lks_steps_weigh_work (steps, rank, self->sides[side].rank, event)
           : lks_steps_weigh_issue (steps, rank, lks_steps_find (steps, rank, event->span.start),
                                    event->span.start));

  family->occurs[side] = TRUE;
  family->counts[side] += weight;
  family->times[side] += weight * (double) lks_span_get_length (event->span);
}

static const LksTrackBar *
get_last (const LksTrackLane *lane, guint depth)
{
  GArray *row = lane->rows->pdata[depth];

  return LKS_AT (row, LksTrackBar, row->len - 1);
}

/* A call lies below those that are still open. A kernel that begins as another ends shares its row,
 * and only one that runs wholly within another lies below it. */
static guint
choose_row (const LksTrackLane *lane, LksSpan span, guint n_open)
{
  guint depth = 0;

  if (lane->track.is_device)
    while (depth < lane->rows->len && get_last (lane, depth)->end > span.end)
      depth++;
  else
    for (depth = n_open; depth > 0 && get_last (lane, depth - 1)->end <= span.start;)
      depth--;
  return depth;
}

static void
add_bar (LksTrackLane *lane, guint depth, LksSpan span, LksTrackBar bar)
{
  bar.end = span.end;
  bar.busy = span.end - span.start;
  if (depth == lane->rows->len)
    g_ptr_array_add (lane->rows, g_array_new (FALSE, FALSE, sizeof bar));
  else
    bar.busy =
        get_last (lane, depth)->busy + span.end - MAX (span.start, get_last (lane, depth)->end);
  g_array_append_val (lane->rows->pdata[depth], bar);
}

/* The main stream or thread is both long at work and has many events. One that waits in a few
 * collectives has only the first, and the thread of the backward pass only the second. */
static double
weigh (const LksTrackLane *lane)
{
  double n_bars = 0;

  LKS_FOR_EACH_POINTER (GArray, row, lane->rows)
    n_bars += row->len;
  return (double) get_last (lane, 0)->busy * n_bars;
}

static int
compare_weights (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (weigh (b), weigh (a));
}

static void
add_lanes (Builder *builder, LksSide side, gboolean of_device)
{
  LksTracks *self = builder->tracks;
  const LksRank *rank = self->sides[side].rank;
  GArray *events = lks_track_side_get_events (&self->sides[side], of_device);
  guint32 *families = self->sides[side].families[of_device] = lks_indexes_new (events->len);
  g_autoptr (GArray) lanes = lks_array_new (sizeof (LksTrackLane));
  g_autofree guint32 *indexes = lks_indexes_new (G_MAXUINT16 + 1);
  g_autofree guint *n_open = g_new0 (guint, G_MAXUINT16 + 1);

  for (guint32 i = 0; i < events->len; i++)
    {
      const LksEvent *event = LKS_AT (events, LksEvent, i);
      LksTrackLane *lane;
      guint32 family;
      guint depth;

      if (event->span.start == LKS_UNKNOWN || event->span.end < event->span.start)
        continue;
      family = of_device
                   ? ensure_family (builder, (Key){ LKS_NONE, event->type->name }, rank, event)
                   : find_host_family (builder, side, i);
      if (family == LKS_NONE)
        continue;
      count_event (self, side, event, lks_tracks_get_family (self, family));

      if (indexes[event->track] == LKS_NONE)
        {
          indexes[event->track] = lanes->len;
          lane = lks_array_grow (lanes);
          *lane = (LksTrackLane){ .side = side,
                                  .index = event->track,
                                  .rows = g_ptr_array_new_with_free_func (
                                      (GDestroyNotify) g_array_unref) };
          if (event->track < rank->tracks->len)
            lane->track = *LKS_AT (rank->tracks, LksTrack, event->track);
          lane->track.is_device = of_device;
        }
      lane = LKS_AT (lanes, LksTrackLane, indexes[event->track]);
      depth = choose_row (lane, event->span, n_open[event->track]);
      if (depth >= MAX_DEPTH)
        continue;
      n_open[event->track] = depth + 1;
      families[i] = family;
      add_bar (lane, depth, event->span, (LksTrackBar){ .event = i, .family = family });
    }

  g_array_sort (lanes, compare_weights);
  for (guint i = 0; i < lanes->len; i++)
    LKS_AT (lanes, LksTrackLane, i)->place = i + (!of_device              ? 1
                                                  : i < N_LEADING_STREAMS ? 0
                                                                          : 2) *
                                                     (G_MAXUINT16 + 1);
  g_array_append_vals (self->lanes, lanes->data, lanes->len);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksTrackLane *) a)->place, ((const LksTrackLane *) b)->place);
}

static double
measure_change (const LksFamily *family)
{
  return family->times[LKS_CANDIDATE] - family->times[LKS_BASELINE];
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer tracks)
{
  return LKS_COMPARE (fabs (measure_change (lks_tracks_get_family (tracks, *(const guint32 *) b))),
                      fabs (measure_change (lks_tracks_get_family (tracks, *(const guint32 *) a))));
}

static void
judge_families (LksTracks *self)
{
  double least = fmax (self->time->means[LKS_BASELINE], self->time->means[LKS_CANDIDATE]) *
                 (self->time->pace == LKS_PACE_SAME ? LKS_CONCLUSIVE_SHARE : MIN_STEP_SHARE);

  for (guint32 i = 0; i < self->families->len; i++)
    {
      LksFamily *family = lks_tracks_get_family (self, i);
      gboolean of_device = family->call == LKS_NONE;
      double change = measure_change (family);

      /* What one side did not record at all has been neither added nor removed. */
      if (lks_track_side_get_events (&self->sides[LKS_BASELINE], of_device)->len == 0 ||
          lks_track_side_get_events (&self->sides[LKS_CANDIDATE], of_device)->len == 0 ||
          change == 0)
        continue;
      if (!family->occurs[LKS_BASELINE] || !family->occurs[LKS_CANDIDATE])
        family->status = family->occurs[LKS_CANDIDATE] ? LKS_STATUS_ADDED : LKS_STATUS_REMOVED;
      else if (family->counts[LKS_BASELINE] > 0 && family->counts[LKS_CANDIDATE] > 0 &&
               fabs (change) >= least &&
               fabs (change) >= MIN_OWN_SHARE * family->times[LKS_BASELINE])
        family->trend = LKS_COMPARE (change, 0);
      if (family->status != LKS_STATUS_SAME || family->trend != 0)
        g_array_append_val (self->changes, i);
    }
  g_array_sort_with_data (self->changes, compare_changes, self);
}

/* The stretch of a rank's clock that is shown for a step: the period that the ledger accounts for.
 */
LksSpan
lks_find_step_window (const LksSteps *steps, guint32 rank, guint32 step)
{
  const LksRankStep *own = lks_steps_get_rank_step (steps, rank, step);

  if (own->period.start != LKS_UNKNOWN)
    return own->period;
  return *LKS_AT (lks_run_get_rank (steps->run, rank)->steps, LksSpan, step);
}

/* Borrows @diff and @time, and takes @stretches. A side without any has no lanes. */
LksTracks *
lks_tracks_new (const LksCommDiff *diff,
                const LksTimeDiff *time,
                guint32 rank,
                GArray *const stretches[LKS_N_SIDES])
{
  LksTracks *self = g_new (LksTracks, 1);
  g_autoptr (LksMeanings) meanings = lks_meanings_new ();
  g_autoptr (GHashTable) by_text = g_hash_table_new_full (hash_text, texts_equal, g_free, NULL);
  g_autoptr (GHashTable) by_address =
      g_hash_table_new_full (hash_address, addresses_equal, g_free, NULL);
  Builder builder = { self, meanings, by_text, by_address };

  *self = (LksTracks){ .diff = diff,
                       .time = time,
                       .rank = rank,
                       .lanes = lks_array_new (sizeof (LksTrackLane)),
                       .families = lks_array_new (sizeof (LksFamily)),
                       .changes = lks_array_new (sizeof (guint32)) };
  LKS_FOR_EACH_SIDE (side)
    {
      self->sides[side].stretches = stretches[side];
      if (stretches[side]->len == 0)
        continue;
      self->sides[side].index = LKS_AT (diff->ranks, LksRankPair, rank)->sides[side];
      self->sides[side].ledger =
          lks_ledger_open_rank (time->ledgers[side], self->sides[side].index);
      self->sides[side].rank = self->sides[side].ledger->rank;
      add_lanes (&builder, side, TRUE);
      add_lanes (&builder, side, FALSE);
    }
  g_array_sort (self->lanes, compare_places);
  if (self->sides[LKS_BASELINE].rank != NULL && self->sides[LKS_CANDIDATE].rank != NULL)
    judge_families (self);
  self->landmarks = lks_tracks_find_landmarks (self);
  return self;
}

void
lks_tracks_free (LksTracks *self)
{
  LKS_FOR_EACH_SIDE (side)
    {
      g_array_unref (self->sides[side].stretches);
      g_clear_pointer (&self->sides[side].ledger, lks_rank_ledger_unref);
      g_free (self->sides[side].families[FALSE]);
      g_free (self->sides[side].families[TRUE]);
    }
  LKS_FOR_EACH (LksTrackLane, lane, self->lanes)
    g_ptr_array_unref (lane->rows);
  g_array_unref (self->lanes);
  g_array_unref (self->families);
  g_array_unref (self->changes);
  g_array_unref (self->landmarks);
  g_free (self);
}
