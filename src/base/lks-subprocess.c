/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "base/lks-subprocess.h"

static void
on_cancelled (GCancellable *cancellable, gpointer process)
{
  g_subprocess_force_exit (process);
}

/* Takes the place of passing @cancellable to g_subprocess_communicate(), which in GLib 2.74 can
 * leak a source when another thread cancels. Returns the ID for g_cancellable_disconnect(). */
gulong
lks_subprocess_kill_on_cancel (GSubprocess *process, GCancellable *cancellable)
{
  return cancellable != NULL
             ? g_cancellable_connect (cancellable, G_CALLBACK (on_cancelled), process, NULL)
             : 0;
}
