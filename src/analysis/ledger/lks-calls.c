/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-calls.h"

#include "analysis/ledger/lks-call-labels.h"
#include "analysis/ledger/lks-deputies.h"

/* Runaway recursion is cut off here. */
#define MAX_DEPTH 200

/* A range is a phase of the program from this length on. */
#define MIN_STEPS_IN_PHASE 2

/* The size of the cache that spares most events the search for their call. */
#define N_SHORTCUTS 4096

/* A call takes the name of a function that runs so many times longer than its own. */
#define MIN_LEAD_OF_NAME 2

#define INHERITED                                                                                  \
  (LKS_MEANS_INPUT | LKS_MEANS_BATCH | LKS_MEANS_OPTIMIZER | LKS_MEANS_BACKWARD |                  \
   LKS_MEANS_COMPILATION | LKS_MEANS_PROFILER | LKS_MEANS_COMMUNICATION | LKS_MEANS_CAST |         \
   LKS_MEANS_LOADING)

enum
{
  LAUNCHES_KERNEL = 1 << 0,
  LAUNCHES_COPY = 1 << 1,
  STAYS_ON_DEVICE = 1 << 2
};

typedef struct
{
  const char *label;
  guint32 parent;
  guint32 call;
} Edge;

/* Where an event of some type went, the last time that it came under some call. */
typedef struct
{
  const LksEventType *type;
  guint32 parent;
  guint32 call;
} Shortcut;

/* The weight of the steps up to some time, times their length. */
typedef struct
{
  gint64 start;
  double before;
  double weight;
} Stretch;

typedef struct
{
  LksCalls *calls;
  const LksCallRules *rules;
  const LksSteps *steps;
  LksMeanings *meanings;
  GHashTable *labels; /* by name */
  GArray *depths;     /* of guint8, by call */
  GArray *longest;    /* of double, by call: the longest function that has its name */
  const char *backward;
  const LksRank *rank;
  guint32 *places;
  GHashTable *range_counts; /* by name */
  GHashTable *forwards;     /* the call around each forward operator plus 1, by tag */
  GArray *stretches;
  Shortcut *shortcuts;
  double usual_step;
  gint64 end_of_set_up; /* which is left out of a whole capture; or LKS_UNKNOWN */
} Builder;

static guint
hash_edge (gconstpointer edge)
{
  return (guint) lks_hash_mix (GPOINTER_TO_SIZE (((const Edge *) edge)->label),
                               ((const Edge *) edge)->parent);
}

static gboolean
edges_equal (gconstpointer a, gconstpointer b)
{
  return ((const Edge *) a)->label == ((const Edge *) b)->label &&
         ((const Edge *) a)->parent == ((const Edge *) b)->parent;
}

/* The numbers in a range's name are counters if that name is missing from most steps. */
static const char *
get_label (Builder *self, const LksEventType *type)
{
  const char *label = g_hash_table_lookup (self->labels, type->name);
  gboolean has_counters;

  if (label != NULL)
    return label;
  has_counters = type->role == LKS_ROLE_RANGE &&
                 2 * GPOINTER_TO_UINT (g_hash_table_lookup (self->range_counts, type->name)) <
                     self->steps->times->len;
  label = lks_strings_take (self->rules->labels, type->role == LKS_ROLE_FUNCTION
                                                     ? lks_mask_frame (type->name)
                                                     : lks_mask_numbers (type->name, has_counters));
  g_hash_table_insert (self->labels, (gpointer) type->name, (gpointer) label);
  return label;
}

static guint32
ensure_call (Builder *self,
             guint32 parent,
             const char *name,
             const char *label,
             LksRole role,
             LksMeaning meaning)
{
  Edge wanted = { label, parent, self->calls->calls->len };
  const Edge *known = g_hash_table_lookup (self->calls->edges, &wanted);
  const LksCall *outer = lks_calls_get (self->calls, parent);
  guint8 depth = *LKS_AT (self->depths, guint8, parent) + 1;
  LksCall call = { .parent = parent,
                   .name = role == LKS_ROLE_FUNCTION ? name : label,
                   .label = label,
                   .role = role,
                   .meaning = meaning,
                   .context = outer->context | (meaning & INHERITED),
                   .is_in_operator = outer->is_in_operator || role == LKS_ROLE_OPERATOR };

  if (known != NULL)
    return known->call;
  if (depth > MAX_DEPTH)
    return parent;
  g_array_append_val (self->calls->calls, call);
  g_array_append_val (self->depths, depth);
  g_hash_table_add (self->calls->edges, g_memdup2 (&wanted, sizeof wanted));
  return wanted.call;
}

