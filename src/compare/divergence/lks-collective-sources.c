/* Each rank's sequence of collectives: between the runs, and among the ranks of a group.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-text.h"
#include "compare/divergence/lks-sources.h"
#include "model/lks-group-uses.h"

/* What is compared. What either side does not know is left out of both. */
typedef struct
{
  guint64 kind;
  guint64 data_type;
  gint64 size;
  guint64 place;
} Decision;

typedef struct
{
  Decision decision;
  const LksCollective *op;
  const char *group;
  int step;
  guint32 position;
  guint32 pair;
  gint64 order;
} Item;

typedef struct
{
  LksCursor parent;
  GArray *items;
  guint next;
} CollectiveCursor;

static gboolean
next (LksCursor *cursor, LksRawRecord *raw)
{
  CollectiveCursor *self = (CollectiveCursor *) cursor;
  Item *item = self->next < self->items->len ? LKS_AT (self->items, Item, self->next) : NULL;

  if (item == NULL)
    return FALSE;
  item->position = self->next > 0 && item[-1].step == item->step ? item[-1].position + 1 : 1;
  *raw = (LksRawRecord){ { (const char *) &item->decision, sizeof item->decision },
                         self->next++,
                         0,
                         LKS_UNKNOWN,
                         item->decision.place };
  return TRUE;
}

static void
decode (LksCursor *cursor, const LksRawRecord *raw, LksRecord *record)
{
  const Item *item = LKS_AT (((CollectiveCursor *) cursor)->items, Item, raw->number);
  const LksCollective *op = item->op;
  g_autofree char *size =
      op->size != LKS_UNKNOWN ? lks_format_exact ((double) op->size, LKS_UNIT_SIZE) : NULL;
  g_autofree char *text = g_strjoin (" ", lks_kind_to_string (op->kind), op->data_type, size, NULL);

  record->group = item->group;
  record->position = item->position;
  record->text = lks_record_keep (record, lks_slice (text));
  record->is_told_whole = TRUE;
  record->step = item->step;
  record->pair = item->pair;
  lks_record_add (record, "operation", lks_slice (lks_kind_to_string (op->kind)), LKS_VALUE_PLAIN);
  if (item->decision.data_type != 0)
    lks_record_add (record, "type", lks_slice (op->data_type), LKS_VALUE_PLAIN);
  if (item->decision.size != LKS_UNKNOWN && size != NULL)
    lks_record_add (record, "size", lks_slice (size), LKS_VALUE_PLAIN);
}

static int
compare_order (gconstpointer a, gconstpointer b)
{
  const Item *x = a, *y = b;
  guint32 x_step = x->decision.place >> 32, y_step = y->decision.place >> 32;

  if (x_step != y_step)
    return LKS_COMPARE (x_step, y_step);
  return x->order != LKS_UNKNOWN || y->order != LKS_UNKNOWN
             ? LKS_COMPARE (x->order, y->order)
             : LKS_COMPARE (x->op->issued, y->op->issued);
}

static void
compare_items (LksSource *source,
               GArray *const items[LKS_N_SIDES],
               const LksRules *rules,
               guint max_differences)
{
  static const LksCursorClass class = { .next = next, .decode = decode };
  LksCursor *cursors[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      cursors[side] = lks_cursor_new (&class, sizeof (CollectiveCursor), "collectives");
      ((CollectiveCursor *) cursors[side])->items = items[side];
      lks_cursor_count_records (cursors[side], items[side]->len);
    }
  lks_source_remark (source, LKS_IGNORED_IN_COLLECTIVES, NULL);
  lks_source_compare (source, cursors, rules, max_differences, NULL);
  LKS_FOR_EACH_SIDE (side)
    lks_cursor_free (cursors[side]);
}

static Decision
decide (const LksCollective *op, gboolean has_type, gboolean has_size, guint32 step, guint32 group)
{
  return (Decision){ op->kind,
                     has_type && op->data_type != NULL ? lks_hash_text (op->data_type) : 0,
                     has_size ? op->size : LKS_UNKNOWN, (guint64) step << 32 | group };
}

