/* Files of DOT graphs.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/graphs/lks-dot.h"

#include "base/lks-text.h"
#include "formats/graphs/lks-dump-names.h"

#include <glib/gi18n.h>

static void
read_graphs (LksReading *reading)
{
  g_autoptr (GString) text = lks_dot_read_text (reading->input);
  gint64 line = 1;

  if (text == NULL)
    lks_reading_fail (reading, 0, _ ("Over the limit on the size of a graph file (256 MiB)"));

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
      lks_dump_add_named (reading, lks_dot_parse (reading, rest, line));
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
