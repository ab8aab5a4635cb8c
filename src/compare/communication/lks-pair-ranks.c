/* Pairs ranks by number or by hand, and steps by position.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/communication/lks-comm-diff-private.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

static guint
count_ranks (const LksCommDiff *self, LksSide side)
{
  return self->runs[side] != NULL ? self->runs[side]->ranks->len : 0;
}

static guint32
find_rank (const LksCommDiff *self, LksSide side, gint64 number)
{
  return self->runs[side] != NULL && number >= 0 && number <= G_MAXINT
             ? lks_run_find_rank (self->runs[side], (int) number)
             : LKS_NONE;
}

static void
add_rank_pair (LksCommDiff *self,
               guint32 baseline,
               guint32 candidate,
               gboolean *const used[LKS_N_SIDES])
{
  LksRankPair *pair = lks_array_grow (self->ranks);

  pair->sides[LKS_BASELINE] = baseline;
  pair->sides[LKS_CANDIDATE] = candidate;
  pair->is_selected = self->query->rank < 0;

  LKS_FOR_EACH_SIDE (side)
    if (pair->sides[side] != LKS_NONE)
      {
        used[side][pair->sides[side]] = TRUE;
        pair->number = lks_run_get_rank (self->runs[side], pair->sides[side])->number;
        pair->is_selected = pair->is_selected || pair->number == self->query->rank;
      }
}

static gboolean
apply_rank_map (LksCommDiff *self, gboolean *const used[LKS_N_SIDES], GError **error)
{
  g_auto (GStrv) entries = g_strsplit (self->query->rank_map, ",", -1);

  for (char **entry = entries; *entry != NULL; entry++)
    {
      const char *end;
      guint32 baseline =
          find_rank (self, LKS_BASELINE, lks_parse_digits (g_strstrip (*entry), &end));
      guint32 candidate = *end == '='
                              ? find_rank (self, LKS_CANDIDATE, lks_parse_digits (end + 1, &end))
                              : LKS_NONE;

      if (baseline == LKS_NONE || candidate == LKS_NONE || *end != '\0' ||
          used[LKS_BASELINE][baseline] || used[LKS_CANDIDATE][candidate])
        {
          g_set_error (
              error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
              _ ("Cannot pair ranks “%s”: write BASELINE=CANDIDATE, with ranks that exist, each once"),
              *entry);
          return FALSE;
        }
      add_rank_pair (self, baseline, candidate, used);
    }
  return TRUE;
}

static int
compare_rank_pairs (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksRankPair *) a)->number, ((const LksRankPair *) b)->number);
}

static void
note_unshared_ranks (LksCommDiff *self)
{
  const LksRankPair *first = LKS_AT (self->ranks, LksRankPair, 0);
  guint n_shared = 0;

  if (self->runs[LKS_BASELINE] == NULL || self->runs[LKS_CANDIDATE] == NULL)
    return;

  LKS_FOR_EACH (LksRankPair, pair, self->ranks)
    n_shared += lks_is_paired (pair->sides);

  if (n_shared < self->ranks->len)
    {
      g_autofree char *baseline = lks_run_format_ranks (self->runs[LKS_BASELINE]);
      g_autofree char *candidate = lks_run_format_ranks (self->runs[LKS_CANDIDATE]);

      lks_problems_add (
          self->problems, LKS_SEVERITY_WARNING, NULL, 0,
          _ ("Only %u of %u ranks are compared: the baseline has %s and the candidate %s"),
          n_shared, self->ranks->len, baseline, candidate);
    }
  else if (n_shared == 1 && self->query->rank_map == NULL &&
           lks_comm_diff_get_rank (self, 0, LKS_BASELINE)->number != first->number)
    lks_problems_add (
        self->problems, LKS_SEVERITY_WARNING, NULL, 0,
        _ ("Each side has one rank, so baseline rank %d is compared with candidate rank %d"),
        lks_comm_diff_get_rank (self, 0, LKS_BASELINE)->number, first->number);
}

gboolean
lks_comm_diff_pair_ranks (LksCommDiff *self, GError **error)
{
  guint n_baseline = count_ranks (self, LKS_BASELINE),
        n_candidate = count_ranks (self, LKS_CANDIDATE);
  g_autofree gboolean *flags = g_new0 (gboolean, n_baseline + n_candidate + 1);
  gboolean *const used[] = { flags, flags + n_baseline };

  if (self->query->rank_map != NULL && !apply_rank_map (self, used, error))
    return FALSE;

  for (guint32 i = 0; i < n_baseline; i++)
    {
      guint32 partner = n_baseline == 1 && n_candidate == 1
                            ? 0
                            : find_rank (self, LKS_CANDIDATE,
                                         lks_run_get_rank (self->runs[LKS_BASELINE], i)->number);

      if (!used[LKS_BASELINE][i])
        add_rank_pair (self, i,
                       partner != LKS_NONE && !used[LKS_CANDIDATE][partner] ? partner : LKS_NONE,
                       used);
    }
  for (guint32 i = 0; i < n_candidate; i++)
    if (!used[LKS_CANDIDATE][i])
      add_rank_pair (self, LKS_NONE, i, used);

  g_array_sort (self->ranks, compare_rank_pairs);
  note_unshared_ranks (self);
  return TRUE;
}

static GArray *
select_steps (const LksRun *run, LksStepRange range, int warmup)
{
  GArray *selected = lks_array_new (sizeof (guint32));

  for (guint32 i = 0; run != NULL && i < run->steps->len; i++)
    {
      int number = LKS_AT (run->steps, LksStep, i)->number;

      if (range.first < 0 ? i >= MIN ((guint) MAX (warmup, 0), run->steps->len - 1)
                          : range.first <= number && number <= range.last)
        g_array_append_val (selected, i);
    }
  return selected;
}

/* Step numbers are arbitrary, so a side that lacks the chosen ones takes the same positions. */
static void
follow_positions (GArray *follower, const LksRun *run, GArray *leader)
{
  if (follower->len > 0 || run == NULL)
    return;

  LKS_FOR_EACH (guint32, position, leader)
    if (*position < run->steps->len)
      g_array_append_val (follower, *position);
}

