/* The few strokes that every drawing is made of, on any cairo surface.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-text.h"
#include "render/lks-palette.h"

#include <pango/pangocairo.h>

#define LKS_LEGEND_HEIGHT 28

typedef struct
{
  cairo_t *cr;
  const LksPalette *palette;
  PangoLayout *layout;
  PangoFontDescription *font;
  cairo_pattern_t *hatch;
  double width;
  double height;
} LksPainter;

typedef void (*LksPaintFunc) (LksPainter *painter, gconstpointer subject);

/* The zero value is small, plain text that starts at the point. */
typedef struct
{
  double anchor;    /* 0 is the left end, 0.5 the middle and 1 the right */
  double max_width; /* longer text is shortened in the middle */
  double size;
  gboolean is_bold;
  gboolean loses_end; /* instead of its middle */
} LksTextStyle;

typedef enum
{
  LKS_SWATCH_SOLID,
  LKS_SWATCH_HATCHED,
  LKS_SWATCH_PALE,
  LKS_SWATCH_OUTLINE,
  LKS_SWATCH_DASHED,
  LKS_SWATCH_ARROW,
  LKS_SWATCH_DOT,
  LKS_SWATCH_RING,
} LksSwatch;

typedef struct
{
  const char *label;
  LksColor color;
  LksSwatch swatch;
} LksLegendEntry;

void lks_paint (cairo_t *cr,
                double width,
                double height,
                int scale,
                const LksPalette *palette,
                const PangoFontDescription *font,
                LksPaintFunc paint,
                gconstpointer subject);

void lks_painter_set_color (LksPainter *self, LksColor color, double alpha);
void lks_painter_fill (LksPainter *self,
                       LksColor color,
                       double x,
                       double y,
                       double width,
                       double height);
void lks_painter_swatch (LksPainter *self,
                         LksSwatch swatch,
                         LksColor color,
                         double x,
                         double y,
                         double width,
                         double height);
double lks_painter_text (LksPainter *self,
                         LksColor color,
                         double x,
                         double middle,
                         LksTextStyle style,
                         const char *text);
double lks_painter_take_text (LksPainter *self,
                              LksColor color,
                              double x,
                              double middle,
                              LksTextStyle style,
                              char *text);
void lks_painter_legend (LksPainter *self, const LksLegendEntry *entries, gsize n_entries);
void lks_painter_axis (LksPainter *self,
                       double left,
                       double width,
                       double bottom,
                       double scale,
                       double most,
                       LksUnit unit);
void lks_painter_clip (LksPainter *self, double x, double y, double width, double height);
double lks_round_step (double at_least);
