/* Tells a graph's meaning from the noise of the program that wrote it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-graph.h"

/* Replaces what a pattern finds in a label's plain text. ^ and $ match at every line. */
typedef struct
{
  const char *needle; /* spares texts without it the search; may be NULL */
  const char *pattern;
  const char *replacement;
} LksNoiseRule;

#define LKS_MAX_NOISE_RULES 8

typedef struct
{
  const char *name;

  /* The dialect applies if these, where given, match the ids and texts of enough nodes. */
  const char *id_pattern;
  const char *text_pattern;

  LksNoiseRule noise[LKS_MAX_NOISE_RULES];

  /* Its first group is a node's kind. By default that is the first word. */
  const char *kind_pattern;

  gboolean has_diff_colors; /* its own tools bake a comparison's colours into the file */
  gboolean edge_labels_are_noise;
  gboolean edge_colors_matter;
  gboolean blank_nodes_stand_for_clusters;

  /* For structure that the dialect hides in ids and labels. */
  void (*restructure) (LksGraph *graph);
} LksDialect;

extern const LksDialect lks_dialects[];

void lks_dialect_apply (LksGraph *graph);
void lks_rocroller_restructure (LksGraph *graph);
