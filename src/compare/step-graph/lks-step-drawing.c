/* SPDX-License-Identifier: MIT */

#include "compare/step-graph/lks-step-drawing.h"

#include "base/lks-symbol.h"
#include "base/lks-text.h"

/* Of a line in a node. The details have it whole. */
#define MAX_LINE_LENGTH 56

typedef struct
{
  LksGraph *graph;
  const LksCallPairs *calls;
  LksSide side;
  guint n_parts;
  GArray *lane_ends;           /* of guint32: the last node of each lane plus 1 */
  GArray *members;             /* the graph's: one for each item so far */
  const LksStepItem *previous; /* of the last node */
} Drawing;

/* A group around the part at hand. It becomes a cluster with its first node on this side. */
typedef struct _Frame Frame;

struct _Frame
{
  Frame *outer;
  const LksPart *part;
  guint id;
  guint32 cluster;
};

static const char *
take (Drawing *self, char *text)
{
  g_autofree char *owned = text;

  return lks_graph_keep (self->graph, owned);
}

/* A module's label starts with the same words as every other's. */
static const char *
name_scope (const Drawing *self, guint32 scope)
{
  const LksCall *call = lks_call_pair_get_latest (lks_call_pairs_get (self->calls, scope));
  const char *colon = call->role == LKS_ROLE_MODULE ? strstr (call->label, ": ") : NULL;

  return colon != NULL ? colon + strlen (": ") : call->label;
}

static void
append_place (const Drawing *self, GString *place, guint32 scope)
{
  if (scope == LKS_ROOT_CALL)
    return;
  append_place (
      self, place,
      lks_call_pairs_find_scope (self->calls, lks_call_pairs_get (self->calls, scope)->parent));
  g_string_append_printf (place, "%s%s", place->len > 0 ? " > " : "", name_scope (self, scope));
}

/* "Layer_0…23 ×24" */
static char *
title_group (const Drawing *self, const LksPart *part)
{
  GString *title = g_string_new (NULL);

  if (part->pair.scope != LKS_NONE)
    {
      const char *first = name_scope (self, part->pair.scope);
      const char *last = name_scope (self, part->last_scope);
      gsize alike = lks_slice_count_common (lks_slice (first), lks_slice (last));
      g_autofree char *shortened = lks_text_shorten (first, MAX_LINE_LENGTH);

      g_string_append (title, shortened);
      while (alike > 0 && g_ascii_isdigit (last[alike - 1]))
        alike--;
      if (strcmp (first, last) != 0)
        g_string_append_printf (title, "…%s", last + alike);
      g_string_append (title, part->is_backward ? " (backward)" : "");
    }
  if (part->repeats > 1)
    g_string_append_printf (title, "%s×%u", title->len > 0 ? " " : "", part->repeats);
  return g_string_free (title, FALSE);
}

static guint32
ensure_cluster (Drawing *self, Frame *frame)
{
  LksCluster cluster = { 0 };

  if (frame == NULL || frame->cluster != LKS_NONE)
    return frame != NULL ? frame->cluster : LKS_NONE;

  cluster.parent = ensure_cluster (self, frame->outer);
  cluster.id = take (self, g_strdup_printf ("group%u", frame->id));
  cluster.text = cluster.signature = take (self, title_group (self, frame->part));
  cluster.function = frame->part->pair.scope != LKS_NONE
                         ? lks_graph_keep (self->graph, name_scope (self, frame->part->pair.scope))
                         : NULL;
  g_array_append_val (self->graph->clusters, cluster);
  return frame->cluster = self->graph->clusters->len - 1;
}

static char *
join_kernels (const LksStepItem *item, char *(*spell) (const char *) )
{
  GString *lines = g_string_new (NULL);

  for (guint i = 0; i < MIN (item->n_kernels, LKS_MAX_NAMED_KERNELS); i++)
    {
      g_autofree char *name = spell (item->kernels[i]);

      g_string_append_printf (lines, "%s%s", i > 0 ? "\n" : "", name);
    }
  if (item->n_kernels > LKS_MAX_NAMED_KERNELS)
    g_string_append_printf (lines, "\n+%u", item->n_kernels - LKS_MAX_NAMED_KERNELS);
  return g_string_free (lines, lines->len == 0);
}

