/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-label-rules.h"

#include "formats/graphs/lks-node-text.h"

/* For the id of a node that has no label: only a number that stands apart or last is a counter. */
static const LksLabelRule id_rules[] = {
  { LKS_PART_NOISE, NULL, "0x[0-9a-fA-F]+|(?<![A-Za-z0-9])\\d++(?![A-Za-z])|(?<!\\d)\\d++\\z",
    NULL },
  { 0 },
};

typedef struct
{
  guint32 start;
  guint32 end;
  LksLabelPart part;
  guint32 name;
} Span;

typedef struct
{
  guint32 stem;   /* the name without its number, itself as a name */
  guint8 parts;   /* one bit for each LksLabelPart that it appears as */
  guint8 is_live; /* of a stem: one of its names is both given a value and used */
} Name;

typedef struct
{
  LksGraph *graph;
  GHashTable *patterns; /* GRegexes, by their rule */
  GHashTable *by_key;
  GString *key;
  GArray *names;
  GArray *spans;
  GByteArray *is_taken; /* for each byte of the text at hand */
} Search;

GRegex *
lks_label_pattern_compile (const char *pattern)
{
  g_autoptr (GError) error = NULL;
  GRegex *regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &error);

  g_assert_no_error (error);
  return regex;
}

static guint32
find_name (Search *self, guint32 function, const char *family, LksSlice text)
{
  guint32 name;

  g_string_printf (self->key, "%u %s ", function, family != NULL ? family : "");
  g_string_append_len (self->key, text.data, (gssize) text.length);
  name = GPOINTER_TO_UINT (g_hash_table_lookup (self->by_key, self->key->str)) - 1;
  if (name != LKS_NONE)
    return name;

  *(Name *) lks_array_grow (self->names) = (Name){ .stem = LKS_NONE };
  g_hash_table_insert (self->by_key, g_strdup (self->key->str),
                       GUINT_TO_POINTER (self->names->len));
  return self->names->len - 1;
}

static guint32
note_name (Search *self, guint32 function, const LksLabelRule *rule, LksSlice text)
{
  guint32 name = find_name (self, function, rule->family, text), stem;

  if (LKS_AT (self->names, Name, name)->stem == LKS_NONE)
    {
      while (text.length > 0 && g_ascii_isdigit (text.data[text.length - 1]))
        text.length--;
      stem = find_name (self, function, rule->family, text);
      LKS_AT (self->names, Name, name)->stem = stem;
    }
  LKS_AT (self->names, Name, name)->parts |= 1 << rule->part;
  return name;
}

/* Objects are aligned and lie below 2^48. Masks and the bits of a float are seldom like that. */
static gboolean
looks_like_address (const char *text)
{
  guint64 value = g_ascii_strtoull (text, NULL, 16);

  return value % 8 == 0 && value >> 48 == 0 && (value >> 32 != 0 || value % 0x10000 != 0) &&
         value >> 8 != 0xffffff;
}

static void
apply_rule (Search *self, const LksLabelRule *rule, const char *text, guint32 function)
{
  GRegex *regex = g_hash_table_lookup (self->patterns, rule);
  g_autoptr (GMatchInfo) match = NULL;

  if (regex == NULL)
    g_hash_table_insert (self->patterns, (gpointer) rule,
                         regex = lks_label_pattern_compile (rule->pattern));

  for (g_regex_match_full (regex, text, self->is_taken->len, 0, 0, &match, NULL);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      int start = 0, end = 0;
      Span span;

      g_match_info_fetch_pos (match, g_match_info_get_match_count (match) > 1, &start, &end);
      if (end <= start || memchr (self->is_taken->data + start, TRUE, end - start) != NULL ||
          (rule->part == LKS_PART_ADDRESS && !looks_like_address (text + start)))
        continue;

      memset (self->is_taken->data + start, TRUE, end - start);
      span = (Span){ start, end, rule->part, LKS_NONE };
      if (rule->part > LKS_PART_NOISE)
        span.name = note_name (self, function, rule, (LksSlice){ text + start, end - start });
      if (rule->part != LKS_PART_MEANING)
        g_array_append_val (self->spans, span);
    }
}

static int
compare_spans (const void *a, const void *b)
{
  return LKS_COMPARE (((const Span *) a)->start, ((const Span *) b)->start);
}

static void
find_spans (Search *self, const LksLabelRule *rules, const char *text, guint32 function)
{
  guint first = self->spans->len;

  if (text[0] == '\0')
    return;

  g_byte_array_set_size (self->is_taken, strlen (text));
  memset (self->is_taken->data, FALSE, self->is_taken->len);
  for (const LksLabelRule *rule = rules; rule->pattern != NULL; rule++)
    if (rule->needle == NULL || strstr (text, rule->needle) != NULL)
      apply_rule (self, rule, text, function);
  if (self->spans->len > first + 1)
    qsort (LKS_AT (self->spans, Span, first), self->spans->len - first, sizeof (Span),
           compare_spans);
}

