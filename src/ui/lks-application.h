/* The application: arguments, and one window for each launch.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_APPLICATION (lks_application_get_type ())
G_DECLARE_FINAL_TYPE (LksApplication, lks_application, LKS, APPLICATION, AdwApplication)

LksApplication *lks_application_new (void);

G_END_DECLS
