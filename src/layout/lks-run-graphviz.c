/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "base/lks-locate.h"
#include "base/lks-subprocess.h"
#include "layout/lks-layout-protocol.h"
#include "layout/lks-run-graphviz.h"

#include <glib/gi18n.h>
#include <signal.h>

typedef struct
{
  GSubprocess *process;
  GAsyncResult *result;
  gboolean timed_out;
} Call;

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  ((Call *) data)->result = g_object_ref (result);
}

static gboolean
on_timeout (gpointer data)
{
  Call *call = data;

  call->timed_out = TRUE;
  g_subprocess_force_exit (call->process);
  return G_SOURCE_REMOVE;
}

static void
converse (Call *call, GBytes *input, guint timeout_ms, GCancellable *cancellable)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) timeout = g_timeout_source_new (timeout_ms);
  gulong handler = lks_subprocess_kill_on_cancel (call->process, cancellable);

  g_main_context_push_thread_default (context);
  g_source_set_callback (timeout, on_timeout, call, NULL);
  g_source_attach (timeout, context);
  g_subprocess_communicate_async (call->process, input, NULL, on_done, call);
  while (call->result == NULL)
    g_main_context_iteration (context, TRUE);

  g_cancellable_disconnect (cancellable, handler);
  g_source_destroy (timeout);
  g_subprocess_force_exit (call->process);
  g_subprocess_wait (call->process, NULL, NULL);

  /* After a failure, GIO's other operations on the pipes have yet to notice. */
  while (g_main_context_iteration (context, FALSE))
    continue;
  g_main_context_pop_thread_default (context);
}

/* Blocks, and leaves no process behind. Returns @format, or with NULL the geometry. */
GBytes *
lks_run_graphviz (const char *engine,
                  const char *format,
                  const GString *input,
                  guint timeout_ms,
                  GCancellable *cancellable,
                  GError **error)
{
  const char *override = g_getenv ("LOCKSTEP_LAYOUT_HELPER");
  g_autofree char *program =
      override != NULL ? g_strdup (override) : lks_locate (LKS_LAYOUT_HELPER, LIBEXECDIR);
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                            G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                        error, program, engine, format, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (input->str, input->len);
  g_autoptr (GBytes) output = NULL;
  Call call = { .process = process };

  if (process == NULL)
    return NULL;

  /* A helper that dies while it is being written to must not take its client along. */
  signal (SIGPIPE, SIG_IGN);

  converse (&call, bytes, timeout_ms, cancellable);
  g_subprocess_communicate_finish (process, call.result, &output, NULL, NULL);
  g_object_unref (call.result);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (output != NULL && g_subprocess_get_successful (process))
    return g_steal_pointer (&output);

  if (call.timed_out)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("Graphviz took too long"));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         g_subprocess_get_if_signaled (process) ? _ ("Graphviz crashed")
                                                                : _ ("Graphviz gave up"));
  return NULL;
}
