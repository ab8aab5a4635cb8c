/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-hangs.h"

#include "base/lks-number.h"

typedef struct
{
  GHashTable *dumps;   /* by rank */
  GHashTable *waiting; /* ranks */
  GArray *faults;
} Search;

/* One rank's share of one collective. The parts of a batch have one number, and add up. */
typedef struct
{
  int rank;
  const LksDumpEntry *entry; /* the first part */
  const LksDumpEntry *last;
  gint64 n_inputs;
  gint64 n_outputs;
  gboolean is_cut; /* the ring may have lost its first parts */
} Call;

static void
fault_clear (gpointer data)
{
  g_array_unref (((LksHangFault *) data)->most);
  g_array_unref (((LksHangFault *) data)->others);
}

static LksHangFault *
add_fault (Search *self,
           LksHangFaultKind kind,
           const LksDumpGroup *group,
           const LksDumpEntry *usual)
{
  LksHangFault *fault = lks_array_grow (self->faults);

  *fault = (LksHangFault){ .kind = kind,
                           .group = group,
                           .usual = usual,
                           .most = lks_array_new (sizeof (int)),
                           .others = lks_array_new (sizeof (int)),
                           .has_timed_out = usual->has_timed_out };
  return fault;
}

static void
add_absent (const Search *self, LksHangFault *fault, int rank)
{
  g_array_append_val (fault->others, rank);
  fault->n_stalled += !g_hash_table_contains (self->waiting, GINT_TO_POINTER (rank));
  fault->n_without_dump += !g_hash_table_contains (self->dumps, GINT_TO_POINTER (rank));
}

static gboolean
is_pending (const LksDumpEntry *entry)
{
  return entry->state == LKS_DUMP_SCHEDULED || entry->state == LKS_DUMP_STARTED;
}

/* A dump may hold unfinished entries only. Then the rank's counter tells, taken to be numbered as
 * its peers' is. @latest has each rank's last entry in the group. */
static gboolean
has_entered (const Search *self, GHashTable *latest, int rank, const LksDumpEntry *entry)
{
  const LksDumpEntry *last = g_hash_table_lookup (latest, GINT_TO_POINTER (rank));
  const LksDump *dump = g_hash_table_lookup (self->dumps, GINT_TO_POINTER (rank));

  if (last != NULL)
    return last->sequence >= entry->sequence;
  if (dump != NULL)
    LKS_FOR_EACH (LksDumpStatus, status, dump->statuses)
      if (status->local_group == entry->local_group)
        return status->last_enqueued >= entry->sequence;
  return entry->state == LKS_DUMP_FINISHED;
}

static gboolean
counts_agree (gint64 a, gint64 b)
{
  return a == b || a == LKS_UNKNOWN || b == LKS_UNKNOWN;
}

static gboolean
types_agree (const LksDumpEntry *a, const LksDumpEntry *b)
{
  return a->data_types == b->data_types || a->data_types[0] == '\0' || b->data_types[0] == '\0';
}

static gboolean
sizes_agree (const Call *a, const Call *b)
{
  gboolean inputs_agree = counts_agree (a->n_inputs, b->n_inputs),
           outputs_agree = counts_agree (a->n_outputs, b->n_outputs);

  switch (a->entry->kind)
    {
    case LKS_KIND_ALL_REDUCE:
    case LKS_KIND_BROADCAST:
    case LKS_KIND_REDUCE:
      return a->entry == a->last && b->entry == b->last ? a->entry->inputs == b->entry->inputs
                                                        : inputs_agree;
    case LKS_KIND_ALL_GATHER:
    case LKS_KIND_REDUCE_SCATTER:
      return inputs_agree && outputs_agree;
    case LKS_KIND_GATHER:
      return inputs_agree;
    case LKS_KIND_SCATTER:
      return outputs_agree;
    default:
      return TRUE;
    }
}

static gboolean
are_alike (const Call *a, const Call *b)
{
  return a->is_cut || b->is_cut ||
         (strcmp (a->entry->operation, b->entry->operation) == 0 &&
          types_agree (a->entry, b->entry) && sizes_agree (a, b));
}

