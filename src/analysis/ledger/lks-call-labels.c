/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-call-labels.h"

#include <string.h>

/* A run of this many hexadecimal digits is an address or a hash. */
#define MIN_HASH_LENGTH 12

/* "some/folder/train.py(12): main" becomes "train.py: main". */
char *
lks_mask_frame (const char *name)
{
  const char *end = strstr (name, "): "),
             *line = end != NULL ? memrchr (name, '(', end - name) : NULL;
  const char *slash = line != NULL ? memrchr (name, '/', line - name) : NULL,
             *file = slash != NULL ? slash + 1 : name;

  if (line == NULL)
    return g_strdup (name);

  /* Generated files are named by their hash. */
  if (strspn (file, "abcdefghijklmnopqrstuvwxyz0123456789") >= 3 * (gsize) MIN_HASH_LENGTH)
    return g_strdup (end + strlen ("): "));
  return g_strdup_printf ("%.*s%s", (int) (line - file), file, end + 1);
}

char *
lks_mask_numbers (const char *name, gboolean has_counters)
{
  GString *label = g_string_new (NULL);

  while (*name != '\0')
    {
      gsize word = strspn (name, "abcdefghijklmnopqrstuvwxyz0123456789"),
            digits = strspn (name, "0123456789");
      gboolean is_hash =
          word >= MIN_HASH_LENGTH && memchr (name, '\0', word) == NULL &&
          strcspn (name, "0123456789") < word &&
          (word >= 3 * (gsize) MIN_HASH_LENGTH || strspn (name, "0123456789abcdefx") == word);

      if (is_hash || (has_counters && digits > 0))
        {
          g_string_append_c (label, '#');
          name += is_hash ? word : digits;
        }
      else
        g_string_append_c (label, *name++);
    }
  return g_string_free (label, FALSE);
}
