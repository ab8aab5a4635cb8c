/* The Graphs page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

G_BEGIN_DECLS

#define LKS_TYPE_GRAPH_PAGE (lks_graph_page_get_type ())
G_DECLARE_FINAL_TYPE (LksGraphPage, lks_graph_page, LKS, GRAPH_PAGE, LksPage)

G_END_DECLS
