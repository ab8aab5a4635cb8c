/* SPDX-License-Identifier: MIT */

#include "export/lks-source-phrases.h"

#include "base/lks-text.h"

#include <glib/gi18n.h>

#define MAX_VALUE_LENGTH 120

char *
lks_phrase_source_state (const LksSource *source)
{
  guint n = source->differences->len;

  if (n == 0)
    return g_strdup (lks_source_is_whole (source) ? _ ("equal") : _ ("not read whole"));
  return g_strdup_printf (
      source->has_more
          ? ngettext ("diverged, over %u difference", "diverged, over %u differences", n)
          : ngettext ("diverged, %u difference", "diverged, %u differences", n),
      n);
}

/* "session 7, decisions[2].host: node07, node42" */
char *
lks_phrase_difference (const LksDifference *difference)
{
  g_autofree char *before = lks_text_shorten (
      difference->texts[0] != NULL ? difference->texts[0] : _ ("(nothing)"), MAX_VALUE_LENGTH);
  g_autofree char *after = lks_text_shorten (
      difference->texts[1] != NULL ? difference->texts[1] : _ ("(nothing)"), MAX_VALUE_LENGTH);

  if (difference->sentence != NULL)
    return g_strdup_printf ("%s: %s", difference->where, difference->sentence);
  return g_strdup_printf ("%s: %s, %s", difference->where, before, after);
}

/* Other names are a schema's own. */
static const char *
inflect (const LksCount *count)
{
  if (strcmp (count->name, "lines") == 0)
    return ngettext ("line", "lines", count->count);
  if (strcmp (count->name, "records") == 0)
    return ngettext ("record", "records", count->count);
  if (strcmp (count->name, "bytes") == 0)
    return ngettext ("byte", "bytes", count->count);
  if (strcmp (count->name, "collectives") == 0)
    return ngettext ("collective", "collectives", count->count);
  if (strcmp (count->name, "ranks") == 0)
    return ngettext ("rank", "ranks", count->count);
  return strcmp (count->name, "groups") == 0 ? ngettext ("group", "groups", count->count)
                                             : count->name;
}

static char *
list_counts (GArray *counts)
{
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH (LksCount, count, counts)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT " %s", text->len > 0 ? ", " : "",
                            count->count, inflect (count));
  return g_string_free (text, FALSE);
}

/* How much was compared, what was ignored, and whatever else qualifies the result. */
GPtrArray *
lks_phrase_source_notes (const LksSource *source)
{
  GPtrArray *notes = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *before = source->counts[0] != NULL ? list_counts (source->counts[0]) : NULL;
  g_autofree char *after = source->counts[1] != NULL ? list_counts (source->counts[1]) : NULL;
  g_autoptr (GString) ignored = g_string_new (NULL);

  LKS_FOR_EACH_POINTER (char, note, source->notes)
    g_ptr_array_add (notes, g_strdup (note));
  if (before != NULL && after != NULL && strcmp (before, after) != 0)
    {
      g_ptr_array_add (
          notes,
          g_strdup_printf ("%s: %s", lks_phrase_source_title (source, LKS_BASELINE), before));
      g_ptr_array_add (
          notes,
          g_strdup_printf ("%s: %s", lks_phrase_source_title (source, LKS_CANDIDATE), after));
    }
  else if (before != NULL || after != NULL)
    g_ptr_array_add (notes, g_strdup_printf (_ ("Compared: %s"), before != NULL ? before : after));
  LKS_FOR_EACH_POINTER (char, name, source->ignored)
    g_string_append_printf (ignored, "%s%s", ignored->len > 0 ? ", " : "", name);
  if (ignored->len > 0)
    g_ptr_array_add (notes, g_strdup_printf (_ ("Ignored: %s"), ignored->str));
  return notes;
}

const char *
lks_phrase_source_title (const LksSource *source, LksSide side)
{
  return source->titles[side] != NULL ? source->titles[side] : lks_side_get_label (side);
}
