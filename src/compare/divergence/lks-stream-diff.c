/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-stream-diff.h"

#include "base/lks-limits.h"
#include "base/lks-problems.h"
#include "compare/divergence/lks-log.h"
#include "compare/divergence/lks-record-diff.h"

/* Shown before and after a difference, as diff does. */
#define RECORDS_OF_CONTEXT 3

/* How far to look for the place where the two rejoin. */
#define MAX_LOOKAHEAD 1024
#define MAX_LOOKAHEAD_BYTES (24 * LKS_MIB)
#define LONGEST_RUN 16

/* A record this short, such as a blank line, matches by chance. */
#define TRIVIAL_LENGTH 4

/* The ranks of a job print in any order, so the lines of each are a lane that is compared by
 * itself. Whatever is no such log has one lane. */
typedef struct _Lane Lane;

typedef struct
{
  GList link; /* in its stream, in the order of the file */
  LksRawRecord raw;
  Lane *lane;
  guint64 position;
  int step;
  guint64 hash;
  gboolean is_hashed;
  char bytes[];
} Held;

struct _Lane
{
  int rank;                      /* or -1 */
  GPtrArray *ahead[LKS_N_SIDES]; /* of Held, from @first on */
  guint first[LKS_N_SIDES];
  guint n_differing[LKS_N_SIDES]; /* records before the two rejoin */
};

typedef struct
{
  LksRawRecord raw;
  GString *bytes;
} Passed;

typedef struct
{
  LksCursor *cursor;
  GQueue ahead;
  gsize n_bytes_ahead;
  guint64 n_read;
  gboolean has_ended;
  LksLogPlace place;                 /* of the record that was read last */
  Passed behind[RECORDS_OF_CONTEXT]; /* a ring */
} Stream;

typedef struct
{
  LksRecordDiff diff;
  LksLog *log; /* NULL unless the records are lines or JSON that may be masked */
  Stream streams[LKS_N_SIDES];
  GPtrArray *lanes; /* by rank, plus one; with holes */
  guint64 n_behind; /* equal records since the last row */
  gboolean has_gap;
  guint n_trailing; /* equal records still to be shown after a difference */
} Walk;

static void
lane_free (gpointer data)
{
  Lane *lane = data;

  if (lane != NULL)
    LKS_FOR_EACH_SIDE (side)
      g_ptr_array_unref (lane->ahead[side]);
  g_free (lane);
}

static Lane *
get_lane (Walk *self, int rank)
{
  guint index = rank + 1;

  if (index >= self->lanes->len)
    g_ptr_array_set_size (self->lanes, (int) index + 1);
  if (self->lanes->pdata[index] == NULL)
    self->lanes->pdata[index] =
        g_memdup2 (&(Lane){ .rank = rank, .ahead = { g_ptr_array_new (), g_ptr_array_new () } },
                   sizeof (Lane));
  return self->lanes->pdata[index];
}

static gboolean
read_next (Walk *self, LksSide side, LksRawRecord *raw)
{
  Stream *stream = &self->streams[side];

  do
    stream->has_ended = stream->has_ended || !stream->cursor->class->next (stream->cursor, raw);
  while (!stream->has_ended && self->log != NULL &&
         !lks_log_read (self->log, side, &raw->bytes, &stream->place));
  stream->n_read++;
  return !stream->has_ended;
}

/* @raw is the record that was read last. */
static void
push (Walk *self, LksSide side, const LksRawRecord *raw)
{
  Stream *stream = &self->streams[side];
  Held *held = g_malloc (sizeof (Held) + raw->bytes.length + 1);

  *held = (Held){ .link.data = held,
                  .raw = *raw,
                  .lane = get_lane (self, stream->place.rank),
                  .position = stream->n_read,
                  .step = stream->place.step };
  held->raw.bytes.data = memcpy (held->bytes, raw->bytes.data, raw->bytes.length);
  held->bytes[raw->bytes.length] = '\0';
  g_ptr_array_add (held->lane->ahead[side], held);
  g_queue_push_tail_link (&stream->ahead, &held->link);
  stream->n_bytes_ahead += sizeof (Held) + raw->bytes.length;
}

