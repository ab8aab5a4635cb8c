/* The conditions of --fail-on.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "cli/lks-cli.h"

typedef struct
{
  LksTopics topics; /* that the conditions depend on */
  gboolean on_slower;
  double share; /* of the baseline's step, or NAN */
  gboolean on_graphs;
  gboolean on_step_graph;
  gboolean on_config;
  gboolean on_divergence;
  gboolean on_memory;
  double memory_share; /* of the baseline's peak, or NAN */
} LksGate;

extern const char *const lks_gate_conditions[];

gboolean lks_gate_parse (LksGate *self, char **lists, GError **error);
LksExit lks_gate_check (const LksGate *self, LksComparison *comparison, GError **error);
