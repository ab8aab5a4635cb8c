/* SPDX-License-Identifier: MIT */

#include "document/lks-table-model.h"

/* Owned by its task, which the rows keep alive. */
typedef struct
{
  LksQueryReport *report;
  LksTableFunc make;
  LksSortOrder order;
  LksTable *table;
  guint32 used_fields;
} Job;

struct _LksTableModel
{
  GObject parent_instance;
  LksList *rows;
  GCancellable *cancellable;
  GTask *done;
};

static guint changed_signal;
static guint rewritten_signal;

G_DEFINE_FINAL_TYPE (LksTableModel, lks_table_model, G_TYPE_OBJECT)

/* The table that is being made will not come. */
void
lks_table_model_cancel (LksTableModel *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
lks_table_model_dispose (GObject *object)
{
  LksTableModel *self = LKS_TABLE_MODEL (object);

  lks_table_model_cancel (self);
  g_clear_object (&self->rows);
  g_clear_object (&self->done);

  G_OBJECT_CLASS (lks_table_model_parent_class)->dispose (object);
}

static void
lks_table_model_class_init (LksTableModelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lks_table_model_dispose;

  changed_signal = g_signal_new ("changed", LKS_TYPE_TABLE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  /* The items are the same, and stand for other rows: a view need not make its widgets again. */
  rewritten_signal = g_signal_new ("rewritten", LKS_TYPE_TABLE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
lks_table_model_init (LksTableModel *self)
{
  self->rows = lks_list_new ();
}

LksTableModel *
lks_table_model_new (void)
{
  return g_object_new (LKS_TYPE_TABLE_MODEL, NULL);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->table, lks_table_free);
  lks_query_report_unref (job->report);
  g_free (job);
}

static void
make_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->table = job->make (job->report);
  job->used_fields = lks_table_find_used_fields (job->table);
  if (job->order.field != LKS_NONE)
    lks_table_reorder (job->table, job->order.field, job->order.part, job->order.descending);
  g_task_return_boolean (task, TRUE);
}

static gboolean
can_keep_items (LksTableModel *self, const Job *job)
{
  const Job *shown = self->done != NULL ? g_task_get_task_data (self->done) : NULL;

  return g_list_model_get_n_items (G_LIST_MODEL (self->rows)) > 0 && shown != NULL &&
         shown->make == job->make && shown->table->fields == job->table->fields &&
         shown->used_fields == job->used_fields &&
         shown->table->records->len == job->table->records->len;
}

static void
release_in_thread (GTask *task, gpointer source, gpointer done, GCancellable *cancellable)
{
  g_object_unref (done);
  g_task_return_boolean (task, TRUE);
}

/* Freeing a million rows takes long enough to be felt. */
static void
release (GTask *done)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (task, done, NULL);
  g_task_run_in_thread (task, release_in_thread);
}

static void
on_made (GObject *source, GAsyncResult *result, gpointer data)
{
  LksTableModel *self = data;
  const Job *job = g_task_get_task_data (G_TASK (result));
  GTask *earlier;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;

  /* Views point into the earlier table until they have heard. */
  earlier = self->done;
  if (can_keep_items (self, job))
    {
      self->done = g_object_ref (G_TASK (result));
      lks_list_replace_owner (self->rows, g_object_ref (result));
      g_signal_emit (self, rewritten_signal, 0);
      release (earlier);
      return;
    }

  /* Views make their columns while there are no rows to fill them. */
  lks_list_clear (self->rows);
  self->done = g_object_ref (G_TASK (result));
  g_signal_emit (self, changed_signal, 0);
  lks_list_set_indexes (self->rows, NULL, job->table->records->len, g_object_ref (result),
                        g_object_unref);
  if (earlier != NULL)
    release (earlier);
}

void
lks_table_model_load (LksTableModel *self,
                      LksQueryReport *report,
                      LksTableFunc make,
                      LksSortOrder order)
{
  g_autoptr (GTask) task = NULL;
  Job job = { .report = lks_query_report_ref (report), .make = make, .order = order };

  lks_table_model_cancel (self);
  self->cancellable = g_cancellable_new ();
  task = g_task_new (NULL, self->cancellable, on_made, self);
  g_task_set_source_tag (task, lks_table_model_load);
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, make_in_thread);
}

/* NULL at first, and valid until the next ::changed or ::rewritten. */
const LksTable *
lks_table_model_get_table (LksTableModel *self)
{
  return self->done != NULL ? ((Job *) g_task_get_task_data (self->done))->table : NULL;
}

/* See lks_table_find_used_fields(). */
guint32
lks_table_model_get_used_fields (LksTableModel *self)
{
  return ((Job *) g_task_get_task_data (self->done))->used_fields;
}

GListModel *
lks_table_model_get_rows (LksTableModel *self)
{
  return G_LIST_MODEL (self->rows);
}

/* Returns the table that the row is of. */
const LksTable *
lks_table_item_get_row (LksItem *item, LksRow *row)
{
  const Job *job = g_task_get_task_data (lks_item_get_owner (item));

  lks_table_get_row (job->table, lks_item_get_index (item), row);
  return job->table;
}
