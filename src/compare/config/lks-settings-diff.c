/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-settings-diff.h"

#include "analysis/lks-setting-rules.h"
#include "base/lks-text.h"

/* One file's value of the setting in hand; NULL if the file lacks it. */
typedef struct
{
  const LksSettings *origin;
  const LksTree *value;
} Copy;

typedef struct
{
  GArray *sides[LKS_N_SIDES]; /* of Copy */
  gboolean is_secret;
  gboolean is_volatile;
} Setting;

static void
setting_clear (Setting *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&self->sides[side], g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Setting, setting_clear)

static const Copy *
find_first (const GArray *copies)
{
  LKS_FOR_EACH (Copy, copy, copies)
    if (copy->value != NULL)
      return copy;
  return NULL;
}

static gboolean
are_alike (const Copy *a, const Copy *b)
{
  return a->value == b->value ||
         (a->value != NULL && b->value != NULL && lks_tree_equal (a->value, b->value));
}

static gboolean
is_unanimous (const GArray *copies)
{
  LKS_FOR_EACH (Copy, copy, copies)
    if (!are_alike (copy, LKS_AT (copies, Copy, 0)))
      return FALSE;
  return TRUE;
}

/* NULL for no value. */
static char *
format_value (const LksTree *value, const Setting *setting, gboolean masks)
{
  g_autofree char *text = value != NULL ? lks_tree_to_text (value) : NULL;

  if (!masks || value == NULL)
    return g_steal_pointer (&text);
  return setting->is_secret ? g_strdup (LKS_SECRET_MASK) : lks_setting_mask (text);
}

static void
holder_clear (gpointer data)
{
  g_free (((LksHolder *) data)->value);
}

/* @copies have one value. Their ranks become ranges. */
static void
add_holders (GArray *holders, const GPtrArray *copies, const Setting *setting, gboolean masks)
{
  for (guint first = 0, last; first < copies->len; first = last + 1)
    {
      const Copy *copy = copies->pdata[first];
      int reached = copy->origin->rank;

      for (last = first; reached >= 0 && last + 1 < copies->len &&
                         ((Copy *) copies->pdata[last + 1])->origin->rank <= reached + 1;)
        reached = ((Copy *) copies->pdata[++last])->origin->rank;
      *(LksHolder *) lks_array_grow (holders) =
          (LksHolder){ format_value (copy->value, setting, masks),
                       reached < 0 ? copy->origin->file : NULL, copy->origin->rank, reached,
                       first == 0 };
    }
}

/* NULL if all of the side agree. */
static GArray *
list_holders (const Setting *setting, LksSide side, gboolean masks)
{
  g_autoptr (GHashTable) by_text = NULL;
  g_autoptr (GPtrArray) camps = NULL;
  GArray *holders;

  if (is_unanimous (setting->sides[side]))
    return NULL;
  by_text = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  camps = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  LKS_FOR_EACH (Copy, copy, setting->sides[side])
    {
      g_autofree char *text = format_value (copy->value, setting, FALSE);
      g_autofree char *key = g_strconcat (text != NULL ? "=" : "", text, NULL);
      GPtrArray *camp = g_hash_table_lookup (by_text, key);

      if (camp == NULL)
        {
          camp = g_ptr_array_new ();
          g_ptr_array_add (camps, camp);
          g_hash_table_insert (by_text, g_steal_pointer (&key), camp);
        }
      g_ptr_array_add (camp, copy);
    }

  holders = lks_array_new (sizeof (LksHolder));
  g_array_set_clear_func (holders, holder_clear);
  LKS_FOR_EACH_POINTER (GPtrArray, camp, camps)
    add_holders (holders, camp, setting, masks);
  return holders;
}

static gboolean
holders_equal (const LksHolder *a, const LksHolder *b)
{
  return g_strcmp0 (a->value, b->value) == 0 && g_strcmp0 (a->file, b->file) == 0 &&
         a->first_rank == b->first_rank && a->last_rank == b->last_rank;
}

