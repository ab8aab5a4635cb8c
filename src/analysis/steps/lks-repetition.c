/* Finds steps where nothing marks them: the rarest call or kernel that cuts the work into alike
 * parts.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/steps/lks-cut-private.h"

#include "base/lks-number.h"
#include "model/lks-shelf.h"

/* Parts are alike if they differ in no more than this share of their pieces. */
#define TOLERANCE 0.15

/* What follows a loop and is this share of a step only closes it, so the capture cut no step. */
#define CLOSING_SHARE 0.03

/* No more parts than this follow a loop. */
#define MAX_CLOSING_PARTS 3

/* This share of the parts has to be alike; warm-up and logging make the rest differ. */
#define MIN_ALIKE_SHARE 0.7

/* Steps have to hold this share of the capture's pieces, and of their time. Two alike parts come
 * about by chance more easily, so they have to hold nearly all. */
#define MIN_COVERAGE 0.6
#define MIN_COVERAGE_OF_TWO 0.95

/* A part with so many times the usual pieces is no step. */
#define OTHER_PHASE_FACTOR 4

/* Steps follow each other, but for this share that ends before the one before it. */
#define MAX_OVERTAKING_SHARE 0.15

/* So does, in effect, one with less than this share of its work after that. */
#define MIN_SHARE_BEYOND 0.1

/* A unit that is both smaller and shorter than this is the body of a loop within a step. In a
 * program without operators it is the step all the same: the whole would be mostly start-up. */
#define MIN_PIECES 16
#define MIN_LENGTH_NS 250000

/* Comparing the parts takes a pass over all pieces, so only so many markers get that far. */
#define MAX_COMPARED 48

/* Names are counted in this many buckets to compare two parts. */
#define N_BUCKETS 256

typedef struct
{
  GPtrArray *markers;
  GArray *marks;
  guint n_left_over;
  gboolean is_known;
} Proposal;

/* Whether inferred steps are so short that they may be the body of a loop. */
gboolean
lks_cut_is_fine (const LksCut *self)
{
  const LksRank *rank = lks_run_get_rank (self->run, 0);

  return self->source == LKS_STEPS_INFERRED &&
         lks_rank_count_work (rank) < MIN_PIECES * (gsize) rank->steps->len &&
         lks_span_get_length (*LKS_AT (rank->steps, LksSpan, rank->steps->len / 2)) <
             MIN_LENGTH_NS &&
         !lks_rank_runs_operators (rank);
}

static const LksPiece *
get_piece (const LksSequence *self, guint index)
{
  return LKS_AT (self->pieces, LksPiece, index);
}

static double
get_busy_before (const LksSequence *self, guint index)
{
  return (double) (index < self->pieces->len ? get_piece (self, index)->busy_before : self->busy);
}

static gint64
get_cut (const LksSequence *self, const LksEvent *marker, gboolean at_end)
{
  if (!at_end)
    return lks_rank_get_issue_time (self->rank, marker);
  return lks_role_is_device (marker->type->role) ? lks_rank_get_issue_time (self->rank, marker) + 1
                                                 : marker->span.end;
}

/* What lies before the first cut and after the last is a step too, if it is as large as one. */
static GArray *
cut (const LksSequence *self, GPtrArray *markers, gboolean at_end, guint *n_left_over)
{
  GArray *marks = lks_array_new (sizeof (LksSpan));
  LksSpan head = { self->span.start, get_cut (self, markers->pdata[0], at_end) };
  LksSpan tail = { head.end, get_piece (self, self->pieces->len - 1)->issued + 1 };
  guint least = G_MAXUINT, most = 0, n_head = lks_sequence_count_within (self, head), n_tail;

  for (guint i = 1; i < markers->len; i++)
    {
      LksSpan part = { tail.start, MAX (get_cut (self, markers->pdata[i], at_end), tail.start) };

      least = MIN (least, lks_sequence_count_within (self, part));
      most = MAX (most, lks_sequence_count_within (self, part));
      g_array_append_val (marks, part);
      tail.start = part.end;
    }
  tail.end = MAX (tail.end, tail.start);
  n_tail = lks_sequence_count_within (self, tail);
  *n_left_over = n_head + n_tail;

  /* A first iteration can be a little smaller, having no gradients to clear. */
  if (n_head > 0 &&
      (marks->len == 0 ? at_end
                       : n_head >= least * (n_tail <= least * CLOSING_SHARE ? 1 - TOLERANCE : 1)))
    {
      g_array_prepend_val (marks, head);
      *n_left_over -= n_head;
    }
  if (n_tail > 0 && (most == 0 ? !at_end : n_tail >= least && n_tail <= most * (1 + TOLERANCE / 3)))
    {
      g_array_append_val (marks, tail);
      *n_left_over -= n_tail;
    }
  return marks;
}