/* Groups run side by side, so both sides take them in the baseline's order of issue. */
static void
list_rank (const LksCommDiff *diff,
           const LksRankPair *rank,
           GArray *const items[LKS_N_SIDES],
           LksSource *source)
{
  gint64 order = LKS_UNKNOWN;
  gboolean differs = FALSE;

  for (guint32 i = rank->first_collective; i < rank->first_collective + rank->n_collectives; i++)
    {
      const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, i);
      const LksCollective *ops[] = { lks_comm_diff_get_collective (diff, pair, LKS_BASELINE),
                                     lks_comm_diff_get_collective (diff, pair, LKS_CANDIDATE) };
      gboolean has_type = TRUE, has_size = TRUE;

      if (pair->status == LKS_STATUS_SAME && !lks_is_paired (pair->sides))
        {
          lks_source_remark (source, LKS_NOTE_UNSHARED_STEPS, NULL);
          continue;
        }
      differs = differs || pair->status != LKS_STATUS_SAME;
      if (ops[LKS_BASELINE] != NULL)
        order = ops[LKS_BASELINE]->issued;
      else if (i == rank->first_collective || pair[-1].group != pair->group ||
               pair[-1].step != pair->step)
        order = LKS_UNKNOWN;
      LKS_FOR_EACH_SIDE (side)
        if (ops[side] != NULL)
          {
            has_type = has_type && ops[side]->data_type != NULL;
            has_size = has_size && ops[side]->size != LKS_UNKNOWN;
          }
      LKS_FOR_EACH_SIDE (side)
        if (ops[side] != NULL)
          {
            Item item = { decide (ops[side], has_type, has_size, pair->step, pair->group),
                          ops[side],
                          LKS_AT (diff->groups, LksGroupPair, pair->group)->name,
                          lks_comm_diff_get_step_number (diff, pair->step, side),
                          0,
                          i,
                          order };

            g_array_append_val (items[side], item);
          }
    }
  if (differs)
    LKS_FOR_EACH_SIDE (side)
      g_array_sort (items[side], compare_order);
}

/* Where one side's step has ended, the first collective of its next is not what it has there. */
static void
drop_later_steps (const LksCommDiff *diff, GArray *const items[LKS_N_SIDES], LksSource *source)
{
  LKS_FOR_EACH_SIDE (side)
    {
      g_autofree guint *counts = g_new0 (guint, diff->steps->len + 1);

      LKS_FOR_EACH (Item, item, items[side])
        counts[lks_comm_diff_get_pair (diff, item->pair)->step]++;
      LKS_FOR_EACH (LksDifference, difference, source->differences)
        {
          const LksSourceRow *row = LKS_AT (source->rows, LksSourceRow, difference->row);

          if (row->status == lks_status_of_lone (LKS_OTHER_SIDE (side)) &&
              counts[lks_comm_diff_get_pair (diff, row->pair)->step] < difference->place.position)
            difference->texts[side] = difference->groups[side] = NULL;
        }
    }
}

void
lks_sources_add_collectives (GPtrArray *sources, const LksCommDiff *diff, GCancellable *cancellable)
{
  g_autoptr (GArray) before = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autoptr (GArray) after = g_array_new (FALSE, FALSE, sizeof (Item));
  const LksQuery *query = diff->query;
  gboolean is_narrowed = query->group != NULL || query->collective_name != NULL ||
                         query->steps[0].first >= 0 || query->steps[1].first >= 0;

  LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
    {
      GArray *const items[] = { g_array_set_size (before, 0), g_array_set_size (after, 0) };
      LksSource *source;

      if (!rank->is_selected || rank->n_collectives == 0 ||
          g_cancellable_is_cancelled (cancellable))
        continue;
      source = lks_source_new (LKS_SOURCE_COLLECTIVES, "");
      source->rank = rank->number;
      g_ptr_array_add (sources, source);
      if (!lks_is_paired (rank->sides))
        {
          lks_source_mark_lone (source, lks_latest_side (rank->sides));
          continue;
        }
      if (is_narrowed)
        lks_source_remark (source, LKS_NOTE_NARROWED, NULL);
      list_rank (diff, rank, items, source);
      compare_items (source, items, &query->rules, lks_share_differences (diff->ranks->len));
      drop_later_steps (diff, items, source);
    }
}

