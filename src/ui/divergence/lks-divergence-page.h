/* The Divergence page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

#define LKS_TYPE_DIVERGENCE_PAGE (lks_divergence_page_get_type ())
G_DECLARE_FINAL_TYPE (LksDivergencePage, lks_divergence_page, LKS, DIVERGENCE_PAGE, LksPage)
