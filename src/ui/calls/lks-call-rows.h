/* The columns and the details of the Calls page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/calls/lks-call-tree.h"
#include "ui/widgets/lks-details.h"

void lks_call_columns_add (GtkColumnView *view);
void lks_call_columns_adapt (GtkColumnView *view, const LksCallTree *tree);
void lks_call_details_show (LksDetails *details, const LksCallTree *tree, const LksCallNode *node);