/* The last outermost operator with a tag is the one that the backward operator with it undoes. */
static guint32
follow_tags (Builder *self, const LksEvent *event, guint32 parent, LksMeaning meaning)
{
  const LksCall *outer = lks_calls_get (self->calls, parent);
  guint32 layer;

  if (event->tag == LKS_NONE || (outer->context & LKS_MEANS_BACKWARD))
    return parent;
  if (!(meaning & LKS_MEANS_BACKWARD))
    {
      while (lks_calls_get (self->calls, layer = parent)->role == LKS_ROLE_OPERATOR)
        parent = lks_calls_get (self->calls, parent)->parent;
      g_hash_table_insert (self->forwards, GUINT_TO_POINTER (event->tag),
                           GUINT_TO_POINTER (layer + 1));
      return (guint32) (outer - lks_calls_get (self->calls, 0));
    }
  layer =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->forwards, GUINT_TO_POINTER (event->tag))) - 1;
  return layer != LKS_NONE ? ensure_call (self, layer, self->backward, self->backward,
                                          LKS_ROLE_RANGE, LKS_MEANS_BACKWARD)
                           : parent;
}

static guint32
place_event (Builder *self, const LksEvent *event, guint32 parent, LksMeaning meaning)
{
  LksRole role = event->type->role;
  Shortcut *shortcut;

  if (role == LKS_ROLE_RUNTIME || role == LKS_ROLE_MARK ||
      (meaning & (LKS_MEANS_PLUMBING | LKS_MEANS_STEP)) ||
      (self->rules->omits_frames && (role == LKS_ROLE_FUNCTION || role == LKS_ROLE_MODULE)))
    return parent;
  if (role == LKS_ROLE_OPERATOR && event->tag != LKS_NONE &&
      lks_calls_get (self->calls, parent)->label != get_label (self, event->type))
    parent = follow_tags (self, event, parent, meaning);

  shortcut = &self->shortcuts[(lks_meanings_get_slot (event->type) + parent * 61) % N_SHORTCUTS];
  if (shortcut->type != event->type || shortcut->parent != parent)
    {
      const char *label = get_label (self, event->type);

      *shortcut =
          (Shortcut){ event->type, parent,
                      lks_calls_get (self->calls, parent)->label == label
                          ? parent
                          : ensure_call (self, parent, event->type->name, label, role, meaning) };
    }
  return shortcut->call;
}

static void
list_stretches (Builder *self, guint32 rank)
{
  Stretch last = { G_MININT64, 0, 0 };

  g_array_set_size (self->stretches, 0);
  g_array_append_val (self->stretches, last);
  for (guint32 i = 0; self->steps->counts[rank] && i < self->steps->times->len; i++)
    {
      LksSpan issues = lks_steps_get_rank_step (self->steps, rank, i)->issues;
      double weight = lks_steps_get (self->steps, i)->weight / self->steps->n_counted;

      if (weight == 0 || issues.start == LKS_UNKNOWN || issues.end < last.start)
        continue;
      last = (Stretch){ MAX (issues.start, last.start), last.before, weight };
      g_array_append_val (self->stretches, last);
      last = (Stretch){ issues.end + 1,
                        last.before + weight * (double) (issues.end + 1 - last.start), 0 };
      g_array_append_val (self->stretches, last);
    }
}

/* Events come in order of start, so the search goes on from @stretch. */
static const Stretch *
advance (const Builder *self, const Stretch *stretch, gint64 time)
{
  const Stretch *end = LKS_AT (self->stretches, Stretch, self->stretches->len);

  while (stretch + 1 < end && stretch[1].start <= time)
    stretch++;
  return stretch;
}

static double
integrate (const Stretch *stretch, gint64 time)
{
  return stretch->before +
         (stretch->weight > 0 ? stretch->weight * (double) (time - stretch->start) : 0);
}

