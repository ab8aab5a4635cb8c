/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-label.h"

#include <stdlib.h>

static const struct
{
  const char *entity;
  char character;
} entities[] = {
  { "&lt;", '<' },   { "&gt;", '>' },    { "&amp;", '&' },
  { "&quot;", '"' }, { "&apos;", '\'' }, { "&nbsp;", ' ' },
};

/* Spacing is formatting: runs of blanks become one, and lines are trimmed and never empty. */
static void
append (GString *text, char c)
{
  char last = text->len > 0 ? text->str[text->len - 1] : '\n';

  if (!g_ascii_isspace (c))
    g_string_append_c (text, c);
  else if (last == ' ' && c == '\n')
    text->str[text->len - 1] = '\n';
  else if (last != ' ' && last != '\n')
    g_string_append_c (text, c == '\n' ? '\n' : ' ');
}

static const char *
append_entity (GString *text, const char *p)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entities); i++)
    if (g_str_has_prefix (p, entities[i].entity))
      {
        append (text, entities[i].character);
        return p + strlen (entities[i].entity);
      }

  if (p[1] == '#')
    {
      char *end;
      gulong code = p[2] == 'x' ? strtoul (p + 3, &end, 16) : strtoul (p + 2, &end, 10);

      if (*end == ';' && code > ' ' && code <= 0x10ffff && g_unichar_validate (code))
        {
          g_string_append_unichar (text, code);
          return end + 1;
        }
    }

  append (text, '&');
  return p + 1;
}

static const char *
skip_tag (const char *p)
{
  p += strcspn (p, ">");
  return *p != '\0' ? p + 1 : p;
}

static const char *
append_tag (GString *text, const char *p)
{
  if (g_ascii_strncasecmp (p, "<br", 3) == 0 || g_ascii_strncasecmp (p, "</tr", 4) == 0)
    append (text, '\n');
  else if (g_ascii_strncasecmp (p, "</td", 4) == 0)
    append (text, ' ');
  return skip_tag (p);
}

static const char *
append_escape (GString *text, const char *p, const char *node_id)
{
  if (p[1] == 'N')
    g_string_append (text, node_id);
  else
    append (text, strchr ("nlr", p[1]) != NULL ? '\n' : p[1]);
  return p + 2;
}

/* Each line of the label, and each field of a record, is a line of the result. */
char *
lks_label_to_text (const char *label, LksLabelSyntax syntax, const char *node_id)
{
  GString *text = g_string_sized_new (strlen (label));

  for (const char *p = label; *p != '\0';)
    {
      if (*p == '&')
        p = append_entity (text, p);
      else if (syntax == LKS_LABEL_HTML && *p == '<')
        p = append_tag (text, p);
      else if (syntax != LKS_LABEL_HTML && *p == '\\' && p[1] != '\0')
        p = append_escape (text, p, node_id);
      else if (syntax == LKS_LABEL_RECORD && *p == '<')
        p = skip_tag (p);
      else if (syntax == LKS_LABEL_RECORD && strchr ("{|}", *p) != NULL)
        {
          append (text, '\n');
          p++;
        }
      else
        {
          append (text, syntax != LKS_LABEL_PLAIN && *p == '\n' ? ' ' : *p);
          p++;
        }
    }
  return g_strchomp (g_string_free (text, FALSE));
}
