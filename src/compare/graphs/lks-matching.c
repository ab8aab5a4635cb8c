/* SPDX-License-Identifier: MIT */

#include "compare/graphs/lks-matching.h"

#include "compare/graphs/lks-renaming.h"
#include "model/lks-graph-trace.h"

#include <stdlib.h>

/* A hub is weighed by a sample of its arcs, or it would be weighed in full for each of them. */
#define MAX_WEIGHED_ARCS 64

#define CLUSTER_MARK 0x636c7573U

typedef void (*LinkFunc) (LksMatching *self, guint32 from, LksArc arc);

static void
count_arc (LksMatching *self, guint32 from, LksArc arc)
{
  self->first_arc[from]++;
}

static void
place_arc (LksMatching *self, guint32 from, LksArc arc)
{
  self->arcs[--self->first_arc[from]] = arc;
}

static void
link_both_ways (LksMatching *self,
                LinkFunc link,
                guint32 tail,
                guint32 head,
                guint64 label,
                guint weight,
                gboolean is_directed)
{
  link (self, tail, (LksArc){ head, lks_hash_mix (label, 1) >> 36, weight });
  link (self, head, (LksArc){ tail, lks_hash_mix (label, is_directed ? 2 : 1) >> 36, weight });
}

static void
link_side (LksMatching *self, LksSide side, LinkFunc link)
{
  const LksGraph *graph = self->graphs[side];
  guint32 nodes = self->first[side];
  guint32 clusters = nodes + graph->nodes->len;

  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    if (edge->role != LKS_EDGE_LAYOUT)
      link_both_ways (self, link, nodes + edge->tail, nodes + edge->head,
                      lks_hash_mix (edge->signature, edge->role),
                      edge->role == LKS_EDGE_ORDER ? LKS_ARC_WEIGHT / 2 : LKS_ARC_WEIGHT,
                      graph->is_directed);

  for (guint32 i = 0; i < graph->nodes->len + graph->clusters->len; i++)
    {
      guint32 parent = i < graph->nodes->len
                           ? LKS_AT (graph->nodes, LksNode, i)->cluster
                           : LKS_AT (graph->clusters, LksCluster, i - graph->nodes->len)->parent;

      if (parent != LKS_NONE)
        link_both_ways (self, link, clusters + parent, nodes + i, CLUSTER_MARK, 1, TRUE);
    }
}

static int
compare_arcs (const void *a, const void *b)
{
  const LksArc *x = a, *y = b;

  return x->to != y->to ? LKS_COMPARE (x->to, y->to) : LKS_COMPARE (x->label, y->label);
}

static void
build_arcs (LksMatching *self)
{
  guint32 size = lks_matching_get_size (self);

  self->first_arc = g_new0 (guint32, size + 1);
  LKS_FOR_EACH_SIDE (side)
    link_side (self, side, count_arc);
  for (guint32 v = 1; v <= size; v++)
    self->first_arc[v] += self->first_arc[v - 1];

  self->arcs = g_new (LksArc, self->first_arc[size] + 1);
  LKS_FOR_EACH_SIDE (side)
    link_side (self, side, place_arc);
  for (guint32 v = 0; v < size; v++)
    qsort (self->arcs + self->first_arc[v], lks_matching_get_degree (self, v), sizeof (LksArc),
           compare_arcs);
}

static guint
count_inputs (const LksGraph *graph)
{
  guint count = 0;

  LKS_FOR_EACH (LksNode, node, graph->nodes)
    count += node->input != 0;
  return count;
}

static void
describe_side (LksMatching *self, LksSide side)
{
  /* An input that comes or goes shifts all those after it, which changes none of them. */
  gboolean places_count = count_inputs (self->graphs[0]) == count_inputs (self->graphs[1]);
  guint32 v = self->first[side];

  lks_renaming_fingerprint (self->graphs[side], self->fingerprints + v, self->spellings + v);
  LKS_FOR_EACH (LksNode, node, self->graphs[side]->nodes)
    {
      self->signatures[v] = lks_hash_text (node->signature) + (places_count ? node->input : 0);
      self->kinds[v++] = node->kind;
    }
  LKS_FOR_EACH (LksCluster, cluster, self->graphs[side]->clusters)
    {
      self->signatures[v] = lks_hash_mix (CLUSTER_MARK, lks_hash_text (cluster->signature));
      self->kinds[v++] = CLUSTER_MARK;
    }
}

LksMatching *
lks_matching_new (const LksGraph *baseline, const LksGraph *candidate)
{
  LksMatching *self = g_new0 (LksMatching, 1);
  guint32 size;

  self->graphs[LKS_BASELINE] = baseline;
  self->graphs[LKS_CANDIDATE] = candidate;
  LKS_FOR_EACH_SIDE (side)
    self->first[side + 1] =
        self->first[side] + self->graphs[side]->nodes->len + self->graphs[side]->clusters->len;

  size = lks_matching_get_size (self);
  self->signatures = g_new (guint64, size + 1);
  self->kinds = g_new (guint64, size + 1);
  self->fingerprints = g_new0 (guint64, size + 1);
  self->spellings = g_new0 (guint64, size + 1);
  self->partners = lks_indexes_new (size);
  self->same_id = lks_indexes_new (size);
  self->reasons = g_new0 (guint8, size + 1);
  LKS_FOR_EACH_SIDE (side)
    describe_side (self, side);
  build_arcs (self);
  return self;
}

