/* Calls pair as in the call tree, and kernels by name. Kernels whose names only one run has pair by
 * their operator, so that those of two vendors, or of two data types, meet.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/timeline/lks-families.h"

#include <math.h>

/* A family is coloured as slower or faster when it moved by this share of itself, and by this
 * share of the step; or, if the step did not change, by LKS_CONCLUSIVE_SHARE of the step. */
#define MIN_OWN_SHARE 0.1
#define MIN_STEP_SHARE 0.01

/* When less of the device's time than this pairs by name, names say nothing: another name is then
 * no change, and what is left over pairs by class. */
#define MIN_NAMED_SHARE 0.5

/* A call that one run makes in fewer steps than this, and that the other makes elsewhere or with
 * another number, most likely differs by where the captures were cut. It is not added or removed.
 */
#define MIN_LONE_COUNT 0.5

#define BOTH_SIDES (1U << LKS_BASELINE | 1U << LKS_CANDIDATE)

typedef struct
{
  guint32 call;
  const char *name;     /* NULL where the call says it all */
  const char *op;       /* of a kernel; "" for a call to the runtime; else NULL */
  const char *spelling; /* tells variants apart, since calls of other names can pair; or NULL */
} Key;

typedef struct
{
  Key key;
  LksFamily sum;
  gboolean is_copy; /* which does not pair with a kernel */
} Tally;

struct _LksSorter
{
  LksTracks *tracks;
  LksMeanings *meanings;
  GArray *tallies;        /* of Tally, one for each variant */
  GHashTable *by_text;    /* their indexes */
  GHashTable *by_address; /* the same, without reading the names again for each event */
  gboolean trusts_names;
};

/* Returns FALSE if @tally cannot pair in this way. */
typedef gboolean (*KeyFunc) (const LksSorter *self, const Tally *tally, Key *key);

static guint
hash_text (gconstpointer data)
{
  const Key *key = data;

  return (guint) lks_hash_mix (lks_hash_mix (lks_hash_text (key->name), lks_hash_text (key->op)) +
                                   lks_hash_text (key->spelling),
                               key->call);
}

static gboolean
texts_equal (gconstpointer a, gconstpointer b)
{
  const Key *x = a, *y = b;

  return x->call == y->call && g_strcmp0 (x->name, y->name) == 0 && g_strcmp0 (x->op, y->op) == 0 &&
         g_strcmp0 (x->spelling, y->spelling) == 0;
}

static guint
hash_address (gconstpointer data)
{
  const Key *key = data;

  return (guint) lks_hash_mix (
      lks_hash_mix ((guintptr) key->name + (guintptr) key->spelling, (guintptr) key->op),
      key->call);
}

static gboolean
addresses_equal (gconstpointer a, gconstpointer b)
{
  const Key *x = a, *y = b;

  return x->call == y->call && x->name == y->name && x->op == y->op && x->spelling == y->spelling;
}

static GHashTable *
key_table_new (void)
{
  return g_hash_table_new_full (hash_text, texts_equal, g_free, NULL);
}

/* @fallback if @table lacks it. */
static guint
look_up (GHashTable *table, Key key, guint fallback)
{
  gpointer found;

  return g_hash_table_lookup_extended (table, &key, NULL, &found) ? GPOINTER_TO_UINT (found)
                                                                  : fallback;
}

static void
store (GHashTable *table, Key key, guint value)
{
  g_hash_table_insert (table, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (value));
}

LksSorter *
lks_sorter_new (LksTracks *tracks)
{
  LksSorter *self = g_new (LksSorter, 1);

  *self = (LksSorter){ .tracks = tracks,
                       .meanings = lks_meanings_new (),
                       .tallies = lks_array_new (sizeof (Tally)),
                       .by_text = key_table_new (),
                       .by_address =
                           g_hash_table_new_full (hash_address, addresses_equal, g_free, NULL) };
  return self;
}

static guint32
add_variant (LksSorter *self, Key key, LksSide side, const LksEvent *event)
{
  guint32 index = self->tallies->len;
  LksClass class = LKS_CLASS_OTHER;

  if (lks_role_is_device (event->type->role) || event->type->role == LKS_ROLE_OPERATOR ||
      event->type->role == LKS_ROLE_HOST_COLLECTIVE)
    class = lks_meanings_classify_work (self->meanings, self->tracks->sides[side].rank, event);
  *(Tally *) lks_array_grow (self->tallies) =
      (Tally){ .key = key,
               .sum = { .call = key.call, .class = class },
               .is_copy = event->type->role == LKS_ROLE_COPY };
  *(LksVariant *) lks_array_grow (self->tracks->variants) = (LksVariant){ event->type, LKS_NONE };
  store (self->by_text, key, index);
  return index;
}

