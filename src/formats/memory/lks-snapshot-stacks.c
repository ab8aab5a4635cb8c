/* SPDX-License-Identifier: MIT */

#include "formats/memory/lks-snapshot-stacks.h"

#include "formats/memory/lks-memory-reading.h"

/* Names of C++ templates run to kilobytes; what matters is at the start. */
#define MAX_TEXT_LENGTH 1024

/* Of a deeper stack, the innermost frames are kept. */
#define MAX_DEPTH (LKS_MAX_STACK_DEPTH - 1)

/* Of the kinds of Python frame, a stack keeps the first that it has. So a program that is installed
 * as a package still has owners. */
typedef enum
{
  KIND_USER,
  KIND_PACKAGE,
  KIND_FRAMEWORK,
  KIND_BACKWARD,
  KIND_OPERATOR,
  KIND_OTHER,
} Kind;

typedef struct
{
  Kind kind;
  gboolean calls_module;
  LksFrame frame;
} Meaning;

struct _LksSnapshotStacks
{
  LksReading *reading;
  const LksPickle *pickle;
  GHashTable *meanings; /* by frame */
  GHashTable *stacks;   /* by the address of a list's items */
};

LksSnapshotStacks *
lks_snapshot_stacks_new (LksReading *reading, const LksPickle *pickle)
{
  LksSnapshotStacks *self = g_new (LksSnapshotStacks, 1);

  *self = (LksSnapshotStacks){ reading, pickle, g_hash_table_new_full (NULL, NULL, NULL, g_free),
                               g_hash_table_new (NULL, NULL) };
  return self;
}

void
lks_snapshot_stacks_free (LksSnapshotStacks *self)
{
  g_hash_table_unref (self->meanings);
  g_hash_table_unref (self->stacks);
  g_free (self);
}

static char *
copy_text (LksSnapshotStacks *self, LksPickled record, const char *key)
{
  LksSlice text = lks_pickle_get_text (self->pickle, lks_pickle_find (self->pickle, record, key));

  return g_strndup (text.data, MIN (text.length, MAX_TEXT_LENGTH));
}

static void
understand_python (LksSnapshotStacks *self, Meaning *meaning, const char *path, const char *name)
{
  const char *package = strstr (path, "site-packages/"), *slash = strrchr (path, '/');

  package = package != NULL ? package : strstr (path, "dist-packages/");
  if (package != NULL)
    meaning->kind =
        g_str_has_prefix (strchr (package, '/'), "/torch/") ? KIND_FRAMEWORK : KIND_PACKAGE;
  else
    meaning->kind = strstr (path, "/lib/python3") != NULL ? KIND_FRAMEWORK : KIND_USER;

  /* PyTorch that is run from its sources is in no folder of packages. */
  meaning->calls_module = g_str_has_suffix (path, "torch/nn/modules/module.py");
  if (strstr (path, "/torch/nn/") != NULL || strstr (path, "/pytorch/torch/") != NULL)
    meaning->kind = KIND_FRAMEWORK;
  meaning->frame.role = LKS_FRAME_FUNCTION;
  meaning->frame.name = lks_strings_add (self->reading->strings, name);
  meaning->frame.file = lks_strings_add (self->reading->strings, slash != NULL ? slash + 1 : path);
}

/* The word between @prefix and @suffix at the start of @name, or NULL. */
static char *
cut_word (const char *name, const char *prefix, const char *suffix)
{
  const char *word = g_str_has_prefix (name, prefix) ? name + strlen (prefix) : NULL;
  gsize length = word != NULL ? strcspn (word, ":<( ") : 0;

  return length > 0 && g_str_has_prefix (word + length, suffix) ? g_strndup (word, length) : NULL;
}

/* C++ joins an operator and its overload with an underscore: mul_Tensor, sum_dim_IntList. */
static void
drop_overload (char *name)
{
  static const char *const overloads[] = { "_dtype", "_dim_", "_memory_format", "_device" };

  for (char *p = name; (p = strchr (p + 1, '_')) != NULL;)
    for (gsize i = 0; i < G_N_ELEMENTS (overloads); i++)
      if (g_ascii_isupper (p[1]) || g_str_has_prefix (p, overloads[i]) || strcmp (p, "_int") == 0)
        {
          *p = '\0';
          return;
        }
}

