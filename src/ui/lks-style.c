/* SPDX-License-Identifier: MIT */

#include "ui/lks-style.h"

#include "ui/widgets/lks-widgets.h"

const LksPalette *
lks_style_get_palette (void)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();

  return adw_style_manager_get_high_contrast (manager)
             ? lks_palette_get_high_contrast (adw_style_manager_get_dark (manager))
             : lks_palette_get (adw_style_manager_get_dark (manager));
}

static void
define_color (GString *css, const char *tone, LksColor color)
{
  g_string_append_printf (css, "@define-color lks_%s #%06x;\n", tone, color);
}

static void
load (GtkCssProvider *provider)
{
  const LksPalette *palette = lks_style_get_palette ();
  g_autoptr (GString) css =
      g_string_new ("@import url('resource://" LKS_RESOURCE ("css/style.css") "');\n");

  if (palette->is_high_contrast)
    g_string_append (css,
                     "@import url('resource://" LKS_RESOURCE ("css/high-contrast.css") "');\n");
  for (LksStatus status = 0; status < LKS_N_STATUSES; status++)
    define_color (css, lks_status_to_string (status), palette->statuses[status]);
  define_color (css, "slower", palette->slower);
  define_color (css, "faster", palette->faster);
  gtk_css_provider_load_from_data (provider, css->str, -1);
}

/* Once, for the default display. */
void
lks_style_install (void)
{
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  load (provider);
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (load),
                           provider, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::high-contrast",
                           G_CALLBACK (load), provider, G_CONNECT_SWAPPED);
}
