/* SPDX-License-Identifier: MIT */

#include "export/lks-memory-phrases.h"

#include "base/lks-number.h"
#include "base/lks-text.h"
#include "render/lks-labels.h"

#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 200

static char *
format_size (gint64 size)
{
  return lks_format_quantity (lks_to_real (size), LKS_UNIT_SIZE);
}

char *
lks_phrase_frame (const LksFrame *frame)
{
  static const char *const stand_ins[] = { N_ ("(no Python frame)"), N_ ("(no operator)"),
                                           N_ ("(before recording)") };
  g_autofree char *name = lks_frame_format (frame);

  return frame->role >= LKS_FRAME_NO_PYTHON
             ? g_strdup (_ (stand_ins[frame->role - LKS_FRAME_NO_PYTHON]))
             : lks_text_shorten (name, MAX_NAME_LENGTH);
}

/* As part of a sentence. */
static char *
name_owner (const LksFrame *frame)
{
  static const char *const stand_ins[] = {
    N_ ("code with no Python frame, such as the backward pass"),
    N_ ("code outside any operator"),
    N_ ("what was allocated before the recording"),
  };

  return frame->role >= LKS_FRAME_NO_PYTHON
             ? g_strdup (_ (stand_ins[frame->role - LKS_FRAME_NO_PYTHON]))
             : lks_phrase_frame (frame);
}

char *
lks_phrase_memory_place (const LksMemoryPair *pair)
{
  /* Translators: a rank and its device, such as gpu:0. */
  return g_strdup_printf (_ ("Rank %d, %s"), pair->rank,
                          lks_memory_pair_is_of_host (pair) ? _ ("host") : pair->device);
}

char *
lks_phrase_memory_moment (const LksMemoryUse *use, gint64 time)
{
  gboolean is_timed = !(use->memory->flags & LKS_MEMORY_IS_UNTIMED);
  g_autofree char *offset = NULL;

  LKS_FOR_EACH (LksMemoryStep, step, use->steps)
    if (step->span.start <= time && time <= step->span.end)
      {
        offset = lks_format_quantity ((double) (time - step->span.start), LKS_UNIT_TIME);
        return is_timed
                   ? g_strdup_printf (_ ("%s after the host began step %d"), offset, step->number)
                   : g_strdup_printf (_ ("in step %d"), step->number);
      }
  if (!is_timed)
    return g_strdup_printf (_ ("event %u of %u"), lks_memory_count_levels_until (use->memory, time),
                            use->memory->levels->len);
  offset = lks_format_quantity ((double) (time - lks_memory_get_span (use->memory).start),
                                LKS_UNIT_TIME);
  return g_strdup_printf (_ ("%s into the recording"), offset);
}

char *
lks_phrase_memory_level (const LksMemoryPair *pair, LksSide side, gint64 time)
{
  const LksLevel *level = lks_memory_find_level (pair->sides[side]->memory, time);
  g_autofree char *moment = lks_phrase_memory_moment (pair->sides[side], time);
  g_autofree char *allocated = format_size (level->allocated);
  g_autofree char *reserved = format_size (level->reserved);

  /* Translators: a side, a moment such as “12 ms into the recording”, and sizes. */
  return level->reserved != LKS_UNKNOWN
             ? g_strdup_printf (_ ("%s, %s: %s allocated, %s reserved"), lks_side_get_label (side),
                                moment, allocated, reserved)
             : g_strdup_printf (_ ("%s, %s: %s allocated"), lks_side_get_label (side), moment,
                                allocated);
}

