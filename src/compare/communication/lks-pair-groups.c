/* Pairs groups by role and members. Their ids may change on every run.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/communication/lks-comm-diff-private.h"

#include "base/lks-text.h"

#include <glib/gi18n.h>

/* What speaks for two groups being the same. Each outweighs all that follow it. Using the same
 * kinds of collective weighs 1. */
#define ROLE_WEIGHT 1e5
#define MEMBERS_WEIGHT 1e4
#define OVERLAP_WEIGHT 1e3
#define COUNT_WEIGHT 0.5
#define ID_WEIGHT 0.01

/* What a group did, which tells apart groups with the same members and no role. */
typedef struct
{
  guint counts[LKS_N_KINDS];
  guint n_collectives;
  gint64 first_use;
} Habits;

typedef struct
{
  guint32 sides[LKS_N_SIDES];
  double score;
} Offer;

static Habits *
observe_habits (const LksRun *run)
{
  Habits *habits = g_new0 (Habits, run->groups->len + 1);

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    LKS_FOR_EACH (LksCollective, op, rank->collectives)
      {
        Habits *own = &habits[op->group];

        own->counts[op->kind]++;
        if (own->n_collectives++ == 0 || op->issued < own->first_use)
          own->first_use = op->issued;
      }
  return habits;
}

static double
measure_likeness (const Habits *a, const Habits *b)
{
  double shared = 0;

  for (int kind = 0; kind < LKS_N_KINDS; kind++)
    shared += MIN ((double) a->counts[kind] / a->n_collectives,
                   (double) b->counts[kind] / b->n_collectives);
  return shared + COUNT_WEIGHT * MIN (a->n_collectives, b->n_collectives) /
                      MAX (a->n_collectives, b->n_collectives);
}

/* Negative if the two cannot be the same group. */
static double
score_groups (const LksGroup *a, const LksGroup *b, guint n_shared_ranks, double likeness)
{
  gboolean have_roles = a->role != NULL && b->role != NULL;
  gboolean same_members =
      a->members->len == b->members->len &&
      memcmp (a->members->data, b->members->data, a->members->len * sizeof (int)) == 0;
  double overlap = (double) n_shared_ranks / (a->present->len + b->present->len - n_shared_ranks);

  if (have_roles && strcmp (a->role, b->role) != 0)
    return -1;
  return ROLE_WEIGHT * have_roles + MEMBERS_WEIGHT * same_members + OVERLAP_WEIGHT * overlap +
         likeness + ID_WEIGHT * (strcmp (a->id, b->id) == 0);
}

static int
compare_offers (gconstpointer a, gconstpointer b, gpointer data)
{
  const Offer *x = a, *y = b;
  const Habits *const *habits = data;

  if (x->score != y->score)
    return LKS_COMPARE (y->score, x->score);

  /* Equals pair in the order in which each run first used them. */
  LKS_FOR_EACH_SIDE (side)
    if (x->sides[side] != y->sides[side])
      return LKS_COMPARE (habits[side][x->sides[side]].first_use,
                          habits[side][y->sides[side]].first_use);
  return 0;
}

/* For each rank of the baseline, the groups that its partner takes part in. */
static GPtrArray *
list_partner_groups (const LksCommDiff *self)
{
  const LksRun *candidate = self->runs[LKS_CANDIDATE];
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree guint32 *baseline_ranks = lks_indexes_new (candidate->ranks->len);

  for (guint i = 0; i < self->runs[LKS_BASELINE]->ranks->len; i++)
    g_ptr_array_add (lists, lks_array_new (sizeof (guint32)));
  LKS_FOR_EACH (LksRankPair, pair, self->ranks)
    if (lks_is_paired (pair->sides))
      baseline_ranks[pair->sides[LKS_CANDIDATE]] = pair->sides[LKS_BASELINE];

  for (guint32 group = 0; group < candidate->groups->len; group++)
    LKS_FOR_EACH (guint32, rank, LKS_AT (candidate->groups, LksGroup, group)->present)
      if (baseline_ranks[*rank] != LKS_NONE)
        g_array_append_val (lists->pdata[baseline_ranks[*rank]], group);
  return lists;
}

