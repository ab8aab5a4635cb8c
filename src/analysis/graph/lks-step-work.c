/* SPDX-License-Identifier: MIT */

#include "analysis/graph/lks-step-work.h"

#include "base/lks-text.h"

/* Enough steps to tell the usual one from those that also log or evaluate. */
#define MAX_EXAMINED_STEPS 32

typedef struct
{
  guint32 track;
  guint n_items;
  guint64 contents;
  gboolean has_launches;
  gint64 issued;
} Lane;

typedef struct
{
  LksStepWork *work;
  const LksCalls *calls;
  const LksRank *rank;
  const LksRankLedger *full;
  LksGrain grain;
  gboolean lists_collectives; /* they are not among the events */
  guint n_lanes;              /* the tracks, the host, its collectives, and then the groups */
  LksMeanings *meanings;

  /* Of the step at hand. */
  GArray *items;
  GArray *launches;
  GHashTable *by_operator; /* the index of its item plus 1 */
} Lister;

static gboolean
means (const Lister *self, const LksEvent *event, LksMeaning meaning)
{
  return (lks_meanings_get (self->meanings, event->type) & meaning) != 0;
}

/* One that the program could call by name, and not a wrapper of autograd or of a compiler, nor
 * a range that Nsight Systems files as an operator. */
static gboolean
is_public (const Lister *self, const LksEvent *event)
{
  return event->type->role == LKS_ROLE_OPERATOR && strstr (event->type->name, "::") != NULL &&
         strchr (event->type->name, ' ') == NULL && !means (self, event, LKS_MEANS_BACKWARD);
}

/* The outermost public operator within the module, since that is the same for every vendor; or
 * else the innermost of any kind. */
static const LksEvent *
find_operator (const Lister *self, const LksEvent *event)
{
  const LksEvent *found = NULL;

  for (; event != NULL && event->type->role != LKS_ROLE_MODULE;
       event = lks_rank_get_parent (self->rank, event))
    if (is_public (self, event) || (found == NULL && event->type->role == LKS_ROLE_OPERATOR))
      found = event;
  return found;
}

static guint32
find_call (const Lister *self, const LksEvent *event)
{
  return lks_rank_ledger_find_call (
      self->full,
      event != NULL ? (guint32) (event - LKS_AT (self->rank->host, LksEvent, 0)) : LKS_NONE);
}

/* Some vendors number each collective in its name. A fill, unlike a copy from one memory to
 * another, has a remark that a replayed graph does not keep. */
static const char *
name_work (const Lister *self, const LksEventType *type)
{
  LksSlice name = lks_slice (type->name);

  if (type->role == LKS_ROLE_COPY && strstr (name.data, " (") != NULL &&
      strstr (name.data, "->") == NULL)
    return lks_strings_add_slice (self->work->strings,
                                  (LksSlice){ name.data, strstr (name.data, " (") - name.data });
  if (type->role != LKS_ROLE_COLLECTIVE)
    return type->name;
  while (name.length > 1 && strchr ("0123456789_", name.data[name.length - 1]) != NULL)
    name.length--;
  return name.data[name.length] == '_' ? lks_strings_add_slice (self->work->strings, name)
                                       : type->name;
}

/* One new kernel renumbers all that a compiler makes after it. */
static guint64
hash_name (const Lister *self, const LksEvent *event, const char *text)
{
  LksSlice name = lks_slice (
      text == event->type->name ? lks_event_type_get_unnumbered_name (event->type) : text);

  while (name.length > 1 && strchr ("0123456789_.", name.data[name.length - 1]) != NULL &&
         means (self, event, LKS_MEANS_NUMBERED))
    name.length--;
  return lks_hash_slice (name);
}

static gboolean
lies_in (const Lister *self, const LksEvent *event, LksMeaning meaning)
{
  while (event != NULL && !means (self, event, meaning))
    event = lks_rank_get_parent (self->rank, event);
  return event != NULL;
}