static gboolean
appears_as (const Name *name, LksLabelPart part)
{
  return (name->parts & 1 << part) != 0;
}

static gboolean
may_be_renamed (const Search *self, const Name *name)
{
  if (appears_as (name, LKS_PART_SYMBOL))
    return FALSE;
  return appears_as (name, LKS_PART_NAME) || appears_as (name, LKS_PART_ADDRESS) ||
         appears_as (name, LKS_PART_DEFINED) ||
         (appears_as (name, LKS_PART_STORED) && LKS_AT (self->names, Name, name->stem)->is_live);
}

static void
sign (const Search *self, LksNodeText *out, LksNode *node, guint first_span, guint end_span)
{
  guint32 done = 0;

  node->signature = node->text;
  if (first_span == end_span)
    return;

  for (guint i = first_span; i < end_span; i++)
    {
      const Span *span = LKS_AT (self->spans, Span, i);
      LksSlice part = { node->text + span->start, span->end - span->start };
      gboolean defines = span->part == LKS_PART_DEFINED || span->part == LKS_PART_STORED;

      lks_node_text_add (out, (LksSlice){ node->text + done, span->start - done });
      if (span->part == LKS_PART_NOISE)
        lks_node_text_add_noise (out, part);
      else if (may_be_renamed (self, LKS_AT (self->names, Name, span->name)))
        lks_node_text_add_name (out, part, defines ? LKS_MENTION_DEFINITION : LKS_MENTION_USE,
                                span->name);
      else
        lks_node_text_add (out, part);
      done = span->end;
    }
  lks_node_text_add (out, lks_slice (node->text + done));
  lks_node_text_finish (out, node);
}

static guint32
find_outermost (const LksGraph *graph, guint32 cluster)
{
  while (cluster != LKS_NONE && LKS_AT (graph->clusters, LksCluster, cluster)->parent != LKS_NONE)
    cluster = LKS_AT (graph->clusters, LksCluster, cluster)->parent;
  return cluster;
}

static void
sign_nodes (Search *self, const LksLabelRule *rules, gboolean is_by_cluster, LksNodeText *out)
{
  LksGraph *graph = self->graph;
  g_autofree guint *first_spans = g_new0 (guint, graph->nodes->len + 1);

  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LksNode *node = LKS_AT (graph->nodes, LksNode, i);

      find_spans (self, strcmp (node->label, "\\N") == 0 ? id_rules : rules, node->text,
                  is_by_cluster ? find_outermost (graph, node->cluster) : 0);
      first_spans[i + 1] = self->spans->len;
    }

  LKS_FOR_EACH (Name, name, self->names)
    if (appears_as (name, LKS_PART_DEFINED) ||
        (appears_as (name, LKS_PART_STORED) && appears_as (name, LKS_PART_USED) &&
         !appears_as (name, LKS_PART_SYMBOL)))
      LKS_AT (self->names, Name, name->stem)->is_live = TRUE;

  for (guint i = 0; i < graph->nodes->len; i++)
    sign (self, out, LKS_AT (graph->nodes, LksNode, i), first_spans[i], first_spans[i + 1]);
}

/* For the label of a cluster or an edge. */
static const char *
sign_text (Search *self, const LksLabelRule *rules, const char *text, LksNodeText *out)
{
  LksNode holder = { .text = text };

  g_array_set_size (self->spans, 0);
  find_spans (self, rules, text, 0);
  sign (self, out, &holder, 0, self->spans->len);
  return holder.signature;
}

/* Gives nodes and clusters their signatures, and mixes each edge's label into its own. With
 * @is_by_cluster, each outermost cluster is a function with names of its own. */
void
lks_label_rules_apply (const LksLabelRule *rules, LksGraph *graph, gboolean is_by_cluster)
{
  g_autoptr (GHashTable) patterns =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_regex_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GArray) names = lks_array_new (sizeof (Name));
  g_autoptr (GArray) spans = lks_array_new (sizeof (Span));
  g_autoptr (GByteArray) is_taken = g_byte_array_new ();
  g_auto (LksNodeText) out = lks_node_text_init (graph);
  Search self = { graph, patterns, by_key, key, names, spans, is_taken };

  sign_nodes (&self, rules, is_by_cluster, &out);
  LKS_FOR_EACH (LksCluster, cluster, graph->clusters)
    cluster->signature = sign_text (&self, rules, cluster->text, &out);
  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    if (edge->label != NULL && !graph->edge_labels_are_noise)
      edge->signature = lks_hash_mix (edge->signature,
                                      lks_hash_text (sign_text (&self, rules, edge->label, &out)));
}