static const LksEventType *
get_type (GPtrArray *markers)
{
  return ((const LksEvent *) markers->pdata[0])->type;
}

static Proposal
propose (const LksSequence *self, GPtrArray *markers)
{
  Proposal best = { markers, NULL, 0,
                    lks_meanings_get (self->meanings, get_type (markers)) &
                        (LKS_MEANS_BOUNDARY | LKS_MEANS_GRAPH_LAUNCH) };

  for (int at_end = FALSE; at_end <= TRUE; at_end++)
    {
      guint n_left_over;
      g_autoptr (GArray) marks = cut (self, markers, at_end, &n_left_over);

      if (best.marks != NULL && (marks->len != best.marks->len ? marks->len < best.marks->len
                                                               : n_left_over >= best.n_left_over))
        continue;
      g_clear_pointer (&best.marks, g_array_unref);
      best.marks = g_steal_pointer (&marks);
      best.n_left_over = n_left_over;
    }
  return best;
}

static int
compare_markers (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE ((*(LksEvent *const *) a)->span.start, (*(LksEvent *const *) b)->span.start);
}

/* The LksSpans of the steps that @markers, which are LksEvents, either begin or end. */
GArray *
lks_sequence_cut_at (const LksSequence *self, GPtrArray *markers)
{
  GArray *marks;
  LksSpan *last;

  if (markers->len == 0 || self->pieces->len == 0)
    return lks_array_new (sizeof (LksSpan));
  g_ptr_array_sort (markers, compare_markers);
  marks = propose (self, markers).marks;
  last = marks->len >= 2 ? LKS_AT (marks, LksSpan, marks->len - 1) : NULL;
  if (last != NULL && last->end == get_piece (self, self->pieces->len - 1)->issued + 1)
    last->end = lks_sequence_find_end_of_loop (self, last[-1]);
  return marks;
}

/* The step of median size. */
static LksSpan
find_typical (const LksSequence *self, GArray *marks)
{
  g_autofree gint64 *sizes = g_new (gint64, marks->len);
  gint64 median;

  for (guint i = 0; i < marks->len; i++)
    sizes[i] = lks_sequence_count_within (self, *LKS_AT (marks, LksSpan, i));
  median = lks_median (sizes + (marks->len % 2 == 0), marks->len - (marks->len % 2 == 0));
  for (guint i = marks->len; i-- > 1;)
    if (lks_sequence_count_within (self, *LKS_AT (marks, LksSpan, i)) == median)
      return *LKS_AT (marks, LksSpan, i);
  return *LKS_AT (marks, LksSpan, 0);
}

/* A train of copies is no loop of the program's. */
static gboolean
computes (const LksSequence *self, LksSpan span)
{
  for (guint i = lks_sequence_count_before (self, span.start),
             end = lks_sequence_count_before (self, span.end);
       i < end; i++)
    if (get_piece (self, i)->event->type->role != LKS_ROLE_COPY)
      return TRUE;
  return self->has_operators;
}

/* Whether the steps from the one at @index on hold most of the capture. */
static gboolean
covers (const LksSequence *self, const Proposal *proposal, guint index)
{
  GArray *marks = proposal->marks;
  guint first = lks_sequence_count_before (self, LKS_AT (marks, LksSpan, index)->start);
  guint end = lks_sequence_count_before (self, LKS_AT (marks, LksSpan, marks->len - 1)->end);
  double coverage = marks->len > 2 || proposal->is_known ? MIN_COVERAGE : MIN_COVERAGE_OF_TWO;

  return end - first >= coverage * self->pieces->len &&
         get_busy_before (self, end) - get_busy_before (self, first) >=
             coverage * get_busy_before (self, self->pieces->len);
}

