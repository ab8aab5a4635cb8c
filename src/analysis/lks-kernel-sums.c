/* SPDX-License-Identifier: MIT */

#include "analysis/lks-kernel-sums.h"

#include "analysis/lks-flops.h"
#include "base/lks-number.h"
#include "base/lks-text.h"
#include "model/lks-shelf.h"

/* A group has a speed if the operations are known for this share of its time. */
#define MIN_COUNTED_SHARE 0.8

/* The events of one type that are in one group. The first three identify it. */
typedef struct
{
  const LksEventType *type;
  const char *name;
  const char *shapes;
  const LksEventType *op;
  guint32 group;
  gint64 total;
  double step_time;
} Tally;

/* Of one rank, whose durations are plain gint64s, or of all so far. */
typedef struct
{
  GArray *groups;           /* of LksKernelSum */
  GHashTable *group_places; /* the index of each plus 1, by a Tally of it */
  GPtrArray *tallies;
  GHashTable *known_tallies;
} Sums;

/* An operator on the host, without those in it. */
typedef struct
{
  gint64 length;
  guint32 call; /* the outermost of the operators of its class that it is in, or itself */
  LksClass class;
} Piece;

static const char no_module[] = "(no module)";

typedef struct
{
  const LksSteps *steps;
  LksGrouping grouping;
  LksMeaningsPool meanings;
  Sums *all;
} Adding;

/* The texts of one run are interned. */
static guint
hash_group (gconstpointer tally)
{
  return (guint) lks_hash_mix ((guintptr) ((const Tally *) tally)->name,
                               (guintptr) ((const Tally *) tally)->shapes);
}

static gboolean
groups_equal (gconstpointer a, gconstpointer b)
{
  const Tally *x = a, *y = b;

  return x->name == y->name && x->shapes == y->shapes;
}

static guint
hash_tally (gconstpointer tally)
{
  return (guint) lks_hash_slice ((LksSlice){ tally, offsetof (Tally, op) });
}

static gboolean
tallies_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Tally, op)) == 0;
}

static Sums *
sums_new (void)
{
  Sums *self = g_new (Sums, 1);

  *self =
      (Sums){ lks_array_new (sizeof (LksKernelSum)), g_hash_table_new (hash_group, groups_equal),
              g_ptr_array_new_with_free_func (g_free),
              g_hash_table_new (hash_tally, tallies_equal) };
  return self;
}

/* Returns the groups. */
static GArray *
sums_finish (Sums *self)
{
  GArray *groups = self->groups;

  g_hash_table_unref (self->group_places);
  g_hash_table_unref (self->known_tallies);
  g_ptr_array_unref (self->tallies);
  g_free (self);
  return groups;
}

static Tally *
ensure_tally (Sums *self, Tally wanted)
{
  Tally *tally = g_hash_table_lookup (self->known_tallies, &wanted);

  if (tally != NULL)
    return tally;
  g_ptr_array_add (self->tallies, tally = g_memdup2 (&wanted, sizeof wanted));
  g_hash_table_add (self->known_tallies, tally);
  tally->total = 0;
  tally->step_time = 0;
  tally->group = GPOINTER_TO_UINT (g_hash_table_lookup (self->group_places, tally)) - 1;
  if (tally->group == LKS_NONE)
    {
      tally->group = self->groups->len;
      *(LksKernelSum *) lks_array_grow (self->groups) =
          (LksKernelSum){ .name = tally->name, .shapes = tally->shapes, .total = LKS_UNKNOWN };
      g_hash_table_insert (self->group_places, tally, GUINT_TO_POINTER (self->groups->len));
    }
  return tally;
}

static const LksEvent *
find_around (const LksRank *rank, const LksEvent *event, LksRole role)
{
  while (event != NULL && event->type->role != role)
    event = lks_rank_get_parent (rank, event);
  return event;
}

