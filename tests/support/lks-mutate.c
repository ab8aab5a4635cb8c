/* SPDX-License-Identifier: MIT */

#include "support/lks-mutate.h"

#include <stdlib.h>
#include <string.h>

/* Multiplying by this modulo a prime gives every node another number. */
#define MULTIPLIER 7919
#define MODULUS 1000003

static guint
add_node (GString *dot, guint *n_nodes, const char *label, guint input, guint other_input)
{
  guint node = ++*n_nodes;

  g_string_append_printf (dot, "\"coord%u\"[label=\"%s(%u)\"];\n", node, label, node);
  if (input > 0)
    g_string_append_printf (dot, "\"coord%u\" -> \"coord%u\"\n", input, node);
  if (other_input > 0)
    g_string_append_printf (dot,
                            "\"coord%u\" -> \"coord%u\"\n\"coord%u\"->\"coord%u\"[style=invis]\n",
                            other_input, node, input, other_input);
  return node;
}

/* A made-up unrolled loop: every iteration looks like every other. */
char *
lks_test_make_unrolled_graph (guint n_tiles)
{
  GString *dot = g_string_new ("digraph {\n");
  guint n_nodes = 0;
  guint sum = add_node (dot, &n_nodes, "Kernel", 0, 0);

  for (guint tile = 0; tile < n_tiles; tile++)
    {
      guint loads[4];

      for (int i = 0; i < 4; i++)
        loads[i] =
            add_node (dot, &n_nodes, "LoadTiled", add_node (dot, &n_nodes, "Sequence", sum, 0), 0);
      for (int i = 0; i < 4; i++)
        sum = add_node (dot, &n_nodes, "Assign VGPR", sum,
                        add_node (dot, &n_nodes, "Multiply", loads[i / 2], loads[2 + i % 2]));
    }
  return g_string_free (g_string_append (dot, "}\n"), FALSE);
}

static gboolean
renumber (const GMatchInfo *match, GString *result, gpointer seed)
{
  g_autofree char *digits = g_match_info_fetch (match, 0);

  g_string_append_printf (
      result, "%u",
      (guint) ((strtoull (digits, NULL, 10) * MULTIPLIER + GPOINTER_TO_UINT (seed)) % MODULUS));
  return FALSE;
}

static gboolean
mentions_any (const char *line, GHashTable *ids)
{
  g_auto (GStrv) parts = g_strsplit (line, "\"", -1);

  for (char **part = parts; *part != NULL; part++)
    if (g_hash_table_contains (ids, *part))
      return TRUE;
  return FALSE;
}

static void
plant (char **lines, LksMutation mutation, GRand *random, guint *n_planted)
{
  g_autoptr (GHashTable) deleted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (char **line = lines; *line != NULL; line++)
    {
      const char *label = strstr (*line, "\"[label=\"");
      double lot = label != NULL ? g_rand_double (random) : 1;
      char *old = *line;

      *n_planted += lot < mutation.deleted + mutation.relabelled;
      if (lot < mutation.deleted)
        g_hash_table_add (deleted, g_strndup (old + 1, label - old - 1));
      else if (lot < mutation.deleted + mutation.relabelled)
        {
          int kept = (int) (strrchr (old, '(') - old);

          /* Half of them become another kind of node. */
          *line = g_strdup_printf ("%.*s%s%s", kept, old, g_rand_boolean (random) ? " new" : "X",
                                   old + kept);
          g_free (old);
        }
    }

  for (char **line = lines; *line != NULL; line++)
    if (mentions_any (*line, deleted))
      **line = '\0';
}

/* Statements trade places only between braces. */
static void
shuffle (char **lines, GRand *random)
{
  for (int i = 0, first = 0; lines[i] != NULL; i++)
    {
      char *moved = lines[i];
      int other;

      if (moved[0] != '"' && moved[0] != '\0')
        {
          first = i + 1;
          continue;
        }

      other = g_rand_int_range (random, first, i + 1);
      lines[i] = lines[other];
      lines[other] = moved;
    }
}

char *
lks_test_mutate (const char *dot, LksMutation mutation, guint32 seed, guint *n_planted)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GRegex) numbers = g_regex_new (
      "(?<=coord|cntrl|DataFlowTag\\()\\d+|(?<=\\()\\d+(?=\\)\")", G_REGEX_RAW, 0, NULL);
  /* g_strsplit() takes quadratic time under AddressSanitizer, whose strstr() measures the rest. */
  g_auto (GStrv) lines = g_strsplit_set (dot, "\n", -1);

  *n_planted = 0;
  plant (lines, mutation, random, n_planted);
  if (!mutation.keeps_ids)
    shuffle (lines, random);

  for (char **line = lines; *line != NULL && !mutation.keeps_ids; line++)
    {
      g_autofree char *old = *line;

      *line =
          g_regex_replace_eval (numbers, old, -1, 0, 0, renumber, GUINT_TO_POINTER (seed), NULL);
    }
  return g_strjoinv ("\n", lines);
}
