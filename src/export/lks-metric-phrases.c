/* SPDX-License-Identifier: MIT */

#include "export/lks-metric-phrases.h"

#include "base/lks-symbol.h"
#include "base/lks-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* From here on a number has a prefix, as in 17.57 M. */
#define LEAST_PREFIXED 1e5

/* A larger rise reads better as a factor than as a percentage. */
#define LEAST_FACTOR 3

#define MAX_LISTED_SIZES 3

static char *
format_digits (double value, const char *plus)
{
  static const char *const prefixes[] = { "", " k", " M", " G", " T", " P" };
  const char *sign = value < 0 ? "−" : value > 0 ? plus : "";
  double size = fabs (value);
  gsize scale = 0;

  if (isnan (value))
    return g_strdup (LKS_NO_VALUE);
  if (isinf (value))
    return g_strconcat (sign, "∞", NULL);
  for (; fabs (value) >= LEAST_PREFIXED && size >= 1000 && scale + 1 < G_N_ELEMENTS (prefixes);
       scale++)
    size /= 1000;
  if (size >= 1000 && scale == 0)
    return g_strdup_printf ("%s%.0f", sign, size);
  return g_strdup_printf (size == floor (size) ? "%s%.4g%s"
                          : size < 1           ? "%s%#.3g%s"
                                               : "%s%#.4g%s",
                          sign, size, prefixes[scale]);
}

/* About four significant digits, without a unit. */
char *
lks_format_metric (double value)
{
  return format_digits (value, "");
}

char *
lks_format_metric_exactly (double value)
{
  if (!isfinite (value))
    return lks_format_metric (value);
  return g_strdup_printf (fabs (value) >= 1e5 && fabs (value) < 1e15 ? "%.0f" : "%.6g", value);
}

/* In points for a share, whose @whole is not 0, and otherwise relative to the baseline. */
char *
lks_format_metric_change (const double values[LKS_N_SIDES], double whole)
{
  double change = values[LKS_CANDIDATE] - values[LKS_BASELINE];
  double share = change / (whole > 0 ? whole : fabs (values[LKS_BASELINE]));
  const char *sign = change < 0 ? "−" : "+";
  g_autofree char *factor = NULL;

  if (!isfinite (change))
    return g_strdup (LKS_NO_VALUE);
  if (change == 0)
    return g_strdup ("0");
  if (whole > 0)
    /* Translators: a sign, and a number of percentage points. */
    return g_strdup_printf (_ ("%s%.2f pt"), sign, 100 * fabs (share));
  if (isinf (share))
    return g_strdup (_ ("from 0"));
  if (share + 1 < LEAST_FACTOR)
    return g_strdup_printf ("%s%.1f %%", sign, 100 * fabs (share));
  factor = lks_format_metric (share + 1);
  return g_strconcat ("×", factor, NULL);
}

/* Panels spell percent in four ways. @unit may be NULL. */
const char *
lks_format_metric_unit (const char *unit, double whole)
{
  return whole == 100 ? "%" : unit != NULL ? unit : "";
}

/* Why @cell has no finite value, or NULL if it has. A @cell of NULL is one that a side lacks. */
char *
lks_phrase_gap (const LksMetricCell *cell)
{
  switch (cell != NULL ? cell->gap : LKS_GAP_NONE)
    {
    case LKS_GAP_NO_FORMULA:
      return g_strdup (_ ("The panel has no formula for it on this architecture."));
    case LKS_GAP_SYNTAX:
      return cell->culprit[0] != '\0'
                 ? g_strdup_printf (_ ("The formula is broken at “%s”."), cell->culprit)
                 : g_strdup (_ ("The formula ends too early."));
    case LKS_GAP_NESTING:
      return g_strdup (_ ("The formula is over the limit on nesting (256 levels)."));
    case LKS_GAP_FUNCTION:
      return g_strdup_printf (_ ("The function %s is unknown, or cannot take these arguments."),
                              cell->culprit);
    case LKS_GAP_COUNTER:
      return g_strdup_printf (_ ("The counter %s was not recorded."), cell->culprit);
    case LKS_GAP_VARIABLE:
      return g_strdup_printf (_ ("Neither sysinfo.csv nor roofline.csv gives $%s."), cell->culprit);
    case LKS_GAP_PASS:
      return g_strdup_printf (_ ("The pass %s was not recorded."), cell->culprit);
    case LKS_GAP_NO_SUMMARY:
      return g_strdup (_ ("The formula gives a value for each dispatch, and not one number."));
    case LKS_GAP_UNDEFINED:
      return g_strdup (
          _ ("The formula has no value on these dispatches, as when it divides 0 by 0."));
    case LKS_GAP_NOT_STORED:
      return g_strdup (_ ("The file has no number for it."));
    default:
      if (cell == NULL)
        return g_strdup (_ ("This side has no such metric."));
      return isinf (cell->value) ? g_strdup (_ ("The formula divides by 0.")) : NULL;
    }
}

