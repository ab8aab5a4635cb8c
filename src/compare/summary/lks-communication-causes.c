/* Other collectives, slower transfers, and less of them hidden behind compute.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "base/lks-statistics.h"
#include "base/lks-text.h"
#include "compare/summary/lks-summary-private.h"

#include <glib/gi18n.h>

/* The ranks and steps that both sides have, added up for each pair of steps. */
typedef struct
{
  gint64 *times[LKS_N_SIDES];
  double sizes[LKS_N_SIDES];
  double sized_times[LKS_N_SIDES];
  guint counts[LKS_N_SIDES];
  guint32 worst_pair;
  double worst_change;
} Tally;

/* Waiting is the stragglers' doing, so it is left out where both sides tell it apart. */
static void
add_pair (Tally *tally, const LksCommDiff *diff, const LksOperatorPair *pair, double transit_share)
{
  const LksOperator *ops[] = { lks_comm_diff_get_operator (diff, pair, LKS_BASELINE),
                               lks_comm_diff_get_operator (diff, pair, LKS_CANDIDATE) };
  gboolean is_split = (ops[0] == NULL || ops[0]->wait != LKS_UNKNOWN) &&
                      (ops[1] == NULL || ops[1]->wait != LKS_UNKNOWN);
  double change = 0;

  LKS_FOR_EACH_SIDE (side)
    {
      gint64 time = ops[side] == NULL || ops[side]->elapse == LKS_UNKNOWN
                        ? 0
                        : MAX (ops[side]->elapse - (is_split ? ops[side]->wait : 0), 0);

      tally->counts[side] += ops[side] != NULL;
      if (!is_split && pair->status == LKS_STATUS_SAME && transit_share > 0.5)
        continue;
      tally->times[side][pair->step] = lks_add_known (tally->times[side][pair->step], time);
      change += side == LKS_CANDIDATE ? (double) time : -(double) time;
      if (is_split && ops[side] != NULL && ops[side]->size > 0)
        {
          tally->sizes[side] += (double) ops[side]->size;
          tally->sized_times[side] += (double) time;
        }
    }
  if (fabs (change) > tally->worst_change)
    {
      tally->worst_change = fabs (change);
      tally->worst_pair = lks_comm_diff_index_of (diff, pair);
    }
}

static double
find_transit_share (const LksCommDiff *diff)
{
  guint n_split = 0;

  LKS_FOR_EACH (LksOperatorPair, pair, diff->operators)
    n_split += lks_comm_diff_get_latest (diff, pair)->wait != LKS_UNKNOWN;
  return (double) n_split / MAX (diff->operators->len, 1);
}

/* What hides behind compute costs nothing. */
static double
limit_to_exposed (double change, double exposed)
{
  return change > 0 ? CLAMP (exposed, 0, change) : CLAMP (exposed, change, 0);
}

/* The rank whose outgoing transfers lost or gained most time, if it stands out; else -1. */
static int
find_odd_link (const LksCommDiff *diff)
{
  double most = 0, sum = 0;
  int number = -1;

  LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
    {
      double change = 0;

      for (int i = LKS_TRANSPORT_RDMA; i <= LKS_TRANSPORT_SDMA; i++)
        change += rank->totals[LKS_CANDIDATE].traffic[i].time -
                  rank->totals[LKS_BASELINE].traffic[i].time;
      sum += fabs (change);
      if (fabs (change) > most)
        {
          most = fabs (change);
          number = rank->number;
        }
    }
  return diff->ranks->len > 2 && most > sum / 2 ? number : -1;
}

static void
add_bandwidth (const LksInquiry *self, const Tally *same, double exposed)
{
  double change = lks_inquiry_measure (self, same->times[LKS_BASELINE], same->times[LKS_CANDIDATE],
                                       sizeof (gint64));
  g_autofree char *amount = lks_format_quantity (fabs (change), LKS_UNIT_TIME);
  g_autofree char *before =
      lks_format_quantity (same->sizes[0] / same->sized_times[0], LKS_UNIT_BANDWIDTH);
  g_autofree char *after =
      lks_format_quantity (same->sizes[1] / same->sized_times[1], LKS_UNIT_BANDWIDTH);
  g_autoptr (GString) details = g_string_new (NULL);
  int rank = find_odd_link (self->diff);
  LksCause *cause;

  if (change == 0)
    return;
  if (same->sized_times[0] > 0 && same->sized_times[1] > 0)
    g_string_append_printf (details, _ (" Bandwidth went from %s to %s."), before, after);
  if (rank >= 0)
    g_string_append_printf (details, _ (" Most of it is on the links from rank %d."), rank);
  if (limit_to_exposed (change, exposed) == 0)
    g_string_append (details, _ (" That does not show in the time of a step."));
  cause =
      lks_summary_add_cause (self->summary, LKS_CAUSE_BANDWIDTH, limit_to_exposed (change, exposed),
                             change > 0 ? _ ("The same collectives take %s longer in a step.%s")
                                        : _ ("The same collectives take %s less in a step.%s"),
                             amount, details->str);
  cause->rank = rank;
  cause->pair = same->worst_pair;
}

