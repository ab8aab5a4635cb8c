/* SPDX-License-Identifier: MIT */

#include "formats/config/lks-yaml.h"

#include "base/lks-limits.h"

#include <glib/gi18n.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)

typedef struct
{
  LksTree *tree;
  guint n_nodes;
  guint height;
} Anchor;

typedef struct
{
  LksReading *reading;
  LksSlice text;
  gint64 first_line;
  yaml_parser_t parser;
  GHashTable *anchors;
  guint n_nodes;
  guint deepest;
  gboolean failed;
} Parser;

static void
anchor_free (gpointer data)
{
  lks_tree_free (((Anchor *) data)->tree);
  g_free (data);
}

static void
fail (Parser *self, gsize line, const char *message)
{
  if (!self->failed)
    lks_reading_fail (self->reading, self->first_line + (gint64) line, "%s", message);
  self->failed = TRUE;
}

static gboolean
next_event (Parser *self, yaml_event_t *event)
{
  yaml_parser_t *parser = &self->parser;
  g_autofree char *message = NULL;
  gsize line;

  if (self->failed || yaml_parser_parse (parser, event))
    return !self->failed;

  /* An encoding error has an offset in place of a mark. */
  line = parser->problem_mark.line;
  for (gsize i = 0;
       parser->error == YAML_READER_ERROR && i < MIN (parser->problem_offset, self->text.length);
       i++)
    line += self->text.data[i] == '\n';

  message =
      g_strdup_printf (_ ("Not valid YAML: %s"), parser->problem != NULL ? parser->problem : "");
  fail (self, line, message);
  return FALSE;
}

static LksTreeStyle
convert_style (yaml_scalar_style_t style)
{
  switch (style)
    {
    case YAML_SINGLE_QUOTED_SCALAR_STYLE:
      return LKS_TREE_SINGLE_QUOTED;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
      return LKS_TREE_DOUBLE_QUOTED;
    case YAML_LITERAL_SCALAR_STYLE:
      return LKS_TREE_LITERAL;
    case YAML_FOLDED_SCALAR_STYLE:
      return LKS_TREE_FOLDED;
    default:
      return LKS_TREE_PLAIN;
    }
}

static LksTree *parse_node (Parser *self, const yaml_event_t *event, guint depth);

/* Returns NULL at the end of a collection, and after an error. */
static LksTree *
parse_next (Parser *self, guint depth)
{
  g_auto (yaml_event_t) event = { 0 };

  return next_event (self, &event) ? parse_node (self, &event, depth) : NULL;
}

static void
merge_into (LksTree *map, const LksTree *source)
{
  LKS_FOR_EACH_POINTER (LksTree, item, lks_tree_get_children (source, LKS_TREE_LIST))
    merge_into (map, item);

  LKS_FOR_EACH_POINTER (LksTree, member, lks_tree_get_children (source, LKS_TREE_MAP))
    if (lks_tree_get (map, member->key) == NULL)
      lks_tree_set (map, member->key, lks_tree_copy (member));
}

static gboolean
check_limits (Parser *self, const yaml_event_t *event, guint n_nodes, guint depth)
{
  self->n_nodes += n_nodes;
  self->deepest = MAX (self->deepest, depth);

  if (self->n_nodes > LKS_LIMIT_TREE_NODES)
    fail (self, event->start_mark.line, _ ("Over the limit on values in one document (1,000,000)"));
  if (depth > LKS_LIMIT_NESTING)
    fail (self, event->start_mark.line, _ ("Over the limit on nesting (256 levels)"));
  return !self->failed;
}

/* A long text weighs as much as the many nodes that would take the same room. */
static guint
weigh (const yaml_event_t *event)
{
  return 1 + (event->type == YAML_SCALAR_EVENT ? event->data.scalar.length / 256 : 0);
}

static void
parse_members (Parser *self, LksTree *map, guint depth)
{
  g_autoptr (LksTree) merges = NULL;

  for (;;)
    {
      g_auto (yaml_event_t) event = { 0 };
      g_autofree char *spelt = NULL;
      LksTreeStyle style = LKS_TREE_PLAIN;
      const char *name;
      LksTree *value;
      guint n_members = map->children->len;
      gint64 line;

      if (!next_event (self, &event))
        break;

      /* Nearly every key is a bare word, which needs no tree of its own. */
      if (event.type == YAML_SCALAR_EVENT && event.data.scalar.anchor == NULL &&
          event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
          check_limits (self, &event, weigh (&event), depth))
        name = (const char *) event.data.scalar.value;
      else
        {
          g_autoptr (LksTree) key = parse_node (self, &event, depth);

          if (key == NULL)
            break;
          name = spelt = key->text != NULL ? g_steal_pointer (&key->text) : lks_tree_to_text (key);
          style = key->style;
        }

      value = parse_next (self, depth);
      if (value == NULL)
        break;
      if (style == LKS_TREE_PLAIN && strcmp (name, "<<") == 0)
        {
          merges = merges != NULL ? merges : lks_tree_new (LKS_TREE_LIST);
          lks_tree_append (merges, value);
          continue;
        }

      value->line = line = self->first_line + (gint64) event.start_mark.line;
      value->key_style = style;
      lks_tree_set (map, name, value);
      if (map->children->len == n_members)
        lks_reading_warn (self->reading, line,
                          _ ("The key “%s” is repeated; its last value is used"), name);
    }
  merge_into (map, merges);
}