/* Boyer and Moore's vote. */
static const Call *
find_usual (GArray *calls)
{
  const Call *usual = LKS_AT (calls, Call, 0);
  guint lead = 0;

  LKS_FOR_EACH (Call, call, calls)
    if (!call->is_cut)
      {
        usual = lead == 0 ? call : usual;
        lead += are_alike (usual, call) ? 1 : -1;
      }
  return usual;
}

static gboolean
check_mismatch (Search *self, const LksDumpGroup *group, GArray *calls, const Call *usual)
{
  const Call *odd = NULL;
  LksHangFault *fault;

  LKS_FOR_EACH (Call, call, calls)
    if (odd == NULL && !are_alike (usual, call))
      odd = call;
  if (odd == NULL)
    return FALSE;
  fault = add_fault (self, LKS_FAULT_MISMATCH, group, usual->entry);
  fault->odd = odd->entry;
  if (odd->entry->inputs == usual->entry->inputs && odd->n_inputs != usual->n_inputs)
    {
      fault->n_in_batches[0] = usual->n_inputs;
      fault->n_in_batches[1] = odd->n_inputs;
    }
  LKS_FOR_EACH (Call, call, calls)
    if (are_alike (usual, call) || are_alike (odd, call))
      g_array_append_val (are_alike (usual, call) ? fault->most : fault->others, call->rank);
    else
      fault->n_unlike_both++;
  return TRUE;
}

static gboolean
check_absence (Search *self,
               const LksDumpGroup *group,
               GHashTable *latest,
               GArray *calls,
               const Call *usual)
{
  LksHangFault *fault = NULL;

  LKS_FOR_EACH (int, rank, group->members)
    if (!has_entered (self, latest, *rank, usual->last))
      {
        if (fault == NULL)
          fault = add_fault (self, LKS_FAULT_ABSENCE, group, usual->entry);
        add_absent (self, fault, *rank);
      }
  if (fault != NULL)
    LKS_FOR_EACH (Call, call, calls)
      g_array_append_val (fault->most, call->rank);
  return fault != NULL;
}

/* Each rank of an all-to-all may send what it likes, but all of it has to be received. */
static gboolean
check_balance (Search *self, const LksDumpGroup *group, GArray *calls, const Call *usual)
{
  gint64 n_sent = 0, n_received = 0;
  LksHangFault *fault;

  if (usual->entry->kind != LKS_KIND_ALL_TO_ALL || calls->len != group->members->len ||
      (!group->is_declared && calls->len != g_hash_table_size (self->dumps)))
    return FALSE;
  LKS_FOR_EACH (Call, call, calls)
    {
      if (call->is_cut || call->n_inputs == LKS_UNKNOWN || call->n_outputs == LKS_UNKNOWN)
        return FALSE;
      n_sent = lks_add_known (n_sent, call->n_inputs);
      n_received = lks_add_known (n_received, call->n_outputs);
    }
  if (n_sent == n_received)
    return FALSE;
  fault = add_fault (self, LKS_FAULT_IMBALANCE, group, usual->entry);
  fault->n_sent = n_sent;
  fault->n_received = n_received;
  LKS_FOR_EACH (Call, call, calls)
    g_array_append_val (fault->most, call->rank);
  return TRUE;
}

/* Those that are furthest on are the most, and the rest are the others. */
static gboolean
check_progress (Search *self, const LksDumpGroup *group, GArray *calls, const Call *usual)
{
  LksDumpState furthest = LKS_DUMP_STATE_UNKNOWN;
  gboolean is_any_pending = FALSE;
  LksHangFault *fault;

  LKS_FOR_EACH (Call, call, calls)
    {
      furthest = MAX (furthest, call->last->state);
      is_any_pending = is_any_pending || is_pending (call->last);
    }
  if (!is_any_pending)
    return FALSE;

  /* A member that has entered and lists it no longer has finished it. */
  if (calls->len < group->members->len)
    furthest = LKS_DUMP_FINISHED;
  fault =
      add_fault (self, furthest == LKS_DUMP_FINISHED ? LKS_FAULT_LEFT_BEHIND : LKS_FAULT_STANDSTILL,
                 group, usual->entry);
  LKS_FOR_EACH (Call, call, calls)
    {
      g_array_append_val (call->last->state == furthest ? fault->most : fault->others, call->rank);
      fault->has_timed_out |= call->last->has_timed_out;
    }
  return TRUE;
}

