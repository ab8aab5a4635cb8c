/* SPDX-License-Identifier: MIT */

#include "export/lks-csv-writer.h"

#include "base/lks-number.h"

typedef struct
{
  const char *suffix;
  double divisor;
  int decimals;
} Notation;

static const char *const part_prefixes[] = { "baseline_", "candidate_", "diff_" };

static Notation
choose_notation (const LksField *field)
{
  gboolean is_exact = (field->flags & LKS_FIELD_EXACT) != 0;

  switch (field->unit)
    {
    case LKS_UNIT_TIME:
      return is_exact ? (Notation){ "_ns", 1, 0 } : (Notation){ "_ms", 1e6, 4 };
    case LKS_UNIT_SIZE:
      return is_exact ? (Notation){ "_bytes", 1, 0 } : (Notation){ "_mb", 1e6, 6 };
    case LKS_UNIT_BANDWIDTH:
      return (Notation){ "_gbps", 1, 4 };
    case LKS_UNIT_RATIO:
    case LKS_UNIT_RATE:
      return (Notation){ "", 1, 4 };
    default:
      return (Notation){ "", 1, 0 };
    }
}

static guint
count_parts (const LksField *field)
{
  return !(field->flags & LKS_FIELD_COMPARED) ? 1 : field->unit == LKS_UNIT_TEXT ? 2 : 3;
}

static char *
name_column (const LksField *field, LksPart part)
{
  return g_strconcat (count_parts (field) > 1 ? part_prefixes[part] : "", field->id,
                      choose_notation (field).suffix, NULL);
}

gboolean
lks_csv_find_field (const LksTable *table, const char *column, guint *field, LksPart *part)
{
  for (*field = 0; *field < table->n_fields; ++*field)
    for (*part = 0; *part < count_parts (&table->fields[*field]); ++*part)
      {
        g_autofree char *name = name_column (&table->fields[*field], *part);

        if (strcmp (name, column) == 0)
          return TRUE;
      }
  return FALSE;
}

/* An apostrophe keeps a spreadsheet from running the text, and escapes keep a terminal from it. */
static void
append_text (GString *csv, const char *text)
{
  gboolean is_formula = text[0] != '\0' && strchr ("=+-@\t\r", text[0]) != NULL &&
                        lks_parse_fixed (lks_slice (text), 0) == LKS_UNKNOWN;
  g_autoptr (GString) cell = g_string_new (is_formula ? "'" : "");
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *inert = lks_text_for_terminal (*line);

      g_string_append (line != lines ? g_string_append_c (cell, '\n') : cell, inert);
    }

  if (strpbrk (cell->str, ",;\"\n") == NULL)
    {
      g_string_append (csv, cell->str);
      return;
    }

  g_string_replace (cell, "\"", "\"\"", 0);
  g_string_append_printf (csv, "\"%s\"", cell->str);
}

/* A difference is that of the two values as they are printed. */
static void
append_number (GString *csv, const LksCell *cell, LksPart part, Notation notation)
{
  LksCell rounded = { .numbers = {
                          lks_round (cell->numbers[0] / notation.divisor, notation.decimals),
                          lks_round (cell->numbers[1] / notation.divisor, notation.decimals) } };
  double value = lks_round (lks_cell_get_number (&rounded, part), notation.decimals);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (isfinite (value))
    g_string_append (csv, g_ascii_formatd (digits, sizeof digits,
                                           notation.decimals == 0   ? "%.0f"
                                           : notation.decimals == 4 ? "%.4f"
                                                                    : "%.6f",
                                           value));
}

static void
append_precise (GString *csv, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isnan (value))
    g_string_append (csv, lks_format_precisely (digits, value));
}

/* A compared field makes a column for each side and, if a number, one for the difference. */
GString *
lks_table_to_csv (const LksTable *table)
{
  GString *csv = g_string_new (NULL);
  LksRow row = { 0 };

  for (const LksField *field = table->fields; field < table->fields + table->n_fields; field++)
    for (guint part = 0; part < count_parts (field); part++)
      {
        g_autofree char *name = name_column (field, part);

        g_string_append_printf (csv, "%s,", name);
      }
  csv->str[csv->len - 1] = '\n';

  for (guint index = 0; index < table->records->len; index++)
    {
      lks_table_get_row (table, index, &row);
      for (guint i = 0; i < table->n_fields; i++)
        for (guint part = 0; part < count_parts (&table->fields[i]); part++)
          {
            if (table->fields[i].flags & LKS_FIELD_PRECISE)
              append_precise (csv, lks_cell_get_number (&row.cells[i], part));
            else if (table->fields[i].unit != LKS_UNIT_TEXT)
              append_number (csv, &row.cells[i], part, choose_notation (&table->fields[i]));
            else if (row.cells[i].texts[part] != NULL)
              append_text (csv, row.cells[i].texts[part]);
            g_string_append_c (csv, ',');
          }
      csv->str[csv->len - 1] = '\n';
    }
  return csv;
}