gboolean
lks_comm_diff_pair_steps (LksCommDiff *self, GError **error)
{
  const LksStepRange *ranges = self->query->steps;
  gboolean is_shared = ranges[LKS_BASELINE].first < 0;
  g_autoptr (GArray) before =
      select_steps (self->runs[LKS_BASELINE], ranges[is_shared ? LKS_CANDIDATE : LKS_BASELINE],
                    self->query->warmup);
  g_autoptr (GArray) after =
      select_steps (self->runs[LKS_CANDIDATE], ranges[LKS_CANDIDATE], self->query->warmup);
  int missing = -1;

  if (is_shared)
    {
      follow_positions (before, self->runs[LKS_BASELINE], after);
      follow_positions (after, self->runs[LKS_CANDIDATE], before);
    }

  if (!is_shared && before->len == 0)
    missing = ranges[LKS_BASELINE].first;
  else if (after->len == 0 && (self->runs[LKS_CANDIDATE] != NULL || before->len == 0))
    missing = ranges[LKS_CANDIDATE].first;
  if (missing >= 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no step %d"), missing);
      return FALSE;
    }

  for (guint i = 0; i < MAX (before->len, after->len); i++)
    *(LksPair *) lks_array_grow (self->steps) =
        (LksPair){ { i < before->len ? *LKS_AT (before, guint32, i) : LKS_NONE,
                     i < after->len ? *LKS_AT (after, guint32, i) : LKS_NONE } };

  /* Only collectives are paired step by step. All else is compared in the mean step. */
  if (before->len != after->len && self->runs[LKS_BASELINE] != NULL &&
      self->runs[LKS_CANDIDATE] != NULL &&
      self->runs[LKS_BASELINE]->meetings->len + self->runs[LKS_CANDIDATE]->meetings->len > 0)
    lks_problems_add (
        self->problems, LKS_SEVERITY_WARNING, NULL, 0,
        _ ("Only %u of %u steps are paired; totals cover %u in the baseline and %u in the candidate"),
        MIN (before->len, after->len), self->steps->len, before->len, after->len);
  return TRUE;
}
