/* SPDX-License-Identifier: MIT */

#include "export/lks-delta-files.h"
#include "formats/config/lks-yaml.h"
#include "support/lks-test.h"

#include <glob.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (glob_t, globfree)

static void
find (const char *pattern, glob_t *found)
{
  g_autofree char *path = g_build_filename (lks_test_sample ("rocm"), pattern, NULL);

  g_assert_cmpint (glob (path, 0, NULL, found), ==, 0);
}

static LksTree *
load_folder (const char *path)
{
  g_autoptr (LksRun) run = lks_test_load (path);

  return lks_delta_list_folder (run, ".", NULL);
}

/* @name is ARCHITECTURE or SNAPSHOT_ARCHITECTURE. */
static LksTree *
load_named (const char *name)
{
  g_autofree char *path =
      g_build_filename (lks_test_sample ("rocm/configs"),
                        strchr (name, '_') != NULL ? "" : "2025-08-develop", name, NULL);

  g_strdelimit (path + strlen (path) - strlen (name), "_", '/');
  return load_folder (path);
}

static GString *
write_like (const char *golden)
{
  g_autofree char *name = g_path_get_basename (golden);
  g_auto (GStrv) sides = NULL;
  g_autoptr (LksTree) base = NULL;
  g_autoptr (LksTree) target = NULL;

  *strrchr (name, '.') = '\0';
  sides = g_strsplit (name, "__", 2);
  base = load_named (sides[0]);
  target = load_named (sides[1]);
  return lks_delta_write (base, target, FALSE, NULL, NULL);
}

static void
test_same_bytes (void)
{
  g_auto (glob_t) found = { 0 };

  if (lks_test_skips_for_lack_of_samples ())
    return;

  find ("golden/*.yaml", &found);
  g_assert_cmpuint (found.gl_pathc, ==, 30);
  for (gsize i = 0; i < found.gl_pathc; i++)
    {
      g_autoptr (GString) delta = write_like (found.gl_pathv[i]);

      g_assert_cmpstr (delta->str, ==, lks_test_read (found.gl_pathv[i]));
    }
}

static LksTree *
parse (const GString *yaml)
{
  return lks_yaml_read_file (lks_test_write_bytes ("delta.yaml", yaml->str, yaml->len), NULL);
}

static void
test_same_trees (void)
{
  g_auto (glob_t) found = { 0 };

  if (lks_test_skips_for_lack_of_samples ())
    return;

  find ("golden/extra/*.yaml", &found);
  for (gsize i = 0; i < found.gl_pathc; i++)
    {
      g_autoptr (GString) delta = write_like (found.gl_pathv[i]);
      g_autoptr (LksTree) ours = parse (delta);
      g_autoptr (LksTree) theirs = lks_yaml_read_file (found.gl_pathv[i], NULL);

      g_assert_true (lks_tree_equal (ours, theirs));
    }
}

/* A selection of the pairs; all of them with “-m thorough”. */
static void
test_complete_deltas (void)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_tree_free);
  g_auto (glob_t) found = { 0 };

  if (lks_test_skips_for_lack_of_samples ())
    return;

  find ("configs/*/gfx*", &found);
  for (gsize i = 0; i < found.gl_pathc; i++)
    g_ptr_array_add (folders, load_folder (found.gl_pathv[i]));

  for (guint i = 0; i < folders->len * folders->len; i += g_test_thorough () ? 1 : 29)
    {
      const LksTree *base = folders->pdata[i / folders->len],
                    *target = folders->pdata[i % folders->len];
      g_autoptr (GError) error = NULL;
      g_autoptr (GString) text = lks_delta_write (base, target, TRUE, NULL, &error);
      g_autoptr (LksTree) delta = text != NULL ? parse (text) : NULL;
      g_autoptr (LksTree) result = delta != NULL ? lks_delta_apply (delta, base, &error) : NULL;

      g_assert_no_error (error);
      g_assert (result != NULL);
      g_assert_cmpuint (result->children->len, ==, target->children->len);
      LKS_FOR_EACH_POINTER (LksTree, file, target->children)
        g_assert_true (lks_tree_equal (file, lks_tree_get (result, file->key)));
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/deltas/same-bytes", test_same_bytes);
  g_test_add_func ("/deltas/same-trees", test_same_trees);
  g_test_add_func ("/deltas/complete-deltas", test_complete_deltas);

  return g_test_run ();
}
