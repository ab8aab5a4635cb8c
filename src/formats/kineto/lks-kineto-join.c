/* Turns a PyTorch trace's events into collectives: a kernel gives the time, and the host events
 * around its launch give the step, the operation, the size and the group.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/kineto/lks-kineto-private.h"

#include "base/lks-limits.h"
#include "base/lks-number.h"
#include "model/lks-event-links.h"

/* Kernels that start in one nanosecond, or have all lost their times. */
#define MAX_SIMULTANEOUS 4096

typedef struct
{
  LksReading *reading;
  LksKinetoProcess *process;
  const LksTree *group_configs;
} Join;

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksKinetoEvent *) a)->start, ((const LksKinetoEvent *) b)->start);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  const LksKinetoEvent *x = a, *y = b;

  return x->track != y->track ? LKS_COMPARE (x->track, y->track) : compare_starts (a, b);
}

/* The innermost of @events, ordered by thread and start, that surrounds @launch. */
static const LksKinetoEvent *
find_around (GArray *events, const LksEvent *launch)
{
  LksKinetoEvent moment = { .track = launch->track, .start = launch->span.start };
  guint low = 0, high = events->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_threads (LKS_AT (events, LksKinetoEvent, middle), &moment) <= 0)
        low = middle + 1;
      else
        high = middle;
    }

  /* These ranges nest only when operations are coalesced, and then shallowly. */
  for (guint i = low; i > 0 && low - i < 64; i--)
    {
      const LksKinetoEvent *event = LKS_AT (events, LksKinetoEvent, i - 1);

      if (event->track == launch->track && launch->span.start <= event->start + event->duration)
        return event;
    }
  return NULL;
}

static void
inherit (LksKinetoArguments *to, const LksKinetoEvent *event)
{
  const LksKinetoArguments *from = event != NULL ? &event->arguments : NULL;

  if (from == NULL)
    return;

  if (to->collective == NULL)
    to->collective = from->collective;
  if (to->n_in == LKS_UNKNOWN)
    {
      to->n_in = from->n_in;
      to->n_out = from->n_out;
      to->data_type = from->data_type;
      to->in_splits = from->in_splits;
    }
  if (to->group_name == NULL)
    {
      to->group_name = from->group_name;
      to->group_role = from->group_role;
      to->group_ranks = from->group_ranks;
    }

  /* LKS_UNKNOWN is below every value. */
  to->group_size = MAX (to->group_size, from->group_size);
  to->rank_start = MAX (to->rank_start, from->rank_start);
  to->rank_stride = MAX (to->rank_stride, from->rank_stride);
  to->group_peer = MAX (to->group_peer, from->group_peer);
  to->global_peer = MAX (to->global_peer, from->global_peer);
  to->sequence = MAX (to->sequence, from->sequence);
}

static const LksTree *
find_group_config (const Join *join, const char *name)
{
  const GPtrArray *configs = lks_tree_get_children (join->group_configs, LKS_TREE_LIST);

  /* A process in one group only need not name it. */
  if (name == NULL)
    return configs->len == 1 && lks_tree_get_integer (configs->pdata[0], "pg_size") ==
                                    join->reading->fragment->world_size
               ? configs->pdata[0]
               : NULL;

  LKS_FOR_EACH_POINTER (LksTree, config, configs)
    if (g_strcmp0 (lks_tree_get_text (config, "pg_name"), name) == 0)
      return config;
  return NULL;
}

static void
declare_strided_members (GArray *members, const LksKinetoArguments *arguments)
{
  gint64 size = arguments->group_size, start = arguments->rank_start,
         stride = arguments->rank_stride;

  if (members->len > 0 || size <= 0 || size > LKS_LIMIT_RANK || start < 0 || stride <= 0 ||
      stride > LKS_LIMIT_RANK || start + (size - 1) * stride > LKS_LIMIT_RANK)
    return;

  for (gint64 i = 0; i < size; i++)
    *(int *) lks_array_grow (members) = (int) (start + i * stride);
}

