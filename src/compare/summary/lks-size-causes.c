/* Findings about work that runs on other types or sizes.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

#include "base/lks-number.h"

/* A size is aligned if it is a multiple of this. Padding it adds no more than this share. */
#define ALIGNMENT 8
#define MAX_PADDING 0.07

/* A change of types or shapes that reaches this share of the work explains the rest of it too. */
#define PERVASIVE_PRECISION 0.3
#define PERVASIVE_TF32 0.2
#define PERVASIVE_SHAPES 0.15

/* Kernels for another size can come in another number, but not in one that differs by this share.
 */
#define OTHER_WORK 0.5

/* An input that changed by this factor outweighs a change of its type. */
#define MIN_OUTWEIGHING_GROWTH 8

/* A grid says little about a size, unless those of so many operators can be compared. */
#define MIN_AGREEING_OPERATORS 3

/* On the side that @choose picks of the two. */
static double
get_share_of_work (const LksSearch *self, LksClaim *claim, double (*choose) (double, double))
{
  g_autoptr (LksClaim) all = lks_search_select_work (self, ~0U, -1);
  double part[LKS_N_SIDES], whole[LKS_N_SIDES];

  lks_search_add_up (self, claim, part);
  lks_search_add_up (self, all, whole);
  return choose (part[0] / whole[0], part[1] / whole[1]);
}

/* Without shapes: the outweighing factor or its inverse, if the threads of most operators, or
 * of the kernels that both sides run, changed by that much. Else 1. */
static double
guess_growth (const LksSearch *self, LksClaim *claim)
{
  g_autoptr (GHashTable) units = g_hash_table_new (NULL, NULL);
  guint n_grown = 0, n_shrunk = 0, n_all = 0;

  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksWorkUnit *unit = lks_search_find_unit (self, *index);
      const LksLeaf *const *leaves = unit->all.costliest;
      double factor;

      if (leaves[0] == NULL || leaves[1] == NULL ||
          (!unit->is_operator && strcmp (leaves[0]->work->name, leaves[1]->work->name) != 0) ||
          !g_hash_table_add (units, (gpointer) unit))
        continue;
      factor =
          lks_kernel_count_threads (leaves[1]->work) / lks_kernel_count_threads (leaves[0]->work);
      n_grown += factor >= MIN_OUTWEIGHING_GROWTH;
      n_shrunk += factor * MIN_OUTWEIGHING_GROWTH <= 1;
      n_all++;
    }
  return n_all < MIN_AGREEING_OPERATORS ? 1
         : 2 * n_grown > n_all          ? MIN_OUTWEIGHING_GROWTH
         : 2 * n_shrunk > n_all         ? 1.0 / MIN_OUTWEIGHING_GROWTH
                                        : 1;
}

/* Mixed precision shows in the products, whichever kernels it then makes faster. */
static gboolean
have_products_other_types (const LksSearch *self)
{
  g_autoptr (LksClaim) changed = lks_search_select_work (self, BIT (PRECISION), LKS_CLASS_MATMUL);
  g_autoptr (LksClaim) all = lks_search_select_work (self, ~0U, LKS_CLASS_MATMUL);
  double part[LKS_N_SIDES], whole[LKS_N_SIDES];

  lks_search_add_up (self, changed, part);
  lks_search_add_up (self, all, whole);
  return fmin (part[0] / whole[0], part[1] / whole[1]) >= 1 - PERVASIVE_PRECISION &&
         get_share_of_work (self, changed, fmin) >= TRIFLE;
}

/* Without tf32, a library takes kernels that have nothing in common with the earlier ones. */
static gboolean
has_lost_tf32 (const LksSearch *self, LksClaim *witnesses)
{
  g_autoptr (LksClaim) all = lks_search_select_work (self, ~0U, -1);
  double in_tf32[LKS_N_SIDES] = { 0 }, whole[LKS_N_SIDES],
         change = lks_search_get_change (self, witnesses);
  LksSide slower = lks_search_get_longer_side (self, change), faster = LKS_OTHER_SIDE (slower);

  if (fabs (change) < self->least)
    return FALSE;
  lks_search_add_up (self, all, whole);
  LKS_FOR_EACH (guint32, index, all)
    if (g_strcmp0 (lks_leaf_get_data_type (lks_search_get (self, *index)->leaf), "tf32") == 0)
      in_tf32[lks_search_get (self, *index)->side] += lks_search_get (self, *index)->leaf->time;
  return in_tf32[slower] == 0 && in_tf32[faster] >= PERVASIVE_TF32 * whole[faster];
}

/* Another type brings casts and other kernels with it. Another device does so by itself. */
static gboolean
is_precision_pervasive (const LksSearch *self, LksClaim *witnesses)
{
  return lks_runs_have_same_device (self->diff->runs[0], self->diff->runs[1]) &&
         (get_share_of_work (self, witnesses, fmin) >= PERVASIVE_PRECISION ||
          get_share_of_work (self, witnesses, fmax) >= 1 - PERVASIVE_PRECISION ||
          have_products_other_types (self) || has_lost_tf32 (self, witnesses));
}

