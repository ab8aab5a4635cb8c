/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "formats/lks-folder.h"

#include "base/lks-limits.h"
#include "base/lks-text.h"
#include "formats/lks-clutter.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

typedef struct
{
  GPtrArray *files;
  GPtrArray *problems;
  GCancellable *cancellable;
  LksInventory *inventory;
  const char *const *excludes;
  GHashTable *visited; /* folders, by device and inode */
  guint n_entries;
  const LksUse *folder_use; /* inside a folder that is passed over: why it is */
} Walk;

/* What archivers, editors and version control leave behind. */
static const char *const litter[] = {
  "__MACOSX", "._*", ".git", ".hg",    ".svn",  ".DS_Store", ".ipynb_checkpoints",
  "*~",       "#*#", ".#*",  ".*.swp", "*.bak", "*.orig",
};

static void
file_free (gpointer data)
{
  LksFile *file = data;

  g_free (file->path);
  g_free (file->relative_path);
  g_free (file);
}

static void
add_file (Walk *walk, const char *path, const char *relative_path, const struct stat *status)
{
  LksFile *file = g_new (LksFile, 1);

  *file =
      (LksFile){ .path = g_strdup (path),
                 .relative_path = g_strdup (relative_path),
                 .size = status->st_size,
                 .modified = CLAMP (status->st_mtim.tv_sec, 0, G_MAXINT32) * (gint64) 1000000000 +
                             status->st_mtim.tv_nsec };
  g_ptr_array_add (walk->files, file);
}

static gboolean
is_litter (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (litter); i++)
    if (g_pattern_match_simple (litter[i], valid))
      return TRUE;
  return FALSE;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return lks_text_compare_naturally (*(const char *const *) a, *(const char *const *) b);
}

static gboolean
enter_once (Walk *walk, const struct stat *status)
{
  return g_hash_table_add (walk->visited,
                           g_strdup_printf ("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT,
                                            (guint64) status->st_dev, (guint64) status->st_ino));
}

static gboolean
walk_folder (Walk *walk, const char *path, const char *relative_path, guint depth, GError **error);

/* Nothing that is passed over is opened, and nothing in it is a problem. The files of a folder are
 * counted, unless the user has excluded it: that one may hold a whole data set. */
static void
pass_over (Walk *walk,
           const char *path,
           const char *relative_path,
           guint depth,
           const struct stat *status,
           LksUse use)
{
  const LksUse *outer_use = walk->folder_use;
  g_autofree char *folder = g_strconcat (relative_path, "/", NULL);

  if (!S_ISDIR (status->st_mode))
    lks_inventory_add (walk->inventory, relative_path, status->st_size, use, LKS_TOPIC_TRACES);
  else if (use == LKS_USE_EXCLUDED || depth >= LKS_LIMIT_FOLDER_DEPTH ||
           g_file_test (path, G_FILE_TEST_IS_SYMLINK))
    lks_inventory_add (walk->inventory, folder, 0, use, LKS_TOPIC_TRACES);
  else
    {
      walk->folder_use = &use;
      walk_folder (walk, path, relative_path, depth + 1, NULL);
      walk->folder_use = outer_use;
    }
}

