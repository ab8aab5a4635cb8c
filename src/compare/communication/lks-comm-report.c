/* SPDX-License-Identifier: MIT */

#include "compare/communication/lks-comm-report.h"

LksCommReport *
lks_comm_report_new (LksRun *const runs[LKS_N_SIDES],
                     const LksQuery *query,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (LksCommReport) self = g_atomic_rc_box_new0 (LksCommReport);

  self->diff = lks_comm_diff_new (runs, query, cancellable, error);
  self->timeline = self->diff != NULL ? lks_timeline_new (self->diff, error) : NULL;
  if (self->timeline == NULL)
    return NULL;

  LKS_FOR_EACH_SIDE (side)
    self->slow_ranks[side] = lks_find_slow_ranks (self->diff, side);
  return g_steal_pointer (&self);
}

LksCommReport *
lks_comm_report_ref (LksCommReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
report_clear (gpointer data)
{
  LksCommReport *self = data;

  LKS_FOR_EACH_SIDE (side)
    g_free (self->slow_ranks[side]);
  g_clear_pointer (&self->timeline, lks_timeline_free);
  g_clear_pointer (&self->diff, lks_comm_diff_free);
}

void
lks_comm_report_unref (LksCommReport *self)
{
  g_atomic_rc_box_release_full (self, report_clear);
}
