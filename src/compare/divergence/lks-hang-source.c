/* The faults in the flight-recorder dumps of one run, as a source.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/divergence/lks-sources.h"

void
lks_sources_add_hangs (GPtrArray *sources, LksRun *run, LksSide side)
{
  const LksHangFault *first;
  LksSource *source;

  if (run->dumps->len < 2)
    return;
  source = lks_source_new (LKS_SOURCE_HANG, "");
  g_ptr_array_add (sources, source);
  source->side = (int) side;
  source->run = lks_run_ref (run);
  source->dump_groups = lks_dump_groups_new (run);
  source->faults = lks_faults_find (run, source->dump_groups);
  lks_source_set_count (source, side, "ranks", run->dumps->len);
  lks_source_set_count (source, side, "groups", source->dump_groups->len);
  LKS_FOR_EACH_POINTER (LksDumpGroup, group, source->dump_groups)
    if (group->transfers->len > 0 && !group->is_declared)
      lks_source_remark (source, LKS_IGNORED_UNPLACED_TRANSFERS, NULL);
  for (guint i = 0; i < source->faults->len; i++)
    {
      lks_source_add_row (source, LKS_STATUS_CHANGED);
      lks_source_add_difference (source);
    }
  if (source->faults->len == 0)
    return;
  first = LKS_AT (source->faults, LksHangFault, 0);
  if (first->has_timed_out)
    lks_source_remark (source, LKS_NOTE_TIMED_OUT, NULL);
  if (first->others->len > 0)
    source->rank = *LKS_AT (first->others, int, 0);
}