/* The part of @span that is in the mean step. */
static double
weigh_span (const Builder *self, const Stretch *stretch, LksSpan span)
{
  gint64 start = MAX (span.start, self->end_of_set_up), end = MAX (span.end, start);

  return integrate (advance (self, stretch, end), end) -
         integrate (advance (self, stretch, start), start);
}

/* Functions of one name can be one call, as those of generated files are. It goes by the one that
 * takes far longer than the others. */
static void
keep_telling_name (Builder *self, guint32 place, const LksEvent *event, double time)
{
  double *longest =
      LKS_AT (g_array_set_size (self->longest, self->calls->calls->len), double, place);
  LksCall *call = lks_calls_get (self->calls, place);

  if (time > MIN_LEAD_OF_NAME * *longest)
    call->name = event->type->name;
  if (call->name == event->type->name)
    *longest = MAX (*longest, time);
}

static void
count_event (Builder *self,
             guint32 index,
             guint32 parent,
             LksMeaning meaning,
             const Stretch *stretch)
{
  const LksEvent *event = LKS_AT (self->rank->host, LksEvent, index);
  LksCall *call = lks_calls_get (self->calls, self->places[index]);
  guint32 outer = parent != LKS_NONE ? self->places[parent] : LKS_NONE;
  double time = weigh_span (self, stretch, event->span);

  call->host += time;
  if (outer != LKS_NONE)
    lks_calls_get (self->calls, outer)->host -= time;
  if (outer != self->places[index])
    call->count += stretch->weight;
  if (outer != self->places[index] && event->type->role == LKS_ROLE_FUNCTION &&
      call->role == LKS_ROLE_FUNCTION)
    keep_telling_name (self, self->places[index], event, time);
  if (event->type->role != LKS_ROLE_RUNTIME || (call->context & LKS_MEANS_PROFILER))
    return;
  self->calls->has_runtime |= meaning != 0;
  call->n_graph_launches += meaning & LKS_MEANS_GRAPH_LAUNCH ? stretch->weight : 0;
  call->n_syncs += meaning & LKS_MEANS_SYNC ? stretch->weight : 0;
  call->blocked += meaning & LKS_MEANS_SYNC ? time : 0;
}

/* The thread of the last forward operator waits while another runs the backward operator @index.
 * @latest is its latest event. */
static void
lend_time (Builder *self, guint32 index, guint32 latest, const Stretch *stretch)
{
  const LksEvent *events = LKS_AT (self->rank->host, LksEvent, 0), *event = &events[index];

  while (latest != LKS_NONE && events[latest].span.end < event->span.end)
    latest = events[latest].parent;
  if (latest != LKS_NONE)
    lks_calls_get (self->calls, self->places[latest])->lent +=
        weigh_span (self, stretch, event->span);
}

static void
count_blocking_launches (Builder *self)
{
  g_autoptr (GArray) launches =
      lks_list_blocking_launches (self->rank, self->calls->launching, self->meanings);
  const Stretch *first = LKS_AT (self->stretches, Stretch, 0), *stretch = first;

  LKS_FOR_EACH (LksBlockingLaunch, blocking, launches)
    {
      const LksEvent *event = LKS_AT (self->rank->host, LksEvent, blocking->launch);
      LksCall *call = lks_calls_get (self->calls, self->places[blocking->launch]);

      stretch =
          advance (self, stretch->start <= event->span.start ? stretch : first, event->span.start);
      call->blocked += weigh_span (self, stretch, blocking->wait);
    }
}

/* An outermost range around several steps. */
static gboolean
is_phase (const Builder *self, const LksEvent *event)
{
  return event->type->role == LKS_ROLE_RANGE && event->parent == LKS_NONE &&
         (double) lks_span_get_length (event->span) > MIN_STEPS_IN_PHASE * self->usual_step;
}

/* A benchmark may put one range around its warm-up, and another around the rest. Steps are timed in
 * both, so those would part every call in two. */
