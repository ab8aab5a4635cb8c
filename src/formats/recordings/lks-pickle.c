/* SPDX-License-Identifier: MIT */

#include "formats/recordings/lks-pickle.h"

#include "base/lks-buffer.h"
#include "base/lks-limits.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A memory snapshot takes about 170 bytes and 4 values for each entry, so these allow ten million
 * entries. */
#define MAX_SIZE (2048 * LKS_MIB)
#define MAX_VALUES 50000000
#define MAX_REFERENCES 500000000

/* Records have a dozen keys. Without a limit, one huge record that is shared would take for ever.
 */
#define MAX_SEARCHED_KEYS 64

/* Writers number what they share in order, from 0 or 1. */
#define MAX_MEMO_GAP 1

#define N_KNOWN_LISTS 16384

/* A value with this bit is a small number. Any other is the index of a node. */
#define SMALL_INTEGER 0x80000000U

typedef enum
{
  KIND_NULL,
  KIND_BOOLEAN,
  KIND_INTEGER,
  KIND_REAL,
  KIND_TEXT,
  KIND_LIST,
  KIND_MAP, /* its items are key, value, key… */
} Kind;

/* A stretch of the pickle's items or texts. */
typedef struct
{
  guint32 first;
  guint32 length;
} Range;

typedef struct
{
  Kind kind;
  guint32 capacity; /* of a container; if more than its length, the range is its own */

  union
  {
    Range range;
    gint64 integer;
    double real;
  };
} Node;

/* A GArray would take a call for each of a hundred million pushes. */
typedef struct
{
  guint32 *data;
  guint32 length;
  guint32 capacity;
} Numbers;

struct _LksPickle
{
  GArray *nodes;
  Numbers items;
  GString *texts;
  LksPickled root;
};

typedef struct
{
  LksPickle *pickle;
  LksBuffer buffer;
  gsize offset;
  Numbers stack;
  Numbers marks;
  Numbers memo;
  Range *known_lists; /* by hash: a snapshot repeats each call stack thousands of times */
  const char *fault;
} Machine;

enum
{
  OP_MARK = '(',
  OP_EMPTY_TUPLE = ')',
  OP_STOP = '.',
  OP_BINBYTES = 'B',
  OP_SHORT_BINBYTES = 'C',
  OP_BINFLOAT = 'G',
  OP_BININT = 'J',
  OP_BININT1 = 'K',
  OP_BININT2 = 'M',
  OP_NONE = 'N',
  OP_BINSTRING = 'T',
  OP_SHORT_BINSTRING = 'U',
  OP_BINUNICODE = 'X',
  OP_EMPTY_LIST = ']',
  OP_APPEND = 'a',
  OP_APPENDS = 'e',
  OP_BINGET = 'h',
  OP_LONG_BINGET = 'j',
  OP_BINPUT = 'q',
  OP_LONG_BINPUT = 'r',
  OP_SETITEM = 's',
  OP_TUPLE = 't',
  OP_SETITEMS = 'u',
  OP_EMPTY_DICT = '}',
  OP_PROTO = 0x80,
  OP_TUPLE1 = 0x85,
  OP_TUPLE2,
  OP_TUPLE3,
  OP_NEWTRUE,
  OP_NEWFALSE,
  OP_LONG1,
  OP_SHORT_BINUNICODE = 0x8c,
  OP_EMPTY_SET = 0x8f,
  OP_ADDITEMS,
  OP_FROZENSET,
  OP_MEMOIZE = 0x94,
  OP_FRAME,
};

static const Node *
get_node (const LksPickle *self, LksPickled value)
{
  return LKS_AT (self->nodes, Node, value & SMALL_INTEGER ? LKS_PICKLED_NOTHING : value);
}

static void
fail (Machine *self, const char *fault)
{
  self->fault = self->fault != NULL ? self->fault : fault;
}

