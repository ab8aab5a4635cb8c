/* The faults in the flight-recorder dumps of one run, as a source.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-text.h"
#include "compare/divergence/lks-hangs.h"
#include "compare/divergence/lks-sources.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *most; /* ranks */
  const char *others;
  const char *usual; /* entries */
  const char *odd;
} Words;

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const int *) a, *(const int *) b);
}

static const char *
name_ranks (LksSource *source, GArray *ranks)
{
  g_autoptr (GArray) sorted = g_array_copy (ranks);
  g_autofree char *text = NULL;

  if (ranks->len == 0)
    return NULL;
  g_array_sort (sorted, compare_ranks);
  text = lks_format_ranks (LKS_AT (sorted, int, 0), sorted->len);
  return lks_source_keep (source, text);
}

/* With its outputs, where only they tell it from @other. */
static const char *
describe (LksSource *source,
          const LksDumpEntry *entry,
          const LksDumpEntry *other,
          gint64 n_in_batch)
{
  g_autofree char *text = lks_dump_entry_describe (entry);

  if (n_in_batch > 0)
    return lks_source_print (source, _ ("%s in a batch of %lld elements"), entry->operation,
                             (long long) n_in_batch);
  if (other != NULL && entry->outputs != other->outputs &&
      (entry->inputs == other->inputs || entry->kind == LKS_KIND_SCATTER))
    return lks_source_print (source, "%s → %s", text, entry->outputs);
  return lks_source_keep (source, text);
}

static const char *
name_place (LksSource *source, const LksFault *fault)
{
  const LksDumpGroup *group = fault->group;
  const char *name = group->shares_name ? lks_source_print (source, "%s (%s)", group->name,
                                                            name_ranks (source, group->members))
                                        : group->name;

  return lks_source_print (source,
                           fault->usual->is_point_to_point ? _ ("group %s, transfer %lld")
                                                           : _ ("group %s, sequence %lld"),
                           name, (long long) fault->usual->sequence);
}

/* What the others did, for their column. */
static const char *
tell_others (const LksFault *fault, const Words *words)
{
  switch (fault->kind)
    {
    case LKS_FAULT_MISMATCH:
      return words->odd;
    case LKS_FAULT_ABSENCE:
      return fault->n_without_dump == 0 ? _ ("never entered") : _ ("left no sign of entering");
    case LKS_FAULT_STANDSTILL:
      return _ ("never started");
    default:
      return _ ("did not finish");
    }
}

static const char *
tell_absence (LksSource *source, const LksFault *fault, const Words *words)
{
  gboolean has_dumps = fault->n_without_dump == 0;

  if (fault->usual->kind == LKS_KIND_SEND && fault->usual->is_point_to_point)
    return lks_source_print (source,
                             has_dumps ? _ ("%s never posted a receive for the send of %s")
                                       : _ ("%s left no sign of a receive for the send of %s"),
                             words->others, words->most);
  if (fault->usual->is_point_to_point)
    return lks_source_print (source,
                             has_dumps ? _ ("%s never posted a send for the receive of %s")
                                       : _ ("%s left no sign of a send for the receive of %s"),
                             words->others, words->most);
  /* Translators: ranks, a kind of collective, and more ranks. */
  return lks_source_print (source,
                           has_dumps ? _ ("%s never entered the %s that %s entered")
                                     : _ ("%s left no sign of entering the %s that %s entered"),
                           words->others, fault->usual->operation, words->most);
}

static const char *
tell (LksSource *source, const LksFault *fault, const Words *words)
{
  const char *operation = fault->usual->operation;

  switch (fault->kind)
    {
    case LKS_FAULT_MISMATCH:
      if (fault->n_unlike_both > 0)
        return lks_source_print (source,
                                 ngettext ("%s: %s; but %s: %s; and %u more rank differs from both",
                                           "%s: %s; but %s: %s; and %u more ranks differ from both",
                                           fault->n_unlike_both),
                                 words->others, words->odd, words->most, words->usual,
                                 fault->n_unlike_both);
      return lks_source_print (source, _ ("%s: %s; but %s: %s"), words->others, words->odd,
                               words->most, words->usual);
    case LKS_FAULT_IMBALANCE:
      return lks_source_print (
          source, _ ("the all-to-all of %s sends %lld elements in all, but receives %lld"),
          words->most, (long long) fault->n_sent, (long long) fault->n_received);
    case LKS_FAULT_ABSENCE:
      return tell_absence (source, fault, words);
    case LKS_FAULT_STANDSTILL:
      if (words->others != NULL)
        return lks_source_print (
            source, _ ("every rank entered the %s and it finished nowhere; %s never started it"),
            operation, words->others);
      return lks_source_print (source, _ ("every rank entered the %s and it finished nowhere"),
                               operation);
    default:
      return lks_source_print (source, _ ("%s did not finish the %s that the other ranks finished"),
                               words->others, operation);
    }
}

static void
add_fault (LksSource *source, const LksFault *fault)
{
  Words words = { name_ranks (source, fault->most), name_ranks (source, fault->others),
                  describe (source, fault->usual, fault->odd, fault->n_in_batches[0]),
                  fault->odd != NULL
                      ? describe (source, fault->odd, fault->usual, fault->n_in_batches[1])
                      : NULL };
  const char *sentence = tell (source, fault, &words);
  LksSourceRow *row = lks_source_add_row (source, LKS_STATUS_CHANGED);

  row->places[0] = row->places[1] = name_place (source, fault);
  row->texts[0] = words.most != NULL ? lks_source_print (source, "%s: %s", words.most, words.usual)
                                     : words.usual;
  row->texts[1] = words.others != NULL ? lks_source_print (source, "%s: %s", words.others,
                                                           tell_others (fault, &words))
                                       : sentence;
  lks_source_add_difference (source, row->places[0])->sentence = sentence;
  if (fault->has_timed_out && source->differences->len == 1)
    g_ptr_array_add (source->notes, (gpointer) lks_source_print (source, _ ("It timed out at %s"),
                                                                 row->places[0]));
  if (source->differences->len == 1 && fault->others->len > 0)
    source->rank = *LKS_AT (fault->others, int, 0);
}

void
lks_sources_add_hangs (GPtrArray *sources, const LksRun *run, LksSide side)
{
  g_autoptr (GPtrArray) groups = NULL;
  g_autoptr (GArray) faults = NULL;
  LksSource *source;

  if (run->dumps->len < 2)
    return;
  groups = lks_dump_groups_new (run);
  faults = lks_faults_find (run, groups);
  source = lks_source_new ("%s", side == LKS_BASELINE ? _ ("flight recorders of the baseline")
                                                      : _ ("flight recorders of the candidate"));
  source->side = (int) side;
  source->titles[0] = _ ("Entered");
  source->titles[1] = _ ("The others");
  lks_source_set_count (source, side, "ranks", run->dumps->len);
  lks_source_set_count (source, side, "groups", groups->len);
  LKS_FOR_EACH_POINTER (LksDumpGroup, group, groups)
    if (group->transfers->len > 0 && !group->is_declared)
      lks_source_add_once (source, source->ignored,
                           _ ("sends and receives in groups of unknown members"));
  LKS_FOR_EACH (LksFault, fault, faults)
    add_fault (source, fault);
  g_ptr_array_add (sources, source);
}