/* A profiler may name its folders after the time, so the files go by their order. */
static gboolean
agree_file_by_file (const GArray *before, const GArray *after)
{
  gboolean agree = before->len == after->len;

  for (guint i = 0; agree && i < before->len; i++)
    agree = LKS_AT (before, Copy, i)->origin->rank == LKS_AT (after, Copy, i)->origin->rank &&
            are_alike (LKS_AT (before, Copy, i), LKS_AT (after, Copy, i));
  return agree;
}

static gboolean
has_changed (const Setting *setting)
{
  g_autoptr (GArray) before = NULL;
  g_autoptr (GArray) after = NULL;

  if (agree_file_by_file (setting->sides[LKS_BASELINE], setting->sides[LKS_CANDIDATE]))
    return FALSE;
  before = list_holders (setting, LKS_BASELINE, FALSE);
  after = list_holders (setting, LKS_CANDIDATE, FALSE);
  if (before == NULL && after == NULL)
    return !are_alike (find_first (setting->sides[LKS_BASELINE]),
                       find_first (setting->sides[LKS_CANDIDATE]));
  if (before == NULL || after == NULL || before->len != after->len)
    return TRUE;
  for (guint i = 0; i < before->len; i++)
    if (!holders_equal (LKS_AT (before, LksHolder, i), LKS_AT (after, LksHolder, i)))
      return TRUE;
  return FALSE;
}

/* A list of plain values is one value. */
static gboolean
has_parts (const LksTree *value)
{
  LKS_FOR_EACH_POINTER (LksTree, child, value->children)
    if (value->kind == LKS_TREE_MAP || child->kind == LKS_TREE_MAP || has_parts (child))
      return TRUE;
  return FALSE;
}

/* Returns the parts of @setting by name, each a Setting. A plain value among maps is a part with
 * an empty name. */
static GHashTable *
split (const Setting *setting, GPtrArray *names)
{
  GHashTable *parts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  LKS_FOR_EACH_SIDE (side)
    for (guint i = 0; i < setting->sides[side]->len; i++)
      {
        const LksTree *value = LKS_AT (setting->sides[side], Copy, i)->value;
        gboolean is_whole = value != NULL && value->kind != LKS_TREE_MAP && !has_parts (value);

        for (guint k = 0; value != NULL && k < (is_whole ? 1 : value->children->len); k++)
          {
            const LksTree *child = is_whole ? value : value->children->pdata[k];
            g_autofree char *name = is_whole                      ? g_strdup ("")
                                    : value->kind == LKS_TREE_MAP ? g_strdup (child->key)
                                                                  : g_strdup_printf ("%u", k);
            Setting *part = g_hash_table_lookup (parts, name);

            if (part == NULL)
              {
                part = g_new0 (Setting, 1);
                part->is_secret = setting->is_secret || lks_setting_is_secret (name);
                part->is_volatile = setting->is_volatile || lks_setting_is_volatile (name);
                LKS_FOR_EACH_SIDE (other)
                  {
                    part->sides[other] = lks_array_new (sizeof (Copy));
                    LKS_FOR_EACH (Copy, copy, setting->sides[other])
                      ((Copy *) lks_array_grow (part->sides[other]))->origin = copy->origin;
                  }
                g_ptr_array_add (names, name);
                g_hash_table_insert (parts, g_steal_pointer (&name), part);
              }
            LKS_AT (part->sides[side], Copy, i)->value = child;
          }
      }
  return parts;
}

