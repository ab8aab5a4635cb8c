/* The host's calls to CANN, which is Ascend's runtime. The trace and the large database have them
 * from level 1 on.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "formats/lks-vocabulary.h"

/* What a framework's own events do not tell. */
#define TELLING (LKS_MEANS_SYNC | LKS_MEANS_ALLOCATION | LKS_MEANS_COPYING | LKS_MEANS_LOADING)

static GHashTable *
list_connections (const LksCapture *capture)
{
  GHashTable *connections = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH (LksEvent, kernel, capture->rank.device)
    g_hash_table_add (connections, GUINT_TO_POINTER (kernel->tag));
  return connections;
}

/* Whether no framework recorded its calls or steps, so that CANN's are all there is of the host. */
gboolean
lks_ascend_is_bare (const LksCapture *capture)
{
  return capture->rank.host->len == 0 && capture->rank.steps->len == 0;
}

/* @calls are LksAscendRuntimeCalls. In a bare capture they launch the kernels that have their
 * connection as a tag. Steps without a framework's calls are marked on the device, where a launch
 * would put a kernel into the step before its own. */
void
lks_ascend_add_runtime_calls (LksReading *reading, LksCapture *capture, GArray *calls)
{
  g_autoptr (GHashTable) connections =
      lks_ascend_is_bare (capture) ? list_connections (capture) : NULL;
  g_autoptr (GHashTable) verdicts = g_hash_table_new (NULL, NULL);

  if (connections == NULL && capture->rank.host->len == 0)
    return;
  LKS_FOR_EACH (LksAscendRuntimeCall, call, calls)
    {
      LksEventType type = lks_event_type_blank (call->name, LKS_ROLE_RUNTIME);
      guint32 tag = lks_event_tag (call->connection);
      LksEvent *event;

      if (!g_hash_table_contains (verdicts, call->name))
        g_hash_table_insert (verdicts, (gpointer) call->name,
                             GUINT_TO_POINTER (lks_vocabulary_find_meaning (&type) & TELLING));
      if (connections == NULL && g_hash_table_lookup (verdicts, call->name) == NULL)
        continue;
      event =
          lks_reading_add_event (reading, capture, &type, call->span, call->process, call->thread);
      if (connections != NULL && g_hash_table_contains (connections, GUINT_TO_POINTER (tag)))
        event->tag = tag;
    }
}