static guint
count_ahead (const Lane *lane, LksSide side)
{
  return lane->ahead[side]->len - lane->first[side];
}

/* NULL past the end, and past the lookahead. */
static Held *
peek (Walk *self, Lane *lane, LksSide side, guint index)
{
  LksRawRecord raw;

  while (index >= count_ahead (lane, side) &&
         self->streams[side].n_bytes_ahead < MAX_LOOKAHEAD_BYTES && read_next (self, side, &raw))
    push (self, side, &raw);
  return index < count_ahead (lane, side) ? lane->ahead[side]->pdata[lane->first[side] + index]
                                          : NULL;
}

/* Of any lane. NULL at the end. */
static Held *
peek_oldest (Walk *self, LksSide side)
{
  LksRawRecord raw;

  if (self->streams[side].ahead.length == 0 && read_next (self, side, &raw))
    push (self, side, &raw);
  return g_queue_peek_head (&self->streams[side].ahead);
}

static void
drop_first (Walk *self, Lane *lane, LksSide side)
{
  Held *held = lane->ahead[side]->pdata[lane->first[side]++];

  g_queue_unlink (&self->streams[side].ahead, &held->link);
  self->streams[side].n_bytes_ahead -= sizeof (Held) + held->raw.bytes.length;
  g_free (held);
  if (lane->first[side] >= count_ahead (lane, side))
    {
      g_ptr_array_remove_range (lane->ahead[side], 0, lane->first[side]);
      lane->first[side] = 0;
    }
}

/* The lane whose turn it is, so that differences come in the order of the files. NULL at the end.
 */
static Lane *
choose_lane (Walk *self)
{
  const Held *a = peek_oldest (self, LKS_BASELINE), *b = peek_oldest (self, LKS_CANDIDATE);

  if (a == NULL || b == NULL)
    return a != NULL ? a->lane : b != NULL ? b->lane : NULL;
  if (self->streams[LKS_CANDIDATE].n_bytes_ahead >= MAX_LOOKAHEAD_BYTES)
    return b->lane;

  /* Ranks overtake each other by about a line each, which is no reason to leave the baseline's
   * order. */
  return a->position <= b->position + 2 * (guint64) self->lanes->len ||
                 self->streams[LKS_BASELINE].n_bytes_ahead >= MAX_LOOKAHEAD_BYTES
             ? a->lane
             : b->lane;
}

static void
keep_behind (Passed *passed, const LksRawRecord *raw)
{
  if (passed->bytes == NULL)
    passed->bytes = g_string_new (NULL);
  passed->raw = *raw;
  passed->raw.bytes.data = memcpy (g_string_set_size (passed->bytes, raw->bytes.length)->str,
                                   raw->bytes.data, raw->bytes.length);
}

static void
pass (Walk *self, const LksRawRecord *a, const LksRawRecord *b)
{
  if (self->n_trailing > 0)
    {
      self->n_trailing--;
      lks_record_diff_add (&self->diff, (const LksRawRecord *const[]){ a, b }, LKS_STATUS_SAME);
      return;
    }
  keep_behind (&self->streams[LKS_BASELINE].behind[self->n_behind % RECORDS_OF_CONTEXT], a);
  keep_behind (&self->streams[LKS_CANDIDATE].behind[self->n_behind++ % RECORDS_OF_CONTEXT], b);
}

static gboolean
agree (Walk *self, const LksRawRecord *a, const LksRawRecord *b)
{
  return (self->log != NULL && (self->streams[0].cursor->flags & LKS_CURSOR_JSON) &&
          lks_log_agree (self->log, a->bytes, b->bytes)) ||
         lks_record_diff_agree (&self->diff, a, b);
}

/* While nothing is held, records need not be copied. Stops at the first two that cannot be passed.
 */
