/* Files that say how a run was set up: sysinfo.csv, and any other YAML, JSON or KEY=value file.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-csv.h"
#include "base/lks-lines.h"
#include "formats/config/lks-yaml.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A larger file of no known format is data, not settings. */
#define MAX_SIZE (256 << 10)

static const char *const yaml_names[] = { "*.yaml", "*.yml", NULL };
static const char *const assignment_names[] = { "*.env",    ".env.*",       "env",
                                                "env*.txt", "*.conf",       "*.cfg",
                                                "*.ini",    "*.properties", NULL };

/* Returns the names by which the header is found, or NULL. Omniperf 1 used the second set. */
static const char *const *
find_sysinfo_columns (const LksReading *reading)
{
  static const char *const columns[][3] = { { "gpu_arch", "cu_per_gpu", NULL },
                                            { "gpu_soc", "numCU", NULL },
                                            { "workload_name", "command", NULL } };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (lks_csv_has_columns (reading->head, columns[i]))
      return columns[i];
  return NULL;
}

static void
read_sysinfo (LksReading *reading)
{
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, find_sysinfo_columns (reading));
  const GPtrArray *header = lks_csv_get_header (csv);
  LksTree *values;

  if (!lks_csv_next_row (csv))
    {
      lks_reading_fail (reading, lks_csv_get_line (csv), "%s",
                        lks_csv_get_error (csv) != NULL
                            ? lks_csv_get_error (csv)
                            : _ ("Expected a row of values below the header"));
      return;
    }

  values = lks_tree_new (LKS_TREE_MAP);
  for (guint32 i = 0; i < header->len; i++)
    {
      g_autofree char *key = g_ascii_strdown (header->pdata[i], -1);
      LksSlice text = lks_csv_get_text (csv, i);

      if (*key != '\0' && text.length > 0)
        lks_tree_set (values, key, lks_tree_new_scalar (text, LKS_TREE_PLAIN))->line =
            lks_csv_get_line (csv);
    }
  lks_reading_add_trait (reading, LKS_TRAIT_DEVICE,
                         lks_tree_get_text (values, lks_tree_get (values, "gpu_model") != NULL
                                                        ? "gpu_model"
                                                        : "gpu_soc"));
  lks_reading_add_settings (reading, "sysinfo.csv", values);
}

static gboolean
recognize_sysinfo (const LksReading *reading)
{
  return find_sysinfo_columns (reading) != NULL;
}

const LksFormat lks_format_sysinfo = {
  N_ ("the system information of rocprofiler-compute"),
  recognize_sysinfo,
  read_sysinfo,
  (const char *const[]){ "sysinfo.csv", NULL },
};

/* The end of the quoted text that @value starts with, or NULL. */
static char *
find_closing_quote (char *value)
{
  if (*value != '"' && *value != '\'')
    return NULL;
  for (char *p = value + 1; *p != '\0'; p++)
    if (*p == *value)
      return p;
    else if (*p == '\\' && *value == '"' && p[1] != '\0')
      p++;
  return NULL;
}

/* A comment starts with one of @marks, after a blank and outside quotes. */
static void
cut_comment (char *value, const char *marks)
{
  char *closing = find_closing_quote (value + strspn (value, " \t"));

  for (char *p = closing != NULL ? closing : value; *p != '\0'; p++)
    if (strchr (marks, *p) != NULL && p > value && (p[-1] == ' ' || p[-1] == '\t'))
      {
        *p = '\0';
        return;
      }
}

/* Java's properties have no comments after a value. */
static const char *
get_comment_marks (const LksReading *reading)
{
  if (lks_reading_is_named (reading, (const char *const[]){ "*.properties", NULL }))
    return "";
  return lks_reading_is_named (reading, (const char *const[]){ "*.ini", "*.cfg", NULL }) ? "#;"
                                                                                         : "#";
}

