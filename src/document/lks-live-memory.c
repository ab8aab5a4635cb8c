/* SPDX-License-Identifier: MIT */

#include "document/lks-live-memory.h"

#include "document/lks-list.h"

static void
find (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  LksLiveMemory *self = data;

  if (g_task_return_error_if_cancelled (task))
    return;
  self->root = lks_owner_tree_new (&self->pair->pairing, self->times, self->grouping);
  g_task_return_boolean (task, TRUE);
}

/* @question has no root. */
void
lks_live_memory_find_async (const LksLiveMemory *question,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  LksLiveMemory *self = g_atomic_rc_box_new (LksLiveMemory);

  *self = *question;
  lks_memory_diff_ref (self->diff);
  g_task_set_task_data (task, self, (GDestroyNotify) lks_live_memory_unref);
  g_task_run_in_thread (task, find);
}

/* NULL if it was cancelled. */
LksLiveMemory *
lks_live_memory_find_finish (GAsyncResult *result)
{
  return g_task_propagate_boolean (G_TASK (result), NULL)
             ? lks_live_memory_ref (g_task_get_task_data (G_TASK (result)))
             : NULL;
}

LksLiveMemory *
lks_live_memory_ref (LksLiveMemory *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
live_memory_clear (gpointer data)
{
  LksLiveMemory *self = data;

  g_clear_pointer (&self->root, lks_owner_free);
  lks_memory_diff_unref (self->diff);
}

void
lks_live_memory_unref (LksLiveMemory *self)
{
  g_atomic_rc_box_release_full (self, live_memory_clear);
}

/* Returns LksItems that point at the children of @parent and are owned by @self, or NULL if there
 * are none. */
GListModel *
lks_live_memory_list_owners (LksLiveMemory *self, const LksOwner *parent, gboolean changes_only)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  LksList *list;

  LKS_FOR_EACH_POINTER (LksOwner, child, parent->children)
    if (!changes_only || child->holds_change)
      g_ptr_array_add (shown, child);
  if (shown->len == 0)
    return NULL;
  list = lks_list_new ();
  lks_list_set_pointers (list, shown, lks_live_memory_ref (self),
                         (GDestroyNotify) lks_live_memory_unref);
  return G_LIST_MODEL (list);
}
