/* SPDX-License-Identifier: MIT */

#include "analysis/memory/lks-memory-steps.h"

/* The loop over steps is near the top of the program. */
#define MAX_LOOP_DEPTH 16

/* Steps allocate alike: none has more than this many times the blocks of another. */
#define MAX_UNEVENNESS 4

/* Where a function outside the model went back to an earlier line. */
typedef struct
{
  gint64 time;
  guint32 block;
  guint32 depth;
  guint32 line;
} Turn;

static void
add_step (GArray *steps, LksSpan span, int number)
{
  if (steps->len > 0)
    span.start = MAX (span.start, LKS_AT (steps, LksMemoryStep, steps->len - 1)->span.end);
  if (span.start < span.end)
    *(LksMemoryStep *) lks_array_grow (steps) = (LksMemoryStep){ span, number };
}

static void
take_from_rank (GArray *steps, const LksMemory *memory, const LksRun *run)
{
  guint32 index = lks_run_find_rank (run, memory->rank);

  for (guint32 i = 0; index != LKS_NONE && i < run->steps->len; i++)
    {
      LksSpan span = *LKS_AT (lks_run_get_rank (run, index)->steps, LksSpan, i);

      if (lks_span_overlaps (span, lks_memory_get_span (memory)))
        add_step (steps, span, LKS_AT (run->steps, LksStep, i)->number);
    }
}

static void
end_step (GArray *steps, const LksMemory *memory, gint64 time)
{
  add_step (steps, (LksSpan){ lks_memory_get_span (memory).start, time }, (int) steps->len + 1);
}

/* Fills @frames from the outermost on, and returns how many there are. */
static guint
list_outer_functions (const LksFrame *stack, const LksFrame *frames[MAX_LOOP_DEPTH])
{
  guint depth = 0;

  while (stack != NULL && (stack->role != LKS_FRAME_FUNCTION || stack->is_in_model))
    stack = stack->caller;
  for (const LksFrame *frame = stack; frame != NULL; frame = frame->caller)
    depth++;
  for (guint i = depth; stack != NULL && i-- > 0; stack = stack->caller)
    if (i < MAX_LOOP_DEPTH)
      frames[i] = stack;
  return MIN (depth, MAX_LOOP_DEPTH);
}

static GArray *
list_turns (const LksMemory *memory)
{
  GArray *turns = lks_array_new (sizeof (Turn));
  const LksFrame *before[MAX_LOOP_DEPTH], *frames[MAX_LOOP_DEPTH];
  guint n_before = 0;

  for (guint32 i = 0; i < memory->blocks->len; i++)
    {
      const LksBlock *block = LKS_AT (memory->blocks, LksBlock, i);
      guint n_frames =
                block->life.start != LKS_UNKNOWN ? list_outer_functions (block->stack, frames) : 0,
            depth = 0;

      if (n_frames == 0)
        continue;
      while (depth < MIN (n_frames, n_before) && frames[depth] == before[depth])
        depth++;
      if (depth < MIN (n_frames, n_before) && frames[depth]->name == before[depth]->name &&
          frames[depth]->file == before[depth]->file && frames[depth]->line < before[depth]->line)
        *(Turn *) lks_array_grow (turns) =
            (Turn){ block->life.start - 1, i, depth, frames[depth]->line };
      memcpy (before, frames, n_frames * sizeof (gpointer));
      n_before = n_frames;
    }
  return turns;
}

static int
compare_turns (gconstpointer a, gconstpointer b)
{
  const Turn *x = a, *y = b;

  return x->depth != y->depth ? LKS_COMPARE (x->depth, y->depth) : LKS_COMPARE (x->line, y->line);
}

/* What comes before the first turn and after the last is at most a step each. Otherwise this is a
 * loop within one step, such as an optimizer's over the parameters. */
static gboolean
is_loop_over_steps (const Turn *turns, guint n_turns, guint32 n_blocks)
{
  guint32 least = G_MAXUINT32, most = MAX (turns[0].block, n_blocks - turns[n_turns - 1].block);

  for (guint i = 1; i < n_turns; i++)
    {
      least = MIN (least, turns[i].block - turns[i - 1].block);
      most = MAX (most, turns[i].block - turns[i - 1].block);
    }
  return n_turns > 1 && most / MAX_UNEVENNESS <= least;
}

/* With no marks, a step ends where the outermost loop goes back to its first line. */
static void
infer_from_stacks (GArray *steps, const LksMemory *memory)
{
  g_autoptr (GArray) turns = list_turns (memory);
  const Turn *all = LKS_AT (turns, Turn, 0);

  g_array_sort (turns, compare_turns);
  for (guint first = 0, end; first < turns->len && steps->len == 0; first = end)
    {
      for (end = first + 1; end < turns->len && compare_turns (&all[first], &all[end]) == 0;)
        end++;
      if (!is_loop_over_steps (&all[first], end - first, memory->blocks->len))
        continue;
      for (guint i = first; i < end; i++)
        end_step (steps, memory, all[i].time);
      end_step (steps, memory, lks_memory_get_span (memory).end);
    }
}

/* Of LksMemoryStep, in order of time: those of its rank in @run, which may be NULL, or else those
 * that its own file marks or shows. */
GArray *
lks_memory_list_steps (const LksMemory *memory, const LksRun *run)
{
  GArray *steps = lks_array_new (sizeof (LksMemoryStep));

  if (run != NULL && !(memory->flags & LKS_MEMORY_IS_UNTIMED) &&
      memory->form != LKS_MEMORY_FROM_SNAPSHOT)
    take_from_rank (steps, memory, run);
  LKS_FOR_EACH (gint64, time, memory->step_ends)
    end_step (steps, memory, *time);
  if (steps->len == 0 && memory->form == LKS_MEMORY_FROM_SNAPSHOT)
    infer_from_stacks (steps, memory);
  return steps;
}
