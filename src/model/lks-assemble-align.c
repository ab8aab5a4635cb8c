/* Pairs the collectives of two ranks that have no numbers: by their order, or else by their times.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-align.h"
#include "base/lks-number.h"

/* How far from the nearest in time a partner is looked for, where the clocks differ a little. */
#define MAX_NEIGHBOURS 2

/* How well a way of pairing two sequences explains their times. */
typedef struct
{
  double share; /* of the collectives that could end together, those that do */
  gint64 offset;
} Fit;

static gint64
get_end (const LksIssueOrder *sequence, guint32 index)
{
  return *LKS_AT (sequence->ends, gint64, index);
}

static Fit
measure_fit (const LksIssueOrder *own, const LksIssueOrder *other, const guint32 *partners)
{
  g_autoptr (GArray) gaps = lks_array_new (sizeof (gint64));
  Fit fit = { 0, 0 };

  for (guint32 i = 0; i < own->ends->len; i++)
    if (partners[i] != LKS_NONE && get_end (own, i) != LKS_UNKNOWN &&
        get_end (other, partners[i]) != LKS_UNKNOWN)
      *(gint64 *) lks_array_grow (gaps) = get_end (own, i) - get_end (other, partners[i]);
  if (gaps->len == 0)
    return fit;
  fit.offset = lks_median (LKS_AT (gaps, gint64, 0), gaps->len);
  LKS_FOR_EACH (gint64, gap, gaps)
    fit.share += ABS (*gap - fit.offset) <= LKS_TOGETHER_NS;
  fit.share /= gaps->len;
  return fit;
}

/* The first of @sequence from @index on that has an end, or its length. */
static guint32
skip_untimed (const LksIssueOrder *sequence, guint32 index)
{
  while (index < sequence->ends->len && get_end (sequence, index) == LKS_UNKNOWN)
    index++;
  return index;
}

/* From @index on, which has an end, the one that ends nearest to @time. */
static guint32
find_nearest (const LksIssueOrder *sequence, guint32 index, gint64 time)
{
  for (guint32 next;
       (next = skip_untimed (sequence, index + 1)) < sequence->ends->len &&
       (get_end (sequence, next) <= time ||
        ABS (get_end (sequence, next) - time) < ABS (get_end (sequence, index) - time));)
    index = next;
  return index;
}

/* Pairs what ends together when the clock of @own is ahead by @offset. */
static Fit
pair_by_time (const LksIssueOrder *own,
              const LksIssueOrder *other,
              gint64 offset,
              guint32 *partners)
{
  guint32 first = skip_untimed (other, 0), next = first;
  guint n_tried = 0, n_paired = 0;

  for (guint32 i = skip_untimed (own, 0); i < own->ends->len && next < other->ends->len;
       i = skip_untimed (own, i + 1))
    {
      gint64 time = get_end (own, i) - offset;

      next = find_nearest (other, next, time);
      if (ABS (get_end (other, next) - time) <= LKS_TOGETHER_NS &&
          *LKS_AT (own->exact, guint64, i) == *LKS_AT (other->exact, guint64, next))
        {
          partners[i] = next;
          next = skip_untimed (other, next + 1);
          n_paired++;
          n_tried++;
        }
      else
        n_tried +=
            time > get_end (other, first) &&
            (time < get_end (other, next) || skip_untimed (other, next + 1) < other->ends->len);
    }
  return (Fit){ n_paired >= LKS_MIN_TOGETHER ? (double) n_paired / n_tried : 0, offset };
}

/* The clocks as they are come first. Then come those by which a collective in the middle of @own
 * would end with one of its neighbours in time. */
static GArray *
list_offsets (const LksIssueOrder *own, const LksIssueOrder *other)
{
  GArray *offsets = g_array_set_size (lks_array_new (sizeof (gint64)), 1);
  guint32 middle = skip_untimed (own, own->ends->len / 2), first = skip_untimed (other, 0), nearest;

  if (middle == own->ends->len || first == other->ends->len)
    return offsets;
  nearest = find_nearest (other, first, get_end (own, middle));
  for (guint32 i = nearest - MIN (nearest, MAX_NEIGHBOURS);
       i <= nearest + MAX_NEIGHBOURS && i < other->ends->len; i++)
    if (get_end (other, i) != LKS_UNKNOWN)
      *(gint64 *) lks_array_grow (offsets) = get_end (own, middle) - get_end (other, i);
  return offsets;
}

/* Captures that begin at different times hold different iterations, whose collectives look alike.
 * Returns partners that explain the times better than @fit says, or NULL. Of two ways that do
 * equally well, the one that needs no offset between the clocks is right. */
static guint32 *
realign_by_time (const LksIssueOrder *own, const LksIssueOrder *other, Fit fit)
{
  g_autoptr (GArray) offsets = list_offsets (own, other);
  guint32 *best = NULL;

  LKS_FOR_EACH (gint64, offset, offsets)
    {
      g_autofree guint32 *partners = lks_indexes_new (own->ends->len);
      Fit rival = pair_by_time (own, other, *offset, partners);

      if (rival.share >= LKS_MIN_TOGETHER_SHARE &&
          (*offset == 0 ? rival.share >= fit.share : fit.share < LKS_MIN_TOGETHER_SHARE))
        {
          g_free (best);
          best = g_steal_pointer (&partners);
          fit = rival;
        }
    }
  return best;
}

/* Returns, for each collective of @own, the position of its partner in @other or LKS_NONE. */
guint32 *
lks_assemble_align (const LksIssueOrder *own, const LksIssueOrder *other)
{
  guint32 length = own->indexes->len, other_length = other->indexes->len;
  g_autofree guint32 *partners = lks_align (LKS_AT (own->exact, guint64, 0), length,
                                            LKS_AT (other->exact, guint64, 0), other_length);
  Fit fit = measure_fit (own, other, partners);
  guint32 *timed =
      length >= LKS_MIN_TOGETHER && (fit.share < 1 || ABS (fit.offset) > LKS_TOGETHER_NS)
          ? realign_by_time (own, other, fit)
          : NULL;

  if (timed != NULL)
    lks_align_gaps (LKS_AT (own->exact, guint64, 0), length, LKS_AT (other->exact, guint64, 0),
                    other_length, timed);
  else
    timed = g_steal_pointer (&partners);
  lks_align_gaps (LKS_AT (own->kinds, guint64, 0), length, LKS_AT (other->kinds, guint64, 0),
                  other_length, timed);
  return timed;
}
