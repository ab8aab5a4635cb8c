/* SPDX-License-Identifier: MIT */

#include "render/lks-painter.h"

#include <math.h>

#define DEFAULT_TEXT_SIZE 12
#define HATCH_PITCH 6

static cairo_pattern_t *
make_hatch (int scale)
{
  cairo_surface_t *tile =
      cairo_image_surface_create (CAIRO_FORMAT_A8, HATCH_PITCH * scale, HATCH_PITCH * scale);
  cairo_pattern_t *pattern;
  cairo_t *cr;

  cairo_surface_set_device_scale (tile, scale, scale);
  cr = cairo_create (tile);

  for (int offset = -HATCH_PITCH; offset <= HATCH_PITCH; offset += HATCH_PITCH)
    {
      cairo_move_to (cr, offset - 1, HATCH_PITCH + 1);
      cairo_line_to (cr, offset + HATCH_PITCH + 1, -1);
    }
  cairo_set_line_width (cr, 1.1);
  cairo_stroke (cr);
  cairo_destroy (cr);

  pattern = cairo_pattern_create_for_surface (tile);
  cairo_pattern_set_extend (pattern, CAIRO_EXTEND_REPEAT);
  cairo_surface_destroy (tile);
  return pattern;
}

/* Draws @subject over the background. @scale is in pixels a unit. @font may be NULL. */
void
lks_paint (cairo_t *cr,
           double width,
           double height,
           int scale,
           const LksPalette *palette,
           const PangoFontDescription *font,
           LksPaintFunc paint,
           gconstpointer subject)
{
  g_autoptr (PangoLayout) layout = pango_cairo_create_layout (cr);
  g_autoptr (PangoAttrList) figures = pango_attr_list_new ();
  g_autoptr (PangoFontDescription) own_font = font != NULL
                                                  ? pango_font_description_copy (font)
                                                  : pango_font_description_from_string ("Sans");
  LksPainter painter = { cr, palette, layout, own_font, make_hatch (scale), width, height };

  pango_attr_list_insert (figures, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, figures);
  pango_layout_set_single_paragraph_mode (layout, TRUE);

  cairo_save (cr);
  lks_painter_fill (&painter, palette->background, 0, 0, width, height);
  paint (&painter, subject);
  cairo_restore (cr);
  cairo_pattern_destroy (painter.hatch);
}

void
lks_painter_set_color (LksPainter *self, LksColor color, double alpha)
{
  cairo_set_source_rgba (self->cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0, alpha);
}

void
lks_painter_fill (LksPainter *self, LksColor color, double x, double y, double width, double height)
{
  lks_painter_set_color (self, color, 1);
  cairo_rectangle (self->cr, x, y, width, height);
  cairo_fill (self->cr);
}

/* Undone by cairo_restore(). */
void
lks_painter_clip (LksPainter *self, double x, double y, double width, double height)
{
  cairo_save (self->cr);
  cairo_rectangle (self->cr, x, y, width, height);
  cairo_clip (self->cr);
}

static void
paint_arrow (LksPainter *self, LksColor color, double x, double middle, double width)
{
  lks_painter_fill (self, color, x, middle - 4, 1, 8);
  lks_painter_fill (self, color, x, middle - 1, width - 4, 2);
  cairo_move_to (self->cr, x + width, middle);
  cairo_rel_line_to (self->cr, -6, -4);
  cairo_rel_line_to (self->cr, 0, 8);
  cairo_fill (self->cr);
}

