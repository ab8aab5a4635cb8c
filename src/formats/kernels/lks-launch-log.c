/* SPDX-License-Identifier: MIT */

#include "formats/kernels/lks-launch-log.h"

#include <glib/gi18n.h>

#define NO_OWNER G_MAXINT32

/* A trace can hold tens of millions of these, so what they share is kept once. */
typedef struct
{
  LksSpan span;
  guint32 label;
  guint32 thread;
} HostEvent;

typedef struct
{
  const LksKernelType *type;
  gboolean is_range;
} Label;

/* A host event that has not ended yet. */
typedef struct
{
  const HostEvent *event;
  guint32 kept; /* it, or else the nearest around it, in the rank's list */
  guint32 operator_label;
} Open;

struct _LksLaunchLog
{
  LksReading *reading;
  LksCapture *capture;
  GArray *host;
  GArray *labels;
  GHashTable *labels_by_type;
  GArray *launches;
  GArray *correlations; /* of gint64, one for each kernel */
};

LksLaunchLog *
lks_launch_log_new (LksReading *reading, LksCapture *capture)
{
  LksLaunchLog *self = g_new (LksLaunchLog, 1);

  *self = (LksLaunchLog){ reading,
                          capture,
                          lks_array_new (sizeof (HostEvent)),
                          lks_array_new (sizeof (Label)),
                          g_hash_table_new (NULL, NULL),
                          lks_array_new (sizeof (LksLaunch)),
                          lks_array_new (sizeof (gint64)) };
  return self;
}

void
lks_launch_log_free (LksLaunchLog *self)
{
  g_array_unref (self->correlations);
  g_array_unref (self->launches);
  g_hash_table_unref (self->labels_by_type);
  g_array_unref (self->labels);
  g_array_unref (self->host);
  g_free (self);
}

/* The texts are interned. A range is the program's own name for a stretch of operators. */
void
lks_launch_log_add_host (LksLaunchLog *self,
                         const char *name,
                         const char *shapes,
                         gboolean is_range,
                         guint64 thread,
                         LksSpan span)
{
  LksKernelType type = lks_kernel_type_blank (name, LKS_WORK_HOST);
  HostEvent event = { span, 0, lks_thread_shorten (thread) };
  Label label = { NULL, is_range };

  type.shapes = shapes;
  label.type = lks_reading_intern_type (self->reading, &type);
  event.label = GPOINTER_TO_UINT (g_hash_table_lookup (self->labels_by_type, label.type)) - 1;
  if (event.label == LKS_NONE)
    {
      event.label = self->labels->len;
      g_array_append_val (self->labels, label);
      g_hash_table_insert (self->labels_by_type, (gpointer) label.type,
                           GUINT_TO_POINTER (self->labels->len));
    }
  g_array_append_val (self->host, event);
}

void
lks_launch_log_add_launch (LksLaunchLog *self,
                           gint64 correlation,
                           guint64 thread,
                           gint64 start,
                           gboolean expects_kernel)
{
  LksLaunch launch = { correlation, start, lks_thread_shorten (thread), NO_OWNER,
                       expects_kernel != FALSE };

  g_array_append_val (self->launches, launch);
}

void
lks_launch_log_add_kernel (LksLaunchLog *self,
                           const LksKernelType *type,
                           LksSpan span,
                           gint64 correlation)
{
  lks_capture_add_kernel (self->capture, lks_reading_intern_type (self->reading, type), span);
  g_array_append_val (self->correlations, correlation);
}

static int
compare_host_events (gconstpointer a, gconstpointer b)
{
  const HostEvent *x = a, *y = b;

  if (x->thread != y->thread)
    return LKS_COMPARE (x->thread, y->thread);
  return x->span.start != y->span.start ? LKS_COMPARE (x->span.start, y->span.start)
                                        : LKS_COMPARE (y->span.end, x->span.end);
}

static int
compare_moments (gconstpointer a, gconstpointer b)
{
  const LksLaunch *x = a, *y = b;

  return x->thread != y->thread ? LKS_COMPARE (x->thread, y->thread)
                                : LKS_COMPARE (x->start, y->start);
}

static int
compare_correlations (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksLaunch *) a)->correlation, ((const LksLaunch *) b)->correlation);
}

/* The innermost event of @thread that lasts until @time, or NULL. */
static const Open *
close_before (GArray *stack, guint32 thread, gint64 time)
{
  for (; stack->len > 0; g_array_set_size (stack, stack->len - 1))
    {
      const Open *top = LKS_AT (stack, Open, stack->len - 1);

      if (top->event->thread == thread && top->event->span.end >= time)
        return top;
    }
  return NULL;
}

