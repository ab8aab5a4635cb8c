/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-calls.h"

/* A run of this many hexadecimal digits is an address or a hash. */
#define MIN_HASH_LENGTH 12

/* Runaway recursion is cut off here. */
#define MAX_DEPTH 200

#define INHERITED                                                                                  \
  (LKS_MEANS_INPUT | LKS_MEANS_OPTIMIZER | LKS_MEANS_BACKWARD | LKS_MEANS_COMPILATION |            \
   LKS_MEANS_PROFILER | LKS_MEANS_COMMUNICATION | LKS_MEANS_CAST)

enum
{
  LAUNCHES_KERNEL = 1 << 0,
  LAUNCHES_COPY = 1 << 1
};

typedef struct
{
  const char *label;
  guint32 parent;
  guint32 call;
} Edge;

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
  const LksSteps *steps;
  LksMeanings *meanings;
  gboolean omits_frames;
  GHashTable *edges;
  GHashTable *labels; /* by name */
  GArray *depths;     /* of guint8, by call */
  const char *backward;

  /* Of the rank at hand. */
  const LksRank *rank;
  guint32 *places;
  GHashTable *range_counts; /* by name */
  GHashTable *forwards;     /* the call around each forward operator plus 1, by tag */
  GArray *stretches;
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

/* "some/folder/train.py(12): main" becomes "train.py: main". */
static char *
mask_frame (const char *name)
{
  const char *end = strstr (name, "): "),
             *line = end != NULL ? memrchr (name, '(', end - name) : NULL;
  const char *slash = line != NULL ? memrchr (name, '/', line - name) : NULL,
             *file = slash != NULL ? slash + 1 : name;

  if (line == NULL)
    return g_strdup (name);

  /* Generated files are named by their hash. */
  if (strspn (file, "abcdefghijklmnopqrstuvwxyz0123456789") >= 3 * (gsize) MIN_HASH_LENGTH)
    return g_strdup (end + strlen ("): "));
  return g_strdup_printf ("%.*s%s", (int) (line - file), file, end + 1);
}