/* A marker that comes again after a long other phase of the program makes that phase one part. */
static gboolean
hides_other_phase (const LksSequence *self, GArray *marks, double size)
{
  guint n_hidden = 0;

  for (guint i = 1; i < marks->len; i++)
    {
      guint n_pieces = lks_sequence_count_within (self, *LKS_AT (marks, LksSpan, i));

      n_hidden += n_pieces > OTHER_PHASE_FACTOR * size ? n_pieces : 0;
    }
  return n_hidden > (1 - MIN_COVERAGE) * self->pieces->len;
}

/* The last few parts may only fetch results, and are dropped later. */
static gboolean
is_as_expected (const LksSequence *self, GArray *marks)
{
  return self->n_expected > 0 && marks->len >= self->n_expected &&
         marks->len <= self->n_expected + MAX_CLOSING_PARTS;
}

static gboolean
has_alike_sizes (const LksSequence *self, const Proposal *proposal, LksSpan typical)
{
  GArray *marks = proposal->marks;
  double size = lks_sequence_count_within (self, typical);
  double busy = get_busy_before (self, lks_sequence_count_before (self, typical.end)) -
                get_busy_before (self, lks_sequence_count_before (self, typical.start));
  guint n_alike = 0;

  /* A first step can hold warm-up, but not a whole other phase of the program. */
  gboolean begins_later = !proposal->is_known &&
                          lks_sequence_count_within (self, *LKS_AT (marks, LksSpan, 0)) > 2 * size;

  for (guint i = 0; i < marks->len; i++)
    n_alike += (i == 0 && proposal->is_known &&
                lks_sequence_count_within (self, *LKS_AT (marks, LksSpan, 0)) > size) ||
               fabs (lks_sequence_count_within (self, *LKS_AT (marks, LksSpan, i)) - size) <=
                   TOLERANCE * size;
  return size > 0 && computes (self, typical) &&
         n_alike >= MAX (MIN_ALIKE_SHARE * marks->len - 0.5, 2) &&
         (size >= MIN_PIECES || !self->has_operators || is_as_expected (self, marks) ||
          MAX ((double) lks_span_get_length (typical), busy) >= MIN_LENGTH_NS) &&
         covers (self, proposal, begins_later) && !hides_other_phase (self, marks, size);
}

static void
count_names (const LksSequence *self, LksSpan span, int weight, int buckets[N_BUCKETS])
{
  for (guint i = lks_sequence_count_before (self, span.start),
             end = lks_sequence_count_before (self, span.end);
       i < end; i++)
    buckets[lks_hash_slice ((LksSlice){ get_piece (self, i)->event->type->name,
                                        strnlen (get_piece (self, i)->event->type->name, 96) }) %
            N_BUCKETS] += weight;
}

static gboolean
has_alike_names (const LksSequence *self, const Proposal *proposal, LksSpan typical)
{
  GArray *marks = proposal->marks;
  int wanted[N_BUCKETS] = { 0 };
  guint n_alike = 0;

  count_names (self, typical, 1, wanted);
  LKS_FOR_EACH (LksSpan, mark, marks)
    {
      int buckets[N_BUCKETS], n_different = 0, n_missing = 0;

      count_names (self, *mark, -1, memcpy (buckets, wanted, sizeof wanted));
      for (int i = 0; i < N_BUCKETS; i++)
        {
          n_different += ABS (buckets[i]);
          n_missing += MAX (buckets[i], 0);
        }

      /* A first part that lacks the work of a step is another phase too. */
      if (mark == LKS_AT (marks, LksSpan, 0) &&
          2 * n_missing > (int) lks_sequence_count_within (self, typical) &&
          !covers (self, proposal, 1))
        return FALSE;
      n_alike += n_different <= 2 * TOLERANCE * lks_sequence_count_within (self, typical);
    }
  return n_alike >= MAX (MIN_ALIKE_SHARE * marks->len - 0.5, 2);
}

static gboolean
is_within (const LksSequence *self, const LksEvent *event, LksMeaning meaning)
{
  while (event != NULL && !(lks_meanings_get (self->meanings, event->type) & meaning))
    event = lks_rank_get_parent (self->rank, event);
  return event != NULL;
}