static LksTree *
expand_alias (Parser *self, const yaml_event_t *event, guint depth)
{
  const Anchor *anchor = g_hash_table_lookup (self->anchors, event->data.alias.anchor);

  if (anchor == NULL)
    {
      fail (self, event->start_mark.line, _ ("An alias refers to no anchor"));
      return NULL;
    }
  return check_limits (self, event, anchor->n_nodes, depth + anchor->height)
             ? lks_tree_copy (anchor->tree)
             : NULL;
}

static LksTree *
parse_node (Parser *self, const yaml_event_t *event, guint depth)
{
  guint nodes_before = self->n_nodes, deepest_before = self->deepest;
  const yaml_char_t *anchor_name;
  LksTree *tree, *item;

  if (event->type == YAML_ALIAS_EVENT)
    return expand_alias (self, event, depth);
  if (event->type != YAML_SCALAR_EVENT && event->type != YAML_SEQUENCE_START_EVENT &&
      event->type != YAML_MAPPING_START_EVENT)
    return NULL;

  self->deepest = 0;
  if (!check_limits (self, event, weigh (event), depth))
    return NULL;

  if (event->type == YAML_SCALAR_EVENT)
    {
      anchor_name = event->data.scalar.anchor;
      tree = lks_tree_new_scalar (
          (LksSlice){ (const char *) event->data.scalar.value, event->data.scalar.length },
          convert_style (event->data.scalar.style));
    }
  else if (event->type == YAML_SEQUENCE_START_EVENT)
    {
      anchor_name = event->data.sequence_start.anchor;
      tree = lks_tree_new (LKS_TREE_LIST);
      tree->style = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE ? LKS_TREE_FLOW
                                                                                 : LKS_TREE_PLAIN;
      while ((item = parse_next (self, depth + 1)) != NULL)
        lks_tree_append (tree, item);
    }
  else
    {
      anchor_name = event->data.mapping_start.anchor;
      tree = lks_tree_new (LKS_TREE_MAP);
      tree->style = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE ? LKS_TREE_FLOW
                                                                               : LKS_TREE_PLAIN;
      parse_members (self, tree, depth + 1);
    }
  tree->line = self->first_line + event->start_mark.line;

  if (anchor_name != NULL && !self->failed)
    {
      Anchor anchor = { lks_tree_copy (tree), self->n_nodes - nodes_before, self->deepest - depth };

      g_hash_table_insert (self->anchors, g_strdup ((const char *) anchor_name),
                           g_memdup2 (&anchor, sizeof anchor));
    }
  self->deepest = MAX (self->deepest, deepest_before);
  return tree;
}

static LksTree *
parse_first_document (Parser *self)
{
  g_autoptr (LksTree) root = NULL;

  for (;;)
    {
      g_auto (yaml_event_t) event = { 0 };

      if (!next_event (self, &event))
        return NULL;
      if (event.type == YAML_STREAM_END_EVENT)
        return root != NULL ? g_steal_pointer (&root)
                            : lks_tree_new_scalar (lks_slice (""), LKS_TREE_PLAIN);

      if (root == NULL)
        root = parse_node (self, &event, 0);
      else if (event.type == YAML_DOCUMENT_START_EVENT)
        {
          lks_reading_warn (self->reading, self->first_line + (gint64) event.start_mark.line,
                            _ ("Only the first YAML document is read"));
          return g_steal_pointer (&root);
        }
    }
}

/* Returns NULL after reporting an error: half a document would pass for a change. */
LksTree *
lks_yaml_parse (LksReading *reading, LksSlice text, gint64 first_line)
{
  g_autoptr (GHashTable) anchors =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, anchor_free);
  Parser self = { .reading = reading, .text = text, .first_line = first_line, .anchors = anchors };
  LksTree *root;

  if (!yaml_parser_initialize (&self.parser))
    g_error ("libyaml is out of memory");
  yaml_parser_set_input_string (&self.parser, (const guchar *) text.data, text.length);
  root = parse_first_document (&self);
  yaml_parser_delete (&self.parser);
  return root;
}

LksTree *
lks_yaml_read (LksReading *reading)
{
  g_autoptr (GString) text = lks_input_read_all (reading->input, LKS_LIMIT_YAML_SIZE);

  if (text == NULL)
    lks_reading_fail (reading, 0, _ ("Over the limit on the size of a YAML file (64 MiB)"));
  if (text == NULL || lks_input_get_error (reading->input) != NULL)
    return NULL;
  return lks_yaml_parse (reading, (LksSlice){ text->str, text->len }, 1);
}

/* For a file outside any profile, in which even a repeated key is an error. */
LksTree *
lks_yaml_read_file (const char *path, GError **error)
{
  g_autoptr (LksInput) input = lks_input_open (path, NULL, NULL, error);
  LksReading reading = { .path = path, .input = input, .fragment = lks_fragment_new (path) };
  LksTree *tree = input != NULL ? lks_yaml_read (&reading) : NULL;

  if (reading.fragment->problems->len > 0)
    {
      const LksProblem *problem = reading.fragment->problems->pdata[0];

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("Line %u: %s"),
                   (guint) problem->line, problem->message);
      g_clear_pointer (&tree, lks_tree_free);
    }
  else if (input != NULL && tree == NULL)
    g_propagate_error (error, g_error_copy (lks_input_get_error (input)));

  lks_fragment_free (reading.fragment);
  return tree;
}
