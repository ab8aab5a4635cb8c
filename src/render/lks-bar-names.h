/* The names of calls and kernels in bars, which are mostly too narrow for them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-event.h"
#include "render/lks-painter.h"

char *lks_bar_name_abridge (const char *name, LksRole role, gsize room);
void lks_paint_bar_name (LksPainter *painter,
                         double x,
                         double middle,
                         LksTextStyle style,
                         const char *sign,
                         const char *name,
                         LksRole role);
