/* SPDX-License-Identifier: MIT */

#include "analysis/lks-meanings.h"

LksMeanings *
lks_meanings_new (void)
{
  LksMeanings *self = g_new0 (LksMeanings, 1);

  for (LksRole role = 0; role < LKS_N_ROLES; role++)
    {
      self->meanings[role] = g_hash_table_new (NULL, NULL);
      self->classes[role] = g_hash_table_new (NULL, NULL);
    }
  return self;
}

void
lks_meanings_free (LksMeanings *self)
{
  for (LksRole role = 0; role < LKS_N_ROLES; role++)
    {
      g_hash_table_unref (self->meanings[role]);
      g_hash_table_unref (self->classes[role]);
    }
  g_free (self);
}

/* The one of a worker of lks_parallel_reduce(), made when it is first needed. */
LksMeanings *
lks_meanings_pool_get (LksMeaningsPool *self, guint worker)
{
  if (self->workers[worker] == NULL)
    self->workers[worker] = lks_meanings_new ();
  return self->workers[worker];
}

void
lks_meanings_pool_clear (LksMeaningsPool *self)
{
  for (guint i = 0; i < LKS_MAX_WORKERS; i++)
    g_clear_pointer (&self->workers[i], lks_meanings_free);
}

LksMeaning
lks_meanings_look_up (LksMeanings *self, const LksEventType *type)
{
  guint known = GPOINTER_TO_UINT (g_hash_table_lookup (self->meanings[type->role], type->name));

  if (known == 0)
    g_hash_table_insert (self->meanings[type->role], (gpointer) type->name,
                         GUINT_TO_POINTER (known = lks_vocabulary_find_meaning (type) + 1));
  self->recent[lks_meanings_get_slot (type)] = (LksKnownMeaning){ type, known - 1 };
  return known - 1;
}

static LksClass
classify (const LksEventType *type)
{
  LksClass by_owner =
      type->owner != NULL ? lks_vocabulary_classify_operator (type->owner) : LKS_CLASS_OTHER;

  switch (type->role)
    {
    case LKS_ROLE_KERNEL:
      return by_owner != LKS_CLASS_OTHER ? by_owner : lks_vocabulary_classify_kernel (type->name);
    case LKS_ROLE_COLLECTIVE:
    case LKS_ROLE_HOST_COLLECTIVE:
      return LKS_CLASS_COMMUNICATION;
    case LKS_ROLE_COPY:
      return LKS_CLASS_COPY;
    case LKS_ROLE_OPERATOR:
      return lks_vocabulary_classify_operator (type->name);
    default:
      return type->role == LKS_ROLE_RANGE ? lks_vocabulary_classify_range (type->name)
                                          : LKS_CLASS_OTHER;
    }
}

/* By the name alone. */
LksClass
lks_meanings_classify (LksMeanings *self, const LksEventType *type)
{
  gconstpointer key = type->owner != NULL ? (gconstpointer) type : type->name;
  guint known = GPOINTER_TO_UINT (g_hash_table_lookup (self->classes[type->role], key));

  if (known == 0)
    g_hash_table_insert (self->classes[type->role], (gpointer) key,
                         GUINT_TO_POINTER (known = classify (type) + 1));
  return known - 1;
}

static guint32
get_forward_tag (LksMeanings *self, const LksEvent *event)
{
  return event->type->role == LKS_ROLE_OPERATOR && event->tag != LKS_NONE &&
                 !(lks_meanings_get (self, event->type) & LKS_MEANS_BACKWARD)
             ? event->tag
             : LKS_NONE;
}

/* By the calls around it too: the matmuls inside an attention operator are attention. An optimizer
 * may be given the whole pass as a closure, which is not its work; autograd records only the
 * products of that. Nor are the forward operators that a backward one runs again to get its inputs.
 */
LksClass
lks_meanings_classify_work (LksMeanings *self, const LksRank *rank, const LksEvent *work)
{
  LksClass class = lks_meanings_classify (self, work->type);
  gboolean is_in_closure = FALSE;
  guint32 forward = get_forward_tag (self, work);

  if (work->type->role == LKS_ROLE_COPY || class == LKS_CLASS_COMMUNICATION)
    return class;
  for (const LksEvent *call = work; (call = lks_rank_get_parent (rank, call)) != NULL;)
    {
      LksClass outer = call->type->role == LKS_ROLE_OPERATOR || call->type->role == LKS_ROLE_RANGE
                           ? lks_meanings_classify (self, call->type)
                           : LKS_CLASS_OTHER;

      if (outer == LKS_CLASS_OPTIMIZER &&
          (is_in_closure ||
           (lks_class_is_heavy (class) && call->type->role == LKS_ROLE_RANGE &&
            (forward != LKS_NONE || !(lks_meanings_get (self, call->type) & LKS_MEANS_OPTIMIZER)))))
        continue;
      is_in_closure |=
          call->type->role == LKS_ROLE_MODULE ||
          (lks_meanings_get (self, call->type) & (LKS_MEANS_CLOSURE | LKS_MEANS_BACKWARD));
      if (get_forward_tag (self, call) != LKS_NONE)
        forward = call->tag;
      else if (forward != LKS_NONE && forward != call->tag &&
               (lks_meanings_get (self, call->type) & LKS_MEANS_BACKWARD))
        continue;
      if (class == LKS_CLASS_OTHER || outer == LKS_CLASS_ATTENTION ||
          outer == LKS_CLASS_OPTIMIZER || outer == LKS_CLASS_CONVOLUTION ||
          outer == LKS_CLASS_NORMALISATION)
        class = outer;
    }
  return class;
}
