/* SPDX-License-Identifier: MIT */

#include "export/lks-hang-phrases.h"

#include "base/lks-text.h"

#include <glib/gi18n.h>

typedef struct
{
  char *most; /* ranks */
  char *others;
  char *usual; /* entries */
  char *odd;
} Words;

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const int *) a, *(const int *) b);
}

static char *
name_ranks (GArray *ranks)
{
  g_autoptr (GArray) sorted = g_array_copy (ranks);

  if (ranks->len == 0)
    return NULL;
  g_array_sort (sorted, compare_ranks);
  return lks_format_ranks (LKS_AT (sorted, int, 0), sorted->len);
}

/* With its outputs, where only they tell it from @other. */
static char *
describe (const LksDumpEntry *entry, const LksDumpEntry *other, gint64 n_in_batch)
{
  g_autofree char *text = lks_dump_entry_describe (entry);

  if (n_in_batch > 0)
    return g_strdup_printf (_ ("%s in a batch of %lld elements"), entry->operation,
                            (long long) n_in_batch);
  if (other != NULL && entry->outputs != other->outputs &&
      (entry->inputs == other->inputs || entry->kind == LKS_KIND_SCATTER))
    return g_strdup_printf ("%s → %s", text, entry->outputs);
  return g_steal_pointer (&text);
}

char *
lks_phrase_fault_place (const LksHangFault *fault)
{
  const LksDumpGroup *group = fault->group;
  g_autofree char *members = group->shares_name ? name_ranks (group->members) : NULL;
  g_autofree char *name =
      members != NULL ? g_strdup_printf ("%s (%s)", group->name, members) : g_strdup (group->name);

  return g_strdup_printf (fault->usual->is_point_to_point ? _ ("group %s, transfer %lld")
                                                          : _ ("group %s, sequence %lld"),
                          name, (long long) fault->usual->sequence);
}

/* What the others did, for their column. */
static const char *
tell_others (const LksHangFault *fault, const Words *words)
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

static char *
tell_absence (const LksHangFault *fault, const Words *words)
{
  gboolean has_dumps = fault->n_without_dump == 0;

  if (fault->usual->kind == LKS_KIND_SEND && fault->usual->is_point_to_point)
    return g_strdup_printf (has_dumps ? _ ("%s never posted a receive for the send of %s")
                                      : _ ("%s left no sign of a receive for the send of %s"),
                            words->others, words->most);
  if (fault->usual->is_point_to_point)
    return g_strdup_printf (has_dumps ? _ ("%s never posted a send for the receive of %s")
                                      : _ ("%s left no sign of a send for the receive of %s"),
                            words->others, words->most);
  /* Translators: ranks, a kind of collective, and more ranks. */
  return g_strdup_printf (has_dumps ? _ ("%s never entered the %s that %s entered")
                                    : _ ("%s left no sign of entering the %s that %s entered"),
                          words->others, fault->usual->operation, words->most);
}

static char *
tell (const LksHangFault *fault, const Words *words)
{
  const char *operation = fault->usual->operation;

  switch (fault->kind)
    {
    case LKS_FAULT_MISMATCH:
      if (fault->n_unlike_both > 0)
        return g_strdup_printf (ngettext ("%s: %s; but %s: %s; and %u more rank differs from both",
                                          "%s: %s; but %s: %s; and %u more ranks differ from both",
                                          fault->n_unlike_both),
                                words->others, words->odd, words->most, words->usual,
                                fault->n_unlike_both);
      return g_strdup_printf (_ ("%s: %s; but %s: %s"), words->others, words->odd, words->most,
                              words->usual);
    case LKS_FAULT_IMBALANCE:
      return g_strdup_printf (
          _ ("the all-to-all of %s sends %lld elements in all, but receives %lld"), words->most,
          (long long) fault->n_sent, (long long) fault->n_received);
    case LKS_FAULT_ABSENCE:
      return tell_absence (fault, words);
    case LKS_FAULT_STANDSTILL:
      if (words->others != NULL)
        return g_strdup_printf (
            _ ("every rank entered the %s and it finished nowhere; %s never started it"), operation,
            words->others);
      return g_strdup_printf (_ ("every rank entered the %s and it finished nowhere"), operation);
    default:
      return g_strdup_printf (_ ("%s did not finish the %s that the other ranks finished"),
                              words->others, operation);
    }
}

/* Returns the whole story. @columns get what most ranks entered, and what the others did. */
char *
lks_phrase_fault (const LksHangFault *fault, char *columns[LKS_N_SIDES])
{
  g_autofree char *most = name_ranks (fault->most);
  g_autofree char *others = name_ranks (fault->others);
  g_autofree char *usual = describe (fault->usual, fault->odd, fault->n_in_batches[0]);
  g_autofree char *odd =
      fault->odd != NULL ? describe (fault->odd, fault->usual, fault->n_in_batches[1]) : NULL;
  Words words = { most, others, usual, odd };
  char *sentence = tell (fault, &words);

  columns[0] = most != NULL ? g_strdup_printf ("%s: %s", most, usual) : g_strdup (usual);
  columns[1] = others != NULL ? g_strdup_printf ("%s: %s", others, tell_others (fault, &words))
                              : g_strdup (sentence);
  return sentence;
}
