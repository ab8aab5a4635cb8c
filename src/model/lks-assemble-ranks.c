/* Builds each rank from its captures, counting data that exists in several forms once.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-number.h"
#include "model/lks-event-links.h"
#include "model/lks-shelf.h"

#include <glib/gi18n.h>

/* Two forms of one capture disagree on a collective's start by some microseconds. */
#define FORM_TOLERANCE_NS 1000000

/* Starting a job again takes longer than this, and clocks differ by less. */
#define MIN_RUN_DISTANCE_NS 1000000000

typedef struct
{
  LksFragment *fragment;
  LksCapture *capture;
} Source;

/* One step of one source. */
typedef struct
{
  const Source *source;
  guint32 local_step;
  int number;
  int occurrence; /* a restarted profiler uses its numbers again */
  guint32 n_collectives;
  LksSpan marked; /* as the profiler marked the step */
  LksSpan extent;
  gboolean starts_capture;
  guint32 step;
} Piece;

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  const Source *x = a, *y = b;

  if (x->capture->rank.number != y->capture->rank.number)
    return LKS_COMPARE (x->capture->rank.number, y->capture->rank.number);
  if (x->fragment->detail != y->fragment->detail)
    return LKS_COMPARE (y->fragment->detail, x->fragment->detail);

  /* Events are taken from the last, and a merged file may have been cut down to some of them. */
  return LKS_COMPARE (lks_rank_count_work (&x->capture->rank),
                      lks_rank_count_work (&y->capture->rank));
}

static int
compare_preference (gconstpointer a, gconstpointer b)
{
  const Piece *x = a, *y = b;

  if ((x->n_collectives > 0) != (y->n_collectives > 0))
    return x->n_collectives > 0 ? -1 : 1;
  if (x->source->fragment->detail != y->source->fragment->detail)
    return LKS_COMPARE (y->source->fragment->detail, x->source->fragment->detail);
  if ((x->number == LKS_NO_STEP) != (y->number == LKS_NO_STEP))
    return x->number == LKS_NO_STEP ? 1 : -1;
  return LKS_COMPARE (lks_rank_count_work (&y->source->capture->rank),
                      lks_rank_count_work (&x->source->capture->rank));
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Piece *) a)->extent.start, ((const Piece *) b)->extent.start);
}

static int
compare_step_order (gconstpointer a, gconstpointer b)
{
  const Piece *x = *(Piece *const *) a, *y = *(Piece *const *) b;

  if (x->source->fragment->repeat != y->source->fragment->repeat)
    return LKS_COMPARE (x->source->fragment->repeat, y->source->fragment->repeat);
  return x->occurrence != y->occurrence ? LKS_COMPARE (x->occurrence, y->occurrence)
                                        : LKS_COMPARE (x->number, y->number);
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksSpan *) a)->start, ((const LksSpan *) b)->start);
}

static void
cut_into_pieces (const Source *source, GArray *pieces)
{
  const LksCapture *capture = source->capture;
  guint first = pieces->len;

  for (guint32 i = 0; i < capture->step_numbers->len; i++)
    {
      LksSpan marked = *LKS_AT (capture->rank.steps, LksSpan, i);
      Piece piece = { source, i, *LKS_AT (capture->step_numbers, int, i), .marked = marked,
                      .extent = marked };

      g_array_append_val (pieces, piece);
    }

  LKS_FOR_EACH (LksCollective, op, capture->rank.collectives)
    {
      Piece *piece = LKS_AT (pieces, Piece, first + op->step);

      piece->n_collectives++;
      lks_span_include (&piece->extent, lks_collective_get_span (op));
    }
  LKS_FOR_EACH (LksEvent, kernel, lks_rank_get_work (&capture->rank))
    if (LKS_AT (pieces, Piece, first + kernel->step)->marked.start == LKS_UNKNOWN)
      lks_span_include (&LKS_AT (pieces, Piece, first + kernel->step)->extent, kernel->span);
}

