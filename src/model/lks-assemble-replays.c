/* A profiler that replays each kernel alone gives its duration, but no clock and no rank. All such
 * files of a run become one list of kernels.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "model/lks-counters.h"
#include "model/lks-event-links.h"

static gboolean
is_replay (const LksFragment *fragment)
{
  return fragment->pass != LKS_PASS_NONE && fragment->captures->len == 1 &&
         fragment->counter_tables->len == 1 &&
         ((LksCounters *) fragment->counter_tables->pdata[0])->kind == LKS_COUNTERS_MEASURED;
}

/* The same for two exports of one report, and for two runs of one program. */
static GBytes *
list_launches (const LksFragment *fragment)
{
  const LksCounters *table = fragment->counter_tables->pdata[0];
  GByteArray *bytes = g_byte_array_new ();

  LKS_FOR_EACH (LksDispatch, row, table->rows)
    g_byte_array_append (bytes, (const guint8 *) (const char *[]){ row->kernel, row->size },
                         2 * sizeof (char *));
  return g_byte_array_free_to_bytes (bytes);
}

/* Beside a trace they only add their metrics, since its times are those of the real run. */
void
lks_assemble_replays (GPtrArray *fragments)
{
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  gboolean has_trace = FALSE;
  LksCapture *all = NULL;
  gint64 end = 0;

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    has_trace |= fragment->captures->len > 0 && !is_replay (fragment);
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      LksCapture *capture = is_replay (fragment) ? fragment->captures->pdata[0] : NULL;

      if (capture == NULL)
        continue;
      if (!has_trace && g_hash_table_add (seen, list_launches (fragment)))
        {
          lks_rank_shift (&capture->rank, end);
          end = CLAMP (lks_rank_measure (&capture->rank).end, end, G_MAXINT64 / 4);
          if (all == NULL)
            {
              all = capture;
              continue;
            }
          lks_capture_absorb (all, capture);
        }
      g_ptr_array_set_size (fragment->captures, 0);
      fragment->pass = LKS_PASS_NONE;
    }
}