static int
compare_sequences (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksDumpPart *) a)->entry->sequence,
                      ((const LksDumpPart *) b)->entry->sequence);
}

static void
add_part (GArray *calls, const LksDumpPart *part)
{
  const LksDumpEntry *entry = part->entry;
  Call *call = calls->len > 0 ? LKS_AT (calls, Call, calls->len - 1) : NULL;

  if (call == NULL || call->rank != part->dump->rank)
    {
      *(Call *) lks_array_grow (calls) = (Call){ part->dump->rank,
                                                 entry,
                                                 entry,
                                                 entry->n_inputs,
                                                 entry->n_outputs,
                                                 entry->ends_batch && part->dump->has_gaps };
      return;
    }
  call->last = entry;
  call->n_inputs = lks_add_known (call->n_inputs, entry->n_inputs);
  call->n_outputs = lks_add_known (call->n_outputs, entry->n_outputs);
  call->is_cut =
      part->dump->has_gaps && call->entry == LKS_AT (part->dump->entries, LksDumpEntry, 0);
}

/* Everything after a group's first fault follows from it. Dumps are not taken at one instant, so a
 * rank that is merely behind is told only if nothing else is wrong. */
static void
check_collectives (Search *self, const LksDumpGroup *group)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) parts = g_array_copy (group->collectives);
  g_autoptr (GArray) calls = lks_array_new (sizeof (Call));
  guint n_before = self->faults->len;

  LKS_FOR_EACH (LksDumpPart, part, parts)
    g_hash_table_insert (latest, GINT_TO_POINTER (part->dump->rank), (gpointer) part->entry);
  g_array_sort (parts, compare_sequences);
  for (guint i = 0; i < parts->len; i++)
    {
      const LksDumpPart *part = LKS_AT (parts, LksDumpPart, i);
      const Call *usual;

      add_part (calls, part);
      if (i + 1 < parts->len && compare_sequences (part, part + 1) == 0)
        continue;
      usual = find_usual (calls);
      if (check_mismatch (self, group, calls, usual) ||
          check_absence (self, group, latest, calls, usual) ||
          check_balance (self, group, calls, usual))
        {
          if (self->faults->len > n_before + 1)
            g_array_remove_index (self->faults, n_before);
          return;
        }
      if (self->faults->len == n_before && check_progress (self, group, calls, usual) &&
          LKS_AT (self->faults, LksHangFault, n_before)->kind == LKS_FAULT_STANDSTILL)
        return;
      g_array_set_size (calls, 0);
    }
}

/* The receives of one link come before its sends. */
static int
compare_links (gconstpointer a, gconstpointer b)
{
  const LksDumpEntry *x = ((const LksDumpPart *) a)->entry, *y = ((const LksDumpPart *) b)->entry;

  if (x->source != y->source)
    return LKS_COMPARE (x->source, y->source);
  return x->destination != y->destination
             ? LKS_COMPARE (x->destination, y->destination)
             : LKS_COMPARE (x->kind == LKS_KIND_SEND, y->kind == LKS_KIND_SEND);
}

/* @ends has the sends and the receives from one rank to another, which pair in order. */
static void
check_link (Search *self, const LksDumpGroup *group, const int ranks[2], GPtrArray *const ends[2])
{
  for (guint i = 0; i < MAX (ends[0]->len, ends[1]->len); i++)
    {
      guint present = i < ends[0]->len ? 0 : 1;
      const LksDumpEntry *entry = ends[present]->pdata[i];
      const LksDumpEntry *answer = present == 0 && i < ends[1]->len ? ends[1]->pdata[i] : NULL;
      LksHangFault *fault;

      if (answer != NULL
              ? types_agree (entry, answer) && counts_agree (entry->n_inputs, answer->n_outputs)
              : !is_pending (entry))
        continue;
      fault =
          add_fault (self, answer != NULL ? LKS_FAULT_MISMATCH : LKS_FAULT_ABSENCE, group, entry);
      fault->odd = answer;
      g_array_append_val (fault->most, ranks[present]);
      add_absent (self, fault, ranks[1 - present]);
      return;
    }
}

