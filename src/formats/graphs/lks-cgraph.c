/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-cgraph.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>
#include <stdio.h>

static GMutex lock;
static GString *messages;

/* cgraph keeps names in a splay tree and orders nodes by where their names lie in memory, which
 * slows down as a graph outgrows the cache. Through its discipline for identifiers, nodes get
 * rising even numbers from a hash table instead. Odd numbers are cgraph's, for the unnamed. */
static Agiddisc_t numbering;
static GHashTable *node_numbers;
static GPtrArray *node_names;

static gboolean
is_numbered (int kind, IDTYPE id)
{
  return kind == AGNODE && id % 2 == 0;
}

static long
find_id (void *state, int kind, char *name, IDTYPE *id, int creates)
{
  if (kind != AGNODE || name == NULL)
    return AgIdDisc.map (state, kind, name, id, creates);

  *id = GPOINTER_TO_SIZE (g_hash_table_lookup (node_numbers, name));
  if (*id == 0 && creates)
    {
      char *kept = g_strdup (name);

      g_ptr_array_add (node_names, kept);
      *id = 2 * (IDTYPE) node_names->len;
      g_hash_table_insert (node_numbers, kept, GSIZE_TO_POINTER (*id));
    }
  return *id != 0;
}

static char *
find_name (void *state, int kind, IDTYPE id)
{
  return is_numbered (kind, id) ? node_names->pdata[id / 2 - 1] : AgIdDisc.print (state, kind, id);
}

static void
release_id (void *state, int kind, IDTYPE id)
{
  if (!is_numbered (kind, id))
    AgIdDisc.free (state, kind, id);
}

static Agraph_t *
read_numbered (char *text)
{
  FILE *file = fmemopen (text, strlen (text), "r");
  Agdisc_t discipline = AgDefaultDisc;
  Agraph_t *graph;

  if (file == NULL)
    return NULL;

  numbering = AgIdDisc;
  numbering.map = find_id;
  numbering.print = find_name;
  numbering.free = release_id;
  discipline.id = &numbering;
  node_numbers = g_hash_table_new (g_str_hash, g_str_equal);
  node_names = g_ptr_array_new_with_free_func (g_free);
  graph = agread (file, &discipline);
  fclose (file);
  return graph;
}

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

/* Left-over input and the count of lines would carry over into the next parse. */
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
lks_cgraph_read (LksSlice text, LksCgraphUse use, gint64 *error_line, char **error_message)
{
  g_autofree char *terminated = g_strndup (text.data, text.length);
  Agraph_t *graph;

  g_mutex_lock (&lock);
  messages = messages != NULL ? g_string_truncate (messages, 0) : g_string_new (NULL);
  agseterrf (collect_message);
  agreseterrors ();
  graph = use == LKS_CGRAPH_TO_WRITE ? agmemread (terminated) : read_numbered (terminated);

  /* When its stack overflows, the parser complains and still returns part of a graph. */
  if (graph != NULL && agerrors () < (int) AGERR)
    return graph;

  *error_message = take_error (error_line);
  lks_cgraph_close (graph);
  return NULL;
}

void
lks_cgraph_close (LksCgraph *self)
{
  if (self != NULL)
    agclose (self);
  drain ();
  g_clear_pointer (&node_numbers, g_hash_table_unref);
  g_clear_pointer (&node_names, g_ptr_array_unref);
  g_mutex_unlock (&lock);
}
