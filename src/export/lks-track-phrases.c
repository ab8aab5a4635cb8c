/* SPDX-License-Identifier: MIT */

#include "export/lks-track-phrases.h"

#include "base/lks-symbol.h"
#include "base/lks-text.h"
#include "export/lks-verdict-phrases.h"

#include <glib/gi18n.h>

#define MAX_OWNERS 3

static void
add_line (GString *text, const LksTimeDiff *time, LksLine line)
{
  g_autofree char *words = lks_phrase_line (time, &line);

  g_string_append_printf (text, "%s%s", text->len > 0 ? " › " : "", words);
}

/* Its place in the ledger, as the Summary page names it. */
static char *
phrase_owner (const LksTimeDiff *time, LksSide side, guint32 index)
{
  const LksPosting *posting =
      LKS_AT (time->postings, LksPosting, lks_time_diff_find_posting (time, side, index));
  const LksLeaf *leaf = posting->leaf;
  GString *text = g_string_new (NULL);

  add_line (text, time, (LksLine){ .kind = LKS_LINE_PART, .number = leaf->part });
  if (leaf->late_rank != LKS_NONE)
    add_line (
        text, time,
        (LksLine){ .kind = LKS_LINE_RANK,
                   .number = lks_run_get_rank (time->steps[side]->run, leaf->late_rank)->number });
  else if (leaf->part == LKS_TIME_IDLE || lks_leaf_is_lost_work (leaf))
    {
      add_line (
          text, time,
          (LksLine){ .kind = LKS_LINE_REASON, .number = lks_posting_get_reason (posting, time) });
      if (lks_posting_get_reason (posting, time) != LKS_REASON_LATENCY &&
          leaf->call != LKS_ROOT_CALL)
        g_string_append_printf (text, " › %s",
                                lks_calls_get (time->ledgers[side]->calls, leaf->call)->name);
    }
  else if (leaf->work != NULL)
    add_line (text, time, (LksLine){ .kind = LKS_LINE_KERNEL, .name = leaf->work->name });
  return g_string_free (text, FALSE);
}

/* Several leaves can have the same words. */
static void
add_owners (GPtrArray *notes, const LksTracks *tracks, LksSide side, LksSpan span)
{
  g_autoptr (GArray) owners = lks_tracks_list_owners (tracks, side, span);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  double times[MAX_OWNERS] = { 0 };

  LKS_FOR_EACH (LksLeafTime, owner, owners)
    {
      g_autofree char *name = phrase_owner (tracks->time, side, owner->leaf);
      guint place = names->len;

      if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, &place) &&
          place < MAX_OWNERS)
        g_ptr_array_add (names, g_steal_pointer (&name));
      if (place < MAX_OWNERS)
        times[place] += owner->time;
    }
  for (guint i = 0; i < MIN (names->len, MAX_OWNERS); i++)
    {
      g_autofree char *time = lks_format_quantity (times[i], LKS_UNIT_TIME);

      g_ptr_array_add (notes, g_strjoin (" · ", time, names->pdata[i], NULL));
    }
  if (names->len == 0)
    g_ptr_array_add (notes, g_strdup (_ ("This time lies outside the steps.")));
}

char *
lks_phrase_spot_name (const LksTracks *tracks, LksSpot spot)
{
  const LksEvent *event = lks_tracks_get_event (tracks, spot);

  if (event == NULL)
    return g_strdup (_ ("Gap"));
  return lks_role_is_device (event->type->role) ? lks_symbol_get_gist (event->type->name)
                                                : g_strdup (event->type->name);
}

/* The owners of a gap; or the operator of a kernel, and the shapes. */
GPtrArray *
lks_phrase_spot_notes (const LksTracks *tracks, LksSpot spot)
{
  LksSide side = lks_tracks_get_lane (tracks, spot.lane)->side;
  const LksEvent *event = lks_tracks_get_event (tracks, spot), *op;
  GPtrArray *notes = g_ptr_array_new_with_free_func (g_free);

  if (event == NULL)
    {
      add_owners (notes, tracks, side, lks_tracks_get_span (tracks, spot));
      return notes;
    }
  op = lks_rank_find_operator (tracks->sides[side].rank, event);
  if (op != NULL && op->type->name != event->type->name)
    g_ptr_array_add (notes, g_strdup (op->type->name));
  else if (event->type->owner != NULL)
    g_ptr_array_add (notes, g_strdup (event->type->owner));
  if ((op != NULL ? op : event)->type->shapes != NULL)
    g_ptr_array_add (notes, lks_text_shorten ((op != NULL ? op : event)->type->shapes, 120));
  return notes;
}

/* Several lines, for a tooltip or a screen reader. */
char *
lks_phrase_spot (const LksTracks *tracks, LksSpot spot)
{
  g_autoptr (GPtrArray) lines = lks_phrase_spot_notes (tracks, spot);

  g_ptr_array_insert (lines, 0,
                      g_strdup (lks_tracks_get_lane (tracks, spot.lane)->side == LKS_BASELINE
                                    ? _ ("Baseline")
                                    : _ ("Candidate")));
  g_ptr_array_insert (lines, 1, lks_phrase_spot_name (tracks, spot));
  g_ptr_array_insert (
      lines, 2,
      lks_format_quantity ((double) lks_span_get_length (lks_tracks_get_span (tracks, spot)),
                           LKS_UNIT_TIME));
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("\n", (char **) lines->pdata);
}
