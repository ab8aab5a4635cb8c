/* SPDX-License-Identifier: MIT */

#include "base/lks-strings.h"

struct _LksStrings
{
  GMutex lock;
  GStringChunk *storage;
  GHashTable *known;
  GString *key;
};

LksStrings *
lks_strings_new (void)
{
  LksStrings *self = g_new0 (LksStrings, 1);

  g_mutex_init (&self->lock);
  self->storage = g_string_chunk_new (16384);
  self->known = g_hash_table_new (g_str_hash, g_str_equal);
  self->key = g_string_new (NULL);
  return self;
}

void
lks_strings_free (LksStrings *self)
{
  g_string_free (self->key, TRUE);
  g_hash_table_unref (self->known);
  g_string_chunk_free (self->storage);
  g_mutex_clear (&self->lock);
  g_free (self);
}

const char *
lks_strings_add_slice (LksStrings *self, LksSlice text)
{
  g_autofree char *repaired = NULL;
  char *interned;

  if (text.length == 0)
    return "";

  if (!g_utf8_validate_len (text.data, text.length, NULL))
    {
      repaired = g_utf8_make_valid (text.data, (gssize) text.length);
      text = lks_slice (repaired);
    }

  g_mutex_lock (&self->lock);
  g_string_append_len (g_string_truncate (self->key, 0), text.data, (gssize) text.length);
  interned = g_hash_table_lookup (self->known, self->key->str);
  if (interned == NULL)
    {
      interned = g_string_chunk_insert_len (self->storage, text.data, (gssize) text.length);
      g_hash_table_add (self->known, interned);
    }
  g_mutex_unlock (&self->lock);

  return interned;
}

/* NULL stays NULL. */
const char *
lks_strings_add (LksStrings *self, const char *text)
{
  return text != NULL ? lks_strings_add_slice (self, lks_slice (text)) : NULL;
}

const char *
lks_strings_take (LksStrings *self, char *text)
{
  g_autofree char *owned = text;

  return lks_strings_add (self, owned);
}
