/* SPDX-License-Identifier: MIT */

#include "formats/lks-digest-list.h"

#include "base/lks-input.h"
#include "base/lks-limits.h"
#include "base/lks-number.h"
#include "base/lks-output.h"
#include "formats/digest/lks-digest.h"

#include <fnmatch.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAGIC "lockstep-digest-list 1 "
#define NAME_FORMAT "lockstep-%016" G_GINT64_MODIFIER "x.list"
#define NAME_GLOB "lockstep-????????????????.list"
#define MAX_HEADER_LENGTH 128
#define MAX_SIZE (256 * LKS_MIB)

/* In place of the reason for passing a file over. */
#define PRESENT "file"

/* Likewise, on a line that has a pattern for kernels in place of a path. */
#define COMMUNICATION "communication"

/* Likewise, on the line that has a hash of the host and the folder that were digested. */
#define SOURCE "source"

/* Starting a job again takes longer than this, and the clocks of its nodes differ by less. */
#define MAX_CLOCK_OFFSET_NS 1000000000

typedef struct
{
  gint64 size;
  gint64 modified;
} Stamp;

typedef struct
{
  char *folder;       /* relative, and empty or ending with a slash */
  gint64 generation;  /* higher in a list that was written later */
  GHashTable *stamps; /* by the original's path, relative as the folder is */
  LksInventory *passed_over;
  GStrv communication;
  char *source; /* or NULL */
} List;

static void
list_free (List *self)
{
  g_free (self->folder);
  g_free (self->source);
  g_hash_table_unref (self->stamps);
  lks_inventory_free (self->passed_over);
  g_strfreev (self->communication);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (List, list_free)

gboolean
lks_digest_list_is_named (const char *path)
{
  return g_str_has_suffix (path, ".list") &&
         fnmatch (NAME_GLOB, strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path, 0) == 0;
}

/* When the original was modified, from the head of its digest: the fourth word. 0 if unknown. */
gint64
lks_digest_list_read_stamp (LksSlice head)
{
  g_autofree char *line = g_strndup (head.data, MIN (head.length, MAX_HEADER_LENGTH));
  g_auto (GStrv) words = g_strsplit (line, " ", 5);
  gint64 modified = g_strv_length (words) == 5 ? lks_parse_digits (words[3], NULL) : 0;

  return MAX (modified, 0);
}

static void
parse_line (List *self, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 4);
  g_autofree char *name =
      g_strv_length (words) == 4 ? g_uri_unescape_string (g_strchomp (words[3]), NULL) : NULL;
  g_autofree char *file = name != NULL ? g_strconcat (self->folder, name, NULL) : NULL;
  Stamp stamp;
  LksUse use;

  if (file == NULL)
    return;
  stamp = (Stamp){ lks_parse_digits (words[1], NULL), lks_parse_digits (words[2], NULL) };
  use = lks_use_from_string (words[0]);
  if (strcmp (words[0], PRESENT) == 0)
    g_hash_table_insert (self->stamps, g_steal_pointer (&file), g_memdup2 (&stamp, sizeof stamp));
  else if (strcmp (words[0], SOURCE) == 0 && self->source == NULL)
    self->source = g_steal_pointer (&name);
  else if (strcmp (words[0], COMMUNICATION) == 0)
    lks_rules_add (&self->communication, name);
  else if (use != LKS_N_USES && lks_use_is_passed_over (use))
    lks_inventory_add (self->passed_over, file, MAX (stamp.size, 0), use, LKS_TOPIC_TRACES);
}

/* NULL if it is no list, or was cut short. */
static List *
list_read (const char *path, const char *relative_path)
{
  g_autoptr (LksInput) input = lks_input_open (path, NULL, NULL, NULL);
  g_autoptr (GString) text = input != NULL ? lks_input_read_all (input, MAX_SIZE) : NULL;
  const char *slash = strrchr (relative_path, '/');
  List *self;

  if (text == NULL || !g_str_has_prefix (text->str, MAGIC) ||
      !g_str_has_suffix (g_strchomp (text->str), "\nend"))
    return NULL;
  self = g_new (List, 1);
  *self = (List){ g_strndup (relative_path, slash != NULL ? slash + 1 - relative_path : 0),
                  CLAMP (lks_parse_digits (text->str + strlen (MAGIC), NULL), 0, G_MAXINT32),
                  g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                  lks_inventory_new (),
                  NULL,
                  NULL };
  for (char *line = text->str, *end; (end = strchr (line, '\n')) != NULL; line = end + 1)
    {
      *end = '\0';
      parse_line (self, line);
    }
  return self;
}

