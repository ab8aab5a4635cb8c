/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-cgraph.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

static GMutex lock;
static GString *messages;

/* The type of cgraph's callback has no const. */
static int
collect_message (char *fragment) /* NOLINT(readability-non-const-parameter) */
{
  g_string_append (messages, fragment);
  return 0;
}

/* Turns "Error: syntax error in line 3 near 'x'" into a line and a cause. */
static char *
take_error (gint64 *line)
{
  const char *error = strstr (messages->str, "Error: ");
  g_autofree char *cause = NULL;
  char *place;

  *line = 1;
  if (error == NULL)
    return g_strdup (_ ("There is no graph here"));

  error += strlen ("Error: ");
  cause = g_strndup (error, MIN (strcspn (error, "\n"), 200));
  place = strstr (cause, " in line ");
  if (place != NULL)
    {
      const char *rest;

      *line = MAX (lks_parse_digits (place + strlen (" in line "), &rest), 1);
      memmove (place, rest, strlen (rest) + 1);
    }
  if (strstr (cause, "memory exhausted") != NULL)
    return g_strdup (_ ("Nested or chained more deeply than Graphviz can read"));
  return g_strdup_printf (_ ("Not valid DOT: %s"), cause);
}

/* Input left over from a failed parse would start the next one. */
static void
drain (void)
{
  Agraph_t *left_over;

  while ((left_over = agmemread ("")) != NULL)
    agclose (left_over);
  agreseterrors ();
}

/* @text holds one graph. Lines count from its start. */
LksCgraph *
lks_cgraph_read (LksSlice text, gint64 *error_line, char **error_message)
{
  g_autofree char *terminated = g_strndup (text.data, text.length);
  Agraph_t *graph;

  g_mutex_lock (&lock);
  messages = messages != NULL ? g_string_truncate (messages, 0) : g_string_new (NULL);
  agseterrf (collect_message);
  agreseterrors ();
  graph = agmemread (terminated);

  /* When its stack overflows, the parser complains and still returns part of a graph. */
  if (graph != NULL && agerrors () < (int) AGERR)
    return graph;

  *error_message = take_error (error_line);
  if (graph != NULL)
    agclose (graph);
  drain ();
  g_mutex_unlock (&lock);
  return NULL;
}

void
lks_cgraph_close (LksCgraph *self)
{
  agclose (self);
  g_mutex_unlock (&lock);
}
