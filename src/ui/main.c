/* lockstep: the window.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-locale.h"
#include "ui/lks-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (LksApplication) application = NULL;

  lks_locale_init ();
  gtk_disable_setlocale ();
  application = lks_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