static char *
get_original_name (const LksFile *file)
{
  const char *path = file->relative_path;

  return g_strndup (path, strlen (path) - (g_str_has_suffix (path, LKS_DIGEST_SUFFIX)
                                               ? strlen (LKS_DIGEST_SUFFIX)
                                               : 0));
}

static void
append_line (GString *text, const char *kind, guint64 size, gint64 modified, const char *name)
{
  g_string_append_printf (text, "%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " ", kind, size,
                          modified);
  g_string_append_c (g_string_append_uri_escaped (text, name, "/", TRUE), '\n');
}

static gboolean
is_covered (const List *list, GHashTable *names)
{
  GHashTableIter iter;
  gpointer name;

  for (g_hash_table_iter_init (&iter, list->stamps); g_hash_table_iter_next (&iter, &name, NULL);)
    if (!g_hash_table_contains (names, name))
      return FALSE;
  return TRUE;
}

/* Every task of one job lists the same files under the same name, so they need not take turns. A
 * list of which every file is about to be replaced is removed. */
gboolean
lks_digest_list_write (const char *folder,
                       const char *source,
                       const GPtrArray *files,
                       const LksInventory *passed_over,
                       GStrv communication,
                       GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  g_autofree char *own_name = NULL;
  g_autofree char *own_path = NULL;
  g_autofree char *header = NULL;
  g_autofree char *whole_source = g_canonicalize_filename (source, NULL);
  g_autofree char *place = g_strjoin (":", g_get_host_name (), whole_source, NULL);
  g_autofree char *place_hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, place, -1);
  gint64 generation = 1;

  LKS_FOR_EACH_POINTER (LksFile, file, files)
    {
      char *name = get_original_name (file);

      append_line (text, PRESENT, file->size, file->modified, name);
      g_hash_table_add (names, name);
    }
  own_name = g_strdup_printf (NAME_FORMAT, lks_hash_text (text->str));
  LKS_FOR_EACH_POINTER (LksInventoryItem, item, passed_over->items)
    if (lks_use_is_passed_over (item->use))
      append_line (text, lks_use_to_string (item->use), item->size, 0, item->file);
  append_line (text, SOURCE, 0, 0, place_hash);
  for (char **pattern = communication; pattern != NULL && *pattern != NULL; pattern++)
    append_line (text, COMMUNICATION, 0, 0, *pattern);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autoptr (List) other = lks_digest_list_is_named (name) && strcmp (name, own_name) != 0
                                   ? list_read (path, name)
                                   : NULL;

      if (other != NULL && (!is_covered (other, names) || g_unlink (path) != 0))
        generation = MAX (generation, other->generation + 1);
    }
  header = g_strdup_printf (MAGIC "%" G_GINT64_FORMAT "\n", generation);
  g_string_append (g_string_prepend (text, header), "end\n");
  own_path = g_build_filename (folder, own_name, NULL);
  return lks_output_write_in_folder (own_path, text->str, text->len, 0666, error);
}

/* What some files have recorded. */
typedef struct
{
  GHashTable *ranks;
  LksSpan extent;
  int world_size;
} Recorded;

typedef struct
{
  GPtrArray *files;
  GPtrArray *fragments;
  GHashTable *positions; /* of the files, by their originals' names */
  gboolean *is_current;  /* for each file */
  gboolean *is_listed;
  const List *newest; /* of the folder at hand */
  Recorded current;   /* by its lists that count */
} Sorting;

/* Copying a folder may change the times of its files, but not the one inside a digest, which is 0
 * if the original could not be read. */
