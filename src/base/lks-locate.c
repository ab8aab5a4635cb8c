/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "base/lks-locate.h"

#include <gmodule.h>

/* In a build tree, everything lies beside the running program. With no @install_folder, anything
 * else is NULL. */
char *
lks_locate (const char *name, const char *install_folder)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = program != NULL ? g_path_get_dirname (program) : NULL;
  g_autofree char *beside = folder != NULL ? g_build_filename (folder, name, NULL) : NULL;

  if (beside != NULL && g_file_test (beside, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&beside);
  return install_folder != NULL ? g_build_filename (install_folder, name, NULL) : NULL;
}

/* Returns @symbol of one of our own modules, which is never closed; or NULL, and then
 * g_module_error() says why. */
gconstpointer
lks_load_module (const char *name, const char *symbol)
{
  /* GModule sets its own lock up in a way that ThreadSanitizer takes for a race. */
  static GMutex lock;
  g_autofree char *path = lks_locate (name, LIBEXECDIR);
  gpointer found = NULL;
  GModule *module;

  g_mutex_lock (&lock);
  module = g_module_open (path, G_MODULE_BIND_LOCAL);
  if (module != NULL)
    g_module_symbol (module, symbol, &found);
  g_mutex_unlock (&lock);
  return found;
}