/* A process is in one place at a time, so two files that cover the same time hold the same data. */
static gboolean
repeats (const Piece *piece, const Piece *kept)
{
  if (piece->source == kept->source ||
      piece->source->fragment->repeat != kept->source->fragment->repeat)
    return FALSE;
  if (piece->number != kept->number && piece->number != LKS_NO_STEP && kept->number != LKS_NO_STEP)
    return FALSE;
  if (piece->number == kept->number &&
      piece->source->fragment->detail != kept->source->fragment->detail &&
      piece->source->fragment->rank_folder != NULL &&
      g_strcmp0 (piece->source->fragment->rank_folder, kept->source->fragment->rank_folder) == 0 &&
      piece->number != LKS_NO_STEP)
    return TRUE;
  return piece->extent.start == LKS_UNKNOWN || kept->extent.start == LKS_UNKNOWN ||
         lks_span_overlaps (piece->extent, kept->extent);
}

static GArray *
choose_pieces (const Source *sources, guint n_sources)
{
  g_autoptr (GArray) pieces = lks_array_new (sizeof (Piece));
  GArray *chosen = lks_array_new (sizeof (Piece));

  for (guint i = 0; i < n_sources; i++)
    cut_into_pieces (&sources[i], pieces);
  g_array_sort (pieces, compare_preference);

  LKS_FOR_EACH (Piece, piece, pieces)
    {
      Piece *original = NULL;

      for (guint i = 0; n_sources > 1 && original == NULL && i < chosen->len; i++)
        if (repeats (piece, LKS_AT (chosen, Piece, i)))
          original = LKS_AT (chosen, Piece, i);

      if (original == NULL)
        g_array_append_val (chosen, *piece);
      else if (original->marked.start == LKS_UNKNOWN && original->number == piece->number)
        original->marked = piece->marked;
    }

  g_array_sort (chosen, compare_times);
  return chosen;
}

static void
number_pieces (GArray *pieces)
{
  g_autoptr (GHashTable) uses = g_hash_table_new (NULL, NULL);
  const Piece *previous = NULL;
  int n_unnumbered = 0;

  LKS_FOR_EACH (Piece, piece, pieces)
    {
      if (previous != NULL && previous->source->fragment->repeat != piece->source->fragment->repeat)
        {
          g_hash_table_remove_all (uses);
          n_unnumbered = 0;
        }
      if (piece->number == LKS_NO_STEP)
        piece->number = n_unnumbered++;
      piece->occurrence =
          GPOINTER_TO_INT (g_hash_table_lookup (uses, GINT_TO_POINTER (piece->number)));
      g_hash_table_insert (uses, GINT_TO_POINTER (piece->number),
                           GINT_TO_POINTER (piece->occurrence + 1));
      piece->starts_capture = previous != NULL && (previous->source != piece->source ||
                                                   previous->number != piece->number - 1);
      previous = piece;
    }
}

static void
assemble_steps (LksRun *run, GPtrArray *pieces_by_rank)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  const Piece *repeated = NULL;

  LKS_FOR_EACH_POINTER (GArray, pieces, pieces_by_rank)
    LKS_FOR_EACH (Piece, piece, pieces)
      g_ptr_array_add (all, piece);
  g_ptr_array_sort (all, compare_step_order);

  for (guint i = 0; i < all->len; i++)
    {
      Piece *piece = all->pdata[i];

      if (i == 0 || compare_step_order (&all->pdata[i - 1], &all->pdata[i]) != 0)
        *(LksStep *) lks_array_grow (run->steps) =
            (LksStep){ piece->number, FALSE, piece->source->fragment->repeat };
      piece->step = run->steps->len - 1;
      LKS_AT (run->steps, LksStep, piece->step)->starts_capture |= piece->starts_capture;
      if (repeated == NULL && piece->occurrence > 0)
        repeated = piece;
    }

  run->is_mixed = repeated != NULL;
  if (repeated != NULL)
    lks_problems_add (
        run->problems, LKS_SEVERITY_WARNING, repeated->source->fragment->file, 0,
        _ ("Step %d of rank %d was captured more than once; this folder may hold several runs"),
        repeated->number, repeated->source->capture->rank.number);
}