/* Casts come with another type, and are a poor example of it unless there is no other. */
static LksClaim *
drop_casts (const LksSearch *self, LksClaim *witnesses)
{
  g_autoptr (LksClaim) others = lks_array_new (sizeof (guint32));

  LKS_FOR_EACH (guint32, index, witnesses)
    if (lks_search_get (self, *index)->class != LKS_CLASS_COPY)
      g_array_append_val (others, *index);
  return g_array_ref (others->len > 0 ? others : witnesses);
}

/* A narrower type can come with a larger model, which then costs more than the type saves. */
static gboolean
is_outweighed_by_sizes (const LksSearch *self, LksClaim *witnesses)
{
  g_autoptr (LksClaim) all = lks_search_select_work (self, ~0U, -1);
  g_autoptr (LksClaim) resized = lks_search_select_work (self, BIT (SHAPES), -1);
  double change = lks_search_get_change (self, all);

  return lks_search_get_change (self, witnesses) / change <= -1 &&
         lks_search_get_change (self, resized) / change >= 1;
}

static gboolean
is_other_cast (const LksSearch *self, guint32 index, gconstpointer data)
{
  return self->mechanisms[index] == LKS_BY_CALLS &&
         (lks_search_get_call (self, lks_search_get (self, index))->context & LKS_MEANS_CAST);
}

/* Where only some work has another type, its inputs are cast to that and its results back. */
static void
add_casts (const LksSearch *self, LksClaim *claim, LksClaim *examples)
{
  g_autoptr (LksClaim) casts = lks_search_select (self, is_other_cast, NULL);

  if (lks_runs_have_same_device (self->diff->runs[0], self->diff->runs[1]) &&
      fabs (lks_search_get_change (self, examples)) >= self->least &&
      lks_search_get_change (self, casts) / lks_search_get_change (self, claim) > -OTHER_WORK)
    g_array_append_vals (claim, casts->data, casts->len);
}

void
lks_search_precision (LksSearch *self)
{
  g_autoptr (LksClaim) witnesses = lks_search_select_work (self, BIT (PRECISION), -1);
  gboolean takes_all =
      is_precision_pervasive (self, witnesses) && !is_outweighed_by_sizes (self, witnesses);
  g_autoptr (LksClaim) claim = lks_search_select_work (self, takes_all ? ~0U : BIT (PRECISION), -1);
  g_autoptr (LksClaim) examples = drop_casts (self, witnesses);
  LksFinding *finding;
  double growth;

  if (!takes_all)
    add_casts (self, claim, examples);
  finding = lks_search_add_work (self, LKS_BY_PRECISION, claim, examples);
  if (finding == NULL)
    return;

  /* Half the type gains less than a far smaller input, as when a cache spares all rows but one. */
  growth = finding->shapes[0] != NULL && finding->shapes[1] != NULL &&
                   !lks_counts_differ (finding->counts, OTHER_WORK)
               ? lks_shapes_count_elements (finding->shapes[1]) /
                     lks_shapes_count_elements (finding->shapes[0])
               : guess_growth (self, claim);
  if (fmax (growth, 1 / growth) < MIN_OUTWEIGHING_GROWTH || (growth - 1) * finding->time <= 0 ||
      lks_finding_has (finding, LKS_BY_STALL))
    return;
  finding->mechanisms[0] = LKS_BY_SHAPES;
  lks_finding_add_mechanism (finding, LKS_BY_PRECISION);
}

static gboolean
goes_with_count (const LksWorkUnit *unit)
{
  return lks_counts_differ (unit->all.launches, OTHER_WORK) &&
         (unit->all.launches[1] > unit->all.launches[0]) == (unit->all.busy[1] > unit->all.busy[0]);
}

static gboolean
shows_size (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksPosting *posting = lks_search_get (self, index);

  return lks_posting_is_work (posting) &&
         (self->forms[index]->is_by_shapes || posting->leaf->work->grid[0] >= 0);
}

/* A graph's kernels may have neither shapes nor grids. The work around it then speaks for them, if
 * most of that has other sizes. */
static gboolean
are_sizes_pervasive (const LksSearch *self, LksClaim *witnesses)
{
  g_autoptr (LksClaim) telling = lks_search_select (self, shows_size, NULL);
  double part[LKS_N_SIDES], whole[LKS_N_SIDES];

  lks_search_add_up (self, witnesses, part);
  lks_search_add_up (self, telling, whole);
  return lks_counts_differ (part, PERVASIVE_SHAPES) &&
         (get_share_of_work (self, witnesses, fmin) >= PERVASIVE_SHAPES ||
          (self->has_shapes && get_share_of_work (self, telling, fmax) < SUBJECT_SHARE &&
           get_share_of_work (self, witnesses, fmax) >= TRIFLE &&
           fmax (part[0] / whole[0], part[1] / whole[1]) >= SUBJECT_SHARE));
}