static gboolean
has_phases (const Builder *self)
{
  guint n_warm_ups = 0, n_others = 0;

  LKS_FOR_EACH (LksEvent, event, self->rank->host)
    if (is_phase (self, event))
      ++*(lks_vocabulary_is_warm_up (event->type->name) ? &n_warm_ups : &n_others);
  return self->steps->times->len > 1 && n_warm_ups > 0 &&
         n_warm_ups <= self->steps->run->n_repeats && n_others <= n_warm_ups;
}

static void
add_rank (Builder *self, guint32 index)
{
  const LksRank *rank = self->rank;
  g_autofree guint8 *launches = g_malloc0 (rank->host->len + 1);
  g_autofree gboolean *works = g_new0 (gboolean, rank->tracks->len + 1);
  g_autofree guint32 *served = lks_find_ranges_of_deputies (rank);
  guint32 forward_track = LKS_NONE, forward_tag = LKS_NONE, latest = LKS_NONE;
  const Stretch *stretch;
  gboolean skips_phases;

  list_stretches (self, index);
  self->end_of_set_up = self->steps->set_up > 0
                            ? lks_steps_get_rank_step (self->steps, index, 0)->period.start
                            : LKS_UNKNOWN;
  skips_phases = has_phases (self);
  stretch = LKS_AT (self->stretches, Stretch, 0);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE)
      launches[work->parent] |= work->type->role != LKS_ROLE_COPY ? LAUNCHES_KERNEL
                                : lks_vocabulary_is_between_devices (work->type->name)
                                    ? LAUNCHES_COPY | STAYS_ON_DEVICE
                                    : LAUNCHES_COPY;
  LKS_FOR_EACH (LksEvent, event, rank->host)
    {
      works[event->track] |= event->type->role >= LKS_ROLE_RANGE;
      if (event->type->role == LKS_ROLE_RANGE)
        g_hash_table_insert (self->range_counts, (gpointer) event->type->name,
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (
                                                   self->range_counts, event->type->name)) +
                                               1));
    }

  /* A thread that only runs Python, such as a progress bar's, spans the trace and owns nothing. */
  for (guint32 i = 0; i < rank->host->len; i++)
    {
      const LksEvent *event = LKS_AT (rank->host, LksEvent, i);
      guint32 parent = served != NULL && served[i] != LKS_NONE ? served[i] : event->parent;
      LksMeaning meaning;

      if (!works[event->track] || event->type->role == LKS_ROLE_MARK)
        continue;
      meaning = lks_meanings_get (self->meanings, event->type) |
                (skips_phases && is_phase (self, event) ? LKS_MEANS_STEP : 0);

      /* A call that waits for any other copy does not wait for such a one. */
      meaning &= launches[i] & STAYS_ON_DEVICE ? ~LKS_MEANS_SYNC : ~0;
      self->places[i] = place_event (
          self, event, parent != LKS_NONE ? self->places[parent] : LKS_ROOT_CALL, meaning);
      stretch = advance (self, stretch, event->span.start);
      count_event (self, i, parent, meaning, stretch);
      if (event->type->role == LKS_ROLE_OPERATOR && event->tag != LKS_NONE &&
          !(lks_calls_get (self->calls, self->places[i])->context & LKS_MEANS_BACKWARD))
        {
          /* The number goes up only after an operator that has a gradient. */
          lks_calls_get (self->calls, self->places[i])->n_recorded +=
              forward_tag != LKS_NONE && event->tag == forward_tag + 1 ? stretch->weight : 0;
          forward_tag = event->tag;
          forward_track = event->track;
        }
      if (event->track == forward_track)
        latest = i;
      else if ((meaning & LKS_MEANS_BACKWARD) && event->parent == LKS_NONE)
        lend_time (self, i, latest, stretch);
      lks_calls_get (self->calls, self->places[i])->n_launches +=
          launches[i] != 0 ? stretch->weight : 0;
      lks_calls_get (self->calls, self->places[i])->n_copies +=
          (launches[i] & ~STAYS_ON_DEVICE) == LAUNCHES_COPY ? stretch->weight : 0;
    }
}

LksCalls *
lks_calls_new (void)
{
  LksCalls *self = g_new (LksCalls, 1);

  *self = (LksCalls){ lks_array_new (sizeof (LksCall)),
                      g_hash_table_new_full (hash_edge, edges_equal, g_free, NULL), FALSE,
                      LKS_LAUNCHING_UNKNOWN };
  *(LksCall *) lks_array_grow (self->calls) =
      (LksCall){ .parent = LKS_NONE, .name = "", .label = "", .role = LKS_ROLE_MARK };
  return self;
}

