/* SPDX-License-Identifier: MIT */

#include "document/lks-graph-browser.h"

#include "compare/graphs/lks-graph-passes.h"
#include "compare/step-graph/lks-step-graph.h"

struct _LksGraphBrowser
{
  GObject parent_instance;
  LksList *pairs;
  GCancellable *cancellable;
};

/* The graph of a step, the passes of a run, or else two graphs. */
typedef struct
{
  LksDiff *diff;
  LksQueryReport *report;
  gboolean of_kernels;
  const LksRun *run;
  const LksGraph *graphs[LKS_N_SIDES];
} Job;

G_DEFINE_FINAL_TYPE (LksGraphBrowser, lks_graph_browser, G_TYPE_OBJECT)

static void
cancel (LksGraphBrowser *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
lks_graph_browser_dispose (GObject *object)
{
  LksGraphBrowser *self = LKS_GRAPH_BROWSER (object);

  cancel (self);
  g_clear_object (&self->pairs);

  G_OBJECT_CLASS (lks_graph_browser_parent_class)->dispose (object);
}

static void
lks_graph_browser_class_init (LksGraphBrowserClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lks_graph_browser_dispose;
}

static void
lks_graph_browser_init (LksGraphBrowser *self)
{
  self->pairs = lks_list_new ();
}

LksGraphBrowser *
lks_graph_browser_new (void)
{
  return g_object_new (LKS_TYPE_GRAPH_BROWSER, NULL);
}

/* LksItems that point at LksGraphPairs and are owned by an LksDiff. */
GListModel *
lks_graph_browser_get_pairs (LksGraphBrowser *self)
{
  return G_LIST_MODEL (self->pairs);
}

static void
job_free (gpointer data)
{
  g_clear_pointer (&((Job *) data)->report, lks_query_report_unref);
  lks_diff_unref (((Job *) data)->diff);
  g_free (data);
}

static void
compare_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GPtrArray *pairs;

  if (job->report != NULL)
    {
      LksGraphPair *pair = lks_step_graph_new (job->report->time, job->report->findings,
                                               job->of_kernels, cancellable);

      pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_graph_pair_free);
      if (pair != NULL)
        g_ptr_array_add (pairs, pair);
    }
  else if (job->run != NULL)
    pairs = lks_graph_passes_new (job->run, cancellable);
  else
    {
      LksGraphPair *pair =
          lks_graph_pair_new (job->graphs[LKS_BASELINE], job->graphs[LKS_CANDIDATE]);

      pair->diff =
          lks_graph_diff_new (job->graphs[LKS_BASELINE], job->graphs[LKS_CANDIDATE], cancellable);
      pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_graph_pair_free);
      g_ptr_array_add (pairs, pair);
    }
  g_task_return_pointer (task, pairs, (GDestroyNotify) g_ptr_array_unref);
}

static void
publish (LksGraphBrowser *self, GPtrArray *pairs, LksDiff *diff)
{
  lks_list_set_pointers (self->pairs, pairs, lks_diff_ref (diff), (GDestroyNotify) lks_diff_unref);
}

static void
on_compared (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GPtrArray) pairs = g_task_propagate_pointer (G_TASK (result), NULL);

  if (pairs != NULL)
    publish (data, pairs, ((Job *) g_task_get_task_data (G_TASK (result)))->diff);
}

static void
start_job (LksGraphBrowser *self, Job job)
{
  g_autoptr (GTask) task = NULL;

  cancel (self);
  lks_list_clear (self->pairs);
  lks_diff_ref (job.diff);

  self->cancellable = g_cancellable_new ();
  task = g_task_new (NULL, self->cancellable, on_compared, self);
  g_task_set_source_tag (task, start_job);
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, compare_in_thread);
}

/* The two runs, pass for pass. */
void
lks_graph_browser_show_runs (LksGraphBrowser *self, LksDiff *diff)
{
  cancel (self);
  publish (self, diff->graphs, diff);
}

/* One run, each pass against its neighbours. The list is empty until that is done. */
void
lks_graph_browser_show_passes (LksGraphBrowser *self, LksDiff *diff, LksSide side)
{
  g_return_if_fail (diff->runs[side] != NULL);

  start_job (self, (Job){ .diff = diff, .run = diff->runs[side] });
}

/* Any two graphs of @diff's runs. */
void
lks_graph_browser_show_two (LksGraphBrowser *self,
                            LksDiff *diff,
                            const LksGraph *first,
                            const LksGraph *second)
{
  start_job (self, (Job){ .diff = diff, .graphs = { first, second } });
}

/* A typical step of each run. The list is empty until that is done. */
void
lks_graph_browser_show_step (LksGraphBrowser *self,
                             LksDiff *diff,
                             LksQueryReport *report,
                             gboolean of_kernels)
{
  start_job (
      self,
      (Job){ .diff = diff, .report = lks_query_report_ref (report), .of_kernels = of_kernels });
}