static gboolean
is_bucket (const Lister *self, const LksEvent *event, const LksEvent *op, const LksEvent *caller)
{
  return (event->type->role == LKS_ROLE_COLLECTIVE ||
          event->type->role == LKS_ROLE_HOST_COLLECTIVE ||
          means (self, event, LKS_MEANS_COMMUNICATION)) &&
         (lks_kind_from_name (event->type->name) == LKS_KIND_ALL_REDUCE ||
          (op != NULL && lks_kind_from_name (op->type->name) == LKS_KIND_ALL_REDUCE)) &&
         lies_in (self, caller, LKS_MEANS_GRADIENT);
}

static LksStepItem *
add_item (Lister *self, const LksEvent *event, const LksEvent *op, const LksEvent *caller)
{
  const LksEventType *described = op != NULL ? op->type : event->type;
  LksStepItem *item = lks_array_grow (self->items);

  *item = (LksStepItem){ .op = op != NULL ? op->type->name : event->type->owner,
                         .recorded_name = event->type->name,
                         .shapes = described->shapes,
                         .data_type = described->data_type,
                         .call = find_call (self, op != NULL ? op : caller),
                         .lane = event->track,
                         .only_copies = TRUE,
                         .is_bucket = is_bucket (self, event, op, caller),
                         .id = self->items->len - 1,
                         .issued = caller != NULL ? caller->span.start : G_MAXINT64 };

  if (item->op != NULL)
    item->name_hash = hash_name (self, op != NULL ? op : event, item->op);

  /* What is in each bucket follows from the parameters, whose own layers show a change. */
  if (item->is_bucket || lies_in (self, caller, LKS_MEANS_UNPACKING))
    item->shapes = NULL;
  return item;
}

/* The copies and fills that a library makes around its kernels are not told. */
static void
add_kernel (Lister *self, LksStepItem *item, const LksEvent *event)
{
  gboolean is_copy = event->type->role == LKS_ROLE_COPY;
  const char *name = name_work (self, event->type);

  item->time += (double) lks_span_get_length (event->span);
  if (is_copy && !item->only_copies)
    return;
  if (!is_copy && item->only_copies)
    {
      item->kernel_hash = item->n_kernels = 0;
      item->only_copies = FALSE;
      item->lane = event->track;
    }

  /* A sum, since kernels on several streams start in any order. */
  item->kernel_hash += hash_name (self, event, name);
  if (item->n_kernels++ < LKS_MAX_NAMED_KERNELS)
    item->kernels[item->n_kernels - 1] = name;
}

static void
add_device_work (Lister *self, const LksEvent *event)
{
  const LksEvent *launch = lks_rank_get_parent (self->rank, event);
  gboolean is_replayed = launch != NULL && means (self, launch, LKS_MEANS_GRAPH_LAUNCH);
  const LksEvent *op = is_replayed ? NULL : find_operator (self, launch);
  gboolean joins =
      op != NULL && self->grain == LKS_GRAIN_OPERATORS && event->type->role != LKS_ROLE_COLLECTIVE;
  guint known = joins ? GPOINTER_TO_UINT (g_hash_table_lookup (self->by_operator, op)) : 0;

  if (known == 0)
    {
      add_item (self, event, op, launch);
      known = self->items->len;
      if (joins)
        g_hash_table_insert (self->by_operator, (gpointer) op, GUINT_TO_POINTER (known));
    }
  add_kernel (self, LKS_AT (self->items, LksStepItem, known - 1), event);
  if (self->work->has_waits && launch != NULL)
    *(LksStepLaunch *) lks_array_grow (self->launches) =
        (LksStepLaunch){ LKS_AT (self->rank->tracks, LksTrack, event->track)->number,
                         launch->span.start, known - 1 };
}

static gboolean
is_in_collective (const Lister *self, const LksEvent *event)
{
  while ((event = lks_rank_get_parent (self->rank, event)) != NULL)
    if (event->type->role == LKS_ROLE_HOST_COLLECTIVE)
      return TRUE;
  return FALSE;
}

