/* SPDX-License-Identifier: MIT */

#include "analysis/metrics/lks-formula.h"
#include "base/lks-limits.h"
#include "support/lks-test.h"

#include <math.h>
#include <stdlib.h>

#define N_DISPATCHES 4

static gboolean
fetch (const LksFormulaStep *step, gpointer data, LksOperand *value, LksFault *fault)
{
  static const double a[] = { 9, 1, 4, 2 }, b[] = { 3, 0, 2, 0 };

  if (step->op == LKS_OP_VARIABLE)
    value->number = 8;
  else if (lks_slice_is (step->name, "A") || lks_slice_is (step->name, "B[3]"))
    value->vector = g_memdup2 (step->name.length == 1 ? a : b, sizeof a);
  else
    {
      *fault = (LksFault){ LKS_GAP_COUNTER, step->name };
      return FALSE;
    }
  return TRUE;
}

static double
evaluate (const char *text, LksFault *fault)
{
  g_autoptr (GArray) steps = lks_formula_parse (text, fault);
  LksOperand result = { NAN, NULL };

  if (steps != NULL)
    lks_formula_run (steps, N_DISPATCHES, fetch, NULL, &result, fault);
  g_free (result.vector);
  return result.number;
}

static void
test_values (void)
{
  static const struct
  {
    const char *text;
    double value;
  } cases[] = {
    { "1 + 2 * 3 - 8 / 4 / 2", 6 },
    { "-2 ** 2 + 2 ** -1 + 1e1 + .5", 7 },
    { "AVG(A) * $n", 32 },
    { "SUM(A) / SUM(B[3])", 3.2 },
    { "AVG((A / B[3]) if (B[3] != 0) else None)", 2.5 },
    { "AVG(A / B[3] if B[3] != 0 else 0)", 1.25 },
    { "SUM(1 if A > 3 and B[3] < 3 else 10 if A == 9 else 0)", 11 },
    { "AVG(B[3] / B[3])", 1 },
    { "AVG(A / B[3])", INFINITY },
    { "STD(B[3])", 1.5 },
    { "STD(A / B[3])", NAN },
    { "SUM(A * None)", NAN },
    { "MIN(A) + MAX(A)", 10 },
    { "SUM(MAX(A, 3))", 19 },
    { "SUM(MAX(B[3] / B[3], 2))", 4 },
    { "MIN(7, $n)", 7 },
    { "AVG(5)", 5 },
    { "MEDIAN(A)", 3 },
    { "QUANTILE(A, 0.25)", 1.75 },
    { "QUANTILE(A, 2)", NAN },
    { "ROUND(2.5, 0) + ROUND(3.5) + ROUND(0.26, 1)", 6.3 },
    { "TO_INT(-2.7)", -2 },
    { "MOD(-7, 3) + 7 % -3", 0 },
    { "\n AVG (\tA )  ", 4 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      LksFault fault = { 0 };
      double value = evaluate (cases[i].text, &fault);

      g_test_message ("%s = %g", cases[i].text, value);
      g_assert_cmpint (fault.gap, ==, LKS_GAP_NONE);
      g_assert_true (value == cases[i].value || (isnan (value) && isnan (cases[i].value)) ||
                     fabs (value - cases[i].value) < 1e-12);
    }
}

static void
test_faults (void)
{
  static const struct
  {
    const char *text;
    LksGap gap;
    const char *culprit;
  } cases[] = {
    { "AVG(A + NOT_THERE[2])", LKS_GAP_COUNTER, "NOT_THERE[2]" },
    { "AVG((A)", LKS_GAP_SYNTAX, "" },
    { "AVG(A)) * 2", LKS_GAP_SYNTAX, ") * 2" },
    { "A if A", LKS_GAP_SYNTAX, "" },
    { "1 + $", LKS_GAP_SYNTAX, "$" },
    { "CONCAT($n, \"/\")", LKS_GAP_FUNCTION, "CONCAT" },
    { "AVG(A, A)", LKS_GAP_FUNCTION, "AVG" },
    { "AVG(TO_INT(A / 2))", LKS_GAP_FUNCTION, "TO_INT" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      LksFault fault = { 0 };

      g_assert_true (isnan (evaluate (cases[i].text, &fault)));
      g_assert_cmpint (fault.gap, ==, cases[i].gap);
      g_assert_true (lks_slice_is (fault.culprit, cases[i].culprit));
    }
}

static const char *
repeat (const char *before, const char *after, guint n)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i <= 2 * n; i++)
    g_string_append (text, i < n ? before : i == n ? "1" : after);
  return lks_test_keep (g_string_free (text, FALSE));
}