static void
pass_in_step (Walk *self)
{
  Stream *a = &self->streams[LKS_BASELINE], *b = &self->streams[LKS_CANDIDATE];
  const LksCursorClass *class = a->cursor->class;

  for (;;)
    {
      LksRawRecord before, after;
      gboolean has_before, has_after;

      if (class->skip_common != NULL && self->log == NULL && self->n_trailing == 0 &&
          class->skip_common (a->cursor, b->cursor, RECORDS_OF_CONTEXT) > 0)
        self->has_gap = TRUE;
      has_before = read_next (self, LKS_BASELINE, &before);
      has_after = read_next (self, LKS_CANDIDATE, &after);
      if (has_before && has_after && a->place.rank == b->place.rank &&
          ((self->log != NULL && lks_log_last_agree (self->log)) ||
           lks_record_diff_agree (&self->diff, &before, &after)))
        {
          pass (self, &before, &after);
          continue;
        }
      if (has_before)
        push (self, LKS_BASELINE, &before);
      if (has_after)
        push (self, LKS_CANDIDATE, &after);
      return;
    }
}

/* Returns the lane of the next difference, or NULL at the end. */
static Lane *
pass_equal_records (Walk *self)
{
  for (;;)
    {
      const Held *a, *b;
      Lane *lane;

      if (self->streams[0].ahead.length + self->streams[1].ahead.length == 0)
        pass_in_step (self);
      lane = choose_lane (self);
      if (lane == NULL)
        return NULL;
      a = peek (self, lane, LKS_BASELINE, 0);
      b = peek (self, lane, LKS_CANDIDATE, 0);
      LKS_FOR_EACH_SIDE (side)
        if (count_ahead (lane, side) == 0)
          lane->n_differing[side] = 0;
      if (lane->n_differing[0] + lane->n_differing[1] > 0 || a == NULL || b == NULL ||
          !agree (self, &a->raw, &b->raw))
        return lane;
      pass (self, &a->raw, &b->raw);
      LKS_FOR_EACH_SIDE (side)
        drop_first (self, lane, side);
    }
}

static void
show_context (Walk *self)
{
  if (self->has_gap || self->n_behind > RECORDS_OF_CONTEXT)
    lks_source_add_row (self->diff.source, LKS_STATUS_SAME)->is_gap = TRUE;
  for (guint64 i = self->n_behind - MIN (self->n_behind, RECORDS_OF_CONTEXT); i < self->n_behind;
       i++)
    lks_record_diff_add (
        &self->diff,
        (const LksRawRecord *const[]){ &self->streams[0].behind[i % RECORDS_OF_CONTEXT].raw,
                                       &self->streams[1].behind[i % RECORDS_OF_CONTEXT].raw },
        LKS_STATUS_SAME);
  self->n_behind = 0;
  self->has_gap = FALSE;
}

static const Held *
peek_hashed (Walk *self, Lane *lane, LksSide side, guint index)
{
  Held *held = peek (self, lane, side, index);

  if (held != NULL && !held->is_hashed)
    {
      held->hash = lks_record_diff_hash (&self->diff, side, &held->raw);
      held->is_hashed = TRUE;
    }
  return held;
}

/* How well the two go on from here: the records that agree, with a common end as good as many. */
static guint
measure_run (Walk *self, Lane *lane, guint i, guint j)
{
  gsize n_bytes = 0;

  for (guint n = 0; n < LONGEST_RUN; n++)
    {
      const Held *a = peek_hashed (self, lane, LKS_BASELINE, i + n),
                 *b = peek_hashed (self, lane, LKS_CANDIDATE, j + n);

      if (a == NULL && b == NULL && i + n == count_ahead (lane, LKS_BASELINE) &&
          j + n == count_ahead (lane, LKS_CANDIDATE))
        break;
      if (a == NULL || b == NULL || a->hash != b->hash)
        return n_bytes > TRIVIAL_LENGTH ? n : 0;
      n_bytes += a->raw.bytes.length;
    }
  return LONGEST_RUN;
}

/* Two lines of one step that differ in their numbers alone are versions of each other. Runs that
 * have parted never rejoin, and a search would only find lines that match by chance. */
static gboolean
are_versions (Walk *self, Lane *lane)
{
  const Held *a = peek (self, lane, LKS_BASELINE, 0), *b = peek (self, lane, LKS_CANDIDATE, 0);

  return self->log != NULL && a->step >= 0 && a->step == b->step &&
         lks_log_differ_in_numbers (self->log, a->raw.bytes, b->raw.bytes);
}