static void
add_assignment (LksTree *section, char *line, gint64 number, const char *comment_marks)
{
  char *value = strchr (line, '=');
  gsize length;

  *value++ = '\0';

  /* In "colour = #fff", that is the value. */
  cut_comment (value + (value - line >= 2 && value[-2] == ' ' ? strspn (value, " ") : 0),
               comment_marks);
  length = strlen (g_strstrip (value));
  if (length >= 2 && strchr ("'\"", *value) != NULL && value[length - 1] == *value)
    {
      value++;
      length -= 2;
    }
  if (g_str_has_prefix (line, "export "))
    line += strlen ("export ");
  lks_tree_set (section, g_strstrip (line),
                lks_tree_new_scalar ((LksSlice){ value, length }, LKS_TREE_PLAIN))
      ->line = number;
}

static LksTree *
read_assignments (LksReading *reading)
{
  g_autoptr (LksLines) lines = lks_lines_new (reading->input);
  LksTree *root = lks_tree_new (LKS_TREE_MAP), *section = root;
  const char *comment_marks = get_comment_marks (reading);
  gint64 stray_line = 0;

  for (const char *text; (text = lks_lines_next (lines)) != NULL;)
    {
      g_autofree char *line = g_utf8_make_valid (text, -1);

      g_strstrip (line);
      if (*line == '[' && g_str_has_suffix (line, "]"))
        {
          line[strlen (line) - 1] = '\0';
          section = lks_tree_get (root, line + 1);
          if (section == NULL || section->kind != LKS_TREE_MAP)
            section = lks_tree_set (root, line + 1, lks_tree_new (LKS_TREE_MAP));
        }
      else if (*line != '#' && *line != ';' && strchr (line, '=') != NULL)
        add_assignment (section, line, lks_lines_get_number (lines), comment_marks);
      else if (*line != '#' && *line != ';' && *line != '\0' && stray_line == 0)
        stray_line = lks_lines_get_number (lines);
    }
  if (stray_line > 0 && root->children->len == 0)
    lks_reading_fail (reading, stray_line, _ ("Expected settings such as NAME=value"));
  return root;
}

static void
read_settings (LksReading *reading)
{
  g_autoptr (GRegex) rank =
      g_regex_new ("(?<=rank|rank[_-])\\d+", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autofree char *source = g_regex_replace_literal (rank, reading->name, -1, 0, "N", 0, NULL);
  g_autoptr (LksTree) values = lks_reading_is_named (reading, yaml_names) ? lks_yaml_read (reading)
                               : lks_reading_is_named (reading, assignment_names)
                                   ? read_assignments (reading)
                                   : lks_reading_read_json (reading);
  gboolean is_whole = TRUE;

  if (values != NULL && values->kind == LKS_TREE_SCALAR && !lks_tree_is_null (values) &&
      reading->fragment->problems->len == 0)
    lks_reading_fail (reading, MAX (values->line, 1),
                      _ ("Expected settings, each with a name and a value"));

  /* Nothing says that such a file belongs to the profile, so its faults do not spoil the run. */
  LKS_FOR_EACH_POINTER (LksProblem, problem, reading->fragment->problems)
    {
      is_whole = is_whole && problem->severity != LKS_SEVERITY_ERROR;
      problem->severity = LKS_SEVERITY_WARNING;
    }

  if (is_whole && lks_tree_get_children (values, LKS_TREE_MAP)->len > 0)
    lks_reading_add_settings (reading, source, g_steal_pointer (&values));
}

static gboolean
recognize_settings (const LksReading *reading)
{
  GStatBuf status;

  if (lks_reading_is_named (reading,
                            (const char *const[]){ "*template*", "gfx*_diff*.yaml", NULL }) ||
      strstr (reading->fragment->file, "perfmon/") != NULL ||
      g_stat (reading->path, &status) != 0 || status.st_size > MAX_SIZE)
    return FALSE;

  return lks_reading_is_named (reading, yaml_names) ||
         lks_reading_is_named (reading, assignment_names) ||
         (lks_reading_is_named (reading, (const char *const[]){ "*.json", NULL }) &&
          lks_reading_get_first_character (reading) != '[' &&
          memchr (reading->head.data, '\0', reading->head.length) == NULL);
}

const LksFormat lks_format_settings = { N_ ("settings"), recognize_settings, read_settings, NULL };