static void
add_setting (LksConfigNode *parent, const char *name, const Setting *setting)
{
  LksConfigNode *node = lks_config_node_new (parent, LKS_CONFIG_SETTING, name, name);
  gboolean is_branch = FALSE;

  node->nuance = setting->is_volatile ? LKS_NUANCE_VOLATILE : LKS_NUANCE_NONE;
  LKS_FOR_EACH_SIDE (side)
    {
      const Copy *first = find_first (setting->sides[side]);

      node->files[side] = first != NULL ? first->origin->file : NULL;
      node->values[side] = first != NULL ? first->value : NULL;
      if (first == NULL)
        node->status = side == LKS_BASELINE ? LKS_STATUS_ADDED : LKS_STATUS_REMOVED;
      LKS_FOR_EACH (Copy, copy, setting->sides[side])
        is_branch = is_branch || (copy->value != NULL && has_parts (copy->value));
    }

  if (is_branch)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new ();
      g_autoptr (GHashTable) parts = split (setting, names);

      LKS_FOR_EACH_POINTER (char, key, names)
        {
          g_auto (Setting) part = *(Setting *) g_hash_table_lookup (parts, key);

          add_setting (node, key, &part);
        }
      return;
    }

  LKS_FOR_EACH_SIDE (side)
    {
      node->texts[side] = format_value (node->values[side], setting, TRUE);
      node->holders[side] = list_holders (setting, side, TRUE);
    }
  if (node->status == LKS_STATUS_SAME && has_changed (setting))
    node->status = LKS_STATUS_CHANGED;

  /* Else 1 would become 1 where it became "1". */
  if (node->status == LKS_STATUS_CHANGED && !setting->is_secret &&
      strcmp (node->texts[0], node->texts[1]) == 0 &&
      (node->values[0]->style == LKS_TREE_PLAIN) != (node->values[1]->style == LKS_TREE_PLAIN) &&
      node->values[0]->kind == LKS_TREE_SCALAR)
    {
      char **quoted = &node->texts[node->values[0]->style == LKS_TREE_PLAIN];
      g_autofree char *bare = *quoted;

      *quoted = g_strdup_printf ("\"%s\"", bare);
    }
}

static int
compare_copies (gconstpointer a, gconstpointer b)
{
  const LksSettings *x = ((const Copy *) a)->origin, *y = ((const Copy *) b)->origin;

  return x->rank != y->rank ? LKS_COMPARE (x->rank, y->rank) : strcmp (x->file, y->file);
}

static void
free_setting (gpointer setting)
{
  setting_clear (setting);
  g_free (setting);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (a, b);
}

/* Settings that could not be read are unknown, and not removed. */
static gboolean
is_unknown_in (const LksRun *run, const char *file)
{
  const LksInventoryItem *item = run != NULL ? lks_inventory_find (run->inventory, file) : NULL;

  return item != NULL && item->use == LKS_USE_UNREADABLE;
}

/* Either run may be NULL. */
void
lks_settings_diff_add (LksConfigNode *root, const LksRun *const runs[LKS_N_SIDES])
{
  g_autoptr (GHashTable) sources =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_setting);
  g_autoptr (GRegex) stamp = g_regex_new ("[0-9]{14,}", G_REGEX_RAW, 0, NULL);
  g_autoptr (GList) names = NULL;
  const char *only_name = NULL;
  LksConfigNode *branch;

  LKS_FOR_EACH_SIDE (side)
    for (guint i = 0; runs[side] != NULL && i < runs[side]->settings->len; i++)
      {
        const LksSettings *settings = runs[side]->settings->pdata[i];
        const char *file =
            runs[side]->is_single_file && only_name != NULL ? only_name : settings->source;

        /* A file that is named after the second in which it was written is the same file. */
        g_autofree char *name = g_regex_replace_literal (stamp, file, -1, 0, "*", 0, NULL);
        Setting *source = g_hash_table_lookup (sources, name);

        if (is_unknown_in (runs[LKS_OTHER_SIDE (side)], settings->file))
          continue;

        /* Two files given by themselves are a pair, whatever their names. */
        if (runs[side]->is_single_file)
          only_name = file;
        if (source == NULL)
          {
            source = g_new0 (Setting, 1);
            LKS_FOR_EACH_SIDE (other)
              source->sides[other] = lks_array_new (sizeof (Copy));
            g_hash_table_insert (sources, g_steal_pointer (&name), source);
          }
        *(Copy *) lks_array_grow (source->sides[side]) = (Copy){ settings, settings->values };
      }

  names = g_list_sort (g_hash_table_get_keys (sources), compare_names);
  branch = names != NULL ? lks_config_node_new_heading (root, LKS_CONFIG_BRANCH, "settings",
                                                        LKS_HEADING_SETTINGS)
                         : NULL;
  for (const GList *name = names; name != NULL; name = name->next)
    {
      Setting *source = g_hash_table_lookup (sources, name->data);

      LKS_FOR_EACH_SIDE (side)
        g_array_sort (source->sides[side], compare_copies);
      add_setting (branch, name->data, source);
    }
}
