/* SPDX-License-Identifier: MIT */

#include "compare/calls/lks-call-tree.h"

#include "base/lks-symbol.h"
#include "base/lks-text.h"

#include <math.h>

/* Two alike layers are as easy to read as a fold of them. */
#define MIN_LAYERS 3

/* A change counts from this share of the row's own time, and this share of the whole. */
#define NOTABLE_SHARE 0.05
#define NOTABLE_SHARE_OF_ALL 0.005

/* A library frame is not folded away if it spends this share of the step by itself. */
#define BUSY_FRAME_SHARE 0.02

/* What is left after subtracting times is a rounding if it is under a nanosecond. */
#define LEAST_TIME 1

typedef struct
{
  const LksCallNode *parent;
  const char *name; /* interned in the tree */
  LksCallNode *node;
} Edge;

typedef struct
{
  LksCallTree *tree;
  const LksTimeDiff *time;
  GHashTable *edges;
  GHashTable *stems; /* by name */
} Builder;

static guint
hash_edge (gconstpointer edge)
{
  return g_direct_hash (((const Edge *) edge)->parent) * 31 +
         g_direct_hash (((const Edge *) edge)->name);
}

static gboolean
edges_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Edge, node)) == 0;
}

static void
node_free (gpointer data)
{
  g_ptr_array_unref (((LksCallNode *) data)->children);
  g_free (data);
}

static LksCallNode *
node_new (LksCallNode *parent, const LksCallNode *like)
{
  LksCallNode *node = g_new (LksCallNode, 1);

  *node = (LksCallNode){ .parent = parent,
                         .children = g_ptr_array_new_with_free_func (node_free),
                         .name = like->name,
                         .role = like->role,
                         .status = like->status,
                         .call = like->call,
                         .is_call = like->is_call };
  if (parent != NULL)
    g_ptr_array_add (parent->children, node);
  return node;
}

static void
merge_status (LksCallNode *node, LksStatus status)
{
  if (node->status != status)
    node->status = LKS_STATUS_SAME;
}

static LksCallNode *
ensure_child (Builder *self, LksCallNode *parent, LksCallNode like)
{
  Edge wanted = { parent, like.name = lks_strings_add (self->tree->strings, like.name), NULL };
  const Edge *known = g_hash_table_lookup (self->edges, &wanted);

  if (known != NULL)
    {
      merge_status (known->node, like.status);
      return known->node;
    }
  wanted.node = node_new (parent, &like);
  g_hash_table_add (self->edges, g_memdup2 (&wanted, sizeof wanted));
  return wanted.node;
}

static void
add_figures (LksCallNode *node, const LksCallNode *other)
{
  for (int i = 0; i < LKS_N_CALL_FIGURES; i++)
    LKS_FOR_EACH_SIDE (side)
      node->figures[i][side] += other->figures[i][side];
}

static LksCallNode
describe_pair (const LksCallPairs *calls, guint32 index)
{
  const LksCallPair *pair = lks_call_pairs_get (calls, index);
  const LksCall *call = lks_call_pair_get_latest (pair);
  LksCallNode node = {
    .name = call->name, .role = call->role, .status = pair->status, .call = index, .is_call = TRUE
  };

  LKS_FOR_EACH_SIDE (side)
    {
      node.figures[LKS_CALL_STEP_TIME][side] = pair->totals[side].ledger;
      node.figures[LKS_CALL_HOST_TIME][side] = pair->totals[side].host;
      node.figures[LKS_CALL_DEVICE_TIME][side] = pair->totals[side].device;
      node.figures[LKS_CALL_COUNT][side] = pair->totals[side].count;
    }
  return node;
}

static gboolean
has_time (const LksCallNode *node)
{
  for (int i = 0; i < LKS_CALL_COUNT; i++)
    if (node->figures[i][LKS_BASELINE] + node->figures[i][LKS_CANDIDATE] >= LEAST_TIME)
      return TRUE;
  return FALSE;
}

