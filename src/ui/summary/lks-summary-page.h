/* The Summary page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

#define LKS_TYPE_SUMMARY_PAGE (lks_summary_page_get_type ())
G_DECLARE_FINAL_TYPE (LksSummaryPage, lks_summary_page, LKS, SUMMARY_PAGE, LksPage)
