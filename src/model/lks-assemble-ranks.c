/* Builds each rank from its captures, counting data that exists in several forms once.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

/* Two forms of one capture disagree on an operator's start by some microseconds. */
#define FORM_TOLERANCE_NS 1000000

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
  guint32 n_operators;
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
  return LKS_COMPARE (y->fragment->detail, x->fragment->detail);
}

static int
compare_preference (gconstpointer a, gconstpointer b)
{
  const Piece *x = a, *y = b;

  if ((x->n_operators > 0) != (y->n_operators > 0))
    return x->n_operators > 0 ? -1 : 1;
  if (x->source->fragment->detail != y->source->fragment->detail)
    return LKS_COMPARE (y->source->fragment->detail, x->source->fragment->detail);
  return LKS_COMPARE (x->number == LKS_NO_STEP, y->number == LKS_NO_STEP);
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

  return x->occurrence != y->occurrence ? LKS_COMPARE (x->occurrence, y->occurrence)
                                        : LKS_COMPARE (x->number, y->number);
}

static int
compare_operators (gconstpointer a, gconstpointer b)
{
  const LksOperator *x = a, *y = b;

  if (x->step != y->step)
    return LKS_COMPARE (x->step, y->step);
  if (x->group != y->group)
    return LKS_COMPARE (x->group, y->group);
  return x->issued != y->issued ? LKS_COMPARE (x->issued, y->issued)
                                : LKS_COMPARE (x->start, y->start);
}

static int
compare_kernels (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksKernel *) a)->span.start, ((const LksKernel *) b)->span.start);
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

  LKS_FOR_EACH (LksOperator, op, capture->rank.operators)
    {
      Piece *piece = LKS_AT (pieces, Piece, first + op->step);

      piece->n_operators++;
      lks_span_include (&piece->extent, lks_operator_get_span (op));
    }
  LKS_FOR_EACH (LksKernel, kernel, capture->rank.kernels)
    if (LKS_AT (pieces, Piece, first + kernel->step)->marked.start == LKS_UNKNOWN)
      lks_span_include (&LKS_AT (pieces, Piece, first + kernel->step)->extent, kernel->span);
}

/* A process is in one place at a time, so two files that cover the same time hold the same data. */
static gboolean
repeats (const Piece *piece, const Piece *kept)
{
  if (piece->source == kept->source)
    return FALSE;
  if (piece->number != kept->number && piece->number != LKS_NO_STEP && kept->number != LKS_NO_STEP)
    return FALSE;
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
        ((LksStep *) lks_array_grow (run->steps))->number = piece->number;
      piece->step = run->steps->len - 1;
      LKS_AT (run->steps, LksStep, piece->step)->starts_capture |= piece->starts_capture;
      if (repeated == NULL && piece->occurrence > 0)
        repeated = piece;
    }

  if (repeated != NULL)
    lks_problems_add (
        run->problems, LKS_SEVERITY_WARNING, repeated->source->fragment->file, 0,
        _ ("Step %d of rank %d was captured more than once; this folder may hold several runs"),
        repeated->number, repeated->source->capture->rank.number);
}

static void
copy_operator (LksRank *rank, const LksRank *from, LksOperator op, guint32 step)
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
  g_array_append_val (rank->operators, op);
}

static void
swap_arrays (GArray **a, GArray **b)
{
  GArray *first = *a;

  *a = *b;
  *b = first;
}

static void
take_operators (LksRank *rank, const Source *source, GArray *pieces, GPtrArray *left_over)
{
  LksRank *from = &source->capture->rank;
  g_autofree guint32 *steps = lks_indexes_new (from->steps->len);
  gboolean is_all = rank->operators->len == 0;

  LKS_FOR_EACH (Piece, piece, pieces)
    if (piece->source == source)
      steps[piece->local_step] = piece->step;

  /* Usually one file has them all, and nothing needs copying. */
  LKS_FOR_EACH (LksOperator, op, from->operators)
    is_all = is_all && steps[op->step] != LKS_NONE;
  if (is_all)
    {
      LKS_FOR_EACH (LksOperator, op, from->operators)
        op->step = steps[op->step];
      swap_arrays (&rank->operators, &from->operators);
      swap_arrays (&rank->transfers, &from->transfers);
      swap_arrays (&rank->packets, &from->packets);
      return;
    }
  LKS_FOR_EACH (LksOperator, op, from->operators)
    {
      if (steps[op->step] != LKS_NONE)
        copy_operator (rank, from, *op, steps[op->step]);
      else if (op->sequence != LKS_UNKNOWN)
        g_ptr_array_add (left_over, op);
    }
}