static guint32
find_group (const Join *join, const LksKinetoArguments *arguments)
{
  LksReading *reading = join->reading;
  const LksTree *config = find_group_config (join, arguments->group_name);
  const char *name = config != NULL ? lks_tree_get_text (config, "pg_name") : arguments->group_name;
  const char *role =
      arguments->group_role != NULL ? arguments->group_role : lks_tree_get_text (config, "pg_desc");
  guint32 index = lks_fragment_ensure_group (
      reading->fragment, lks_strings_add (reading->strings, name != NULL ? name : ""));
  LksGroup *group = LKS_AT (reading->fragment->groups, LksGroup, index);

  if (name == NULL || group->members->len > 0)
    return index;

  if (role != NULL && strcmp (role, "undefined") != 0)
    group->role = lks_strings_add (reading->strings, role);

  lks_reading_declare_members (reading, index, lks_tree_get (config, "ranks"));
  if (arguments->group_ranks != NULL)
    {
      g_autoptr (LksTree) ranks =
          lks_tree_new_scalar (lks_slice (arguments->group_ranks), LKS_TREE_DOUBLE_QUOTED);

      lks_reading_declare_members (reading, index, ranks);
    }
  declare_strided_members (group->members, arguments);
  return index;
}

static int
find_peer (const Join *join, const LksCollective *op, const LksKinetoArguments *arguments)
{
  GArray *members = LKS_AT (join->reading->fragment->groups, LksGroup, op->group)->members;

  if (op->kind != LKS_KIND_SEND && op->kind != LKS_KIND_RECEIVE)
    return -1;
  if (arguments->global_peer >= 0)
    return lks_reading_check_rank (join->reading, arguments->global_peer);
  return arguments->group_peer >= 0 && arguments->group_peer < members->len
             ? *LKS_AT (members, int, arguments->group_peer)
             : -1;
}

/* "[]" and "[4, 4]" are even; "[4, 2]" is not. */
static gboolean
splits_differ (const char *splits)
{
  gint64 first = LKS_UNKNOWN;

  for (const char *p = splits; p != NULL && (p = strpbrk (p, "0123456789")) != NULL;)
    {
      gint64 split = lks_parse_digits (p, &p);

      if (first != LKS_UNKNOWN && split != first)
        return TRUE;
      first = split;
    }
  return FALSE;
}

static void
add_collective (const Join *join,
                const LksKinetoEvent *event,
                const LksKinetoArguments *arguments,
                LksKind kind,
                gint64 issued)
{
  LksCollective op = lks_collective_blank ();
  gint64 n_elements =
      kind == LKS_KIND_ALL_GATHER && arguments->n_out > 0 ? arguments->n_out : arguments->n_in;

  op.name = event->name;
  op.kind = kind;

  op.flags =
      LKS_COLLECTIVE_SPINS | (splits_differ (arguments->in_splits) ? LKS_COLLECTIVE_UNEVEN : 0);
  op.issued = issued;
  op.elapse = event->duration;
  op.start = event->start > 0 || event->duration > 0 ? event->start : LKS_UNKNOWN;
  op.sequence = lks_kind_is_point_to_point (kind) ? LKS_UNKNOWN : arguments->sequence;
  op.group = find_group (join, arguments);
  op.peer = find_peer (join, &op, arguments);
  lks_collective_set_message (&op, arguments->data_type, n_elements);

  lks_capture_add_collective (join->process->capture, &op);
}

static const LksEvent *
find_event (const LksRank *rank, const LksKinetoEvent *kernel)
{
  gint64 start = kernel->start != 0 || kernel->duration != 0 ? kernel->start : LKS_UNKNOWN;
  guint32 i = lks_events_count_before (rank->device, start);

  for (guint32 end = MIN (rank->device->len, i + MAX_SIMULTANEOUS); i < end; i++)
    if (LKS_AT (rank->device, LksEvent, i)->tag == kernel->tag)
      return LKS_AT (rank->device, LksEvent, i);
  return NULL;
}