/* Where a device did the work, ranges and the outermost operators tell enough about the host. */
static void
open_event (LksLaunchLog *self, GArray *stack, const HostEvent *event)
{
  const Open *outer =
      close_before (stack, event->thread, MAX (event->span.end, event->span.start + 1));
  const Label *label = LKS_AT (self->labels, Label, event->label);
  Open open = { event, outer != NULL ? outer->kept : LKS_NONE,
                outer != NULL ? outer->operator_label : LKS_NONE };
  GArray *kept = self->capture->rank.host;

  if (label->is_range || open.operator_label == LKS_NONE || self->correlations->len == 0)
    {
      LksKernel *parent = open.kept != LKS_NONE ? LKS_AT (kept, LksKernel, open.kept) : NULL;

      if (parent != NULL)
        parent->own_share -= (float) lks_span_get_length (event->span) /
                             (float) MAX (lks_span_get_length (parent->span), 1);
      open.kept = kept->len;
      *(LksKernel *) lks_array_grow (kept) = (LksKernel){ label->type, event->span, LKS_NONE, 1 };
    }
  if (!label->is_range)
    open.operator_label = event->label;
  g_array_append_val (stack, open);
}

static void
find_owners (LksLaunchLog *self)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Open));
  guint next = 0;

  lks_array_sort (self->host, compare_host_events);
  lks_array_sort (self->launches, compare_moments);
  LKS_FOR_EACH (LksLaunch, launch, self->launches)
    {
      const HostEvent moment = { { launch->start, LKS_UNKNOWN }, 0, launch->thread };
      const Open *around;

      while (next < self->host->len &&
             compare_host_events (LKS_AT (self->host, HostEvent, next), &moment) <= 0)
        open_event (self, stack, LKS_AT (self->host, HostEvent, next++));
      around = close_before (stack, launch->thread, launch->start);
      if (around != NULL)
        launch->owner =
            around->operator_label != LKS_NONE ? around->operator_label : around->event->label;
    }
  while (next < self->host->len)
    open_event (self, stack, LKS_AT (self->host, HostEvent, next++));
}

/* Valid after lks_launch_log_finish(). */
const LksLaunch *
lks_launch_log_find (const LksLaunchLog *self, gint64 correlation)
{
  LksLaunch wanted = { .correlation = correlation };

  return correlation != LKS_UNKNOWN && self->launches->len > 0
             ? bsearch (&wanted, self->launches->data, self->launches->len, sizeof wanted,
                        compare_correlations)
             : NULL;
}

/* Kernels that were launched after the last recorded one were merely cut off by the end of the
 * capture. */
static void
note_lost_kernels (LksLaunchLog *self, gint64 last_launch)
{
  guint n_lost = 0;

  LKS_FOR_EACH (LksLaunch, launch, self->launches)
    n_lost += launch->awaits_kernel && (launch->start < last_launch || last_launch == LKS_UNKNOWN);
  if (n_lost > 0)
    lks_reading_warn (
        self->reading, 0,
        ngettext ("%u launch has no kernel in the file, so the device did more than is shown",
                  "%u launches have no kernel in the file, so the device did more than is shown",
                  n_lost),
        n_lost);
}

/* Once the capture has its steps. A kernel belongs to the step of its launch, however late it ran.
 */
void
lks_launch_log_finish (LksLaunchLog *self)
{
  g_autoptr (GArray) steps = lks_capture_index_steps (self->capture);

  gint64 last_launch = LKS_UNKNOWN;

  find_owners (self);
  lks_array_sort (self->launches, compare_correlations);
  for (guint i = 0; i < self->correlations->len; i++)
    {
      LksKernel *kernel = LKS_AT (self->capture->rank.kernels, LksKernel, i);
      LksLaunch *launch =
          (LksLaunch *) lks_launch_log_find (self, *LKS_AT (self->correlations, gint64, i));
      LksKernelType type = *kernel->type;

      kernel->step =
          lks_step_index_find (steps, launch != NULL ? launch->start : kernel->span.start);
      if (launch == NULL)
        continue;
      launch->awaits_kernel = FALSE;
      last_launch = MAX (last_launch, launch->start);
      if (launch->owner == NO_OWNER)
        continue;
      type.owner = LKS_AT (self->labels, Label, launch->owner)->type->name;
      type.shapes = LKS_AT (self->labels, Label, launch->owner)->type->shapes;
      kernel->type = lks_reading_intern_type (self->reading, &type);
    }
  note_lost_kernels (self, last_launch);
}
