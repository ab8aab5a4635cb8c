/* The selectors for step, group, rank, collective and alignment.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_QUERY_BAR (lks_query_bar_get_type ())
G_DECLARE_FINAL_TYPE (LksQueryBar, lks_query_bar, LKS, QUERY_BAR, AdwBin)

void lks_query_bar_attach (LksQueryBar *self, LksComparison *comparison);

void lks_query_bar_offer_alignment (LksQueryBar *self, gboolean offers);

G_END_DECLS

void lks_query_bar_omit_communication (LksQueryBar *self);