/* Profilers list an empty shape for each input that is no tensor. */
static char *
spell_inputs (const char *inputs)
{
  g_autoptr (GString) text = g_string_new (inputs);

  g_string_replace (text, ",[]", "", 0);
  while (text->len > 1 && text->str[text->len - 1] == ';')
    g_string_truncate (text, text->len - 1);
  return lks_text_shorten (text->str, MAX_LINE_LENGTH);
}

static gboolean
is_named_by_kernel (const Drawing *self, const LksStepItem *item)
{
  return item->op == NULL ||
         (lks_graph_get_trace (self->graph)->is_of_kernels && item->n_kernels > 0);
}

static LksNodeWork
describe (Drawing *self, const LksPart *part, guint repeats)
{
  const LksStepItem *item = part->pair.sides[self->side];
  GString *place = g_string_new (NULL);

  append_place (self, place, part->pair.scope);
  return (LksNodeWork){
    .name = take (self, is_named_by_kernel (self, item) ? lks_symbol_get_gist (item->kernels[0])
                                                        : g_strdup (item->op)),
    .place = take (self, g_string_free (place, FALSE)),
    .inputs = item->shapes != NULL
                  ? take (self, g_strjoin (" ", item->shapes, item->data_type, NULL))
                  : NULL,
    .kernels = take (self, join_kernels (item, lks_text_demangle)),
    .time = part->times[self->side],
    .repeats = repeats,
    .member = self->members->len,
  };
}

/* An operator's kernels are shown only where they are what differs. */
static char *
write_text (const Drawing *self, const LksPart *part, const LksNodeWork *work)
{
  const LksStepItem *item = part->pair.sides[self->side];
  const LksStepItem *other = part->pair.sides[LKS_OTHER_SIDE (self->side)];
  g_autofree char *name = is_named_by_kernel (self, item)
                              ? lks_symbol_get_gist (item->kernels[0])
                              : lks_text_shorten (work->name, MAX_LINE_LENGTH);
  GString *text = g_string_new (name);

  if (part->repeats > 1)
    g_string_append_printf (text, " ×%u", part->repeats);
  if (is_named_by_kernel (self, item) && item->op != NULL && item->name_hash != item->kernel_hash)
    {
      g_autofree char *op = lks_text_shorten (item->op, MAX_LINE_LENGTH);

      g_string_append_printf (text, "\n%s", op);
    }
  if (work->inputs != NULL)
    {
      g_autofree char *inputs = spell_inputs (work->inputs);

      g_string_append_printf (text, "\n%s", inputs);
    }
  if (other != NULL && other->kernel_hash != item->kernel_hash && item->n_kernels > 0 &&
      !lks_step_items_agree (item, other) && !is_named_by_kernel (self, item))
    {
      g_autofree char *kernels = join_kernels (item, lks_symbol_get_gist);

      g_string_append_printf (text, "\n%s", kernels);
    }
  return g_string_free (text, FALSE);
}

static void
add_edge (Drawing *self, guint32 tail, guint32 head, LksEdgeRole role)
{
  LksEdge edge = { .tail = tail, .head = head, .role = role, .position = self->graph->edges->len };

  g_array_append_val (self->graph->edges, edge);
}

/* Unless it is known to wait, work on a side stream also hangs on what was launched just before it.
 */
static void
connect_node (Drawing *self, const LksStepItem *item, guint32 node)
{
  guint32 *end;

  g_array_set_size (self->lane_ends, MAX (self->lane_ends->len, item->lane + 1));
  end = LKS_AT (self->lane_ends, guint32, item->lane);
  if (*end != 0)
    add_edge (self, *end - 1, node, LKS_EDGE_ARROW);
  if (self->previous != NULL && self->previous->lane < item->lane && item->issued != G_MAXINT64 &&
      !item->waits && (self->previous->issued != item->issued || item->n_kernels == 0))
    add_edge (self, node - 1, node, LKS_EDGE_ARROW);
  *end = node + 1;
  self->previous = item;
  ((LksNodeMember *) lks_array_grow (self->members))->node = node;
}