static void
copy_collective (LksRank *rank, const LksRank *from, LksCollective op, guint32 step)
{
  guint32 first_transfer = rank->transfers->len;

  for (guint i = 0; i < op.n_transfers; i++)
    {
      LksTransfer transfer = *LKS_AT (from->transfers, LksTransfer, op.first_transfer + i);

      if (transfer.n_packets > 0)
        g_array_append_vals (rank->packets,
                             LKS_AT (from->packets, LksPackets, transfer.first_packet),
                             transfer.n_packets);
      transfer.first_packet = rank->packets->len - transfer.n_packets;
      g_array_append_val (rank->transfers, transfer);
    }

  op.step = step;
  op.first_transfer = first_transfer;
  g_array_append_val (rank->collectives, op);
}

static void
swap_arrays (GArray **a, GArray **b)
{
  GArray *first = *a;

  *a = *b;
  *b = first;
}

static void
take_collectives (LksRank *rank, const Source *source, GArray *pieces, GPtrArray *left_over)
{
  LksRank *from = &source->capture->rank;
  g_autofree guint32 *steps = lks_indexes_new (from->steps->len);
  gboolean is_all = rank->collectives->len == 0;

  LKS_FOR_EACH (Piece, piece, pieces)
    if (piece->source == source)
      steps[piece->local_step] = piece->step;

  /* Usually one file has them all, and nothing needs copying. */
  LKS_FOR_EACH (LksCollective, op, from->collectives)
    is_all = is_all && steps[op->step] != LKS_NONE;
  if (is_all)
    {
      LKS_FOR_EACH (LksCollective, op, from->collectives)
        op->step = steps[op->step];
      swap_arrays (&rank->collectives, &from->collectives);
      swap_arrays (&rank->transfers, &from->transfers);
      swap_arrays (&rank->packets, &from->packets);
      return;
    }
  LKS_FOR_EACH (LksCollective, op, from->collectives)
    {
      if (steps[op->step] != LKS_NONE)
        copy_collective (rank, from, *op, steps[op->step]);
      else if (op->sequence != LKS_UNKNOWN)
        g_ptr_array_add (left_over, op);
    }
}

/* A form that lost to a more detailed one may still know a collective's type and size. */
static void
fill_gaps (LksRank *rank, GPtrArray *left_over)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);

  if (left_over->len == 0)
    return;

  LKS_FOR_EACH (LksCollective, op, rank->collectives)
    g_hash_table_insert (by_name, (gpointer) op->name, op);

  LKS_FOR_EACH_POINTER (LksCollective, other, left_over)
    {
      LksCollective *op = g_hash_table_lookup (by_name, other->name);

      if (op == NULL || op->sequence != other->sequence || op->start == LKS_UNKNOWN ||
          other->start == LKS_UNKNOWN || ABS (op->start - other->start) > FORM_TOLERANCE_NS)
        continue;

      if (op->data_type == NULL)
        op->data_type = other->data_type;
      if (op->size == LKS_UNKNOWN)
        op->size = other->size;
      op->flags |= other->flags & (LKS_COLLECTIVE_MISALIGNED | LKS_COLLECTIVE_TASKS_KNOWN);
    }
}

static void
take_events (LksRank *rank, const Source *sources, guint n_sources, GArray *pieces)
{
  g_autoptr (GArray) stretches = lks_array_new (sizeof (LksStepStretch));
  g_autoptr (GPtrArray) captures = g_ptr_array_new ();

  LKS_FOR_EACH (Piece, piece, pieces)
    *(LksStepStretch *) lks_array_grow (stretches) =
        (LksStepStretch){ piece->source - sources, piece->local_step,   piece->step,
                          piece->number,           piece->extent.start, piece->marked.start };
  for (guint i = 0; i < n_sources; i++)
    g_ptr_array_add (captures, sources[i].capture);
  lks_assemble_events (rank, captures, stretches);
}