static GArray *
make_offers (const LksCommDiff *self)
{
  GArray *before = self->runs[LKS_BASELINE]->groups, *after = self->runs[LKS_CANDIDATE]->groups;
  g_autofree Habits *baseline_habits = observe_habits (self->runs[LKS_BASELINE]);
  g_autofree Habits *candidate_habits = observe_habits (self->runs[LKS_CANDIDATE]);
  g_autoptr (GPtrArray) partner_groups = list_partner_groups (self);
  g_autofree guint *n_shared = g_new0 (guint, after->len + 1);
  GArray *offers = lks_array_new (sizeof (Offer));

  for (guint32 a = 0; a < before->len; a++)
    {
      const LksGroup *group = LKS_AT (before, LksGroup, a);
      guint first = offers->len;

      LKS_FOR_EACH (guint32, rank, group->present)
        LKS_FOR_EACH (guint32, b, (GArray *) partner_groups->pdata[*rank])
          if (n_shared[*b]++ == 0)
            *(Offer *) lks_array_grow (offers) = (Offer){ { a, *b }, 0 };

      for (guint i = first; i < offers->len; i++)
        {
          Offer *offer = LKS_AT (offers, Offer, i);
          guint32 b = offer->sides[LKS_CANDIDATE];

          offer->score =
              score_groups (group, LKS_AT (after, LksGroup, b), n_shared[b],
                            measure_likeness (&baseline_habits[a], &candidate_habits[b]));
          n_shared[b] = 0;
        }
    }

  g_array_sort_with_data (offers, compare_offers,
                          (Habits *[]){ baseline_habits, candidate_habits });
  return offers;
}

static void
add_group_pair (LksCommDiff *self, LksPair pair, GHashTable *const used[LKS_N_SIDES])
{
  LksGroupPair *added = lks_array_grow (self->groups);

  LKS_FOR_EACH_SIDE (side)
    {
      added->sides[side] = pair.sides[side];
      g_hash_table_add (used[side], GUINT_TO_POINTER (pair.sides[side]));
    }
  added->name = lks_group_format_name (
      lks_comm_diff_get_group (self, self->groups->len - 1, lks_latest_side (pair.sides)));
}

static void
pair_up (LksCommDiff *self)
{
  g_autoptr (GHashTable) used_before = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) used_after = g_hash_table_new (NULL, NULL);
  GHashTable *const used[] = { used_before, used_after };

  if (self->runs[LKS_BASELINE] != NULL && self->runs[LKS_CANDIDATE] != NULL)
    {
      g_autoptr (GArray) offers = make_offers (self);

      LKS_FOR_EACH (Offer, offer, offers)
        if (offer->score >= 0 &&
            !g_hash_table_contains (used_before, GUINT_TO_POINTER (offer->sides[LKS_BASELINE])) &&
            !g_hash_table_contains (used_after, GUINT_TO_POINTER (offer->sides[LKS_CANDIDATE])))
          add_group_pair (
              self, (LksPair){ { offer->sides[LKS_BASELINE], offer->sides[LKS_CANDIDATE] } }, used);
    }

  LKS_FOR_EACH_SIDE (side)
    for (guint32 i = 0; self->runs[side] != NULL && i < self->runs[side]->groups->len; i++)
      {
        LksPair lone = { { LKS_NONE, LKS_NONE } };

        lone.sides[side] = i;
        if (LKS_AT (self->runs[side]->groups, LksGroup, i)->present->len > 0 &&
            !g_hash_table_contains (used[side], GUINT_TO_POINTER (i)))
          add_group_pair (self, lone, used);
      }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const LksGroupPair *x = a, *y = b;
  int order = lks_text_compare_naturally (x->name, y->name);

  return order != 0 ? order : LKS_COMPARE (x->sides[LKS_BASELINE], y->sides[LKS_BASELINE]);
}

static void
make_names_unique (GArray *groups)
{
  for (guint first = 0, i = 1; i < groups->len; i++)
    {
      const char *name = LKS_AT (groups, LksGroupPair, first)->name;
      LksGroupPair *group = LKS_AT (groups, LksGroupPair, i);

      if (strcmp (group->name, name) != 0)
        first = i;
      else
        {
          g_free (group->name);
          group->name = g_strdup_printf ("%s #%u", name, i - first + 1);
        }
    }
}

static gboolean
is_called (const LksCommDiff *self, guint32 index, const char *name)
{
  LKS_FOR_EACH_SIDE (side)
    {
      const LksGroup *group = lks_comm_diff_get_group (self, index, side);

      if (group != NULL && (strcmp (group->id, name) == 0 || g_strcmp0 (group->role, name) == 0))
        return TRUE;
    }
  return FALSE;
}

gboolean
lks_comm_diff_pair_groups (LksCommDiff *self, GError **error)
{
  const char *wanted = self->query->group;
  gboolean found = wanted == NULL;

  pair_up (self);
  g_array_sort (self->groups, compare_names);
  make_names_unique (self->groups);

  /* A name as shown comes before a role or id that reads the same. */
  LKS_FOR_EACH (LksGroupPair, group, self->groups)
    {
      group->is_selected = wanted == NULL || strcmp (group->name, wanted) == 0;
      found = found || group->is_selected;
    }
  if (found)
    return TRUE;

  for (guint32 i = 0; i < self->groups->len; i++)
    if (is_called (self, i, wanted))
      found = LKS_AT (self->groups, LksGroupPair, i)->is_selected = TRUE;

  if (!found)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("No group has the name, role or id “%s”"), wanted);
  return found;
}