/* Sets how many records of each side lie before the nearest place where the two agree again. */
static void
find_rejoin (Walk *self, Lane *lane)
{
  guint *lengths = lane->n_differing, best = 0;

  LKS_FOR_EACH_SIDE (side)
    lengths[side] = count_ahead (lane, side) > 0;
  if ((self->streams[0].cursor->flags & LKS_CURSOR_FIXED) || lengths[0] + lengths[1] < 2 ||
      are_versions (self, lane))
    return;
  for (guint far = 1; best == 0 && far < MAX_LOOKAHEAD &&
                      (peek (self, lane, LKS_BASELINE, far - 1) != NULL ||
                       peek (self, lane, LKS_CANDIDATE, far - 1) != NULL);
       far++)
    for (guint near = far + 1; near-- > 0;)
      LKS_FOR_EACH_SIDE (side)
        {
          guint i = side == LKS_BASELINE ? far : near, j = side == LKS_BASELINE ? near : far;
          guint run = measure_run (self, lane, i, j);

          if (run > best)
            {
              best = run;
              lengths[0] = i;
              lengths[1] = j;
            }
        }
  if (best == 0)
    LKS_FOR_EACH_SIDE (side)
      lengths[side] = MIN (count_ahead (lane, side), MAX_LOOKAHEAD);
}

static gboolean
is_cut_short (Walk *self, Lane *lane, LksSide side)
{
  return (lane == NULL || count_ahead (lane, side) == 0) &&
         lks_problems_have_error (self->streams[side].cursor->problems);
}

static gboolean
can_go_on (Walk *self, Lane *lane)
{
  LksSource *source = self->diff.source;

  if (lane == NULL || is_cut_short (self, lane, LKS_BASELINE) ||
      is_cut_short (self, lane, LKS_CANDIDATE))
    return FALSE;
  source->has_more = source->differences->len >= self->diff.max_differences;
  return !source->has_more;
}

static void
place_differences (Walk *self, guint n_earlier, const Held *held)
{
  LksSource *source = self->diff.source;

  if (self->log == NULL)
    return;
  for (guint i = n_earlier; i < source->differences->len; i++)
    LKS_AT (source->differences, LksDifference, i)->step = held->step;
  if (n_earlier == 0 && source->differences->len > 0)
    source->rank = held->lane->rank;
}

/* One row, or one record's fields. */
static void
show_difference (Walk *self, Lane *lane)
{
  const Held *a = peek (self, lane, LKS_BASELINE, 0), *b = peek (self, lane, LKS_CANDIDATE, 0);
  guint *lengths = lane->n_differing, n_earlier = self->diff.source->differences->len;
  LksStatus status;

  show_context (self);
  if (lengths[0] + lengths[1] == 0)
    find_rejoin (self, lane);
  if (a != NULL && b != NULL && lengths[0] > 0 && lengths[1] > 0 && a->raw.shape == b->raw.shape)
    status = agree (self, &a->raw, &b->raw) ? LKS_STATUS_SAME : LKS_STATUS_CHANGED;
  else
    status = lengths[0] >= lengths[1] ? LKS_STATUS_REMOVED : LKS_STATUS_ADDED;
  lks_record_diff_add (
      &self->diff,
      (const LksRawRecord *const[]){ a != NULL ? &a->raw : NULL, b != NULL ? &b->raw : NULL },
      status);
  place_differences (self, n_earlier, status == LKS_STATUS_ADDED ? b : a);
  LKS_FOR_EACH_SIDE (side)
    if (status != lks_status_of_lone (LKS_OTHER_SIDE (side)))
      {
        drop_first (self, lane, side);
        lengths[side]--;
      }
  self->n_trailing = RECORDS_OF_CONTEXT;
}