static char *
list_sizes (const GPtrArray *sizes)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (sizes->len, MAX_LISTED_SIZES + 1); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "; " : "",
                            i < MAX_LISTED_SIZES ? (char *) sizes->pdata[i] : "…");
  return g_string_free (text, FALSE);
}

/* Short, with the baseline's name before it if that is another. */
char *
lks_phrase_launch_name (const LksLaunchPair *kernel)
{
  g_autofree char *name = lks_text_shorten_symbol (lks_launch_pair_get_name (kernel));
  g_autofree char *before = NULL;

  if (!lks_launch_pair_is_renamed (kernel))
    return g_steal_pointer (&name);
  before = lks_text_shorten_symbol (kernel->sides[LKS_BASELINE]->name);
  return g_strjoin (" → ", before, name, NULL);
}

/* NULL unless they differ. */
char *
lks_phrase_launch_sizes (const LksLaunchPair *kernel)
{
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (!lks_launch_pair_differs_in_size (kernel))
    return NULL;
  before = list_sizes (kernel->sides[LKS_BASELINE]->sizes);
  after = list_sizes (kernel->sides[LKS_CANDIDATE]->sizes);
  return g_strdup_printf (_ ("The launches differ in size (grid × block): %s → %s."), before,
                          after);
}

static void
append_move (GString *text, const LksValuePair *pair)
{
  const LksMetric *metric = lks_value_pair_get_metric (pair);
  g_autofree char *before = lks_format_metric (pair->cells[LKS_BASELINE]->value);
  g_autofree char *after = lks_format_metric (pair->cells[LKS_CANDIDATE]->value);
  const char *unit = metric->whole == 100 ? "%" : metric->whole == 0 ? metric->label.unit : NULL;

  g_string_append_printf (text, "%s%s %s → %s", text->len > 0 ? "; " : "", metric->label.name,
                          before, after);
  if (unit != NULL)
    g_string_append_printf (text, " %s", unit);
  if (lks_value_pair_differs_in_formula (pair))
    g_string_append_printf (text, " (%s)", _ ("by another formula"));
}

/* One or two sentences. NULL if @moves is, or if nothing moved. */
char *
lks_phrase_moves (const LksKernelMoves *moves)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *sentence = NULL;
  g_autofree char *sizes = NULL;

  if (moves == NULL || moves->n_moves == 0)
    return NULL;
  for (guint i = 0; i < moves->n_moves; i++)
    append_move (list, moves->moves[i]);
  sentence = g_strdup_printf (_ ("Metrics that moved most: %s."), list->str);
  sizes = lks_phrase_launch_sizes (&moves->sheet->kernel);
  return g_strjoin (" ", sentence, sizes, NULL);
}

/* The same for where the kernel has not been named yet. */
char *
lks_phrase_kernel_moves (const LksKernelMoves *moves)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *name = lks_symbol_get_gist (lks_launch_pair_get_name (&moves->sheet->kernel));

  for (guint i = 0; i < moves->n_moves; i++)
    append_move (list, moves->moves[i]);
  return g_strdup_printf (_ ("Metrics of %s that moved most: %s."), name, list->str);
}

/* Where the side's panels were found, or NULL if it has none. */
char *
lks_phrase_metric_source (const LksMetricDiff *diff, LksSide side)
{
  const LksWorkload *workload = diff->workloads[side];

  if (workload == NULL || workload->panels == NULL)
    return NULL;
  return g_strdup_printf (side == LKS_BASELINE ? _ ("The baseline’s panels are from %s")
                                               : _ ("The candidate’s panels are from %s"),
                          workload->panels->folder);
}

/* What is missing and where to get it, or NULL. @diff may be NULL. */
char *
lks_phrase_missing_panels (const LksMetricDiff *diff)
{
  g_autoptr (GString) names = g_string_new (NULL);

  LKS_FOR_EACH_SIDE (side)
    if (diff != NULL && lks_metric_diff_lacks_panels (diff, side) &&
        strcmp (names->str, diff->workloads[side]->architecture) != 0)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              diff->workloads[side]->architecture);
  if (names->len == 0)
    return NULL;
  return g_strdup_printf (
      _ ("Metrics need the panels for %s. They are the folder rocprof_compute_soc/analysis_configs of rocprofiler-compute: in ROCm under libexec/rocprofiler-compute, or in its source under src."),
      names->str);
}
