/* Traffic by source and destination, for one entry, over the selected steps and groups.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/tables/lks-comm-tables.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

enum
{
  SOURCE,
  DESTINATION,
  BANDWIDTH,
  SIZE,
  TIME,
  TRANSPORT,
  COLLECTIVE,
  POSITIONS_IN,
  N_FIELDS
};

static const LksField fields[N_FIELDS] = {
  { "source", N_ ("From"), LKS_UNIT_COUNT, 0 },
  { "destination", N_ ("To"), LKS_UNIT_COUNT, 0 },
  { "bandwidth", N_ ("Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },
  { "size", N_ ("Size"), LKS_UNIT_SIZE, LKS_FIELD_COMPARED },
  { "time", N_ ("Time"), LKS_UNIT_TIME, LKS_FIELD_COST },
  { "transport", N_ ("Transport"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "operator", N_ ("Collective"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "positions_in", N_ ("Positions in Group"), LKS_UNIT_TEXT, 0 },
};

/* A link, under the numbers that its two ends have in the comparison. */
typedef struct
{
  int source;
  int destination;
  guint32 positions_in;
  LksSide side;
  const LksLink *link;
} Part;

typedef void (*LinkFunc) (const LksCommDiff *diff,
                          LksSide side,
                          const LksLink *link,
                          guint32 group,
                          gpointer data);

static void
for_each_selected_link (const LksCommDiff *diff, LinkFunc func, gpointer data)
{
  LKS_FOR_EACH_SIDE (side)
    {
      const LksRun *run = diff->runs[side];
      g_autofree guint32 *groups = lks_comm_diff_index_groups (diff, side);
      g_autofree gboolean *has_step = g_new0 (gboolean, run != NULL ? run->steps->len + 1 : 1);

      if (run == NULL)
        continue;

      LKS_FOR_EACH (LksPair, step, diff->steps)
        if (step->sides[side] != LKS_NONE)
          has_step[step->sides[side]] = TRUE;

      LKS_FOR_EACH (LksLink, link, run->links)
        {
          guint32 group = groups[link->group];

          if (has_step[link->step] &&
              (group != LKS_NONE ? LKS_AT (diff->groups, LksGroupPair, group)->is_selected
                                 : diff->query->group == NULL))
            func (diff, side, link, group, data);
        }
    }
}

