/* A short message over the bottom of the window. A new one replaces the last.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_NOTICE (lks_notice_get_type ())
G_DECLARE_FINAL_TYPE (LksNotice, lks_notice, LKS, NOTICE, AdwBin)

void lks_notice_dismiss (gpointer data);
void lks_notice_show (LksNotice *self, const char *message);

G_END_DECLS
