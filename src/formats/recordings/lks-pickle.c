/* SPDX-License-Identifier: MIT */

#include "formats/recordings/lks-pickle.h"

#include "base/lks-limits.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

/* Values are shared through the memo, so they form a graph until they are copied into a tree. */
typedef struct
{
  LksTreeKind kind;
  LksSlice text;
  GPtrArray *items; /* of a map: key, value, key… */
} Value;

typedef struct
{
  LksSlice unread;
  GPtrArray *values;
  GStringChunk *texts;
  GPtrArray *stack;
  GArray *marks;
  GHashTable *memo;
  const char *skipped_key;
  guint n_nodes;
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
  OP_MEMOIZE = 0x94,
  OP_FRAME,
};

static void
value_free (gpointer data)
{
  g_clear_pointer (&((Value *) data)->items, g_ptr_array_unref);
  g_free (data);
}

static gboolean
require (Machine *self, gboolean condition)
{
  if (!condition && self->fault == NULL)
    self->fault = _ ("The pickle is damaged");
  return self->fault == NULL;
}

static LksSlice
take (Machine *self, guint64 length)
{
  LksSlice taken = { self->unread.data, length };

  if (length > self->unread.length)
    {
      self->fault = _ ("The file is cut short");
      return lks_slice ("");
    }
  self->unread = (LksSlice){ taken.data + length, self->unread.length - length };
  return taken;
}

static guint64
take_number (Machine *self, gsize length)
{
  LksSlice bytes = take (self, length);
  guint64 number = 0;

  while (bytes.length > 0)
    number = number << 8 | (guchar) bytes.data[--bytes.length];
  return number;
}

static Value *
push (Machine *self, LksTreeKind kind, LksSlice text)
{
  Value *value = g_new (Value, 1);

  *value = (Value){ kind, text, kind != LKS_TREE_SCALAR ? g_ptr_array_new () : NULL };
  g_ptr_array_add (self->values, value);
  g_ptr_array_add (self->stack, value);
  return value;
}

static void
push_copy (Machine *self, const char *text)
{
  push (self, LKS_TREE_SCALAR, lks_slice (g_string_chunk_insert (self->texts, text)));
}

static void
push_integer (Machine *self, gsize length, gboolean is_signed)
{
  guint64 bits = take_number (self, length);
  char digits[24];

  if (is_signed && length > 0 && length < sizeof bits && bits >> (8 * length - 1))
    bits |= G_MAXUINT64 << 8 * length;
  g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, (gint64) bits);
  push_copy (self, digits);
}

static void
push_real (Machine *self)
{
  guint64 reversed = take_number (self, sizeof reversed);
  guint64 bits = GUINT64_SWAP_LE_BE (reversed);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double real;

  memcpy (&real, &bits, sizeof real);
  push_copy (self, g_ascii_dtostr (digits, sizeof digits, real));
}

static guint
count_since_mark (Machine *self)
{
  guint mark = require (self, self->marks->len > 0)
                   ? *LKS_AT (self->marks, guint, self->marks->len - 1)
                   : G_MAXUINT;

  if (!require (self, mark <= self->stack->len))
    return 0;
  g_array_set_size (self->marks, self->marks->len - 1);
  return self->stack->len - mark;
}

/* Moves the top of the stack into the container below it. */
static void
extend (Machine *self, LksTreeKind kind, guint n_items)
{
  Value *container =
      n_items < self->stack->len ? self->stack->pdata[self->stack->len - n_items - 1] : NULL;

  if (!require (self, container != NULL && container->kind == kind &&
                          (kind == LKS_TREE_LIST || n_items % 2 == 0)) ||
      container == NULL)
    return;
  for (guint i = self->stack->len - n_items; i < self->stack->len; i++)
    g_ptr_array_add (container->items, self->stack->pdata[i]);
  g_ptr_array_set_size (self->stack, (int) (self->stack->len - n_items));
}

static void
push_tuple (Machine *self, guint n_items)
{
  if (!require (self, n_items <= self->stack->len))
    return;
  push (self, LKS_TREE_LIST, lks_slice (""));
  g_ptr_array_insert (self->stack, (int) (self->stack->len - 1 - n_items),
                      self->stack->pdata[self->stack->len - 1]);
  g_ptr_array_set_size (self->stack, (int) self->stack->len - 1);
  extend (self, LKS_TREE_LIST, n_items);
}

static void
remember (Machine *self, guint index)
{
  if (require (self, self->stack->len > 0))
    g_hash_table_insert (self->memo, GUINT_TO_POINTER (index),
                         self->stack->pdata[self->stack->len - 1]);
}

static void
recall (Machine *self, guint index)
{
  Value *value = g_hash_table_lookup (self->memo, GUINT_TO_POINTER (index));

  if (require (self, value != NULL))
    g_ptr_array_add (self->stack, value);
}