static void
collect_entry (const LksCommDiff *diff,
               LksSide side,
               const LksLink *link,
               guint32 group,
               gpointer entries)
{
  if (link->role != LKS_LINK_SINGLE)
    g_hash_table_add (entries, (gpointer) link->entry);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* The summaries on offer, borrowed, in byte order. */
GPtrArray *
lks_matrix_list_entries (const LksCommDiff *diff)
{
  g_autoptr (GHashTable) entries = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *list = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer entry;

  for_each_selected_link (diff, collect_entry, entries);
  for (g_hash_table_iter_init (&iter, entries); g_hash_table_iter_next (&iter, &entry, NULL);)
    g_ptr_array_add (list, entry);
  g_ptr_array_sort (list, compare_entries);
  return list;
}

/* A rank that was paired by hand goes by its partner's number. */
static int
renumber (const LksCommDiff *diff, LksSide side, int number)
{
  guint32 index = side == LKS_BASELINE && diff->query->rank_map != NULL
                      ? lks_run_find_rank (diff->runs[side], number)
                      : LKS_NONE;

  if (index != LKS_NONE)
    LKS_FOR_EACH (LksRankPair, pair, diff->ranks)
      if (pair->sides[side] == index)
        return pair->number;
  return number;
}

/* The chosen collective's own links, where the file has them; otherwise the chosen entry. */
static gboolean
is_chosen (const LksCommDiff *diff, LksSide side, const LksLink *link)
{
  const LksQuery *query = diff->query;

  if (query->entry != NULL && strcmp (query->entry, "total") != 0)
    return strcmp (link->entry, query->entry) == 0;
  if (query->collective_name == NULL)
    return link->role == LKS_LINK_TOTAL;

  if (link->role == LKS_LINK_SINGLE)
    LKS_FOR_EACH (LksCollectivePair, pair, diff->collectives)
      if (pair->sides[side] != LKS_NONE &&
          lks_comm_diff_get_collective (diff, pair, side)->name == link->entry)
        return TRUE;
  return FALSE;
}

static void
collect_part (const LksCommDiff *diff,
              LksSide side,
              const LksLink *link,
              guint32 group,
              gpointer parts)
{
  Part part = { link->source, link->destination, link->is_positional ? group : LKS_NONE, side,
                link };
  int rank = diff->query->rank;

  if (!link->is_positional)
    {
      part.source = renumber (diff, side, part.source);
      part.destination = renumber (diff, side, part.destination);
    }
  if ((part.source != part.destination || diff->query->self_links) &&
      (rank < 0 || rank == part.source || rank == part.destination) && is_chosen (diff, side, link))
    g_array_append_val (parts, part);
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  const Part *x = a, *y = b;

  if (x->source != y->source)
    return LKS_COMPARE (x->source, y->source);
  return x->destination != y->destination ? LKS_COMPARE (x->destination, y->destination)
                                          : LKS_COMPARE (y->positions_in, x->positions_in);
}

static void
add_part (LksCell *cells, const Part *part)
{
  LksSide side = part->side;
  gboolean is_first = isnan (cells[SIZE].numbers[side]);

  cells[SIZE].numbers[side] =
      (is_first ? 0 : cells[SIZE].numbers[side]) + lks_to_real (part->link->size);
  cells[TIME].numbers[side] = (is_first ? 0 : cells[TIME].numbers[side]) + part->link->time;
  cells[BANDWIDTH].numbers[side] = lks_ratio (cells[SIZE].numbers[side], cells[TIME].numbers[side]);
  cells[TRANSPORT].texts[side] = lks_transport_to_string (part->link->transport);
  cells[COLLECTIVE].texts[side] = is_first ? part->link->collective_name : NULL;
}

/* The range is in the units of the CSV, and either side may be in it. */
static gboolean
is_in_range (const LksQuery *query, const LksCell *cells)
{
  const LksCell *cell = &cells[query->measure == LKS_MEASURE_SIZE   ? SIZE
                               : query->measure == LKS_MEASURE_TIME ? TIME
                                                                    : BANDWIDTH];

  LKS_FOR_EACH_SIDE (side)
    {
      double value = cell->numbers[side] / (cell == &cells[BANDWIDTH] ? 1 : 1e6);

      if (query->least <= value && value <= query->most)
        return TRUE;
    }
  return isinf (query->least) && isinf (query->most);
}

LksTable *
lks_matrix_table_new (const LksQueryReport *report)
{
  const LksCommDiff view = lks_comm_diff_view (report->diff, report->query), *diff = &view;
  LksTable *table = lks_table_new_stored (fields, N_FIELDS);
  g_autoptr (GArray) parts = lks_array_new (sizeof (Part));
  guint n_links = 0;

  for_each_selected_link (diff, collect_part, parts);
  g_array_sort (parts, compare_parts);

  for (guint first = 0, end = 0; first < parts->len; first = end)
    {
      const Part *part = LKS_AT (parts, Part, first);
      LksCell *cells = lks_table_add_row (table)->cells;

      cells[SOURCE].numbers[0] = part->source;
      cells[DESTINATION].numbers[0] = part->destination;
      if (part->link->is_positional)
        cells[POSITIONS_IN].texts[0] =
            part->positions_in != LKS_NONE
                ? LKS_AT (diff->groups, LksGroupPair, part->positions_in)->name
                : "?";

      for (; end < parts->len && compare_parts (part, LKS_AT (parts, Part, end)) == 0; end++)
        add_part (cells, LKS_AT (parts, Part, end));
      if (!is_in_range (diff->query, cells))
        g_array_set_size (table->records, table->records->len - 1);
    }

  LKS_FOR_EACH_SIDE (side)
    n_links += diff->runs[side] != NULL ? diff->runs[side]->links->len : 0;

  if (n_links == 0)
    table->empty_reason = _ (
        "These files record no links. Ascend does from level 1; PyTorch traces do only for sends that name their peer");
  else if (diff->query->collective_name != NULL && diff->query->entry == NULL)
    table->empty_reason = _ (
        "These files record links for kinds of collective, not for single ones; choose an entry instead");
  else
    table->empty_reason = _ ("No link is in the selection");
  return table;
}
