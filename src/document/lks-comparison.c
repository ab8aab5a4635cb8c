/* SPDX-License-Identifier: MIT */

#include "document/lks-comparison.h"

#include "document/lks-order.h"

/* What takes less than this is not worth showing in parts. */
#define EARLY_RESULTS_DELAY_MS 400

struct _LksComparison
{
  GObject parent_instance;

  LksProfile *profiles[LKS_N_SIDES];
  LksSelection *selection;
  gboolean order_by_time;
  gboolean shows_early;
  guint early_source;

  gboolean busy;
  GCancellable *cancellable; /* of the job that is running */
  LksResults *results;
  GError *query_error;
  LksList *problems;
};

/* Goes to a worker with its inputs, and comes back with its results. */
typedef struct
{
  LksRun *runs[LKS_N_SIDES];
  LksQuery *query;
  gboolean defers_files;
  LksResults *results; /* at first, the earlier ones */
  GError *query_error;
} Job;

enum
{
  PROP_BASELINE = 1,
  PROP_CANDIDATE,
  PROP_SELECTION,
  PROP_BUSY,
  PROP_PROBLEMS,
  N_PROPS
};

enum
{
  SIGNAL_CHANGED,
  SIGNAL_REPORT_CHANGED,
  SIGNAL_ORDERED,
  N_SIGNALS
};

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LksComparison, lks_comparison, G_TYPE_OBJECT)

static void
job_free (gpointer data)
{
  Job *job = data;

  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&job->runs[side], lks_run_unref);
  g_clear_pointer (&job->results, lks_results_unref);
  g_clear_error (&job->query_error);
  lks_query_free (job->query);
  g_free (job);
}

static void
compare_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (LksResults) earlier = g_steal_pointer (&job->results);

  job->results = lks_results_new (job->runs, job->query, earlier, job->defers_files, cancellable,
                                  &job->query_error);
  g_task_return_boolean (task, TRUE);
}

static void
set_busy (LksComparison *self, gboolean busy)
{
  if (self->busy == busy)
    return;

  self->busy = busy;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

static void start_job (LksComparison *self, gboolean defers_files);

static gboolean
is_loading (LksComparison *self)
{
  LKS_FOR_EACH_SIDE (side)
    if (self->profiles[side] != NULL &&
        lks_profile_get_state (self->profiles[side]) == LKS_PROFILE_LOADING)
      return TRUE;
  return FALSE;
}

static void
take_results (LksComparison *self, LksResults *results)
{
  g_autoptr (LksResults) old = g_steal_pointer (&self->results);

  self->results = lks_results_ref (results);
  if (old == NULL || old->report == NULL || results->report == NULL ||
      old->report->diff != results->report->diff)
    {
      lks_selection_set_pair (self->selection, LKS_NONE);
      lks_selection_set_work (self->selection,
                              (LksWork){ LKS_NONE, lks_selection_get_work (self->selection).name });
    }
  lks_list_set_pointers (self->problems, results->problems, lks_results_ref (results),
                         (GDestroyNotify) lks_results_unref);
  if (old == NULL || old->diff != results->diff)
    g_signal_emit (self, signals[SIGNAL_CHANGED], 0);
}

static void
on_compared (GObject *source, GAsyncResult *result, gpointer data)
{
  LksComparison *self = data;
  Job *job = g_task_get_task_data (G_TASK (result));

  /* A job is cancelled when another overtakes it, and before the comparison goes away. */
  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  g_clear_object (&self->cancellable);
  g_clear_error (&self->query_error);
  self->query_error = g_steal_pointer (&job->query_error);

  /* A query that cannot be answered leaves the last answer about the same runs in place. */
  if (job->results->report != NULL || !lks_results_are_of (self->results, job->runs))
    take_results (self, job->results);
  g_signal_emit (self, signals[SIGNAL_REPORT_CHANGED], 0);
  if (self->cancellable == NULL && !is_loading (self) && job->results->divergence != NULL &&
      job->results->divergence->lacks_files)
    start_job (self, FALSE);
  set_busy (self, self->cancellable != NULL || is_loading (self));
}

static LksRun *
get_run (LksComparison *self, LksSide side)
{
  return self->profiles[side] != NULL ? lks_profile_get_run (self->profiles[side]) : NULL;
}

static void
start_job (LksComparison *self, gboolean defers_files)
{
  g_autoptr (GTask) task = NULL;
  Job *job = g_new0 (Job, 1);

  LKS_FOR_EACH_SIDE (side)
    job->runs[side] = get_run (self, side) != NULL ? lks_run_ref (get_run (self, side)) : NULL;
  job->results =
      lks_results_are_of (self->results, job->runs) ? lks_results_ref (self->results) : NULL;
  job->query = lks_query_copy (lks_selection_get_query (self->selection));
  job->defers_files = defers_files;

  self->cancellable = g_cancellable_new ();
  task = g_task_new (NULL, self->cancellable, on_compared, self);
  g_task_set_source_tag (task, start_job);
  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, compare_in_thread);
}

