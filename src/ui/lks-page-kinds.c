/* SPDX-License-Identifier: MIT */

#include "ui/lks-page-kinds.h"

#include "compare/step-graph/lks-step-graph.h"
#include "ui/calls/lks-calls-page.h"
#include "ui/communication/lks-comm-page.h"
#include "ui/config/lks-config-page.h"
#include "ui/divergence/lks-divergence-page.h"
#include "ui/graphs/lks-graph-page.h"
#include "ui/kernels/lks-kernel-page.h"
#include "ui/memory/lks-memory-page.h"
#include "ui/summary/lks-summary-page.h"

#include <glib/gi18n.h>

static gboolean
has_ranks (const LksResults *results)
{
  return lks_results_get_ranks (results) != NULL;
}

static gboolean
has_timeline (const LksResults *results)
{
  const LksQueryReport *report = lks_results_get_ranks (results);

  for (guint32 i = 0; report != NULL && i < report->diff->ranks->len; i++)
    if (lks_timeline_can_open (report->diff, i))
      return TRUE;
  return report != NULL && report->diff->groups->len > 0;
}

static gboolean
has_communication (const LksResults *results)
{
  const LksQueryReport *report = lks_results_get_ranks (results);

  return report != NULL && (report->diff->groups->len > 0 || !report->kernels->has_work);
}

static gboolean
has_calls (const LksResults *results)
{
  const LksQueryReport *report = lks_results_get_ranks (results);

  return report != NULL && report->time->calls != NULL && report->time->calls->pairs->len > 1;
}

static gboolean
has_kernels (const LksResults *results)
{
  return has_ranks (results) && results->report->kernels->has_work;
}

static gboolean
has_memory (const LksResults *results)
{
  return results->report != NULL && results->report->memory != NULL &&
         results->report->memory->pairs->len > 0;
}

static gboolean
has_graphs (const LksResults *results)
{
  return results->diff->graphs->len > 0 ||
         (has_ranks (results) && lks_step_graph_is_possible (results->report->time));
}

static gboolean
has_config (const LksResults *results)
{
  return results->diff->config->children->len > 0 || results->metrics != NULL;
}

static gboolean
has_divergence (const LksResults *results)
{
  return results->divergence != NULL && results->divergence->sources->len > 0;
}

const LksPageKind lks_page_kinds[LKS_N_PAGES] = {
  { "summary", N_ ("Summary"), "lks-summary-symbolic", has_ranks, lks_summary_page_get_type, NULL },
  { "timeline", N_ ("Timeline"), "lks-timeline-symbolic", has_timeline, lks_comm_page_get_type,
    "is-timeline" },
  { "communication", N_ ("Communication"), "network-transmit-receive-symbolic", has_communication,
    lks_comm_page_get_type, NULL },
  { "calls", N_ ("Calls"), "lks-calls-symbolic", has_calls, lks_calls_page_get_type, NULL },
  { "kernels", N_ ("Kernels"), "lks-kernel-symbolic", has_kernels, lks_kernel_page_get_type, NULL },
  { "memory", N_ ("Memory"), "lks-memory-symbolic", has_memory, lks_memory_page_get_type, NULL },
  { "graphs", N_ ("Graphs"), "lks-graph-symbolic", has_graphs, lks_graph_page_get_type, NULL },
  { "config", N_ ("Config"), "lks-config-symbolic", has_config, lks_config_page_get_type, NULL },
  { "divergence", N_ ("Divergence"), "lks-divergence-symbolic", has_divergence,
    lks_divergence_page_get_type, NULL },
};

/* NULL if there is no such page. */
const LksPageKind *
lks_page_kind_find (const char *name)
{
  for (const LksPageKind *kind = lks_page_kinds; kind < lks_page_kinds + LKS_N_PAGES; kind++)
    if (strcmp (kind->name, name) == 0)
      return kind;
  return NULL;
}