/* Whether most of the change in @others is in kernels whose grids show no size, or in products on
 * other tiles, and several other kernels show one. */
static gboolean
are_sizes_hidden (const LksSearch *self, LksClaim *witnesses, LksClaim *others)
{
  g_autoptr (GHashTable) units = g_hash_table_new (NULL, NULL);
  double part[LKS_N_SIDES], hidden = 0;

  lks_search_add_up (self, witnesses, part);
  LKS_FOR_EACH (guint32, index, witnesses)
    g_hash_table_add (units, (gpointer) lks_search_find_unit (self, *index));
  LKS_FOR_EACH (guint32, index, others)
    if (!self->forms[*index]->is_by_shapes &&
        (lks_vocabulary_is_persistent (lks_search_get (self, *index)->leaf->work->name) ||
         (self->mechanisms[*index] == LKS_BY_REPLACED &&
          lks_search_get (self, *index)->class == LKS_CLASS_MATMUL)))
      hidden += lks_search_weigh (self, *index);
  return g_hash_table_size (units) >= MIN_AGREEING_OPERATORS &&
         lks_counts_differ (part, PERVASIVE_SHAPES / 2) &&
         get_share_of_work (self, witnesses, fmax) >= PERVASIVE_SHAPES &&
         hidden / lks_search_get_change (self, others) >= SUBJECT_SHARE;
}

/* Of the size that @rest follows. Those before a tensor's last two count its matrices. */
static gboolean
is_of_matrix (const char *rest)
{
  const char *end = strchrnul (rest, ']');

  return memchr (rest, ',', end - rest) == memrchr (rest, ',', end - rest);
}

/* Whether two lists of shapes differ a little, and in a size that only @slower has unaligned. */
static gboolean
differ_in_alignment (const char *slower, const char *faster)
{
  gboolean is_unaligned = FALSE;

  while ((slower = strpbrk (slower, "0123456789")) != NULL &&
         (faster = strpbrk (faster, "0123456789")) != NULL)
    {
      gint64 own = lks_parse_digits (slower, &slower), other = lks_parse_digits (faster, &faster);

      if (lks_counts_differ ((const double[]){ (double) own, (double) other }, MAX_PADDING))
        return FALSE;
      is_unaligned |= own % ALIGNMENT != 0 && other % ALIGNMENT == 0 && is_of_matrix (slower);
    }
  return is_unaligned;
}

/* Tensor cores have their fast kernels only for aligned sizes. */
static void
note_alignment (const LksSearch *self, LksFinding *finding)
{
  LksSide slower = lks_search_get_longer_side (self, finding->time);

  finding->is_unaligned =
      self->has_device &&
      (finding->class == LKS_CLASS_MATMUL || finding->class == LKS_CLASS_ATTENTION) &&
      finding->shapes[0] != NULL && finding->shapes[1] != NULL &&
      strcmp (finding->work[0]->name, finding->work[1]->name) != 0 &&
      lks_counts_differ (finding->own_times, 2 * MAX_PADDING) &&
      differ_in_alignment (finding->shapes[slower], finding->shapes[LKS_OTHER_SIDE (slower)]);
  if (finding->is_unaligned)
    lks_finding_add_mechanism (finding, LKS_BY_REPLACED);
}

/* Where shapes were not recorded, only some kernels show them in their grids. The others are
 * swapped for those that suit the new size, or just take longer. */
void
lks_search_shapes (LksSearch *self)
{
  g_autoptr (LksClaim) witnesses = lks_search_select_work (self, BIT (SHAPES), -1);
  g_autoptr (LksClaim) claim = g_array_copy (witnesses);
  g_autoptr (LksClaim) others =
      lks_search_select_work (self, BIT (REPLACED) | BIT (KERNEL_SPEED) | BIT (CALLS), -1);
  LksFinding *finding;

  if ((are_sizes_pervasive (self, witnesses) || are_sizes_hidden (self, witnesses, others)) &&
      lks_search_get_change (self, others) / lks_search_get_change (self, witnesses) > 0)
    LKS_FOR_EACH (guint32, index, others)
      {
        const LksPosting *posting = lks_search_get (self, *index);

        if (self->mechanisms[*index] == LKS_BY_CALLS
                ? (posting->op == NULL || posting->leaf->work->owner != NULL) &&
                      !goes_with_count (lks_search_find_unit (self, *index))
                : !self->forms[*index]->is_by_shapes)
          g_array_append_val (claim, *index);
      }
  finding = lks_search_add_work (self, LKS_BY_SHAPES, claim, witnesses);
  if (finding == NULL)
    return;
  finding->spares_views = self->mood.spares_views && !self->has_shapes;
  memcpy (finding->bytes, self->telling_bytes, sizeof finding->bytes);
  note_alignment (self, finding);
  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksPosting *posting = lks_search_get (self, *index);

      if (posting->leaf->work->grid[0] >= 0)
        finding->threads[posting->side] +=
            posting->leaf->count * lks_kernel_count_threads (posting->leaf->work);
    }
}
