/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-stream-diff.h"

#include "base/lks-limits.h"
#include "base/lks-problems.h"
#include "compare/divergence/lks-record-diff.h"

#include <glib/gi18n.h>

#define RECORDS_OF_CONTEXT 3

/* How far to look for the place where the two rejoin. */
#define MAX_LOOKAHEAD 1024
#define MAX_LOOKAHEAD_BYTES (16 * LKS_MIB)
#define LONGEST_RUN 16

/* A record this short, such as a blank line, matches by chance. */
#define TRIVIAL_LENGTH 4

typedef struct
{
  LksRawRecord raw;
  GString *bytes;
  guint64 hash;
  gboolean is_hashed;
} Held;

typedef struct
{
  LksCursor *cursor;
  GPtrArray *ahead; /* of Held */
  gsize n_bytes_ahead;
  gboolean has_ended;
  Held behind[RECORDS_OF_CONTEXT]; /* a ring */
} Stream;

typedef struct
{
  LksRecordDiff diff;
  Stream streams[LKS_N_SIDES];
  guint64 n_behind; /* equal records since the last row */
  gboolean has_gap;
  guint n_trailing; /* equal records still to be shown after a difference */
} Walk;

static void
hold (Held *held, const LksRawRecord *raw)
{
  if (held->bytes == NULL)
    held->bytes = g_string_new (NULL);
  held->raw = *raw;
  held->raw.bytes.data = memcpy (g_string_set_size (held->bytes, raw->bytes.length)->str,
                                 raw->bytes.data, raw->bytes.length);
}

static void
held_free (gpointer data)
{
  g_string_free (((Held *) data)->bytes, TRUE);
  g_free (data);
}

static gboolean
read_next (Stream *stream, LksRawRecord *raw)
{
  stream->has_ended = stream->has_ended || !stream->cursor->class->next (stream->cursor, raw);
  return !stream->has_ended;
}

static void
push (Stream *stream, const LksRawRecord *raw)
{
  Held *held = g_new0 (Held, 1);

  hold (held, raw);
  g_ptr_array_add (stream->ahead, held);
  stream->n_bytes_ahead += raw->bytes.length;
}

/* NULL past the end, and past the lookahead. */
static Held *
peek (Stream *stream, guint index)
{
  LksRawRecord raw;

  while (index >= stream->ahead->len && stream->n_bytes_ahead < MAX_LOOKAHEAD_BYTES &&
         read_next (stream, &raw))
    push (stream, &raw);
  return index < stream->ahead->len ? stream->ahead->pdata[index] : NULL;
}

static const LksRawRecord *
peek_first (Stream *stream)
{
  Held *held = peek (stream, 0);

  return held != NULL ? &held->raw : NULL;
}

static void
drop_first (Stream *stream)
{
  stream->n_bytes_ahead -= peek_first (stream)->bytes.length;
  g_ptr_array_remove_index (stream->ahead, 0);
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
  hold (&self->streams[LKS_BASELINE].behind[self->n_behind % RECORDS_OF_CONTEXT], a);
  hold (&self->streams[LKS_CANDIDATE].behind[self->n_behind++ % RECORDS_OF_CONTEXT], b);
}

