/* Arithmetic works on each dispatch and follows IEEE. Aggregates pass over missing values.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/metrics/lks-formula.h"

#include <math.h>
#include <stdlib.h>

static double
get (const LksOperand *self, gsize i)
{
  return self->vector != NULL ? self->vector[i] : self->number;
}

static void
set_number (LksOperand *self, double number)
{
  g_free (self->vector);
  *self = (LksOperand){ number, NULL };
}

/* Gives @self a value for each dispatch. */
static void
spread (LksOperand *self, gsize n)
{
  if (self->vector != NULL)
    return;
  self->vector = g_new (double, n + 1);
  for (gsize i = 0; i < n; i++)
    self->vector[i] = self->number;
}

/* Moves the values that are there to the front, and returns them. A plain number is one value. */
static double *
compact (LksOperand *self, gsize *n)
{
  double *values = self->vector != NULL ? self->vector : &self->number;
  gsize length = self->vector != NULL ? *n : 1, n_kept = 0;

  for (gsize i = 0; i < length; i++)
    if (!isnan (values[i]))
      values[n_kept++] = values[i];
  *n = n_kept;
  return values;
}

static int
compare_values (const void *a, const void *b)
{
  return LKS_COMPARE (*(const double *) a, *(const double *) b);
}

/* Moves what is less than @pivot, or with @takes_equal no more, to the front; returns how many. It
 * has no branch, since that would be a coin toss. */
static gsize
partition (double *values, gsize n, double pivot, gboolean takes_equal)
{
  gsize n_front = 0;

  for (gsize i = 0; i < n; i++)
    {
      double value = values[i];

      values[i] = values[n_front];
      values[n_front] = value;
      n_front += (value < pivot) | (takes_equal & (value == pivot));
    }
  return n_front;
}

/* Puts the value of rank @k in its place, with none greater before it and none less after. */
static void
select_rank (double *values, gsize n, gsize k)
{
  /* Sorting what is left bounds the time on an unlucky order. */
  for (guint n_rounds = 3 * g_bit_storage (n); n > 8 && n_rounds > 0; n_rounds--)
    {
      double a = values[n / 4], b = values[n / 2], c = values[n - 1 - n / 4];
      double pivot = MAX (MIN (a, b), MIN (MAX (a, b), c));
      gsize n_front = partition (values, n, pivot, FALSE);

      if (n_front == 0 && k < (n_front = partition (values, n, pivot, TRUE)))
        return;
      if (k < n_front)
        n = n_front;
      else
        {
          values += n_front;
          n -= n_front;
          k -= n_front;
        }
    }
  qsort (values, n, sizeof *values, compare_values);
}

static double
find_extreme (const double *values, gsize n, gboolean is_most)
{
  double extreme = n > 0 ? values[0] : NAN;

  for (gsize i = 1; i < n; i++)
    extreme = is_most ? MAX (extreme, values[i]) : MIN (extreme, values[i]);
  return extreme;
}

/* Upstream averages for a median and steps along the distance otherwise, which differs where the
 * values are infinite. */
static double
interpolate (double low, double high, double fraction, gboolean is_median)
{
  if (is_median)
    return (low + high) / 2;
  return fraction < 0.5 ? low + (high - low) * fraction : high - (high - low) * (1 - fraction);
}

/* Interpolates at each of @shares, which ascend. The values of @self are spoilt. */
void
lks_operand_get_quantiles (LksOperand *self,
                           gsize n_dispatches,
                           const double *shares,
                           double *quantiles,
                           gsize n_quantiles)
{
  gsize n = n_dispatches, n_placed = 0;
  double *values = compact (self, &n);

  for (gsize i = 0; i < n_quantiles; i++)
    {
      double position = shares[i] * ((double) n - 1), fraction = position - floor (position);
      gsize rank;

      quantiles[i] = NAN;
      if (n > 0 && (shares[i] == 0 || shares[i] == 1))
        quantiles[i] = find_extreme (values, n, shares[i] == 1);
      if (n == 0 || !(shares[i] > 0 && shares[i] < 1))
        continue;
      rank = (gsize) position;
      select_rank (values + n_placed, n - n_placed, rank - n_placed);
      n_placed = rank;
      quantiles[i] =
          fraction == 0
              ? values[rank]
              : interpolate (values[rank], find_extreme (values + rank + 1, n - rank - 1, FALSE),
                             fraction, shares[i] == 0.5);
    }
}

static double
aggregate (LksFormulaOp op, LksOperand *operand, gsize n)
{
  double *values, sum = 0, squares = 0;

  if (op == LKS_OP_MEDIAN)
    {
      lks_operand_get_quantiles (operand, n, &(double){ 0.5 }, &sum, 1);
      return sum;
    }
  values = compact (operand, &n);
  if (n == 0 || op == LKS_OP_LEAST || op == LKS_OP_MOST)
    return find_extreme (values, n, op == LKS_OP_MOST);
  for (gsize i = 0; i < n; i++)
    sum += values[i];
  if (op != LKS_OP_STD)
    return op == LKS_OP_SUM ? sum : sum / (double) n;
  for (gsize i = 0; i < n; i++)
    squares += (values[i] - sum / (double) n) * (values[i] - sum / (double) n);
  return n > 1 ? sqrt (squares / (double) (n - 1)) : NAN;
}