static void
run (Machine *self, int op)
{
  switch (op)
    {
    case OP_PROTO:
      take (self, 1);
      break;
    case OP_FRAME:
      take (self, 8);
      break;
    case OP_MARK:
      g_array_append_val (self->marks, self->stack->len);
      break;
    case OP_NONE:
    case OP_NEWTRUE:
    case OP_NEWFALSE:
      push (self, LKS_TREE_SCALAR,
            lks_slice (op == OP_NONE      ? "null"
                       : op == OP_NEWTRUE ? "true"
                                          : "false"));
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
      push (self, LKS_TREE_SCALAR, take (self, take_number (self, 4)));
      break;
    case OP_SHORT_BINUNICODE:
    case OP_SHORT_BINSTRING:
    case OP_SHORT_BINBYTES:
      push (self, LKS_TREE_SCALAR, take (self, take_number (self, 1)));
      break;
    case OP_EMPTY_DICT:
    case OP_EMPTY_LIST:
    case OP_EMPTY_TUPLE:
      push (self, op == OP_EMPTY_DICT ? LKS_TREE_MAP : LKS_TREE_LIST, lks_slice (""));
      break;
    case OP_TUPLE:
    case OP_TUPLE1:
    case OP_TUPLE2:
    case OP_TUPLE3:
      push_tuple (self, op == OP_TUPLE ? count_since_mark (self) : (guint) (op - OP_TUPLE1 + 1));
      break;
    case OP_APPEND:
    case OP_APPENDS:
      extend (self, LKS_TREE_LIST, op == OP_APPEND ? 1 : count_since_mark (self));
      break;
    case OP_SETITEM:
    case OP_SETITEMS:
      extend (self, LKS_TREE_MAP, op == OP_SETITEM ? 2 : count_since_mark (self));
      break;
    case OP_BINPUT:
    case OP_LONG_BINPUT:
      remember (self, take_number (self, op == OP_BINPUT ? 1 : 4));
      break;
    case OP_MEMOIZE:
      remember (self, g_hash_table_size (self->memo));
      break;
    case OP_BINGET:
    case OP_LONG_BINGET:
      recall (self, take_number (self, op == OP_BINGET ? 1 : 4));
      break;
    default:
      self->fault = _ ("The pickle holds an opcode that is not plain data, and is refused");
    }
}

static LksTree *
make_tree (Machine *self, const Value *value, guint depth)
{
  LksTree *tree = value->kind == LKS_TREE_SCALAR ? lks_tree_new_scalar (value->text, LKS_TREE_PLAIN)
                                                 : lks_tree_new (value->kind);

  self->n_nodes += 1 + value->text.length / 256;
  if (depth > LKS_LIMIT_NESTING)
    self->fault = _ ("Over the limit on nesting (256 levels)");
  if (self->n_nodes > LKS_LIMIT_TREE_NODES)
    self->fault = _ ("Over the limit on values in one document (1,000,000)");
  for (guint i = 0; value->items != NULL && i < value->items->len && self->fault == NULL; i++)
    {
      const Value *item = value->items->pdata[i];
      g_autofree char *key =
          value->kind == LKS_TREE_MAP
              ? g_utf8_make_valid (item->text.data, (gssize) MIN (item->text.length, 256))
              : NULL;

      if (key == NULL)
        lks_tree_append (tree, make_tree (self, item, depth + 1));
      else if (i++, strcmp (key, self->skipped_key) != 0)
        lks_tree_set (tree, key, make_tree (self, value->items->pdata[i], depth + 1));
      else
        self->n_nodes++;
    }
  return tree;
}

/* Members called @skipped_key are left out, at any depth. */
LksTree *
lks_pickle_parse (LksSlice bytes, const char *skipped_key, GError **error)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (value_free);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();
  g_autoptr (GArray) marks = lks_array_new (sizeof (guint));
  g_autoptr (GHashTable) memo = g_hash_table_new (NULL, NULL);
  g_autoptr (LksTree) tree = NULL;
  Machine machine = { bytes, values, texts, stack, marks, memo, skipped_key, 0, NULL };
  gsize offset = 0;

  while (machine.fault == NULL)
    {
      int op;

      offset = bytes.length - machine.unread.length;
      op = (int) take_number (&machine, 1);
      if (op == OP_STOP || machine.fault != NULL)
        break;
      run (&machine, op);
      if (values->len > (gsize) 8 * LKS_LIMIT_TREE_NODES)
        machine.fault = _ ("Over the limit on values in one document (1,000,000)");
    }
  if (require (&machine, stack->len == 1))
    tree = make_tree (&machine, stack->pdata[0], 0);
  if (machine.fault == NULL)
    return g_steal_pointer (&tree);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s (byte %lld)"), machine.fault,
               (long long) offset);
  return NULL;
}
