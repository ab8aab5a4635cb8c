/* The one palette. Its hues stay apart under the common kinds of colour blindness, and no meaning
 * rests on colour alone. Widgets take their colours from here too.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-status.h"
#include "model/lks-collective.h"

/* 0xRRGGBB */
typedef guint32 LksColor;

typedef struct
{
  LksColor background;
  LksColor text;
  LksColor statuses[LKS_N_STATUSES];
  LksColor slower;
  LksColor faster;
  LksColor kinds[LKS_N_KINDS];
  gboolean is_high_contrast;
} LksPalette;

const LksPalette *lks_palette_get (gboolean is_dark);
const LksPalette *lks_palette_get_high_contrast (gboolean is_dark);
LksColor lks_color_mix (LksColor from, LksColor to, double share);

/* @color faded towards the background. */
static inline LksColor
lks_palette_tint (const LksPalette *self, LksColor color, double strength)
{
  return lks_color_mix (self->background, color, strength);
}

/* A grey between the background and the text. High contrast strengthens those of lines and
 * words, and leaves the faint ones that lie behind them. */
static inline LksColor
lks_palette_shade (const LksPalette *self, double strength)
{
  if (self->is_high_contrast)
    strength += (1 - strength) * CLAMP ((strength - 0.08) * 1.6, 0, 1);
  return lks_palette_tint (self, self->text, strength);
}
