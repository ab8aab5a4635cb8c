/* The two files in which rocRoller embeds its graphs: the debug log, and the assembly.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/graphs/lks-dot.h"

#include "base/lks-limits.h"
#include "base/lks-lines.h"
#include "formats/config/lks-yaml.h"

#include <glib/gi18n.h>

#define KERNEL_MARK "CommandKernel::generateKernel: post translate"
#define PASS_MARK "KernelGraph::transform: "
#define FINAL_MARK "KernelGraph::generate(); DOT"
#define GRAPH_START "digraph {"

static gboolean
is_blank (const char *line)
{
  return line[strspn (line, " \t")] == '\0';
}

static gboolean
is_end_of_metadata (const char *line)
{
  return strstr (line, ".end_amdgpu_metadata") != NULL;
}

/* Appends lines up to the one that ends them. Returns FALSE, having said so, past @limit. */
static gboolean
collect_lines (LksReading *reading,
               LksLines *lines,
               GString *text,
               gboolean (*is_end) (const char *line),
               gsize limit)
{
  for (const char *line; (line = lks_lines_next (lines)) != NULL && !is_end (line);)
    {
      g_string_append_c (g_string_append (text, line), '\n');
      if (text->len > limit)
        {
          lks_reading_fail (
              reading, lks_lines_get_number (lines),
              _ ("Over the limit on the size of a graph (256 MiB) or of YAML (64 MiB)"));
          return FALSE;
        }
    }
  return TRUE;
}

static void
finish (LksReading *reading, LksLines *lines)
{
  if (lks_lines_get_error (lines) != NULL)
    lks_reading_fail (reading, lks_lines_get_number (lines), "%s", lks_lines_get_error (lines));
  lks_dot_number_passes (reading);
}

/* NULL for any other line, which includes those that start expression trees. */
static char *
name_pass (const char *line)
{
  const char *pass = strstr (line, PASS_MARK);

  if (strstr (line, FINAL_MARK) != NULL)
    return g_strdup ("generate");
  if (strstr (line, GRAPH_START) == NULL)
    return NULL;
  if (pass != NULL)
    return g_strndup (pass + strlen (PASS_MARK), strcspn (pass + strlen (PASS_MARK), ","));
  return strstr (line, KERNEL_MARK) != NULL ? g_strdup ("translate") : NULL;
}

/* A blank line follows each graph. */
static void
read_log (LksReading *reading)
{
  g_autoptr (LksLines) lines = lks_lines_new (reading->input);
  guint kernel = 0;

  for (const char *line; (line = lks_lines_next (lines)) != NULL;)
    {
      g_autofree char *pass = name_pass (line);
      const char *start = pass != NULL ? strstr (line, GRAPH_START) : NULL;
      gint64 first_line = lks_lines_get_number (lines) + (start == NULL);
      g_autoptr (GString) dot = NULL;
      g_autofree char *sequence = NULL;

      if (pass == NULL)
        continue;

      kernel += kernel == 0 || strstr (line, KERNEL_MARK) != NULL;
      sequence = g_strdup_printf ("%s/kernel %u", reading->fragment->file, kernel);
      dot = start != NULL ? g_string_append_c (g_string_new (start), '\n') : g_string_new (NULL);
      if (!collect_lines (reading, lines, dot, is_blank, LKS_LIMIT_GRAPH_SIZE))
        break;

      lks_dot_add_pass (reading,
                        lks_dot_parse (reading,
                                       (LksSlice){ dot->str, lks_dot_measure_graph ((LksSlice){
                                                                 dot->str, dot->len }) },
                                       first_line),
                        sequence, pass);
    }
  finish (reading, lines);
}

static gboolean
recognize_log (const LksReading *reading)
{
  return lks_slice_contains (reading->head, "[rr/") ||
         lks_slice_contains (reading->head, KERNEL_MARK ": ") ||
         lks_slice_contains (reading->head, PASS_MARK);
}

const LksFormat lks_format_rocroller_log = { N_ ("a rocRoller log"), recognize_log, read_log,
                                             NULL };

static void
read_kernels (LksReading *reading, const LksTree *metadata)
{
  LKS_FOR_EACH_POINTER (
      LksTree, kernel,
      lks_tree_get_children (lks_tree_get (metadata, "amdhsa.kernels"), LKS_TREE_LIST))
    {
      const char *dot = lks_tree_get_text (kernel, ".kernel_graph_dot");
      const char *name = lks_tree_get_text (kernel, ".name");
      g_autofree char *sequence = g_build_filename (reading->fragment->file, name, NULL);

      if (dot != NULL && dot[0] != '\0')
        lks_dot_add_pass (reading,
                          lks_dot_parse (reading,
                                         (LksSlice){ dot, lks_dot_measure_graph (lks_slice (dot)) },
                                         lks_tree_get (kernel, ".kernel_graph_dot")->line),
                          sequence, "");
    }
}

static void
read_assembly (LksReading *reading)
{
  g_autoptr (LksLines) lines = lks_lines_new (reading->input);

  for (const char *line; (line = lks_lines_next (lines)) != NULL;)
    {
      gint64 first_line = lks_lines_get_number (lines) + 1;
      g_autoptr (GString) yaml = NULL;
      g_autoptr (LksTree) metadata = NULL;

      if (!g_str_has_prefix (line + strspn (line, " \t"), ".amdgpu_metadata"))
        continue;

      yaml = g_string_new (NULL);
      if (!collect_lines (reading, lines, yaml, is_end_of_metadata, LKS_LIMIT_YAML_SIZE))
        break;

      metadata = lks_yaml_parse (reading, (LksSlice){ yaml->str, yaml->len }, first_line);
      read_kernels (reading, metadata);
    }
  finish (reading, lines);
}

static gboolean
recognize_assembly (const LksReading *reading)
{
  return lks_slice_contains (reading->head, ".amdgcn_target") ||
         lks_slice_contains (reading->head, ".amdgpu_metadata") ||
         lks_reading_is_named (reading, (const char *const[]){ "*.s", NULL });
}

const LksFormat lks_format_rocroller_assembly = { N_ ("AMD GPU assembly"), recognize_assembly,
                                                  read_assembly, NULL };
