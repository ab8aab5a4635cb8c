/* Why two runs may not be comparable.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-problems.h"
#include "compare/summary/lks-summary-private.h"

#include <glib/gi18n.h>

static char *
list_trait (const LksRun *run, LksTrait trait)
{
  GString *list = g_string_new (NULL);

  LKS_FOR_EACH_POINTER (char, text, run->traits[trait])
    g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", text);
  return g_string_free (
      list->len > 0
          ? list
          : g_string_append (list, trait == LKS_TRAIT_DEVICE ? _ ("not stated") : _ ("none")),
      FALSE);
}

/* Takes the texts. */
static void
add_if_different (LksSummary *self, const char *subject, char *before, char *after)
{
  /* Translators: such as “The devices differ”, and what each side has. */
  if (strcmp (before, after) != 0)
    g_ptr_array_add (self->caveats,
                     g_strdup_printf (_ ("%s: %s in the baseline; %s in the candidate."), subject,
                                      before, after));
  g_free (before);
  g_free (after);
}

static char *
describe_ranks (const LksRun *run)
{
  g_autofree char *ranks = lks_run_format_ranks (run);

  if (run->ranks->len == 0)
    return g_strdup (_ ("none"));
  return run->world_size > (int) run->ranks->len
             ? g_strdup_printf (ngettext ("rank %s of %d", "ranks %s of %d", run->ranks->len),
                                ranks, run->world_size)
             : g_steal_pointer (&ranks);
}

static void
add_gaps (LksSummary *self, const LksRun *run, const LksQueryReport *report, LksSide side)
{
  const char *label = lks_side_get_label (side);

  if (lks_problems_have_error (run->problems))
    g_ptr_array_add (self->caveats,
                     g_strdup_printf (_ ("%s: some files could not be read whole."), label));
  if (run->ranks->len == 0)
    return;
  if (run->world_size > (int) run->ranks->len)
    g_ptr_array_add (self->caveats, g_strdup_printf (_ ("%s: only %u of %d ranks are present."),
                                                     label, run->ranks->len, run->world_size));
  if (self->medians[side] == LKS_UNKNOWN)
    g_ptr_array_add (self->caveats, g_strdup_printf (_ ("%s: there is no usable timing."), label));
  else if (!report->breakdown->has_work[side])
    g_ptr_array_add (
        self->caveats,
        g_strdup_printf (
            _ ("%s: no kernels were recorded, so only communication can be explained."), label));
}

void
lks_summary_add_caveats (LksSummary *self, const LksDiff *diff, const LksQueryReport *report)
{
  const LksRun *a = diff->runs[LKS_BASELINE], *b = diff->runs[LKS_CANDIDATE];

  add_if_different (self, _ ("The ranks differ"), describe_ranks (a), describe_ranks (b));
  add_if_different (self, _ ("The devices differ"), list_trait (a, LKS_TRAIT_DEVICE),
                    list_trait (b, LKS_TRAIT_DEVICE));
  add_if_different (self, _ ("The profiler’s options differ, and they cost time"),
                    list_trait (a, LKS_TRAIT_PROFILER_OPTION),
                    list_trait (b, LKS_TRAIT_PROFILER_OPTION));
  LKS_FOR_EACH_SIDE (side)
    add_gaps (self, diff->runs[side], report, side);
}
