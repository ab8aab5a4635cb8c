/* The pane under a page that shows both values of what is selected, and their difference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-text.h"
#include "compare/lks-status.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_DETAILS (lks_details_get_type ())
G_DECLARE_FINAL_TYPE (LksDetails, lks_details, LKS, DETAILS, AdwBin)

void
lks_details_begin (LksDetails *self, const char *title, const char *subtitle, LksStatus status);
void lks_details_add_note (LksDetails *self, const char *text);
void lks_details_add_names (LksDetails *self, const char *const names[LKS_N_SIDES]);
void lks_details_add_measure (LksDetails *self,
                              const char *heading,
                              const double values[LKS_N_SIDES],
                              LksUnit unit);
void lks_details_add_rounded (LksDetails *self,
                              const char *heading,
                              const double values[LKS_N_SIDES],
                              LksUnit unit);
void lks_details_add_row (LksDetails *self,
                          const char *name,
                          const char *const values[LKS_N_SIDES],
                          const char *change);
void lks_details_add_texts (LksDetails *self,
                            const char *const texts[LKS_N_SIDES],
                            const char *const compared[LKS_N_SIDES],
                            const char *const places[LKS_N_SIDES]);
void lks_details_add_marked_texts (LksDetails *self,
                                   const char *const headings[LKS_N_SIDES],
                                   const char *const texts[LKS_N_SIDES],
                                   GArray *const ranges[LKS_N_SIDES]);
void lks_details_offer_links (LksDetails *self, GMenuModel *menu);
const char *lks_details_get_text (LksDetails *self);

G_END_DECLS
