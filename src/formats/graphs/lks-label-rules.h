/* Finds the noise and the names of values in a graph's labels.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-graph.h"

typedef enum
{
  LKS_PART_MEANING, /* counts as it is, and is safe from later rules */
  LKS_PART_NOISE,   /* does not count */
  LKS_PART_ADDRESS, /* a name, unless the number looks like a constant */
  LKS_PART_NAME,    /* may be renamed, but only in the same way everywhere */
  LKS_PART_DEFINED, /* a name, where it gets its value */
  LKS_PART_STORED,  /* defined, if it or a namesake with another number is used; else a symbol */
  LKS_PART_USED,   /* a name if the function defines it; else an argument or symbol, which counts */
  LKS_PART_SYMBOL, /* counts, wherever the function mentions it */
} LksLabelPart;

/* The part is the pattern's first group, or else all that it matches. Rules apply in order to the
 * text as it is shown, and each byte goes to the first that wants it. ^ and $ match at every line.
 */
typedef struct
{
  LksLabelPart part;
  const char *needle; /* spares texts without it the search; may be NULL */
  const char *pattern;
  const char *family; /* names of different families are different names; may be NULL */
} LksLabelRule;

GRegex *lks_label_pattern_compile (const char *pattern);

/* The last rule has no pattern. */
void lks_label_rules_apply (const LksLabelRule *rules, LksGraph *graph, gboolean is_by_cluster);