static gboolean
is_busy (const LksCallPairs *calls, guint32 index)
{
  const LksCallPair *pair = lks_call_pairs_get (calls, index);

  LKS_FOR_EACH_SIDE (side)
    {
      double own = pair->totals[side].ledger;

      for (guint32 i = pair->first_child; i != LKS_NONE;
           i = lks_call_pairs_get (calls, i)->next_sibling)
        own -= lks_call_pairs_get (calls, i)->totals[side].ledger;
      if (own > BUSY_FRAME_SHARE * lks_call_pairs_get (calls, LKS_ROOT_CALL)->totals[side].ledger)
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_named_by_finding (const LksCallTree *tree, guint32 call)
{
  LKS_FOR_EACH (LksFinding, finding, tree->report->findings)
    if (finding->call == call || finding->function == call)
      return TRUE;
  return FALSE;
}

/* The frame by which the program enters a library stays, since it says what was asked for. */
static void
add_calls (Builder *self, guint32 outer, LksCallNode *parent, gboolean is_in_library)
{
  const LksCallPairs *calls = self->time->calls;

  self->tree->nodes[outer] = parent;
  for (guint32 i = lks_call_pairs_get (calls, outer)->first_child; i != LKS_NONE;
       i = lks_call_pairs_get (calls, i)->next_sibling)
    {
      const LksCall *call = lks_call_pair_get_latest (lks_call_pairs_get (calls, i));
      gboolean is_function = call->role == LKS_ROLE_FUNCTION;
      gboolean is_library = is_function && (call->meaning & LKS_MEANS_LIBRARY);
      LksCallNode like = describe_pair (calls, i), *node = parent;

      if (!has_time (&like))
        continue;
      if (!is_library || !is_in_library || self->tree->options.shows_libraries ||
          is_busy (calls, i) || is_named_by_finding (self->tree, i))
        add_figures (node = ensure_child (self, parent, like), &like);
      add_calls (self, i, node,
                 is_function ? is_library : is_in_library || call->role == LKS_ROLE_MODULE);
    }
}

/* Bottom-up, an operator keeps its kernels' time, since its name survives a change of vendor. */
static void
add_kernels (Builder *self)
{
  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    {
      const LksLeaf *leaf = posting->leaf;
      LksCallNode *parent = self->tree->nodes[posting->call], *node;

      if (parent == NULL || leaf->work == NULL || leaf->gap != LKS_HELD_BY_NOTHING ||
          !lks_role_is_device (leaf->work->role) || leaf->time + leaf->busy == 0 ||
          (self->tree->options.is_bottom_up && parent->role == LKS_ROLE_OPERATOR))
        continue;
      node = ensure_child (self, parent,
                           (LksCallNode){ .name = leaf->work->name,
                                          .role = leaf->work->role,
                                          .call = posting->call,
                                          .status = lks_status_of_lone (posting->side) });
      node->figures[LKS_CALL_STEP_TIME][posting->side] += leaf->time;
      node->figures[LKS_CALL_DEVICE_TIME][posting->side] += leaf->busy;
      node->figures[LKS_CALL_COUNT][posting->side] += leaf->count;
    }
}

/* @node with the times that none of its children has. */
static LksCallNode
find_own (const LksCallNode *node)
{
  LksCallNode own = *node;

  LKS_FOR_EACH_POINTER (LksCallNode, child, node->children)
    for (int i = 0; i < LKS_CALL_COUNT; i++)
      LKS_FOR_EACH_SIDE (side)
        {
          own.figures[i][side] -= child->figures[i][side];
          if (own.figures[i][side] < LEAST_TIME)
            own.figures[i][side] = 0;
        }
  return own;
}

static void
add_rest (LksCallNode *root)
{
  LksCallNode rest = find_own (root);

  rest.name = "";
  if (has_time (&rest))
    add_figures (node_new (root, &rest), &rest);
}

/* "Block_3" and "layers.3" become "Block" and "layers". */
LksSlice
lks_layer_get_stem (const char *name)
{
  gsize length = strlen (name);

  while (length > 0 && g_ascii_isdigit (name[length - 1]))
    length--;
  if (length > 1 && name[length] != '\0' && strchr ("_.-# ", name[length - 1]) != NULL)
    length--;
  return length > 0 ? (LksSlice){ name, length } : lks_slice (name);
}

static const char *
get_stem (Builder *self, const LksCallNode *node)
{
  const char *stem = g_hash_table_lookup (self->stems, node->name);
  g_autofree char *masked = NULL;

  if (node->role != LKS_ROLE_MODULE && node->role != LKS_ROLE_RANGE)
    return node->name;
  if (stem != NULL)
    return stem;

  /* A range may name a part of its layer after the number. */
  masked = node->role == LKS_ROLE_RANGE ? lks_symbol_mask_number (node->name) : NULL;
  stem = lks_strings_add_slice (self->tree->strings, masked != NULL && strstr (masked, "#.") != NULL
                                                         ? lks_slice (masked)
                                                         : lks_layer_get_stem (node->name));
  g_hash_table_insert (self->stems, (gpointer) node->name, (gpointer) stem);
  return stem;
}

static void
fold_layers (Builder *self, LksCallNode *parent)
{
  g_autoptr (GHashTable) counts = NULL;
  g_autofree gpointer *children = NULL;
  gsize n_children;

  LKS_FOR_EACH_POINTER (LksCallNode, child, parent->children)
    fold_layers (self, child);
  if (parent->children->len < MIN_LAYERS)
    return;
  counts = g_hash_table_new (NULL, NULL);
  children = g_ptr_array_steal (parent->children, &n_children);
  for (gsize i = 0; i < n_children; i++)
    {
      const char *stem = get_stem (self, children[i]);

      if (stem != ((LksCallNode *) children[i])->name)
        g_hash_table_insert (
            counts, (gpointer) stem,
            GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, stem)) + 1));
    }
  for (gsize i = 0; i < n_children; i++)
    {
      LksCallNode *child = children[i];
      const char *stem = get_stem (self, child);
      guint n_layers = GPOINTER_TO_UINT (g_hash_table_lookup (counts, stem));

      if (n_layers >= MIN_LAYERS && stem != child->name)
        {
          g_autofree char *name = g_strdup_printf ("%s × %u", stem, n_layers);

          child->parent = ensure_child (self, parent,
                                        (LksCallNode){ .name = name,
                                                       .role = child->role,
                                                       .status = child->status,
                                                       .call = parent->call });
          child->parent->n_layers = n_layers;
          add_figures (child->parent, child);
        }
      g_ptr_array_add (child->parent->children, child);
    }
}

