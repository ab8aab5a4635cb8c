/* The operator, kernels, shapes and figures by which a finding shows how work changed.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

#include "base/lks-number.h"

/* How many sizes two lists of shapes have in the same places. */
static int
count_equal_sizes (const char *a, const char *b)
{
  int n_equal = 0;

  while ((a = strpbrk (a, "0123456789")) != NULL && (b = strpbrk (b, "0123456789")) != NULL)
    n_equal += lks_parse_digits (a, &a) == lks_parse_digits (b, &b);
  return n_equal;
}

/* By their shapes or, without those, by their kernel and the sides of its grid. */
static int
measure_likeness (const LksLeaf *a, const LksLeaf *b)
{
  int likeness = 1;

  if (lks_leaf_get_shapes (a) != NULL && lks_leaf_get_shapes (b) != NULL)
    return count_equal_sizes (lks_leaf_get_shapes (a), lks_leaf_get_shapes (b));
  if (strcmp (a->work->name, b->work->name) != 0)
    return 0;
  for (int i = 0; i < 3; i++)
    likeness += a->work->grid[i] == b->work->grid[i];
  return likeness;
}

/* An operator has many uses, and each side's costliest may be another one. So the cheaper example
 * gives way to the form that is most like the other. */
static void
match_examples (const LksWorkUnit *unit, LksMechanism mechanism, const LksLeaf *leaves[LKS_N_SIDES])
{
  LksSide side =
      leaves[LKS_CANDIDATE]->busy < leaves[LKS_BASELINE]->busy ? LKS_CANDIDATE : LKS_BASELINE;
  const LksLeaf *wanted = leaves[LKS_OTHER_SIDE (side)];
  gboolean has_shapes =
      lks_leaf_get_shapes (wanted) != NULL && lks_leaf_get_shapes (leaves[side]) != NULL;

  LKS_FOR_EACH_POINTER (LksForm, form, unit->ordered)
    if (form->mechanism == mechanism && form->is_by_shapes == has_shapes &&
        form->costliest[side] != NULL && form->calls[side] > form->calls[LKS_OTHER_SIDE (side)] &&
        measure_likeness (wanted, form->costliest[side]) > measure_likeness (wanted, leaves[side]))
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
