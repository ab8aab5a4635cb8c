/* lockstep-cli digest.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-limits.h"
#include "base/lks-locale.h"
#include "base/lks-number.h"
#include "cli/lks-cli.h"
#include "document/lks-digest-folder.h"

#include <glib/gi18n.h>

/* A task's number and the number of tasks. torchrun may run under an MPI launcher, and either of
 * them under Slurm, so the innermost comes first. */
static const char *const launcher_variables[][2] = { { "RANK", "WORLD_SIZE" },
                                                     { "OMPI_COMM_WORLD_RANK",
                                                       "OMPI_COMM_WORLD_SIZE" },
                                                     { "PMI_RANK", "PMI_SIZE" },
                                                     { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS" },
                                                     { "SLURM_PROCID", "SLURM_NTASKS" } };

/* A batch script has Slurm's variables too, though it is the only task. */
static gboolean
is_batch_script (const char *variable)
{
  return g_str_has_prefix (variable, "SLURM") && g_getenv ("SLURM_JOB_ID") != NULL &&
         g_getenv ("SLURM_STEP_ID") == NULL && g_strcmp0 (g_getenv ("ENVIRONMENT"), "BATCH") == 0;
}

static char *
ask_launcher (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (launcher_variables); i++)
    {
      const char *index = g_getenv (launcher_variables[i][0]),
                 *count = g_getenv (launcher_variables[i][1]);

      if (index != NULL && count != NULL && !is_batch_script (launcher_variables[i][0]))
        return g_strjoin ("/", index, count, NULL);
    }
  return g_strdup ("0/1");
}

static gboolean
parse_shard (const char *text, LksShard *shard, GError **error)
{
  const char *end;
  gint64 index = lks_parse_digits (text, &end),
         count = *end == '/' ? lks_parse_digits (end + 1, &end) : 0;

  *shard = (LksShard){ (guint) index, (guint) count };
  if (index >= 0 && index < count && count <= G_MAXINT && *end == '\0')
    return TRUE;
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("“%s” is not a shard such as 0/4, whose first number counts from 0"), text);
  return FALSE;
}

static LksExit
run_digest (GOptionContext *context, GStrv *arguments, GError **error)
{
  g_autoptr (GPtrArray) problems = lks_problems_new ();
  g_autofree char *output = NULL;
  g_autofree char *shard_text = NULL;
  g_auto (GStrv) excludes = NULL;
  g_auto (GStrv) communication = NULL;
  LksRules rules;
  LksDigestTally tally = { .problems = problems };
  LksShard shard;
  gboolean has_succeeded;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The folder to write to"), N_ ("DIR") },
    { "shard", 0, 0, G_OPTION_ARG_STRING, &shard_text,
      N_ ("Do this share of the work; srun, mpirun and torchrun say it by themselves"), "I/N" },
    { "communication", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &communication,
      N_ ("Further kernels that are communication"), N_ ("REGEX") },
    { "exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &excludes,
      N_ ("Pass over the paths that match"), N_ ("GLOB") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!lks_cli_parse (context, arguments, 1, 1, error))
    return LKS_EXIT_TROUBLE;
  if (output == NULL)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("Say where to write with -o"));
      return LKS_EXIT_TROUBLE;
    }
  shard_text = shard_text != NULL ? shard_text : ask_launcher ();
  rules = (LksRules){ .excludes = excludes, .communication = communication };
  if (!parse_shard (shard_text, &shard, error) || !lks_rules_check (&rules, error))
    return LKS_EXIT_TROUBLE;

  /* Messages are stored in the digests, which anyone may open. */
  lks_locale_reset ();
  has_succeeded = lks_digest_folder ((*arguments)[1], output, &rules, shard, &tally, error);
  LKS_FOR_EACH_POINTER (LksProblem, problem, problems)
    lks_cli_print_problem (problem, (*arguments)[1]);
  if (has_succeeded)
    lks_cli_print_message (
        "%s: shard %s: %u digested, %u carried along, %u up to date, %u passed over",
        g_get_prgname (), shard_text, tally.n_digested, tally.n_carried, tally.n_current,
        tally.n_passed_over);
  return lks_cli_exit (has_succeeded);
}

const LksCommand lks_command_digest = {
  "digest", N_ ("PROFILE -o DIR"), N_ ("Shrink a run to small files that open as the run does"),
  run_digest
};