static inline gboolean
require (Machine *self, gboolean condition)
{
  if (G_UNLIKELY (!condition))
    fail (self, _ ("The pickle is damaged"));
  return condition && self->fault == NULL;
}

static gboolean
reserve (Machine *self, Numbers *numbers, gsize n_more, gsize limit)
{
  gsize length = numbers->length + n_more;

  if (length > limit)
    fail (self, limit == MAX_VALUES
                    ? _ ("Over the limit on values in one pickle (50,000,000)")
                    : _ ("Over the limit on references in one pickle (500,000,000)"));
  else if (length > numbers->capacity)
    {
      numbers->capacity = MIN (2 * length + 64, limit);
      numbers->data = g_renew (guint32, numbers->data, numbers->capacity);
    }
  return length <= limit;
}

static inline void
append (Machine *self, Numbers *numbers, guint32 number)
{
  if (G_LIKELY (numbers->length < numbers->capacity) || reserve (self, numbers, 1, MAX_VALUES))
    numbers->data[numbers->length++] = number;
}

static gboolean
refill (Machine *self, gsize length)
{
  if (self->offset + length > MAX_SIZE)
    fail (self, _ ("Over the limit on the size of a pickle (2 GiB)"));
  else if (length > LKS_LIMIT_STRING)
    fail (self, _ ("Over the limit on the length of a string (64 MiB)"));
  else if (!lks_buffer_fill (&self->buffer, length))
    fail (self, _ ("The file is cut short"));
  return self->fault == NULL;
}

static inline LksSlice
take (Machine *self, gsize length)
{
  if (G_UNLIKELY (length > self->buffer.unread.length) && !refill (self, length))
    return lks_slice ("");
  self->offset += length;
  return lks_buffer_take (&self->buffer, length);
}

static inline guint64
take_number (Machine *self, gsize length)
{
  LksSlice bytes = take (self, length);
  guint64 number = 0;

  while (bytes.length > 0)
    number = number << 8 | (guchar) bytes.data[--bytes.length];
  return number;
}

static void
push (Machine *self, Node node)
{
  GArray *nodes = self->pickle->nodes;

  if (nodes->len >= MAX_VALUES)
    fail (self, _ ("Over the limit on values in one pickle (50,000,000)"));
  append (self, &self->stack, nodes->len);
  g_array_append_val (nodes, node);
}

static void
push_integer (Machine *self, gsize length, gboolean is_signed)
{
  guint64 bits = take_number (self, length);

  if (is_signed && length > 0 && length < sizeof bits && bits >> (8 * length - 1))
    bits |= G_MAXUINT64 << 8 * length;
  if (bits < SMALL_INTEGER)
    append (self, &self->stack, (guint32) bits | SMALL_INTEGER);
  else
    push (self, (Node){ .kind = KIND_INTEGER, .integer = (gint64) bits });
}

static void
push_real (Machine *self)
{
  guint64 reversed = take_number (self, sizeof reversed);

  push (self, (Node){ .kind = KIND_REAL, .integer = (gint64) GUINT64_SWAP_LE_BE (reversed) });
}

static void
push_text (Machine *self, gsize size_of_length)
{
  LksSlice text = take (self, take_number (self, size_of_length));
  GString *texts = self->pickle->texts;

  push (self, (Node){ .kind = KIND_TEXT, .range = { texts->len, text.length } });
  g_string_append_len (texts, text.data, (gssize) text.length);
}

static guint32
count_since_mark (Machine *self)
{
  guint32 mark =
      require (self, self->marks.length > 0) ? self->marks.data[--self->marks.length] : G_MAXUINT32;

  return require (self, mark <= self->stack.length) ? self->stack.length - mark : 0;
}