/* A column with fractions is no count, so upstream refuses to make integers of it. */
static gboolean
make_integer (LksOperand *self, gsize n)
{
  gboolean has_fraction = FALSE;

  self->number = isfinite (self->number) ? trunc (self->number) : NAN;
  for (gsize i = 0; self->vector != NULL && i < n; i++)
    has_fraction |=
        fabs (self->vector[i]) < 0x1p52 && self->vector[i] != (double) (gint64) self->vector[i];
  return !has_fraction;
}

/* The remainder has the sign of the divisor, as in Python. */
static double
find_remainder (double x, double y)
{
  double rest = fmod (x, y);

  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

/* Each operator has loops of its own, so that the compiler can make them fast. */
#define APPLY(op, expression)                                                                      \
  case op:                                                                                         \
    for (gsize i = 0; i < n; i++)                                                                  \
      {                                                                                            \
        double x = left[i], y = right[i * stride];                                                 \
                                                                                                   \
        left[i] = (expression);                                                                    \
      }                                                                                            \
    break

static void
apply (LksFormulaOp op, double *left, const double *right, gsize stride, gsize n)
{
  switch (op)
    {
      APPLY (LKS_OP_ADD, x + y);
      APPLY (LKS_OP_SUBTRACT, x - y);
      APPLY (LKS_OP_MULTIPLY, (x) * (y));
      APPLY (LKS_OP_DIVIDE, x / y);
      APPLY (LKS_OP_MOD, find_remainder (x, y));
      APPLY (LKS_OP_POWER, pow (x, y));
      APPLY (LKS_OP_ROUND, nearbyint (x * pow (10, y)) / pow (10, y));
      APPLY (LKS_OP_MIN, isnan (x) || x < y ? x : y);
      APPLY (LKS_OP_MAX, isnan (x) || x > y ? x : y);
      APPLY (LKS_OP_EQUAL, x == y);
      APPLY (LKS_OP_UNEQUAL, x != y);
      APPLY (LKS_OP_LESS, x < y);
      APPLY (LKS_OP_AT_MOST, x <= y);
      APPLY (LKS_OP_GREATER, x > y);
      APPLY (LKS_OP_AT_LEAST, x >= y);
      APPLY (LKS_OP_AND, x != 0 && y != 0);
      APPLY (LKS_OP_OR, x != 0 || y != 0);
    default:
      g_assert_not_reached ();
    }
}

static void
combine (LksFormulaOp op, LksOperand *left, const LksOperand *right, gsize n)
{
  if (right->vector != NULL)
    spread (left, n);
  apply (op, left->vector != NULL ? left->vector : &left->number,
         right->vector != NULL ? right->vector : &right->number, right->vector != NULL,
         left->vector != NULL ? n : 1);
}

/* @operands are the value, the condition and the other value. */
static void
choose (LksOperand *operands, gsize n)
{
  if (operands[1].vector != NULL || operands[2].vector != NULL)
    spread (operands, n);
  if (operands[0].vector == NULL && operands[1].number == 0)
    operands[0].number = operands[2].number;
  for (gsize i = 0; operands[0].vector != NULL && i < n; i++)
    if (get (&operands[1], i) == 0)
      operands[0].vector[i] = get (&operands[2], i);
}

static guint
count_operands (LksFormulaOp op)
{
  return op <= LKS_OP_VARIABLE ? 0 : op < LKS_OP_QUANTILE ? 1 : op < LKS_OP_CHOOSE ? 2 : 3;
}

/* Leaves the result in the first of @operands. */
static gboolean
operate (LksFormulaOp op, LksOperand *operands, gsize n, LksFault *fault)
{
  double quantile;

  if (op == LKS_OP_NEGATE)
    combine (LKS_OP_MULTIPLY, operands, &(LksOperand){ -1, NULL }, n);
  else if (op == LKS_OP_TO_INT)
    {
      if (make_integer (operands, n))
        return TRUE;
      *fault = (LksFault){ LKS_GAP_FUNCTION, lks_slice ("TO_INT") };
      return FALSE;
    }
  else if (op < LKS_OP_QUANTILE)
    set_number (operands, aggregate (op, operands, n));
  else if (op == LKS_OP_QUANTILE)
    {
      lks_operand_get_quantiles (operands, n,
                                 &(double){ operands[1].vector == NULL ? operands[1].number : NAN },
                                 &quantile, 1);
      set_number (operands, quantile);
    }
  else if (op == LKS_OP_CHOOSE)
    choose (operands, n);
  else
    combine (op, operands, operands + 1, n);
  return TRUE;
}

static void
operand_clear (gpointer operand)
{
  set_number (operand, NAN);
}

/* Sets either @result, whose vector the caller frees, or @fault. */
gboolean
lks_formula_run (const GArray *steps,
                 gsize n_dispatches,
                 LksFetchFunc fetch,
                 gpointer user_data,
                 LksOperand *result,
                 LksFault *fault)
{
  g_autoptr (GArray) stack = lks_array_new (sizeof (LksOperand));

  g_array_set_clear_func (stack, operand_clear);
  LKS_FOR_EACH (LksFormulaStep, step, steps)
    {
      guint first = stack->len - count_operands (step->op);

      if (step->op == LKS_OP_NUMBER)
        ((LksOperand *) lks_array_grow (stack))->number = step->number;
      else if (step->op <= LKS_OP_VARIABLE
                   ? !fetch (step, user_data, lks_array_grow (stack), fault)
                   : !operate (step->op, LKS_AT (stack, LksOperand, first), n_dispatches, fault))
        return FALSE;
      g_array_set_size (stack, first + 1);
    }
  *result = *LKS_AT (stack, LksOperand, 0);
  LKS_AT (stack, LksOperand, 0)->vector = NULL;
  return TRUE;
}
