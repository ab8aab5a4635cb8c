/* Prints a rocRoller graph renumbered and shuffled, with a share of its nodes deleted and as many
 * relabelled.
 *
 * SPDX-License-Identifier: MIT

 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-mutate.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  g_autofree char *dot = NULL;
  g_autofree char *mutated = NULL;
  double share;
  guint n_planted;

  if (argc != 3 || !g_file_get_contents (argv[1], &dot, NULL, NULL))
    {
      g_printerr ("Usage: mutate FILE SHARE\n");
      return 2;
    }

  share = g_ascii_strtod (argv[2], NULL);
  mutated = lks_test_mutate (dot, (LksMutation){ share, share, FALSE }, 1, &n_planted);
  return fputs (mutated, stdout) == EOF;
}