static gboolean
holds_everything (const Search *self, int rank)
{
  const LksDump *dump = g_hash_table_lookup (self->dumps, GINT_TO_POINTER (rank));

  return dump != NULL && !dump->has_gaps;
}

/* Where a ring has lost entries, only what is still pending can be paired. */
static void
check_transfers (Search *self, const LksDumpGroup *group)
{
  g_autoptr (GArray) parts = g_array_copy (group->transfers);
  g_autoptr (GPtrArray) sends = g_ptr_array_new ();
  g_autoptr (GPtrArray) receives = g_ptr_array_new ();

  g_array_sort (parts, compare_links);
  for (guint i = 0; group->is_declared && i < parts->len; i++)
    {
      const LksDumpPart *part = LKS_AT (parts, LksDumpPart, i);
      const LksDumpEntry *entry = part->entry;
      gboolean is_send = entry->kind == LKS_KIND_SEND;
      int ranks[2];

      if (entry->source < 0 ||
          (guint) MAX (entry->source, entry->destination) >= group->members->len)
        continue;
      ranks[0] = *LKS_AT (group->members, int, entry->source);
      ranks[1] = *LKS_AT (group->members, int, entry->destination);
      if (part->dump->rank == ranks[!is_send] &&
          (is_pending (entry) ||
           (holds_everything (self, ranks[0]) && holds_everything (self, ranks[1]))))
        g_ptr_array_add (is_send ? sends : receives, (gpointer) entry);
      if (i + 1 < parts->len && part[1].entry->source == entry->source &&
          part[1].entry->destination == entry->destination)
        continue;
      check_link (self, group, ranks, (GPtrArray *const[]){ sends, receives });
      g_ptr_array_set_size (sends, 0);
      g_ptr_array_set_size (receives, 0);
    }
}

static gboolean
is_cause (const LksHangFault *fault)
{
  return fault->kind < LKS_FAULT_ABSENCE ||
         (fault->kind == LKS_FAULT_ABSENCE && fault->n_stalled > 0);
}

/* Ranks that are stalled outside any collective are a cause, since the rest wait for them. Among
 * ranks that all wait for something, the oldest wait is the likeliest. */
static int
compare_faults (gconstpointer a, gconstpointer b)
{
  const LksHangFault *x = a, *y = b;

  if (is_cause (x) != is_cause (y))
    return is_cause (x) ? -1 : 1;
  if (x->kind != y->kind && (is_cause (x) || MAX (x->kind, y->kind) == LKS_FAULT_LEFT_BEHIND))
    return LKS_COMPARE (x->kind, y->kind);
  if (x->kind == LKS_FAULT_ABSENCE && x->n_stalled != y->n_stalled)
    return LKS_COMPARE (y->n_stalled, x->n_stalled);
  return LKS_COMPARE (x->usual->created, y->usual->created);
}

/* Once there is a cause, it is no news that what was queued behind it has not finished. */
static void
drop_effects (GArray *faults)
{
  for (guint i = faults->len; i-- > 0 && is_cause (LKS_AT (faults, LksHangFault, 0));)
    if (LKS_AT (faults, LksHangFault, i)->kind > LKS_FAULT_ABSENCE)
      g_array_remove_index (faults, i);
}

/* Returns LksHangFaults that borrow from @run and @groups, the likeliest cause first. */
GArray *
lks_faults_find (const LksRun *run, GPtrArray *groups)
{
  g_autoptr (GHashTable) dumps = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) waiting = g_hash_table_new (NULL, NULL);
  Search search = { dumps, waiting, lks_array_new (sizeof (LksHangFault)) };

  g_array_set_clear_func (search.faults, fault_clear);
  LKS_FOR_EACH_POINTER (LksDump, dump, run->dumps)
    {
      g_hash_table_insert (dumps, GINT_TO_POINTER (dump->rank), dump);
      LKS_FOR_EACH (LksDumpEntry, entry, dump->entries)
        if (entry->state != LKS_DUMP_FINISHED)
          g_hash_table_add (waiting, GINT_TO_POINTER (dump->rank));
    }
  LKS_FOR_EACH_POINTER (LksDumpGroup, group, groups)
    {
      check_collectives (&search, group);
      check_transfers (&search, group);
    }
  g_array_sort (search.faults, compare_faults);
  drop_effects (search.faults);
  return search.faults;
}