static void
understand_native (LksSnapshotStacks *self, Meaning *meaning, const char *name)
{
  g_autofree char *operator_name = cut_word (name, "at::_ops::", "::call");
  g_autofree char *node = cut_word (name, "torch::autograd::generated::", "::apply");

  node = node != NULL ? node : cut_word (name, "torch::autograd::", "::apply");
  if (operator_name != NULL)
    {
      drop_overload (operator_name);
      meaning->kind = KIND_OPERATOR;
      meaning->frame.role = LKS_FRAME_OPERATOR;
      meaning->frame.name =
          lks_strings_take (self->reading->strings, g_strconcat ("aten::", operator_name, NULL));
    }
  else if (node != NULL)
    {
      meaning->kind = KIND_BACKWARD;
      meaning->frame.role = LKS_FRAME_BACKWARD;
      meaning->frame.name = lks_strings_add (self->reading->strings, node);
    }
}

static const Meaning *
understand (LksSnapshotStacks *self, LksPickled frame)
{
  Meaning *meaning = g_hash_table_lookup (self->meanings, GUINT_TO_POINTER (frame));
  g_autofree char *path = NULL;
  g_autofree char *name = NULL;
  gint64 line;

  if (meaning != NULL)
    return meaning;
  meaning = g_new0 (Meaning, 1);
  meaning->kind = KIND_OTHER;
  g_hash_table_insert (self->meanings, GUINT_TO_POINTER (frame), meaning);

  path = g_strdelimit (copy_text (self, frame, "filename"), "\\", '/');
  name = copy_text (self, frame, "name");
  line = lks_pickle_get_integer (self->pickle, lks_pickle_find (self->pickle, frame, "line"));
  if (g_str_has_suffix (path, ".py") || g_str_has_prefix (path, "<ipython-input"))
    {
      understand_python (self, meaning, path, name);
      meaning->frame.line = CLAMP (line, 0, G_MAXINT32);
    }
  else
    understand_native (self, meaning, name);
  return meaning;
}

static const LksFrame *
push (LksSnapshotStacks *self, const LksFrame *caller, const Meaning *meaning, gboolean is_in_model)
{
  LksFrame frame = meaning->frame;

  frame.caller = caller;
  frame.is_in_model = is_in_model;
  return lks_reading_intern_frame (self->reading, frame);
}

/* @frames start with the innermost. */
static const LksFrame *
build (LksSnapshotStacks *self, LksPickledList frames)
{
  const Meaning *meanings[MAX_DEPTH], *node = NULL, *called = NULL;
  guint32 depth = MIN (frames.length, MAX_DEPTH);
  const LksFrame *stack = NULL;
  gboolean is_in_model = FALSE;
  Kind python = KIND_BACKWARD;

  for (guint32 i = 0; i < depth; i++)
    {
      meanings[i] = understand (self, frames.items[i]);
      /* The operator that the innermost Python called, or the node of the backward pass. */
      if (python == KIND_BACKWARD && meanings[i]->kind == KIND_OPERATOR)
        called = meanings[i];
      if (node == NULL && meanings[i]->kind == KIND_BACKWARD)
        node = meanings[i];
      python = MIN (python, meanings[i]->kind);
    }

  if (python == KIND_BACKWARD)
    stack = lks_frame_get_stand_in (LKS_FRAME_NO_PYTHON);
  if (python == KIND_BACKWARD && node != NULL)
    stack = push (self, stack, node, FALSE);
  for (guint32 i = depth; python != KIND_BACKWARD && i-- > 0;)
    {
      is_in_model |= meanings[i]->calls_module;
      if (meanings[i]->kind == python)
        stack = push (self, stack, meanings[i], is_in_model);
    }
  return called != NULL ? push (self, stack, called, is_in_model) : stack;
}

/* The stack in the "frames" of @record, or NULL if it has none. */
const LksFrame *
lks_snapshot_stacks_find (LksSnapshotStacks *self, LksPickled record)
{
  LksPickledList frames =
      lks_pickle_get_list (self->pickle, lks_pickle_find (self->pickle, record, "frames"));
  const LksFrame *stack = g_hash_table_lookup (self->stacks, frames.items);

  if (stack == NULL && frames.length > 0)
    {
      stack = build (self, frames);
      g_hash_table_insert (self->stacks, (gpointer) frames.items, (gpointer) stack);
    }
  return stack;
}
