/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "base/lks-locale.h"
#include "base/lks-locate.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>

void
lks_locale_init (void)
{
  g_autofree char *built = lks_locate ("../po", NULL);

  setlocale (LC_ALL, "");

  /* Figures get pasted into reports and compared with the profile's own, which have a point. */
  setlocale (LC_NUMERIC, "C");

  /* Batch jobs often run in the C locale, where GLib would refuse or mangle UTF-8. */
  if (strcmp (nl_langinfo (CODESET), "ANSI_X3.4-1968") == 0)
    setlocale (LC_CTYPE, "C.UTF-8");

  bindtextdomain (GETTEXT_PACKAGE, built != NULL ? built : LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

void
lks_locale_reset (void)
{
  setlocale (LC_MESSAGES, "C");
}