static void
join_kernel (const Join *join, const LksKinetoEvent *kernel)
{
  const LksKinetoProcess *process = join->process;
  const LksEvent *event = find_event (&process->capture->rank, kernel);
  const LksEvent *launch =
      event != NULL ? lks_rank_get_parent (&process->capture->rank, event) : NULL;
  const LksKinetoEvent *range =
      launch != NULL ? find_around (process->events[LKS_KINETO_RANGE], launch) : NULL;
  LksKinetoArguments arguments = kernel->arguments;
  LksKind kind = LKS_KIND_OTHER;

  /* Its peers may not have recorded it, and the other run has others. */
  if (event != NULL && event->is_earlier)
    return;
  if (launch != NULL)
    inherit (&arguments, find_around (process->events[LKS_KINETO_PARAMETERS], launch));
  inherit (&arguments, range);

  /* The kernel's own name is the last resort: NCCL runs all-reduces in kernels called SendRecv. */
  if (arguments.collective != NULL)
    kind = lks_kind_from_name (arguments.collective);
  if (kind == LKS_KIND_OTHER && range != NULL)
    kind = lks_kind_from_name (range->name);
  if (kind == LKS_KIND_OTHER)
    kind = lks_kind_from_name (kernel->name);

  add_collective (join, kernel, &arguments, kind,
                  launch != NULL ? launch->span.start : kernel->start);
}

/* Worker threads race, so the order of issue comes from the calls: each piece of work belongs to
 * the oldest open call of its kind and size. */
static void
join_host_work (const Join *join)
{
  GArray *calls = join->process->events[LKS_KINETO_CALL];
  g_autoptr (GQueue) open_calls = g_queue_new ();
  guint next_call = 0;

  LKS_FOR_EACH (LksKinetoEvent, work, join->process->events[LKS_KINETO_HOST_WORK])
    {
      LksKind kind = lks_kind_from_name (work->name);
      gint64 issued = work->start;

      for (; next_call < calls->len &&
             LKS_AT (calls, LksKinetoEvent, next_call)->start <= work->start;
           next_call++)
        g_queue_push_tail (open_calls, LKS_AT (calls, LksKinetoEvent, next_call));
      while (open_calls->length > 256)
        g_queue_pop_head (open_calls);

      for (GList *item = open_calls->head; item != NULL; item = item->next)
        {
          const LksKinetoEvent *call = item->data;

          if (call->arguments.n_in == work->arguments.n_in &&
              lks_kind_from_name (call->name) == kind)
            {
              issued = call->start;
              g_queue_delete_link (open_calls, item);
              break;
            }
        }
      add_collective (join, work, &work->arguments, kind, issued);
    }
}

void
lks_kineto_join (LksReading *reading,
                 LksKinetoProcess *process,
                 const LksTree *group_configs,
                 gint64 base_time)
{
  Join join = { reading, process, group_configs };

  lks_reading_link_events (reading, process->capture);
  g_array_sort (process->events[LKS_KINETO_PARAMETERS], compare_threads);
  g_array_sort (process->events[LKS_KINETO_RANGE], compare_threads);
  g_array_sort (process->events[LKS_KINETO_CALL], compare_starts);
  g_array_sort (process->events[LKS_KINETO_HOST_WORK], compare_starts);

  LKS_FOR_EACH (LksKinetoEvent, kernel, process->events[LKS_KINETO_KERNEL])
    join_kernel (&join, kernel);
  join_host_work (&join);

  lks_capture_place_in_steps (process->capture);
  lks_rank_shift (&process->capture->rank, base_time);
  lks_trace_join_memory (reading, &process->capture->rank, process->memory, base_time);
}
