/* SPDX-License-Identifier: MIT */

#include "compare/summary/lks-summary.h"

#include "analysis/lks-meanings.h"

#include <math.h>

typedef struct
{
  LksConfigNode *node;
  int weight;
} Setting;

static int
compare_weights (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Setting *) b)->weight, ((const Setting *) a)->weight);
}

/* The changed LksConfigNodes that can bear on a run, with the most telling first. */
GPtrArray *
lks_summary_list_settings (const LksDiff *diff)
{
  g_autoptr (GPtrArray) changes = lks_config_node_list_changes (diff->config);
  g_autoptr (GArray) weighed = lks_array_new (sizeof (Setting));
  GPtrArray *settings = g_ptr_array_new ();

  LKS_FOR_EACH_POINTER (LksConfigNode, node, changes)
    {
      g_auto (GStrv) path =
          node->kind == LKS_CONFIG_SETTING ? lks_config_node_get_path (node) : NULL;
      g_autofree char *place = path != NULL ? g_strjoinv (" › ", path) : NULL;
      int weight = place != NULL ? lks_vocabulary_weigh_setting (place) : 0;

      /* What only one side has may just not have been recorded by the other. */
      *(Setting *) lks_array_grow (weighed) =
          (Setting){ node, node->status == LKS_STATUS_CHANGED ? 2 * weight : weight };
    }
  lks_array_sort (weighed, compare_weights);
  LKS_FOR_EACH (Setting, setting, weighed)
    if (setting->weight >= 0)
      g_ptr_array_add (settings, setting->node);
  return settings;
}

static void
add_if (LksSummary *self, gboolean holds, LksFindingKind kind)
{
  LksFinding finding = lks_finding_blank (kind);

  if (holds)
    g_array_append_val (self->findings, finding);
}

/* Borrows from @report. */
LksSummary *
lks_summary_new (const LksDiff *diff, const LksQueryReport *report, const LksDivergence *divergence)
{
  LksSummary *self = g_new (LksSummary, 1);
  g_autoptr (GPtrArray) settings = lks_summary_list_settings (diff);

  *self = (LksSummary){ report->time, lks_array_new (sizeof (LksFinding)),
                        report->time->is_comparable
                            ? round (report->time->means[1]) - round (report->time->means[0])
                            : NAN,
                        report->rest };
  g_array_append_vals (self->findings, report->findings->data, report->findings->len);
  LKS_FOR_EACH (LksFinding, finding, self->findings)
    self->other -= isnan (finding->time) ? 0 : finding->time;

  /* Each finding is rounded to a nanosecond, and what that leaves over is no part of its own. */
  if (fabs (self->other) <= self->findings->len && self->findings->len > 0 &&
      !isnan (LKS_AT (self->findings, LksFinding, 0)->time))
    {
      LKS_AT (self->findings, LksFinding, 0)->time += self->other;
      self->other = 0;
    }

  for (guint i = 0; i < report->memory->findings->len; i++)
    {
      add_if (self, TRUE, LKS_FINDING_MEMORY);
      LKS_AT (self->findings, LksFinding, self->findings->len - 1)->memory = i;
    }
  add_if (self,
          divergence->n_diverged > 0 &&
              lks_source_get_first (divergence->sources->pdata[0]) != NULL,
          LKS_FINDING_DIVERGENCE);
  add_if (self,
          lks_diff_has_both_sides (diff) && (lks_diff_count_changed_graphs (diff) > 0 ||
                                             lks_compilations_differ (diff->compilations)),
          LKS_FINDING_GRAPHS);
  add_if (self, lks_diff_has_both_sides (diff) && settings->len > 0, LKS_FINDING_CONFIG);
  return self;
}

void
lks_summary_free (LksSummary *self)
{
  g_array_unref (self->findings);
  g_free (self);
}
