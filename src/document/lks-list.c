/* SPDX-License-Identifier: MIT */

#include "document/lks-list.h"

/* Items share it with the list, so one that outlives a change still points at live data. */
typedef struct
{
  GPtrArray *pointers;
  GArray *indexes;
  guint n_items;
  gpointer owner;
  GDestroyNotify release_owner;
} Contents;

struct _LksItem
{
  GObject parent_instance;
  Contents *contents;
  guint position;
};

struct _LksList
{
  GObject parent_instance;
  Contents *contents;
};

static void
contents_clear (gpointer data)
{
  Contents *contents = data;

  g_clear_pointer (&contents->pointers, g_ptr_array_unref);
  g_clear_pointer (&contents->indexes, g_array_unref);
  if (contents->release_owner != NULL && contents->owner != NULL)
    contents->release_owner (contents->owner);
}

G_DEFINE_FINAL_TYPE (LksItem, lks_item, G_TYPE_OBJECT)

static void
lks_item_finalize (GObject *object)
{
  g_rc_box_release_full (LKS_ITEM (object)->contents, contents_clear);

  G_OBJECT_CLASS (lks_item_parent_class)->finalize (object);
}

static void
lks_item_class_init (LksItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lks_item_finalize;
}

static void
lks_item_init (LksItem *self)
{
}

gpointer
lks_item_get_pointer (LksItem *self)
{
  return self->contents->pointers->pdata[self->position];
}

guint
lks_item_get_index (LksItem *self)
{
  return self->contents->indexes != NULL
             ? *LKS_AT (self->contents->indexes, guint32, self->position)
             : self->position;
}

gpointer
lks_item_get_owner (LksItem *self)
{
  return self->contents->owner;
}

static GType
lks_list_get_item_type (GListModel *model)
{
  return LKS_TYPE_ITEM;
}

static guint
lks_list_get_n_items (GListModel *model)
{
  return LKS_LIST (model)->contents->n_items;
}

static gpointer
lks_list_get_item (GListModel *model, guint position)
{
  Contents *contents = LKS_LIST (model)->contents;
  LksItem *item;

  if (position >= contents->n_items)
    return NULL;

  item = g_object_new (LKS_TYPE_ITEM, NULL);
  item->contents = g_rc_box_acquire (contents);
  item->position = position;
  return item;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = lks_list_get_item_type;
  iface->get_n_items = lks_list_get_n_items;
  iface->get_item = lks_list_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (LksList,
                               lks_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
lks_list_finalize (GObject *object)
{
  g_rc_box_release_full (LKS_LIST (object)->contents, contents_clear);

  G_OBJECT_CLASS (lks_list_parent_class)->finalize (object);
}

static void
lks_list_class_init (LksListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lks_list_finalize;
}

static void
lks_list_init (LksList *self)
{
  self->contents = g_rc_box_new0 (Contents);
}

LksList *
lks_list_new (void)
{
  return g_object_new (LKS_TYPE_LIST, NULL);
}

static void
replace_contents (LksList *self, Contents contents)
{
  Contents *old = self->contents;

  self->contents = g_rc_box_dup (sizeof contents, &contents);
  if (old->n_items > 0 || contents.n_items > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), 0, old->n_items, contents.n_items);
  g_rc_box_release_full (old, contents_clear);
}

/* Takes a reference to @pointers, and takes @owner, which keeps what they point at alive. */
void
lks_list_set_pointers (LksList *self,
                       GPtrArray *pointers,
                       gpointer owner,
                       GDestroyNotify release_owner)
{
  replace_contents (
      self, (Contents){ g_ptr_array_ref (pointers), NULL, pointers->len, owner, release_owner });
}

/* Items stand for the guint32s in @indexes or, if that is NULL, for 0 to @n_items - 1. */
void
lks_list_set_indexes (LksList *self,
                      GArray *indexes,
                      guint n_items,
                      gpointer owner,
                      GDestroyNotify release_owner)
{
  replace_contents (self, (Contents){ NULL, indexes != NULL ? g_array_ref (indexes) : NULL, n_items,
                                      owner, release_owner });
}

/* Takes @owner. The items stay, so the caller has to tell whoever shows them. */
void
lks_list_replace_owner (LksList *self, gpointer owner)
{
  self->contents->release_owner (self->contents->owner);
  self->contents->owner = owner;
}

void
lks_list_clear (LksList *self)
{
  replace_contents (self, (Contents){ 0 });
}
