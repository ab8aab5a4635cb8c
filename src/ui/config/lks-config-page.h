/* The Config page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

G_BEGIN_DECLS

#define LKS_TYPE_CONFIG_PAGE (lks_config_page_get_type ())
G_DECLARE_FINAL_TYPE (LksConfigPage, lks_config_page, LKS, CONFIG_PAGE, LksPage)

G_END_DECLS
