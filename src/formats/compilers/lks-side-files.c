/* Two kinds of file that lie among a compiler's graphs and would be taken for something else.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-limits.h"
#include "formats/compilers/lks-dump-text.h"
#include "formats/recordings/lks-recording-formats.h"

#include <glib/gi18n.h>

/* GCC's dump of the pass "cfg" is named like a file of settings. */
static gboolean
recognize_gcc_text (const LksReading *reading)
{
  return lks_reading_is_named (reading, (const char *const[]){ "*.???t.cfg", NULL }) ||
         lks_slice_has_prefix (lks_dump_trim (reading->head), ";; Function ");
}

static void
read_gcc_text (LksReading *reading)
{
  lks_reading_add_recording (reading, LKS_RECORDING_TEXT, FALSE);
}

const LksFormat lks_format_gcc_text = { N_ ("a dump of GCC"), recognize_gcc_text, read_gcc_text,
                                        NULL };

static gboolean
recognize_xla_options (const LksReading *reading)
{
  return lks_reading_is_named (reading, (const char *const[]){ "*module_*.debug_options", NULL });
}

static void
add_option (LksTree *options, const char *key, LksSlice value, gint64 line)
{
  const char *earlier = lks_tree_get_text (options, key);
  g_autofree char *own = g_strndup (value.data, value.length);
  g_autofree char *all = earlier != NULL ? g_strjoin (", ", earlier, own, NULL) : g_strdup (own);

  lks_tree_set (options, key, lks_tree_new_scalar (lks_slice (all), LKS_TREE_PLAIN))->line = line;
}

/* The flags that differ from their defaults, as "name: value". A list repeats its name, and a map
 * has blocks. What is dumped or logged is no part of the run. */
static void
read_xla_options (LksReading *reading)
{
  g_autofree char *text = lks_dump_read_text (reading);
  g_autoptr (LksTree) options = lks_tree_new (LKS_TREE_MAP);
  g_autofree char *block = NULL;
  LksSlice rest = lks_slice (text != NULL ? text : "");

  for (gint64 number = 1; rest.length > 0; number++)
    {
      LksSlice line = lks_dump_trim (lks_dump_next_line (&rest)), name, value;
      gboolean has_value = lks_dump_split (line, ": ", &name, &value);
      g_autofree char *key = g_strndup (name.data, name.length);

      if (number > LKS_LIMIT_XLA_OPTIONS)
        {
          lks_reading_fail (reading, number, _ ("Over the limit on XLA’s options (10,000 lines)"));
          return;
        }
      if (lks_slice_is (line, "}"))
        g_clear_pointer (&block, g_free);
      else if (!has_value && block == NULL && g_str_has_suffix (key, " {"))
        block = g_strndup (key, strlen (key) - strlen (" {"));
      else if (has_value && !g_str_has_prefix (key, "xla_dump_") &&
               strcmp (key, "xla_detailed_logging") != 0)
        add_option (options, block != NULL ? block : key, value, number);
    }
  lks_reading_add_settings (reading, "XLA_FLAGS", g_steal_pointer (&options));
}

const LksFormat lks_format_xla_options = { N_ ("the options of XLA"), recognize_xla_options,
                                           read_xla_options, NULL };
