/* SPDX-License-Identifier: MIT */

#include "compare/lks-query.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

LksQuery *
lks_query_new (void)
{
  LksQuery *self = g_new0 (LksQuery, 1);

  LKS_FOR_EACH_SIDE (side)
    self->steps[side] = LKS_ALL_STEPS;
  self->rank = self->expanded_rank = self->warmup = -1;
  self->noise = LKS_DEFAULT_NOISE;
  self->metrics.threshold = LKS_DEFAULT_METRIC_THRESHOLD;
  self->least = -INFINITY;
  self->most = INFINITY;
  return self;
}

LksQuery *
lks_query_copy (const LksQuery *self)
{
  LksQuery *copy = g_memdup2 (self, sizeof *self);

  copy->step_marker = g_strdup (self->step_marker);
  copy->step_kind = g_strdup (self->step_kind);
  copy->group = g_strdup (self->group);
  copy->collective_name = g_strdup (self->collective_name);
  copy->rank_map = g_strdup (self->rank_map);
  copy->align_on = g_strdup (self->align_on);
  copy->entry = g_strdup (self->entry);
  lks_rules_copy (&copy->rules, &self->rules);
  lks_metric_query_copy (&copy->metrics, &self->metrics);
  return copy;
}

void
lks_query_free (LksQuery *self)
{
  g_free (self->step_marker);
  g_free (self->step_kind);
  g_free (self->group);
  g_free (self->collective_name);
  g_free (self->rank_map);
  g_free (self->align_on);
  g_free (self->entry);
  lks_rules_clear (&self->rules);
  lks_metric_query_clear (&self->metrics);
  g_free (self);
}

/* Scope changes numbers, and so needs the runs analysed again. The rest is a view of them. */
gboolean
lks_query_has_same_scope (const LksQuery *a, const LksQuery *b)
{
  return memcmp (a->steps, b->steps, sizeof a->steps) == 0 && a->rank == b->rank &&
         a->warmup == b->warmup && a->noise == b->noise &&
         g_strcmp0 (a->step_marker, b->step_marker) == 0 &&
         g_strcmp0 (a->step_kind, b->step_kind) == 0 && g_strcmp0 (a->group, b->group) == 0 &&
         g_strcmp0 (a->collective_name, b->collective_name) == 0 &&
         g_strcmp0 (a->rank_map, b->rank_map) == 0 && lks_rules_equal (&a->rules, &b->rules);
}

gboolean
lks_query_equal (const LksQuery *a, const LksQuery *b)
{
  return lks_query_has_same_scope (a, b) && a->omits_timeline == b->omits_timeline &&
         a->expanded_rank == b->expanded_rank && a->grouping == b->grouping &&
         a->graphs_kernels == b->graphs_kernels && a->alignment == b->alignment &&
         a->self_links == b->self_links && a->measure == b->measure && a->least == b->least &&
         a->most == b->most && g_strcmp0 (a->align_on, b->align_on) == 0 &&
         g_strcmp0 (a->entry, b->entry) == 0;
}

/* What was chosen among the steps before does not apply to others. @pattern may be NULL. */
void
lks_query_set_step_marker (LksQuery *self, const char *pattern)
{
  if (g_strcmp0 (self->step_marker, pattern) == 0)
    return;
  g_free (self->step_marker);
  self->step_marker = g_strdup (pattern);
  g_clear_pointer (&self->step_kind, g_free);
  self->steps[LKS_BASELINE] = self->steps[LKS_CANDIDATE] = LKS_ALL_STEPS;
  self->warmup = -1;
}

static gboolean
parse_bound (char *text, double if_empty, double *bound)
{
  char *end = g_strstrip (text);

  *bound = text[0] != '\0' ? g_ascii_strtod (text, &end) : if_empty;
  return *end == '\0';
}

/* Takes "5:20", ":20", "5:" or "". */
gboolean
lks_query_parse_range (LksQuery *self, const char *text, GError **error)
{
  g_auto (GStrv) bounds = g_strsplit (text[0] != '\0' ? text : ":", ":", -1);

  if (g_strv_length (bounds) == 2 && parse_bound (bounds[0], -INFINITY, &self->least) &&
      parse_bound (bounds[1], INFINITY, &self->most) && self->least <= self->most)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("“%s” is not a range such as 5:20, :20 or 5:"), text);
  return FALSE;
}

/* Takes "13" or "3-7". */
gboolean
lks_step_range_parse (LksStepRange *self, const char *text, GError **error)
{
  const char *end;
  gint64 first = lks_parse_digits (text, &end);
  gint64 last = *end == '-' ? lks_parse_digits (end + 1, &end) : first;

  if (first < 0 || last < first || last > G_MAXINT || *end != '\0')
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   _ ("“%s” is not a step or a range of steps such as 3-7"), text);
      return FALSE;
    }

  *self = (LksStepRange){ (int) first, (int) last };
  return TRUE;
}
