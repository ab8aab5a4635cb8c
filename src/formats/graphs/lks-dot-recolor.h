/* Writes a user's DOT file again with some of its elements outlined.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-graph.h"

typedef struct
{
  GHashTable *nodes;           /* from id to the name of a colour */
  GHashTable *edges;           /* from LksEdge.position likewise */
  gboolean clears_diff_colors; /* red, blue and yellow in the file are an earlier comparison's */
} LksOutlines;

GString *lks_dot_recolor (const char *path,
                          const LksOutlines *outlines,
                          gboolean for_rendering,
                          GError **error);
