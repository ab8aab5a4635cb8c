/* Goes on reading after a syntax error.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-json-private.h"

/* Marks the array item at the position as a unit that lks_json_resume() can drop. */
void
lks_json_begin_record (LksJson *self)
{
  self->record = self->position;
  self->record_depth = self->depth;
}

gboolean
lks_json_opens_record (const char *brace, const char *const *first_keys)
{
  const char *p = brace + 1;

  while (lks_json_is_space (*p))
    p++;
  if (*p++ != '"')
    return FALSE;

  for (; *first_keys != NULL; first_keys++)
    if (g_str_has_prefix (p, *first_keys) && p[strlen (*first_keys)] == '"')
      return TRUE;
  return FALSE;
}

/* After a syntax error, goes on at the next object that starts with one of @first_keys, or at a
 * closing bracket that is no deeper than the array's own. The search starts inside the broken
 * record, because a stray quote can run on into its neighbour. Returns FALSE, leaving the error
 * in place, if there is no such point. */
gboolean
lks_json_resume (LksJson *self, const char *const *first_keys)
{
  g_autofree char *error = NULL;
  char last = '\0', before_last = '\0';
  guint indent = G_MAXUINT;

  if (self->fatal)
    return FALSE;
  if (self->record != NULL && self->record < self->end)
    self->position = self->record + 1;
  self->record = NULL;

  for (; self->position < self->end || lks_json_refill (self); self->position++)
    {
      char c = *self->position;

      if (c == '{' && self->end - self->position < LKS_JSON_LOOKAHEAD)
        lks_json_refill (self);

      if ((c == '{' && last != ':' && lks_json_opens_record (self->position, first_keys)) ||
          (c == ']' && last == '}' && before_last != '{' && indent <= 4))
        {
          error = g_steal_pointer (&self->error);
          self->depth = self->record_depth;
          self->at_first = TRUE;
          return TRUE;
        }

      indent = c == '\n'                                      ? 0
               : lks_json_is_space (c) && indent != G_MAXUINT ? indent + 1
                                                              : G_MAXUINT;
      if (!lks_json_is_space (c))
        {
          before_last = last;
          last = c;
        }
    }
  return FALSE;
}

/* After a syntax error, goes on at the next @quoted_key, as a member of the outermost object.
 * Returns FALSE, leaving the error in place, if there is none. */
gboolean
lks_json_resume_at_key (LksJson *self, const char *quoted_key)
{
  if (self->fatal)
    return FALSE;
  for (self->record = NULL; self->position < self->end || lks_json_refill (self); self->position++)
    {
      if (*self->position == '"' && self->end - self->position < LKS_JSON_LOOKAHEAD)
        lks_json_refill (self);
      if (!g_str_has_prefix (self->position, quoted_key))
        continue;
      g_clear_pointer (&self->error, g_free);
      self->depth = 1;
      self->at_first = TRUE;
      return TRUE;
    }
  return FALSE;
}