static guint32
add_event (LksSorter *self, Key key, LksSide side, const LksEvent *event)
{
  const LksSteps *steps = self->tracks->time->steps[side];
  guint32 rank = self->tracks->sides[side].index, index = look_up (self->by_address, key, LKS_NONE);
  double weight =
      steps->n_counted *
      (lks_role_is_device (event->type->role)
           ? lks_steps_weigh_work (steps, rank, self->tracks->sides[side].rank, event)
           : lks_steps_weigh_issue (steps, rank, lks_steps_find (steps, rank, event->span.start),
                                    event->span.start));
  LksFamily *sum;

  if (index == LKS_NONE)
    {
      index = look_up (self->by_text, key, LKS_NONE);
      if (index == LKS_NONE)
        index = add_variant (self, key, side, event);
      store (self->by_address, key, index);
    }
  sum = &LKS_AT (self->tallies, Tally, index)->sum;
  sum->sides |= 1U << side;
  sum->counts[side] += weight;
  sum->times[side] += weight * (double) lks_span_get_length (event->span);
  return index;
}

/* These two return the event's variant. */
guint32
lks_sorter_add_work (LksSorter *self, LksSide side, const LksEvent *work)
{
  const LksEvent *op = lks_rank_find_operator (self->tracks->sides[side].rank, work);

  return add_event (
      self,
      (Key){ LKS_NONE, work->type->name, op != NULL ? op->type->name : work->type->owner, NULL },
      side, work);
}

guint32
lks_sorter_add_call (LksSorter *self, LksSide side, guint32 index)
{
  const LksTrackSide *own = &self->tracks->sides[side];
  const LksEvent *event = LKS_AT (own->rank->host, LksEvent, index);
  guint32 call = lks_tracks_find_call_of (self->tracks, side, index);
  gboolean is_folded = call == lks_tracks_find_call_of (self->tracks, side, event->parent);

  return add_event (self,
                    (Key){ call, is_folded ? event->type->name : NULL,
                           event->type->role == LKS_ROLE_RUNTIME ? "" : NULL,
                           is_folded ? NULL : event->type->name },
                    side, event);
}

static gboolean
get_name_key (const LksSorter *self, const Tally *tally, Key *key)
{
  *key = (Key){ tally->key.call, tally->key.name, NULL, NULL };
  return TRUE;
}

static gboolean
get_operator_key (const LksSorter *self, const Tally *tally, Key *key)
{
  *key = (Key){ tally->key.call, tally->is_copy ? "" : NULL, tally->key.op, NULL };
  return tally->key.op != NULL;
}

static gboolean
get_class_key (const LksSorter *self, const Tally *tally, Key *key)
{
  *key = (Key){ LKS_NONE, lks_class_to_string (tally->sum.class), NULL, NULL };
  return tally->key.call == LKS_NONE && !self->trusts_names && tally->sum.class != LKS_CLASS_OTHER;
}

static void
join (LksSorter *self, guint32 variant, guint32 index)
{
  const Tally *tally = LKS_AT (self->tallies, Tally, variant);
  LksFamily *family;

  if (index == self->tracks->families->len)
    *(LksFamily *) lks_array_grow (self->tracks->families) =
        (LksFamily){ .call = tally->sum.call, .class = tally->sum.class };
  lks_tracks_get_variant (self->tracks, variant)->family = index;
  family = lks_tracks_get_family (self->tracks, index);
  family->sides |= tally->sum.sides;
  LKS_FOR_EACH_SIDE (side)
    {
      family->times[side] += tally->sum.times[side];
      family->counts[side] += tally->sum.counts[side];
    }
}

/* Makes families of the variants that have none yet, where those of one key are on all of @sides.
 */
static void
pair_by (LksSorter *self, KeyFunc get_key, guint sides)
{
  g_autoptr (GHashTable) seen = key_table_new ();
  g_autoptr (GHashTable) families = key_table_new ();
  Key key;

  for (int pass = 0; pass < 2; pass++)
    for (guint32 i = 0; i < self->tallies->len; i++)
      {
        const Tally *tally = LKS_AT (self->tallies, Tally, i);

        if (lks_tracks_get_variant (self->tracks, i)->family != LKS_NONE ||
            !get_key (self, tally, &key))
          continue;
        if (pass == 0)
          store (seen, key, look_up (seen, key, 0) | tally->sum.sides);
        else if ((look_up (seen, key, 0) & sides) == sides)
          {
            store (families, key, look_up (families, key, self->tracks->families->len));
            join (self, i, look_up (families, key, LKS_NONE));
          }
      }
}

/* A kernel whose launch was not recorded goes with its namesakes. */
static void
adopt_orphans (LksSorter *self)
{
  g_autoptr (GHashTable) families = key_table_new ();
  Key key;

  for (int pass = 0; pass < 2; pass++)
    for (guint32 i = 0; i < self->tallies->len; i++)
      {
        const Tally *tally = LKS_AT (self->tallies, Tally, i);
        guint32 family = lks_tracks_get_variant (self->tracks, i)->family;

        get_name_key (self, tally, &key);
        if (pass == 0 && family != LKS_NONE)
          store (families, key, family);
        else if (pass == 1 && family == LKS_NONE && tally->key.op == NULL &&
                 look_up (families, key, LKS_NONE) != LKS_NONE)
          join (self, i, look_up (families, key, LKS_NONE));
      }
}