/* A form that lost to a more detailed one may still know an operator's type and size. */
static void
fill_gaps (LksRank *rank, GPtrArray *left_over)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);

  if (left_over->len == 0)
    return;

  LKS_FOR_EACH (LksOperator, op, rank->operators)
    g_hash_table_insert (by_name, (gpointer) op->name, op);

  LKS_FOR_EACH_POINTER (LksOperator, other, left_over)
    {
      LksOperator *op = g_hash_table_lookup (by_name, other->name);

      if (op == NULL || op->sequence != other->sequence || op->start == LKS_UNKNOWN ||
          other->start == LKS_UNKNOWN || ABS (op->start - other->start) > FORM_TOLERANCE_NS)
        continue;

      if (op->data_type == NULL)
        op->data_type = other->data_type;
      if (op->size == LKS_UNKNOWN)
        op->size = other->size;
      op->flags |= other->flags & (LKS_OPERATOR_MISALIGNED | LKS_OPERATOR_TASKS_KNOWN);
    }
}

/* For a kernel whose own piece lost to another form: the piece of that number, or else of that
 * time. */
static guint32
find_step (GArray *pieces, int number, gint64 time)
{
  const Piece *found = LKS_AT (pieces, Piece, 0);

  LKS_FOR_EACH (Piece, piece, pieces)
    if (piece->number == number
            ? found->number != number || piece->extent.start <= time
            : found->number != number &&
                  lks_min_known (piece->marked.start, piece->extent.start) <= time)
      found = piece;
  return found->step;
}

/* Leaves the source's list empty or spent. */
static void
move_kernels (GArray **to, GArray **from, const Source *source, GArray *pieces)
{
  g_autofree guint32 *steps = lks_indexes_new (source->capture->step_numbers->len);

  LKS_FOR_EACH (Piece, piece, pieces)
    if (piece->source == source)
      steps[piece->local_step] = piece->step;
  LKS_FOR_EACH (LksKernel, kernel, *from)
    {
      int number = *LKS_AT (source->capture->step_numbers, int, kernel->step);
      guint32 step = steps[kernel->step] != LKS_NONE
                         ? steps[kernel->step]
                         : find_step (pieces, number, kernel->span.start);

      if (number != LKS_NO_STEP)
        steps[kernel->step] = step;
      kernel->step = step;
    }
  if ((*to)->len > 0)
    g_array_append_vals (*to, (*from)->data, (*from)->len);
  else
    swap_arrays (to, from);
}

/* Of several forms, the plain list of kernels says most about them, so the sources go backwards. */
static void
take_kernels (LksRank *rank, const Source *sources, guint n_sources, GArray *pieces)
{
  g_autoptr (GArray) covered = lks_array_new (sizeof (LksSpan));

  for (const Source *source = sources + n_sources; pieces->len > 0 && source-- > sources;)
    {
      LksRank *from = &source->capture->rank;
      LksSpan extent = LKS_SPAN_UNKNOWN;
      gboolean is_new = TRUE;

      LKS_FOR_EACH (LksKernel, kernel, lks_rank_get_work (from))
        lks_span_include (&extent, kernel->span);
      LKS_FOR_EACH (LksSpan, span, covered)
        is_new = is_new && !lks_span_overlaps (*span, extent);
      if (!is_new)
        continue;
      g_array_append_val (covered, extent);
      move_kernels (&rank->kernels, &from->kernels, source, pieces);
      move_kernels (&rank->host, &from->host, source, pieces);
    }
  lks_array_sort (rank->kernels, compare_kernels);
  lks_array_sort (rank->host, compare_kernels);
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

  for (guint i = 0; i < n_sources; i++)
    take_operators (rank, &sources[i], pieces, left_over);
  lks_array_sort (rank->operators, compare_operators);
  fill_gaps (rank, left_over);
  take_kernels (rank, sources, n_sources, pieces);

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
}
