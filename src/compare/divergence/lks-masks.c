/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-masks.h"

#include "compare/divergence/lks-stamps.h"
#include "compare/lks-word-diff.h"

#include <glib/gi18n.h>

struct _LksMasks
{
  gboolean hides_stamps;
  GPtrArray *patterns; /* of GRegex */
  GString *masked[LKS_N_SIDES];
};

/* A pattern that does not compile is left out; see lks_rules_check(). */
LksMasks *
lks_masks_new (const LksRules *rules, gboolean is_log)
{
  LksMasks *self = g_new0 (LksMasks, 1);

  self->hides_stamps = is_log && !rules->is_exact;
  self->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) g_regex_unref);
  LKS_FOR_EACH_SIDE (side)
    self->masked[side] = g_string_new (NULL);
  for (char **pattern = rules->patterns; !rules->is_exact && pattern != NULL && *pattern != NULL;
       pattern++)
    {
      GRegex *regex = g_regex_new (*pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);

      if (regex != NULL)
        g_ptr_array_add (self->patterns, regex);
    }
  return self;
}

void
lks_masks_free (LksMasks *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_string_free (self->masked[side], TRUE);
  g_ptr_array_unref (self->patterns);
  g_free (self);
}

/* Adds borrowed texts to @names. */
void
lks_masks_list (LksMasks *self, GPtrArray *names)
{
  const char *const built_in[] = { _ ("wall-clock stamps"), _ ("process ids"), _ ("addresses"),
                                   _ ("line ends") };

  for (gsize i = 0; self->hides_stamps && i < G_N_ELEMENTS (built_in); i++)
    g_ptr_array_add (names, (gpointer) built_in[i]);
  LKS_FOR_EACH_POINTER (GRegex, regex, self->patterns)
    g_ptr_array_add (names, (gpointer) g_regex_get_pattern (regex));
}

static void
hide_matches (const GRegex *regex, GString *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GString) rest = NULL;
  int start, end, copied = 0;

  if (!g_regex_match_full (regex, text->str, (gssize) text->len, 0, G_REGEX_MATCH_NOTEMPTY, &match,
                           NULL))
    return;
  rest = g_string_sized_new (text->len);
  do
    {
      g_match_info_fetch_pos (match, 0, &start, &end);
      g_string_append_len (rest, text->str + copied, MAX (start - copied, 0));
      copied = end;
    }
  while (g_match_info_next (match, NULL));
  g_string_overwrite_len (g_string_erase (text, 0, copied - (gssize) rest->len), 0, rest->str,
                          (gssize) rest->len);
}

static LksSlice
apply (LksMasks *self, LksSlice text, LksSide side)
{
  GString *masked = self->masked[side];
  LksSlice line = self->hides_stamps ? lks_slice_chomp (text) : text;

  g_string_append_len (g_string_truncate (masked, 0), line.data, (gssize) line.length);
  LKS_FOR_EACH_POINTER (GRegex, regex, self->patterns)
    hide_matches (regex, masked);
  if (self->hides_stamps)
    lks_stamps_hide (masked);

  /* Which line end does not matter, but a line that has none may have been cut short. */
  if (line.length < text.length)
    g_string_append_c (masked, '\n');
  return (LksSlice){ masked->str, masked->len };
}

guint64
lks_masks_hash (LksMasks *self, LksSlice text)
{
  return lks_hash_slice (apply (self, text, LKS_BASELINE));
}

/* @text with blanks in place of the words that are masked. */
char *
lks_masks_blank (LksMasks *self, const char *text)
{
  char *blanked = g_strdup (text);
  GArray *ranges[LKS_N_SIDES];

  lks_word_diff ((const char *const[]){ text, apply (self, lks_slice (text), LKS_BASELINE).data },
                 ranges);
  LKS_FOR_EACH (LksTextRange, range, ranges[LKS_BASELINE])
    memset (blanked + range->start, ' ', range->end - range->start);
  LKS_FOR_EACH_SIDE (side)
    g_array_unref (ranges[side]);
  return blanked;
}

/* How many bytes at the end are the same on both sides, and are whole words. */
static gsize
count_common_tail (LksSlice a, LksSlice b)
{
  gsize most = MIN (a.length, b.length), n = 0;

  while (n + 8 <= most && memcmp (a.data + a.length - n - 8, b.data + b.length - n - 8, 8) == 0)
    n += 8;
  while (n > 0 && a.data[a.length - n] != ' ')
    n--;
  return n;
}

gboolean
lks_masks_agree (LksMasks *self, LksSlice a, LksSlice b)
{
  gsize tail = self->patterns->len == 0 ? count_common_tail (a, b) : 0;

  /* Most lines differ in a stamp at their start alone, and the rest need not be searched. */
  if (tail > 0 &&
      lks_slice_equal (apply (self, (LksSlice){ a.data, a.length - tail }, LKS_BASELINE),
                       apply (self, (LksSlice){ b.data, b.length - tail }, LKS_CANDIDATE)))
    return TRUE;
  return lks_slice_equal (apply (self, a, LKS_BASELINE), apply (self, b, LKS_CANDIDATE));
}