static gboolean
do_names_pair (const LksSorter *self)
{
  double all = 0, paired = 0;

  for (guint32 i = 0; i < self->tallies->len; i++)
    {
      const LksFamily *sum = &LKS_AT (self->tallies, Tally, i)->sum;
      double time = sum->call == LKS_NONE ? sum->times[0] + sum->times[1] : 0;

      all += time;
      paired += lks_tracks_get_variant (self->tracks, i)->family != LKS_NONE ? time : 0;
    }
  return paired >= MIN_NAMED_SHARE * all;
}

static double
measure_change (const LksFamily *family)
{
  return family->times[LKS_CANDIDATE] - family->times[LKS_BASELINE];
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer tracks)
{
  return LKS_COMPARE (fabs (measure_change (lks_tracks_get_family (tracks, *(const guint32 *) b))),
                      fabs (measure_change (lks_tracks_get_family (tracks, *(const guint32 *) a))));
}

static guint32
hash_without_digits (const char *name)
{
  guint64 hash = 0;

  for (; *name != '\0'; name++)
    hash = g_ascii_isdigit (*name) ? hash : lks_hash_mix (hash, (guchar) *name);
  return (guint32) hash;
}

/* Returns, for each family, the sides that have an event of a like name anywhere. */
static guint *
list_namesakes (const LksSorter *self)
{
  g_autoptr (GHashTable) seen = key_table_new ();
  guint *sides = g_new0 (guint, self->tracks->families->len + 1);

  for (int pass = 0; pass < 2; pass++)
    for (guint32 i = 0; i < self->tallies->len; i++)
      {
        const LksVariant *variant = lks_tracks_get_variant (self->tracks, i);
        Key key = { hash_without_digits (variant->type->name), NULL, NULL, NULL };

        if (pass == 0)
          store (seen, key, look_up (seen, key, 0) | LKS_AT (self->tallies, Tally, i)->sum.sides);
        else
          sides[variant->family] |= look_up (seen, key, 0);
      }
  return sides;
}

/* The families from @first_renamed on were not paired by name. */
static void
judge_families (const LksSorter *self, guint32 first_renamed)
{
  LksTracks *tracks = self->tracks;
  const LksTimeDiff *time = tracks->time;
  g_autofree guint *namesakes = list_namesakes (self);
  double least = fmax (time->means[LKS_BASELINE], time->means[LKS_CANDIDATE]) *
                 (time->pace == LKS_PACE_SAME ? LKS_CONCLUSIVE_SHARE : MIN_STEP_SHARE);

  for (guint32 i = 0; i < tracks->families->len; i++)
    {
      LksFamily *family = lks_tracks_get_family (tracks, i);
      gboolean of_device = family->call == LKS_NONE;
      double change = measure_change (family);
      double count = family->counts[LKS_BASELINE] + family->counts[LKS_CANDIDATE];

      /* What one side did not record at all has been neither added nor removed. */
      if (lks_track_side_get_events (&tracks->sides[LKS_BASELINE], of_device)->len == 0 ||
          lks_track_side_get_events (&tracks->sides[LKS_CANDIDATE], of_device)->len == 0 ||
          count == 0 ||
          (family->sides != BOTH_SIDES && namesakes[i] == BOTH_SIDES && count < MIN_LONE_COUNT))
        continue;
      if (family->sides != BOTH_SIDES)
        family->status = lks_status_of_lone (family->sides >> LKS_CANDIDATE);
      else if (i >= first_renamed && of_device && self->trusts_names)
        family->status = LKS_STATUS_CHANGED;
      if (family->counts[LKS_BASELINE] > 0 && family->counts[LKS_CANDIDATE] > 0 &&
          fabs (change) >= least && fabs (change) >= MIN_OWN_SHARE * family->times[LKS_BASELINE] &&
          (change > 0 || family->class != LKS_CLASS_COMMUNICATION || !lks_tracks_are_late (tracks)))
        family->trend = LKS_COMPARE (change, 0);
      if (family->status != LKS_STATUS_SAME || family->trend != 0)
        g_array_append_val (tracks->changes, i);
    }
  g_array_sort_with_data (tracks->changes, compare_changes, tracks);
}

/* Gives the tracks their families and changes, and frees @self. */
void
lks_sorter_finish (LksSorter *self)
{
  guint32 first_renamed;

  pair_by (self, get_name_key, BOTH_SIDES);
  first_renamed = self->tracks->families->len;
  self->trusts_names = do_names_pair (self);
  pair_by (self, get_operator_key, BOTH_SIDES);
  adopt_orphans (self);
  pair_by (self, get_class_key, BOTH_SIDES);
  pair_by (self, get_name_key, 0);
  if (self->tracks->sides[LKS_BASELINE].rank != NULL &&
      self->tracks->sides[LKS_CANDIDATE].rank != NULL)
    judge_families (self, first_renamed);

  lks_meanings_free (self->meanings);
  g_array_unref (self->tallies);
  g_hash_table_unref (self->by_text);
  g_hash_table_unref (self->by_address);
  g_free (self);
}
