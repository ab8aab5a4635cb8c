/* Just enough of DOT's lexical rules to find where a graph starts and ends. cgraph keeps what it
 * has not read for the next caller, so it is given exactly one graph at a time.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/graphs/lks-dot.h"

static const char *
skip_past (const char *p, const char *end, const char *terminator)
{
  const char *found = memmem (p, end - p, terminator, strlen (terminator));

  return found != NULL ? found + strlen (terminator) : end;
}

static const char *
skip_blanks (const char *p, const char *end)
{
  while (p < end)
    {
      LksSlice rest = { p, end - p };

      if (g_ascii_isspace (*p))
        p++;
      else if (*p == '#' || lks_slice_has_prefix (rest, "//"))
        p = skip_past (p, end, "\n");
      else if (lks_slice_has_prefix (rest, "/*"))
        p = skip_past (p + 2, end, "*/");
      else
        break;
    }
  return p;
}

static const char *
skip_token (const char *p, const char *end)
{
  const char *start = p++;
  int depth = 1;

  if (*start == '"')
    {
      while (p < end && *p != '"')
        p += *p == '\\' && p + 1 < end ? 2 : 1;
      return p < end ? p + 1 : end;
    }

  if (*start == '<')
    for (; p < end && depth > 0; p++)
      depth += (*p == '<') - (*p == '>');
  else if (g_ascii_isalnum (*start) || *start == '_' || (guchar) *start >= 0x80)
    while (p < end && (g_ascii_isalnum (*p) || *p == '_' || *p == '.' || (guchar) *p >= 0x80))
      p++;
  return p;
}

static gboolean
take_keyword (const char **p, const char *end, const char *keyword)
{
  const char *after = *p < end ? skip_token (*p, end) : end;

  if ((gsize) (after - *p) != strlen (keyword) ||
      g_ascii_strncasecmp (*p, keyword, strlen (keyword)) != 0)
    return FALSE;
  *p = skip_blanks (after, end);
  return TRUE;
}

gboolean
lks_dot_starts_graph (LksSlice text)
{
  const char *end = text.data + text.length;
  const char *p = skip_blanks (text.data, end);

  take_keyword (&p, end, "strict");
  if (!take_keyword (&p, end, "digraph") && !take_keyword (&p, end, "graph"))
    return FALSE;
  if (p < end && *p != '{')
    p = skip_blanks (skip_token (p, end), end);
  return p < end && *p == '{';
}

/* The length of the first graph and the blanks after it; all of @text if the graph never closes. */
gsize
lks_dot_measure_graph (LksSlice text)
{
  const char *end = text.data + text.length;
  int depth = 0;

  for (const char *p = skip_blanks (text.data, end); p < end;
       p = skip_blanks (skip_token (p, end), end))
    {
      depth += *p == '{';
      if (*p == '}' && --depth <= 0)
        return skip_blanks (p + 1, end) - text.data;
    }
  return text.length;
}
