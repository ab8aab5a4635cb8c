/* SPDX-License-Identifier: MIT */

#include "compare/graphs/lks-compilations.h"

/* Runs lie in different folders, and an edit above a line moves it. */
static char *
identify (const LksCompileEvent *event, gboolean with_line)
{
  const char *source = event->source != NULL ? event->source : "";
  const char *file = strrchr (source, '/') != NULL ? strrchr (source, '/') + 1 : source;

  return g_strdup_printf ("%d %.*s %s", event->kind, (int) strcspn (file, with_line ? "" : ":"),
                          file, event->reason != NULL ? event->reason : "");
}

static void
add_side (LksCompilations *self, const LksCompileLog *log, LksSide side)
{
  g_autoptr (GHashTable) indexes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  memcpy (self->bases[side], log->bases, sizeof log->bases);
  LKS_FOR_EACH (LksCompileEvent, event, log->events)
    {
      g_autofree char *key = identify (event, TRUE);
      guint32 index = GPOINTER_TO_UINT (g_hash_table_lookup (indexes, key)) - 1;

      self->counts[side][event->kind] += event->kind != LKS_COMPILE_BREAK || index == LKS_NONE;
      if (event->kind == LKS_COMPILE_GRAPH)
        continue;

      if (index == LKS_NONE)
        {
          index = self->causes->len;
          *(LksCompileCause *) lks_array_grow (self->causes) =
              (LksCompileCause){ .event = event, .status = lks_status_of_lone (side) };
          g_hash_table_insert (indexes, g_steal_pointer (&key), GUINT_TO_POINTER (index + 1));
        }
      LKS_AT (self->causes, LksCompileCause, index)->counts[side]++;
    }
}

/* The candidate's causes come first, and take over the baseline's that are like them. */
static void
join_causes (GArray *causes, gboolean with_line)
{
  g_autoptr (GHashTable) waiting =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  guint n_kept = 0;

  LKS_FOR_EACH (LksCompileCause, cause, causes)
    {
      g_autofree char *key = identify (cause->event, with_line);
      GQueue *queue = g_hash_table_lookup (waiting, key);

      if (cause->status == LKS_STATUS_REMOVED && queue != NULL && !g_queue_is_empty (queue))
        {
          LksCompileCause *partner = g_queue_pop_head (queue);

          partner->counts[LKS_BASELINE] = cause->counts[LKS_BASELINE];
          partner->status =
              cause->event->kind == LKS_COMPILE_AGAIN && partner->counts[0] != partner->counts[1]
                  ? LKS_STATUS_CHANGED
                  : LKS_STATUS_SAME;
          continue;
        }

      *LKS_AT (causes, LksCompileCause, n_kept) = *cause;
      if (cause->status == LKS_STATUS_ADDED && queue == NULL)
        g_hash_table_insert (waiting, g_steal_pointer (&key), queue = g_queue_new ());
      if (cause->status == LKS_STATUS_ADDED)
        g_queue_push_tail (queue, LKS_AT (causes, LksCompileCause, n_kept));
      n_kept++;
    }
  g_array_set_size (causes, n_kept);
}

static int
compare_kinds (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksCompileCause *) a)->event->kind,
                      ((const LksCompileCause *) b)->event->kind);
}

/* Whether both sides recorded this kind of event. */
gboolean
lks_compilations_can_compare (const LksCompilations *self, LksCompileKind kind)
{
  return self->bases[LKS_BASELINE][kind] != LKS_COMPILE_UNKNOWN &&
         self->bases[LKS_CANDIDATE][kind] != LKS_COMPILE_UNKNOWN;
}

/* NULL if neither run has a record of torch.compile. Either run may be NULL. */
LksCompilations *
lks_compilations_new (LksRun *const runs[LKS_N_SIDES])
{
  LksCompilations *self = NULL;

  for (int side = LKS_CANDIDATE; side >= LKS_BASELINE; side--)
    if (runs[side] != NULL && runs[side]->compile_log != NULL)
      {
        if (self == NULL)
          {
            self = g_new0 (LksCompilations, 1);
            self->causes = lks_array_new (sizeof (LksCompileCause));
          }
        add_side (self, runs[side]->compile_log, side);
      }
  if (self == NULL)
    return NULL;

  join_causes (self->causes, TRUE);
  join_causes (self->causes, FALSE);
  g_array_sort (self->causes, compare_kinds);

  /* Nothing is new against a side that did not record it. */
  LKS_FOR_EACH (LksCompileCause, cause, self->causes)
    if (!lks_compilations_can_compare (self, cause->event->kind))
      cause->status = LKS_STATUS_SAME;
  return self;
}

void
lks_compilations_free (LksCompilations *self)
{
  g_array_unref (self->causes);
  g_free (self);
}

/* @self may be NULL. */
gboolean
lks_compilations_differ (const LksCompilations *self)
{
  if (self == NULL)
    return FALSE;

  LKS_FOR_EACH (LksCompileCause, cause, self->causes)
    if (cause->status != LKS_STATUS_SAME)
      return TRUE;
  return lks_compilations_can_compare (self, LKS_COMPILE_GRAPH) &&
         self->counts[LKS_BASELINE][LKS_COMPILE_GRAPH] !=
             self->counts[LKS_CANDIDATE][LKS_COMPILE_GRAPH];
}
