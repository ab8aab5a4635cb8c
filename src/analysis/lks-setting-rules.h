/* Which settings differ on every run, and which must not be shown.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

#define LKS_SECRET_MASK "••••••••"

gboolean lks_setting_is_volatile (const char *key);
gboolean lks_setting_is_secret (const char *key);
char *lks_setting_mask (const char *text);