/* One group of one run. */
typedef struct
{
  const LksCommDiff *diff;
  LksSide side;
  guint32 group;
  const char *name;
  gboolean knows_messages;
  GArray *steps; /* of guint32: the chosen ones in which it was used */
} Party;

/* Appends what every member has to issue alike. Returns FALSE if the rank did not record the step.
 */
static gboolean
list_member (const Party *party, guint32 rank_index, guint32 step, GArray *items)
{
  const LksRun *run = party->diff->runs[party->side];
  const LksRank *rank = lks_run_get_rank (run, rank_index);
  guint32 n_collectives;
  const LksCollective *ops = lks_rank_find_collectives (rank, step, party->group, &n_collectives);

  for (const LksCollective *op = ops; n_collectives > 0 && op < ops + n_collectives; op++)
    {
      gboolean is_even = op->kind == LKS_KIND_ALL_REDUCE || op->kind == LKS_KIND_BROADCAST ||
                         op->kind == LKS_KIND_REDUCE;
      Item item = { decide (op, party->knows_messages, party->knows_messages && is_even, step, 0),
                    op,
                    party->name,
                    LKS_AT (run->steps, LksStep, step)->number,
                    0,
                    LKS_NONE,
                    0 };

      if (!lks_kind_is_point_to_point (op->kind) && op->kind != LKS_KIND_OTHER)
        g_array_append_val (items, item);
    }
  return n_collectives > 0 || LKS_AT (rank->steps, LksSpan, step)->start != LKS_UNKNOWN;
}

/* For each group of @run, whether any of its collectives lacks a size. */
static gboolean *
find_unknown_messages (const LksRun *run)
{
  gboolean *lacks = g_new0 (gboolean, run->groups->len + 1);

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    LKS_FOR_EACH (LksCollective, op, rank->collectives)
      lacks[op->group] |= op->size == LKS_UNKNOWN && op->kind != LKS_KIND_BARRIER;
  return lacks;
}

/* For each group of one side, the steps of its Party. */
static GPtrArray *
list_steps_by_group (const LksCommDiff *diff, LksSide side)
{
  const LksRun *run = diff->runs[side];
  g_autoptr (GArray) uses = lks_run_list_group_uses (run);
  g_autofree gboolean *is_chosen = g_new0 (gboolean, run->steps->len + 1);
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  LKS_FOR_EACH (LksPair, step, diff->steps)
    if (step->sides[side] != LKS_NONE)
      is_chosen[step->sides[side]] = TRUE;
  for (guint i = 0; i < run->groups->len; i++)
    g_ptr_array_add (lists, lks_array_new (sizeof (guint32)));
  LKS_FOR_EACH (LksGroupUse, use, uses)
    if (is_chosen[use->step])
      g_array_append_val (lists->pdata[use->group], use->step);
  return lists;
}

/* Sorts the members that recorded @step into those of the commonest sequence and the others. */
static void
take_vote (const Party *party, guint32 step, GArray *const camps[LKS_N_SIDES])
{
  GArray *present =
      LKS_AT (party->diff->runs[party->side]->groups, LksGroup, party->group)->present;
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autoptr (GHashTable) votes = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autofree guint64 *hashes = g_new0 (guint64, present->len);
  guint64 commonest = 0;
  guint most = 0;

  for (guint i = 0; i < present->len; i++)
    {
      guint n_votes;

      if (!list_member (party, *LKS_AT (present, guint32, i), step, g_array_set_size (items, 0)))
        continue;
      hashes[i] = 1;
      LKS_FOR_EACH (Item, item, items)
        hashes[i] = lks_hash_mix (
            hashes[i],
            lks_hash_slice ((LksSlice){ (const char *) &item->decision, sizeof item->decision }));
      n_votes = GPOINTER_TO_UINT (g_hash_table_lookup (votes, &hashes[i])) + 1;
      g_hash_table_insert (votes, &hashes[i], GUINT_TO_POINTER (n_votes));
      if (n_votes > most)
        {
          most = n_votes;
          commonest = hashes[i];
        }
    }
  for (guint i = 0; i < present->len; i++)
    if (hashes[i] != 0)
      g_array_append_vals (camps[hashes[i] != commonest], LKS_AT (present, guint32, i), 1);
}