static char *
mask_numbers (const char *name, gboolean has_counters)
{
  GString *label = g_string_new (NULL);

  while (*name != '\0')
    {
      gsize word = strspn (name, "abcdefghijklmnopqrstuvwxyz0123456789"),
            digits = strspn (name, "0123456789");
      gboolean is_hash =
          word >= MIN_HASH_LENGTH && memchr (name, '\0', word) == NULL &&
          strcspn (name, "0123456789") < word &&
          (word >= 3 * (gsize) MIN_HASH_LENGTH || strspn (name, "0123456789abcdefx") == word);

      if (is_hash || (has_counters && digits > 0))
        {
          g_string_append_c (label, '#');
          name += is_hash ? word : digits;
        }
      else
        g_string_append_c (label, *name++);
    }
  return g_string_free (label, FALSE);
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
  label = lks_strings_take (self->calls->strings, type->role == LKS_ROLE_FUNCTION
                                                      ? mask_frame (type->name)
                                                      : mask_numbers (type->name, has_counters));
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
  const Edge *known = g_hash_table_lookup (self->edges, &wanted);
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
  g_hash_table_add (self->edges, g_memdup2 (&wanted, sizeof wanted));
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
  const char *label;

  if (role == LKS_ROLE_RUNTIME || role == LKS_ROLE_MARK ||
      (meaning & (LKS_MEANS_PLUMBING | LKS_MEANS_STEP)) ||
      (self->omits_frames && (role == LKS_ROLE_FUNCTION || role == LKS_ROLE_MODULE)))
    return parent;
  label = get_label (self, event->type);
  if (lks_calls_get (self->calls, parent)->label == label)
    return parent;
  if (role == LKS_ROLE_OPERATOR)
    parent = follow_tags (self, event, parent, meaning);
  return ensure_call (self, parent, event->type->name, label, role, meaning);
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

static void
count_event (Builder *self, guint32 index, LksMeaning meaning, const Stretch *stretch)
{
  const LksEvent *event = LKS_AT (self->rank->host, LksEvent, index);
  LksCall *call = lks_calls_get (self->calls, self->places[index]);
  guint32 outer = event->parent != LKS_NONE ? self->places[event->parent] : LKS_NONE;
  double time = integrate (advance (self, stretch, event->span.end), event->span.end) -
                integrate (stretch, event->span.start);

  call->host += time;
  if (outer != LKS_NONE)
    lks_calls_get (self->calls, outer)->host -= time;
  if (outer != self->places[index])
    call->count += stretch->weight;
  if (event->type->role != LKS_ROLE_RUNTIME || (call->context & LKS_MEANS_PROFILER))
    return;
  call->n_graph_launches += meaning & LKS_MEANS_GRAPH_LAUNCH ? stretch->weight : 0;
  call->n_syncs += meaning & LKS_MEANS_SYNC ? stretch->weight : 0;
  call->blocked += meaning & LKS_MEANS_SYNC ? time : 0;
}

static void
add_rank (Builder *self, guint32 index)
{
  const LksRank *rank = self->rank = lks_run_get_rank (self->steps->run, index);
  g_autofree guint8 *launches = g_malloc0 (rank->host->len + 1);
  g_autofree gboolean *works = g_new0 (gboolean, rank->tracks->len + 1);
  const Stretch *stretch;

  self->places = g_new0 (guint32, rank->host->len + 1);
  g_ptr_array_add (self->calls->places, self->places);
  g_hash_table_remove_all (self->forwards);
  g_hash_table_remove_all (self->range_counts);
  list_stretches (self, index);
  stretch = LKS_AT (self->stretches, Stretch, 0);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->parent != LKS_NONE)
      launches[work->parent] |= work->type->role == LKS_ROLE_COPY ? LAUNCHES_COPY : LAUNCHES_KERNEL;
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
      LksMeaning meaning;

      if (!works[event->track] || event->type->role == LKS_ROLE_MARK)
        continue;
      meaning = lks_meanings_get (self->meanings, event->type);
      self->places[i] = place_event (
          self, event, event->parent != LKS_NONE ? self->places[event->parent] : LKS_ROOT_CALL,
          meaning);
      stretch = advance (self, stretch, event->span.start);
      count_event (self, i, meaning, stretch);
      lks_calls_get (self->calls, self->places[i])->n_launches +=
          launches[i] != 0 ? stretch->weight : 0;
      lks_calls_get (self->calls, self->places[i])->n_copies +=
          launches[i] == LAUNCHES_COPY ? stretch->weight : 0;
    }
}

/* @omits_frames leaves Python's functions and modules out, to match a run that has none. */
LksCalls *
lks_calls_new (const LksSteps *steps,
               gboolean omits_frames,
               LksMeanings *meanings,
               GCancellable *cancellable)
{
  LksCalls *self = g_new (LksCalls, 1);
  g_autoptr (GHashTable) edges = g_hash_table_new_full (hash_edge, edges_equal, g_free, NULL);
  g_autoptr (GHashTable) labels = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) range_counts = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) forwards = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) depths = lks_array_new (sizeof (guint8));
  g_autoptr (GArray) stretches = lks_array_new (sizeof (Stretch));
  Builder builder = { .calls = self,
                      .steps = steps,
                      .meanings = meanings,
                      .omits_frames = omits_frames,
                      .edges = edges,
                      .labels = labels,
                      .depths = depths,
                      .range_counts = range_counts,
                      .forwards = forwards,
                      .stretches = stretches };

  *self = (LksCalls){ lks_strings_new (), lks_array_new (sizeof (LksCall)),
                      g_ptr_array_new_with_free_func (g_free) };
  *(LksCall *) lks_array_grow (self->calls) =
      (LksCall){ .parent = LKS_NONE, .name = "", .label = "", .role = LKS_ROLE_MARK };
  lks_array_grow (depths);
  builder.backward = lks_strings_add (self->strings, "(backward)");
  for (guint32 i = 0; i < steps->run->ranks->len && !g_cancellable_is_cancelled (cancellable); i++)
    add_rank (&builder, i);

  /* A call can outlast its caller by a rounding. */
  LKS_FOR_EACH (LksCall, call, self->calls)
    call->host = MAX (call->host, 0);
  return self;
}

void
lks_calls_free (LksCalls *self)
{
  g_ptr_array_unref (self->places);
  g_array_unref (self->calls);
  lks_strings_free (self->strings);
  g_free (self);
}