/* A wrapper gives way to the operators in it, and a mere view is no work. */
static gboolean
is_host_item (const Lister *self, const LksEvent *event)
{
  const LksEvent *end = LKS_AT (self->rank->host, LksEvent, self->rank->host->len);
  gboolean is_view = means (self, event, LKS_MEANS_VIEW);

  if (find_operator (self, event) != event || is_in_collective (self, event))
    return FALSE;
  if (is_public (self, event) && !is_view)
    return TRUE;
  for (const LksEvent *inner = event + 1; inner < end && inner->span.start < event->span.end;
       inner++)
    if (inner->track == event->track && inner->type->role == LKS_ROLE_OPERATOR &&
        !(is_view && means (self, inner, LKS_MEANS_VIEW)))
      return is_view;
  return !is_view && !means (self, event, LKS_MEANS_BACKWARD);
}

/* Worker threads take collectives up whenever they can, so each goes where it was asked for. */
static void
add_host_collectives (Lister *self, GPtrArray *collectives, GPtrArray *requests)
{
  for (guint i = 0; i < collectives->len; i++)
    {
      const LksEvent *event = collectives->pdata[i];
      LksStepItem *item = add_item (self, event, event,
                                    requests->len == collectives->len ? requests->pdata[i] : NULL);

      if (requests->len == collectives->len)
        item->call = find_call (self, requests->pdata[i]);
      item->lane = self->rank->tracks->len + 1;
      item->time = (double) lks_span_get_length (event->span);
    }
}

/* Ascend lists its collectives apart from its kernels, with no stream and no launch. */
static void
add_listed_collectives (Lister *self, guint32 step)
{
  LKS_FOR_EACH (LksCollective, op, self->rank->collectives)
    if (op->step == step)
      {
        LksEventType type = lks_event_type_blank (op->name, LKS_ROLE_COLLECTIVE);
        LksEvent event = { .type = &type, .span = { 0, MAX (op->elapse, 0) }, .parent = LKS_NONE };
        LksStepItem *item;

        type.data_type = op->data_type;
        if (op->size >= 0)
          type.shapes = lks_strings_take (self->work->strings,
                                          lks_format_exact ((double) op->size, LKS_UNIT_SIZE));
        item = add_item (self, &event, NULL, NULL);
        add_kernel (self, item, &event);
        item->lane = self->rank->tracks->len + 2 + op->group;
      }
}

static gboolean
has_role (GArray *events, LksRole role)
{
  LKS_FOR_EACH (LksEvent, event, events)
    if (event->type->role == role)
      return TRUE;
  return FALSE;
}

static void
add_events (Lister *self, GPtrArray *events)
{
  g_autoptr (GPtrArray) collectives = g_ptr_array_new ();
  g_autoptr (GPtrArray) requests = g_ptr_array_new ();

  LKS_FOR_EACH_POINTER (const LksEvent, event, events)
    {
      if (self->items->len > LKS_MAX_STEP_ITEMS)
        break;
      if (lks_role_is_device (event->type->role))
        add_device_work (self, event);
      else if (event->type->role == LKS_ROLE_HOST_COLLECTIVE)
        g_ptr_array_add (collectives, (gpointer) event);
      else if (means (self, event, LKS_MEANS_COMMUNICATION) && is_public (self, event))
        g_ptr_array_add (requests, (gpointer) event);

      if (self->grain == LKS_GRAIN_HOST && event->type->role == LKS_ROLE_OPERATOR &&
          is_host_item (self, event))
        {
          LksStepItem *item = add_item (self, event, event, event);

          item->lane = self->rank->tracks->len;
          item->time = (double) lks_span_get_length (event->span);
        }
    }
  add_host_collectives (self, collectives, requests);
}

static guint64
hash_inputs (const LksStepItem *item)
{
  return lks_hash_mix (lks_hash_text (item->shapes), lks_hash_text (item->data_type));
}