static void
test_nesting (void)
{
  static const char *const nests[][2] = {
    { "(", ")" }, { "AVG(", ")" }, { "--", "" }, { "1 ** ", "" }, { "1 if 0 else ", "" },
  };
  LksFault fault = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (nests); i++)
    {
      g_assert_cmpfloat (
          evaluate (repeat (nests[i][0], nests[i][1], LKS_LIMIT_NESTING / 2), &fault), ==, 1);
      g_assert_true (isnan (evaluate (repeat (nests[i][0], nests[i][1], 50000), &fault)));
      g_assert_cmpint (fault.gap, ==, LKS_GAP_NESTING);
    }
  g_assert_cmpfloat (evaluate (repeat ("1 + ", "", 50000), &fault), ==, 50001);
}

static guint64
hash (const char *text)
{
  LksFault fault;
  g_autoptr (GArray) steps = lks_formula_parse (text, &fault);

  return lks_formula_hash (steps);
}

static void
test_meaning (void)
{
  g_assert_cmpuint (hash ("AVG(((100 * A) / B))"), ==, hash ("AVG(1e2*A/B)"));
  g_assert_cmpuint (hash ("100 * A / B"), !=, hash ("100 * (A / B)"));
  g_assert_cmpuint (hash ("64 * A"), !=, hash ("128 * A"));
  g_assert_cmpuint (hash ("A"), !=, hash ("$A"));
}

static int
compare_values (const void *a, const void *b)
{
  return LKS_COMPARE (*(const double *) a, *(const double *) b);
}

/* Selection agrees with sorting, with many ties or few. */
static void
test_quantiles (void)
{
  static const double shares[] = { 0, 0.25, 0.5, 0.75, 1 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 300; round++)
    {
      gsize n = g_rand_int_range (rand, 1, 200);
      g_autofree double *values = g_new (double, n);
      g_autofree double *sorted = NULL;
      double found[G_N_ELEMENTS (shares)];

      for (gsize i = 0; i < n; i++)
        values[i] = g_rand_int_range (rand, 0, 1 + round % 3 * round);
      sorted = g_memdup2 (values, n * sizeof (double));
      qsort (sorted, n, sizeof (double), compare_values);
      lks_operand_get_quantiles (&(LksOperand){ 0, values }, n, shares, found,
                                 G_N_ELEMENTS (shares));
      for (gsize i = 0; i < G_N_ELEMENTS (shares); i++)
        {
          double position = shares[i] * (double) (n - 1);
          double low = sorted[(gsize) position], high = sorted[(gsize) ceil (position)];

          g_assert_cmpfloat (found[i], ==, low + (high - low) * (position - floor (position)));
        }
    }
}

/* Whatever the tokens, there is a result or a reason. */
static void
test_jumbles (void)
{
  static const char *const tokens[] = { "A",    "B[3]", "$n", "2",    "None",   "(",        ")",
                                        "AVG(", "MAX(", ",",  "+",    "-",      "**",       "/",
                                        " if ", "!=",   "[",  "\xff", " else ", "QUANTILE(" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  guint n_sound = 0;

  for (int round = 0; round < 20000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      LksFault fault = { 0 };
      double value;

      for (int i = g_rand_int_range (rand, 0, 8); i > 0; i--)
        g_string_append (text, tokens[g_rand_int_range (rand, 0, G_N_ELEMENTS (tokens))]);
      value = evaluate (text->str, &fault);
      g_assert_true (fault.gap == LKS_GAP_NONE || isnan (value));
      n_sound += fault.gap == LKS_GAP_NONE;
    }
  g_assert_cmpuint (n_sound, >, 500);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/formulas/values", test_values);
  g_test_add_func ("/formulas/faults", test_faults);
  g_test_add_func ("/formulas/nesting", test_nesting);
  g_test_add_func ("/formulas/meaning", test_meaning);
  g_test_add_func ("/formulas/quantiles", test_quantiles);
  g_test_add_func ("/formulas/jumbles", test_jumbles);
  return g_test_run ();
}