static void
add_items (Machine *self, Node *container, const LksPickled *added, guint32 n_added)
{
  Numbers *items = &self->pickle->items;
  Range *range = &container->range;

  if (range->length + n_added > container->capacity)
    {
      /* Most are filled at once. The others grow by thousands, again and again. */
      gsize capacity = 2 * (gsize) range->length + n_added;

      if (!reserve (self, items, capacity, MAX_REFERENCES))
        return;
      memcpy (items->data + items->length, items->data + range->first,
              range->length * sizeof *added);
      range->first = items->length;
      container->capacity = capacity;
      items->length += capacity;
    }
  memcpy (items->data + range->first + range->length, added, n_added * sizeof *added);
  range->length += n_added;
}

static void
fill (Machine *self, Node *container, const LksPickled *added, guint32 n_added)
{
  LksSlice bytes = { (const char *) added, n_added * sizeof *added };
  Range *known = container->kind == KIND_LIST && container->range.length == 0
                     ? &self->known_lists[lks_hash_slice (bytes) % N_KNOWN_LISTS]
                     : NULL;

  if (n_added == 0)
    return;
  if (known != NULL && known->length == n_added &&
      memcmp (self->pickle->items.data + known->first, added, bytes.length) == 0)
    {
      container->range = *known;
      container->capacity = n_added;
      return;
    }
  add_items (self, container, added, n_added);
  if (known != NULL)
    *known = container->range;
}

/* Moves the top of the stack into the container below it. */
static void
extend (Machine *self, Kind kind, guint32 n_items)
{
  Node *container;

  if (!require (self, n_items < self->stack.length))
    return;
  self->stack.length -= n_items;
  container = (Node *) get_node (self->pickle, self->stack.data[self->stack.length - 1]);
  if (require (self, container->kind == kind && (kind == KIND_LIST || n_items % 2 == 0)))
    fill (self, container, self->stack.data + self->stack.length, n_items);
}

static void
push_tuple (Machine *self, guint32 n_items)
{
  Node tuple = { .kind = KIND_LIST };

  if (!require (self, n_items <= self->stack.length))
    return;
  self->stack.length -= n_items;
  if (n_items > 0)
    fill (self, &tuple, self->stack.data + self->stack.length, n_items);
  push (self, tuple);
}

static void
remember (Machine *self, guint32 index)
{
  if (!require (self, self->stack.length > 0 && index <= self->memo.length + MAX_MEMO_GAP))
    return;
  while (self->memo.length <= index && self->fault == NULL)
    append (self, &self->memo, LKS_PICKLED_NOTHING);
  if (self->fault == NULL)
    self->memo.data[index] = self->stack.data[self->stack.length - 1];
}

static inline void
recall (Machine *self, guint32 index)
{
  if (require (self, index < self->memo.length && self->memo.data[index] != LKS_PICKLED_NOTHING))
    append (self, &self->stack, self->memo.data[index]);
}

