/* SPDX-License-Identifier: MIT */

#include "model/lks-metric-query.h"

/* Whatever @self held is not freed. */
void
lks_metric_query_copy (LksMetricQuery *self, const LksMetricQuery *from)
{
  *self = *from;
  self->panels = g_strdup (from->panels);
  self->remembered_panels = g_strdup (from->remembered_panels);
  self->kernel = g_strdup (from->kernel);
}

void
lks_metric_query_clear (LksMetricQuery *self)
{
  g_clear_pointer (&self->panels, g_free);
  g_clear_pointer (&self->remembered_panels, g_free);
  g_clear_pointer (&self->kernel, g_free);
}

gboolean
lks_metric_query_has_same_panels (const LksMetricQuery *a, const LksMetricQuery *b)
{
  return g_strcmp0 (a->panels, b->panels) == 0 &&
         g_strcmp0 (a->remembered_panels, b->remembered_panels) == 0;
}

gboolean
lks_metric_query_equal (const LksMetricQuery *a, const LksMetricQuery *b)
{
  return lks_metric_query_has_same_panels (a, b) && g_strcmp0 (a->kernel, b->kernel) == 0 &&
         a->normalization == b->normalization && a->threshold == b->threshold;
}

/* As the command line and the JSON report spell them. */
const char *const *
lks_normalization_list_names (void)
{
  static const char *const names[] = { "per-kernel", "per-wave", "per-cycle", "per-second", NULL };

  return names;
}
