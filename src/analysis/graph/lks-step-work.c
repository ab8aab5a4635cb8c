/* SPDX-License-Identifier: MIT */

#include "analysis/graph/lks-step-work.h"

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
  guint32 rank_index;
  LksGrain grain;
  LksMeanings *meanings;

  /* Of the step at hand. */
  GArray *items;
  GHashTable *by_operator; /* the index of its item plus 1 */
} Lister;

static gboolean
means (const Lister *self, const LksEvent *event, LksMeaning meaning)
{
  return (lks_meanings_get (self->meanings, event->type) & meaning) != 0;
}

/* One that the program could call by name, and not a wrapper of autograd or of a compiler. */
static gboolean
is_public (const Lister *self, const LksEvent *event)
{
  return event->type->role == LKS_ROLE_OPERATOR && strstr (event->type->name, "::") != NULL &&
         !means (self, event, LKS_MEANS_BACKWARD);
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
  return lks_calls_find (self->calls, self->rank_index,
                         event != NULL ? (guint32) (event - LKS_AT (self->rank->host, LksEvent, 0))
                                       : LKS_NONE);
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

static LksStepItem *
add_item (Lister *self, const LksEvent *event, const LksEvent *op, const LksEvent *caller)
{
  const LksEventType *described = op != NULL ? op->type : event->type;
  LksStepItem *item = lks_array_grow (self->items);

  *item = (LksStepItem){ .op = op != NULL ? op->type->name : event->type->owner,
                         .shapes = described->shapes,
                         .data_type = described->data_type,
                         .call = find_call (self, op != NULL ? op : caller),
                         .lane = event->track,
                         .only_copies = TRUE,
                         .issued = caller != NULL ? caller->span.start : G_MAXINT64 };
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
  item->kernel_hash += lks_hash_slice (lks_slice (name));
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
}

static gboolean
is_in_collective (const Lister *self, const LksEvent *event)
{
  while ((event = lks_rank_get_parent (self->rank, event)) != NULL)
    if (event->type->role == LKS_ROLE_HOST_COLLECTIVE)
      return TRUE;
  return FALSE;
}

/* A wrapper gives way to the operators in it. */
static gboolean
is_host_item (const Lister *self, const LksEvent *event)
{
  const LksEvent *end = LKS_AT (self->rank->host, LksEvent, self->rank->host->len);

  if (find_operator (self, event) != event || is_in_collective (self, event))
    return FALSE;
  if (is_public (self, event))
    return TRUE;
  for (const LksEvent *inner = event + 1; inner < end && inner->span.start < event->span.end;
       inner++)
    if (inner->track == event->track && inner->type->role == LKS_ROLE_OPERATOR)
      return FALSE;
  return !means (self, event, LKS_MEANS_BACKWARD);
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

/* By launch. Where launches do not tell, stream after stream: how they interleave is timing. */
static void
order_items (Lister *self)
{
  g_autoptr (GArray) lanes = lks_array_new (sizeof (Lane));
  g_autofree guint32 *numbers = g_new0 (guint32, self->rank->tracks->len + 2);

  for (guint32 i = 0; i < self->rank->tracks->len + 2; i++)
    *(Lane *) lks_array_grow (lanes) = (Lane){ .track = i, .issued = G_MININT64 };
  LKS_FOR_EACH (LksStepItem, item, self->items)
    {
      Lane *lane = LKS_AT (lanes, Lane, item->lane);

      item->name_hash =
          item->op != NULL ? lks_hash_slice (lks_slice (item->op)) : item->kernel_hash;
      item->input_hash =
          lks_hash_mix (lks_hash_text (item->shapes), lks_hash_text (item->data_type));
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
      item->is_backward =
          (lks_calls_get (self->calls, item->call)->context & LKS_MEANS_BACKWARD) != 0;
      item->place = item->is_backward && previous != NULL && previous->is_backward &&
                            !has_layer (self->calls, item->call)
                        ? previous->place
                        : item->call;
      previous = item;
    }
}

static void
add_step (Lister *self, guint32 step, GPtrArray *events)
{
  g_autoptr (GArray) items = self->items = lks_array_new (sizeof (LksStepItem));
  LksStepForm form = { .step = step, .n_steps = 1 };

  g_hash_table_remove_all (self->by_operator);
  add_events (self, events);
  order_items (self);
  form.is_cut = items->len > LKS_MAX_STEP_ITEMS;
  g_array_set_size (items, MIN (items->len, LKS_MAX_STEP_ITEMS));
  self->work->n_examined++;
  LKS_FOR_EACH (LksStepItem, item, items)
    {
      form.outline = lks_hash_mix (form.outline, item->name_hash);
      form.hash = lks_hash_mix (lks_hash_mix (form.hash, form.outline + item->lane),
                                item->kernel_hash + item->input_hash);
    }

  LKS_FOR_EACH (LksStepForm, known, self->work->forms)
    if (known->hash == form.hash && known->items->len == items->len)
      {
        known->n_steps++;
        for (guint i = 0; i < items->len; i++)
          {
            double *mean = &LKS_AT (known->items, LksStepItem, i)->time;

            *mean += (LKS_AT (items, LksStepItem, i)->time - *mean) / known->n_steps;
          }
        return;
      }
  if (items->len == 0)
    return;
  place_items (self);
  form.items = g_array_ref (items);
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
sort_into_steps (const LksSteps *steps, guint32 rank, GArray *events, GPtrArray *lists)
{
  LKS_FOR_EACH (LksEvent, event, events)
    {
      LksRole role = event->type->role;

      if ((lks_role_is_device (role) || role == LKS_ROLE_OPERATOR ||
           role == LKS_ROLE_HOST_COLLECTIVE) &&
          event->step < lists->len && lists->pdata[event->step] != NULL &&
          lks_steps_weigh_work (steps, rank, event) > 0)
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

/* It borrows names from the run. */
LksStepWork *
lks_step_work_new (const LksSteps *steps,
                   const LksCalls *calls,
                   guint32 rank,
                   LksGrain grain,
                   GCancellable *cancellable)
{
  LksStepWork *self = g_new (LksStepWork, 1);
  g_autoptr (LksMeanings) meanings = lks_meanings_new ();
  g_autoptr (GHashTable) by_operator = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) lists = choose_steps (steps);
  Lister lister = { .work = self,
                    .calls = calls,
                    .rank = lks_run_get_rank (steps->run, rank),
                    .rank_index = rank,
                    .grain = grain,
                    .meanings = meanings,
                    .by_operator = by_operator };

  *self = (LksStepWork){ lks_strings_new (), lks_array_new (sizeof (LksStepForm)), 0 };
  if (grain != LKS_GRAIN_HOST)
    sort_into_steps (steps, rank, lister.rank->device, lists);
  sort_into_steps (steps, rank, lister.rank->host, lists);
  for (guint32 i = 0; i < lists->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (lists->pdata[i] != NULL)
      add_step (&lister, i, lists->pdata[i]);

  LKS_FOR_EACH (LksStepForm, form, self->forms)
    LKS_FOR_EACH (LksStepForm, other, self->forms)
      form->n_outlined += other->outline == form->outline ? other->n_steps : 0;
  g_array_sort (self->forms, compare_forms);
  return self;
}

void
lks_step_work_free (LksStepWork *self)
{
  LKS_FOR_EACH (LksStepForm, form, self->forms)
    g_array_unref (form->items);
  g_array_unref (self->forms);
  lks_strings_free (self->strings);
  g_free (self);
}