static gboolean
has_heavy_work (const LksSequence *self, LksSpan span)
{
  for (guint i = lks_sequence_count_before (self, span.start),
             end = lks_sequence_count_before (self, span.end);
       i < end; i++)
    if (lks_class_is_heavy (
            lks_meanings_classify (self->meanings, get_piece (self, i)->event->type)))
      return TRUE;
  return FALSE;
}

/* PyTorch's own optimizers may multiply matrices, but only a closure has a backward pass. */
static gboolean
runs_model (const LksSequence *self, const LksEvent *call)
{
  GArray *host = self->rank->host;

  if (!(lks_meanings_get (self->meanings, call->type) & LKS_MEANS_OPTIMIZER))
    return has_heavy_work (self, call->span);
  for (guint32 i = lks_events_count_before (host, call->span.start),
               end = lks_events_count_before (host, call->span.end);
       i < end; i++)
    if (LKS_AT (host, LksEvent, i)->type->role == LKS_ROLE_MODULE ||
        (lks_meanings_get (self->meanings, LKS_AT (host, LksEvent, i)->type) &
         (LKS_MEANS_BACKWARD | LKS_MEANS_CLOSURE)))
      return TRUE;
  return FALSE;
}

/* An optimizer goes through the parameters one by one. But one may also run the model each time. */
static gboolean
lie_in_one_optimizer_step (const LksSequence *self, GPtrArray *markers)
{
  const LksEvent *call = markers->pdata[markers->len / 2];
  guint n_within = 0;

  do
    call = lks_rank_get_parent (self->rank, call);
  while (call != NULL && lks_vocabulary_classify_range (call->type->name) != LKS_CLASS_OPTIMIZER);
  if (call == NULL)
    return FALSE;
  LKS_FOR_EACH_POINTER (LksEvent, marker, markers)
    n_within += get_cut (self, marker, FALSE) >= call->span.start &&
                get_cut (self, marker, FALSE) <= call->span.end;
  return n_within >= MAX (MIN_ALIKE_SHARE * markers->len, 2) && !runs_model (self, call);
}

/* The layers of one pass repeat too. But they lie in one call of a module or pass, or end in a
 * classifier, or have other work both before and after them; a capture that was cut out of a longer
 * run has neither. */
static gboolean
are_layers (const LksSequence *self, GPtrArray *markers)
{
  const LksEvent *first = markers->pdata[0], *last = markers->pdata[markers->len - 1];
  guint begin = lks_sequence_count_before (self, get_cut (self, first, FALSE));
  guint end = lks_sequence_count_before (self, get_cut (self, last, FALSE));
  g_autoptr (GHashTable) inner = g_hash_table_new (NULL, NULL);
  gboolean has_head = FALSE, has_tail = FALSE;

  if (lie_in_one_optimizer_step (self, markers))
    return TRUE;

  /* No layer has an embedding of its own, or picks a token. */
  for (guint i = lks_sequence_count_before (
           self, get_cut (self, markers->pdata[markers->len - 2], FALSE));
       i < end; i++)
    if (is_within (self, get_piece (self, i)->event, LKS_MEANS_FIRST_LAYER | LKS_MEANS_BOUNDARY))
      return FALSE;
  for (const LksEvent *call = first; (call = lks_rank_get_parent (self->rank, call)) != NULL;)
    if (call->span.end > get_cut (self, last, FALSE) &&
        (call->type->role == LKS_ROLE_MODULE ||
         (call->type->role == LKS_ROLE_RANGE && lks_vocabulary_is_one_pass (call->type->name))))
      return TRUE;

  for (guint i = begin; i < end; i++)
    g_hash_table_add (inner, (gpointer) get_piece (self, i)->event->type->name);
  for (guint i = 0; i < self->pieces->len; i = i + 1 == begin ? MAX (end, begin) : i + 1)
    {
      const LksEvent *event = get_piece (self, i)->event;

      if (g_hash_table_contains (inner, event->type->name) ||
          (i >= end && event->type->role == LKS_ROLE_COPY))
        continue;
      *(i < begin ? &has_head : &has_tail) = TRUE;
      if (i < begin ? is_within (self, event, LKS_MEANS_FIRST_LAYER)
                    : self->has_operators && self->rank->device->len == 0 &&
                          lks_meanings_classify (self->meanings, event->type) == LKS_CLASS_MATMUL)
        return TRUE;
    }
  return has_head && has_tail;
}