static void
walk_entry (Walk *walk, const char *path, const char *relative_path, guint depth)
{
  g_autoptr (GError) error = NULL;
  struct stat status = { 0 };
  int failure = stat (path, &status) == 0 ? 0 : errno;
  LksUse use;

  if (walk->folder_use != NULL)
    pass_over (walk, path, relative_path, depth, &status, *walk->folder_use);
  else if (lks_path_is_excluded (relative_path, walk->excludes))
    pass_over (walk, path, relative_path, depth, &status, LKS_USE_EXCLUDED);
  else if (lks_clutter_find_by_name (strrchr (path, '/') + 1, S_ISDIR (status.st_mode), &use))
    pass_over (walk, path, relative_path, depth, &status, use);
  else if (failure != 0)
    {
      lks_problems_add (walk->problems, LKS_SEVERITY_ERROR, relative_path, 0, "%s",
                        g_strerror (failure));
      if (g_file_test (path, G_FILE_TEST_IS_SYMLINK))
        lks_inventory_add (walk->inventory, relative_path, 0, LKS_USE_UNREADABLE,
                           LKS_TOPIC_RECORDS);
    }
  else if (S_ISREG (status.st_mode) && g_str_has_suffix (path, ".tmp"))
    lks_problems_add (walk->problems, LKS_SEVERITY_WARNING, relative_path, 0,
                      _ ("An unfinished write, left out"));
  else if (S_ISREG (status.st_mode))
    add_file (walk, path, relative_path, &status);
  else if (!S_ISDIR (status.st_mode))
    lks_problems_add (walk->problems, LKS_SEVERITY_WARNING, relative_path, 0,
                      _ ("A pipe, socket or device, left out"));
  else if (!enter_once (walk, &status))
    lks_problems_add (walk->problems, LKS_SEVERITY_WARNING, relative_path, 0,
                      _ ("A link to a folder that was already read, left out"));
  else if (depth >= LKS_LIMIT_FOLDER_DEPTH)
    lks_problems_add (walk->problems, LKS_SEVERITY_ERROR, relative_path, 0,
                      _ ("Over the limit on folder depth (32)"));
  else if (!walk_folder (walk, path, relative_path, depth + 1, &error))
    lks_problems_add (walk->problems, LKS_SEVERITY_ERROR, relative_path, 0, "%s", error->message);
}

static gboolean
walk_folder (Walk *walk, const char *path, const char *relative_path, guint depth, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  const char *entry;

  if (folder == NULL)
    return FALSE;

  while (walk->n_entries <= LKS_LIMIT_FOLDER_ENTRIES && (entry = g_dir_read_name (folder)) != NULL)
    {
      if (++walk->n_entries > LKS_LIMIT_FOLDER_ENTRIES)
        lks_problems_add (walk->problems, LKS_SEVERITY_ERROR, relative_path, 0,
                          _ ("Over the limit on folder entries (1,000,000)"));
      else if (!is_litter (entry))
        g_ptr_array_add (names, g_strdup (entry));
    }
  g_ptr_array_sort (names, compare_names);

  for (guint i = 0; i < names->len && !g_cancellable_is_cancelled (walk->cancellable); i++)
    {
      g_autofree char *child = g_build_filename (path, names->pdata[i], NULL);
      g_autofree char *relative_child =
          g_build_filename (relative_path != NULL ? relative_path : "", names->pdata[i], NULL);

      walk_entry (walk, child, relative_child, depth);
    }
  return TRUE;
}

/* Inside Flatpak, a path that is not shared looks just like one that does not exist. */
static void
set_open_error (GError **error, const char *path, int code)
{
  g_autofree char *display = g_filename_display_name (path);

  if (code == ENOENT && g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    {
      g_autofree char *absolute = g_canonicalize_filename (display, NULL);
      g_autofree char *quoted = g_shell_quote (absolute);

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   _ ("Cannot open “%s”: it does not exist, or the Flatpak sandbox hides it. To "
                      "grant access, run this and restart Lockstep: "
                      "flatpak override --user --filesystem=%s:ro %s"),
                   display, quoted, APP_ID);
    }
  else
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot open “%s”: %s"),
                 display, g_strerror (code));
}

/* Returns the LksFiles at any depth under @path in natural order, or @path itself if a file. One
 * who names a file means it, whatever it is, unless it is a profile that has to be converted. */
GPtrArray *
lks_folder_list (const char *path, LksListing *listing, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (file_free);
  g_autoptr (GHashTable) visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *name = g_path_get_basename (path);
  Walk walk = { .files = files,
                .problems = listing->problems,
                .cancellable = listing->cancellable,
                .inventory = listing->inventory,
                .excludes = (const char *const *) listing->rules->excludes,
                .visited = visited };
  LksUse use;
  struct stat status;

  if (stat (path, &status) != 0)
    {
      set_open_error (error, path, errno);
      return NULL;
    }

  listing->is_single_file = !S_ISDIR (status.st_mode);
  if (listing->is_single_file && lks_clutter_find_by_name (name, FALSE, &use) &&
      use == LKS_USE_UNREAD_PROFILE)
    pass_over (&walk, path, name, 0, &status, use);
  else if (listing->is_single_file)
    add_file (&walk, path, name, &status);
  else if (enter_once (&walk, &status) && !walk_folder (&walk, path, NULL, 0, error))
    return NULL;

  return g_steal_pointer (&files);
}
