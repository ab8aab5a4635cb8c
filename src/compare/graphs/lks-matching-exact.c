/* Finds an isomorphism by colour refinement, pairing two vertices by choice whenever symmetry
 * leaves more than one way. Near linear; it does not backtrack, so on a few highly regular graphs
 * it gives up and the general search takes over.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/graphs/lks-matching.h"

#include <stdlib.h>

typedef struct
{
  guint32 color;
  guint32 vertex;
  guint64 mark;
} Touch;

/* The vertices of one colour form a doubly linked list on each side. */
typedef struct
{
  guint32 heads[LKS_N_SIDES];
  guint32 sizes[LKS_N_SIDES];
} Cell;

typedef struct
{
  LksMatching *matching;
  guint32 *colors, *next, *previous;
  guint64 *marks;
  GArray *cells;
  GArray *recolored; /* vertices whose neighbours have yet to hear of it */
  GArray *touches;
} Partition;

static void
insert (Partition *self, guint32 v, guint32 color)
{
  Cell *cell = LKS_AT (self->cells, Cell, color);
  LksSide side = lks_matching_get_side (self->matching, v);

  self->colors[v] = color;
  self->previous[v] = LKS_NONE;
  self->next[v] = cell->heads[side];
  if (self->next[v] != LKS_NONE)
    self->previous[self->next[v]] = v;
  cell->heads[side] = v;
  cell->sizes[side]++;
}

static void
recolor (Partition *self, guint32 v, guint32 color)
{
  Cell *cell = LKS_AT (self->cells, Cell, self->colors[v]);
  LksSide side = lks_matching_get_side (self->matching, v);

  if (self->previous[v] != LKS_NONE)
    self->next[self->previous[v]] = self->next[v];
  else
    cell->heads[side] = self->next[v];
  if (self->next[v] != LKS_NONE)
    self->previous[self->next[v]] = self->previous[v];
  cell->sizes[side]--;

  insert (self, v, color);
  g_array_append_val (self->recolored, v);
}

static guint32
add_color (Partition *self)
{
  *(Cell *) lks_array_grow (self->cells) = (Cell){ .heads = { LKS_NONE, LKS_NONE } };
  return self->cells->len - 1;
}

static int
compare_touches (const void *a, const void *b)
{
  const Touch *x = a, *y = b;

  return x->color != y->color ? LKS_COMPARE (x->color, y->color) : LKS_COMPARE (x->mark, y->mark);
}

static guint
count_equal (const Touch *touches, guint n_touches)
{
  guint n = 1;

  while (n < n_touches && compare_touches (touches, touches + n) == 0)
    n++;
  return n;
}

/* Gives each mark a colour of its own. If every vertex of the cell is marked, the largest part
 * keeps the old colour. Fails when a part has more vertices on one side than on the other. */
static gboolean
split_cell (Partition *self, const Touch *touches, guint n_touches)
{
  const Cell *cell = LKS_AT (self->cells, Cell, touches->color);
  guint keeper = n_touches, largest = 0;

  for (guint first = 0, n; n_touches == cell->sizes[0] + cell->sizes[1] && first < n_touches;
       first += n)
    {
      n = count_equal (touches + first, n_touches - first);
      if (n > largest)
        {
          largest = n;
          keeper = first;
        }
    }

  for (guint first = 0, n; first < n_touches; first += n)
    {
      guint32 color;

      n = count_equal (touches + first, n_touches - first);
      if (first == keeper)
        continue;

      color = add_color (self);
      for (guint i = first; i < first + n; i++)
        recolor (self, touches[i].vertex, color);
      if (LKS_AT (self->cells, Cell, color)->sizes[LKS_BASELINE] * 2 != n)
        return FALSE;
    }
  return TRUE;
}

static gboolean
split_touched_cells (Partition *self)
{
  Touch *touches = LKS_AT (self->touches, Touch, 0);
  guint n_touches = self->touches->len;

  for (guint i = 0; i < n_touches; i++)
    {
      touches[i].mark = self->marks[touches[i].vertex];
      self->marks[touches[i].vertex] = 0;
    }
  if (n_touches > 0)
    qsort (touches, n_touches, sizeof *touches, compare_touches);

  for (guint first = 0, end = 0; first < n_touches; first = end)
    {
      while (end < n_touches && touches[end].color == touches[first].color)
        end++;
      if (!split_cell (self, touches + first, end - first))
        return FALSE;
    }

  g_array_set_size (self->touches, 0);
  return TRUE;
}