static void
add_marker (GHashTable *by_key, gconstpointer key, GPtrArray *lists, const LksEvent *event)
{
  GPtrArray *list = g_hash_table_lookup (by_key, key);

  if (list == NULL)
    {
      g_ptr_array_add (lists, list = g_ptr_array_new ());
      g_hash_table_insert (by_key, (gpointer) key, list);
    }
  if (list->len == 0 ||
      (((LksEvent *) list->pdata[0])->type->role == event->type->role &&
       (lks_role_is_device (event->type->role) ||
        ((LksEvent *) list->pdata[list->len - 1])->span.end <= event->span.start)))
    g_ptr_array_add (list, (gpointer) event);
}

static int
compare_rarity (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE ((*(GPtrArray *const *) a)->len, (*(GPtrArray *const *) b)->len);
}

/* For each name that could mark a step, its events. The rarest come first. */
static GPtrArray *
list_markers (const LksSequence *self)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);
  GArray *host = self->rank->host;

  for (guint32 i = lks_events_count_before (host, self->span.start),
               end = lks_events_count_before (host, self->span.end + 1);
       i < end; i++)
    {
      const LksEvent *event = LKS_AT (host, LksEvent, i);
      LksMeaning meaning = lks_meanings_get (self->meanings, event->type);

      if (event->type->role == LKS_ROLE_RANGE || event->type->role == LKS_ROLE_MODULE ||
          lks_rank_is_outermost_operator (self->rank, event) ||
          (meaning & LKS_MEANS_GRAPH_LAUNCH) ||
          (event->type->role == LKS_ROLE_FUNCTION &&
           !(meaning & (LKS_MEANS_LIBRARY | LKS_MEANS_PLUMBING))))
        add_marker (by_name, event->type->name, lists, event);
    }
  if (self->rank->device->len > 0)
    LKS_FOR_EACH (LksPiece, piece, self->pieces)
      add_marker (by_name, piece->event->type->name, lists, piece->event);
  g_ptr_array_sort (lists, compare_rarity);
  return lists;
}

static gboolean
is_better (const Proposal *a, const Proposal *b)
{
  if (a->marks->len + a->is_known != b->marks->len + b->is_known)
    return a->marks->len + a->is_known > b->marks->len + b->is_known;
  if (a->is_known != b->is_known)
    return a->is_known;
  return a->n_left_over < b->n_left_over;
}

/* The best cut by one of @lists, which are the rarest first. The caller owns its marks. */
static Proposal
choose (const LksSequence *self, GPtrArray *lists, const char *preferred, GCancellable *cancellable)
{
  Proposal best = { 0 };
  guint n_compared = 0, most_markers = G_MAXUINT;

  LKS_FOR_EACH_POINTER (GPtrArray, markers, lists)
    {
      g_autoptr (GArray) marks = NULL;
      Proposal proposal;
      LksSpan typical;
      gboolean is_expected;

      if (markers->len > most_markers || n_compared >= MAX_COMPARED ||
          g_cancellable_is_cancelled (cancellable))
        break;
      if (markers->len < 2 ||
          (preferred != NULL && strcmp (preferred, get_type (markers)->name) != 0))
        continue;
      proposal = propose (self, markers);
      marks = proposal.marks;
      if (marks->len < 2 || (best.marks != NULL && !is_better (&proposal, &best)))
        continue;
      typical = find_typical (self, marks);
      is_expected =
          preferred != NULL && is_as_expected (self, marks) && covers (self, &proposal, 0);
      if (!is_expected && !has_alike_sizes (self, &proposal, typical))
        continue;
      n_compared++;
      if (!is_expected && !proposal.is_known && !has_alike_names (self, &proposal, typical))
        continue;

      /* The first iteration may lack a marker that all the others have. */
      most_markers = MIN (most_markers, markers->len + 1 + (markers->len > 3));
      g_clear_pointer (&best.marks, g_array_unref);
      best = proposal;
      marks = NULL;
    }
  return best;
}

/* A short loop can follow the main one, as evaluation follows training, and has the rarer marker.
 * Takes the marks of @best, and returns the main loop if its first part is one. */