/* Folded repeats share their waits, as they do their nodes. */
static void
add_waits (Drawing *self, GArray *waits)
{
  g_autoptr (GHashTable) drawn = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  LKS_FOR_EACH (LksStepWait, wait, waits)
    {
      guint32 tail = LKS_AT (self->members, LksNodeMember, wait->awaited)->node;
      guint32 head = LKS_AT (self->members, LksNodeMember, wait->waiting)->node;
      guint64 key = lks_hash_mix (tail, head);

      if (g_hash_table_add (drawn, g_memdup2 (&key, sizeof key)))
        add_edge (self, tail, head, LKS_EDGE_WAIT);
    }
}

static void
add_node (Drawing *self, const LksPart *part, Frame *frame, guint repeats)
{
  const LksStepItem *item = part->pair.sides[self->side];
  const LksStepItem *latest = part->pair.sides[LKS_CANDIDATE];
  const LksStepItem *signer = latest != NULL && lks_step_items_agree (item, latest) ? latest : item;
  LksNodeWork work = describe (self, part, repeats);
  guint64 contents = lks_hash_mix (signer->name_hash, signer->kernel_hash + signer->input_hash);
  LksNode node = {
    .id = take (self, g_strdup_printf ("%u", self->n_parts)),
    .signature = take (self, g_strdup_printf ("%" G_GINT64_MODIFIER "x %u", contents, repeats)),
    .kind = item->name_hash,
    .cluster = ensure_cluster (self, frame),
  };

  node.text = node.label = take (self, write_text (self, part, &work));
  g_array_append_val (self->graph->nodes, node);
  g_array_append_val (lks_graph_get_trace (self->graph)->work, work);
  connect_node (self, item, self->graph->nodes->len - 1);
}

/* A box around one thing would only add lines. */
static gboolean
needs_box (const LksPart *group)
{
  return group->pair.scope != LKS_ROOT_CALL && (group->repeats > 1 || group->children->len > 1);
}

static void
add_part (Drawing *self, const LksPart *part, Frame *outer, guint repeats)
{
  Frame frame = { outer, part, ++self->n_parts, LKS_NONE };
  guint first = self->members->len, n_repeated;

  repeats *= part->repeats;
  if (part->children != NULL)
    {
      LKS_FOR_EACH_POINTER (LksPart, child, part->children)
        add_part (self, child, needs_box (part) ? &frame : outer, repeats);
    }
  else if (part->pair.sides[self->side] != NULL)
    add_node (self, part, outer, repeats);

  n_repeated = (self->members->len - first) * (part->repeats - 1);
  for (guint i = 0; i < n_repeated; i++)
    {
      LksNodeMember member = *LKS_AT (self->members, LksNodeMember, first + i);

      g_array_append_val (self->members, member);
    }
}

static void
name_members (Drawing *self, GArray *items)
{
  for (guint i = 0; i < items->len; i++)
    {
      const LksStepItem *item = LKS_AT (items, LksStepItem, i);
      LksNodeMember *member = LKS_AT (self->members, LksNodeMember, i);

      member->call = self->calls->indexes[self->side][item->call];
      if (is_named_by_kernel (self, item) ||
          lks_call_pair_get_latest (lks_call_pairs_get (self->calls, member->call))->role !=
              LKS_ROLE_OPERATOR)
        member->kernel = g_string_chunk_insert_const (self->graph->strings, item->recorded_name);
    }
}

/* @form is the step of @side. */
LksGraph *
lks_step_outline_draw (const LksPart *root,
                       const LksStepForm *form,
                       const LksCallPairs *calls,
                       LksSide side,
                       gboolean of_kernels)
{
  g_autoptr (GArray) lane_ends = lks_array_new (sizeof (guint32));
  LksGraph *graph = lks_graph_new_of_trace ();
  Drawing drawing = { .graph = graph,
                      .calls = calls,
                      .side = side,
                      .lane_ends = lane_ends,
                      .members = lks_graph_get_trace (graph)->members };

  graph->name = g_strdup ("step");
  graph->file = g_strdup ("");
  graph->sequence = g_strdup ("");
  graph->pass = g_strdup ("");
  lks_graph_get_trace (graph)->is_of_kernels = of_kernels;
  add_part (&drawing, root, NULL, 1);
  add_waits (&drawing, form->waits);
  name_members (&drawing, form->items);
  return graph;
}
