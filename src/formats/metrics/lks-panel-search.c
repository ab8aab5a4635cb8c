/* SPDX-License-Identifier: MIT */

#include "formats/metrics/lks-panel-search.h"

#include "base/lks-text.h"
#include "formats/lks-load.h"

#include <glib/gi18n.h>

#define USUAL_PREFIXES "/opt"

/* Where the architectures' folders are, from a folder of them, an installation or a checkout. */
static const char *const subfolders[] = {
  "",
  "analysis_configs",
  "libexec/rocprofiler-compute/rocprof_compute_soc/analysis_configs",
  "libexec/omniperf/omniperf_soc/analysis_configs",
  "src/rocprof_compute_soc/analysis_configs",
  "projects/rocprofiler-compute/src/rocprof_compute_soc/analysis_configs",
};

typedef struct
{
  const char *names[3]; /* of the architecture's folder: gfx1151, and then gfx115x */
  GPtrArray *problems;
  GCancellable *cancellable;
} Search;

void
lks_panel_set_free (LksPanelSet *self)
{
  g_ptr_array_unref (self->panels);
  g_clear_pointer (&self->owner, lks_run_unref);
  g_free (self->folder);
  g_free (self);
}

static int
compare_panels (gconstpointer a, gconstpointer b)
{
  const LksPanel *x = *(LksPanel *const *) a, *y = *(LksPanel *const *) b;
  int order =
      LKS_COMPARE (lks_tree_get_integer (x->body, "id"), lks_tree_get_integer (y->body, "id"));

  return order != 0 ? order : strcmp (x->file, y->file);
}

/* NULL if there are no @panels. */
static LksPanelSet *
make_set (const char *folder, GPtrArray *panels, const LksRun *owner)
{
  LksPanelSet *self;

  if (panels->len == 0)
    return NULL;
  g_ptr_array_sort (panels, compare_panels);
  self = g_new (LksPanelSet, 1);
  *self = (LksPanelSet){ g_utf8_make_valid (folder, -1), g_ptr_array_ref (panels),
                         owner != NULL ? lks_run_ref ((LksRun *) owner) : NULL };
  return self;
}

static void
read_file (Search *self, char *path, GPtrArray *panels)
{
  g_autoptr (LksStrings) strings = lks_strings_new ();
  LksFragment *fragment = lks_load_file (
      &(LksFile){ .path = path, .relative_path = path },
      &(LksListing){ .rules = &(LksRules){ 0 }, .cancellable = self->cancellable }, strings, NULL);

  LKS_FOR_EACH_POINTER (LksProblem, problem, fragment->problems)
    if (problem->severity == LKS_SEVERITY_ERROR)
      {
        g_autofree char *place = lks_problem_format_place (problem);

        lks_problems_add (self->problems, LKS_SEVERITY_WARNING, NULL, 0,
                          _ ("The metrics of a panel are missing: %s: %s"), place,
                          problem->message);
      }
  while (fragment->panels->len > 0)
    g_ptr_array_add (panels, g_ptr_array_steal_index (fragment->panels, 0));
  lks_fragment_free (fragment);
}

/* Only its own YAML files are read, since a user's file may have named the folder. */
static LksPanelSet *
read_folder (Search *self, const char *path)
{
  g_autoptr (GPtrArray) panels = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_panel_free);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *file = g_build_filename (path, name, NULL);

      if (name[0] != '.' && (g_str_has_suffix (name, ".yaml") || g_str_has_suffix (name, ".yml")) &&
          g_file_test (file, G_FILE_TEST_IS_REGULAR))
        read_file (self, file, panels);
    }
  return make_set (path, panels, NULL);
}

static LksPanelSet *
search_below (Search *self, const char *root)
{
  LksPanelSet *found = NULL;

  for (gsize i = 0; root != NULL && root[0] != '\0' && i < G_N_ELEMENTS (subfolders); i++)
    for (const char *const *name = self->names; found == NULL && *name != NULL; name++)
      {
        g_autofree char *path = g_build_filename (root, subfolders[i], *name, NULL);

        found = read_folder (self, path);
      }
  return found;
}

static gboolean
is_of_architecture (Search *self, const char *folder)
{
  g_autofree char *name = g_path_get_basename (folder);

  return g_strv_contains (self->names, name);
}