static int
compare_lanes (gconstpointer a, gconstpointer b)
{
  const Lane *x = a, *y = b;

  return x->n_items != y->n_items ? LKS_COMPARE (y->n_items, x->n_items)
                                  : LKS_COMPARE (x->contents, y->contents);
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  const LksStepItem *x = a, *y = b;

  return x->issued != y->issued ? LKS_COMPARE (x->issued, y->issued)
                                : LKS_COMPARE (x->lane, y->lane);
}

static gboolean
is_backward (const Lister *self, const LksStepItem *item)
{
  return (lks_calls_get (self->calls, item->call)->context & LKS_MEANS_BACKWARD) != 0;
}

/* A bucket fills up in any layer, which would then stand alone. All go where the last one is. */
static void
gather_buckets (Lister *self)
{
  const LksStepItem *last = NULL;

  for (guint i = self->items->len; i-- > 0;)
    {
      LksStepItem *item = LKS_AT (self->items, LksStepItem, i);

      if (item->is_bucket && last != NULL)
        item->issued = last->issued;
      else if (item->is_bucket || (item->op != NULL && !is_backward (self, item)))
        last = item->is_bucket ? item : NULL;
    }
  lks_array_sort (self->items, compare_items);
}

/* By launch. Where launches do not tell, stream after stream: how they interleave is timing. */
static void
order_items (Lister *self)
{
  g_autoptr (GArray) lanes = lks_array_new (sizeof (Lane));
  g_autofree guint32 *numbers = g_new0 (guint32, self->n_lanes);

  for (guint32 i = 0; i < self->n_lanes; i++)
    *(Lane *) lks_array_grow (lanes) = (Lane){ .track = i, .issued = G_MININT64 };
  LKS_FOR_EACH (LksStepItem, item, self->items)
    {
      Lane *lane = LKS_AT (lanes, Lane, item->lane);

      if (item->op == NULL)
        item->name_hash = item->kernel_hash;
      item->input_hash = hash_inputs (item);
      lane->n_items++;
      lane->contents = lks_hash_mix (lane->contents, item->name_hash);
      lane->has_launches |= item->issued != G_MAXINT64;
    }
  LKS_FOR_EACH (LksStepItem, item, self->items)
    {
      Lane *lane = LKS_AT (lanes, Lane, item->lane);

      if (item->issued == G_MAXINT64 && lane->has_launches)
        item->issued = lane->issued;
      lane->issued = item->issued;
    }

  g_array_sort (lanes, compare_lanes);
  for (guint32 i = 0; i < lanes->len; i++)
    numbers[LKS_AT (lanes, Lane, i)->track] = i;
  LKS_FOR_EACH (LksStepItem, item, self->items)
    item->lane = numbers[item->lane];
  lks_array_sort (self->items, compare_items);
  gather_buckets (self);
}

/* For items that are in order. A bucket is no longer beside the work that it waited for. */
static GArray *
link_waits (Lister *self)
{
  g_autoptr (GArray) found = lks_step_waits_find (self->rank, self->launches);
  g_autofree guint32 *places = lks_indexes_new (self->items->len);
  GArray *waits = lks_array_new (sizeof (LksStepWait));

  for (guint32 i = 0; i < self->items->len; i++)
    places[LKS_AT (self->items, LksStepItem, i)->id] = i;
  LKS_FOR_EACH (LksStepWait, wait, found)
    {
      LksStepWait placed = { places[wait->awaited], places[wait->waiting] };
      LksStepItem *item = LKS_AT (self->items, LksStepItem, placed.waiting);

      if (item->is_bucket || MAX (placed.awaited, placed.waiting) >= LKS_MAX_STEP_ITEMS ||
          item->lane == LKS_AT (self->items, LksStepItem, placed.awaited)->lane)
        continue;
      item->waits = TRUE;
      g_array_append_val (waits, placed);
    }
  return waits;
}

