/* SPDX-License-Identifier: MIT */

#include "render/lks-image.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>

#define PNG_SCALE 2
#define MAX_PNG_SIDE 16000
#define MAX_PNG_PIXELS 64e6

const char *const lks_image_suffixes[] = { "svg", "pdf", "png", NULL };

/* Anything else is SVG. */
LksImageFormat
lks_image_format_from_suffix (const char *suffix)
{
  LksImageFormat format = LKS_IMAGE_PNG;

  while (format > LKS_IMAGE_SVG && strcmp (suffix, lks_image_suffixes[format]) != 0)
    format--;
  return format;
}

static cairo_status_t
collect (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (LksImageFormat format, double width, double height, GByteArray *array)
{
  double scale = MIN (MIN (PNG_SCALE, MAX_PNG_SIDE / MAX (width, height)),
                      sqrt (MAX_PNG_PIXELS / (width * height)));
  cairo_surface_t *surface;

  if (format == LKS_IMAGE_SVG)
    return cairo_svg_surface_create_for_stream (collect, array, width, height);
  if (format == LKS_IMAGE_PDF)
    return cairo_pdf_surface_create_for_stream (collect, array, width, height);

  surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) MAX (width * scale, 1),
                                        (int) MAX (height * scale, 1));
  cairo_surface_set_device_scale (surface, scale, scale);
  return surface;
}

/* Always in the light palette, as for paper. */
GBytes *
lks_image_render (LksImageFormat format,
                  double width,
                  double height,
                  LksPaintFunc paint,
                  gconstpointer subject,
                  GError **error)
{
  g_autoptr (GByteArray) array = g_byte_array_new ();
  cairo_surface_t *surface = create_surface (format, width, height, array);
  cairo_t *cr = cairo_create (surface);
  cairo_status_t status;

  lks_paint (cr, width, height, 1, lks_palette_get (FALSE), NULL, paint, subject);
  status = cairo_status (cr);
  cairo_destroy (cr);

  if (status == CAIRO_STATUS_SUCCESS && format == LKS_IMAGE_PNG)
    status = cairo_surface_write_to_png_stream (surface, collect, array);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (g_steal_pointer (&array));

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot draw the picture: %s"),
               cairo_status_to_string (status));
  return NULL;
}