static inline void
run (Machine *self, int op)
{
  switch (op)
    {
    case OP_BINGET:
      recall (self, take_number (self, 1));
      break;
    case OP_LONG_BINGET:
      recall (self, take_number (self, 4));
      break;
    case OP_PROTO:
    case OP_FRAME:
      take (self, op == OP_PROTO ? 1 : 8);
      break;
    case OP_MARK:
      append (self, &self->marks, self->stack.length);
      break;
    case OP_NONE:
    case OP_NEWTRUE:
    case OP_NEWFALSE:
      push (self, (Node){ .kind = op == OP_NONE ? KIND_NULL : KIND_BOOLEAN,
                          .integer = op == OP_NEWTRUE });
      break;
    case OP_BININT1:
    case OP_BININT2:
      push_integer (self, op == OP_BININT1 ? 1 : 2, FALSE);
      break;
    case OP_BININT:
    case OP_LONG1:
      push_integer (self, op == OP_BININT ? 4 : take_number (self, 1), TRUE);
      break;
    case OP_BINFLOAT:
      push_real (self);
      break;
    case OP_BINUNICODE:
    case OP_BINSTRING:
    case OP_BINBYTES:
      push_text (self, 4);
      break;
    case OP_SHORT_BINUNICODE:
    case OP_SHORT_BINSTRING:
    case OP_SHORT_BINBYTES:
      push_text (self, 1);
      break;
    case OP_EMPTY_DICT:
    case OP_EMPTY_LIST:
    case OP_EMPTY_SET:
    case OP_EMPTY_TUPLE:
      push (self, (Node){ .kind = op == OP_EMPTY_DICT ? KIND_MAP : KIND_LIST });
      break;
    case OP_TUPLE:
    case OP_FROZENSET:
      push_tuple (self, count_since_mark (self));
      break;
    case OP_TUPLE1:
    case OP_TUPLE2:
    case OP_TUPLE3:
      push_tuple (self, op - OP_TUPLE1 + 1);
      break;
    case OP_APPEND:
    case OP_APPENDS:
    case OP_ADDITEMS:
      extend (self, KIND_LIST, op == OP_APPEND ? 1 : count_since_mark (self));
      break;
    case OP_SETITEM:
    case OP_SETITEMS:
      extend (self, KIND_MAP, op == OP_SETITEM ? 2 : count_since_mark (self));
      break;
    case OP_BINPUT:
    case OP_LONG_BINPUT:
      remember (self, take_number (self, op == OP_BINPUT ? 1 : 4));
      break;
    case OP_MEMOIZE:
      remember (self, self->memo.length);
      break;
    default:
      fail (self, _ ("The pickle holds an opcode that is not plain data, and is refused"));
    }
}

gboolean
lks_is_pickle (LksSlice head)
{
  return head.length > 2 && head.data[0] == '\x80' && head.data[1] >= 2 && head.data[1] <= 5;
}

/* @path is that of @input, so that a file that is too large is refused unread. */
LksPickle *
lks_pickle_read (LksInput *input, const char *path, GError **error)
{
  g_autoptr (LksPickle) self = g_new0 (LksPickle, 1);
  g_autofree Range *known_lists = g_new0 (Range, N_KNOWN_LISTS);
  Machine machine = { self, { .input = input }, .known_lists = known_lists };
  gsize offset = 0;
  GStatBuf status;

  self->nodes = lks_array_new (sizeof (Node));
  self->texts = g_string_new (NULL);
  g_array_set_size (self->nodes, LKS_PICKLED_NOTHING + 1);
  if (g_stat (path, &status) == 0 && (guint64) status.st_size > MAX_SIZE)
    refill (&machine, status.st_size);

  while (machine.fault == NULL)
    {
      int op;

      offset = machine.offset;
      op = (int) take_number (&machine, 1);
      if (op == OP_STOP)
        break;
      run (&machine, op);
    }
  if (require (&machine, machine.stack.length == 1))
    self->root = machine.stack.data[0];

  lks_buffer_clear (&machine.buffer);
  g_free (machine.stack.data);
  g_free (machine.marks.data);
  g_free (machine.memo.data);
  if (machine.fault == NULL)
    return g_steal_pointer (&self);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s (byte %lld)"), machine.fault,
               (long long) offset);
  return NULL;
}

void
lks_pickle_free (LksPickle *self)
{
  g_array_unref (self->nodes);
  g_string_free (self->texts, TRUE);
  g_free (self->items.data);
  g_free (self);
}

LksPickled
lks_pickle_get_root (const LksPickle *self)
{
  return self->root;
}

static LksPickledList
get_items (const LksPickle *self, LksPickled value, Kind kind)
{
  const Node *node = get_node (self, value);

  return node->kind == kind && node->range.length > 0
             ? (LksPickledList){ self->items.data + node->range.first, node->range.length }
             : (LksPickledList){ NULL, 0 };
}

LksPickledList
lks_pickle_get_list (const LksPickle *self, LksPickled value)
{
  return get_items (self, value, KIND_LIST);
}