/* Files that cover the same time are one capture. */
static void
list_captures (LksRank *rank, const Source *sources, guint n_sources)
{
  g_autoptr (GArray) extents = lks_array_new (sizeof (LksSpan));

  for (guint i = 0; i < n_sources; i++)
    *(LksSpan *) lks_array_grow (extents) = lks_rank_measure (&sources[i].capture->rank);
  g_array_sort (extents, compare_spans);
  LKS_FOR_EACH (LksSpan, extent, extents)
    {
      LksSpan *last = rank->captures->len > 0
                          ? LKS_AT (rank->captures, LksSpan, rank->captures->len - 1)
                          : NULL;

      if (last != NULL && lks_span_overlaps (*last, *extent))
        lks_span_include (last, *extent);
      else if (extent->start != LKS_UNKNOWN)
        g_array_append_val (rank->captures, *extent);
    }
}

static void
assemble_rank (LksRun *run, const Source *sources, guint n_sources, GArray *pieces)
{
  g_autoptr (GPtrArray) left_over = g_ptr_array_new ();
  LksRank *rank = lks_array_grow (run->ranks);

  lks_rank_init (rank, sources->capture->rank.number);
  g_array_set_size (rank->steps, run->steps->len);
  LKS_FOR_EACH (LksSpan, span, rank->steps)
    *span = LKS_SPAN_UNKNOWN;
  LKS_FOR_EACH (Piece, piece, pieces)
    *LKS_AT (rank->steps, LksSpan, piece->step) = piece->marked;

  list_captures (rank, sources, n_sources);
  for (guint i = 0; i < n_sources; i++)
    if (sources[i].capture->rank.stated.n_steps > rank->stated.n_steps)
      rank->stated = sources[i].capture->rank.stated;

  for (guint i = 0; i < n_sources; i++)
    take_collectives (rank, &sources[i], pieces, left_over);
  lks_array_sort (rank->collectives, lks_collective_compare);
  fill_gaps (rank, left_over);
  take_events (rank, sources, n_sources, pieces);

  for (guint i = 0; i < n_sources; i++)
    lks_rank_clear (&sources[i].capture->rank);
}

static guint
count_same_rank (GArray *sources, guint first)
{
  int number = LKS_AT (sources, Source, first)->capture->rank.number;
  guint end = first;

  while (end < sources->len && LKS_AT (sources, Source, end)->capture->rank.number == number)
    end++;
  return end - first;
}

/* Ranks of one run are recorded together. */
static gboolean
has_ranks_apart (const LksRun *run)
{
  gint64 last_start = LKS_UNKNOWN, first_end = LKS_UNKNOWN;

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    if (rank->captures->len > 0 && rank->collectives->len == 0 && run->world_size == 0)
      {
        last_start = MAX (last_start, LKS_AT (rank->captures, LksSpan, 0)->start);
        first_end = lks_min_known (first_end,
                                   LKS_AT (rank->captures, LksSpan, rank->captures->len - 1)->end);
      }
  return last_start != LKS_UNKNOWN && last_start - MIN_RUN_DISTANCE_NS > first_end;
}

void
lks_assemble_ranks (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GArray) sources = lks_array_new (sizeof (Source));
  g_autoptr (GPtrArray) pieces_by_rank =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
      *(Source *) lks_array_grow (sources) = (Source){ fragment, capture };
  g_array_sort (sources, compare_sources);

  for (guint first = 0, n; first < sources->len; first += n)
    {
      GArray *pieces;

      n = count_same_rank (sources, first);
      pieces = choose_pieces (LKS_AT (sources, Source, first), n);
      LKS_FOR_EACH (Piece, piece, pieces)
        run->has_numbered_steps |= piece->number != LKS_NO_STEP;
      number_pieces (pieces);
      g_ptr_array_add (pieces_by_rank, pieces);
    }

  assemble_steps (run, pieces_by_rank);

  for (guint first = 0, n; first < sources->len; first += n)
    {
      n = count_same_rank (sources, first);
      assemble_rank (run, LKS_AT (sources, Source, first), n,
                     pieces_by_rank->pdata[run->ranks->len]);
    }
  run->is_mixed |= has_ranks_apart (run);
}