static GArray *
list_numbers (const LksRun *run, GArray *camp)
{
  GArray *numbers = lks_array_new (sizeof (int));

  LKS_FOR_EACH (guint32, rank, camp)
    g_array_append_val (numbers, lks_run_get_rank (run, *rank)->number);
  return numbers;
}

static LksSource *
compare_camps (const Party *party, guint32 step, GArray *const camps[LKS_N_SIDES])
{
  const LksRun *run = party->diff->runs[party->side];
  LksSource *source = lks_source_new (LKS_SOURCE_GROUP, party->name);
  g_autoptr (GArray) usual = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autoptr (GArray) odd = g_array_new (FALSE, FALSE, sizeof (Item));
  GArray *const items[] = { usual, odd };

  source->side = (int) party->side;
  source->rank = lks_run_get_rank (run, *LKS_AT (camps[1], guint32, 0))->number;
  LKS_FOR_EACH_SIDE (camp)
    {
      source->camps[camp] = list_numbers (run, camps[camp]);
      list_member (party, *LKS_AT (camps[camp], guint32, 0), step, items[camp]);
    }
  compare_items (source, items, &party->diff->query->rules,
                 lks_share_differences (run->groups->len));
  if (LKS_AT (run->groups, LksGroup, party->group)->id[0] == '\0')
    lks_source_remark (source, LKS_NOTE_NO_GROUP, NULL);
  return source;
}

/* NULL if the members agree in every step. */
static LksSource *
check_group (const Party *party)
{
  const LksGroup *group = LKS_AT (party->diff->runs[party->side]->groups, LksGroup, party->group);
  g_autoptr (GArray) usual = lks_array_new (sizeof (guint32));
  g_autoptr (GArray) odd = lks_array_new (sizeof (guint32));

  LKS_FOR_EACH (guint32, step, party->steps)
    {
      GArray *const camps[] = { g_array_set_size (usual, 0), g_array_set_size (odd, 0) };

      take_vote (party, *step, camps);

      /* With no group named, camps of equal size are more likely two groups than a fault. */
      if (odd->len > 0 && (group->id[0] != '\0' || usual->len > odd->len))
        return compare_camps (party, *step, camps);
    }
  return NULL;
}

void
lks_sources_add_disagreements (GPtrArray *sources, const LksCommDiff *diff, LksSide side)
{
  guint n_groups = 0, n_before = sources->len;
  g_autoptr (GPtrArray) steps = NULL;
  g_autofree gboolean *lacks_messages = NULL;
  LksSource *source;

  if (diff->runs[side] == NULL)
    return;
  steps = list_steps_by_group (diff, side);
  lacks_messages = find_unknown_messages (diff->runs[side]);
  LKS_FOR_EACH (LksGroupPair, pair, diff->groups)
    {
      guint32 group = pair->sides[side];

      if (!pair->is_selected || group == LKS_NONE ||
          LKS_AT (diff->runs[side]->groups, LksGroup, group)->present->len < 2)
        continue;
      n_groups++;
      source = check_group (
          &(Party){ diff, side, group, pair->name, !lacks_messages[group], steps->pdata[group] });
      if (source != NULL)
        g_ptr_array_add (sources, source);
    }
  if (n_groups == 0 || sources->len > n_before)
    return;
  source = lks_source_new (LKS_SOURCE_ALL_GROUPS, "");
  source->side = (int) side;
  lks_source_set_count (source, side, "groups", n_groups);
  lks_source_remark (source, LKS_IGNORED_TRANSFERS, NULL);
  g_ptr_array_add (sources, source);
}
