/* Kernels that grew or shrank, and a device that is idle for longer or shorter.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-text.h"
#include "compare/summary/lks-summary-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_KERNELS 3

/* How many of the largest changes in total are looked at for the largest in a step. */
#define MAX_SUSPECTS 64

/* When less than this share of the time pairs by name, the kernels are another library's. */
#define MIN_PAIRED_SHARE 0.5

static double
get_growth (const LksInquiry *self, const LksKernelDiff *kernels, const LksKernelGroup *group)
{
  double times[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      guint n_steps = 0;

      for (guint32 i = 0; i < self->diff->ranks->len; i++)
        n_steps += kernels->options.rank == LKS_NONE || kernels->options.rank == i
                       ? self->report->breakdown->ranks[side][i].n_steps
                       : 0;
      times[side] = (double) MAX (group->sides[side].own, 0) / MAX (n_steps, 1);
    }
  return times[LKS_CANDIDATE] - times[LKS_BASELINE];
}

static gboolean
communicates (const LksKernelGroup *group)
{
  return group->sides[group->sides[LKS_BASELINE].type == NULL].type->work == LKS_WORK_COMMUNICATION;
}

/* The group whose own time in a step went furthest in @direction, or NULL. */
const LksKernelGroup *
lks_inquiry_find_growth (const LksInquiry *self,
                         const LksKernelDiff *kernels,
                         int direction,
                         double *growth)
{
  const LksKernelGroup *found = NULL;

  *growth = 0;
  for (guint i = 0; i < MIN (kernels->groups->len, MAX_SUSPECTS); i++)
    {
      const LksKernelGroup *group = kernels->groups->pdata[i];
      double change = get_growth (self, kernels, group);

      if (!communicates (group) && change * direction > *growth * direction)
        {
          found = group;
          *growth = change;
        }
    }
  return found;
}

static double
measure_part (const LksInquiry *self, LksTime part)
{
  LksShares *const *steps = self->report->breakdown->steps;

  return lks_inquiry_measure (self, &steps[LKS_BASELINE]->parts[part],
                              &steps[LKS_CANDIDATE]->parts[part], sizeof (LksShares));
}

static void
add_kernel (const LksInquiry *self,
            const LksKernelDiff *kernels,
            const LksKernelGroup *group,
            double change)
{
  g_autofree char *name = lks_text_shorten_symbol (group->name);
  g_autofree char *amount = lks_format_quantity (fabs (change), LKS_UNIT_TIME);
  LksCause *cause = lks_summary_add_cause (
      self->summary, LKS_CAUSE_KERNEL, change,
      group->status == LKS_STATUS_ADDED     ? _ ("%s is new, and takes %s in a step.")
      : group->status == LKS_STATUS_REMOVED ? _ ("%s is gone, which saves %s in a step.")
      : change > 0                          ? _ ("%s takes %s longer in a step.")
                                            : _ ("%s takes %s less in a step."),
      name, amount);

  cause->kernel = group->name;
  cause->grouping = kernels->options.grouping;
}

static void
inquire_kernels (const LksInquiry *self)
{
  g_autoptr (LksKernelDiff) regrouped = NULL;
  const LksKernelDiff *kernels = self->report->kernels;
  double compute = measure_part (self, LKS_TIME_COMPUTE), explained = 0;
  g_autofree char *amount = lks_format_quantity (fabs (compute), LKS_UNIT_TIME);

  if (kernels->options.grouping == LKS_GROUP_BY_NAME && kernels->paired_share < MIN_PAIRED_SHARE)
    kernels = regrouped = lks_kernel_diff_new (
        self->diff, (LksKernelOptions){ .grouping = LKS_GROUP_BY_OPERATOR, .rank = LKS_NONE });
  for (guint i = 0, n_tried = 0;
       i < MIN (kernels->groups->len, MAX_SUSPECTS) && n_tried < MAX_KERNELS; i++)
    {
      const LksKernelGroup *group = kernels->groups->pdata[i];
      g_autoptr (GArray) before = NULL;
      g_autoptr (GArray) after = NULL;
      double change;

      if (communicates (group) || fabs (get_growth (self, kernels, group)) < self->least)
        continue;
      n_tried++;
      before = lks_kernel_diff_sum_steps (kernels, group, LKS_BASELINE);
      after = lks_kernel_diff_sum_steps (kernels, group, LKS_CANDIDATE);
      change = lks_inquiry_measure (self, LKS_AT (before, gint64, 0), LKS_AT (after, gint64, 0),
                                    sizeof (gint64));
      if (change != 0)
        add_kernel (self, kernels, group, change);
      explained += change;
    }
  if (compute != 0 && explained / compute < 0.5)
    lks_summary_add_cause (self->summary, LKS_CAUSE_COMPUTE, compute,
                           compute > 0
                               ? _ ("Compute takes %s longer in a step, spread over many places.")
                               : _ ("Compute takes %s less in a step, spread over many places."),
                           amount);
}

static void
inquire_idle (const LksInquiry *self)
{
  double change = measure_part (self, LKS_TIME_IDLE), growth;
  g_autoptr (LksKernelDiff) host =
      change != 0 ? lks_kernel_diff_new (self->diff,
                                         (LksKernelOptions){ .is_of_host = TRUE, .rank = LKS_NONE })
                  : NULL;
  const LksKernelGroup *group =
      host != NULL ? lks_inquiry_find_growth (self, host, LKS_COMPARE (change, 0), &growth) : NULL;
  g_autofree char *amount = lks_format_quantity (fabs (change), LKS_UNIT_TIME);
  g_autofree char *reason = NULL;

  if (change == 0)
    return;
  if (group != NULL && growth / change >= 1.0 / 3)
    {
      g_autofree char *name = lks_text_shorten_symbol (group->name);
      g_autofree char *time = lks_format_quantity (fabs (growth), LKS_UNIT_TIME);

      reason = g_strdup_printf (change > 0 ? _ (" The host spends %s longer in %s.")
                                           : _ (" The host spends %s less in %s."),
                                time, name);
    }
  lks_summary_add_cause (self->summary, LKS_CAUSE_IDLE, change,
                         change > 0 ? _ ("The device is idle for %s longer in a step.%s")
                                    : _ ("The device is idle for %s less in a step.%s"),
                         amount, reason != NULL ? reason : "");
}

void
lks_inquire_work (const LksInquiry *self)
{
  if (!self->report->breakdown->has_work[LKS_BASELINE] ||
      !self->report->breakdown->has_work[LKS_CANDIDATE])
    return;
  inquire_kernels (self);
  inquire_idle (self);
}