/* Adds the own time of @node, and of all below it, under @root and then under each caller. */
static void
invert (Builder *self, const LksCallNode *node, LksCallNode *root, GHashTable *rows)
{
  LksCallNode own = find_own (node), *row = root;

  for (const LksCallNode *caller = node; caller->parent != NULL && has_time (&own);
       caller = caller->parent)
    {
      LksCallNode like = *caller;

      if (caller->role == LKS_ROLE_MODULE)
        like.name = get_stem (self, caller);
      like.status = node->status != LKS_STATUS_CHANGED ? node->status : LKS_STATUS_SAME;
      add_figures (row = ensure_child (self, row, like), &own);
      if (caller == node)
        g_hash_table_insert (rows, (gpointer) node, row);
    }
  LKS_FOR_EACH_POINTER (LksCallNode, child, node->children)
    invert (self, child, root, rows);
}

static void
turn_over (Builder *self)
{
  LksCallTree *tree = self->tree;
  LksCallNode *top = tree->root;
  g_autoptr (GHashTable) rows = g_hash_table_new (NULL, NULL);

  add_figures (tree->root = node_new (NULL, top), top);
  invert (self, top, tree->root, rows);
  for (guint i = 0; i < self->time->calls->pairs->len; i++)
    tree->nodes[i] = g_hash_table_lookup (rows, tree->nodes[i]);
  node_free (top);
}

static double
get_size (const LksCallTree *self, const LksCallNode *node)
{
  return node->figures[self->options.measure][LKS_BASELINE] +
         node->figures[self->options.measure][LKS_CANDIDATE];
}

static double
weigh (const LksCallTree *self, const LksCallNode *node)
{
  return self->report->time->is_comparable
             ? fabs (lks_call_node_get_change (node, self->options.measure))
             : get_size (self, node);
}

static int
compare_nodes (gconstpointer a, gconstpointer b, gpointer tree)
{
  const LksCallNode *x = *(LksCallNode *const *) a, *y = *(LksCallNode *const *) b;

  if (weigh (tree, x) != weigh (tree, y))
    return LKS_COMPARE (weigh (tree, y), weigh (tree, x));
  return get_size (tree, x) != get_size (tree, y)
             ? LKS_COMPARE (get_size (tree, y), get_size (tree, x))
             : lks_text_compare_naturally (x->name, y->name);
}