static void
on_early_results_due (gpointer data)
{
  LksComparison *self = data;

  self->early_source = 0;
  start_job (self, FALSE);
}

/* Whether there is something to look at while logs and recordings are being compared. */
static gboolean
has_files_and_more (LksComparison *self)
{
  const LksRun *run = get_run (self, LKS_CANDIDATE);

  return run != NULL && run->recordings->len > 0 &&
         run->ranks->len + run->graphs->len + run->panels->len > 0;
}

/* Returns whether the sides were swapped. */
static gboolean
put_in_order (LksComparison *self)
{
  LksOrder order = lks_order_find (self->profiles);

  self->order_by_time = FALSE;
  if (order.is_reversed)
    lks_comparison_swap (self);
  g_signal_emit (self, signals[SIGNAL_ORDERED], 0, (int) order.reason);
  return order.is_reversed;
}

/* Returns whether a side has to be read again, since other files are to be passed over. */
static gboolean
reopen_for_rules (LksComparison *self)
{
  LKS_FOR_EACH_SIDE (side)
    if (self->profiles[side] != NULL &&
        !lks_rules_choose_same_files (lks_profile_get_rules (self->profiles[side]),
                                      &lks_selection_get_query (self->selection)->rules))
      {
        lks_comparison_open (self, side, lks_profile_get_path (self->profiles[side]));
        return TRUE;
      }
  return FALSE;
}

static void
update (LksComparison *self)
{
  if (reopen_for_rules (self))
    return;
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  set_busy (self, TRUE);
  g_clear_handle_id (&self->early_source, g_source_remove);
  if (is_loading (self))
    {
      /* One side can be looked at while the other is read, unless an earlier comparison still is.
       */
      if (self->shows_early &&
          (get_run (self, LKS_BASELINE) != NULL || get_run (self, LKS_CANDIDATE) != NULL) &&
          (self->results == NULL || !lks_diff_has_both_sides (self->results->diff)))
        self->early_source =
            g_timeout_add_once (EARLY_RESULTS_DELAY_MS, on_early_results_due, self);
      return;
    }

  if (!self->order_by_time || !put_in_order (self))
    start_job (self, self->shows_early && has_files_and_more (self));
}

