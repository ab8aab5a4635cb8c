/* Builds the run's traffic matrix, in global ranks, from what each file reports.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-number.h"

typedef struct
{
  LksLink link;
  LksDetail detail;
  LksKind kind;
} Report;

static gint64
position_key (guint32 group, int position)
{
  return ((gint64) group << 32) | (guint32) position;
}

static int
get_reporting_rank (const LksFragment *fragment)
{
  return fragment->captures->len == 1 ? ((LksCapture *) fragment->captures->pdata[0])->rank.number
                                      : LKS_NO_RANK;
}

/* A link from a position to itself shows that the reporting rank holds that position. */
static GHashTable *
learn_positions (GPtrArray *fragments, int *group_sizes)
{
  GHashTable *ranks = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH (LksLink, link, fragment->links)
      {
        gint64 key = position_key (link->group, link->source);

        if (!link->is_positional)
          continue;

        group_sizes[link->group] =
            MAX (group_sizes[link->group], MAX (link->source, link->destination) + 1);
        if (link->source == link->destination && get_reporting_rank (fragment) != LKS_NO_RANK &&
            !g_hash_table_contains (ranks, &key))
          g_hash_table_insert (ranks, g_memdup2 (&key, sizeof key),
                               GINT_TO_POINTER (get_reporting_rank (fragment)));
      }
  return ranks;
}

static int
position_to_rank (const LksRun *run,
                  GHashTable *positions,
                  const int *group_sizes,
                  guint32 group_index,
                  int position)
{
  const LksGroup *group = LKS_AT (run->groups, LksGroup, group_index);
  gint64 key = position_key (group_index, position);
  gpointer rank;

  if ((int) group->members->len >= group_sizes[group_index])
    return *LKS_AT (group->members, int, position);
  return g_hash_table_lookup_extended (positions, &key, NULL, &rank) ? GPOINTER_TO_INT (rank)
                                                                     : LKS_NO_RANK;
}

static guint32
find_step (const LksRun *run, int number)
{
  for (guint32 i = 0; i < run->steps->len; i++)
    if (number == LKS_NO_STEP || LKS_AT (run->steps, LksStep, i)->number == number)
      return i;
  return LKS_NONE;
}

static int
compare_cells (const LksLink *x, const LksLink *y)
{
  if (x->step != y->step)
    return LKS_COMPARE (x->step, y->step);
  if (x->group != y->group)
    return LKS_COMPARE (x->group, y->group);
  if (x->entry != y->entry)
    return strcmp (x->entry, y->entry);
  if (x->is_positional != y->is_positional)
    return LKS_COMPARE (x->is_positional, y->is_positional);
  return x->source != y->source ? LKS_COMPARE (x->source, y->source)
                                : LKS_COMPARE (x->destination, y->destination);
}

static int
compare_reports (gconstpointer a, gconstpointer b)
{
  const Report *x = a, *y = b;
  int order = compare_cells (&x->link, &y->link);

  return order != 0 ? order : LKS_COMPARE (y->detail, x->detail);
}

/* Ranks that report the same cell add up. A less detailed form of the same table does not. */
static void
merge_reports (LksRun *run, GArray *reports)
{
  LksLink *cell = NULL;
  LksDetail detail = 0;

  g_array_sort (reports, compare_reports);
  for (guint first = 0, end; first < reports->len; first = end)
    {
      const Report *leader = LKS_AT (reports, Report, first);

      detail = leader->detail;
      for (end = first; end < reports->len; end++)
        {
          const Report *report = LKS_AT (reports, Report, end);

          if (report->link.step != leader->link.step || report->link.group != leader->link.group)
            break;
          detail = MAX (detail, report->detail);
        }

      for (const Report *report = leader; report < leader + (end - first); report++)
        {
          if (report->detail != detail)
            continue;

          if (cell != NULL && compare_cells (cell, &report->link) == 0)
            {
              cell->size = lks_add_known (cell->size, report->link.size);
              cell->time += report->link.time;
            }
          else
            {
              cell = lks_array_grow (run->links);
              *cell = report->link;
            }
        }
    }
}

