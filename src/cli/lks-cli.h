/* What the commands of lockstep-cli share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-locale.h"
#include "document/lks-comparison.h"

typedef enum
{
  LKS_EXIT_SUCCESS,
  LKS_EXIT_HOLDS,   /* what was asked about is the case */
  LKS_EXIT_TROUBLE, /* comes with an error */
} LksExit;

static inline LksExit
lks_cli_exit (gboolean has_succeeded)
{
  return has_succeeded ? LKS_EXIT_SUCCESS : LKS_EXIT_TROUBLE;
}

typedef struct
{
  const char *name;
  const char *arguments;
  const char *summary;
  LksExit (*run) (GOptionContext *context, GStrv *arguments, GError **error);
} LksCommand;

extern const LksCommand lks_command_diff;
extern const LksCommand lks_command_show;
extern const LksCommand lks_command_table;
extern const LksCommand lks_command_first_diff;
extern const LksCommand lks_command_dot_diff;
extern const LksCommand lks_command_config_delta;
extern const LksCommand lks_command_config_apply;
extern const LksCommand lks_command_digest;

gboolean lks_cli_parse (GOptionContext *context,
                        GStrv *arguments,
                        guint min_operands,
                        guint max_operands,
                        GError **error);
gboolean
lks_cli_parse_choice (const char *text, const char *const *choices, int *choice, GError **error);
const char *lks_cli_describe_choices (const char *description, const char *const *choices);
gboolean lks_cli_parse_percent (const char *text, double *share, GError **error);
void lks_cli_add_query_options (GOptionContext *context, LksQuery *query);
void lks_cli_add_metric_options (GOptionGroup *group, LksQuery *query);
LksComparison *lks_cli_compare (const char *baseline,
                                const char *candidate,
                                const LksQuery *query,
                                GError **error);
gboolean lks_cli_check_whole (LksComparison *comparison, LksTopics topics, GError **error);
LksRun *lks_cli_load_whole (const char *path, GError **error);
LksRun *lks_cli_await_whole (LksProfile *profile, GError **error);
void lks_cli_print_message (const char *format, ...) G_GNUC_PRINTF (1, 2);
void lks_cli_print_problem (const LksProblem *problem, const char *folder);
gboolean lks_cli_wants_color (const char *output);
gboolean
lks_cli_write (const GString *text, const char *output, const char *const *inputs, GError **error);
