/* SPDX-License-Identifier: MIT */

#include "model/lks-inventory.h"

static const char *const use_names[LKS_N_USES] = {
  "records",    "graph",      "trace",       "config",      "unreadable", "byproduct",
  "checkpoint", "core-dump",  "bytecode",    "tensorboard", "wandb",      "unread-profile",
  "excluded",   "not-needed", "earlier-run", "restated",
};

static void
item_free (gpointer data)
{
  g_free (((LksInventoryItem *) data)->file);
  g_free (data);
}

LksInventory *
lks_inventory_new (void)
{
  LksInventory *self = g_new (LksInventory, 1);

  *self = (LksInventory){ g_ptr_array_new_with_free_func (item_free),
                          g_hash_table_new (g_str_hash, g_str_equal), LKS_UNKNOWN };
  return self;
}

void
lks_inventory_free (LksInventory *self)
{
  g_hash_table_unref (self->by_file);
  g_ptr_array_unref (self->items);
  g_free (self);
}

/* A file that is listed already stays as it is. */
void
lks_inventory_add (LksInventory *self, const char *file, guint64 size, LksUse use, LksTopics topics)
{
  g_autofree char *valid = g_utf8_make_valid (file, -1);
  LksInventoryItem *item;

  if (g_hash_table_contains (self->by_file, valid))
    return;
  item = g_new (LksInventoryItem, 1);
  *item = (LksInventoryItem){ g_steal_pointer (&valid), size, use, topics };
  g_ptr_array_add (self->items, item);
  g_hash_table_insert (self->by_file, item->file, item);
}

/* NULL if @file is NULL or not listed. */
const LksInventoryItem *
lks_inventory_find (const LksInventory *self, const char *file)
{
  return file != NULL ? g_hash_table_lookup (self->by_file, file) : NULL;
}

guint
lks_inventory_count (const LksInventory *self, LksUse use)
{
  guint n_files = 0;

  LKS_FOR_EACH_POINTER (LksInventoryItem, item, self->items)
    n_files += item->use == use;
  return n_files;
}

guint
lks_inventory_count_passed_over (const LksInventory *self)
{
  guint n_files = 0;

  LKS_FOR_EACH_POINTER (LksInventoryItem, item, self->items)
    n_files += lks_use_is_passed_over (item->use);
  return n_files;
}

const char *
lks_use_to_string (LksUse use)
{
  return use_names[use];
}

/* LKS_N_USES for any other name. */
LksUse
lks_use_from_string (const char *name)
{
  LksUse use = 0;

  while (use < LKS_N_USES && strcmp (name, use_names[use]) != 0)
    use++;
  return use;
}
