/* SPDX-License-Identifier: MIT */

#include "document/lks-call-folder.h"

#include "document/lks-list.h"

typedef struct
{
  LksQueryReport *report;
  LksCallOptions options;
} Question;

static void
question_free (gpointer data)
{
  lks_query_report_unref (((Question *) data)->report);
  g_free (data);
}

static void
fold (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;

  if (!g_task_return_error_if_cancelled (task))
    g_task_return_pointer (task, lks_call_tree_new (question->report, question->options),
                           (GDestroyNotify) lks_call_tree_unref);
}

void
lks_fold_calls_async (LksQueryReport *report,
                      LksCallOptions options,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Question question = { lks_query_report_ref (report), options };

  g_task_set_task_data (task, g_memdup2 (&question, sizeof question), question_free);
  g_task_run_in_thread (task, fold);
}

/* NULL if it was cancelled. */
LksCallTree *
lks_fold_calls_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

/* Returns LksItems that point at nodes and are owned by @tree, or NULL if there are none. */
GListModel *
lks_call_tree_list_children (LksCallTree *tree, const LksCallNode *parent)
{
  g_autoptr (GPtrArray) children = NULL;
  LksList *list;

  if (parent->children->len == 0)
    return NULL;
  children = g_ptr_array_new ();
  g_ptr_array_extend (children, parent->children, NULL, NULL);
  list = lks_list_new ();
  lks_list_set_pointers (list, children, lks_call_tree_ref (tree),
                         (GDestroyNotify) lks_call_tree_unref);
  return G_LIST_MODEL (list);
}
