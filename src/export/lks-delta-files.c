/* SPDX-License-Identifier: MIT */

#include "export/lks-delta-files.h"

#include "base/lks-output.h"
#include "export/lks-yaml-writer.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct
{
  guint n_values;
  guint n_removals;
  guint n_orders;
} Tally;

static guint
count (const LksTree *patch, const char *key)
{
  const LksTree *member = lks_tree_get (patch, key);

  return member != NULL ? member->children->len : 0;
}

static void
tally_patch (Tally *tally, const LksTree *patch)
{
  gboolean is_reordered = count (patch, "order") > 0;
  gint64 expected = 0;

  tally->n_values += count (patch, "add") + (lks_tree_get (patch, "value") != NULL);
  tally->n_removals += count (patch, "remove");
  LKS_FOR_EACH_POINTER (LksTree, edit,
                        lks_tree_get_children (lks_tree_get (patch, "edit"), LKS_TREE_MAP))
    tally_patch (tally, edit);
  LKS_FOR_EACH_POINTER (LksTree, item,
                        lks_tree_get_children (lks_tree_get (patch, "items"), LKS_TREE_LIST))
    {
      is_reordered = is_reordered || lks_tree_get_integer (item, "item") != expected++;
      tally_patch (tally, item);
    }
  tally->n_orders += is_reordered;
}

static void
list_omissions (const LksTree *files, GPtrArray *omissions)
{
  LKS_FOR_EACH_POINTER (LksTree, name,
                        lks_tree_get_children (lks_tree_get (files, "remove"), LKS_TREE_LIST))
    g_ptr_array_add (omissions, g_strdup_printf (_ ("%s: only in the base"), name->text));
  LKS_FOR_EACH_POINTER (LksTree, file,
                        lks_tree_get_children (lks_tree_get (files, "add"), LKS_TREE_MAP))
    g_ptr_array_add (omissions, g_strdup_printf (_ ("%s: only in the new folder"), file->key));
  LKS_FOR_EACH_POINTER (LksTree, file,
                        lks_tree_get_children (lks_tree_get (files, "edit"), LKS_TREE_MAP))
    {
      Tally tally = { 0, 0, 0 };

      tally_patch (&tally, file);
      if (tally.n_removals + tally.n_values == 0)
        g_ptr_array_add (omissions,
                         g_strdup_printf (_ ("%s: the order of rows or fields"), file->key));
      else
        g_ptr_array_add (
            omissions,
            g_strdup_printf (
                _ ("%s: fields or attributes removed: %u; titles, headers or other values set: %u; changes of order: %u"),
                file->key, tally.n_removals, tally.n_values, tally.n_orders));
    }
}

/* @omissions, which may be NULL, gets a line for each file that the delta does not do justice. */
GString *
lks_delta_write (const LksTree *base,
                 const LksTree *target,
                 gboolean is_complete,
                 GPtrArray *omissions,
                 GError **error)
{
  g_autoptr (LksTree) delta = lks_delta_new (base, target);
  g_autoptr (LksTree) rest = lks_delta_find_rest (delta, base, target, error);
  const LksTree *files = lks_tree_get (rest, "files");

  if (rest == NULL)
    return NULL;
  if (files != NULL && is_complete)
    lks_tree_set (delta, LKS_DELTA_REST, g_steal_pointer (&rest));
  else if (omissions != NULL)
    list_omissions (files, omissions);
  return lks_yaml_write (delta);
}

static void
remove_all (const char *path)
{
  g_autoptr (GDir) folder =
      g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (path, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_all (child);
    }
  g_remove (path);
}

/* Copies everything but the files that @skipped names. */
static gboolean
copy_folder (const char *from, const char *to, const LksTree *skipped, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (from, 0, error);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autoptr (GFile) source = g_file_new_build_filename (from, name, NULL);
      g_autoptr (GFile) copy = g_file_new_build_filename (to, name, NULL);
      const char *path = g_file_peek_path (source);

      if (lks_tree_get (skipped, name) != NULL)
        continue;
      if (g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
          !g_file_copy (source, copy, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, error))
        return FALSE;
      if (g_file_query_file_type (source, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL) ==
              G_FILE_TYPE_DIRECTORY &&
          !(g_file_make_directory (copy, NULL, error) &&
            copy_folder (path, g_file_peek_path (copy), NULL, error)))
        return FALSE;
    }
  return folder != NULL;
}

static gboolean
fill_folder (const char *base_path,
             const LksTree *base,
             const LksTree *result,
             const char *path,
             GError **error)
{
  g_autoptr (LksTree) replaced = lks_tree_copy (base);

  LKS_FOR_EACH_POINTER (LksTree, file, lks_tree_get_children (result, LKS_TREE_MAP))
    if (lks_tree_get (base, file->key) != NULL &&
        lks_tree_equal (lks_tree_get (base, file->key), file))
      lks_tree_remove (replaced, file->key);
  if (!copy_folder (base_path, path, replaced, error))
    return FALSE;

  LKS_FOR_EACH_POINTER (LksTree, file, lks_tree_get_children (result, LKS_TREE_MAP))
    {
      g_autofree char *name = g_build_filename (path, file->key, NULL);
      g_autoptr (GString) text = NULL;

      if (lks_tree_get (base, file->key) != NULL && lks_tree_get (replaced, file->key) == NULL)
        continue;

      if (strchr (file->key, '/') != NULL || lks_tree_get (file, LKS_PANEL_ROOT) == NULL)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                       _ ("The delta’s “%s” is not a panel file within the folder"), file->key);
          return FALSE;
        }

      text = lks_yaml_write (file);
      if (!lks_output_write (name, text->str, text->len, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fail_with_errno (const char *path, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
               _ ("Cannot make the folder “%s”: %s"), path, g_strerror (code));
  return FALSE;
}

/* The folder appears whole or not at all, and replaces nothing but an empty one. */
gboolean
lks_delta_write_folder (const char *base_path,
                        const LksTree *base,
                        const LksTree *result,
                        const char *path,
                        GError **error)
{
  g_autofree char *final = g_canonicalize_filename (path, NULL);
  g_autofree char *draft = g_strconcat (final, ".XXXXXX", NULL);

  if (!lks_output_check_outside (final, base_path, error) ||
      !lks_output_make_parents (final, error))
    return FALSE;
  if (g_mkdtemp_full (draft, 0777) == NULL)
    return fail_with_errno (path, error);
  if (fill_folder (base_path, base, result, draft, error) &&
      (g_rename (draft, final) == 0 || fail_with_errno (path, error)))
    return TRUE;

  remove_all (draft);
  return FALSE;
}
