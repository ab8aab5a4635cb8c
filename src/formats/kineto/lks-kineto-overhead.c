/* The profiler records when it holds a thread up, to get a buffer or to load code, but not which
 * thread. That is the one with the shortest call around it, or else with a call to the runtime
 * right beside it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/kineto/lks-kineto-private.h"

#include "formats/lks-vocabulary.h"
#include "model/lks-event-links.h"

/* Anything shorter is lost in the cost of a call. */
#define MIN_OVERHEAD_NS 100000

/* No call is held up so often, and so a crowded file takes no longer. */
#define MAX_IN_ONE_CALL 64

/* As LksEvents in order, without tracks. */
static GArray *
list_holdups (LksReading *reading, GArray *overheads)
{
  GArray *holdups = lks_array_new (sizeof (LksEvent));
  gint64 first = G_MAXINT64;

  LKS_FOR_EACH (LksKinetoEvent, overhead, overheads)
    first = MIN (first, overhead->start);
  LKS_FOR_EACH (LksKinetoEvent, overhead, overheads)
    {
      /* Some versions have no name for the request that every capture begins with. */
      LksEventType type = lks_event_type_blank (
          overhead->start == first && strcmp (overhead->name, "Unrecognized") == 0
              ? lks_reading_intern (reading, lks_slice (LKS_BUFFER_REQUEST))
              : overhead->name,
          LKS_ROLE_RUNTIME);

      if (overhead->duration >= MIN_OVERHEAD_NS &&
          (lks_vocabulary_find_meaning (&type) & (LKS_MEANS_PROFILER | LKS_MEANS_LOADING)))
        *(LksEvent *) lks_array_grow (holdups) =
            (LksEvent){ .type = lks_reading_intern_type (reading, &type),
                        .span = { overhead->start, overhead->start + overhead->duration },
                        .parent = LKS_NONE,
                        .tag = LKS_NONE,
                        .step = LKS_NONE };
    }
  lks_array_sort (holdups, lks_event_compare_starts);
  return holdups;
}

/* The runtime's call is recorded as over before the profiler asks for a buffer to put it in, and
 * the driver's as beginning after that. */
static gboolean
place_beside_call (LksEvent *holdup, GArray *host)
{
  const LksEvent *beside = NULL;

  LKS_FOR_EACH (LksEvent, call, host)
    if (call->type->role == LKS_ROLE_RUNTIME && call->span.end <= holdup->span.start &&
        holdup->span.start - call->span.end <= MIN_OVERHEAD_NS &&
        (beside == NULL || call->span.end > beside->span.end))
      beside = call;
  LKS_FOR_EACH (LksEvent, call, host)
    if (beside == NULL && call->type->role == LKS_ROLE_RUNTIME &&
        call->span.start >= holdup->span.end &&
        call->span.start - holdup->span.end <= MIN_OVERHEAD_NS)
      beside = call;
  if (beside == NULL)
    return FALSE;
  LKS_FOR_EACH (LksEvent, call, host)
    if (call->track == beside->track && call->span.start > holdup->span.start &&
        call->span.start < holdup->span.end)
      return FALSE;
  holdup->track = beside->track;
  return TRUE;
}

/* Adds them to the host's events, which are not linked yet. */
void
lks_kineto_place_overheads (LksReading *reading, LksKinetoProcess *process)
{
  g_autoptr (GArray) holdups = list_holdups (reading, process->overheads);
  g_autofree gint64 *shortest = g_new0 (gint64, holdups->len + 1);
  GArray *host = process->capture->rank.host;

  if (holdups->len == 0)
    return;
  LKS_FOR_EACH (LksEvent, call, host)
    {
      gint64 length = lks_span_get_length (call->span);

      if (length < MIN_OVERHEAD_NS || call->type->role < LKS_ROLE_OPERATOR)
        continue;
      for (guint32 i = lks_events_count_before (holdups, call->span.start),
                   end = MIN (holdups->len, i + MAX_IN_ONE_CALL);
           i < end && LKS_AT (holdups, LksEvent, i)->span.end <= call->span.end; i++)
        if (shortest[i] == 0 || length < shortest[i])
          {
            shortest[i] = length;
            LKS_AT (holdups, LksEvent, i)->track = call->track;
          }
    }
  for (guint32 i = 0; i < holdups->len; i++)
    if (shortest[i] > 0 || (i == 0 && place_beside_call (LKS_AT (holdups, LksEvent, 0), host)))
      g_array_append_val (host, *LKS_AT (holdups, LksEvent, i));
}