static void
lks_comparison_dispose (GObject *object)
{
  LksComparison *self = LKS_COMPARISON (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  LKS_FOR_EACH_SIDE (side)
    g_clear_object (&self->profiles[side]);
  g_clear_object (&self->selection);
  g_clear_object (&self->problems);
  g_clear_handle_id (&self->early_source, g_source_remove);
  g_clear_pointer (&self->results, lks_results_unref);
  g_clear_error (&self->query_error);

  G_OBJECT_CLASS (lks_comparison_parent_class)->dispose (object);
}

static void
lks_comparison_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  LksComparison *self = LKS_COMPARISON (object);

  switch (id)
    {
    case PROP_BASELINE:
    case PROP_CANDIDATE:
      g_value_set_object (value, self->profiles[id - PROP_BASELINE]);
      break;
    case PROP_SELECTION:
      g_value_set_object (value, self->selection);
      break;
    case PROP_BUSY:
      g_value_set_boolean (value, self->busy);
      break;
    case PROP_PROBLEMS:
      g_value_set_object (value, self->problems);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
lks_comparison_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_BASELINE || id == PROP_CANDIDATE)
    lks_comparison_set_profile (LKS_COMPARISON (object), id - PROP_BASELINE,
                                g_value_get_object (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
lks_comparison_class_init (LksComparisonClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags read_only = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GParamFlags writable = read_only | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY;

  object_class->dispose = lks_comparison_dispose;
  object_class->get_property = lks_comparison_get_property;
  object_class->set_property = lks_comparison_set_property;

  properties[PROP_BASELINE] =
      g_param_spec_object ("baseline", NULL, NULL, LKS_TYPE_PROFILE, writable);
  properties[PROP_CANDIDATE] =
      g_param_spec_object ("candidate", NULL, NULL, LKS_TYPE_PROFILE, writable);
  properties[PROP_SELECTION] =
      g_param_spec_object ("selection", NULL, NULL, LKS_TYPE_SELECTION, read_only);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, read_only);
  properties[PROP_PROBLEMS] =
      g_param_spec_object ("problems", NULL, NULL, G_TYPE_LIST_MODEL, read_only);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  signals[SIGNAL_CHANGED] = g_signal_new ("changed", LKS_TYPE_COMPARISON, G_SIGNAL_RUN_LAST, 0,
                                          NULL, NULL, NULL, G_TYPE_NONE, 0);
  /* With the LksOrderReason by which two sides that came together have been placed. */
  signals[SIGNAL_ORDERED] = g_signal_new ("ordered", LKS_TYPE_COMPARISON, G_SIGNAL_RUN_LAST, 0,
                                          NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_INT);
  signals[SIGNAL_REPORT_CHANGED] =
      g_signal_new ("report-changed", LKS_TYPE_COMPARISON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 0);
}

static void
lks_comparison_init (LksComparison *self)
{
  self->selection = lks_selection_new ();
  self->problems = lks_list_new ();
  g_signal_connect_object (self->selection, "notify::query", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}

LksComparison *
lks_comparison_new (void)
{
  return g_object_new (LKS_TYPE_COMPARISON, NULL);
}

LksProfile *
lks_comparison_get_profile (LksComparison *self, LksSide side)
{
  return self->profiles[side];
}

/* Steps, groups and collectives that were chosen may not exist in other runs. */
static void
sides_changed (LksComparison *self)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  LksAlignment alignment = lks_selection_get_query (self->selection)->alignment;

  self->order_by_time = FALSE;
  query->alignment = alignment != LKS_ALIGN_COLLECTIVE ? alignment : LKS_ALIGN_FIT;
  query->noise = lks_selection_get_query (self->selection)->noise;
  lks_rules_copy (&query->rules, &lks_selection_get_query (self->selection)->rules);
  lks_metric_query_copy (&query->metrics, &lks_selection_get_query (self->selection)->metrics);
  g_clear_pointer (&query->metrics.kernel, g_free);
  lks_selection_set_query (self->selection, query);
  update (self);
}

/* The other side is not read again. */
void
lks_comparison_set_profile (LksComparison *self, LksSide side, LksProfile *profile)
{
  g_return_if_fail (LKS_IS_COMPARISON (self));
  g_return_if_fail (profile == NULL || LKS_IS_PROFILE (profile));

  if (self->profiles[side] == profile)
    return;

  if (self->profiles[side] != NULL && self->profiles[side] != self->profiles[LKS_OTHER_SIDE (side)])
    g_signal_handlers_disconnect_by_data (self->profiles[side], self);
  g_set_object (&self->profiles[side], profile);
  if (profile != NULL)
    g_signal_connect_object (profile, "notify::state", G_CALLBACK (update), self,
                             G_CONNECT_SWAPPED);

  sides_changed (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BASELINE + side]);
}

void
lks_comparison_open (LksComparison *self, LksSide side, const char *path)
{
  g_autoptr (LksProfile) profile =
      lks_profile_new_by_rules (path, &lks_selection_get_query (self->selection)->rules);

  lks_comparison_set_profile (self, side, profile);
}

/* The earlier capture becomes the baseline: see lks_order_find(). */
void
lks_comparison_open_unordered (LksComparison *self, const char *one, const char *other)
{
  gboolean is_in_order = !lks_order_guess (one, other).is_reversed;

  lks_comparison_open (self, LKS_BASELINE, is_in_order ? one : other);
  lks_comparison_open (self, LKS_CANDIDATE, is_in_order ? other : one);
  self->order_by_time = TRUE;
}

/* For a viewer: from now on, results come in parts while "busy" is still set. */
void
lks_comparison_show_early (LksComparison *self)
{
  self->shows_early = TRUE;
}

/* Neither side is read again. */
void
lks_comparison_swap (LksComparison *self)
{
  LksProfile *baseline;

  g_return_if_fail (LKS_IS_COMPARISON (self));

  baseline = self->profiles[LKS_BASELINE];
  self->profiles[LKS_BASELINE] = self->profiles[LKS_CANDIDATE];
  self->profiles[LKS_CANDIDATE] = baseline;

  sides_changed (self);
  LKS_FOR_EACH_SIDE (side)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BASELINE + side]);
}

void
lks_comparison_reload (LksComparison *self)
{
  LKS_FOR_EACH_SIDE (side)
    if (self->profiles[side] != NULL)
      lks_comparison_open (self, side, lks_profile_get_path (self->profiles[side]));
}

gboolean
lks_comparison_get_busy (LksComparison *self)
{
  return self->busy;
}

/* Runs the default main context until the results are up to date. */
void
lks_comparison_wait (LksComparison *self)
{
  while (self->busy)
    g_main_context_iteration (NULL, TRUE);
}

LksSelection *
lks_comparison_get_selection (LksComparison *self)
{
  return self->selection;
}

/* NULL until the first comparison is done, like its parts below. */
LksResults *
lks_comparison_get_results (LksComparison *self)
{
  return self->results;
}

LksDiff *
lks_comparison_get_diff (LksComparison *self)
{
  return self->results != NULL ? self->results->diff : NULL;
}

/* NULL if neither side has any rank. */
LksQueryReport *
lks_comparison_get_report (LksComparison *self)
{
  return self->results != NULL ? lks_results_get_ranks (self->results) : NULL;
}

LksDivergence *
lks_comparison_get_divergence (LksComparison *self)
{
  return self->results != NULL ? self->results->divergence : NULL;
}

/* Why the present query could not be answered, or NULL. */
const GError *
lks_comparison_get_query_error (LksComparison *self)
{
  return self->query_error;
}

/* LksItems that point at LksSidedProblems. */
GListModel *
lks_comparison_get_problems (LksComparison *self)
{
  return G_LIST_MODEL (self->problems);
}
