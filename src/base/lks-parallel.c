/* SPDX-License-Identifier: MIT */

#include "base/lks-parallel.h"

typedef struct
{
  guint n_jobs;
  LksJobFunc job; /* or the next two */
  LksMapFunc map;
  LksMergeFunc merge;
  gpointer user_data;
  GCancellable *cancellable;
  int next;
  int n_workers;

  GMutex lock;
  gpointer *results; /* that wait for those before them */
  guint n_merged;
} Queue;

static void
hand_in (Queue *queue, guint index, gpointer result)
{
  g_mutex_lock (&queue->lock);
  for (queue->results[index] = result; queue->results[queue->n_merged] != NULL; queue->n_merged++)
    queue->merge (queue->n_merged, queue->results[queue->n_merged], queue->user_data);
  g_mutex_unlock (&queue->lock);
}

static gpointer
work (gpointer data)
{
  Queue *queue = data;
  guint worker = g_atomic_int_add (&queue->n_workers, 1);

  while (!g_cancellable_is_cancelled (queue->cancellable))
    {
      guint index = g_atomic_int_add (&queue->next, 1);

      if (index >= queue->n_jobs)
        break;
      if (queue->job != NULL)
        queue->job (index, queue->user_data);
      else
        hand_in (queue, index, queue->map (index, worker, queue->user_data));
    }
  return NULL;
}

static void
run (Queue *queue)
{
  guint n_workers = MIN (queue->n_jobs, MIN (g_get_num_processors (), LKS_MAX_WORKERS));
  GThread *threads[LKS_MAX_WORKERS] = { NULL };

  /* A thread that cannot be made only means fewer workers. */
  for (guint i = 1; i < n_workers; i++)
    threads[i] = g_thread_try_new ("lks-worker", work, queue, NULL);
  work (queue);
  for (guint i = 1; i < n_workers; i++)
    if (threads[i] != NULL)
      g_thread_join (threads[i]);
}

/* Blocks until every job has run. Once cancelled, jobs that have not started are left out. */
void
lks_parallel_for (guint n_jobs, LksJobFunc job, gpointer user_data, GCancellable *cancellable)
{
  run (
      &(Queue){ .n_jobs = n_jobs, .job = job, .user_data = user_data, .cancellable = cancellable });
}

/* Likewise. @merge takes the result of each job, which is not NULL, one at a time and in order, so
 * that the outcome does not depend on the number of cores. */
void
lks_parallel_reduce (guint n_jobs,
                     LksMapFunc map,
                     LksMergeFunc merge,
                     gpointer user_data,
                     GCancellable *cancellable)
{
  g_autofree gpointer *results = g_new0 (gpointer, n_jobs + 1);
  Queue queue = { .n_jobs = n_jobs,
                  .map = map,
                  .merge = merge,
                  .user_data = user_data,
                  .cancellable = cancellable,
                  .results = results };

  g_mutex_init (&queue.lock);
  run (&queue);
  g_mutex_clear (&queue.lock);
}
