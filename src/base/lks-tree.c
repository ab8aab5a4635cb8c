/* SPDX-License-Identifier: MIT */

#include "base/lks-tree.h"

#include "base/lks-number.h"

#define MAX_UNINDEXED_MEMBERS 16

static GPtrArray no_children;

LksTree *
lks_tree_new (LksTreeKind kind)
{
  LksTree *self = g_new0 (LksTree, 1);

  self->kind = kind;
  self->children = kind == LKS_TREE_SCALAR
                       ? &no_children
                       : g_ptr_array_new_with_free_func ((GDestroyNotify) lks_tree_free);
  return self;
}

LksTree *
lks_tree_new_scalar (LksSlice text, LksTreeStyle style)
{
  LksTree *self = lks_tree_new (LKS_TREE_SCALAR);

  self->text = g_utf8_make_valid (text.data, (gssize) text.length);
  self->style = style;
  return self;
}

LksTree *
lks_tree_copy (const LksTree *self)
{
  LksTree *copy = lks_tree_new (self->kind);

  copy->style = self->style;
  copy->key_style = self->key_style;
  copy->line = self->line;
  copy->text = g_strdup (self->text);
  LKS_FOR_EACH_POINTER (LksTree, child, self->children)
    {
      if (self->kind == LKS_TREE_MAP)
        lks_tree_set (copy, child->key, lks_tree_copy (child));
      else
        lks_tree_append (copy, lks_tree_copy (child));
    }
  return copy;
}

/* A copy that has its children in common with @self, so neither may be changed any more. */
LksTree *
lks_tree_share (const LksTree *self)
{
  LksTree *copy = g_memdup2 (self, sizeof *self);

  copy->key = NULL;
  copy->text = g_strdup (self->text);
  if (self->kind != LKS_TREE_SCALAR)
    g_ptr_array_ref (self->children);
  if (self->index != NULL)
    g_hash_table_ref (self->index);
  return copy;
}

static void
tree_clear_value (LksTree *self)
{
  if (self->kind != LKS_TREE_SCALAR)
    g_ptr_array_unref (self->children);
  g_clear_pointer (&self->index, g_hash_table_unref);
  g_free (self->text);
}

void
lks_tree_free (LksTree *self)
{
  tree_clear_value (self);
  g_free (self->key);
  g_free (self);
}

/* Takes @item and returns it. */
LksTree *
lks_tree_append (LksTree *list, LksTree *item)
{
  g_ptr_array_add (list->children, item);
  return item;
}

/* Takes @value and returns the member. An existing key keeps its place. */
LksTree *
lks_tree_set (LksTree *map, const char *key, LksTree *value)
{
  LksTree *member = lks_tree_get (map, key);

  if (member != NULL)
    {
      tree_clear_value (member);
      value->key = member->key;
      *member = *value;
      g_free (value);
      return member;
    }

  value->key = g_strdup (key);
  g_ptr_array_add (map->children, value);

  if (map->index != NULL)
    g_hash_table_insert (map->index, value->key, value);
  else if (map->children->len > MAX_UNINDEXED_MEMBERS)
    {
      map->index = g_hash_table_new (g_str_hash, g_str_equal);
      LKS_FOR_EACH_POINTER (LksTree, child, map->children)
        g_hash_table_insert (map->index, child->key, child);
    }
  return value;
}

/* Returns NULL unless @map is a map with that key, so that lookups can be chained. */
LksTree *
lks_tree_get (const LksTree *map, const char *key)
{
  if (map != NULL && map->index != NULL)
    return g_hash_table_lookup (map->index, key);

  LKS_FOR_EACH_POINTER (LksTree, child, lks_tree_get_children (map, LKS_TREE_MAP))
    if (strcmp (child->key, key) == 0)
      return child;
  return NULL;
}

const char *
lks_tree_get_text (const LksTree *map, const char *key)
{
  const LksTree *value = lks_tree_get (map, key);

  return lks_tree_is_null (value) ? NULL : value->text;
}

gint64
lks_tree_get_integer (const LksTree *map, const char *key)
{
  const char *text = lks_tree_get_text (map, key);

  return text != NULL ? lks_parse_fixed (lks_slice (text), 0) : LKS_UNKNOWN;
}

/* Empty unless @self exists and is of that kind. */
const GPtrArray *
lks_tree_get_children (const LksTree *self, LksTreeKind kind)
{
  return self != NULL && self->kind == kind ? self->children : &no_children;
}