static void
touch (Partition *self, guint32 v, guint64 mark)
{
  if (self->marks[v] == 0)
    {
      Touch first = { self->colors[v], v, 0 };
      g_array_append_val (self->touches, first);
    }
  self->marks[v] += mark | 1;
}

static gboolean
refine (Partition *self)
{
  do
    {
      LKS_FOR_EACH (guint32, v, self->recolored)
        LKS_FOR_EACH_ARC (arc, self->matching, *v)
          touch (self, arc->to, lks_hash_mix (arc->label, self->colors[*v]));
      g_array_set_size (self->recolored, 0);
      if (!split_touched_cells (self))
        return FALSE;
    }
  while (self->recolored->len > 0);
  return TRUE;
}

/* Refinement alone cannot tell two rings of three from one of six. */
static guint32 *
measure_components (const LksMatching *matching)
{
  guint32 size = lks_matching_get_size (matching);
  guint32 *sizes = lks_indexes_new (size);
  g_autofree guint32 *queue = lks_indexes_new (size);

  for (guint32 start = 0; start < size; start++)
    {
      guint32 n = 0;

      if (sizes[start] != LKS_NONE)
        continue;

      sizes[start] = 0;
      queue[n++] = start;
      for (guint32 i = 0; i < n; i++)
        LKS_FOR_EACH_ARC (arc, matching, queue[i])
          if (sizes[arc->to] == LKS_NONE && arc->weight > 1)
            {
              sizes[arc->to] = 0;
              queue[n++] = arc->to;
            }
      for (guint32 i = 0; i < n; i++)
        sizes[queue[i]] = n;
    }
  return sizes;
}

static gboolean
search (Partition *self)
{
  LksMatching *matching = self->matching;
  g_autofree guint32 *component_sizes = measure_components (matching);

  add_color (self);
  for (guint32 v = lks_matching_get_size (matching); v-- > 0;)
    {
      guint64 mark =
          lks_hash_mix (matching->signatures[v] + matching->fingerprints[v], component_sizes[v]);

      insert (self, v, 0);
      LKS_FOR_EACH_ARC (arc, matching, v)
        mark += lks_hash_mix (arc->label, matching->signatures[arc->to]);
      touch (self, v, mark);
    }
  if (!refine (self))
    return FALSE;

  for (guint32 a = 0; a < matching->first[LKS_CANDIDATE]; a++)
    {
      const Cell *cell = LKS_AT (self->cells, Cell, self->colors[a]);
      guint32 twin = matching->same_id[a];
      guint32 b = twin != LKS_NONE && self->colors[twin] == self->colors[a]
                      ? twin
                      : cell->heads[LKS_CANDIDATE];
      guint32 color;

      if (cell->sizes[LKS_BASELINE] == 1)
        continue;

      color = add_color (self);
      recolor (self, a, color);
      recolor (self, b, color);
      if (!refine (self))
        return FALSE;
    }

  for (guint32 a = 0; a < matching->first[LKS_CANDIDATE]; a++)
    lks_matching_pair (matching, a,
                       LKS_AT (self->cells, Cell, self->colors[a])->heads[LKS_CANDIDATE],
                       LKS_PAIRED_BY_ISOMORPHISM);
  return TRUE;
}

/* Pairs every vertex, or none. */
gboolean
lks_matching_find_isomorphism (LksMatching *self)
{
  guint32 size = lks_matching_get_size (self);
  guint32 half = self->first[LKS_CANDIDATE];
  g_autofree guint32 *colors = lks_indexes_new (size);
  g_autofree guint32 *next = lks_indexes_new (size);
  g_autofree guint32 *previous = lks_indexes_new (size);
  g_autofree guint64 *marks = g_new0 (guint64, size + 1);
  g_autoptr (GArray) cells = lks_array_new (sizeof (Cell));
  g_autoptr (GArray) recolored = lks_array_new (sizeof (guint32));
  g_autoptr (GArray) touches = lks_array_new (sizeof (Touch));
  Partition partition = { self, colors, next, previous, marks, cells, recolored, touches };

  return half * 2 == size && self->first_arc[half] * 2 == self->first_arc[size] &&
         (size == 0 || search (&partition));
}
