/* SPDX-License-Identifier: MIT */

#include "ui/communication/lks-comm-details.h"

#include "base/lks-number.h"
#include "export/lks-phrases.h"
#include "ui/tables/lks-table-cells.h"

#include <glib/gi18n.h>

enum
{
  ELAPSED,
  WAITING,
  TRANSIT,
  IDLE,
  SIZE,
  MOVED,
  N_MEASURES
};

static const struct
{
  const char *heading;
  LksUnit unit;
} measures[N_MEASURES] = {
  { N_ ("Elapsed"), LKS_UNIT_TIME }, { N_ ("Waiting"), LKS_UNIT_TIME },
  { N_ ("Transit"), LKS_UNIT_TIME }, { N_ ("Idle"), LKS_UNIT_TIME },
  { N_ ("Message"), LKS_UNIT_SIZE }, { N_ ("Moved"), LKS_UNIT_SIZE },
};

static double
measure (const LksRank *rank, const LksCollective *op, int which)
{
  const gint64 values[N_MEASURES] = {
    op->elapse,  op->wait,
    op->transit, op->flags & LKS_COLLECTIVE_SPINS ? LKS_UNKNOWN : lks_collective_get_idle (op),
    op->size,    lks_rank_get_moved_size (rank, op)
  };

  return lks_to_real (values[which]);
}

static void
show_collective (LksDetails *details, const LksCommDiff *diff, const LksCollectivePair *pair)
{
  const LksCollective *latest = lks_comm_diff_get_latest (diff, pair);
  g_autofree char *title =
      g_strjoin (" · ", lks_kind_to_string (latest->kind), latest->data_type, NULL);
  g_autofree char *place = lks_phrase_collective_place (diff, pair);
  g_autofree char *subtitle = g_strjoin (" · ", place, lks_phrase_match (diff, pair), NULL);
  const LksCollective *collectives[LKS_N_SIDES];
  const char *names[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      collectives[side] = lks_comm_diff_get_collective (diff, pair, side);
      names[side] = collectives[side] != NULL ? collectives[side]->name : NULL;
    }

  lks_details_begin (details, title, subtitle, pair->status);
  lks_details_add_names (details, names);

  for (int which = 0; which < N_MEASURES; which++)
    {
      double values[LKS_N_SIDES];

      LKS_FOR_EACH_SIDE (side)
        values[side] = collectives[side] != NULL
                           ? measure (lks_comm_diff_get_rank (diff, pair->rank, side),
                                      collectives[side], which)
                           : NAN;
      lks_details_add_measure (details, _ (measures[which].heading), values, measures[which].unit);
    }
}

/* With no pair selected, what there is to say about the whole selection. */
void
lks_comm_details_show (LksDetails *details, const LksQueryReport *report, guint32 pair)
{
  g_autoptr (GPtrArray) notes = NULL;
  g_autofree char *counts = NULL;

  if (pair != LKS_NONE)
    {
      show_collective (details, report->diff, lks_comm_diff_get_pair (report->diff, pair));
      return;
    }

  counts = lks_phrase_collective_counts (report->diff);
  notes = lks_phrase_communication (report);
  lks_details_begin (details, counts,
                     report->diff->collectives->len > 0
                         ? _ ("Select a collective to see both of its sides")
                         : NULL,
                     LKS_STATUS_SAME);
  LKS_FOR_EACH_POINTER (char, note, notes)
    lks_details_add_note (details, note);
  if (report->diff->collectives->len > 0 && report->time->is_comparable)
    lks_details_add_note (
        details,
        _ ("The figure under a rank is for the mean step, and counts overlapping collectives once. The tables add up every collective of every step."));
}

/* Its keys make the title. Sentences are shown in place of figures, which the table has too. */
void
lks_comm_details_show_row (LksDetails *details, const LksTable *table, const LksRow *row)
{
  g_autofree char *title = lks_table_row_describe (table, row, 2, " · ");
  gboolean has_prose = FALSE;

  lks_details_begin (details, title, NULL, LKS_STATUS_SAME);
  for (guint i = 0; i < table->n_fields; i++)
    if (table->fields[i].flags & LKS_FIELD_PROSE)
      {
        lks_details_add_note (details, row->cells[i].texts[0]);
        has_prose = TRUE;
      }
  if (has_prose)
    return;

  lks_details_add_names (details, NULL);
  for (guint i = 0; i < table->n_fields; i++)
    if (table->fields[i].flags & LKS_FIELD_COMPARED)
      lks_details_add_measure (details, _ (table->fields[i].title), row->cells[i].numbers,
                               table->fields[i].unit);
}
