/* SPDX-License-Identifier: MIT */

#include "base/lks-parallel.h"

/* Each worker holds buffers of its own, and login nodes are shared. */
#define MAX_WORKERS 16

typedef struct
{
  guint n_jobs;
  LksJobFunc job;
  gpointer user_data;
  GCancellable *cancellable;
  int next;
} Queue;

static gpointer
work (gpointer data)
{
  Queue *queue = data;

  while (!g_cancellable_is_cancelled (queue->cancellable))
    {
      guint index = g_atomic_int_add (&queue->next, 1);

      if (index >= queue->n_jobs)
        break;
      queue->job (index, queue->user_data);
    }
  return NULL;
}

/* Blocks until every job has run. Once cancelled, jobs that have not started are left out. */
void
lks_parallel_for (guint n_jobs, LksJobFunc job, gpointer user_data, GCancellable *cancellable)
{
  Queue queue = { n_jobs, job, user_data, cancellable, 0 };
  guint n_workers = MIN (n_jobs, MIN (g_get_num_processors (), MAX_WORKERS));
  GThread *threads[MAX_WORKERS] = { NULL };

  /* A thread that cannot be made only means fewer workers. */
  for (guint i = 1; i < n_workers; i++)
    threads[i] = g_thread_try_new ("lks-worker", work, &queue, NULL);
  work (&queue);
  for (guint i = 1; i < n_workers; i++)
    if (threads[i] != NULL)
      g_thread_join (threads[i]);
}
