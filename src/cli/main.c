/* lockstep-cli: picks the command and turns its outcome into an exit status.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "base/lks-locale.h"
#include "cli/lks-cli.h"

#include <glib/gi18n.h>
#include <malloc.h>

#include <stdio.h>
#include <stdlib.h>

static const LksCommand *const commands[] = {
  &lks_command_diff,         &lks_command_show,     &lks_command_table,
  &lks_command_first_diff,   &lks_command_dot_diff, &lks_command_config_delta,
  &lks_command_config_apply, &lks_command_digest,
};

static void
print_usage (FILE *stream)
{
  fprintf (stream, "%s\n\n", _ ("Usage: lockstep-cli COMMAND [OPTION...] ARGUMENT..."));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %s %s\n      %s\n", commands[i]->name, _ (commands[i]->arguments),
             _ (commands[i]->summary));
  fprintf (stream, "\n  %-12s %s\n  %-12s %s\n", "-h, --help", _ ("Print this help"), "--version",
           _ ("Print the version"));
  fprintf (stream, "\n%s\n", _ ("Run “lockstep-cli COMMAND --help” for the options of a command."));
}

static int
run (const LksCommand *command, char **argv)
{
  g_autofree char *name = g_strconcat ("lockstep-cli ", command->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (_ (command->arguments));
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autoptr (GError) error = NULL;
  LksExit status;

  g_set_prgname (name);
  g_option_context_set_summary (context, _ (command->summary));
  status = command->run (context, &arguments, &error);
  if (error == NULL)
    return status;

  lks_cli_print_message ("%s: %s", name, error->message);
  if (error->domain == G_OPTION_ERROR)
    lks_cli_print_message (_ ("Usage: %s [OPTION...] %s"), name, _ (command->arguments));
  return LKS_EXIT_TROUBLE;
}

int
main (int argc, char **argv)
{
  const char *first = argc > 1 ? argv[1] : "";

#ifdef M_TOP_PAD
  /* glibc would grow each thread's heap a page at a time, and map and unmap each file's buffers. */
  mallopt (M_TOP_PAD, 4 << 20);
  mallopt (M_MMAP_THRESHOLD, 1 << 20);
  mallopt (M_TRIM_THRESHOLD, 16 << 20);
#endif
  lks_locale_init ();

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (strcmp (first, commands[i]->name) == 0)
      return run (commands[i], argv + 1);

  if (strcmp (first, "--version") == 0)
    {
      puts ("lockstep-cli " PACKAGE_VERSION);
      return EXIT_SUCCESS;
    }
  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, first))
    {
      print_usage (stdout);
      return EXIT_SUCCESS;
    }

  if (argc > 1)
    lks_cli_print_message (_ ("lockstep-cli: there is no command “%s”"), first);
  print_usage (stderr);
  return LKS_EXIT_TROUBLE;
}
