/* Findings about a change that is too slight to count as a cause.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/findings/lks-wording.h"

#include "compare/summary/lks-search.h"

#include <glib/gi18n.h>
#include <math.h>

/* New work can take the place of work that only became less, and then overstates the change. */
static void
say_all_compute (LksWording *self)
{
  double times[] = { lks_time_diff_add_up_part (self->time, LKS_BASELINE, LKS_TIME_COMPUTE),
                     lks_time_diff_add_up_part (self->time, LKS_CANDIDATE, LKS_TIME_COMPUTE) },
         change = self->finding->amounts[1] - self->finding->amounts[0];

  if (2 * (times[1] - times[0]) / change < 1)
    lks_say (self, _ ("All compute went from %s to %s."), lks_as_time (self, times[0]),
             lks_as_time (self, times[1]));
}

static gboolean
is_about_whole_change (const LksWording *self)
{
  double change = lks_time_diff_get_change (self->time),
         of_compute = lks_time_diff_add_up_part (self->time, LKS_CANDIDATE, LKS_TIME_COMPUTE) -
                      lks_time_diff_add_up_part (self->time, LKS_BASELINE, LKS_TIME_COMPUTE);

  return fabs (log ((self->finding->amounts[1] - self->finding->amounts[0]) / change)) <=
             -log (LKS_HELD_SHARE) &&
         of_compute / change >= LKS_HELD_SHARE;
}

void
lks_say_slight_change (LksWording *self)
{
  const LksFinding *finding = self->finding;
  const char *before = lks_as_time (self, finding->amounts[0]),
             *after = lks_as_time (self, finding->amounts[1]),
             *gone = lks_as_name (self, finding->texts[0]),
             *come = lks_as_name (self, finding->texts[1]);

  if (finding->kind == LKS_FINDING_COLLECTIVES)
    lks_say_communication (self, lks_finding_get_mechanism (finding));
  else if (lks_finding_has (finding, LKS_BY_COPY))
    lks_say (self, _ ("Copies that compute does not hide went from %s to %s{ a step}."),
             lks_as_time (self, finding->times[0]), lks_as_time (self, finding->times[1]));
  else if (finding->texts[LKS_CANDIDATE] == NULL)
    lks_say (self, _ ("Work such as %s is gone, and took %s{ a step} in all."), gone, before);
  else if (finding->texts[LKS_BASELINE] == NULL)
    lks_say (self, _ ("Work such as %s is new, and takes %s{ a step} in all."), come, after);
  else if (strcmp (gone, come) == 0)
    lks_say (
        self,
        _ ("Work such as %s gave way to another variant of it, and went from %s to %s{ a step}."),
        gone, before, after);
  else
    lks_say (self,
             _ ("Work such as %s gave way to work such as %s, and went from %s to %s{ a step}."),
             gone, come, before, after);
  if (finding->kind == LKS_FINDING_KERNEL)
    say_all_compute (self);
  lks_say (
      self,
      finding->kind == LKS_FINDING_KERNEL && is_about_whole_change (self)
          ? _ ("That would explain the measured change, which is too small to be sure of.")
          : _ ("That change is too small beside the whole, or too uneven, to count as a cause."));
}
