/* SPDX-License-Identifier: MIT */

#include "model/lks-rules.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

void
lks_rules_copy (LksRules *self, const LksRules *from)
{
  *self = *from;
  self->fields = g_strdupv (from->fields);
  self->patterns = g_strdupv (from->patterns);
  self->schema = g_strdup (from->schema);
  self->import_folders = g_strdupv (from->import_folders);
  self->roots = g_strdup (from->roots);
  self->excludes = g_strdupv (from->excludes);
  self->communication = g_strdupv (from->communication);
}

void
lks_rules_clear (LksRules *self)
{
  g_strfreev (self->fields);
  g_strfreev (self->patterns);
  g_strfreev (self->import_folders);
  g_strfreev (self->excludes);
  g_strfreev (self->communication);
  g_free (self->schema);
  g_free (self->roots);
  *self = (LksRules){ 0 };
}

static gboolean
lists_equal (GStrv a, GStrv b)
{
  return a == NULL || b == NULL ? a == b
                                : g_strv_equal ((const char *const *) a, (const char *const *) b);
}

gboolean
lks_rules_equal (const LksRules *a, const LksRules *b)
{
  return lists_equal (a->fields, b->fields) && lists_equal (a->patterns, b->patterns) &&
         lists_equal (a->import_folders, b->import_folders) && a->is_exact == b->is_exact &&
         a->reads_any_file == b->reads_any_file && g_strcmp0 (a->schema, b->schema) == 0 &&
         g_strcmp0 (a->roots, b->roots) == 0 && a->tolerance == b->tolerance &&
         lks_rules_choose_same_files (a, b);
}

/* If not, a run that was read by one has to be read again for the other. */
gboolean
lks_rules_choose_same_files (const LksRules *a, const LksRules *b)
{
  return lists_equal (a->excludes, b->excludes) &&
         lists_equal (a->communication, b->communication) && a->unneeded == b->unneeded;
}

/* Takes "0.001", "1e-3" or "0.1%". */
gboolean
lks_rules_parse_tolerance (LksRules *self, const char *text, GError **error)
{
  char *end;
  double share = g_ascii_strtod (text, &end);

  if (*end == '%')
    share /= 100;
  if (g_ascii_isdigit (text[text[0] == '.']) && end[*end == '%'] == '\0' && share < 1)
    {
      self->tolerance = share;
      return TRUE;
    }
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("“%s” is not a relative tolerance below 1, such as 1e-3"), text);
  return FALSE;
}

static gboolean
check_patterns (GStrv patterns, GError **error)
{
  for (char **pattern = patterns; pattern != NULL && *pattern != NULL; pattern++)
    {
      g_autoptr (GRegex) regex = g_regex_new (*pattern, G_REGEX_RAW, 0, error);

      if (regex == NULL)
        return FALSE;
    }
  return TRUE;
}

gboolean
lks_rules_check (const LksRules *self, GError **error)
{
  if (!check_patterns (self->patterns, error) || !check_patterns (self->communication, error))
    return FALSE;
  if (self->roots == NULL ||
      g_regex_match_simple ("^[\\w.]+,[\\w.]+$", self->roots, G_REGEX_RAW, 0))
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("“%s” is not two root types, such as ReplayHeader,ReplaySession"), self->roots);
  return FALSE;
}

/* "a[2].b" becomes "a.b". */
char *
lks_path_strip_indexes (const char *path)
{
  GString *stripped = g_string_new (NULL);

  for (const char *p = path; *p != '\0'; p++)
    {
      gsize n_digits = *p == '[' ? strspn (p + 1, "0123456789") : 0;

      if (n_digits > 0 && p[n_digits + 1] == ']')
        p += n_digits + 1;
      else
        g_string_append_c (stripped, *p);
    }
  return g_string_free (stripped, FALSE);
}

static gboolean
has_parts (const char *path, const char *parts)
{
  for (const char *p = parts[0] != '\0' ? strstr (path, parts) : NULL; p != NULL;
       p = strstr (p + 1, parts))
    if ((p == path || p[-1] == '.') && strchr (".[", p[strlen (parts)]) != NULL)
      return TRUE;
  return FALSE;
}

/* A rule names whole parts of a path, with or without their indexes, and covers all below them. */
gboolean
lks_rules_ignore (const LksRules *self, const char *path)
{
  g_autofree char *stripped = self->fields != NULL ? lks_path_strip_indexes (path) : NULL;

  for (char **field = self->fields; field != NULL && *field != NULL; field++)
    if (has_parts (path, *field) || has_parts (stripped, *field))
      return TRUE;
  return FALSE;
}

void
lks_rules_add (GStrv *list, const char *item)
{
  guint length = *list != NULL ? g_strv_length (*list) : 0;

  *list = g_renew (char *, *list, length + 2);
  (*list)[length] = g_strdup (item);
  (*list)[length + 1] = NULL;
}