void
lks_matching_free (LksMatching *self)
{
  g_free (self->first_arc);
  g_free (self->arcs);
  g_free (self->signatures);
  g_free (self->kinds);
  g_free (self->fingerprints);
  g_free (self->spellings);
  g_free (self->same_id);
  g_free (self->surroundings);
  g_free (self->partners);
  g_free (self->reasons);
  g_free (self);
}

void
lks_matching_pair (LksMatching *self, guint32 a, guint32 b, LksPairReason reason)
{
  self->partners[a] = b;
  self->partners[b] = a;
  self->reasons[a] = self->reasons[b] = reason;
}

void
lks_matching_unpair (LksMatching *self, guint32 vertex)
{
  guint32 partner = self->partners[vertex];

  if (partner == LKS_NONE)
    return;
  self->partners[vertex] = self->partners[partner] = LKS_NONE;
  self->reasons[vertex] = self->reasons[partner] = LKS_PAIRED_NOT;
}

gboolean
lks_matching_has_arc (const LksMatching *self, guint32 from, guint32 to, guint32 label)
{
  LksArc arc = { to, label, 0 };

  return bsearch (&arc, self->arcs + self->first_arc[from], lks_matching_get_degree (self, from),
                  sizeof arc, compare_arcs) != NULL;
}

static void
weigh_arcs (const LksMatching *self, guint32 from, guint32 other, LksEvidence *evidence)
{
  const LksArc *arcs = self->arcs + self->first_arc[from];
  guint32 degree = lks_matching_get_degree (self, from);

  for (guint32 i = 0; i < degree; i += 1 + degree / MAX_WEIGHED_ARCS)
    {
      guint32 image = arcs[i].to == from ? other : self->partners[arcs[i].to];

      if (image == LKS_NONE)
        continue;
      if (lks_matching_has_arc (self, other, image, arcs[i].label))
        evidence->agreement += arcs[i].weight;
      else
        evidence->conflict += arcs[i].weight;
    }
}

LksEvidence
lks_matching_weigh (const LksMatching *self, guint32 a, guint32 b)
{
  LksEvidence evidence = { 0, 0 };

  weigh_arcs (self, a, b, &evidence);
  weigh_arcs (self, b, a, &evidence);
  evidence.agreement /= 2;
  return evidence;
}

/* The less alike two vertices are, the more their places have to agree. */
gboolean
lks_matching_may_pair (const LksMatching *self, guint32 a, guint32 b, LksEvidence evidence)
{
  if (self->signatures[a] == self->signatures[b])
    return TRUE;
  if (self->kinds[a] == CLUSTER_MARK || self->kinds[b] == CLUSTER_MARK)
    return self->kinds[a] == self->kinds[b] && evidence.agreement > 0;
  if (self->kinds[a] == self->kinds[b])
    return evidence.agreement >= LKS_ARC_WEIGHT && evidence.conflict <= 4 * evidence.agreement;
  if (self->graphs[LKS_BASELINE]->edges_are_operands &&
      lks_matching_get_degree (self, a) != lks_matching_get_degree (self, b))
    return FALSE;
  return evidence.agreement >= LKS_ARC_WEIGHT && evidence.conflict == 0 &&
         lks_matching_get_degree (self, a) <=
             lks_matching_get_degree (self, b) + 1 + evidence.agreement / LKS_ARC_WEIGHT &&
         lks_matching_get_degree (self, b) <=
             lks_matching_get_degree (self, a) + 1 + evidence.agreement / LKS_ARC_WEIGHT;
}

static void
hash_surroundings (LksMatching *self)
{
  guint32 size = lks_matching_get_size (self);

  self->surroundings = g_malloc_n (size + 1, sizeof *self->surroundings);
  for (guint32 v = 0; v < size; v++)
    self->surroundings[v][0] = self->signatures[v] >> 32 ^ self->signatures[v];

  for (int depth = 1; depth < LKS_N_DEPTHS; depth++)
    for (guint32 v = 0; v < size; v++)
      {
        guint64 sum = 0;

        /* A change anywhere in a cluster must not colour all of it. */
        LKS_FOR_EACH_ARC (arc, self, v)
          sum += lks_hash_mix (arc->label,
                               self->surroundings[arc->to][arc->weight > 1 ? depth - 1 : 0]);
        self->surroundings[v][depth] = lks_hash_mix (self->surroundings[v][depth - 1], sum);
      }
}

