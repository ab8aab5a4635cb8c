/* SPDX-License-Identifier: MIT */

#include "compare/calls/lks-work.h"

#include <math.h>

/* For work that owns its name. Returns whether it has changed. */
gboolean
lks_work_assign (LksWork *self, LksWork other)
{
  if (self->call == other.call && g_strcmp0 (self->name, other.name) == 0)
    return FALSE;

  other.name = g_strdup (other.name);
  lks_work_clear (self);
  *self = other;
  return TRUE;
}

void
lks_work_clear (LksWork *self)
{
  g_free ((char *) self->name);
  *self = LKS_NO_WORK;
}

static gboolean
has_call (LksWork work, const LksTimeDiff *time)
{
  return time->calls != NULL && work.call < time->calls->pairs->len;
}

static gboolean
is_named (const LksLeaf *leaf, const char *name)
{
  return strcmp (leaf->work->name, name) == 0 || g_strcmp0 (leaf->work->owner, name) == 0 ||
         strcmp (lks_class_to_string (leaf->class), name) == 0;
}

static gboolean
fits (const LksPosting *posting, LksWork work, const LksTimeDiff *time)
{
  return (!has_call (work, time) ||
          lks_call_pairs_is_within (time->calls, posting->call, work.call)) &&
         (work.name == NULL ||
          (posting->leaf->work != NULL && is_named (posting->leaf, work.name)));
}

/* The costliest work in the ledger that fits, or NULL. */
static const LksPosting *
find_posting (LksWork work, const LksTimeDiff *time)
{
  const LksPosting *best = NULL;

  LKS_FOR_EACH (LksPosting, posting, time->postings)
    {
      const LksLeaf *leaf = posting->leaf;

      if (leaf->work != NULL && leaf->gap == LKS_HELD_BY_NOTHING && leaf->late_rank == LKS_NONE &&
          (best == NULL ||
           fmax (leaf->busy, leaf->time) > fmax (best->leaf->busy, best->leaf->time)) &&
          fits (posting, work, time))
        best = posting;
    }
  return best;
}

/* The costliest call in @outer, which may be LKS_NONE, whose name passes @test; or LKS_NONE. */
static guint32
find_call (const LksTimeDiff *time, guint32 outer, GEqualFunc test, gconstpointer wanted)
{
  guint32 best = LKS_NONE;
  double most = -1;

  for (guint32 i = 0; time->calls != NULL && i < time->calls->pairs->len; i++)
    LKS_FOR_EACH_SIDE (side)
      {
        const LksCallPair *pair = lks_call_pairs_get (time->calls, i);
        double cost = pair->totals[side].ledger + pair->totals[side].device;

        if (pair->sides[side] != NULL && cost > most && test (pair->sides[side]->name, wanted) &&
            (outer == LKS_NONE || lks_call_pairs_is_within (time->calls, i, outer)))
          {
            best = i;
            most = cost;
          }
      }
  return best;
}

/* A call's name may start with its file and line, or with what it is, and a colon. */
static gboolean
names_frame (gconstpointer name, gconstpointer data)
{
  const LksFrame *frame = data;
  const char *colon = strstr (name, ": ");

  return strcmp (name, frame->name) == 0 ||
         (colon != NULL && strcmp (colon + 2, frame->name) == 0 &&
          (frame->file == NULL || strstr (name, frame->file) != NULL));
}

/* The call that an owner of memory is, if the trace has it. */
LksWork
lks_work_of_frame (const LksFrame *frame, const LksTimeDiff *time)
{
  return (LksWork){ frame->name != NULL ? find_call (time, LKS_NONE, names_frame, frame) : LKS_NONE,
                    NULL };
}

/* The one place that stands for @work best: a call, or a kernel with the call that launches it.
 * What the ledger does not know keeps its name. */
LksWork
lks_work_locate (LksWork work, const LksTimeDiff *time)
{
  const LksPosting *posting;
  guint32 call;

  if (!has_call (work, time))
    work.call = LKS_NONE;
  if (work.name == NULL || time->calls == NULL)
    return work;

  posting = find_posting (work, time);
  if (posting != NULL && lks_role_is_device (posting->leaf->work->role))
    return (LksWork){ posting->call, posting->leaf->work->name };
  call = find_call (time, work.call, g_str_equal, work.name);
  if (call != LKS_NONE || posting != NULL)
    return (LksWork){ call != LKS_NONE ? call : posting->call, NULL };
  return work;
}

/* The index, in the run of @side, of a rank that does @work; or LKS_NONE. */
guint32
lks_work_find_rank (LksWork work, const LksTimeDiff *time, LksSide *side)
{
  guint32 call = lks_work_locate (work, time).call;
  const LksCallPair *pair = call != LKS_NONE ? lks_call_pairs_get (time->calls, call) : NULL;

  if (pair == NULL)
    return LKS_NONE;
  *side = pair->sides[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE;
  return pair->sides[*side]->rank;
}

static void
add_call_names (GPtrArray *names, const LksTimeDiff *time, guint32 call)
{
  for (; call != LKS_NONE; call = lks_call_pairs_get (time->calls, call)->parent)
    g_ptr_array_add (
        names, (char *) lks_call_pair_get_latest (lks_call_pairs_get (time->calls, call))->name);
}

/* The row that is @work; or else the one that holds it, or holds the most of it. May be NULL. */
const LksKernelGroup *
lks_work_find_group (LksWork work, const LksTimeDiff *time, const LksKernelDiff *kernels)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  LksWork place = lks_work_locate (work, time);
  const LksPosting *posting = lks_work_is_set (place) ? find_posting (place, time) : NULL;

  /* A kernel has a row of its own in any grouping if some of its launches were not recorded. */
  if (work.call == LKS_NONE || posting == NULL || g_strcmp0 (work.name, place.name) != 0)
    g_ptr_array_add (names, (char *) work.name);
  if (place.name == NULL && place.call != LKS_NONE)
    g_ptr_array_add (
        names,
        (char *) lks_call_pair_get_latest (lks_call_pairs_get (time->calls, place.call))->name);
  if (posting != NULL)
    {
      const LksLeaf *leaf = posting->leaf;

      if (kernels->grouping == LKS_GROUP_BY_CLASS)
        g_ptr_array_add (names, (char *) lks_class_to_string (leaf->class));
      else if (kernels->grouping != LKS_GROUP_BY_NAME)
        {
          g_ptr_array_add (names, (char *) leaf->work->owner);
          g_ptr_array_add (names, leaf->op != NULL ? (char *) leaf->op->name : NULL);
        }
      g_ptr_array_add (names, (char *) leaf->work->name);
      add_call_names (names, time, posting->call);
    }

  for (guint i = 0; i < names->len; i++)
    LKS_FOR_EACH_POINTER (LksKernelGroup, group, kernels->groups)
      if (g_strcmp0 (group->name, names->pdata[i]) == 0)
        return group;
  return NULL;
}