/* A change begins in a row unless one row below has most of it, or the row above came or went. */
static gboolean
begins_change (const LksCallTree *self, const LksCallNode *node)
{
  if (node->parent == NULL || lks_call_tree_get_trend (self, node, self->options.measure) == 0)
    return FALSE;
  if (self->options.is_bottom_up)
    return node->depth == 1;
  if (node->parent->status == LKS_STATUS_ADDED || node->parent->status == LKS_STATUS_REMOVED ||
      (node->parent->role == LKS_ROLE_OPERATOR && !node->is_call))
    return FALSE;
  return node->children->len == 0 || node->status == LKS_STATUS_ADDED ||
         node->status == LKS_STATUS_REMOVED ||
         (node->role == LKS_ROLE_OPERATOR &&
          !((LksCallNode *) node->children->pdata[0])->is_call) ||
         2 * weigh (self, node->children->pdata[0]) < weigh (self, node);
}

static void
arrange (LksCallTree *self, LksCallNode *node)
{
  double start = node->start, all = get_size (self, self->root);

  if (!self->report->time->is_comparable)
    node->status = LKS_STATUS_SAME;
  node->width = all > 0 ? get_size (self, node) / all : 0;
  self->depth = MAX (self->depth, node->depth);
  g_ptr_array_sort_with_data (node->children, compare_nodes, self);
  if (begins_change (self, node))
    g_ptr_array_add (self->changes, node);
  LKS_FOR_EACH_POINTER (LksCallNode, child, node->children)
    {
      child->start = start;
      child->depth = node->depth + 1;
      arrange (self, child);
      start += child->width;
    }
}

LksCallTree *
lks_call_tree_new (LksQueryReport *report, LksCallOptions options)
{
  LksCallTree *self = g_atomic_rc_box_new0 (LksCallTree);
  g_autoptr (GHashTable) edges = g_hash_table_new_full (hash_edge, edges_equal, g_free, NULL);
  g_autoptr (GHashTable) stems = g_hash_table_new (NULL, NULL);
  Builder builder = { self, report->time, edges, stems };
  LksCallNode whole = describe_pair (report->time->calls, LKS_ROOT_CALL);

  whole.name = "";
  whole.status = LKS_STATUS_SAME;
  whole.is_call = FALSE;
  LKS_FOR_EACH_SIDE (side)
    whole.figures[LKS_CALL_COUNT][side] = 0;
  *self = (LksCallTree){ .report = lks_query_report_ref (report),
                         .options = options,
                         .strings = lks_strings_new (),
                         .root = node_new (NULL, &whole),
                         .nodes = g_new0 (LksCallNode *, report->time->calls->pairs->len),
                         .changes = g_ptr_array_new () };
  add_figures (self->root, &whole);
  add_calls (&builder, LKS_ROOT_CALL, self->root, FALSE);
  add_kernels (&builder);
  add_rest (self->root);
  if (options.is_bottom_up)
    turn_over (&builder);
  else
    fold_layers (&builder, self->root);
  arrange (self, self->root);
  g_ptr_array_sort_with_data (self->changes, compare_nodes, self);
  return self;
}

