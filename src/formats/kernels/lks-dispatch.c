/* SPDX-License-Identifier: MIT */

#include "formats/kernels/lks-dispatch.h"

#include "formats/kernels/lks-device-clock.h"
#include "formats/kineto/lks-trace-events.h"
#include "formats/work/lks-devices.h"
#include "formats/work/lks-exchanges.h"
#include "model/lks-event-links.h"

/* ROCm's tools spell one kernel in all these ways. */
static const char *const suffixes[] = { " [clone .kd]", " (.kd)", ".kd" };

LksSlice
lks_dispatch_strip_suffix (LksSlice name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (name.length > strlen (suffixes[i]) &&
        memcmp (name.data + name.length - strlen (suffixes[i]), suffixes[i],
                strlen (suffixes[i])) == 0)
      name.length -= strlen (suffixes[i]);
  return name;
}

/* Interned, and without those suffixes. */
const char *
lks_dispatch_get_name (LksReading *reading, LksSlice name)
{
  return lks_reading_intern (reading, lks_dispatch_strip_suffix (name));
}

LksEventType
lks_dispatch_type (LksReading *reading, LksSlice name)
{
  const char *interned = lks_dispatch_get_name (reading, name);

  return lks_event_type_blank (interned, lks_reading_find_role (reading, interned));
}

LksSpan
lks_dispatch_span (gint64 start, gint64 end)
{
  return start >= 0 && end >= start && end > 0 ? (LksSpan){ start, end } : LKS_SPAN_UNKNOWN;
}

/* These lists name no groups and no sizes. */
static void
add_collectives (LksReading *reading, LksCapture *capture)
{
  g_autoptr (GArray) exchanges = lks_reading_find_exchanges (reading, &capture->rank);

  LKS_FOR_EACH (LksExchange, exchange, exchanges)
    {
      LksCollective op = lks_exchange_to_collective (exchange);

      if (op.kind == LKS_KIND_OTHER)
        op.kind = lks_reading_find_kind (reading, op.name);
      op.group =
          lks_fragment_ensure_group (reading->fragment, lks_strings_add (reading->strings, ""));
      lks_capture_add_collective (capture, &op);
    }
}

/* @device and @stream may be unknown. */
LksEvent *
lks_dispatch_add (LksReading *reading,
                  LksCapture *process,
                  const LksEventType *type,
                  LksSpan span,
                  gint64 device,
                  gint64 stream)
{
  return lks_reading_add_event (reading, process, type, span, MAX (device, 0), MAX (stream, 0));
}

/* A call to the runtime, or else a range, which may mark a step. */
LksEvent *
lks_dispatch_add_call (LksReading *reading,
                       LksCapture *process,
                       LksSlice name,
                       LksSpan span,
                       gint64 pid,
                       gint64 thread,
                       gboolean is_runtime)
{
  const char *interned = lks_reading_intern (reading, name);
  int step = is_runtime ? LKS_NO_STEP : lks_trace_parse_step (interned);
  LksEventType type = lks_event_type_blank (interned, is_runtime            ? LKS_ROLE_RUNTIME
                                                      : step != LKS_NO_STEP ? LKS_ROLE_MARK
                                                                            : LKS_ROLE_RANGE);

  if (step != LKS_NO_STEP)
    lks_capture_mark_step (process, step, span);
  return lks_reading_add_event (reading, process, &type, span, MAX (pid, 0), MAX (thread, 0));
}

/* ROCm gives 0 to work that no call is known for. */
guint32
lks_dispatch_tag (gint64 correlation)
{
  return lks_event_tag (correlation > 0 ? correlation : LKS_UNKNOWN);
}

/* The capture of the process that the file knows by these numbers, either of which may be unknown.
 */
LksCapture *
lks_dispatch_ensure_process (LksReading *reading, gint64 node, gint64 process)
{
  return lks_fragment_ensure_unranked (reading->fragment,
                                       (int) (lks_hash_mix (node, process) % (G_MAXINT / 2)));
}

/* Once all events of the file have been added. A process that only copies, beside others that run
 * kernels, is a launcher or a loader and no rank. */
void
lks_dispatch_finish (LksReading *reading)
{
  GPtrArray *all = reading->fragment->captures;
  g_autoptr (GPtrArray) processes = g_ptr_array_new ();
  gboolean has_kernels = FALSE;

  LKS_FOR_EACH_POINTER (LksCapture, process, all)
    has_kernels = has_kernels || lks_capture_get_device (process) != LKS_UNKNOWN;
  for (guint i = all->len; has_kernels && i-- > 0;)
    if (lks_capture_get_device (all->pdata[i]) == LKS_UNKNOWN)
      g_ptr_array_remove_index (all, i);
  g_hash_table_remove_all (reading->fragment->captures_by_rank);

  g_ptr_array_extend (processes, all, NULL, NULL);
  LKS_FOR_EACH_POINTER (LksCapture, process, processes)
    {
      g_autoptr (GPtrArray) captures = lks_reading_link_process (reading, process, NULL);

      LKS_FOR_EACH_POINTER (LksCapture, capture, captures)
        {
          lks_reading_set_device_clock (reading, &capture->rank);
          add_collectives (reading, capture);
          lks_capture_place_in_steps (capture);
        }
    }
}

/* Likewise, for a file of calls whose work is in another. */
void
lks_dispatch_finish_part (LksReading *reading)
{
  g_hash_table_remove_all (reading->fragment->captures_by_rank);
  LKS_FOR_EACH_POINTER (LksCapture, process, reading->fragment->captures)
    {
      lks_rank_link_events (&process->rank);
      lks_capture_place_in_steps (process);
    }
}
