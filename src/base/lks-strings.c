/* SPDX-License-Identifier: MIT */

#include "base/lks-strings.h"

#define N_RECENT 16384

struct _LksStrings
{
  GMutex lock;
  GStringChunk *storage;
  GHashTable *known;
  GString *key;
  GHashTable *records; /* of GBytes */

  /* Read without the lock: every rank's file has the same names, and threads would queue for it. */
  const char *recent[N_RECENT];
};

LksStrings *
lks_strings_new (void)
{
  LksStrings *self = g_new0 (LksStrings, 1);

  g_mutex_init (&self->lock);
  self->storage = g_string_chunk_new (16384);
  self->known = g_hash_table_new (g_str_hash, g_str_equal);
  self->key = g_string_new (NULL);
  self->records =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return self;
}

void
lks_strings_free (LksStrings *self)
{
  g_hash_table_unref (self->records);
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
  const char **recent = &self->recent[lks_hash_slice (text) % N_RECENT];
  const char *seen = g_atomic_pointer_get (recent);
  char *interned;

  if (text.length == 0)
    return "";
  if (seen != NULL && lks_slice_equal (lks_slice (seen), text))
    return seen;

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
  g_atomic_pointer_set (recent, interned);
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

/* Interns a struct that has no padding. */
gconstpointer
lks_strings_add_record (LksStrings *self, gconstpointer record, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (record, size);
  GBytes *known;

  g_mutex_lock (&self->lock);
  known = g_hash_table_lookup (self->records, bytes);
  if (known == NULL)
    g_hash_table_add (self->records, known = g_bytes_ref (bytes));
  g_mutex_unlock (&self->lock);
  return g_bytes_get_data (known, NULL);
}

/* Names run to kilobytes, and their ends and middle tell them apart well enough for a cache. */
static guint64
hash_sample (LksSlice text)
{
  guint64 words[4];

  if (text.length < sizeof words)
    return lks_hash_slice (text);
  for (gsize i = 0; i < 4; i++)
    memcpy (&words[i], text.data + (text.length - 8) * i / 3, 8);
  return lks_hash_mix (lks_hash_mix (text.length + words[0], words[1] * 31 + words[2]), words[3]);
}

const char *
lks_string_cache_add (LksStringCache *self, LksStrings *strings, LksSlice text)
{
  LksSlice *slot = &self->texts[hash_sample (text) % LKS_CACHE_SLOTS];

  if (slot->data == NULL || !lks_slice_equal (*slot, text))
    *slot = lks_slice (lks_strings_add_slice (strings, text));
  return slot->data;
}

/* All records of one cache are of one size. Equal ones have the same @hash. */
gconstpointer
lks_string_cache_add_record (LksStringCache *self,
                             LksStrings *strings,
                             gconstpointer record,
                             gsize size,
                             guint64 hash)
{
  gconstpointer *slot = &self->records[hash % LKS_CACHE_SLOTS];

  if (*slot == NULL || memcmp (*slot, record, size) != 0)
    *slot = lks_strings_add_record (strings, record, size);
  return *slot;
}