LksCallTree *
lks_call_tree_ref (LksCallTree *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
tree_clear (gpointer data)
{
  LksCallTree *self = data;

  node_free (self->root);
  g_free (self->nodes);
  g_ptr_array_unref (self->changes);
  lks_strings_free (self->strings);
  lks_query_report_unref (self->report);
}

void
lks_call_tree_unref (LksCallTree *self)
{
  g_atomic_rc_box_release_full (self, tree_clear);
}

gboolean
lks_call_tree_has_figure (const LksCallTree *self, LksCallFigure figure, LksSide side)
{
  const LksSteps *steps = self->report->time->steps[side];

  return steps != NULL && (figure != LKS_CALL_DEVICE_TIME || steps->has_device);
}

/* Shares of a change that is only noise would be in the thousands of percent. */
gboolean
lks_call_tree_shares_change (const LksCallTree *self)
{
  const LksTimeDiff *time = self->report->time;

  return time->is_comparable &&
         (time->pace == LKS_PACE_SLOWER || time->pace == LKS_PACE_FASTER ||
          lks_call_tree_get_trend (self, self->root, LKS_CALL_STEP_TIME) != 0);
}

/* Of the change in the step, or if there is none to share, of the latest side's step. */
double
lks_call_tree_get_share (const LksCallTree *self, const LksCallNode *node)
{
  LksSide side = self->report->time->steps[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE;

  if (lks_call_tree_shares_change (self))
    return lks_call_node_get_change (node, LKS_CALL_STEP_TIME) /
           lks_call_node_get_change (self->root, LKS_CALL_STEP_TIME);
  return node->figures[LKS_CALL_STEP_TIME][side] / self->root->figures[LKS_CALL_STEP_TIME][side];
}

/* 1 for slower, -1 for faster, and 0 for a slight change or none. */
int
lks_call_tree_get_trend (const LksCallTree *self, const LksCallNode *node, LksCallFigure figure)
{
  double change = lks_call_node_get_change (node, figure);
  const double *all = self->root->figures[figure];

  return self->report->time->is_comparable &&
                 fabs (change) > MAX (NOTABLE_SHARE * node->figures[figure][LKS_BASELINE],
                                      NOTABLE_SHARE_OF_ALL * MAX (all[0], all[1]))
             ? LKS_COMPARE (change, 0)
             : 0;
}

static const LksCallNode *
find_child (const LksCallNode *parent, const char *name)
{
  for (guint i = 0; parent != NULL && i < parent->children->len; i++)
    if (g_strcmp0 (((LksCallNode *) parent->children->pdata[i])->name, name) == 0)
      return parent->children->pdata[i];
  return NULL;
}

/* Its row, or else that of the nearest call around it; or NULL. */
const LksCallNode *
lks_call_tree_find_work (const LksCallTree *self, LksWork work)
{
  LksWork place = lks_work_locate (work, self->report->time);
  const LksCallNode *node = NULL, *kernel;

  for (guint32 call = place.call; call != LKS_NONE && node == NULL;
       call = lks_call_pairs_get (self->report->time->calls, call)->parent)
    node = self->nodes[call];
  kernel = find_child (self->options.is_bottom_up ? self->root : node, place.name);
  return kernel != NULL ? kernel : place.call != LKS_ROOT_CALL ? node : NULL;
}

/* The "file(line)" of a function, or else of the program's own function around the row; or NULL. */
char *
lks_call_tree_find_location (const LksCallTree *self, const LksCallNode *node)
{
  const LksCallPairs *calls = self->report->time->calls;
  guint32 function = lks_call_pairs_find_function (
      calls, node->call, node->role == LKS_ROLE_FUNCTION ? 0 : LKS_MEANS_LIBRARY);
  const char *name, *end;

  /* Bottom-up, any other row is made of calls from many places. */
  if (self->options.is_bottom_up && node->role != LKS_ROLE_FUNCTION)
    return NULL;
  if (function == LKS_NONE)
    function = lks_call_pairs_find_function (calls, node->call, 0);
  if (function == LKS_NONE)
    return NULL;
  name = lks_call_pair_get_latest (lks_call_pairs_get (calls, function))->name;
  end = strstr (name, "): ");
  return end != NULL ? g_strndup (name, end + 1 - name) : NULL;
}

/* A step marker that matches the range of @node in every run, or NULL if it is no such range. */
char *
lks_call_tree_make_marker (const LksCallTree *self, const LksCallNode *node)
{
  const LksCallPair *pair = lks_call_pairs_get (self->report->time->calls, node->call);
  g_autoptr (GString) names = g_string_new (NULL);

  if (!node->is_call || node->role != LKS_ROLE_RANGE ||
      lks_call_is_backward_pass (lks_call_pair_get_latest (pair)))
    return NULL;
  LKS_FOR_EACH_SIDE (side)
    {
      g_autofree char *name =
          pair->sides[side] != NULL ? g_regex_escape_string (pair->sides[side]->name, -1) : NULL;

      if (name == NULL && self->report->time->steps[side] != NULL)
        return NULL;
      if (name != NULL && strcmp (name, names->str) != 0)
        g_string_append_printf (names, "%s%s", names->len > 0 ? "|" : "", name);
    }

  /* A "#" may stand for a counter or an address. */
  g_string_replace (names, "#", "[#0-9a-z]+", 0);
  return g_strdup_printf ("^(%s)$", names->str);
}
