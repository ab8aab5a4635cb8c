/* SPDX-License-Identifier: MIT */

#include "formats/memory/lks-trace-stacks.h"

#include "base/lks-number.h"
#include "formats/lks-vocabulary.h"

#define NODE_PREFIX "autograd::engine::evaluate_function: "

typedef struct
{
  const LksFrame *frame; /* or NULL */
  guint depth;
} Stack;

struct _LksTraceStacks
{
  LksReading *reading;
  const LksRank *rank;
  guint32 n_begun;      /* host events up to the time that was last asked for */
  Stack *stacks;        /* of each of those */
  guint32 *innermost;   /* on each track */
  GHashTable *frames;   /* by name: an LksFrame with no caller, or no name if it is left out */
  GHashTable *forwards; /* by tag: the position of the operator that a backward node belongs to */
  LksStringCache cache;
};

LksTraceStacks *
lks_trace_stacks_new (LksReading *reading, const LksRank *rank)
{
  LksTraceStacks *self = g_new0 (LksTraceStacks, 1);

  self->reading = reading;
  self->rank = rank;
  self->stacks = g_new0 (Stack, rank->host->len + 1);
  self->innermost = lks_indexes_new (rank->tracks->len);
  self->frames = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->forwards = g_hash_table_new (NULL, NULL);
  return self;
}

void
lks_trace_stacks_free (LksTraceStacks *self)
{
  g_hash_table_unref (self->forwards);
  g_hash_table_unref (self->frames);
  g_free (self->innermost);
  g_free (self->stacks);
  g_free (self);
}

/* From "folder/file.py(12): name". Built-in functions have no such name. */
static LksFrame
parse_function (LksStrings *strings, const char *name)
{
  const char *close = strstr (name, "): "),
             *open = close != NULL ? memrchr (name, '(', close - name) : NULL,
             *slash = open != NULL ? memrchr (name, '/', open - name) : NULL,
             *file = slash != NULL ? slash + 1 : name;

  if (open == NULL)
    return (LksFrame){ .name = NULL };
  return (LksFrame){ .name = lks_strings_add (strings, close + strlen ("): ")),
                     .file = lks_strings_add_slice (strings, (LksSlice){ file, open - file }),
                     .line = CLAMP (lks_parse_digits (open + 1, NULL), 0, G_MAXINT32),
                     .role = LKS_FRAME_FUNCTION };
}

static LksFrame
understand (LksStrings *strings, const LksEventType *type)
{
  LksMeaning meaning = lks_vocabulary_find_meaning (type);

  if (type->role == LKS_ROLE_FUNCTION && !(meaning & (LKS_MEANS_LIBRARY | LKS_MEANS_FRAMEWORK)))
    return parse_function (strings, type->name);
  if (type->role == LKS_ROLE_MODULE)
    return (LksFrame){ .name = type->name, .role = LKS_FRAME_MODULE };
  if (type->role == LKS_ROLE_RANGE && !(meaning & LKS_MEANS_STEP))
    return (LksFrame){ .name = type->name, .role = LKS_FRAME_RANGE };
  if (type->role != LKS_ROLE_OPERATOR && type->role != LKS_ROLE_HOST_COLLECTIVE)
    return (LksFrame){ .name = NULL };
  if (g_str_has_prefix (type->name, NODE_PREFIX))
    return (LksFrame){ .name = lks_strings_add (strings, type->name + strlen (NODE_PREFIX)),
                       .role = LKS_FRAME_BACKWARD };
  return (LksFrame){ .name = type->name,
                     .role =
                         meaning & LKS_MEANS_BACKWARD && !g_str_has_prefix (type->name, "aten::")
                             ? LKS_FRAME_BACKWARD
                             : LKS_FRAME_OPERATOR };
}

static LksFrame
get_frame (LksTraceStacks *self, const LksEventType *type)
{
  LksFrame *frame = g_hash_table_lookup (self->frames, type->name);

  if (frame == NULL)
    {
      frame = g_new (LksFrame, 1);
      *frame = understand (self->reading->strings, type);
      g_hash_table_insert (self->frames, (gpointer) type->name, frame);
    }
  return *frame;
}

/* A node of the backward pass is put where its forward operator was called, so that a layer holds
 * its gradients too. */
static Stack
find_caller (LksTraceStacks *self, const LksEvent *event, LksFrameRole role)
{
  guint position =
      role == LKS_FRAME_BACKWARD
          ? GPOINTER_TO_UINT (g_hash_table_lookup (self->forwards, GUINT_TO_POINTER (event->tag)))
          : 0;
  Stack stack = position > 0                ? self->stacks[position - 1]
                : event->parent != LKS_NONE ? self->stacks[event->parent]
                                            : (Stack){ NULL, 0 };

  while (position > 0 && stack.frame != NULL && stack.frame->role == LKS_FRAME_OPERATOR)
    stack = (Stack){ stack.frame->caller, stack.depth - 1 };
  return stack;
}

/* What one of PyTorch's own operators calls, such as aten::empty, says less than it does. */
static void
begin_event (LksTraceStacks *self, guint32 index)
{
  const LksEvent *event = LKS_AT (self->rank->host, LksEvent, index);
  LksFrame frame = get_frame (self, event->type);
  Stack caller = find_caller (self, event, frame.role);

  self->stacks[index] = caller;
  if (event->type->role != LKS_ROLE_MARK)
    self->innermost[event->track] = index;
  if (frame.name == NULL)
    return;
  if (frame.role == LKS_FRAME_OPERATOR && event->tag != LKS_NONE)
    g_hash_table_insert (self->forwards, GUINT_TO_POINTER (event->tag),
                         GUINT_TO_POINTER (index + 1));
  if (caller.frame != NULL &&
      (caller.depth >= LKS_MAX_STACK_DEPTH || g_str_has_prefix (caller.frame->name, "aten::") ||
       (caller.frame->name == frame.name && frame.role != LKS_FRAME_FUNCTION)))
    return;
  frame.caller = caller.frame;
  self->stacks[index] =
      (Stack){ lks_string_cache_add_record (
                   &self->cache, self->reading->strings, &frame, sizeof frame,
                   lks_hash_slice ((LksSlice){ (const char *) &frame, sizeof frame })),
               caller.depth + 1 };
}

/* Never NULL. @time may only rise from call to call. */
const LksFrame *
lks_trace_stacks_find (LksTraceStacks *self, guint32 track, gint64 time)
{
  const LksEvent *host = LKS_AT (self->rank->host, LksEvent, 0);
  guint32 *index = &self->innermost[track];

  while (self->n_begun < self->rank->host->len && host[self->n_begun].span.start <= time)
    begin_event (self, self->n_begun++);
  while (*index != LKS_NONE && host[*index].span.end < time)
    *index = host[*index].parent;
  return *index != LKS_NONE && self->stacks[*index].frame != NULL
             ? self->stacks[*index].frame
             : lks_frame_get_stand_in (LKS_FRAME_NO_OPERATOR);
}
