/* lockstep-cli config-delta and config-apply.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-output.h"
#include "base/lks-text.h"
#include "cli/lks-cli.h"
#include "document/lks-delta-file.h"
#include "export/lks-delta-files.h"

#include <glib/gi18n.h>

static gboolean
announce (const char *path, GError **error)
{
  g_autofree char *inert = lks_text_for_terminal (path);
  g_autoptr (GString) line = g_string_new (NULL);

  g_string_printf (line, _ ("Wrote %s\n"), inert);
  return lks_cli_write (line, NULL, NULL, error);
}

static void
warn_of_other_files (const LksRun *run)
{
  LKS_FOR_EACH_POINTER (LksSettings, settings, run->settings)
    if (strchr (settings->file, '/') == NULL)
      lks_cli_print_message (_ ("%s/%s: not a panel, so left out"), run->path, settings->file);
}

static LksExit
run_delta (GOptionContext *context, GStrv *arguments, GError **error)
{
  g_autoptr (GPtrArray) omissions = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (LksProfile) loading_meanwhile = NULL;
  g_autoptr (LksRun) base = NULL;
  g_autoptr (LksRun) target = NULL;
  g_autoptr (LksTree) before = NULL;
  g_autoptr (LksTree) after = NULL;
  g_autoptr (GString) delta = NULL;
  gboolean is_complete = FALSE;
  const char *output;
  const GOptionEntry entries[] = {
    { "complete", 0, 0, G_OPTION_ARG_NONE, &is_complete,
      N_ ("Add what the format cannot say, under a key of its own"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!lks_cli_parse (context, arguments, 3, 3, error))
    return LKS_EXIT_TROUBLE;

  output = (*arguments)[3];
  loading_meanwhile = lks_profile_new ((*arguments)[2]);
  base = lks_cli_load_whole ((*arguments)[1], error);
  target = lks_cli_await_whole (loading_meanwhile, base != NULL ? error : NULL);
  before = base != NULL && target != NULL ? lks_delta_list_folder (base, ".", error) : NULL;
  after = before != NULL ? lks_delta_list_folder (target, ".", error) : NULL;
  delta = after != NULL ? lks_delta_write (before, after, is_complete, omissions, error) : NULL;
  if (delta == NULL ||
      !lks_output_check_outside_all (
          output, (const char *const[]){ base->path, target->path, NULL }, error) ||
      !lks_output_make_parents (output, error) ||
      !lks_output_write (output, delta->str, delta->len, error))
    return LKS_EXIT_TROUBLE;

  warn_of_other_files (base);
  warn_of_other_files (target);
  if (omissions->len > 0)
    lks_cli_print_message ("%s", _ ("The delta leaves out the following; --complete adds it"));
  LKS_FOR_EACH_POINTER (char, omission, omissions)
    lks_cli_print_message ("%s", omission);
  return lks_cli_exit (announce (output, error));
}

static LksExit
run_apply (GOptionContext *context, GStrv *arguments, GError **error)
{
  g_autoptr (LksRun) run = NULL;
  g_autoptr (LksTree) base = NULL;
  g_autoptr (LksTree) result = NULL;

  if (!lks_cli_parse (context, arguments, 3, 3, error))
    return LKS_EXIT_TROUBLE;

  run = lks_cli_load_whole ((*arguments)[1], error);
  base = run != NULL ? lks_delta_list_folder (run, ".", error) : NULL;
  result = base != NULL ? lks_delta_file_apply ((*arguments)[2], base, error) : NULL;
  return lks_cli_exit (result != NULL &&
                       lks_delta_write_folder (run->path, base, result, (*arguments)[3], error) &&
                       announce ((*arguments)[3], error));
}

const LksCommand lks_command_config_delta = {
  "config-delta", N_ ("BASE_DIR NEW_DIR OUT.yaml"),
  N_ ("Write what turns one folder of panels into another"), run_delta
};

const LksCommand lks_command_config_apply = { "config-apply", N_ ("BASE_DIR DELTA.yaml OUT_DIR"),
                                              N_ ("Apply a delta, writing a new folder"),
                                              run_apply };