static gboolean
is_plain (const LksTree *self, const char *const *spellings)
{
  return self->kind == LKS_TREE_SCALAR && self->style == LKS_TREE_PLAIN &&
         g_strv_contains (spellings, self->text);
}

gboolean
lks_tree_is_null (const LksTree *self)
{
  return self == NULL ||
         is_plain (self, (const char *const[]){ "", "~", "null", "Null", "NULL", NULL });
}

/* The value of a number or boolean by the rules of YAML 1.2. A long double holds any 64-bit
 * integer. */
static gboolean
scalar_to_number (const LksTree *self, long double *number)
{
  g_autoptr (GString) digits = NULL;
  const char *p = self->text + (self->text[0] == '-' || self->text[0] == '+');
  int sign = self->text[0] == '-' ? -1 : 1;
  guint base = g_str_has_prefix (p, "0x")   ? 16
               : g_str_has_prefix (p, "0o") ? 8
               : g_str_has_prefix (p, "0b") ? 2
                                            : 10;
  guint64 integer;
  char *end;

  *number = is_plain (self, (const char *const[]){ "true", "True", "TRUE", NULL });
  if (*number == 1 || is_plain (self, (const char *const[]){ "false", "False", "FALSE", NULL }))
    return TRUE;
  if (self->style != LKS_TREE_PLAIN || !(g_ascii_isdigit (*p) || *p == '.'))
    return FALSE;

  if (g_ascii_strcasecmp (p, ".inf") == 0)
    {
      *number = sign * (long double) INFINITY;
      return TRUE;
    }

  digits = g_string_new (base == 10 ? p : p + 2);
  g_string_replace (digits, "_", "", 0);
  if (g_ascii_string_to_unsigned (digits->str, base, 0, G_MAXUINT64, &integer, NULL))
    {
      *number = sign * (long double) integer;
      return TRUE;
    }

  *number = sign * g_ascii_strtod (digits->str, &end);
  return base == 10 && end != digits->str && *end == '\0' && strpbrk (digits->str, ".eE") != NULL;
}

static gboolean
scalars_equal (const LksTree *a, const LksTree *b)
{
  long double x, y;
  gboolean a_is_number, b_is_number;

  if (a->style == b->style && strcmp (a->text, b->text) == 0)
    return TRUE;
  if (lks_tree_is_null (a) || lks_tree_is_null (b))
    return lks_tree_is_null (a) && lks_tree_is_null (b);

  a_is_number = scalar_to_number (a, &x);
  b_is_number = scalar_to_number (b, &y);
  if (a_is_number || b_is_number)
    return a_is_number && b_is_number && x == y;
  return strcmp (a->text, b->text) == 0;
}

/* Compares parsed values: 100 equals 100.0 but not '100'. The order of a map's keys counts. */
gboolean
lks_tree_equal (const LksTree *a, const LksTree *b)
{
  if (a->kind != b->kind || a->children->len != b->children->len)
    return FALSE;
  if (a->kind == LKS_TREE_SCALAR)
    return scalars_equal (a, b);

  for (guint i = 0; i < a->children->len; i++)
    {
      const LksTree *x = a->children->pdata[i];
      const LksTree *y = b->children->pdata[i];

      if (g_strcmp0 (x->key, y->key) != 0 || !lks_tree_equal (x, y))
        return FALSE;
    }
  return TRUE;
}

static void
append_text (GString *text, const LksTree *self)
{
  if (self->kind == LKS_TREE_SCALAR)
    {
      g_string_append (text, lks_tree_is_null (self) ? "null" : self->text);
      return;
    }

  g_string_append_c (text, self->kind == LKS_TREE_MAP ? '{' : '[');
  LKS_FOR_EACH_POINTER (LksTree, child, self->children)
    {
      if (child != self->children->pdata[0])
        g_string_append (text, ", ");
      if (self->kind == LKS_TREE_MAP)
        g_string_append_printf (text, "%s: ", child->key);
      append_text (text, child);
    }
  g_string_append_c (text, self->kind == LKS_TREE_MAP ? '}' : ']');
}

/* For display; not a way to store a tree. */
char *
lks_tree_to_text (const LksTree *self)
{
  GString *text = g_string_new (NULL);

  append_text (text, self);
  return g_string_free (text, FALSE);
}

/* Returns whether there was such a member. */
gboolean
lks_tree_remove (LksTree *map, const char *key)
{
  LksTree *member = lks_tree_get (map, key);

  if (member != NULL && map->index != NULL)
    g_hash_table_remove (map->index, key);
  return member != NULL && g_ptr_array_remove (map->children, member);
}