static gboolean
is_made_from (const LksFile *file, const Stamp *stamp)
{
  if (!g_str_has_suffix (file->relative_path, LKS_DIGEST_SUFFIX))
    return TRUE;
  return file->original_modified <= 0 || file->original_modified == stamp->modified;
}

static void
add_recorded (Recorded *self, const LksFragment *fragment)
{
  self->world_size = MAX (self->world_size, fragment->world_size);
  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    {
      g_hash_table_add (self->ranks, GINT_TO_POINTER (capture->rank.number != LKS_NO_RANK
                                                          ? capture->rank.number
                                                          : fragment->folder_rank));
      lks_span_include (&self->extent, lks_rank_measure (&capture->rank));
    }
}

static gboolean
are_other_ranks (GHashTable *ranks, GHashTable *taken)
{
  GHashTableIter iter;
  gpointer rank;

  if (g_hash_table_contains (taken, GINT_TO_POINTER (LKS_NO_RANK)))
    return FALSE;
  for (g_hash_table_iter_init (&iter, ranks); g_hash_table_iter_next (&iter, &rank, NULL);)
    if (GPOINTER_TO_INT (rank) == LKS_NO_RANK || g_hash_table_contains (taken, rank))
      return FALSE;
  return g_hash_table_size (ranks) > 0;
}

/* Another node digests another disk, with other ranks that ran at the same time. */
static gboolean
is_of_other_node (const Sorting *self, const List *list, const Recorded *recorded)
{
  LksSpan time = self->current.extent;

  return (list->source == NULL || g_strcmp0 (list->source, self->newest->source) != 0) &&
         are_other_ranks (recorded->ranks, self->current.ranks) &&
         recorded->world_size == self->current.world_size && time.start != LKS_UNKNOWN &&
         lks_span_overlaps (recorded->extent,
                            (LksSpan){ time.start - MAX_CLOCK_OFFSET_NS,
                                       lks_add_known (time.end, MAX_CLOCK_OFFSET_NS) });
}

/* The newest list of a folder counts, and so does one from another node of its job. Returns whether
 * this one counts. */
static gboolean
sort_by_list (Sorting *self, const List *list)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  Recorded recorded = { ranks, LKS_SPAN_UNKNOWN, 0 };
  g_autoptr (GArray) own = lks_array_new (sizeof (guint));
  gboolean is_overwritten = FALSE;
  GHashTableIter iter;
  gpointer name, stamp, position;

  for (g_hash_table_iter_init (&iter, list->stamps); g_hash_table_iter_next (&iter, &name, &stamp);)
    if (g_hash_table_lookup_extended (self->positions, name, NULL, &position))
      {
        guint i = GPOINTER_TO_UINT (position);

        self->is_listed[i] = TRUE;
        if (self->is_current[i])
          is_overwritten |= ((LksFragment *) self->fragments->pdata[i])->captures->len > 0;
        else if (is_made_from (self->files->pdata[i], stamp))
          g_array_append_val (own, i);
      }
  LKS_FOR_EACH (guint, i, own)
    add_recorded (&recorded, self->fragments->pdata[*i]);
  if (list != self->newest && (is_overwritten || !is_of_other_node (self, list, &recorded)))
    return FALSE;
  LKS_FOR_EACH (guint, i, own)
    {
      self->is_current[*i] = TRUE;
      add_recorded (&self->current, self->fragments->pdata[*i]);
    }
  return TRUE;
}

static int
compare_lists (gconstpointer a, gconstpointer b)
{
  const List *x = *(List *const *) a, *y = *(List *const *) b;
  int order = strcmp (x->folder, y->folder);

  return order != 0 ? order : LKS_COMPARE (y->generation, x->generation);
}

