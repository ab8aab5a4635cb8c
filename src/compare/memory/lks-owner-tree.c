/* SPDX-License-Identifier: MIT */

#include "compare/memory/lks-owner-tree.h"

#include "base/lks-number.h"

/* The lines of one function that allocate on each side. */
typedef struct
{
  GArray *lines[LKS_N_SIDES]; /* of guint32 */
} Function;

static void
function_free (gpointer data)
{
  LKS_FOR_EACH_SIDE (side)
    g_array_unref (((Function *) data)->lines[side]);
  g_free (data);
}

static char *
name_function (const LksFrame *frame)
{
  return g_strjoin (":", frame->name, frame->file, NULL);
}

static void
collect_lines (GHashTable *functions, const LksMemory *memory, LksSide side)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH (LksBlock, block, memory->blocks)
    for (const LksFrame *frame = block->stack;
         frame != NULL && g_hash_table_add (seen, (gpointer) frame); frame = frame->caller)
      {
        g_autofree char *name = name_function (frame);
        Function *function = g_hash_table_lookup (functions, name);

        if (function == NULL)
          {
            function = g_new (Function, 1);
            *function = (Function){ { lks_array_new (sizeof (guint32)),
                                      lks_array_new (sizeof (guint32)) } };
            g_hash_table_insert (functions, g_steal_pointer (&name), function);
          }
        g_array_append_val (function->lines[side], frame->line);
      }
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* Each once, in order. */
static GArray *
list_lone_lines (const Function *function, LksSide side)
{
  GArray *lone = lks_array_new (sizeof (guint32));

  LKS_FOR_EACH (guint32, line, function->lines[side])
    if ((lone->len == 0 || *LKS_AT (lone, guint32, lone->len - 1) != *line) &&
        !g_array_binary_search (function->lines[LKS_OTHER_SIDE (side)], line, compare_lines, NULL))
      g_array_append_val (lone, *line);
  return lone;
}

/* An edit further up in a file moves the lines below it. So where each side of a function has as
 * many lines that the other lacks, they are taken to be the same, in order. */
static void
pair_lines (gpointer name, gpointer data, gpointer moved_lines)
{
  Function *function = data;
  g_autoptr (GArray) before = NULL;
  g_autoptr (GArray) after = NULL;

  LKS_FOR_EACH_SIDE (side)
    g_array_sort (function->lines[side], compare_lines);
  before = list_lone_lines (function, LKS_BASELINE);
  after = list_lone_lines (function, LKS_CANDIDATE);
  for (guint i = 0; before->len == after->len && i < after->len; i++)
    g_hash_table_insert (moved_lines,
                         g_strdup_printf ("%s:%u", (char *) name, *LKS_AT (after, guint32, i)),
                         g_strdup_printf ("%s:%u", (char *) name, *LKS_AT (before, guint32, i)));
}

LksOwnerPairing
lks_owner_pairing_begin (const LksMemory *baseline, const LksMemory *candidate)
{
  g_autoptr (GHashTable) functions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, function_free);
  LksOwnerPairing self = { { baseline, candidate },
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  LKS_FOR_EACH_SIDE (side)
    if (baseline != NULL && candidate != NULL && baseline != candidate)
      collect_lines (functions, self.sides[side], side);
  g_hash_table_foreach (functions, pair_lines, self.moved_lines);
  return self;
}

void
lks_owner_pairing_clear (LksOwnerPairing *self)
{
  g_clear_pointer (&self->moved_lines, g_hash_table_unref);
}

typedef struct
{
  const LksOwnerPairing *pairing;
  GHashTable *owners; /* by parent and frame */
  LksSide side;
  const LksHolding *holding;
} Builder;

static LksOwner *
owner_new (LksOwner *parent)
{
  LksOwner *self = g_new0 (LksOwner, 1);

  self->parent = parent;
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_owner_free);
  if (parent != NULL)
    g_ptr_array_add (parent->children, self);
  return self;
}

void
lks_owner_free (LksOwner *self)
{
  g_ptr_array_unref (self->children);
  g_free (self);
}

static LksOwner *
add_holding (Builder *self, LksOwner *owner)
{
  owner->bytes[self->side] += self->holding->bytes;
  owner->n_blocks[self->side] += self->holding->n_blocks;
  return owner;
}

