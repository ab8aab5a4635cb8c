/* The user's locale changes what people read, and nothing that programs read.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

static gboolean
make_locale_and_runs (const char *name)
{
  if (!g_file_test ("/usr/share/i18n/locales/de_DE", G_FILE_TEST_EXISTS))
    {
      g_test_skip ("the sources of locales are not installed");
      return FALSE;
    }
  lks_test_make_profile ("a", "--steps 5");
  lks_test_make_profile ("b",
                         "--steps 5 --run 1 --late-rank 2 --fuse --change-setting --slow-link");
  lks_test_run_script (
      lks_test_keep (g_strdup_printf ("localedef -i %s -f UTF-8 ./%s.UTF-8", name, name)));
  return TRUE;
}

static const char *
run_in (const char *locale, const char *command)
{
  g_autofree char *script =
      g_strdup_printf ("unset LANGUAGE; export LOCPATH=$PWD LC_ALL=%s; %s", locale, command);

  return lks_test_run_script (script).out;
}

static void
test_decimal_comma (void)
{
  static const char *const commands[] = {
    "lockstep-cli diff a b --format json --noise 2.5",
    "lockstep-cli diff a b --format html",
    "lockstep-cli diff a b",
    "lockstep-cli table kernels a b",
    "lockstep-cli table matrix a b --range 0.5:900.5",
  };

  if (!make_locale_and_runs ("de_DE"))
    return;
  g_assert_cmpstr (run_in ("de_DE.UTF-8", "locale decimal_point"), ==, ",\n");
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_assert_cmpstr (run_in ("de_DE.UTF-8", commands[i]), ==, run_in ("C", commands[i]));
}

static void
test_chinese (void)
{
  static const char *const commands[] = {
    "lockstep-cli diff a b --format json",
    "lockstep-cli table operators a b",
    "lockstep-cli table advice a b",
  };

  if (!make_locale_and_runs ("zh_CN"))
    return;
  lks_assert_contains (run_in ("zh_CN.UTF-8", "lockstep-cli diff a b"), "每次迭代慢");
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_assert_cmpstr (run_in ("zh_CN.UTF-8", commands[i]), ==, run_in ("C", commands[i]));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/locale/decimal-comma", test_decimal_comma);
  g_test_add_func ("/locale/chinese", test_chinese);
  return g_test_run ();
}