static void
link_ids (LksMatching *self)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 v = self->first[LKS_CANDIDATE];

  for (guint32 i = 0; i < self->graphs[LKS_BASELINE]->nodes->len; i++)
    g_hash_table_insert (by_id,
                         (gpointer) LKS_AT (self->graphs[LKS_BASELINE]->nodes, LksNode, i)->id,
                         GUINT_TO_POINTER (i + 1));

  LKS_FOR_EACH (LksNode, node, self->graphs[LKS_CANDIDATE]->nodes)
    {
      self->same_id[v] = GPOINTER_TO_UINT (g_hash_table_lookup (by_id, node->id)) - 1;
      if (self->same_id[v] != LKS_NONE)
        self->same_id[self->same_id[v]] = v;
      v++;
    }
}

/* What it would take to turn one graph into the other under the present pairing. */
static gint64
measure_cost (const LksMatching *self)
{
  gint64 cost = 0;

  for (guint32 v = 0; v < lks_matching_get_size (self); v++)
    {
      guint32 partner = self->partners[v];

      if (partner == LKS_NONE)
        cost += 4 * (gint64) LKS_ARC_WEIGHT;
      else
        cost += (self->signatures[v] != self->signatures[partner] ? 2 * LKS_ARC_WEIGHT : 0) -
                lks_matching_weigh (self, v, partner).agreement;
    }
  return cost;
}

/* Pairs equal ids where label and neighbours bear them out, if they do so for most of the graph. */
static gboolean
seed_with_ids (LksMatching *self)
{
  guint32 n_baseline = self->first[LKS_CANDIDATE], n_kept = 0;
  g_autofree gboolean *doubted = g_new0 (gboolean, n_baseline + 1);

  for (guint32 a = 0; a < n_baseline; a++)
    if (self->same_id[a] != LKS_NONE && self->signatures[a] == self->signatures[self->same_id[a]])
      lks_matching_pair (self, a, self->same_id[a], LKS_PAIRED_BY_ID);

  for (guint32 a = 0; a < n_baseline; a++)
    if (self->partners[a] != LKS_NONE)
      {
        LksEvidence evidence = lks_matching_weigh (self, a, self->partners[a]);

        doubted[a] = evidence.conflict > evidence.agreement;
        n_kept += !doubted[a] && evidence.agreement >= LKS_ARC_WEIGHT;
      }

  for (guint32 a = 0; a < n_baseline; a++)
    if (doubted[a])
      lks_matching_unpair (self, a);
  return n_kept * 3 > MIN (n_baseline, lks_matching_get_size (self) - n_baseline);
}

static void
forget_pairs (LksMatching *self)
{
  for (guint32 v = 0; v < self->first[LKS_CANDIDATE]; v++)
    lks_matching_unpair (self, v);
}

static gint64
complete (LksMatching *self, GCancellable *cancellable)
{
  lks_matching_grow (self, cancellable);
  lks_matching_repair (self, cancellable);
  lks_matching_regrow (self, cancellable);
  lks_matching_pair_leftovers (self);
  return measure_cost (self);
}

/* Graphs of steps were aligned in order to be folded, and their ids say how. */
static void
pair_by_ids (LksMatching *self)
{
  const LksGraph *before = self->graphs[LKS_BASELINE], *after = self->graphs[LKS_CANDIDATE];
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 v = before->nodes->len;

  for (guint32 a = 0; a < before->nodes->len; a++)
    if (self->same_id[a] != LKS_NONE)
      lks_matching_pair (self, a, self->same_id[a], LKS_PAIRED_BY_ID);

  LKS_FOR_EACH (LksCluster, cluster, before->clusters)
    g_hash_table_insert (by_id, (gpointer) cluster->id, GUINT_TO_POINTER (++v));
  v = self->first[LKS_CANDIDATE] + after->nodes->len;
  LKS_FOR_EACH (LksCluster, cluster, after->clusters)
    {
      guint32 a = GPOINTER_TO_UINT (g_hash_table_lookup (by_id, cluster->id)) - 1;

      if (a != LKS_NONE)
        lks_matching_pair (self, a, v, LKS_PAIRED_BY_ID);
      v++;
    }
}

/* Ids are evidence but never proof: a pairing that starts from them is kept only if it explains
 * the graphs at least as well as one found from structure alone. */
void
lks_matching_solve (LksMatching *self, GCancellable *cancellable)
{
  gsize size = lks_matching_get_size (self);
  g_autofree guint32 *partners = NULL;
  g_autofree guint8 *reasons = NULL;
  gint64 structural_cost;

  link_ids (self);
  if (lks_graph_get_trace (self->graphs[LKS_BASELINE]) != NULL)
    {
      pair_by_ids (self);
      return;
    }
  if (lks_matching_find_isomorphism (self))
    return;

  hash_surroundings (self);
  structural_cost = complete (self, cancellable);
  partners = g_memdup2 (self->partners, (size + 1) * sizeof *partners);
  reasons = g_memdup2 (self->reasons, size + 1);

  forget_pairs (self);
  if (seed_with_ids (self) && complete (self, cancellable) <= structural_cost)
    return;

  memcpy (self->partners, partners, size * sizeof *partners);
  memcpy (self->reasons, reasons, size);
}