static LksOwner *
descend (Builder *self, LksOwner *parent, const LksFrame *frame)
{
  g_autofree char *function = name_function (frame);
  g_autofree char *line = g_strdup_printf ("%s:%u", function, frame->line);
  const char *moved =
      self->side == LKS_CANDIDATE ? g_hash_table_lookup (self->pairing->moved_lines, line) : NULL;
  g_autofree char *key = g_strdup_printf ("%p %s", (void *) parent, moved != NULL ? moved : line);
  LksOwner *owner = g_hash_table_lookup (self->owners, key);

  if (owner == NULL)
    g_hash_table_insert (self->owners, g_steal_pointer (&key), owner = owner_new (parent));
  owner->frames[self->side] = frame;
  return add_holding (self, owner);
}

/* Through the frames of @stack that are inside @outer, which may be NULL. */
static void
follow_calls (Builder *self, LksOwner *owner, const LksFrame *outer, const LksFrame *stack)
{
  g_autoptr (GPtrArray) frames = g_ptr_array_new ();

  for (; stack != outer; stack = stack->caller)
    g_ptr_array_add (frames, (gpointer) stack);
  for (guint i = frames->len; i-- > 0;)
    owner = descend (self, owner, frames->pdata[i]);
}

static void
place (Builder *self, LksOwner *root, LksOwnerGrouping grouping)
{
  const LksFrame *stack = self->holding->stack, *owner = lks_frame_find_owner (stack);

  add_holding (self, root);
  if (grouping == LKS_OWNERS_BY_CALLS)
    follow_calls (self, root, NULL, stack);
  else if (grouping == LKS_OWNERS_BY_OWNER && owner != stack)
    follow_calls (self, descend (self, root, owner), owner, stack);
  else
    for (; stack != NULL; stack = stack->caller)
      root = descend (self, root, stack);
}

/* NAN unless both sides are known. */
double
lks_owner_get_change (const LksOwner *self)
{
  return lks_to_real (self->bytes[LKS_CANDIDATE]) - lks_to_real (self->bytes[LKS_BASELINE]);
}

LksStatus
lks_owner_get_status (const LksOwner *self)
{
  if (!(fabs (lks_owner_get_change (self)) > 0))
    return LKS_STATUS_SAME;
  return self->bytes[LKS_BASELINE] == 0    ? LKS_STATUS_ADDED
         : self->bytes[LKS_CANDIDATE] == 0 ? LKS_STATUS_REMOVED
                                           : LKS_STATUS_CHANGED;
}

static int
compare_owners (gconstpointer a, gconstpointer b)
{
  const LksOwner *x = *(LksOwner *const *) a, *y = *(LksOwner *const *) b;
  int order = LKS_COMPARE (fabs (lks_owner_get_change (y)), fabs (lks_owner_get_change (x)));

  if (order == 0)
    order = LKS_COMPARE (MAX (y->bytes[0], y->bytes[1]), MAX (x->bytes[0], x->bytes[1]));
  return order != 0 ? order : strcmp (lks_owner_get_frame (x)->name, lks_owner_get_frame (y)->name);
}

static void
finish (LksOwner *self, const gboolean is_known[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    self->bytes[side] = is_known[side] ? self->bytes[side] : LKS_UNKNOWN;
  self->holds_change = lks_owner_get_status (self) != LKS_STATUS_SAME;
  LKS_FOR_EACH_POINTER (LksOwner, child, self->children)
    {
      finish (child, is_known);
      self->holds_change |= child->holds_change;
    }
  g_ptr_array_sort (self->children, compare_owners);
}

/* Returns the root. A side whose time is unknown is left unknown. */
LksOwner *
lks_owner_tree_new (const LksOwnerPairing *pairing,
                    const gint64 times[LKS_N_SIDES],
                    LksOwnerGrouping grouping)
{
  g_autoptr (GHashTable) owners = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  LksOwner *root = owner_new (NULL);
  gboolean is_known[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      g_autoptr (GArray) holdings =
          pairing->sides[side] != NULL && times[side] != LKS_UNKNOWN
              ? lks_memory_list_holdings (pairing->sides[side], times[side])
              : NULL;

      is_known[side] = holdings != NULL;
      for (guint i = 0; holdings != NULL && i < holdings->len; i++)
        place (&(Builder){ pairing, owners, side, LKS_AT (holdings, LksHolding, i) }, root,
               grouping);
    }
  finish (root, is_known);
  return root;
}