/* By class, an operator on the host counts without those in it, as it does in the ledger. */
static Piece *
list_pieces (const LksRank *rank, LksMeanings *meanings)
{
  Piece *pieces = g_new0 (Piece, rank->host->len + 1);

  for (guint32 i = 0; i < rank->host->len; i++)
    {
      const LksEvent *event = LKS_AT (rank->host, LksEvent, i), *outer;
      Piece *around;

      if (event->type->role != LKS_ROLE_OPERATOR)
        continue;
      pieces[i] = (Piece){ lks_span_get_length (event->span), i,
                           lks_meanings_classify_work (meanings, rank, event) };
      outer = find_around (rank, lks_rank_get_parent (rank, event), LKS_ROLE_OPERATOR);
      if (outer == NULL)
        continue;
      around = &pieces[outer - LKS_AT (rank->host, LksEvent, 0)];
      around->length -= CLAMP (pieces[i].length, 0, MAX (around->length, 0));
      pieces[i].call = around->class == pieces[i].class ? around->call : i;
    }
  return pieces;
}

/* For each host event, whether it is an operator that launches a kernel. */
static guint8 *
list_computing (const LksRank *rank)
{
  guint8 *computes = g_malloc0 (rank->host->len + 1);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    {
      const LksEvent *op = lks_rank_find_operator (rank, work);

      lks_rank_expect_launches (rank, work);
      if (op != NULL && work->type->role != LKS_ROLE_COPY)
        computes[op - LKS_AT (rank->host, LksEvent, 0)] = TRUE;
    }
  return computes;
}

/* Returns, for each host event, the innermost module around it, or else range, or NULL. The
 * backward pass is in that of the forward operator that it undoes. */
static const LksEvent **
list_modules (const LksRank *rank, LksMeanings *meanings)
{
  const LksEvent **modules = g_new0 (const LksEvent *, rank->host->len + 1);
  g_autoptr (GHashTable) forwards = g_hash_table_new (NULL, NULL);

  for (guint32 i = 0; i < rank->host->len; i++)
    {
      const LksEvent *event = LKS_AT (rank->host, LksEvent, i);
      gpointer tag = GUINT_TO_POINTER (event->tag);
      const LksEvent *outer = event->parent != LKS_NONE ? modules[event->parent] : NULL;

      modules[i] = event->type->role == LKS_ROLE_MODULE ||
                           (event->type->role == LKS_ROLE_RANGE &&
                            (outer == NULL || outer->type->role == LKS_ROLE_RANGE))
                       ? event
                       : outer;
      if (event->type->role != LKS_ROLE_OPERATOR || event->tag == LKS_NONE)
        continue;
      if (!(lks_meanings_get (meanings, event->type) & LKS_MEANS_BACKWARD))
        g_hash_table_insert (forwards, tag, (gpointer) modules[i]);
      else if (g_hash_table_lookup (forwards, tag) != NULL)
        modules[i] = g_hash_table_lookup (forwards, tag);
    }
  return modules;
}

/* Without an operator, a kernel goes by the range around its launch, or stands for itself. */
static Tally
name_work (LksGrouping grouping,
           LksMeanings *meanings,
           const LksRank *rank,
           const LksEvent *work,
           const LksEvent *op,
           const LksEvent *module)
{
  const LksEvent *outer = grouping == LKS_GROUP_BY_MODULE ? module : op;
  Tally tally = { .type = work->type,
                  .name = work->type->name,
                  .op = op != NULL ? op->type : NULL };

  if (grouping == LKS_GROUP_BY_NAME)
    return tally;
  if (outer == NULL || (work->type->role == LKS_ROLE_RANGE && grouping != LKS_GROUP_BY_MODULE))
    outer = find_around (rank, work, LKS_ROLE_RANGE);
  if (grouping == LKS_GROUP_BY_CLASS)
    tally.name = lks_class_to_string (lks_meanings_classify_work (meanings, rank, work));
  else if (work->type->owner != NULL && grouping != LKS_GROUP_BY_MODULE)
    tally.name = work->type->owner;
  else if (outer != NULL)
    tally.name = outer->type->name;
  else if (grouping == LKS_GROUP_BY_MODULE)
    tally.name = no_module;
  if (grouping == LKS_GROUP_BY_SHAPES)
    tally.shapes = work->type->shapes != NULL || op == NULL ? work->type->shapes : op->type->shapes;
  return tally;
}