static gboolean
is_of_other_architecture (Search *self, const char *folder)
{
  g_autofree char *name = g_path_get_basename (folder);

  return self->names[0] != NULL && g_regex_match_simple ("^gfx[0-9a-fx]+$", name, G_REGEX_RAW, 0) &&
         !is_of_architecture (self, folder);
}

/* One architecture's folder also stands for those beside it. */
static LksPanelSet *
search_picked (Search *self, const char *root)
{
  g_autofree char *whole = root != NULL ? g_canonicalize_filename (root, NULL) : NULL;
  g_autofree char *parent = root != NULL ? g_path_get_dirname (whole) : NULL;
  LksPanelSet *found = search_below (self, root);

  if (found != NULL || root == NULL)
    return found;
  return is_of_other_architecture (self, whole) ? search_below (self, parent)
                                                : read_folder (self, root);
}

/* Panels in a folder that names no architecture are taken to be meant for their own run. */
static LksPanelSet *
search_run (Search *self, const LksRun *run, gboolean is_own)
{
  g_autoptr (GPtrArray) panels = g_ptr_array_new ();
  g_autofree char *path = NULL;
  const char *folder = NULL;

  for (int is_strict = TRUE; run != NULL && is_strict >= !is_own; is_strict--)
    LKS_FOR_EACH_POINTER (LksPanel, panel, run->panels)
      if (folder == NULL && (is_strict ? is_of_architecture (self, panel->folder)
                                       : !is_of_other_architecture (self, panel->folder)))
        folder = panel->folder;
  if (folder == NULL)
    return NULL;

  LKS_FOR_EACH_POINTER (LksPanel, panel, run->panels)
    if (g_strcmp0 (panel->folder, folder) == 0)
      g_ptr_array_add (panels, panel);
  path = g_build_filename (run->path, strcmp (folder, ".") != 0 ? folder : NULL, NULL);
  return make_set (path, panels, run);
}

/* Plain "rocm" is the one in use, and after it the newest comes first. */
static int
compare_installations (gconstpointer a, gconstpointer b)
{
  const char *x = *(char *const *) a, *y = *(char *const *) b;
  int order = g_str_has_suffix (y, "/rocm") - g_str_has_suffix (x, "/rocm");

  return order != 0 ? order : lks_text_compare_naturally (y, x);
}

static LksPanelSet *
search_installations (Search *self)
{
  g_autoptr (GPtrArray) prefixes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) folder = NULL;
  LksPanelSet *found = NULL;

  if (g_getenv ("ROCM_PATH") != NULL)
    return search_below (self, g_getenv ("ROCM_PATH"));

  folder = g_dir_open (USUAL_PREFIXES, 0, NULL);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (g_str_has_prefix (name, "rocm"))
      g_ptr_array_add (prefixes, g_build_filename (USUAL_PREFIXES, name, NULL));
  g_ptr_array_sort (prefixes, compare_installations);
  for (guint i = 0; found == NULL && i < prefixes->len; i++)
    found = search_below (self, prefixes->pdata[i]);
  return found;
}

/* Blocks. @architecture is NULL if the run does not say. Returns NULL if there are no panels. */
LksPanelSet *
lks_panel_set_find (const LksRun *run,
                    const char *architecture,
                    const LksPanelPlaces *places,
                    GPtrArray *problems,
                    GCancellable *cancellable)
{
  gboolean is_named =
      architecture != NULL && g_regex_match_simple ("^\\w+$", architecture, G_REGEX_RAW, 0);
  g_autofree char *family =
      is_named ? g_strdup_printf ("%.*sx", (int) strlen (architecture) - 1, architecture) : NULL;
  Search self = { { is_named ? architecture : NULL, family, NULL }, problems, cancellable };
  LksPanelSet *found = search_picked (&self, places->chosen);

  if (found == NULL && places->chosen != NULL && is_named)
    {
      g_autofree char *name = g_filename_display_name (places->chosen);

      lks_problems_add (problems, LKS_SEVERITY_WARNING, NULL, 0,
                        _ ("There are no panels for %s in “%s”"), architecture, name);
    }
  found = found != NULL ? found : search_run (&self, run, TRUE);
  if (!is_named)
    return found;
  found = found != NULL ? found : search_below (&self, places->configured);
  found = found != NULL ? found : search_run (&self, places->other_run, FALSE);
  found = found != NULL ? found : search_installations (&self);
  return found != NULL ? found : search_picked (&self, places->remembered);
}
