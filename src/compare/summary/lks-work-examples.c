/* The operator, kernels, shapes and figures by which a finding shows how work changed.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

#include "base/lks-number.h"

/* With more grids than this, they are not those of a few layers. */
#define MAX_GRIDS_TO_PAIR 200

/* A form with less than this share of the costliest is another use, whatever its sizes. */
#define MIN_SHARE_OF_EXAMPLE 0.2

/* How many sizes two lists of shapes have in the same places. */
static int
count_equal_sizes (const char *a, const char *b)
{
  int n_equal = 0;

  while ((a = strpbrk (a, "0123456789")) != NULL && (b = strpbrk (b, "0123456789")) != NULL)
    n_equal += lks_parse_digits (a, &a) == lks_parse_digits (b, &b);
  return n_equal;
}

static gboolean
runs_kernel (const LksForm *form, LksSide side, const LksLeaf *leaf)
{
  return form->costliest[side] != NULL &&
         strcmp (form->costliest[side]->work->name, leaf->work->name) == 0;
}

/* The grids on @side with which the kernel of @leaf has more than @threads. */
static guint
count_larger_grids (const LksWorkUnit *unit, const LksLeaf *leaf, LksSide side, double threads)
{
  guint count = 0;

  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    count += runs_kernel (form, side, leaf) &&
             lks_kernel_count_threads (form->costliest[side]->work) > threads;
  return count;
}

static gboolean
share_a_side (const LksEventType *a, const LksEventType *b)
{
  for (int i = 0; i < 3; i++)
    if (a->grid[i] > 1 && a->grid[i] == b->grid[i])
      return TRUE;
  return FALSE;
}

/* Where one kernel has as many grids on both sides, they pair in the order of their sizes. */
static void
match_grids (const LksWorkUnit *unit, const LksLeaf *leaves[LKS_N_SIDES], LksSide side)
{
  LksSide other = LKS_OTHER_SIDE (side);
  const LksLeaf *wanted = leaves[other];
  guint place = count_larger_grids (unit, wanted, other, lks_kernel_count_threads (wanted->work));

  if (unit->ordered->len > MAX_GRIDS_TO_PAIR || share_a_side (wanted->work, leaves[side]->work) ||
      count_larger_grids (unit, wanted, side, 0) != count_larger_grids (unit, wanted, other, 0))
    return;
  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    if (runs_kernel (form, side, wanted) &&
        count_larger_grids (unit, wanted, side,
                            lks_kernel_count_threads (form->costliest[side]->work)) == place)
      leaves[side] = form->costliest[side];
}

/* An operator has many uses, and each side's costliest may be another one. So the cheaper example
 * gives way to the form that is most like the other. */
static void
match_examples (const LksWorkUnit *unit, LksMechanism mechanism, const LksLeaf *leaves[LKS_N_SIDES])
{
  LksSide side =
      leaves[LKS_CANDIDATE]->busy < leaves[LKS_BASELINE]->busy ? LKS_CANDIDATE : LKS_BASELINE;
  const char *wanted = lks_leaf_get_shapes (leaves[LKS_OTHER_SIDE (side)]);
  double least = MIN_SHARE_OF_EXAMPLE * leaves[side]->busy;

  if (wanted == NULL || lks_leaf_get_shapes (leaves[side]) == NULL)
    {
      if (mechanism == LKS_BY_SHAPES && leaves[side]->work->grid[0] >= 0)
        match_grids (unit, leaves, side);
      return;
    }
  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    if (form->mechanism == mechanism && form->is_by_shapes && form->costliest[side] != NULL &&
        form->calls[side] > form->calls[LKS_OTHER_SIDE (side)] &&
        form->costliest[side]->busy >= least &&
        count_equal_sizes (wanted, lks_leaf_get_shapes (form->costliest[side])) >
            count_equal_sizes (wanted, lks_leaf_get_shapes (leaves[side])))
      leaves[side] = form->costliest[side];
}

/* Each side's costliest leaf among the forms of @unit that changed by @mechanism. */
static void
find_examples (const LksWorkUnit *unit, LksMechanism mechanism, const LksLeaf *leaves[LKS_N_SIDES])
{
  double most[LKS_N_SIDES] = { -1, -1 };

  LKS_FOR_EACH_SIDE (side)
    leaves[side] = unit->all.costliest[side];
  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    LKS_FOR_EACH_SIDE (side)
      {
        gboolean is_shared = form->costliest[0] != NULL && form->costliest[1] != NULL;
        double size = is_shared ? fabs (form->busy[1] - form->busy[0]) : form->busy[side];

        /* A size or type that both sides have stands for the one that has it more often. */
        if (is_shared && form->calls[side] < form->calls[LKS_OTHER_SIDE (side)] &&
            (mechanism == LKS_BY_SHAPES || mechanism == LKS_BY_PRECISION))
          size = 0;
        if (form->mechanism == mechanism && form->costliest[side] != NULL && size > most[side])
          {
            most[side] = size;
            leaves[side] = form->costliest[side];
          }
      }
  if (leaves[0] != NULL && leaves[1] != NULL &&
      (mechanism == LKS_BY_SHAPES || mechanism == LKS_BY_PRECISION))
    match_examples (unit, mechanism, leaves);
}