static gboolean
has_layer (const LksCalls *calls, guint32 index)
{
  for (; index != LKS_NONE; index = lks_calls_get (calls, index)->parent)
    if (lks_calls_get (calls, index)->role == LKS_ROLE_RANGE &&
        (lks_calls_get (calls, index)->meaning & LKS_MEANS_BACKWARD))
      return TRUE;
  return FALSE;
}

/* Storing a gradient belongs to no layer. It stays in the one before, which it would cut in two. */
static void
place_items (Lister *self)
{
  const LksStepItem *previous = NULL;

  LKS_FOR_EACH (LksStepItem, item, self->items)
    {
      item->is_backward = is_backward (self, item);
      item->place = item->is_backward && !item->is_bucket && previous != NULL &&
                            previous->is_backward && !has_layer (self->calls, item->call)
                        ? previous->place
                        : item->call;
      previous = item;
    }
}

/* Adds @n_steps steps that did @items, which have the outline of @form. */
static void
absorb_steps (LksStepForm *form, GArray *items, guint n_steps)
{
  form->n_steps += n_steps;
  for (guint i = 0; i < items->len; i++)
    {
      LksStepItem *kept = LKS_AT (form->items, LksStepItem, i);
      const LksStepItem *item = LKS_AT (items, LksStepItem, i);

      kept->time += (item->time - kept->time) * n_steps / form->n_steps;
      kept->kernels_vary |= item->kernel_hash != kept->kernel_hash;
      if (item->input_hash != kept->input_hash)
        {
          form->shapes_vary |= kept->shapes != NULL;
          kept->shapes = NULL;
          kept->input_hash = hash_inputs (kept);
        }
    }
}

static void
add_step (Lister *self, guint32 step, GPtrArray *events)
{
  g_autoptr (GArray) items = self->items = lks_array_new (sizeof (LksStepItem));
  g_autoptr (GArray) launches = lks_array_new (sizeof (LksStepLaunch));
  g_autoptr (GArray) waits = NULL;
  LksStepForm form = { .step = step, .n_steps = 1 };

  self->launches = launches;
  g_hash_table_remove_all (self->by_operator);
  add_events (self, events);
  if (self->lists_collectives)
    add_listed_collectives (self, step);
  order_items (self);
  waits = link_waits (self);
  form.is_cut = items->len > LKS_MAX_STEP_ITEMS;
  g_array_set_size (items, MIN (items->len, LKS_MAX_STEP_ITEMS));
  self->work->n_examined++;
  LKS_FOR_EACH (LksStepItem, item, items)
    {
      form.outline = lks_hash_mix (form.outline, item->name_hash);
      form.hash = lks_hash_mix (lks_hash_mix (form.hash, form.outline + item->lane),
                                item->kernel_hash + item->input_hash + item->waits);
    }

  LKS_FOR_EACH (LksStepForm, known, self->work->forms)
    if (known->hash == form.hash && known->items->len == items->len)
      {
        absorb_steps (known, items, 1);
        return;
      }
  if (items->len == 0)
    return;
  place_items (self);
  form.items = g_array_ref (items);
  form.waits = g_array_ref (waits);
  g_array_append_val (self->work->forms, form);
}

static void
free_events (gpointer events)
{
  if (events != NULL)
    g_ptr_array_unref (events);
}

/* For each step, an empty list if it is to be examined, or NULL. The middle ones are taken. */
static GPtrArray *
choose_steps (const LksSteps *steps)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func (free_events);
  guint n_steady = 0, seen = 0, first;

  LKS_FOR_EACH (LksStepTime, time, steps->times)
    n_steady += time->weight > 0;
  first = (n_steady - MIN (n_steady, MAX_EXAMINED_STEPS)) / 2;
  LKS_FOR_EACH (LksStepTime, time, steps->times)
    {
      seen += time->weight > 0;
      g_ptr_array_add (lists, time->weight > 0 && seen > first && seen <= first + MAX_EXAMINED_STEPS
                                  ? g_ptr_array_new ()
                                  : NULL);
    }
  return lists;
}

