/* SPDX-License-Identifier: MIT */

#include "export/lks-kernel-labels.h"

#include "base/lks-symbol.h"
#include "base/lks-text.h"

#include <glib/gi18n.h>

#define MAX_WORD_LENGTH 24

typedef struct
{
  const LksKernelGroup *group;
  char *gist;
  char *whole;
} Name;

static void
name_clear (gpointer data)
{
  g_free (((Name *) data)->gist);
  g_free (((Name *) data)->whole);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const Name *x = a, *y = b;

  return strcmp (x->gist, y->gist) != 0 ? strcmp (x->gist, y->gist) : strcmp (x->whole, y->whole);
}

/* The bytes that two names with one gist begin with alike; -1 for other gists or the same name. */
static gssize
count_shared (const Name *a, const Name *b)
{
  return strcmp (a->gist, b->gist) == 0 && strcmp (a->whole, b->whole) != 0
             ? (gssize) lks_slice_count_common (lks_slice (a->whole), lks_slice (b->whole))
             : -1;
}

/* The word that @position is in, or else the next; of a long word, the part from there on. */
static char *
find_word (const char *name, gsize position)
{
  const char *start = name + position;
  gsize length = 0;

  while (*start != '\0' && !g_ascii_isalnum (*start))
    start++;
  while (start > name && g_ascii_isalnum (start[-1]) &&
         name + position - start < MAX_WORD_LENGTH / 2)
    start--;
  while (length < MAX_WORD_LENGTH && g_ascii_isalnum (start[length]))
    length++;
  return g_strndup (start, length);
}

/* Returns a label for some of the @n_first LksKernelGroups. One that shares its short name gets the
 * word at which it parts from the most like it. A module that was renamed gets its old name. */
GHashTable *
lks_label_kernels (const LksKernelDiff *kernels, guint n_first)
{
  GHashTable *labels = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) names = lks_array_new (sizeof (Name));

  g_array_set_clear_func (names, name_clear);
  for (guint i = 0; i < MIN (kernels->groups->len, n_first); i++)
    {
      const LksKernelGroup *group = kernels->groups->pdata[i];

      *(Name *) lks_array_grow (names) =
          (Name){ group, lks_symbol_get_gist (group->name), lks_text_demangle (group->name) };
    }
  g_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++)
    {
      const Name *name = LKS_AT (names, Name, i);
      const char *old = name->group->sides[LKS_BASELINE].name;
      gssize n_shared = MAX (i > 0 ? count_shared (name, name - 1) : -1,
                             i + 1 < names->len ? count_shared (name, name + 1) : -1);
      g_autofree char *word = n_shared >= 0 ? find_word (name->whole, n_shared) : NULL;
      g_autofree char *was = old != NULL && name->group->status == LKS_STATUS_SAME &&
                                     strcmp (old, name->group->name) != 0
                                 ? lks_symbol_get_gist (old)
                                 : NULL;

      if (was != NULL)
        g_hash_table_insert (labels, (gpointer) name->group,
                             g_strdup_printf (_ ("%s (was %s)"), name->gist, was));
      else if (word != NULL && word[0] != '\0')
        g_hash_table_insert (labels, (gpointer) name->group,
                             g_strdup_printf ("%s · %s", name->gist, word));
    }
  return labels;
}
