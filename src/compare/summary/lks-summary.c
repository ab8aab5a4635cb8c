/* SPDX-License-Identifier: MIT */

#include "base/lks-number.h"
#include "base/lks-statistics.h"
#include "compare/summary/lks-summary-private.h"

#include <glib/gi18n.h>

/* Where the steps are too few for a test, a part has to change by this share of itself. */
#define UNTESTED_SHARE 0.1

/* Where the steps are no longer or shorter, only a large and sure shift between their parts is
 * news. */
#define LEAST_SHARE_IF_SAME 0.05

const char *
lks_pace_to_string (LksPace pace)
{
  return (const char *const[]){ "unknown", "same", "slower", "faster" }[pace];
}

const char *
lks_cause_kind_to_string (LksCauseKind kind)
{
  static const char *const names[LKS_N_CAUSES] = { "straggler", "punctual", "kernel",
                                                   "compute",   "idle",     "collectives",
                                                   "bandwidth", "overlap",  "divergence",
                                                   "graphs",    "config" };

  return names[kind];
}

/* Of the median step; NAN if either is unknown. */
double
lks_summary_get_change (const LksSummary *self)
{
  return lks_to_real (self->medians[LKS_CANDIDATE]) - lks_to_real (self->medians[LKS_BASELINE]);
}

/* The ranks of a step wait for each other, so a step is one sample, however many they are. */
static void
judge (LksSummary *self, const LksQueryReport *report)
{
  gint64 change;

  LKS_FOR_EACH_SIDE (side)
    {
      self->step_times[side] =
          lks_breakdown_sample (report->breakdown, side, report->breakdown->step_times[side],
                                sizeof (gint64), report->diff->steps->len);
      self->medians[side] = lks_sample_get_median (self->step_times[side]);
    }
  self->low = self->high = LKS_UNKNOWN;
  if (!lks_estimate_shift (self->step_times[LKS_BASELINE], self->step_times[LKS_CANDIDATE],
                           LKS_RISK_5_PERCENT, &self->low, &self->high))
    return;
  change = self->medians[LKS_CANDIDATE] - self->medians[LKS_BASELINE];
  self->low = MIN (self->low, change);
  self->high = MAX (self->high, change);
  if ((self->low <= 0 && self->high >= 0) ||
      fabs ((double) change) < report->diff->query->noise * (double) self->medians[LKS_BASELINE])
    self->pace = LKS_PACE_SAME;
  else
    self->pace = change > 0 ? LKS_PACE_SLOWER : LKS_PACE_FASTER;
}

LksCause *
lks_summary_add_cause (LksSummary *self, LksCauseKind kind, double time, const char *format, ...)
{
  LksCause *cause = lks_array_grow (self->causes);
  va_list arguments;

  va_start (arguments, format);
  *cause = (LksCause){
    kind, g_strdup_vprintf (format, arguments), time, -1, LKS_NONE, NULL, LKS_GROUP_BY_NAME
  };
  va_end (arguments);
  return cause;
}

/* The mean change in a value that each pair of steps has; 0 if that is noise, or too small to
 * matter. */
double
lks_inquiry_measure (const LksInquiry *self,
                     const gint64 *before,
                     const gint64 *after,
                     gsize stride)
{
  g_autoptr (GArray) a = lks_breakdown_sample (self->report->breakdown, LKS_BASELINE, before,
                                               stride, self->diff->steps->len);
  g_autoptr (GArray) b = lks_breakdown_sample (self->report->breakdown, LKS_CANDIDATE, after,
                                               stride, self->diff->steps->len);
  double change = lks_sample_get_mean (b) - lks_sample_get_mean (a);
  gint64 low, high;

  if (!(fabs (change) >= self->least))
    return 0;
  if ((self->summary->pace == LKS_PACE_SAME &&
       lks_estimate_shift (a, b, LKS_RISK_1_PERCENT, &low, &high)) ||
      lks_estimate_shift (a, b, LKS_RISK_5_PERCENT, &low, &high))
    return (change > 0 ? low > 0 : high < 0) ? change : 0;
  return fabs (change) >= UNTESTED_SHARE * fabs (lks_sample_get_mean (a)) ? change : 0;
}

static void
add_divergence (LksSummary *self, const LksDivergence *divergence)
{
  const LksSource *source = divergence->n_diverged > 0 ? divergence->sources->pdata[0] : NULL;
  const LksDifference *first = source != NULL ? lks_source_get_first (source) : NULL;

  if (first != NULL && first->sentence != NULL)
    lks_summary_add_cause (self, LKS_CAUSE_DIVERGENCE, NAN, _ ("The ranks disagree at %s: %s."),
                           first->where, first->sentence)
        ->rank = source->rank;
  else if (first != NULL)
    lks_summary_add_cause (self, LKS_CAUSE_DIVERGENCE, NAN, _ ("The runs first diverge in %s: %s."),
                           source->name, first->where)
        ->rank = source->rank;
}

static void
add_other_changes (LksSummary *self, const LksDiff *diff)
{
  guint n_graphs = lks_diff_count_changed_graphs (diff);
  g_autoptr (GPtrArray) changes = lks_config_node_list_changes (diff->config);
  g_autofree char *first =
      changes->len > 0 ? lks_config_node_format_place (changes->pdata[0]) : NULL;

  if (n_graphs > 0)
    lks_summary_add_cause (
        self, LKS_CAUSE_GRAPHS, NAN,
        ngettext ("%u kernel graph differs.", "%u kernel graphs differ.", n_graphs), n_graphs);
  if (first != NULL)
    lks_summary_add_cause (self, LKS_CAUSE_CONFIG, NAN,
                           ngettext ("%u setting differs: %s.",
                                     "%u settings and metrics differ, starting with %s.",
                                     changes->len),
                           changes->len, first);
}

static int
compare_causes (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (fmax (fabs (((const LksCause *) b)->time), -1),
                      fmax (fabs (((const LksCause *) a)->time), -1));
}

static void
cause_clear (gpointer data)
{
  g_free (((LksCause *) data)->text);
}

/* Borrows from @report. */
LksSummary *
lks_summary_new (const LksDiff *diff, const LksQueryReport *report, const LksDivergence *divergence)
{
  LksSummary *self = g_new0 (LksSummary, 1);
  LksInquiry inquiry = { self, report, report->diff, 0 };

  self->caveats = g_ptr_array_new_with_free_func (g_free);
  self->causes = lks_array_new (sizeof (LksCause));
  g_array_set_clear_func (self->causes, cause_clear);
  judge (self, report);
  inquiry.least = fmax (lks_to_real (lks_min_known (self->medians[0], self->medians[1])) *
                            fmax (report->diff->query->noise / 2,
                                  self->pace == LKS_PACE_SAME ? LEAST_SHARE_IF_SAME : 0),
                        1);

  lks_inquire_stragglers (&inquiry);
  if (!isnan (lks_summary_get_change (self)))
    {
      lks_inquire_work (&inquiry);
      lks_inquire_communication (&inquiry);
    }
  add_divergence (self, divergence);
  if (lks_diff_has_both_sides (diff))
    {
      add_other_changes (self, diff);
      lks_summary_add_caveats (self, diff, report);
    }
  g_array_sort (self->causes, compare_causes);
  return self;
}

void
lks_summary_free (LksSummary *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_array_unref (self->step_times[side]);
  g_array_unref (self->causes);
  g_ptr_array_unref (self->caveats);
  g_free (self);
}
