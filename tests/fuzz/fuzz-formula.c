/* A libFuzzer target. Each input is a metric's formula, which is parsed and then evaluated.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/metrics/lks-formula.h"

#include <math.h>

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static const double counter[] = { 3, 0, NAN, 7, 7, 1e300, -2, INFINITY, 0.5, 7, 1, 0 };

/* Names of one letter are missing. */
static gboolean
fetch (const LksFormulaStep *step, gpointer data, LksOperand *value, LksFault *fault)
{
  *fault = (LksFault){ LKS_GAP_COUNTER, step->name };
  if (step->op == LKS_OP_COUNTER)
    value->vector = g_memdup2 (counter, sizeof counter);
  return step->name.length > 1;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  LksFault fault = { 0 };
  g_autoptr (GArray) steps = lks_formula_parse (text, &fault);
  LksOperand result = { 0 };

  if (steps == NULL ||
      !lks_formula_run (steps, size % (G_N_ELEMENTS (counter) + 1), fetch, NULL, &result, &fault))
    g_assert (fault.gap != LKS_GAP_NONE && strlen (fault.culprit.data) >= fault.culprit.length);
  g_free (result.vector);
  return 0;
}