/* Takes the lists out of @files and @fragments. */
static GPtrArray *
take_lists (GPtrArray *files, GPtrArray *fragments, GPtrArray *problems)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) list_free);

  for (guint i = files->len; i-- > 0;)
    {
      const LksFile *file = files->pdata[i];
      List *list;

      if (!lks_digest_list_is_named (file->relative_path))
        continue;
      list = list_read (file->path, file->relative_path);
      if (list != NULL)
        g_ptr_array_add (lists, list);
      else
        lks_problems_add (problems, LKS_SEVERITY_ERROR, file->relative_path, 0,
                          _ ("The list of digests is damaged; run “lockstep-cli digest” again"));
      g_ptr_array_remove_index (files, i);
      g_ptr_array_remove_index (fragments, i);
    }
  g_ptr_array_sort (lists, compare_lists);
  return lists;
}

static gboolean
lies_below_any (const LksFile *file, GHashTable *folders)
{
  g_autofree char *path = g_strdup (file->relative_path);

  for (gsize length = strlen (path); length-- > 0;)
    if (length == 0 || path[length - 1] == '/')
      {
        path[length] = '\0';
        if (g_hash_table_contains (folders, path))
          return TRUE;
      }
  return FALSE;
}

/* A digest that no list names is from before there were lists. Any other such file may be the
 * user's own, and stays. */
static void
drop_earlier (Sorting *self, GHashTable *folders, LksInventory *inventory, GPtrArray *problems)
{
  guint n_files = self->files->len, n_kept = 0;

  for (guint i = 0; i < n_files; i++)
    {
      LksFile *file = self->files->pdata[i];
      gpointer fragment = self->fragments->pdata[i];

      if (!self->is_current[i] &&
          (self->is_listed[i] || (g_str_has_suffix (file->relative_path, LKS_DIGEST_SUFFIX) &&
                                  lies_below_any (file, folders))))
        {
          lks_inventory_add (inventory, file->relative_path, file->size, LKS_USE_EARLIER_RUN, 0);
          continue;
        }
      self->files->pdata[i] = self->files->pdata[n_kept];
      self->fragments->pdata[i] = self->fragments->pdata[n_kept];
      self->files->pdata[n_kept] = file;
      self->fragments->pdata[n_kept++] = fragment;
    }
  g_ptr_array_set_size (self->files, (int) n_kept);
  g_ptr_array_set_size (self->fragments, (int) n_kept);
  if (n_kept < n_files)
    lks_problems_add (
        problems, LKS_SEVERITY_WARNING, NULL, 0,
        ngettext ("%u file of an earlier run lies among the digests, and is left out",
                  "%u files of an earlier run lie among the digests, and are left out",
                  n_files - n_kept),
        n_files - n_kept);
}

/* Leaves in @files and @fragments, which are in step, what belongs to the run that was digested
 * last. What that run passed over is added to @inventory, and its patterns to @communication. */
void
lks_digest_lists_apply (GPtrArray *files,
                        GPtrArray *fragments,
                        LksInventory *inventory,
                        GPtrArray *problems,
                        GStrv *communication)
{
  g_autoptr (GPtrArray) lists = take_lists (files, fragments, problems);
  g_autoptr (GHashTable) positions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) folders = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  g_autofree gboolean *is_current = g_new0 (gboolean, files->len + 1);
  g_autofree gboolean *is_listed = g_new0 (gboolean, files->len + 1);
  Sorting sorting = { files, fragments, positions, is_current, is_listed, NULL, { 0 } };

  if (lists->len == 0)
    return;
  for (guint i = 0; i < files->len; i++)
    g_hash_table_insert (positions, get_original_name (files->pdata[i]), GUINT_TO_POINTER (i));
  LKS_FOR_EACH_POINTER (List, list, lists)
    {
      if (g_hash_table_add (folders, list->folder))
        {
          g_hash_table_remove_all (ranks);
          sorting.newest = list;
          sorting.current = (Recorded){ ranks, LKS_SPAN_UNKNOWN, 0 };
        }
      if (!sort_by_list (&sorting, list))
        continue;
      for (char **pattern = list->communication; pattern != NULL && *pattern != NULL; pattern++)
        lks_rules_add (communication, *pattern);
      LKS_FOR_EACH_POINTER (LksInventoryItem, item, list->passed_over->items)
        lks_inventory_add (inventory, item->file, item->size, item->use, item->topics);
    }
  drop_earlier (&sorting, folders, inventory, problems);
}