/* Stops at the first two records that disagree, or where a side ends. */
static void
pass_equal_records (Walk *self)
{
  Stream *a = &self->streams[LKS_BASELINE], *b = &self->streams[LKS_CANDIDATE];
  const LksCursorClass *class = a->cursor->class;

  while (a->ahead->len > 0 || b->ahead->len > 0)
    {
      if (peek_first (a) == NULL || peek_first (b) == NULL ||
          !lks_record_diff_agree (&self->diff, peek_first (a), peek_first (b)))
        return;
      pass (self, peek_first (a), peek_first (b));
      drop_first (a);
      drop_first (b);
    }
  for (;;)
    {
      LksRawRecord before, after;
      gboolean has_before, has_after;

      if (class->skip_common != NULL && self->n_trailing == 0 &&
          class->skip_common (a->cursor, b->cursor, RECORDS_OF_CONTEXT) > 0)
        self->has_gap = TRUE;
      has_before = read_next (a, &before);
      has_after = read_next (b, &after);
      if (has_before && has_after && lks_record_diff_agree (&self->diff, &before, &after))
        {
          pass (self, &before, &after);
          continue;
        }
      if (has_before)
        push (a, &before);
      if (has_after)
        push (b, &after);
      return;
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
peek_hashed (Walk *self, LksSide side, guint index)
{
  Held *held = peek (&self->streams[side], index);

  if (held != NULL && !held->is_hashed)
    {
      held->hash = lks_record_diff_hash (&self->diff, side, &held->raw);
      held->is_hashed = TRUE;
    }
  return held;
}

/* How well the two go on from here: the records that agree, with a common end as good as many. */
static guint
measure_run (Walk *self, guint i, guint j)
{
  gsize n_bytes = 0;

  for (guint n = 0; n < LONGEST_RUN; n++)
    {
      const Held *a = peek_hashed (self, LKS_BASELINE, i + n),
                 *b = peek_hashed (self, LKS_CANDIDATE, j + n);

      if (a == NULL && b == NULL && i + n == self->streams[0].ahead->len &&
          j + n == self->streams[1].ahead->len)
        break;
      if (a == NULL || b == NULL || a->hash != b->hash)
        return n_bytes > TRIVIAL_LENGTH ? n : 0;
      n_bytes += a->raw.bytes.length;
    }
  return LONGEST_RUN;
}

/* Sets how many records of each side lie before the nearest place where the two agree again. */
static void
find_rejoin (Walk *self, guint lengths[LKS_N_SIDES])
{
  guint best = 0;

  lengths[0] = lengths[1] = 1;
  if (self->streams[0].cursor->flags & LKS_CURSOR_FIXED)
    return;
  for (guint far = 1;
       best == 0 && far < MAX_LOOKAHEAD &&
       (peek (&self->streams[0], far - 1) != NULL || peek (&self->streams[1], far - 1) != NULL);
       far++)
    for (guint near = far + 1; near-- > 0;)
      LKS_FOR_EACH_SIDE (side)
        {
          guint i = side == LKS_BASELINE ? far : near, j = side == LKS_BASELINE ? near : far;
          guint run = measure_run (self, i, j);

          if (run > best)
            {
              best = run;
              lengths[0] = i;
              lengths[1] = j;
            }
        }
  if (best == 0)
    LKS_FOR_EACH_SIDE (side)
      lengths[side] = self->streams[side].ahead->len;
}

static gboolean
is_cut_short (Stream *stream)
{
  return peek_first (stream) == NULL && lks_problems_have_error (stream->cursor->problems);
}

static gboolean
can_go_on (Walk *self)
{
  LksSource *source = self->diff.source;

  if ((peek_first (&self->streams[0]) == NULL && peek_first (&self->streams[1]) == NULL) ||
      is_cut_short (&self->streams[0]) || is_cut_short (&self->streams[1]))
    return FALSE;
  source->has_more = source->differences->len >= self->diff.max_differences;
  return !source->has_more;
}

static void
show_difference (Walk *self)
{
  guint lengths[LKS_N_SIDES];

  show_context (self);
  find_rejoin (self, lengths);
  while (lengths[0] + lengths[1] > 0 && can_go_on (self))
    {
      const LksRawRecord *raws[] = { peek_first (&self->streams[0]),
                                     peek_first (&self->streams[1]) };
      LksStatus status;

      LKS_FOR_EACH_SIDE (side)
        lengths[side] = raws[side] != NULL ? lengths[side] : 0;
      if (lengths[0] + lengths[1] == 0)
        break;
      if (lengths[0] > 0 && lengths[1] > 0 && raws[0]->shape == raws[1]->shape)
        status = lks_record_diff_agree (&self->diff, raws[0], raws[1]) ? LKS_STATUS_SAME
                                                                       : LKS_STATUS_CHANGED;
      else
        status = lengths[0] >= lengths[1] ? LKS_STATUS_REMOVED : LKS_STATUS_ADDED;
      lks_record_diff_add (&self->diff, raws, status);
      LKS_FOR_EACH_SIDE (side)
        if (status != lks_status_of_lone (LKS_OTHER_SIDE (side)))
          {
            drop_first (&self->streams[side]);
            lengths[side]--;
          }
    }
  self->n_trailing = RECORDS_OF_CONTEXT;
}

/* For two that agree until one of them stops. */
static void
note_extent (Walk *self)
{
  LksSource *source = self->diff.source;
  Stream *a = &self->streams[LKS_BASELINE], *b = &self->streams[LKS_CANDIDATE];
  g_autoptr (LksRecord) last = NULL;
  const char *note;

  if (self->n_behind == 0 || (a->cursor->flags & LKS_CURSOR_FIXED))
    return;
  if (is_cut_short (a) || is_cut_short (b))
    note = _ ("The rest could not be read");
  else if ((peek_first (a) == NULL) != (peek_first (b) == NULL))
    note = peek_first (a) == NULL ? _ ("The candidate goes on") : _ ("The baseline goes on");
  else
    return;
  last = lks_record_new (a->cursor, &a->behind[(self->n_behind - 1) % RECORDS_OF_CONTEXT].raw);
  /* Translators: a place, such as “line 12”, and a sentence. */
  g_ptr_array_add (source->notes, (gpointer) lks_source_print (
                                      source, _ ("They agree through %s. %s"), last->place, note));
}

static void
list_ignored (Walk *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  LksCursorFlags flags = self->streams[0].cursor->flags;

  if (!(flags & LKS_CURSOR_FIXED))
    lks_masks_list (self->diff.masks, names);
  for (char **field = self->diff.rules->fields;
       !(flags & (LKS_CURSOR_FIXED | LKS_CURSOR_MASKED)) && field != NULL && *field != NULL;
       field++)
    g_ptr_array_add (names, *field);
  LKS_FOR_EACH_POINTER (char, name, names)
    lks_source_add_once (self->diff.source, self->diff.source->ignored, name);
}

static void
finish_stream (LksSource *source, LksSide side, Stream *stream)
{
  LksRawRecord raw;

  while ((stream->cursor->flags & LKS_CURSOR_COUNTS) && read_next (stream, &raw))
    continue;
  source->counts[side] = g_array_ref (stream->cursor->counts);
  g_ptr_array_unref (source->problems[side]);
  source->problems[side] = g_ptr_array_ref (stream->cursor->problems);
  for (guint i = 0; i < RECORDS_OF_CONTEXT; i++)
    if (stream->behind[i].bytes != NULL)
      g_string_free (stream->behind[i].bytes, TRUE);
  g_ptr_array_unref (stream->ahead);
}

/* The cursors are of one class. */
void
lks_source_compare (LksSource *self,
                    LksCursor *const cursors[LKS_N_SIDES],
                    const LksRules *rules,
                    guint max_differences,
                    GCancellable *cancellable)
{
  g_autoptr (LksMasks) masks = lks_masks_new (rules, (cursors[0]->flags & LKS_CURSOR_MASKED) != 0);
  Walk walk = { .diff = { self, rules, masks, cursors, max_differences } };

  LKS_FOR_EACH_SIDE (side)
    walk.streams[side] =
        (Stream){ .cursor = cursors[side], .ahead = g_ptr_array_new_with_free_func (held_free) };
  list_ignored (&walk);
  pass_equal_records (&walk);
  note_extent (&walk);
  while (can_go_on (&walk) && !g_cancellable_is_cancelled (cancellable))
    {
      show_difference (&walk);
      pass_equal_records (&walk);
    }
  if (self->rows->len > 0 && (walk.n_behind > 0 || self->has_more))
    lks_source_add_row (self, LKS_STATUS_SAME)->is_gap = TRUE;
  LKS_FOR_EACH_SIDE (side)
    finish_stream (self, side, &walk.streams[side]);
}
