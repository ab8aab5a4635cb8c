/* Steps of which only a part was recorded.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/steps/lks-steps-private.h"

#include "formats/work/lks-launches.h"

#include <math.h>

/* A step at the edge of a capture was cut if it has less than this share of the smallest other. */
#define MIN_WHOLE_SHARE 0.8

/* It takes so many steps to tell how long a whole one is. */
#define MIN_OTHER_STEPS 2

/* A step that lost more than this share of its kernels, or a whole graph, has lost its work. */
#define MAX_LOST_SHARE 0.1

/* While the device works off what came before the capture, the host gets ahead. If the host is what
 * bounds the run, what is left of the first step is then shorter than any whole one. */
static gboolean
is_shortened_by_backlog (const LksSteps *self,
                         guint32 index,
                         const LksStepTally *tallies,
                         guint32 step)
{
  const LksRankStep *own = lks_steps_get_rank_step (self, index, step);
  gint64 shortest = G_MAXINT64;
  guint n_others = 0;

  for (guint32 i = step + 1; i < self->times->len && !tallies[i].is_first; i++, n_others++)
    shortest =
        MIN (shortest, lks_span_get_length (lks_steps_get_rank_step (self, index, i)->period));
  return n_others >= MIN_OTHER_STEPS && tallies[step].drained > own->issues.start &&
         (double) lks_span_get_length (own->period) < MIN_WHOLE_SHARE * (double) shortest &&
         (double) (own->period.end - own->issues.start) >= MIN_WHOLE_SHARE * (double) shortest;
}

/* The record of the device can end several steps before that of the host. The capture then ends
 * with the last step that has work, unless as many went without any before. */
static void
end_with_recorded_work (const LksSteps *self, LksStepTally *tallies)
{
  for (guint32 i = 0, last = LKS_NONE, pause = 1; i < self->times->len; i++)
    {
      if (tallies[i].n_pieces > 0 && !tallies[i].is_first && last != LKS_NONE)
        pause = MAX (pause, i - last - 1);
      last = tallies[i].n_pieces > 0 ? i : tallies[i].is_first ? LKS_NONE : last;
      if (!tallies[i].is_last || last == LKS_NONE || last + pause >= i || tallies[last].is_first)
        continue;
      tallies[last].is_last = TRUE;
      for (guint32 k = last + 1; k <= i; k++)
        tallies[k].state = LKS_STEP_PARTIAL;
    }
}

/* N turns of a loop have only N - 1 pauses between them. If the host's code there was not recorded,
 * the step at one edge lacks it, and is shorter than any other. Among several ranks, it is also
 * short on one that began late. */
static gboolean
lacks_pause (const LksSteps *self, guint32 index, const LksStepTally *tallies, guint32 step)
{
  gint64 shortest = G_MAXINT64,
         own = lks_span_get_length (lks_steps_get_rank_step (self, index, step)->period);
  double busy = INFINITY;
  guint n_others = 0;

  if (self->cut->source != LKS_STEPS_INFERRED || !self->has_device || self->run->ranks->len > 1 ||
      tallies[step].is_first == tallies[step].is_last)
    return FALSE;
  for (guint32 i = 0; i < self->times->len; i++)
    if (i != step && !tallies[i].is_first && tallies[i].state == LKS_STEP_STEADY &&
        tallies[i].n_pieces > 0)
      {
        shortest =
            MIN (shortest, lks_span_get_length (lks_steps_get_rank_step (self, index, i)->period));
        busy = fmin (busy, tallies[i].busy);
        n_others++;
      }
  return n_others >= MIN_OTHER_STEPS &&
         (double) own + fmax (busy - tallies[step].busy, 0) < MIN_WHOLE_SHARE * (double) shortest;
}