static Proposal
prefer_main_loop (const LksSequence *self,
                  GPtrArray *lists,
                  Proposal best,
                  GCancellable *cancellable)
{
  g_autoptr (GPtrArray) known = g_ptr_array_new ();
  Proposal main;

  if (best.marks == NULL || lks_sequence_count_within (self, *LKS_AT (best.marks, LksSpan, 0)) <
                                MIN_COVERAGE * self->pieces->len)
    return best;
  LKS_FOR_EACH_POINTER (GPtrArray, markers, lists)
    if (markers->len > best.markers->len + 1 &&
        ((lks_meanings_get (self->meanings, get_type (markers)) & LKS_MEANS_BOUNDARY) ||
         lks_vocabulary_begins_backward_pass (get_type (markers)->name)))
      g_ptr_array_add (known, markers);
  main = choose (self, known, NULL, cancellable);
  if (main.marks == NULL)
    return best;
  g_array_unref (best.marks);
  return main;
}

/* A model's first and last layers may run only kernels that the others run too, at another size.
 * Those make some of @parts larger. For each such size, its launches; the rarest come first. */
static GPtrArray *
list_odd_launches (const LksSequence *self, GArray *parts)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_type = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) usual = g_hash_table_new (NULL, NULL);
  guint size = lks_sequence_count_within (self, find_typical (self, parts));

  LKS_FOR_EACH (LksSpan, part, parts)
    if (lks_sequence_count_within (self, *part) <= size)
      for (guint i = lks_sequence_count_before (self, part->start),
                 end = lks_sequence_count_before (self, part->end);
           i < end; i++)
        g_hash_table_add (usual, (gpointer) get_piece (self, i)->event->type);
  LKS_FOR_EACH (LksPiece, piece, self->pieces)
    if (piece->event->type->role == LKS_ROLE_KERNEL &&
        !g_hash_table_contains (usual, piece->event->type))
      add_marker (by_type, piece->event->type, lists, piece->event);
  g_ptr_array_sort (lists, compare_rarity);
  return lists;
}

/* Parts on streams of their own run side by side, and then have no length of their own. */
static gboolean
run_side_by_side (const LksSequence *self, GArray *parts)
{
  gint64 reach = LKS_UNKNOWN;
  guint n_overtaking = 0;

  LKS_FOR_EACH (LksSpan, part, parts)
    {
      gint64 before = reach;
      double busy = 0, beyond = 0;

      for (guint i = lks_sequence_count_before (self, part->start),
                 end = lks_sequence_count_before (self, part->end);
           i < end; i++)
        {
          LksSpan span = get_piece (self, i)->event->span;

          reach = MAX (reach, span.end);
          busy += (double) MAX (lks_span_get_length (span), 0);
          beyond += span.end > before ? (double) (span.end - MAX (span.start, before)) : 0;
        }
      n_overtaking += reach == before || beyond < MIN_SHARE_BEYOND * busy;
    }
  return n_overtaking > MAX_OVERTAKING_SHARE * parts->len;
}

/* The event that marks a step. It has no name if nothing does. */
LksRepeated
lks_sequence_infer_marker (const LksSequence *self,
                           const char *preferred,
                           GCancellable *cancellable)
{
  g_autoptr (GPtrArray) lists = self->pieces->len > 0 ? list_markers (self) : g_ptr_array_new ();
  Proposal rarest = choose (self, lists, preferred, cancellable),
           best = preferred == NULL ? prefer_main_loop (self, lists, rarest, cancellable) : rarest;
  g_autoptr (GArray) parts = best.marks;

  if (parts == NULL || run_side_by_side (self, parts))
    return (LksRepeated){ .is_pipelined = parts != NULL };
  if (!self->has_operators && !best.is_known &&
      !lks_vocabulary_begins_backward_pass (get_type (best.markers)->name))
    {
      g_autoptr (GPtrArray) odd = list_odd_launches (self, parts);
      Proposal outer = choose (self, odd, NULL, cancellable);
      g_autoptr (GArray) passes = outer.marks;

      if (passes != NULL && passes->len * LKS_MIN_LAYERS <= parts->len)
        return (LksRepeated){ .name = get_type (outer.markers)->name,
                              .launch = get_type (outer.markers) };
    }
  return (LksRepeated){ .name =
                            best.is_known || preferred != NULL || !are_layers (self, best.markers)
                                ? get_type (best.markers)->name
                                : NULL };
}
