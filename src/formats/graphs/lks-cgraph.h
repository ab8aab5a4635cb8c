/* Safe use of cgraph, which keeps its state in globals.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

#include <cgraph.h>

/* Holds the one lock on cgraph from lks_cgraph_read() until lks_cgraph_close(). */
typedef Agraph_t LksCgraph;

typedef enum
{
  LKS_CGRAPH_TO_COPY,
  LKS_CGRAPH_TO_WRITE, /* slower, since agwrite() needs names that cgraph itself keeps */
} LksCgraphUse;

LksCgraph *
lks_cgraph_read (LksSlice text, LksCgraphUse use, gint64 *error_line, char **error_message);
void lks_cgraph_close (LksCgraph *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksCgraph, lks_cgraph_close)