/* For two that agree until one of them stops. */
static void
note_extent (Walk *self, Lane *lane)
{
  LksSource *source = self->diff.source;
  Stream *a = &self->streams[LKS_BASELINE];
  g_autoptr (LksRecord) last = NULL;
  LksRemarkKind note;

  if (self->n_behind == 0 || (a->cursor->flags & LKS_CURSOR_FIXED))
    return;
  if (is_cut_short (self, lane, LKS_BASELINE) || is_cut_short (self, lane, LKS_CANDIDATE))
    note = LKS_NOTE_REST_UNREAD;
  else if ((peek_oldest (self, LKS_BASELINE) == NULL) !=
           (peek_oldest (self, LKS_CANDIDATE) == NULL))
    note = a->ahead.length == 0 ? LKS_NOTE_CANDIDATE_GOES_ON : LKS_NOTE_BASELINE_GOES_ON;
  else
    return;
  last = lks_record_new (a->cursor, &a->behind[(self->n_behind - 1) % RECORDS_OF_CONTEXT].raw);
  lks_source_add_remark (
      source, (LksRemark){ .kind = note, .place = lks_source_keep_place (source, last) });
}

static void
list_ignored (Walk *self)
{
  LksCursorFlags flags = self->streams[0].cursor->flags;

  if (!(flags & LKS_CURSOR_FIXED))
    lks_masks_list (self->diff.masks, self->diff.source);
  for (char **field = self->diff.rules->fields;
       !(flags & (LKS_CURSOR_FIXED | LKS_CURSOR_MASKED)) && field != NULL && *field != NULL;
       field++)
    lks_source_remark (self->diff.source, LKS_IGNORED_BY_NAME, *field);
}

/* Series and counts cover the whole of a file, however early the comparing has stopped. */
static void
read_the_rest (Walk *self)
{
  gboolean goes_on = (self->streams[0].cursor->flags & LKS_CURSOR_COUNTS) ||
                     (self->log != NULL && lks_log_has_series (self->log));
  LksRawRecord raw;

  while (goes_on)
    {
      goes_on = FALSE;
      LKS_FOR_EACH_SIDE (side)
        goes_on |= read_next (self, side, &raw);
    }
}

static void
finish_stream (LksSource *source, LksSide side, Stream *stream)
{
  source->counts[side] = g_array_ref (stream->cursor->counts);
  g_ptr_array_unref (source->problems[side]);
  source->problems[side] = g_ptr_array_ref (stream->cursor->problems);
  for (guint i = 0; i < RECORDS_OF_CONTEXT; i++)
    if (stream->behind[i].bytes != NULL)
      g_string_free (stream->behind[i].bytes, TRUE);
  for (GList *link; (link = g_queue_pop_head_link (&stream->ahead)) != NULL;)
    g_free (link->data);
}

/* The cursors are of one class. */
void
lks_source_compare (LksSource *self,
                    LksCursor *const cursors[LKS_N_SIDES],
                    const LksRules *rules,
                    guint max_differences,
                    GCancellable *cancellable)
{
  LksCursorFlags flags = cursors[LKS_BASELINE]->flags | cursors[LKS_CANDIDATE]->flags;
  g_autoptr (LksMasks) masks =
      lks_masks_new (rules, (flags & LKS_CURSOR_MASKED) ? LKS_SYNTAX_LOG : LKS_SYNTAX_VALUE);
  g_autoptr (LksLog) log = (flags & (LKS_CURSOR_MASKED | LKS_CURSOR_JSON)) && !rules->is_exact
                               ? lks_log_new (rules, flags, masks)
                               : NULL;
  g_autoptr (GPtrArray) lanes = g_ptr_array_new_with_free_func (lane_free);
  Walk walk = { .diff = { self, rules, masks, cursors, max_differences },
                .log = log,
                .lanes = lanes };
  Lane *lane;

  LKS_FOR_EACH_SIDE (side)
    walk.streams[side] = (Stream){ .cursor = cursors[side], .place = { -1, -1 } };
  list_ignored (&walk);
  lane = pass_equal_records (&walk);
  note_extent (&walk, lane);
  while (can_go_on (&walk, lane) && !g_cancellable_is_cancelled (cancellable))
    {
      show_difference (&walk, lane);
      lane = pass_equal_records (&walk);
    }
  if (self->rows->len > 0 && (walk.n_behind > 0 || self->has_more))
    lks_source_add_row (self, LKS_STATUS_SAME)->is_gap = TRUE;
  read_the_rest (&walk);
  if (log != NULL)
    lks_log_finish (log, self);
  LKS_FOR_EACH_SIDE (side)
    finish_stream (self, side, &walk.streams[side]);
}
