/* Clears the pairs around each contradiction and grows them again from the rim, keeping the
 * better result. This mends a wrong turn among look-alikes, which no single exchange can.
 *
 * SPDX-License-Identifier: MIT

 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/graphs/lks-matching.h"

/* The nodes around a doubtful pair are matched anew so many times, in patches of so many nodes,
 * twice and four times as many. */
#define N_ATTEMPTS 6
#define SMALLEST_PATCH 24

/* Patches neither spread through nor grow from a vertex with more arcs than this. */
#define MAX_DEGREE 32

/* Bounds the work on graphs that have little in common: patched vertices per vertex. */
#define EFFORT 4
#define MIN_EFFORT 50000

typedef struct
{
  guint32 vertex;
  guint32 partner;
  guint8 reason;
} Saved;

typedef struct
{
  LksMatching *matching;
  GArray *saved; /* the patch, as it was paired */
  GArray *border;
  guint32 *marks; /* the last patch that each vertex was in */
  guint32 mark;
} Patch;

static void
include (Patch *self, guint32 v)
{
  const guint32 ends[] = { v, self->matching->partners[v] };

  LKS_FOR_EACH_SIDE (i)
    if (ends[i] != LKS_NONE && self->marks[ends[i]] != self->mark)
      {
        Saved saved = { ends[i], self->matching->partners[ends[i]],
                        self->matching->reasons[ends[i]] };

        self->marks[ends[i]] = self->mark;
        g_array_append_val (self->saved, saved);
      }
}

/* Unpaired neighbours join even a full patch, since they are what it hopes to pair. */
static void
outline (Patch *self, guint32 center, guint size)
{
  const LksMatching *matching = self->matching;

  self->mark++;
  g_array_set_size (self->saved, 0);
  g_array_set_size (self->border, 0);
  include (self, center);

  for (guint i = 0; i < self->saved->len; i++)
    {
      guint32 v = LKS_AT (self->saved, Saved, i)->vertex;

      LKS_FOR_EACH_ARC (arc, matching, v)
        if (self->marks[arc->to] == self->mark ||
            lks_matching_get_degree (matching, arc->to) > MAX_DEGREE)
          continue;
        else if (self->saved->len < size ||
                 (matching->partners[arc->to] == LKS_NONE && self->saved->len < 2 * size))
          include (self, arc->to);
        else if (matching->partners[arc->to] != LKS_NONE)
          g_array_append_val (self->border, arc->to);
    }
}

/* Twice what the patch's pairs save: an arc inside it is seen from both ends, one that leaves it
 * from one only. */
static int
get_worth (const Patch *self)
{
  const LksMatching *matching = self->matching;
  int worth = 0;

  LKS_FOR_EACH (Saved, saved, self->saved)
    {
      guint32 v = saved->vertex, partner = matching->partners[v];

      if (partner == LKS_NONE)
        continue;

      /* In a tie, two swapped operands are likelier than two swapped labels. */
      worth += matching->signatures[v] == matching->signatures[partner] ? 4 * LKS_ARC_WEIGHT + 1
                                                                        : 2 * LKS_ARC_WEIGHT;
      LKS_FOR_EACH_ARC (arc, matching, v)
        if (lks_matching_has_arc (matching, partner, matching->partners[arc->to], arc->label))
          worth += arc->weight * (self->marks[arc->to] == self->mark ? 1 : 2);
    }
  return worth;
}

static void
clear (Patch *self)
{
  LKS_FOR_EACH (Saved, saved, self->saved)
    lks_matching_unpair (self->matching, saved->vertex);
}

static void
regrow (Patch *self, guint32 attempt)
{
  int worth_before = get_worth (self);

  /* A vertex may have joined the patch after it was seen from outside. */
  for (guint i = self->border->len; i-- > 0;)
    if (self->marks[*LKS_AT (self->border, guint32, i)] == self->mark)
      g_array_remove_index_fast (self->border, i);

  clear (self);
  lks_matching_grow_from (self->matching, self->border, attempt);
  if (get_worth (self) >= worth_before)
    return;

  clear (self);
  LKS_FOR_EACH (Saved, saved, self->saved)
    if (saved->partner != LKS_NONE)
      lks_matching_pair (self->matching, saved->vertex, saved->partner, saved->reason);
}

/* A vertex without a partner may be a true addition, or the trace of a wrong turn. */
static gboolean
is_suspect (const LksMatching *self, guint32 v)
{
  if (lks_matching_get_degree (self, v) > MAX_DEGREE)
    return FALSE;
  return self->partners[v] == LKS_NONE ||
         lks_matching_weigh (self, v, self->partners[v]).conflict >= LKS_ARC_WEIGHT;
}

void
lks_matching_regrow (LksMatching *self, GCancellable *cancellable)
{
  guint32 size = lks_matching_get_size (self);
  g_autoptr (GArray) saved = lks_array_new (sizeof (Saved));
  g_autoptr (GArray) border = lks_array_new (sizeof (guint32));
  g_autofree guint32 *marks = g_new0 (guint32, size + 1);
  Patch patch = { self, saved, border, marks, 0 };
  gint64 effort = MAX (MIN_EFFORT, (gint64) EFFORT * size);

  /* The smaller graph has the fewer vertices that are rightly left over. */
  LksSide side = self->first[LKS_CANDIDATE] * 2 < size ? LKS_BASELINE : LKS_CANDIDATE;

  for (guint32 attempt = 0; attempt < N_ATTEMPTS && !g_cancellable_is_cancelled (cancellable);
       attempt++)
    for (guint32 v = self->first[side]; v < self->first[side + 1] && effort > 0; v++)
      if (is_suspect (self, v))
        {
          outline (&patch, v, SMALLEST_PATCH << attempt % 3);
          regrow (&patch, attempt);
          effort -= saved->len;
        }
}