/* @call is 0 for a call that has no duration yet, and else the index of that plus 1. */
static void
add_work (LksKernelSum *sum, gint64 length, double weight, guint32 *call)
{
  sum->total = lks_add_known (sum->total, length);
  sum->step_time += weight * (double) MAX (length, 0);
  if (*call != 0 && sum->durations != NULL && *call <= sum->durations->len)
    {
      *LKS_AT (sum->durations, gint64, *call - 1) =
          lks_add_known (*LKS_AT (sum->durations, gint64, *call - 1), length);
      return;
    }
  sum->count++;
  sum->step_count += weight;
  if (length == LKS_UNKNOWN)
    return;
  if (sum->durations == NULL)
    sum->durations = g_array_new (FALSE, FALSE, sizeof (gint64));
  *call = g_array_append_val (sum->durations, length)->len;
}

/* On the host a total includes what is nested in it, so what is nested in its own group is in it
 * already. */
static gboolean
is_listed (LksGrouping grouping, const LksRank *rank, const LksEvent *work)
{
  const LksEvent *outer = lks_rank_get_parent (rank, work);

  if (lks_role_is_device (work->type->role))
    return TRUE;
  if (grouping == LKS_GROUP_BY_CLASS)
    return work->type->role == LKS_ROLE_OPERATOR;
  if (grouping == LKS_GROUP_BY_MODULE)
    return work->type->role == LKS_ROLE_OPERATOR &&
           find_around (rank, outer, LKS_ROLE_OPERATOR) == NULL;
  return (work->type->role == LKS_ROLE_OPERATOR || work->type->role == LKS_ROLE_RANGE) &&
         (outer == NULL || outer->type->name != work->type->name);
}

static void
add_up_events (Sums *sums, const Adding *adding, guint32 index, LksMeanings *meanings)
{
  g_autoptr (LksRank) rank = lks_run_open_rank (adding->steps->run, index);
  gboolean is_by_call =
      adding->grouping == LKS_GROUP_BY_OPERATOR || adding->grouping == LKS_GROUP_BY_SHAPES;
  GArray *events = lks_rank_get_work (rank);
  g_autofree Piece *pieces = adding->grouping == LKS_GROUP_BY_CLASS && events == rank->host
                                 ? list_pieces (rank, meanings)
                                 : NULL;
  g_autofree guint8 *computes = is_by_call ? list_computing (rank) : NULL;
  g_autofree guint32 *calls =
      g_new0 (guint32, is_by_call || pieces != NULL ? rank->host->len + 1 : 1);
  g_autofree LksFlops *flops = lks_flops_list (rank, meanings);
  g_autofree const LksEvent **modules =
      adding->grouping == LKS_GROUP_BY_MODULE ? list_modules (rank, meanings) : NULL;

  for (guint32 i = 0; i < events->len; i++)
    {
      const LksEvent *work = LKS_AT (events, LksEvent, i),
                     *op = lks_rank_find_operator (rank, work);
      guint32 call = events == rank->host ? i : work->parent;
      gint64 length = pieces != NULL ? pieces[i].length : lks_span_get_length (work->span);
      double weight;
      LksKernelSum *sum;
      Tally *tally;

      lks_rank_expect_launches (rank, work);
      if (!lks_steps_get (adding->steps, work->step)->is_chosen ||
          !is_listed (adding->grouping, rank, work))
        continue;

      /* The ledger has a memset inside a matmul under copies, and not under the operator. */
      if (is_by_call && op != NULL && work->type->role == LKS_ROLE_COPY &&
          computes[op - LKS_AT (rank->host, LksEvent, 0)])
        tally = ensure_tally (sums, (Tally){ .type = work->type, .name = work->type->name });
      else
        tally = ensure_tally (
            sums, name_work (adding->grouping, meanings, rank, work, op,
                             modules != NULL && call != LKS_NONE ? modules[call] : NULL));
      tally->total = lks_add_known (tally->total, length);
      sum = LKS_AT (sums->groups, LksKernelSum, tally->group);
      weight = lks_steps_weigh_work (adding->steps, index, rank, work);
      tally->step_time += weight * (double) MAX (length, 0);
      if (pieces == NULL || (pieces[i].call == i && pieces[i].class != LKS_CLASS_OTHER))
        {
          sum->flops += weight * flops[i].count;
          sum->flops_time += weight * flops[i].time;
        }
      add_work (sum, length, weight,
                pieces != NULL ? &calls[pieces[i].call]
                : is_by_call && op != NULL && tally->name == op->type->name
                    ? &calls[op - LKS_AT (rank->host, LksEvent, 0)]
                    : &(guint32){ 0 });
    }
}