/* Where no file has a matrix, a send still shows its own link. */
static void
report_sends (const LksRun *run, GArray *reports)
{

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    LKS_FOR_EACH (LksCollective, op, rank->collectives)
      {
        Report report = { { op->name, NULL, op->step, op->group, rank->number, op->peer, op->size,
                            (double) op->elapse, LKS_N_TRANSPORTS, LKS_LINK_SINGLE, FALSE },
                          LKS_DETAIL_TRACE,
                          op->kind };

        if (op->kind == LKS_KIND_SEND && op->peer >= 0 && op->size != LKS_UNKNOWN)
          g_array_append_val (reports, report);
      }
}

static int
compare_singles (gconstpointer a, gconstpointer b)
{
  const Report *x = a, *y = b;
  int order = compare_reports (a, b);

  return order != 0 ? order
                    : LKS_COMPARE (lks_ratio (lks_to_real (y->link.size), y->link.time),
                                   lks_ratio (lks_to_real (x->link.size), x->link.time));
}

static void
add_summary (const LksRun *run, GArray *reports, Report report, const char *suffix)
{
  report.link.entry =
      lks_strings_take (run->strings, g_strjoin ("-", report.link.entry, suffix, NULL));
  g_array_append_val (reports, report);
}

/* @singles are one link's collectives of one kind, fastest first. */
static void
summarize_link (const LksRun *run, GArray *reports, const Report *singles, guint n)
{
  static const char *const bottoms[] = { "bottom1", "bottom2", "bottom3" };
  Report total = singles[0];

  add_summary (run, reports, singles[0], "top1");
  add_summary (run, reports, singles[n / 2], "middle");
  for (guint i = 0; i < MIN (n, G_N_ELEMENTS (bottoms)); i++)
    add_summary (run, reports, singles[n - 1 - i], bottoms[i]);

  for (guint i = 1; i < n; i++)
    {
      total.link.size = lks_add_known (total.link.size, singles[i].link.size);
      total.link.time += singles[i].link.time;
    }
  total.link.role = LKS_LINK_TOTAL;
  total.link.collective_name = NULL;
  add_summary (run, reports, total, "total");
}

/* Gives files that list every collective the summaries that newer ones have, under the same names.
 */
static void
summarize_singles (const LksRun *run, GArray *reports)
{
  g_autoptr (GArray) singles = lks_array_new (sizeof (Report));

  LKS_FOR_EACH (Report, report, reports)
    {
      g_autoptr (GString) kind = NULL;
      Report single = *report;

      if (report->link.role != LKS_LINK_SINGLE)
        continue;

      kind = g_string_new (lks_kind_to_string (
          report->kind == LKS_KIND_REDUCE_SCATTER ? LKS_KIND_REDUCE : report->kind));
      g_string_replace (kind, "-", "", 0);
      single.link.role = LKS_LINK_SAMPLE;
      single.link.collective_name = report->link.entry;
      single.link.entry = lks_strings_add (run->strings, kind->str);
      g_array_append_val (singles, single);
    }
  g_array_sort (singles, compare_singles);

  for (guint first = 0, n; first < singles->len; first += n)
    {
      const Report *same = LKS_AT (singles, Report, first);

      for (n = 1; first + n < singles->len && compare_reports (same, same + n) == 0;)
        n++;
      summarize_link (run, reports, same, n);
    }
}

void
lks_assemble_links (LksRun *run, GPtrArray *fragments)
{
  g_autofree int *group_sizes = g_new0 (int, run->groups->len + 1);
  g_autoptr (GHashTable) positions = learn_positions (fragments, group_sizes);
  g_autoptr (GArray) reports = lks_array_new (sizeof (Report));

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH (LksLink, link, fragment->links)
      {
        Report report = { *link, fragment->detail, lks_kind_from_name (link->entry) };

        report.link.step = find_step (run, (int) link->step);
        if (link->is_positional)
          {
            int source = position_to_rank (run, positions, group_sizes, link->group, link->source);
            int destination =
                position_to_rank (run, positions, group_sizes, link->group, link->destination);

            run->world_size = MAX (run->world_size, group_sizes[link->group]);
            if (source != LKS_NO_RANK && destination != LKS_NO_RANK)
              {
                report.link.source = source;
                report.link.destination = destination;
                report.link.is_positional = FALSE;
              }
          }
        if (report.link.step != LKS_NONE)
          g_array_append_val (reports, report);
      }

  report_sends (run, reports);
  summarize_singles (run, reports);
  merge_reports (run, reports);
}