/* Only steps between others are sure to be whole, so those at the edges are held against them. */
static void
find_cut_edges (const LksSteps *self, guint32 index, LksStepTally *tallies)
{
  guint least = G_MAXUINT, most = 0;

  for (guint32 i = 0; i < self->times->len; i++)
    {
      most = MAX (most, tallies[i].n_pieces);
      if (!tallies[i].is_first && !tallies[i].is_last && tallies[i].n_pieces > 0)
        least = MIN (least, tallies[i].n_pieces);
    }
  for (guint32 i = 0; i < self->times->len; i++)
    {
      double needed = least != G_MAXUINT    ? MIN_WHOLE_SHARE * least
                      : tallies[i].is_first ? 0
                                            : (1 - MIN_WHOLE_SHARE) * most;

      if (lks_span_get_length (lks_steps_get_rank_step (self, index, i)->period) <= 0 ||
          lacks_pause (self, index, tallies, i) ||
          (tallies[i].is_first && is_shortened_by_backlog (self, index, tallies, i)) ||
          (tallies[i].is_first != tallies[i].is_last && tallies[i].n_pieces < needed &&
           (tallies[i].is_last || self->cut->source != LKS_STEPS_BY_MARKS ||
            tallies[i].n_pieces == 0)))
        tallies[i].state = LKS_STEP_PARTIAL;
    }
}

static void
find_lost_work (const LksSteps *self, guint32 index, const LksRank *rank, LksStepTally *tallies)
{
  g_autoptr (GArray) lost = lks_rank_list_lost_launches (rank);

  LKS_FOR_EACH (LksLostLaunch, launch, lost)
    {
      guint32 step =
          lks_steps_find (self, index, LKS_AT (rank->host, LksEvent, launch->call)->span.start);
      LksStepTally *tally;

      if (step == LKS_NONE)
        continue;
      tally = &tallies[step];
      tally->n_lost_launches++;

      /* Where the profiler stopped within the first step, that is all there is to explain. */
      if (launch->is_trailing && step == 0)
        continue;
      tally->has_lost_work |=
          launch->is_of_graph ||
          tally->n_lost_launches > MAX_LOST_SHARE * (tally->n_pieces + tally->n_lost_launches);
      if (tally->has_lost_work)
        tally->state = MAX (tally->state, LKS_STEP_PARTIAL);
    }

  /* If the device never got as far as the first step, an empty mark after it is no whole step. */
  for (guint32 i = 1; i < self->times->len; i++)
    if (tallies[i].n_pieces == 0 && tallies[i - 1].n_pieces == 0 && tallies[i - 1].has_lost_work)
      {
        tallies[i].has_lost_work = TRUE;
        tallies[i].state = MAX (tallies[i].state, LKS_STEP_PARTIAL);
      }
}

/* A host that runs ahead ends its last steps before the device does, and the capture may end with
 * the host. If it went on to further steps, even the first is only a part of one. */
static void
find_cut_off_work (const LksSteps *self,
                   guint32 index,
                   const LksRank *rank,
                   LksStepTally *tallies,
                   LksMeanings *meanings)
{
  g_autofree guint *n_cut_off = g_new0 (guint, self->times->len + 1);
  guint32 end = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE)
      end = MAX (end, work->parent + 1);
  for (guint32 i = end; end > 0 && i < rank->host->len; i++)
    {
      const LksEvent *call = LKS_AT (rank->host, LksEvent, i);
      guint32 step = call->type->role == LKS_ROLE_RUNTIME && call->tag != LKS_NONE &&
                             (lks_meanings_get (meanings, call->type) & LKS_MEANS_KERNEL_LAUNCH)
                         ? lks_steps_find (self, index, call->span.start)
                         : LKS_NONE;

      if (step != LKS_NONE)
        n_cut_off[step]++;
    }
  for (guint32 i = 0; i < self->times->len; i++)
    if (tallies[i].n_pieces < MIN_WHOLE_SHARE * (tallies[i].n_pieces + n_cut_off[i]) &&
        (!tallies[i].is_first || n_cut_off[i + 1] > 0))
      {
        tallies[i].state = LKS_STEP_PARTIAL;
        tallies[i].has_lost_work |= tallies[i].is_first || tallies[i - 1].has_lost_work;
      }
}

void
lks_steps_find_partial (const LksSteps *self,
                        guint32 index,
                        const LksRank *rank,
                        LksStepTally *tallies,
                        LksMeanings *meanings)
{
  if (self->has_device)
    end_with_recorded_work (self, tallies);
  find_cut_edges (self, index, tallies);
  if (self->has_device)
    {
      find_cut_off_work (self, index, rank, tallies, meanings);
      find_lost_work (self, index, rank, tallies);
    }
}
