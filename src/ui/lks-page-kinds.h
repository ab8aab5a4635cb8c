/* The pages that there are, in the order of the sidebar and of the keys Alt+1 to Alt+9.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-results.h"

#include <glib-object.h>

G_BEGIN_DECLS

#define LKS_N_PAGES 9

typedef struct
{
  const char *name;
  const char *title; /* not yet translated */
  const char *icon;
  gboolean (*has_data) (const LksResults *results);
  GType (*get_type) (void);
  const char *flag; /* a property that the page is built with, or NULL */
} LksPageKind;

extern const LksPageKind lks_page_kinds[LKS_N_PAGES];

const LksPageKind *lks_page_kind_find (const char *name);

G_END_DECLS