static char *
format_count (double count)
{
  return g_strdup_printf ("%.*f", count == floor (count) ? 0 : 1, count);
}

static void
add_collectives (const LksInquiry *self,
                 const Tally *same,
                 const Tally *other,
                 guint n_ranks,
                 guint n_steps,
                 double exposed)
{
  g_autofree char *before =
      format_count ((double) (same->counts[0] + other->counts[0]) / n_ranks / n_steps);
  g_autofree char *after =
      format_count ((double) (same->counts[1] + other->counts[1]) / n_ranks / n_steps);
  double change = 0;

  if (other->counts[0] + other->counts[1] == 0)
    return;
  for (guint i = 0; i < self->diff->steps->len; i++)
    change += ((double) other->times[LKS_CANDIDATE][i] - (double) other->times[LKS_BASELINE][i]) /
              n_steps;

  /* Each one more is also one more occasion to wait. */
  if (other->counts[LKS_CANDIDATE] > other->counts[LKS_BASELINE] && self->summary->causes->len == 0)
    change = fmax (change, exposed);
  if (strcmp (before, after) != 0)
    lks_summary_add_cause (self->summary, LKS_CAUSE_COLLECTIVES, limit_to_exposed (change, exposed),
                           _ ("There are %s collectives a step instead of %s."), after, before)
        ->pair = other->worst_pair;
  else
    lks_summary_add_cause (self->summary, LKS_CAUSE_COLLECTIVES, limit_to_exposed (change, exposed),
                           "%s", _ ("Some collectives have another kind, type or size."))
        ->pair = other->worst_pair;
}

static void
add_overlap (const LksInquiry *self,
             gint64 *const hidden[LKS_N_SIDES],
             const double shares[LKS_N_SIDES],
             double exposed)
{
  double change = limit_to_exposed (
      -lks_inquiry_measure (self, hidden[LKS_BASELINE], hidden[LKS_CANDIDATE], sizeof (gint64)),
      exposed);
  g_autofree char *before = lks_format_quantity (shares[LKS_BASELINE], LKS_UNIT_RATIO);
  g_autofree char *after = lks_format_quantity (shares[LKS_CANDIDATE], LKS_UNIT_RATIO);

  if (fabs (change) >= self->least)
    lks_summary_add_cause (
        self->summary, LKS_CAUSE_OVERLAP, change,
        _ ("The share of communication that overlaps with compute went from %s to %s."), before,
        after);
}

/* Returns the change in exposed communication. */
static double
inquire_overlap (const LksInquiry *self)
{
  g_autofree gint64 *storage = g_new (gint64, (gsize) 2 * self->diff->steps->len);
  gint64 *const hidden[] = { storage, storage + self->diff->steps->len };
  double exposed[LKS_N_SIDES] = { 0 }, shares[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      double all = 0;

      for (guint i = 0; i < self->diff->steps->len; i++)
        {
          const LksShares *step = &self->report->breakdown->steps[side][i];

          hidden[side][i] = step->communication - lks_shares_get_exposed (step);
          exposed[side] += (double) lks_shares_get_exposed (step);
          all += (double) step->communication;
        }
      shares[side] = 1 - exposed[side] / all;
      exposed[side] /= self->summary->step_times[side]->len;
    }
  add_overlap (self, hidden, shares, exposed[LKS_CANDIDATE] - exposed[LKS_BASELINE]);
  return exposed[LKS_CANDIDATE] - exposed[LKS_BASELINE];
}

void
lks_inquire_communication (const LksInquiry *self)
{
  const LksCommDiff *diff = self->diff;
  gsize length = diff->steps->len;
  g_autofree gint64 *storage = g_new0 (gint64, 4 * length);
  Tally same = { .times = { storage, storage + length }, .worst_pair = LKS_NONE },
        other = { .times = { storage + 2 * length, storage + 3 * length }, .worst_pair = LKS_NONE };
  double exposed = inquire_overlap (self), transit_share = find_transit_share (diff);
  guint n_ranks = 0, n_steps = 0;

  LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
    n_ranks += rank->is_selected && lks_is_paired (rank->sides);
  LKS_FOR_EACH (LksPair, step, diff->steps)
    n_steps += lks_is_paired (step->sides);
  if (n_ranks == 0 || n_steps == 0)
    return;
  LKS_FOR_EACH (LksOperatorPair, pair, diff->operators)
    if (lks_comm_diff_selects (diff, pair) &&
        (pair->status != LKS_STATUS_SAME || lks_is_paired (pair->sides)))
      add_pair (pair->status == LKS_STATUS_SAME ? &same : &other, diff, pair, transit_share);
  for (gsize i = 0; i < 4 * length; i++)
    storage[i] /= n_ranks;

  /* A step with no partner would otherwise count as one with no communication. */
  for (gsize i = n_steps; i < length; i++)
    LKS_FOR_EACH_SIDE (side)
      same.times[side][i] = same.times[side][i % n_steps];
  add_bandwidth (self, &same, exposed);
  add_collectives (self, &same, &other, n_ranks, n_steps, exposed);
}
