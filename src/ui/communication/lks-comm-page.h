/* The Communication page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

G_BEGIN_DECLS

#define LKS_TYPE_COMM_PAGE (lks_comm_page_get_type ())
G_DECLARE_FINAL_TYPE (LksCommPage, lks_comm_page, LKS, COMM_PAGE, LksPage)

G_END_DECLS