/* For a pair with no finding and no note. */
char *
lks_phrase_memory_calm (const LksMemoryPair *pair)
{
  LksSide latest = pair->sides[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE;
  double change = lks_memory_pair_get_change (pair);
  g_autofree char *place = lks_phrase_memory_place (pair);
  g_autofree char *peak = format_size (pair->sides[latest]->peak.allocated);
  g_autofree char *amount = lks_format_change (change, LKS_UNIT_SIZE);

  if (isnan (change))
    return g_strdup_printf (_ ("%s: Peak memory is %s."), place, peak);
  return change == 0 ? g_strdup_printf (_ ("%s: Peak memory is %s in both runs."), place, peak)
                     : g_strdup_printf (_ ("%s: Peak memory is about the same, at %s (%s)."), place,
                                        peak, amount);
}

static void G_GNUC_PRINTF (2, 3) add_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  lks_text_part_sentences (text);
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

static void
add_blame (GString *text, const LksMemoryFinding *finding, gboolean is_growth)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);
  const LksBlame *blames[] = { &finding->owners[0], &finding->owners[1], &finding->place };
  char **word;

  for (gsize i = 0; i < G_N_ELEMENTS (blames); i++)
    {
      g_ptr_array_add (words, blames[i]->frame != NULL ? name_owner (blames[i]->frame) : NULL);
      g_ptr_array_add (words, lks_format_change ((double) blames[i]->bytes, LKS_UNIT_SIZE));
    }
  word = (char **) words->pdata;
  if (word[2] != NULL)
    /* Translators: two owners of memory, such as functions, each with a size. */
    add_sentence (text,
                  is_growth ? _ ("It is allocated by %s (%s) and by %s (%s).")
                            : _ ("The largest parts belong to %s (%s) and to %s (%s)."),
                  word[0], word[1], word[2], word[3]);
  else if (word[0] != NULL)
    add_sentence (text,
                  is_growth ? _ ("It is allocated by %s (%s).")
                            : _ ("The largest part belongs to %s (%s)."),
                  word[0], word[1]);
  if (word[4] != NULL)
    add_sentence (text,
                  ABS (finding->place.bytes) > ABS (finding->bytes)
                      ? _ ("Within %s alone, the change is %s.")
                      : _ ("Most of it is within %s (%s)."),
                  word[4], word[5]);
}

static void
add_peak (GString *text, const LksMemoryFinding *finding)
{
  LksMemoryUse *const *sides = finding->pair->sides;
  g_autofree char *amount = format_size (ABS (finding->bytes));
  g_autofree char *before = format_size (sides[LKS_BASELINE]->peak.allocated);
  g_autofree char *after = format_size (sides[LKS_CANDIDATE]->peak.allocated);
  g_autofree char *share = lks_format_change (
      lks_ratio ((double) finding->bytes, (double) sides[LKS_BASELINE]->peak.allocated),
      LKS_UNIT_RATIO);

  add_sentence (text,
                finding->bytes > 0 ? _ ("Peak memory grew by %s (%s), from %s to %s.")
                                   : _ ("Peak memory shrank by %s (%s), from %s to %s."),
                amount, share, before, after);
  if (lks_memory_use_is_relative (sides[LKS_BASELINE]))
    add_sentence (text, "%s", _ ("These count from the start of the recording."));
  add_blame (text, finding, FALSE);
}

static void
add_shortage (GString *text, const LksMemoryFinding *finding, gboolean has_both_sides)
{
  const LksMemory *memory = finding->pair->sides[finding->side]->memory;
  const LksLevel *level = lks_memory_find_level (memory, finding->time);
  gint64 left = LKS_AT (memory->shortages, LksShortage, 0)->free;
  g_autofree char *wanted = format_size (finding->bytes);
  g_autofree char *owner = name_owner (finding->owners[0].frame);
  g_autofree char *allocated = format_size (level->allocated);
  g_autofree char *reserved = format_size (level->reserved);
  g_autofree char *free_size = format_size (left);

  add_sentence (text, "%s",
                !has_both_sides                 ? _ ("The run ran out of memory.")
                : finding->side == LKS_BASELINE ? _ ("The baseline ran out of memory.")
                                                : _ ("The candidate ran out of memory."));
  add_sentence (text, _ ("A request for %s by %s failed, with %s allocated and %s reserved."),
                wanted, owner, allocated, reserved);
  if (left != LKS_UNKNOWN)
    add_sentence (text, _ ("The device had %s free."), free_size);
  if (memory->shortages->len > 1)
    add_sentence (text,
                  ngettext ("%u later request failed too.", "%u later requests failed too.",
                            memory->shortages->len - 1),
                  memory->shortages->len - 1);
}