static gboolean
is_outermost_of_name (const LksCallPairs *calls,
                      const LksCallPair *pair,
                      LksSide side,
                      const char *name)
{
  const LksCall *outer =
      pair->parent != LKS_NONE ? lks_call_pairs_get (calls, pair->parent)->sides[side] : NULL;

  return pair->sides[side] != NULL && strcmp (pair->sides[side]->name, name) == 0 &&
         (outer == NULL || strcmp (outer->name, name) != 0);
}

/* As the table of kernels has it: with the kernels that are compared by name since the other side
 * replays them, and on the host with all that it calls. */
static void
measure_operator (const LksSearch *self, LksFinding *finding)
{
  double n_on_host = 0;

  LKS_FOR_EACH_SIDE (side)
    finding->counts[side] = finding->amounts[side] = 0;
  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    if (lks_posting_is_work (posting) &&
        g_strcmp0 (lks_leaf_get_operator (posting->leaf), finding->subject) == 0)
      {
        finding->counts[posting->side] += posting->leaf->n_calls;
        finding->amounts[posting->side] += self->has_device ? posting->leaf->busy : 0;
      }
  LKS_FOR_EACH (LksCallPair, pair, self->time->calls->pairs)
    LKS_FOR_EACH_SIDE (side)
      if (is_outermost_of_name (self->time->calls, pair, side, finding->subject))
        {
          finding->amounts[side] += self->has_device ? 0 : pair->totals[side].host;
          n_on_host += finding->counts[side] == 0 && pair->totals[side].n_launches == 0
                           ? pair->totals[side].count
                           : 0;
        }
  finding->is_also_on_host =
      self->has_device && 2 * n_on_host > finding->counts[0] + finding->counts[1];
}

/* Makes @unit the subject of @finding. */
void
lks_search_describe_unit (const LksSearch *self,
                          LksFinding *finding,
                          const LksWorkUnit *unit,
                          LksMechanism mechanism)
{
  const LksLeaf *leaves[LKS_N_SIDES];

  find_examples (unit, mechanism, leaves);
  finding->grouping = unit->is_operator ? LKS_GROUP_BY_OPERATOR : LKS_GROUP_BY_NAME;
  finding->subject = unit->name;
  LKS_FOR_EACH_SIDE (side)
    {
      finding->counts[side] = unit->all.calls[side];
      finding->amounts[side] = unit->all.busy[side];
      if (leaves[side] == NULL)
        continue;
      finding->work[side] = leaves[side]->work;
      finding->subject = unit->is_operator ? unit->name : leaves[side]->work->name;
      finding->shapes[side] = lks_leaf_get_shapes (leaves[side]);
      finding->texts[side] = mechanism == LKS_BY_PRECISION ? lks_leaf_get_data_type (leaves[side])
                                                           : leaves[side]->work->name;
    }
  if (!unit->is_operator && finding->time < 0 && leaves[LKS_BASELINE] != NULL)
    finding->subject = leaves[LKS_BASELINE]->work->name;
  if (unit->is_operator)
    measure_operator (self, finding);
  if (mechanism == LKS_BY_REPLACED)
    finding->extra_kernel = lks_search_find_extra_kernel (self, unit);

  /* The inputs of two operators are not comparable. */
  if (leaves[0] != NULL && leaves[1] != NULL && leaves[0]->op != NULL && leaves[1]->op != NULL &&
      strcmp (leaves[0]->op->name, leaves[1]->op->name) != 0)
    finding->shapes[0] = finding->shapes[1] = NULL;
}

/* A unit of kernels goes by its costliest, or by the operator that replays that. */
const char *
lks_work_unit_get_name (const LksWorkUnit *unit, LksSide side, gboolean prefers_operator)
{
  const LksLeaf *leaves[LKS_N_SIDES];

  find_examples (unit, LKS_BY_CALLS, leaves);
  if (unit->is_operator || leaves[side] == NULL)
    return unit->name;
  return prefers_operator && leaves[side]->op != NULL ? leaves[side]->op->name
                                                      : leaves[side]->work->name;
}
