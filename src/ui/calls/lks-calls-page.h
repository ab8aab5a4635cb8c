/* The call trees of both runs, as a flame graph and a table.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

#define LKS_TYPE_CALLS_PAGE (lks_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (LksCallsPage, lks_calls_page, LKS, CALLS_PAGE, LksPage)