static void
add_unused (GString *text, const LksMemoryFinding *finding)
{
  const LksMemoryUse *use = finding->pair->sides[finding->side];
  g_autofree char *reserved = format_size (use->peak_reserved);
  g_autofree char *allocated = format_size (use->peak.allocated);

  add_sentence (
      text,
      _ ("The allocator reserves %s, though at most %s is allocated. Its memory is fragmented, or is left from a higher peak before the recording."),
      reserved, allocated);
}

/* With its rank and device, so that it can stand alone. */
char *
lks_phrase_memory_finding (const LksMemoryDiff *diff, const LksMemoryFinding *finding)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *place = lks_phrase_memory_place (finding->pair);
  g_autofree char *amount = format_size (finding->bytes);

  switch (finding->kind)
    {
    case LKS_MEMORY_RAN_OUT:
      add_shortage (text, finding, lks_memory_diff_has_both_sides (diff));
      break;
    case LKS_MEMORY_GROWS:
      add_sentence (text, _ ("Memory grows by %s with every step."), amount);
      add_blame (text, finding, TRUE);
      break;
    case LKS_MEMORY_STOPPED_GROWING:
      add_sentence (
          text, _ ("Memory grows by %s with every step in the baseline, but not in the candidate."),
          amount);
      add_blame (text, finding, TRUE);
      break;
    case LKS_MEMORY_UNUSED:
      add_unused (text, finding);
      break;
    default:
      add_peak (text, finding);
    }

  if (finding->is_shared)
    add_sentence (text, "%s", _ ("The baseline is no better."));
  else if (finding->side == LKS_BASELINE && lks_memory_diff_has_both_sides (diff) &&
           finding->pair->sides[LKS_CANDIDATE] == NULL)
    add_sentence (text, "%s", _ ("This is the baseline; the candidate has no data."));
  if (finding->n_alike > 0)
    add_sentence (text,
                  ngettext ("%u other rank or device has a finding like this.",
                            "%u other ranks or devices have a finding like this.",
                            finding->n_alike),
                  finding->n_alike);
  /* Translators: a rank and device, and sentences about its memory. */
  return g_strdup_printf (_ ("%s: %s"), place, text->str);
}

/* What the recordings of @pair cannot tell. */
GPtrArray *
lks_phrase_memory_notes (const LksMemoryDiff *diff, const LksMemoryPair *pair)
{
  static const struct
  {
    LksMemoryFlags flag;
    const char *text;
  } notes[] = {
    { LKS_MEMORY_IS_RELATIVE,
      N_ ("The trace has no totals or addresses, so sizes count from its start, and owners are estimates.") },
    { LKS_MEMORY_IS_STILL,
      N_ ("The snapshot has no history, so it shows one moment, which need not be the peak.") },
    { LKS_MEMORY_LACKS_OWNERS,
      N_ ("Owners are not known: the table of blocks is missing, or does not fit the totals.") },
    { LKS_MEMORY_IS_UNTIMED,
      N_ ("The events have no usable times, and are shown in their order.") },
  };

  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);
  LksMemoryFlags flags[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      flags[side] = pair->sides[side] != NULL ? pair->sides[side]->memory->flags : 0;
      flags[side] &= flags[side] & LKS_MEMORY_IS_STILL ? ~LKS_MEMORY_IS_UNTIMED : ~0;
      if (pair->sides[side] == NULL && diff->runs[side] != NULL)
        g_ptr_array_add (texts, g_strdup (side == LKS_BASELINE
                                              ? _ ("The baseline recorded no memory here.")
                                              : _ ("The candidate recorded no memory here.")));
    }
  for (gsize i = 0; i < G_N_ELEMENTS (notes); i++)
    {
      LksSide side = flags[LKS_BASELINE] & notes[i].flag ? LKS_BASELINE : LKS_CANDIDATE;

      if (flags[side] & notes[i].flag)
        g_ptr_array_add (texts, flags[!side] & notes[i].flag || diff->runs[!side] == NULL
                                    ? g_strdup (_ (notes[i].text))
                                    : g_strdup_printf (_ ("%s: %s"), lks_side_get_label (side),
                                                       _ (notes[i].text)));
    }
  return texts;
}