LksSlice
lks_pickle_get_text (const LksPickle *self, LksPickled value)
{
  const Node *node = get_node (self, value);

  return node->kind == KIND_TEXT
             ? (LksSlice){ self->texts->str + node->range.first, node->range.length }
             : (LksSlice){ "", 0 };
}

/* LKS_UNKNOWN for anything else. */
gint64
lks_pickle_get_integer (const LksPickle *self, LksPickled value)
{
  if (value & SMALL_INTEGER)
    return value & ~SMALL_INTEGER;
  return get_node (self, value)->kind == KIND_INTEGER ? get_node (self, value)->integer
                                                      : LKS_UNKNOWN;
}

/* A member of a dictionary with few keys. */
LksPickled
lks_pickle_find (const LksPickle *self, LksPickled record, const char *key)
{
  LksPickledList members = get_items (self, record, KIND_MAP);
  LksSlice wanted = lks_slice (key);

  for (guint32 i = 0; i < MIN (members.length, 2 * MAX_SEARCHED_KEYS); i += 2)
    if (lks_slice_equal (lks_pickle_get_text (self, members.items[i]), wanted))
      return members.items[i + 1];
  return LKS_PICKLED_NOTHING;
}

typedef struct
{
  const LksPickle *pickle;
  const char *skipped_key;
  guint n_nodes;
  const char *fault;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
} Copy;

/* Valid until the next call. */
static LksSlice
spell (Copy *self, LksPickled value)
{
  const Node *node = get_node (self->pickle, value);

  if (value & SMALL_INTEGER || node->kind == KIND_INTEGER)
    g_snprintf (self->digits, sizeof self->digits, "%" G_GINT64_FORMAT,
                lks_pickle_get_integer (self->pickle, value));
  else if (node->kind == KIND_REAL)
    g_ascii_dtostr (self->digits, sizeof self->digits, node->real);
  else if (node->kind <= KIND_BOOLEAN)
    return lks_slice (node->kind == KIND_NULL ? "null" : node->integer ? "true" : "false");
  else
    return lks_pickle_get_text (self->pickle, value);
  return lks_slice (self->digits);
}

static LksTree *
make_tree (Copy *self, LksPickled value, guint depth)
{
  Kind kind = get_node (self->pickle, value)->kind;
  LksSlice text = spell (self, value);
  LksPickledList members = get_items (self->pickle, value, MAX (kind, KIND_LIST));
  LksTree *tree = kind < KIND_LIST ? lks_tree_new_scalar (text, LKS_TREE_PLAIN)
                                   : lks_tree_new (kind == KIND_MAP ? LKS_TREE_MAP : LKS_TREE_LIST);

  self->n_nodes += 1 + text.length / 256;
  if (depth > LKS_LIMIT_NESTING)
    self->fault = _ ("Over the limit on nesting (256 levels)");
  if (self->n_nodes > LKS_LIMIT_TREE_NODES)
    self->fault = _ ("Over the limit on values in one document (1,000,000)");
  for (guint32 i = 0; i < members.length && self->fault == NULL; i++)
    {
      g_autofree char *key = NULL;

      if (kind == KIND_LIST)
        {
          lks_tree_append (tree, make_tree (self, members.items[i], depth + 1));
          continue;
        }
      text = spell (self, members.items[i++]);
      key = g_utf8_make_valid (text.data, (gssize) MIN (text.length, 256));
      if (strcmp (key, self->skipped_key) != 0)
        lks_tree_set (tree, key, make_tree (self, members.items[i], depth + 1));
      else
        self->n_nodes++;
    }
  return tree;
}

/* Copies what is shared. Members called @skipped_key are left out, at any depth. */
LksTree *
lks_pickle_to_tree (const LksPickle *self, const char *skipped_key, GError **error)
{
  Copy copy = { .pickle = self, .skipped_key = skipped_key };
  g_autoptr (LksTree) tree = make_tree (&copy, self->root, 0);

  if (copy.fault == NULL)
    return g_steal_pointer (&tree);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, copy.fault);
  return NULL;
}
