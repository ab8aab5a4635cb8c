/* SPDX-License-Identifier: MIT */

#include "layout/lks-layout.h"

#include "layout/lks-layout-dot.h"
#include "layout/lks-run-graphviz.h"

#include <glib/gi18n.h>

typedef struct
{
  LksDiff *owner;
  LksGraphDiff *diff;
  LksFoldOptions options;
} Request;

/* Blocks. Each attempt has @timeout_ms; if one fails, a simpler layout is tried. */
LksScene *
lks_layout (LksDiff *owner,
            LksGraphDiff *diff,
            const LksFoldOptions *options,
            guint timeout_ms,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (LksGraphFold) fold = lks_graph_fold_new (diff, options);
  g_autoptr (GError) first_failure = NULL;

  for (LksEffort effort = LKS_EFFORT_BEST; effort < LKS_N_EFFORTS; effort++)
    {
      g_autoptr (GString) dot = lks_layout_write_dot (fold, effort);
      g_autoptr (GBytes) geometry =
          lks_run_graphviz (effort == LKS_EFFORT_ROUGH ? "sfdp" : "dot", NULL, dot, timeout_ms,
                            cancellable, first_failure == NULL ? &first_failure : NULL);
      LksScene *scene;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (geometry == NULL)
        continue;

      scene = lks_scene_new (owner, g_steal_pointer (&fold), geometry);
      /* Translators: %s is a cause, such as “Graphviz crashed”. */
      scene->fallback_reason =
          first_failure != NULL
              ? g_strdup_printf (_ ("%s, so this is a simpler layout"), first_failure->message)
              : NULL;
      return scene;
    }

  g_propagate_error (error, g_steal_pointer (&first_failure));
  return NULL;
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->options.opened, g_array_unref);
  lks_graph_diff_unref (request->diff);
  lks_diff_unref (request->owner);
  g_free (request);
}

static void
lay_out_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  LksScene *scene = lks_layout (request->owner, request->diff, &request->options,
                                LKS_LAYOUT_TIMEOUT_MS, cancellable, &error);

  if (scene != NULL)
    g_task_return_pointer (task, scene, (GDestroyNotify) lks_scene_unref);
  else
    g_task_return_error (task, error);
}

void
lks_layout_async (LksDiff *owner,
                  LksGraphDiff *diff,
                  const LksFoldOptions *options,
                  GCancellable *cancellable,
                  GAsyncReadyCallback callback,
                  gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Request *request = g_new (Request, 1);

  *request = (Request){ lks_diff_ref (owner), lks_graph_diff_ref (diff), *options };
  request->options.opened = options->opened != NULL ? g_array_copy (options->opened) : NULL;
  g_task_set_source_tag (task, lks_layout_async);
  g_task_set_task_data (task, request, request_free);
  g_task_run_in_thread (task, lay_out_in_thread);
}

LksScene *
lks_layout_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