static gpointer
add_up_rank (guint index, guint worker, gpointer data)
{
  Adding *adding = data;
  Sums *sums = sums_new ();

  if (adding->steps->counts[index])
    add_up_events (sums, adding, index, lks_meanings_pool_get (&adding->meanings, worker));
  LKS_FOR_EACH (LksKernelSum, sum, sums->groups)
    if (sum->durations != NULL)
      sum->durations = lks_frequencies_new_take (sum->durations);
  return sums;
}

static void
add_sum (LksKernelSum *to, LksKernelSum *from)
{
  to->count += from->count;
  to->total = lks_add_known (to->total, from->total);
  to->step_count += from->step_count;
  to->step_time += from->step_time;
  to->flops += from->flops;
  to->flops_time += from->flops_time;
  if (from->durations != NULL)
    lks_frequencies_pool (&to->durations, from->durations);
}

static void
merge_rank (guint index, gpointer result, gpointer data)
{
  Sums *own = result, *all = ((Adding *) data)->all;
  g_autofree gboolean *is_added = g_new0 (gboolean, own->groups->len + 1);

  LKS_FOR_EACH_POINTER (Tally, tally, own->tallies)
    {
      Tally *pooled = ensure_tally (all, *tally);

      pooled->total = lks_add_known (pooled->total, tally->total);
      pooled->step_time += tally->step_time;
      if (!is_added[tally->group])
        add_sum (LKS_AT (all->groups, LksKernelSum, pooled->group),
                 LKS_AT (own->groups, LksKernelSum, tally->group));
      is_added[tally->group] = TRUE;
    }
  g_array_unref (sums_finish (own));
}

static void
choose_types (Sums *all)
{
  g_autofree double *most = g_new0 (double, all->groups->len + 1);

  LKS_FOR_EACH_POINTER (Tally, tally, all->tallies)
    {
      LksKernelSum *sum = LKS_AT (all->groups, LksKernelSum, tally->group);
      double time = sum->step_time > 0 ? tally->step_time : (double) tally->total;

      if (sum->type != NULL && time <= most[tally->group])
        continue;
      most[tally->group] = time;
      sum->type = tally->type;
      sum->op = tally->op;
    }
}

/* Returns LksKernelSums, whose durations are the caller's to free. */
GArray *
lks_kernel_sums_new (const LksSteps *steps, LksGrouping grouping, GCancellable *cancellable)
{
  Adding adding = { .steps = steps, .grouping = grouping, .all = sums_new () };

  lks_parallel_reduce (steps->run->ranks->len, add_up_rank, merge_rank, &adding, cancellable);
  lks_meanings_pool_clear (&adding.meanings);
  choose_types (adding.all);
  LKS_FOR_EACH (LksKernelSum, sum, adding.all->groups)
    if (sum->durations != NULL)
      lks_frequencies_settle (sum->durations);
  return sums_finish (adding.all);
}

gint64
lks_kernel_sum_get_median (const LksKernelSum *self)
{
  return self->durations != NULL ? lks_frequencies_get_median (self->durations) : LKS_UNKNOWN;
}

/* The achieved speed in GFLOP/s, or NAN. */
double
lks_kernel_sum_get_gflops (const LksKernelSum *self)
{
  return self->flops > 0 && self->flops_time >= MIN_COUNTED_SHARE * self->step_time
             ? self->flops / self->flops_time
             : NAN;
}
