/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-row-feed.h"

#include "ui/widgets/lks-widgets.h"

/* Few enough that their widgets take some milliseconds to make. */
#define ROWS_A_FRAME 3

/* Beyond these GTK makes no more widgets, so the rest can come at once. */
#define ROWS_WITH_WIDGETS 210

struct _LksRowFeed
{
  GObject parent_instance;

  GtkColumnView *view; /* weak */
  GListModel *rows;
  guint n_fed;
  guint tick;
};

static GType
lks_row_feed_get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
lks_row_feed_get_n_items (GListModel *model)
{
  return LKS_ROW_FEED (model)->n_fed;
}

static gpointer
lks_row_feed_get_item (GListModel *model, guint position)
{
  LksRowFeed *self = LKS_ROW_FEED (model);

  return position < self->n_fed ? g_list_model_get_item (self->rows, position) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = lks_row_feed_get_item_type;
  iface->get_n_items = lks_row_feed_get_n_items;
  iface->get_item = lks_row_feed_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (LksRowFeed,
                               lks_row_feed,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static guint
count_waiting (LksRowFeed *self)
{
  return self->rows != NULL ? g_list_model_get_n_items (self->rows) - self->n_fed : 0;
}

static void
splice (LksRowFeed *self, guint position, guint n_removed, guint n_added)
{
  self->n_fed += n_added - n_removed;
  if (n_removed > 0 || n_added > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), position, n_removed, n_added);
}

static void
feed (LksRowFeed *self, guint n_rows)
{
  splice (self, self->n_fed, 0, MIN (n_rows, count_waiting (self)));
}

static gboolean
on_frame (GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  LksRowFeed *self = data;

  feed (self, self->n_fed < ROWS_WITH_WIDGETS ? ROWS_A_FRAME : G_MAXUINT);
  if (count_waiting (self) == 0)
    self->tick = 0;
  return self->tick != 0;
}

static void
start (LksRowFeed *self)
{
  feed (self, ROWS_A_FRAME);
  if (self->tick == 0 && self->view != NULL && count_waiting (self) > 0)
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self->view), on_frame,
                                               g_object_ref (self), g_object_unref);
}

static void
on_rows_changed (LksRowFeed *self, guint position, guint n_removed, guint n_added)
{
  if (self->n_fed > 0 && position + n_removed <= self->n_fed)
    splice (self, position, n_removed, n_added);
  else if (position <= self->n_fed)
    {
      splice (self, position, self->n_fed - position, 0);
      start (self);
    }
}

static void
lks_row_feed_dispose (GObject *object)
{
  g_clear_weak_pointer (&LKS_ROW_FEED (object)->view);
  g_clear_object (&LKS_ROW_FEED (object)->rows);

  G_OBJECT_CLASS (lks_row_feed_parent_class)->dispose (object);
}

static void
lks_row_feed_class_init (LksRowFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lks_row_feed_dispose;
}

static void
lks_row_feed_init (LksRowFeed *self)
{
}

/* The model of @view is a GtkSingleSelection, which comes to own the feed. */
LksRowFeed *
lks_row_feed_attach (GtkColumnView *view)
{
  g_autoptr (LksRowFeed) self = g_object_new (LKS_TYPE_ROW_FEED, NULL);

  g_set_weak_pointer (&self->view, view);
  gtk_single_selection_set_model (GTK_SINGLE_SELECTION (gtk_column_view_get_model (view)),
                                  G_LIST_MODEL (self));
  return self;
}

/* All of them, or NULL. */
GListModel *
lks_row_feed_get_rows (LksRowFeed *self)
{
  return self->rows;
}

/* @rows may be NULL. */
void
lks_row_feed_set_rows (LksRowFeed *self, GListModel *rows)
{
  splice (self, 0, self->n_fed, 0);
  if (self->rows != NULL)
    g_signal_handlers_disconnect_by_data (self->rows, self);
  g_set_object (&self->rows, rows);
  if (rows != NULL)
    g_signal_connect_object (rows, "items-changed", G_CALLBACK (on_rows_changed), self,
                             G_CONNECT_SWAPPED);
  start (self);
}

/* Also scrolls to the row. */
void
lks_row_feed_select (LksRowFeed *self, guint position)
{
  if (position >= self->n_fed)
    feed (self, position + 1 - self->n_fed);
  gtk_single_selection_set_selected (GTK_SINGLE_SELECTION (gtk_column_view_get_model (self->view)),
                                     position);
  lks_list_scroll_to (self->view, position);
}
