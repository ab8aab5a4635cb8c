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

/* A rank of a real job is in a few dozen groups at most. Past this many, a group is held against
 * only those that came into use about as late as itself. */
#define MAX_RIVALS 64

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

/* What two groups share besides role and members. Each level has less than the one before. */
typedef enum
{
  SAME_ID,
  SAME_HABITS,
  SAME_MEMBERS,
} Likeness;

typedef struct
{
  LksCommDiff *diff;
  Habits *habits[LKS_N_SIDES];
  gboolean *is_used[LKS_N_SIDES];
  const guint32 *baseline_ranks; /* the partner of each rank of the candidate */
} Pairing;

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

static void
add_group_pair (Pairing *self, LksPair pair)
{
  LksGroupPair *added = lks_array_grow (self->diff->groups);

  LKS_FOR_EACH_SIDE (side)
    {
      added->sides[side] = pair.sides[side];
      if (pair.sides[side] != LKS_NONE)
        self->is_used[side][pair.sides[side]] = TRUE;
    }
  added->name = lks_group_format_name (lks_comm_diff_get_group (
      self->diff, self->diff->groups->len - 1, lks_latest_side (pair.sides)));
}

static const LksGroup *
get_group (const Pairing *self, LksSide side, guint32 index)
{
  return LKS_AT (self->diff->runs[side]->groups, LksGroup, index);
}

static int
compare_first_uses (gconstpointer a, gconstpointer b, gpointer data)
{
  const Habits *habits = data;

  return LKS_COMPARE (habits[*(const guint32 *) a].first_use,
                      habits[*(const guint32 *) b].first_use);
}

/* The indexes of the groups that ran a collective and have no pair yet, in order of first use. */
static GArray *
list_unpaired (const Pairing *self, LksSide side)
{
  GArray *groups = lks_array_new (sizeof (guint32));

  for (guint32 i = 0; i < self->diff->runs[side]->groups->len; i++)
    if (!self->is_used[side][i] && get_group (self, side, i)->present->len > 0)
      g_array_append_val (groups, i);
  g_array_sort_with_data (groups, compare_first_uses, self->habits[side]);
  return groups;
}

/* For each rank of the baseline, the unpaired groups that its partner takes part in. */
static GPtrArray *
list_partner_groups (const Pairing *self)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GArray) after = list_unpaired (self, LKS_CANDIDATE);

  for (guint i = 0; i < self->diff->runs[LKS_BASELINE]->ranks->len; i++)
    g_ptr_array_add (lists, lks_array_new (sizeof (guint32)));
  LKS_FOR_EACH (guint32, group, after)
    LKS_FOR_EACH (guint32, rank, get_group (self, LKS_CANDIDATE, *group)->present)
      if (self->baseline_ranks[*rank] != LKS_NONE)
        g_array_append_val (lists->pdata[self->baseline_ranks[*rank]], *group);
  return lists;
}

static guint64
hash_group (const Pairing *self, LksSide side, guint32 index, Likeness likeness)
{
  const LksGroup *group = get_group (self, side, index);
  guint64 hash = lks_hash_text (group->role), present = 0;

  LKS_FOR_EACH (int, member, group->members)
    hash = lks_hash_mix (hash, *member);
  LKS_FOR_EACH (guint32, rank, group->present)
    present += lks_hash_mix (0, side == LKS_BASELINE ? *rank : self->baseline_ranks[*rank]);
  for (int kind = 0; likeness != SAME_MEMBERS && kind < LKS_N_KINDS; kind++)
    hash = lks_hash_mix (hash, self->habits[side][index].counts[kind]);
  return lks_hash_mix (lks_hash_mix (hash, present),
                       likeness == SAME_ID ? lks_hash_text (group->id) : 0);
}

/* Groups that are alike in all but their ids have no better partners, and pair in order of use. So
 * do those with only role and members in common, if they are too many to weigh against each other.
 */
static void
pair_twins (Pairing *self, Likeness likeness)
{
  g_autoptr (GHashTable) queues =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_queue_free);
  g_autoptr (GArray) before = list_unpaired (self, LKS_BASELINE);
  g_autoptr (GArray) after = list_unpaired (self, LKS_CANDIDATE);
  g_autoptr (GPtrArray) rivals = list_partner_groups (self);

  LKS_FOR_EACH (guint32, b, after)
    {
      guint64 hash = hash_group (self, LKS_CANDIDATE, *b, likeness);

      if (!g_hash_table_contains (queues, &hash))
        g_hash_table_insert (queues, g_memdup2 (&hash, sizeof hash), g_queue_new ());
      g_queue_push_tail (g_hash_table_lookup (queues, &hash), b);
    }
  LKS_FOR_EACH (guint32, a, before)
    {
      guint64 hash = hash_group (self, LKS_BASELINE, *a, likeness);
      GQueue *queue = g_hash_table_lookup (queues, &hash);
      guint32 rank = *LKS_AT (get_group (self, LKS_BASELINE, *a)->present, guint32, 0);

      if (queue == NULL || queue->length == 0 ||
          (likeness == SAME_MEMBERS && ((GArray *) rivals->pdata[rank])->len <= MAX_RIVALS))
        continue;
      add_group_pair (self, (LksPair){ { *a, *(guint32 *) g_queue_pop_head (queue) } });
    }
}

