/* SPDX-License-Identifier: MIT */

#include "export/lks-yaml-writer.h"

/* YAML allows no longer key without a leading question mark. */
#define MAX_SIMPLE_KEY 1000

static gboolean
needs_escape (gunichar c)
{
  return c < ' ' || (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029 || c == 0xfeff ||
         c == 0xfffe || c == 0xffff;
}

static gboolean
has_escapes (const char *text, gboolean allows_newlines)
{
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    if (needs_escape (g_utf8_get_char (p)) && !(allows_newlines && *p == '\n'))
      return TRUE;
  return FALSE;
}

static void
write_double_quoted (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '"' || c == '\\')
        g_string_append_printf (out, "\\%c", *p);
      else if (c == '\n' || c == '\t')
        g_string_append (out, c == '\n' ? "\\n" : "\\t");
      else if (needs_escape (c))
        g_string_append_printf (out, c < 0x100 ? "\\x%02X" : "\\u%04X", c);
      else
        g_string_append_unichar (out, c);
    }
  g_string_append_c (out, '"');
}

static void
write_text (GString *out, const char *text, LksTreeStyle style)
{
  if (style > LKS_TREE_SINGLE_QUOTED || has_escapes (text, FALSE))
    write_double_quoted (out, text);
  else if (style == LKS_TREE_SINGLE_QUOTED || *text == '\0')
    {
      g_autoptr (GString) inner = g_string_new (text);

      g_string_replace (inner, "'", "''", 0);
      g_string_append_printf (out, "'%s'", inner->str);
    }
  else if (g_strv_contains ((const char *const[]){ "True", "TRUE", NULL }, text))
    g_string_append (out, "true");
  else if (g_strv_contains ((const char *const[]){ "False", "FALSE", NULL }, text))
    g_string_append (out, "false");
  else
    g_string_append (out, text);
}

static void
write_key (GString *out, const LksTree *member)
{
  if (strlen (member->key) > MAX_SIMPLE_KEY)
    g_string_append (out, "? ");
  if (member->key_style == LKS_TREE_PLAIN && *member->key != '\0' &&
      !has_escapes (member->key, FALSE))
    g_string_append (out, member->key);
  else
    write_text (out, member->key, member->key_style);
}

static void
write_flow (GString *out, const LksTree *tree)
{
  if (tree->kind == LKS_TREE_SCALAR)
    {
      /* What was bare in a block may be punctuation here. */
      gboolean is_unsafe = tree->style == LKS_TREE_PLAIN && strpbrk (tree->text, ",[]{}") != NULL;

      write_text (out, lks_tree_is_null (tree) ? "null" : tree->text,
                  is_unsafe ? LKS_TREE_SINGLE_QUOTED : tree->style);
      return;
    }

  g_string_append_c (out, tree->kind == LKS_TREE_MAP ? '{' : '[');
  for (guint i = 0; i < tree->children->len; i++)
    {
      g_string_append (out, i > 0 ? ", " : "");
      if (tree->kind == LKS_TREE_MAP)
        {
          write_key (out, tree->children->pdata[i]);
          g_string_append (out, ": ");
        }
      write_flow (out, tree->children->pdata[i]);
    }
  g_string_append_c (out, tree->kind == LKS_TREE_MAP ? '}' : ']');
}

static gboolean
is_block_text (const LksTree *tree)
{
  return (tree->style == LKS_TREE_LITERAL || tree->style == LKS_TREE_FOLDED) &&
         tree->text[strspn (tree->text, " \n")] != '\0' && !has_escapes (tree->text, TRUE);
}

/* Where a folded text was folded is not known, so one of several lines is written as literal. */
static void
write_block_text (GString *out, const LksTree *tree, int indent)
{
  const char *text = tree->text;
  gboolean is_folded = tree->style == LKS_TREE_FOLDED && strcspn (text, "\n") + 1 >= strlen (text);

  g_string_append_printf (out, "%c%s%s\n", is_folded ? '>' : '|',
                          *text == ' ' || *text == '\n' ? "2" : "",
                          g_str_has_suffix (text, "\n\n") ? "+"
                          : g_str_has_suffix (text, "\n") ? ""
                                                          : "-");
  while (*text != '\0')
    {
      int length = (int) strcspn (text, "\n");

      g_string_append_printf (out, "%*s%.*s\n", length > 0 ? indent : 0, "", length, text);
      text += length + (text[length] == '\n');
    }
}

static gboolean
is_block (const LksTree *tree)
{
  return tree->children->len > 0 && tree->style != LKS_TREE_FLOW;
}

/* The first line is already indented. */
static void
write_block (GString *out, const LksTree *tree, int indent)
{
  gboolean is_map = tree->kind == LKS_TREE_MAP;

  for (guint i = 0; i < tree->children->len; i++)
    {
      const LksTree *child = tree->children->pdata[i];
      int inner = is_map && child->kind == LKS_TREE_LIST ? indent : indent + 2;

      g_string_append_printf (out, "%*s", i > 0 ? indent : 0, "");
      if (is_map)
        write_key (out, child);
      if (is_map && strlen (child->key) > MAX_SIMPLE_KEY)
        g_string_append_printf (out, "\n%*s", indent, "");
      g_string_append_c (out, is_map ? ':' : '-');

      if (is_block (child))
        {
          g_string_append_printf (out, "%s%*s", is_map ? "\n" : "", is_map ? inner : 1, "");
          write_block (out, child, inner);
          continue;
        }

      if (!lks_tree_is_null (child))
        g_string_append_c (out, ' ');
      if (child->kind == LKS_TREE_SCALAR && is_block_text (child))
        {
          write_block_text (out, child, inner);
          continue;
        }

      if (child->kind != LKS_TREE_SCALAR)
        write_flow (out, child);
      else if (!lks_tree_is_null (child))
        write_text (out, child->text, child->style);
      g_string_append_c (out, '\n');
    }
}

GString *
lks_yaml_write (const LksTree *tree)
{
  GString *out = g_string_new (NULL);

  if (is_block (tree))
    write_block (out, tree, 0);
  else
    {
      write_flow (out, tree);
      g_string_append_c (out, '\n');
    }
  return out;
}
