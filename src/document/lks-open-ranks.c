/* SPDX-License-Identifier: MIT */

#include "document/lks-open-ranks.h"

typedef struct
{
  LksQueryReport *report;
  GArray *ranks;
  GPtrArray *earlier;
} Question;

static void
question_free (gpointer data)
{
  Question *question = data;

  lks_query_report_unref (question->report);
  g_array_unref (question->ranks);
  g_ptr_array_unref (question->earlier);
  g_free (question);
}

static const LksTracks *
find_earlier (const Question *question, guint32 rank)
{
  LKS_FOR_EACH_POINTER (LksTracks, tracks, question->earlier)
    if (tracks->rank == rank)
      return tracks;
  return NULL;
}

static void
open_ranks (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;
  GPtrArray *open = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_tracks_unref);

  LKS_FOR_EACH (guint32, rank, question->ranks)
    if (!g_cancellable_is_cancelled (cancellable))
      g_ptr_array_add (open,
                       lks_tracks_new (question->report, *rank, find_earlier (question, *rank)));
  g_task_return_pointer (task, open, (GDestroyNotify) g_ptr_array_unref);
}

/* @ranks are guint32s: pairs of ranks. @earlier are LksTracks, whose events are not read again.
 * Neither array may change afterwards. */
void
lks_open_ranks_async (LksQueryReport *report,
                      GArray *ranks,
                      GPtrArray *earlier,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Question question = { lks_query_report_ref (report), g_array_ref (ranks),
                        g_ptr_array_ref (earlier) };

  g_task_set_task_data (task, g_memdup2 (&question, sizeof question), question_free);
  g_task_run_in_thread (task, open_ranks);
}

/* Returns LksTracks, or NULL if it was cancelled. */
GPtrArray *
lks_open_ranks_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
