/* Follows the light, dark and high-contrast styles of the system, in widgets and canvases alike.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-palette.h"

#include <adwaita.h>

G_BEGIN_DECLS

void lks_style_install (void);
const LksPalette *lks_style_get_palette (void);

G_END_DECLS
