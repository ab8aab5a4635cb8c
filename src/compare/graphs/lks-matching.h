/* Two graphs as one array of vertices, and a pairing between its halves.
 *
 * Clusters are vertices too, joined to what they contain, so that one search pairs everything.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-graph.h"

/* Neighbourhoods are hashed at depths 0 to 8. */
#define LKS_N_DEPTHS 9

typedef enum
{
  LKS_PAIRED_NOT,
  LKS_PAIRED_BY_ISOMORPHISM,
  LKS_PAIRED_BY_UNIQUE_SURROUNDINGS,
  LKS_PAIRED_BY_NEIGHBOURS,
  LKS_PAIRED_BY_ID,
  LKS_PAIRED_BY_LABEL,
  LKS_PAIRED_BY_KIND,
} LksPairReason;

/* One end of an edge. The label includes the direction. */
typedef struct
{
  guint32 to;
  guint32 label : 28;
  guint32 weight : 4;
} LksArc;

/* The weight of an arrow. Lying in the same cluster says much less. */
#define LKS_ARC_WEIGHT 4

typedef struct
{
  const LksGraph *graphs[LKS_N_SIDES];
  guint32 first[LKS_N_SIDES + 1]; /* each side's nodes, then its clusters */
  guint32 *first_arc;
  LksArc *arcs; /* of each vertex, ordered by target and label */
  guint64 *signatures;
  guint64 *kinds;
  guint64 *fingerprints; /* these two are of the names that it mentions, or 0 */
  guint64 *spellings;
  guint32 *same_id; /* the vertex with this id on the other side */
  guint32 (*surroundings)[LKS_N_DEPTHS];

  guint32 *partners;
  guint8 *reasons;
} LksMatching;

/* The weight of a pair's arcs to paired vertices that do and do not correspond. */
typedef struct
{
  int agreement;
  int conflict;
} LksEvidence;

LksMatching *lks_matching_new (const LksGraph *baseline, const LksGraph *candidate);
void lks_matching_free (LksMatching *self);
void lks_matching_solve (LksMatching *self, GCancellable *cancellable);

void lks_matching_pair (LksMatching *self, guint32 a, guint32 b, LksPairReason reason);
void lks_matching_unpair (LksMatching *self, guint32 vertex);
gboolean lks_matching_has_arc (const LksMatching *self, guint32 from, guint32 to, guint32 label);
LksEvidence lks_matching_weigh (const LksMatching *self, guint32 a, guint32 b);
gboolean
lks_matching_may_pair (const LksMatching *self, guint32 a, guint32 b, LksEvidence evidence);
int lks_matching_score (const LksMatching *matching, guint32 a, guint32 b, LksEvidence evidence);
gboolean lks_matching_find_isomorphism (LksMatching *self);
void lks_matching_grow (LksMatching *self, GCancellable *cancellable);
void lks_matching_grow_from (LksMatching *self, GArray *border, guint32 attempt);
void lks_matching_pair_leftovers (LksMatching *self);
void lks_matching_repair (LksMatching *self, GCancellable *cancellable);
void lks_matching_regrow (LksMatching *self, GCancellable *cancellable);

static inline guint32
lks_matching_get_size (const LksMatching *self)
{
  return self->first[LKS_N_SIDES];
}

static inline LksSide
lks_matching_get_side (const LksMatching *self, guint32 vertex)
{
  return vertex < self->first[LKS_CANDIDATE] ? LKS_BASELINE : LKS_CANDIDATE;
}

static inline guint32
lks_matching_get_degree (const LksMatching *self, guint32 vertex)
{
  return self->first_arc[vertex + 1] - self->first_arc[vertex];
}

#define LKS_FOR_EACH_ARC(arc, matching, vertex)                                                    \
  for (const LksArc *arc = (matching)->arcs + (matching)->first_arc[vertex];                       \
       arc < (matching)->arcs + (matching)->first_arc[(vertex) + 1]; arc++)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMatching, lks_matching_free)