void
lks_calls_free (LksCalls *self)
{
  g_hash_table_unref (self->edges);
  g_array_unref (self->calls);
  g_free (self);
}

/* Fills a new tree with the calls of one opened rank. Returns, for each host event, the call that
 * it is a part of. */
guint32 *
lks_calls_add_rank (LksCalls *self,
                    const LksCallRules *rules,
                    guint32 index,
                    const LksRank *rank,
                    LksMeanings *meanings)
{
  g_autoptr (GHashTable) labels = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) range_counts = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) forwards = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) depths = lks_array_new (sizeof (guint8));
  g_autoptr (GArray) longest = lks_array_new (sizeof (double));
  g_autoptr (GArray) stretches = lks_array_new (sizeof (Stretch));
  g_autofree Shortcut *shortcuts = g_new0 (Shortcut, rank->host->len > 0 ? N_SHORTCUTS : 0);
  Builder builder = { .calls = self,
                      .rules = rules,
                      .steps = rules->steps,
                      .meanings = meanings,
                      .labels = labels,
                      .depths = depths,
                      .longest = longest,
                      .backward = lks_strings_add (rules->labels, LKS_BACKWARD_PASS),
                      .rank = rank,
                      .places = g_new0 (guint32, rank->host->len + 1),
                      .range_counts = range_counts,
                      .forwards = forwards,
                      .stretches = stretches,
                      .shortcuts = shortcuts,
                      .usual_step = (double) lks_steps_get_median (rules->steps) };

  lks_array_grow (depths);
  add_rank (&builder, index);
  self->launching = lks_find_launching (rank, meanings);
  count_blocking_launches (&builder);

  /* A call can outlast its caller by a rounding. */
  LKS_FOR_EACH (LksCall, call, self->calls)
    {
      call->host = MAX (call->host, 0);
      call->rank = index;
    }
  return builder.places;
}

static void
add_figures (LksCall *sum, const LksCall *call)
{
  sum->count += call->count;
  sum->host += call->host;
  sum->blocked += call->blocked;
  sum->lent += call->lent;
  sum->n_launches += call->n_launches;
  sum->n_copies += call->n_copies;
  sum->n_graph_launches += call->n_graph_launches;
  sum->n_syncs += call->n_syncs;
  sum->n_recorded += call->n_recorded;
}

/* Adds a tree that was made by the same rules. Returns where each of its calls went. */
guint32 *
lks_calls_merge (LksCalls *self, const LksCalls *other)
{
  guint32 *indexes = g_new0 (guint32, other->calls->len);

  self->has_runtime |= other->has_runtime;
  self->launching |= other->launching;
  add_figures (lks_calls_get (self, LKS_ROOT_CALL), lks_calls_get (other, LKS_ROOT_CALL));
  for (guint32 i = 1; i < other->calls->len; i++)
    {
      LksCall call = *lks_calls_get (other, i);
      Edge wanted = { call.label, call.parent = indexes[call.parent], self->calls->len };
      const Edge *known = g_hash_table_lookup (self->edges, &wanted);

      indexes[i] = known != NULL ? known->call : wanted.call;
      if (known != NULL)
        add_figures (lks_calls_get (self, known->call), &call);
      else
        {
          g_array_append_val (self->calls, call);
          g_hash_table_add (self->edges, g_memdup2 (&wanted, sizeof wanted));
        }
    }
  return indexes;
}

/* What lks_calls_merge() returned for a like tree. A call that is unknown goes by its caller. */
guint32 *
lks_calls_match (const LksCalls *self, const LksCalls *other)
{
  guint32 *indexes = g_new0 (guint32, other->calls->len);

  for (guint32 i = 1; i < other->calls->len; i++)
    {
      Edge wanted = { lks_calls_get (other, i)->label, indexes[lks_calls_get (other, i)->parent],
                      0 };
      const Edge *known = g_hash_table_lookup (self->edges, &wanted);

      indexes[i] = known != NULL ? known->call : wanted.parent;
    }
  return indexes;
}
