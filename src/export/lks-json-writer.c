/* SPDX-License-Identifier: MIT */

#include "export/lks-json-writer.h"

#include "base/lks-number.h"

static void
append_quoted (GString *text, const char *value)
{
  g_string_append_c (text, '"');
  for (const guchar *p = (const guchar *) value; *p != '\0'; p++)
    {
      if (*p == '"' || *p == '\\')
        g_string_append_c (g_string_append_c (text, '\\'), *p);
      else if (*p == '\n')
        g_string_append (text, "\\n");
      else if (*p < 0x20 || *p == 0x7f)
        g_string_append_printf (text, "\\u%04x", *p);
      else if (*p == 0xc2 && p[1] >= 0x80 && p[1] < 0xa0)
        g_string_append_printf (text, "\\u%04x", *++p);
      else
        g_string_append_c (text, *p);
    }
  g_string_append_c (text, '"');
}

static void
break_line (LksJsonWriter *self)
{
  g_string_append_c (self->text, '\n');
  for (guint i = 0; i < self->depth; i++)
    g_string_append (self->text, "  ");
}

static GString *
begin_value (LksJsonWriter *self, const char *key)
{
  if (self->depth > 0 && !self->at_first)
    g_string_append (self->text, self->inline_depth > 0 ? ", " : ",");
  if (self->depth > 0 && self->inline_depth == 0)
    break_line (self);
  self->at_first = FALSE;

  if (key != NULL)
    {
      append_quoted (self->text, key);
      g_string_append (self->text, ": ");
    }
  return self->text;
}

void
lks_json_begin (LksJsonWriter *self, const char *key, char bracket)
{
  g_string_append_c (begin_value (self, key), bracket);
  self->depth++;
  self->inline_depth += self->inline_depth > 0;
  self->at_first = TRUE;
}

/* Keeps everything up to the matching end on one line. */
void
lks_json_begin_inline (LksJsonWriter *self, const char *key, char bracket)
{
  lks_json_begin (self, key, bracket);
  self->inline_depth = MAX (self->inline_depth, 1);
}

void
lks_json_end (LksJsonWriter *self, char bracket)
{
  self->depth--;
  if (self->inline_depth > 0)
    self->inline_depth--;
  else if (!self->at_first)
    break_line (self);

  g_string_append_c (self->text, bracket);
  self->at_first = FALSE;
  if (self->depth == 0)
    g_string_append_c (self->text, '\n');
}

void
lks_json_write_null (LksJsonWriter *self, const char *key)
{
  g_string_append (begin_value (self, key), "null");
}

/* NULL, LKS_UNKNOWN and NAN are written as null. */
void
lks_json_write_string (LksJsonWriter *self, const char *key, const char *value)
{
  if (value == NULL)
    lks_json_write_null (self, key);
  else
    append_quoted (begin_value (self, key), value);
}

void
lks_json_write_integer (LksJsonWriter *self, const char *key, gint64 value)
{
  if (value == LKS_UNKNOWN)
    lks_json_write_null (self, key);
  else
    g_string_append_printf (begin_value (self, key), "%" G_GINT64_FORMAT, value);
}

void
lks_json_write_real (LksJsonWriter *self, const char *key, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite (value))
    lks_json_write_null (self, key);
  else
    g_string_append (begin_value (self, key),
                     g_ascii_formatd (digits, sizeof digits, "%.15g", lks_round (value, 4)));
}

void
lks_json_write_precise (LksJsonWriter *self, const char *key, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (begin_value (self, key),
                   isfinite (value) ? lks_format_precisely (digits, value) : "null");
}

void
lks_json_write_boolean (LksJsonWriter *self, const char *key, gboolean value)
{
  g_string_append (begin_value (self, key), value ? "true" : "false");
}

/* Scalars become strings, as they were spelt. */
void
lks_json_write_tree (LksJsonWriter *self, const char *key, const LksTree *value)
{
  if (value == NULL || value->kind == LKS_TREE_SCALAR)
    {
      lks_json_write_string (self, key,
                             value == NULL              ? NULL
                             : lks_tree_is_null (value) ? "null"
                                                        : value->text);
      return;
    }

  lks_json_begin_inline (self, key, value->kind == LKS_TREE_MAP ? '{' : '[');
  LKS_FOR_EACH_POINTER (LksTree, child, value->children)
    lks_json_write_tree (self, value->kind == LKS_TREE_MAP ? child->key : NULL, child);
  lks_json_end (self, value->kind == LKS_TREE_MAP ? '}' : ']');
}
