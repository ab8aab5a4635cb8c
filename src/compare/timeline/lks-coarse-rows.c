/* Copies of a long row in which bars that are close together are one. A view from afar draws such a
 * copy, and so does not search through millions of bars for each column of pixels.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/timeline/lks-tracks.h"

/* A shorter row is quick enough to search. */
#define MIN_LENGTH 2048

/* A copy is kept if it is this many times shorter than the one before. */
#define MIN_GAIN 2

typedef struct
{
  guint depth;
  gint64 grain; /* no work has moved by much more than this */
  GArray *bars;
} Copy;

/* Short bars that end in one cell of @grain become one, with all their time and the looks of the
 * longest. */
static GArray *
merge_bars (GArray *row, gint64 grain)
{
  GArray *merged = lks_array_new (sizeof (LksTrackBar));
  LksTrackBar *open = NULL;
  gint64 longest = 0;

  for (guint i = 0; i < row->len; i++)
    {
      const LksTrackBar *bar = LKS_AT (row, LksTrackBar, i);
      gint64 length = bar->end - lks_track_row_get_start (row, i);

      if (open == NULL || length > grain || (open->end ^ bar->end) & -grain)
        {
          open = lks_array_grow (merged);
          longest = -1;
        }
      if (length > longest)
        *open = *bar;
      longest = MAX (longest, length);
      open->end = bar->end;
      open->busy = bar->busy;
      if (length > grain)
        open = NULL;
    }
  return merged;
}

static void
copy_clear (gpointer data)
{
  g_array_unref (((Copy *) data)->bars);
}

static void
add_copies (GArray *copies, GArray *row, guint depth)
{
  g_autoptr (GArray) last = g_array_ref (row);
  gint64 mean = LKS_AT (row, LksTrackBar, row->len - 1)->busy / row->len, grain = 1;
  guint n_kept = row->len;

  while (grain < mean && grain < G_MAXINT64 / 4)
    grain *= 2;
  for (; last->len > MIN_LENGTH && grain < G_MAXINT64 / 4; grain *= 2)
    {
      GArray *next = merge_bars (last, grain);

      g_array_unref (last);
      last = next;
      if (last->len <= n_kept / MIN_GAIN)
        {
          *(Copy *) lks_array_grow (copies) = (Copy){ depth, grain, g_array_ref (last) };
          n_kept = last->len;
        }
    }
}

/* Once its rows are complete. */
void
lks_track_lane_coarsen (LksTrackLane *self)
{
  self->copies = lks_array_new (sizeof (Copy));
  g_array_set_clear_func (self->copies, copy_clear);
  for (guint depth = 0; depth < self->rows->len; depth++)
    add_copies (self->copies, self->rows->pdata[depth], depth);
}

/* The shortest form of a row that is right to within @grain. Only for drawing: its bars are no
 * spots. */
GArray *
lks_track_lane_get_coarse (const LksTrackLane *self, guint depth, double grain)
{
  GArray *row = self->rows->pdata[depth];

  LKS_FOR_EACH (Copy, copy, self->copies)
    if (copy->depth == depth && (double) copy->grain <= grain)
      row = copy->bars;
  return row;
}
