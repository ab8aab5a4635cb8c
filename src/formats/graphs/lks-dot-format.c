/* Files of DOT graphs. Numbered files in one folder are the passes of one sequence.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/graphs/lks-dot.h"

#include "base/lks-text.h"

#include <glib/gi18n.h>

/* Each pattern names the kernel and the pass in a file name whose suffix has been removed. */
static const char *const pass_patterns[] = {
  "^(?<kernel>.+)\\.\\d{3}[tri]\\.(?<pass>.+)$",                  /* GCC */
  "^module_\\d+\\.(?<kernel>[^.]+)\\.(?:\\d{4}\\.)?(?<pass>.+)$", /* XLA */
  "^(?<kernel>graph)_\\d+_dot_print_\\d+(?<pass>)$",              /* HIP */
  "^(?<kernel>)\\d+(?:[-_.](?<pass>.+))?$",
  "^(?<kernel>.+?)[-_.]\\d+(?:[-_.](?<pass>.+))?$",
};

static void
name_from_file (const char *file, char **sequence, char **pass)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *stem = g_path_get_basename (file);
  g_autofree char *kernel = NULL;
  static const char *const suffixes[] = { ".gz", ".dot", ".gv" };

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_has_suffix (stem, suffixes[i]))
      stem[strlen (stem) - strlen (suffixes[i])] = '\0';

  for (gsize i = 0; kernel == NULL && i < G_N_ELEMENTS (pass_patterns); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (pass_patterns[i], 0, 0, NULL);
      g_autoptr (GMatchInfo) match = NULL;

      if (g_regex_match (regex, stem, 0, &match))
        {
          kernel = g_match_info_fetch_named (match, "kernel");
          *pass = g_match_info_fetch_named (match, "pass");
        }
    }

  if (*pass == NULL)
    *pass = g_strdup ("");
  *sequence = g_build_filename (strcmp (folder, ".") != 0 ? folder : "",
                                kernel != NULL ? kernel : stem, NULL);
}

static void
read_graphs (LksReading *reading)
{
  g_autoptr (GString) text = lks_dot_read_text (reading->input);
  g_autofree char *sequence = NULL;
  g_autofree char *pass = NULL;
  gint64 line = 1;

  if (text == NULL)
    lks_reading_fail (reading, 0, _ ("Over the limit on the size of a graph file (256 MiB)"));
  name_from_file (reading->fragment->file, &sequence, &pass);

  for (gsize offset = 0;
       text != NULL && offset < text->len && !g_cancellable_is_cancelled (reading->cancellable);)
    {
      LksSlice rest = { text->str + offset, text->len - offset };

      if (!lks_dot_starts_graph (rest))
        {
          lks_reading_fail (reading, line, _ ("Text after the graph is not DOT"));
          break;
        }

      rest.length = lks_dot_measure_graph (rest);
      lks_dot_add_pass (reading, lks_dot_parse (reading, rest, line), sequence, pass);
      line += lks_text_count_lines (rest);
      offset += rest.length;
    }
  lks_dot_number_passes (reading);
}

static gboolean
recognize (const LksReading *reading)
{
  return lks_dot_starts_graph (reading->head);
}

const LksFormat lks_format_dot = {
  N_ ("a Graphviz graph"),
  recognize,
  read_graphs,
  (const char *const[]){ "*.dot", "*.gv", NULL },
};