void
lks_painter_swatch (LksPainter *self,
                    LksSwatch swatch,
                    LksColor color,
                    double x,
                    double y,
                    double width,
                    double height)
{
  cairo_t *cr = self->cr;

  if (swatch == LKS_SWATCH_DOT || swatch == LKS_SWATCH_RING)
    {
      lks_painter_set_color (self, color, 1);
      cairo_set_line_width (cr, 1.6);
      cairo_arc (cr, x + width / 2, y + height / 2, height / 3, 0, 2 * G_PI);
      (swatch == LKS_SWATCH_RING ? cairo_stroke : cairo_fill) (cr);
      return;
    }
  if (swatch == LKS_SWATCH_ARROW)
    {
      paint_arrow (self, color, x, round (y + height / 2), width);
      return;
    }

  lks_painter_fill (self,
                    lks_palette_tint (self->palette, color,
                                      swatch == LKS_SWATCH_SOLID  ? 1
                                      : swatch == LKS_SWATCH_PALE ? 0.55
                                                                  : 0.18),
                    x, y, width, height);
  lks_painter_set_color (self, color, 1);

  if (swatch == LKS_SWATCH_HATCHED)
    {
      lks_painter_clip (self, x, y, width, height);
      cairo_mask (cr, self->hatch);
      cairo_restore (cr);
    }
  else if (swatch == LKS_SWATCH_OUTLINE || swatch == LKS_SWATCH_DASHED)
    {
      cairo_set_dash (cr, (const double[]){ 3, 2 }, swatch == LKS_SWATCH_DASHED ? 2 : 0, 0);
      cairo_set_line_width (cr, 1);
      cairo_rectangle (cr, x + 0.5, y + 0.5, width - 1, height - 1);
      cairo_stroke (cr);
      cairo_set_dash (cr, NULL, 0, 0);
    }
}

/* Draws one line, centred on @middle, and returns its width. */
double
lks_painter_text (LksPainter *self,
                  LksColor color,
                  double x,
                  double middle,
                  LksTextStyle style,
                  const char *text)
{
  int width, height;

  pango_font_description_set_absolute_size (
      self->font, (style.size > 0 ? style.size : DEFAULT_TEXT_SIZE) * PANGO_SCALE);
  pango_font_description_set_weight (self->font,
                                     style.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (self->layout, self->font);
  pango_layout_set_width (self->layout,
                          style.max_width > 0 ? (int) (style.max_width * PANGO_SCALE) : -1);
  pango_layout_set_ellipsize (self->layout,
                              style.loses_end ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_text (self->layout, text, -1);
  pango_layout_get_pixel_size (self->layout, &width, &height);

  lks_painter_set_color (self, color, 1);
  cairo_move_to (self->cr, round (x - style.anchor * width), round (middle - height / 2.0));
  pango_cairo_show_layout (self->cr, self->layout);
  cairo_new_path (self->cr);
  return width;
}

double
lks_painter_take_text (LksPainter *self,
                       LksColor color,
                       double x,
                       double middle,
                       LksTextStyle style,
                       char *text)
{
  g_autofree char *owned = text;

  return lks_painter_text (self, color, x, middle, style, owned);
}

/* Along the bottom edge. */
void
lks_painter_legend (LksPainter *self, const LksLegendEntry *entries, gsize n_entries)
{
  double top = self->height - LKS_LEGEND_HEIGHT, middle = top + LKS_LEGEND_HEIGHT / 2.0;
  double x = 12;

  lks_painter_fill (self, self->palette->background, 0, top, self->width, LKS_LEGEND_HEIGHT);
  lks_painter_fill (self, lks_palette_shade (self->palette, 0.1), 0, top, self->width, 1);

  for (gsize i = 0; i < n_entries; i++)
    {
      lks_painter_swatch (self, entries[i].swatch, entries[i].color, x, middle - 5, 16, 11);
      x += 21;
      x += lks_painter_text (self, lks_palette_shade (self->palette, 0.8), x, middle,
                             (LksTextStyle){ .size = 11 }, entries[i].label) +
           14;
    }
}

/* Level lines from 0 up to @most, named to their left. @scale is in pixels for each unit. */
void
lks_painter_axis (LksPainter *self,
                  double left,
                  double width,
                  double bottom,
                  double scale,
                  double most,
                  LksUnit unit)
{
  double step = lks_round_step (MAX (30 / scale, 1));

  for (int i = 0; i * step <= most; i++)
    {
      double y = round (bottom - i * step * scale);

      lks_painter_fill (self, lks_palette_shade (self->palette, i == 0 ? 0.4 : 0.08), left, y,
                        width, 1);
      lks_painter_take_text (self, lks_palette_shade (self->palette, 0.7), left - 8, y,
                             (LksTextStyle){ .anchor = 1, .size = 11 },
                             lks_format_quantity (i * step, unit));
    }
}

/* The smallest of 1, 2, 5, 10, 20… that is @at_least. */
double
lks_round_step (double at_least)
{
  double decade = pow (10, floor (log10 (at_least)));

  return decade * (at_least <= decade       ? 1
                   : at_least <= 2 * decade ? 2
                   : at_least <= 5 * decade ? 5
                                            : 10);
}
