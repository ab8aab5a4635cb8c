/* Conventions that every folder shares.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gio/gio.h>
#include <string.h>

/* A time or size that the input does not give. Missing is never zero. */
#define LKS_UNKNOWN G_MININT64

/* An index that refers to nothing. */
#define LKS_NONE G_MAXUINT32

typedef enum
{
  LKS_BASELINE,
  LKS_CANDIDATE,
} LksSide;

#define LKS_N_SIDES 2
#define LKS_OTHER_SIDE(side) ((LksSide) (1 - (side)))

#define LKS_FOR_EACH_SIDE(side) for (LksSide side = LKS_BASELINE; side < LKS_N_SIDES; side++)

#define LKS_AT(array, Type, index) (&g_array_index (array, Type, index))

/* Visits the elements of a GArray, which must not grow meanwhile. */
#define LKS_FOR_EACH(Type, item, array)                                                            \
  for (Type *item = (Type *) (void *) (array)->data;                                               \
       item != NULL && item < LKS_AT (array, Type, (array)->len); item++)

/* Visits the elements of a GPtrArray that holds no NULL and does not grow meanwhile. */
#define LKS_FOR_EACH_POINTER(Type, item, array)                                                    \
  for (Type **item##_slot = (Type **) (array)->pdata, *item;                                       \
       item##_slot != NULL && item##_slot < (Type **) (array)->pdata + (array)->len &&             \
       (item = *item##_slot) != NULL;                                                              \
       item##_slot++)

#define LKS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Borrowed bytes, not terminated. */
typedef struct
{
  const char *data;
  gsize length;
} LksSlice;

static inline LksSlice
lks_slice (const char *text)
{
  return (LksSlice){ text, strlen (text) };
}

static inline gboolean
lks_slice_is (LksSlice slice, const char *text)
{
  return slice.length == strlen (text) && memcmp (slice.data, text, slice.length) == 0;
}

static inline gboolean
lks_slice_has_prefix (LksSlice slice, const char *prefix)
{
  return slice.length >= strlen (prefix) && memcmp (slice.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
lks_slice_contains (LksSlice slice, const char *text)
{
  return slice.data != NULL && memmem (slice.data, slice.length, text, strlen (text)) != NULL;
}

static inline gboolean
lks_slice_equal (LksSlice a, LksSlice b)
{
  return a.length == b.length && memcmp (a.data, b.data, a.length) == 0;
}

/* Without its line end. */
static inline LksSlice
lks_slice_chomp (LksSlice line)
{
  line.length -= line.length > 0 && line.data[line.length - 1] == '\n';
  line.length -= line.length > 0 && line.data[line.length - 1] == '\r';
  return line;
}

/* How many bytes both start with. */
static inline gsize
lks_slice_count_common (LksSlice a, LksSlice b)
{
  gsize length = MIN (a.length, b.length), n = 0;

  while (n + 1024 <= length && memcmp (a.data + n, b.data + n, 1024) == 0)
    n += 1024;
  while (n < length && a.data[n] == b.data[n])
    n++;
  return n;
}

static inline GArray *
lks_array_new (gsize element_size)
{
  return g_array_new (FALSE, TRUE, element_size);
}

/* Returns the new last element, zeroed. */
static inline gpointer
lks_array_grow (GArray *array)
{
  g_array_set_size (array, array->len + 1);
  return array->data + (gsize) (array->len - 1) * g_array_get_element_size (array);
}

/* Stable, and needs no time or memory for what is in order already. */
static inline void
lks_array_sort (GArray *array, GCompareFunc compare)
{
  gsize size = g_array_get_element_size (array);

  for (gsize i = 1; i < array->len; i++)
    if (compare (array->data + (i - 1) * size, array->data + i * size) > 0)
      {
        g_array_sort (array, compare);
        return;
      }
}

/* Returns @length indexes, all LKS_NONE. */
static inline guint32 *
lks_indexes_new (gsize length)
{
  return memset (g_new (guint32, length + 1), 0xff, (length + 1) * sizeof (guint32));
}

static inline guint64
lks_hash_mix (guint64 hash, guint64 value)
{
  hash = (hash ^ (value + 0x9e3779b97f4a7c15U + (hash << 6))) * 0xbf58476d1ce4e5b9U;
  return hash ^ (hash >> 29);
}

static inline guint64
lks_hash_slice (LksSlice bytes)
{
  guint64 hash = bytes.length, word = 0;
  gsize i = 0;

  for (; i + sizeof word <= bytes.length; i += sizeof word)
    hash = lks_hash_mix (hash, *(guint64 *) memcpy (&word, bytes.data + i, sizeof word));
  for (word = 0; i < bytes.length; i++)
    word = word << 8 | (guchar) bytes.data[i];
  return lks_hash_mix (hash, word);
}

/* For tables of kernels' names, which are too long for g_str_hash(). */
static inline guint
lks_hash_name (gconstpointer name)
{
  return (guint) lks_hash_slice (lks_slice (name));
}

/* FNV-1a. NULL hashes like the empty string. */
static inline guint64
lks_hash_text (const char *text)
{
  guint64 hash = 0xcbf29ce484222325U;

  for (; text != NULL && *text != '\0'; text++)
    hash = (hash ^ (guchar) *text) * 0x100000001b3U;
  return hash;
}
