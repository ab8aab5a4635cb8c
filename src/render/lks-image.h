/* Any drawing as SVG, PDF or PNG.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-painter.h"

typedef enum
{
  LKS_IMAGE_SVG,
  LKS_IMAGE_PDF,
  LKS_IMAGE_PNG,
} LksImageFormat;

/* In the order of the formats, and ending with NULL. */
extern const char *const lks_image_suffixes[];

LksImageFormat lks_image_format_from_suffix (const char *suffix);
GBytes *lks_image_render (LksImageFormat format,
                          double width,
                          double height,
                          LksPaintFunc paint,
                          gconstpointer subject,
                          GError **error);