static void
sort_into_steps (const LksSteps *steps,
                 guint32 rank,
                 const LksRank *opened,
                 GArray *events,
                 GPtrArray *lists)
{
  LKS_FOR_EACH (LksEvent, event, events)
    {
      LksRole role = event->type->role;

      if ((lks_role_is_device (role) || role == LKS_ROLE_OPERATOR ||
           role == LKS_ROLE_HOST_COLLECTIVE) &&
          event->step < lists->len && lists->pdata[event->step] != NULL &&
          lks_steps_weigh_work (steps, rank, opened, event) > 0)
        g_ptr_array_add (lists->pdata[event->step], event);
    }
}

static int
compare_forms (gconstpointer a, gconstpointer b)
{
  const LksStepForm *x = a, *y = b;

  return x->n_outlined != y->n_outlined ? LKS_COMPARE (y->n_outlined, x->n_outlined)
                                        : LKS_COMPARE (y->n_steps, x->n_steps);
}

/* Where shapes follow the data, no form is usual. The first then stands for all with its outline,
 * without what varies among them. */
static void
merge_varying_forms (GArray *forms)
{
  LksStepForm *first = forms->len > 0 ? LKS_AT (forms, LksStepForm, 0) : NULL;

  if (first == NULL || 2 * first->n_steps >= first->n_outlined)
    return;
  LKS_FOR_EACH (LksStepForm, form, forms)
    if (form != first && form->outline == first->outline && form->items->len == first->items->len)
      absorb_steps (first, form->items, form->n_steps);
}

/* It borrows names from the run. */
LksStepWork *
lks_step_work_new (const LksLedger *ledger,
                   guint32 rank,
                   LksGrain grain,
                   gboolean with_waits,
                   GCancellable *cancellable)
{
  LksStepWork *self = g_new (LksStepWork, 1);
  const LksSteps *steps = ledger->steps;
  g_autoptr (LksRankLedger) full = lks_ledger_open_rank (ledger, rank);
  g_autoptr (LksMeanings) meanings = lks_meanings_new ();
  g_autoptr (GHashTable) by_operator = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) lists = choose_steps (steps);
  Lister lister = { .work = self,
                    .calls = ledger->calls,
                    .rank = full->rank,
                    .full = full,
                    .grain = grain,
                    .meanings = meanings,
                    .by_operator = by_operator };

  *self = (LksStepWork){ lks_strings_new (), lks_array_new (sizeof (LksStepForm)), 0,
                         with_waits && full->rank->waits->len > 0 };
  lister.n_lanes = lister.rank->tracks->len + 2 + steps->run->groups->len;
  lister.lists_collectives = lister.rank->collectives->len > 0 &&
                             !has_role (lister.rank->device, LKS_ROLE_COLLECTIVE) &&
                             !has_role (lister.rank->host, LKS_ROLE_HOST_COLLECTIVE);
  if (grain != LKS_GRAIN_HOST)
    sort_into_steps (steps, rank, lister.rank, lister.rank->device, lists);
  sort_into_steps (steps, rank, lister.rank, lister.rank->host, lists);
  for (guint32 i = 0; i < lists->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (lists->pdata[i] != NULL)
      add_step (&lister, i, lists->pdata[i]);

  LKS_FOR_EACH (LksStepForm, form, self->forms)
    LKS_FOR_EACH (LksStepForm, other, self->forms)
      form->n_outlined += other->outline == form->outline ? other->n_steps : 0;
  g_array_sort (self->forms, compare_forms);
  merge_varying_forms (self->forms);
  return self;
}

void
lks_step_work_free (LksStepWork *self)
{
  LKS_FOR_EACH (LksStepForm, form, self->forms)
    {
      g_array_unref (form->items);
      g_array_unref (form->waits);
    }
  g_array_unref (self->forms);
  lks_strings_free (self->strings);
  g_free (self);
}
