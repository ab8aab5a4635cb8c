/* SPDX-License-Identifier: MIT */

#include "render/lks-palette.h"

static const LksPalette light = {
  .background = 0xffffff,
  .text = 0x2b2b30,
  .statuses = { 0xa2a2aa, 0x1a66cc, 0xc7202c, 0x8f3fb0, 0x6b6b75, 0xa67c00 },
  .slower = 0xcf5a00,
  .faster = 0x00857c,
  .kinds = { 0xa2a2aa, 0x4477aa, 0x228833, 0xaa3377, 0xcc7722, 0x2299bb, 0x6655bb, 0x778822,
             0xbb5555, 0x666666, 0x997700, 0x884422, 0x997700 },
};

static const LksPalette dark = {
  .background = 0x1e1e1e,
  .text = 0xf2f2f2,
  .statuses = { 0x7c7c84, 0x6cabf5, 0xf9766c, 0xcf94ea, 0xa6a6b0, 0xf0cf4a },
  .slower = 0xffa04d,
  .faster = 0x45cdbf,
  .kinds = { 0x7c7c84, 0x77aadd, 0x66bb77, 0xdd77aa, 0xeeaa55, 0x66ccee, 0xa099ee, 0xaabb55,
             0xee8888, 0xaaaaaa, 0xddcc66, 0xcc9977, 0xddcc66 },
};

/* Every colour that words are written in has a contrast of 7 to 1 or more. */
static const LksPalette high_contrast_light = {
  .background = 0xffffff,
  .text = 0x000000,
  .statuses = { 0x74747c, 0x0a4aa6, 0xa30f1a, 0x74239a, 0x4a4a52, 0x6b5000 },
  .slower = 0x943c00,
  .faster = 0x005f58,
  .kinds = { 0x74747c, 0x24578a, 0x11661f, 0x8f1f60, 0x9a5208, 0x0a6a88, 0x4c3aa6, 0x55630c,
             0x993333, 0x444444, 0x705600, 0x6e3010, 0x705600 },
  .is_high_contrast = TRUE,
};

static const LksPalette high_contrast_dark = {
  .background = 0x1e1e1e,
  .text = 0xffffff,
  .statuses = { 0x9c9ca4, 0x93c5ff, 0xffa099, 0xe2b3f7, 0xcacad2, 0xffe070 },
  .slower = 0xffb570,
  .faster = 0x66e6d8,
  .kinds = { 0x9c9ca4, 0x99c4ee, 0x88d699, 0xf099c4, 0xffc277, 0x88ddff, 0xbdb8ff, 0xc6d677,
             0xffaaaa, 0xcccccc, 0xf0e088, 0xe6b899, 0xf0e088 },
  .is_high_contrast = TRUE,
};

const LksPalette *
lks_palette_get_high_contrast (gboolean is_dark)
{
  return is_dark ? &high_contrast_dark : &high_contrast_light;
}

const LksPalette *
lks_palette_get (gboolean is_dark)
{
  return is_dark ? &dark : &light;
}

LksColor
lks_color_mix (LksColor from, LksColor to, double share)
{
  LksColor mixed = 0;

  for (int shift = 0; shift < 24; shift += 8)
    {
      double a = (from >> shift) & 0xff, b = (to >> shift) & 0xff;

      mixed |= (LksColor) (a + (b - a) * share + 0.5) << shift;
    }
  return mixed;
}