static GArray *
make_offers (const Pairing *self)
{
  g_autoptr (GArray) before = list_unpaired (self, LKS_BASELINE);
  g_autoptr (GPtrArray) partner_groups = list_partner_groups (self);
  g_autofree guint *n_shared = g_new0 (guint, self->diff->runs[LKS_CANDIDATE]->groups->len + 1);
  g_autofree guint *n_seen = g_new0 (guint, partner_groups->len + 1);
  GArray *offers = lks_array_new (sizeof (Offer));

  LKS_FOR_EACH (guint32, a, before)
    {
      const LksGroup *group = get_group (self, LKS_BASELINE, *a);
      guint first = offers->len;

      LKS_FOR_EACH (guint32, rank, group->present)
        {
          GArray *rivals = partner_groups->pdata[*rank];
          guint n_rivals = MIN (rivals->len, MAX_RIVALS), place = n_seen[*rank]++;
          guint start = MIN (place - MIN (place, MAX_RIVALS / 2), rivals->len - n_rivals);

          for (guint i = start; i < start + n_rivals; i++)
            if (n_shared[*LKS_AT (rivals, guint32, i)]++ == 0)
              *(Offer *) lks_array_grow (offers) =
                  (Offer){ { *a, *LKS_AT (rivals, guint32, i) }, 0 };
        }
      for (guint i = first; i < offers->len; i++)
        {
          Offer *offer = LKS_AT (offers, Offer, i);
          guint32 b = offer->sides[LKS_CANDIDATE];

          offer->score = score_groups (
              group, get_group (self, LKS_CANDIDATE, b), n_shared[b],
              measure_likeness (&self->habits[LKS_BASELINE][*a], &self->habits[LKS_CANDIDATE][b]));
          n_shared[b] = 0;
        }
    }
  g_array_sort_with_data (offers, compare_offers, (gpointer) self->habits);
  return offers;
}

static void
pair_both_sides (Pairing *self)
{
  g_autofree guint32 *baseline_ranks =
      lks_indexes_new (self->diff->runs[LKS_CANDIDATE]->ranks->len);
  g_autoptr (GArray) offers = NULL;

  LKS_FOR_EACH (LksRankPair, pair, self->diff->ranks)
    if (lks_is_paired (pair->sides))
      baseline_ranks[pair->sides[LKS_CANDIDATE]] = pair->sides[LKS_BASELINE];
  self->baseline_ranks = baseline_ranks;
  for (Likeness likeness = SAME_ID; likeness <= SAME_MEMBERS; likeness++)
    pair_twins (self, likeness);
  offers = make_offers (self);
  self->baseline_ranks = NULL;

  LKS_FOR_EACH (Offer, offer, offers)
    if (offer->score >= 0 && !self->is_used[LKS_BASELINE][offer->sides[LKS_BASELINE]] &&
        !self->is_used[LKS_CANDIDATE][offer->sides[LKS_CANDIDATE]])
      add_group_pair (self,
                      (LksPair){ { offer->sides[LKS_BASELINE], offer->sides[LKS_CANDIDATE] } });
}

static void
pair_up (LksCommDiff *diff)
{
  Pairing self = { .diff = diff };

  LKS_FOR_EACH_SIDE (side)
    if (diff->runs[side] != NULL)
      {
        self.habits[side] = observe_habits (diff->runs[side]);
        self.is_used[side] = g_new0 (gboolean, diff->runs[side]->groups->len + 1);
      }
  if (diff->runs[LKS_BASELINE] != NULL && diff->runs[LKS_CANDIDATE] != NULL)
    pair_both_sides (&self);

  LKS_FOR_EACH_SIDE (side)
    {
      for (guint32 i = 0; diff->runs[side] != NULL && i < diff->runs[side]->groups->len; i++)
        {
          LksPair lone = { { LKS_NONE, LKS_NONE } };

          lone.sides[side] = i;
          if (get_group (&self, side, i)->present->len > 0 && !self.is_used[side][i])
            add_group_pair (&self, lone);
        }
      g_free (self.habits[side]);
      g_free (self.is_used[side]);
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
