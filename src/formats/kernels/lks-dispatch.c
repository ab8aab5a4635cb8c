/* SPDX-License-Identifier: MIT */

#include "formats/kernels/lks-dispatch.h"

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

/* A kernel that communicates is a collective too, of which only the name and time are known. */
static void
add_collective (LksReading *reading, LksCapture *capture, const LksEvent *kernel)
{
  LksCollective op = lks_collective_blank ();

  op.name = kernel->type->name;
  op.kind = lks_reading_find_kind (reading, op.name);
  op.flags = LKS_COLLECTIVE_SPINS;
  op.start = kernel->span.start;
  op.issued = lks_rank_get_issue_time (&capture->rank, kernel);
  op.elapse = lks_span_get_length (kernel->span);
  op.group = lks_fragment_ensure_group (reading->fragment, lks_strings_add (reading->strings, ""));
  lks_capture_add_collective (capture, &op);
}

void
lks_dispatch_add (LksReading *reading,
                  LksCapture *capture,
                  const LksEventType *type,
                  LksSpan span,
                  gint64 stream)
{
  lks_reading_add_event (reading, capture, type, span, 0, MAX (stream, 0));
}

/* Once all events of @capture have been added. */
void
lks_dispatch_finish (LksReading *reading, LksCapture *capture)
{
  lks_reading_link_events (reading, capture);
  LKS_FOR_EACH (LksEvent, kernel, capture->rank.device)
    if (kernel->type->role == LKS_ROLE_COLLECTIVE && !kernel->is_earlier)
      add_collective (reading, capture, kernel);
  lks_capture_place_in_steps (capture);
}
