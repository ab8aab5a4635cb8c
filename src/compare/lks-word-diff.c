/* SPDX-License-Identifier: MIT */

#include "compare/lks-word-diff.h"

#include "base/lks-align.h"

static gboolean
is_word_part (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

static gboolean
is_decimal_point (const char *place)
{
  return place[0] == '.' && g_ascii_isdigit (place[-1]) && g_ascii_isdigit (place[1]);
}

/* A word is a run of letters, digits and decimal points, or any other character that is not a
 * blank. */
static gboolean
next_word (const char *text, LksTextRange *word)
{
  for (word->start = word->end; g_ascii_isspace (text[word->start]);)
    word->start++;
  if (text[word->start] == '\0')
    return FALSE;

  for (word->end = word->start + 1;
       is_word_part (text[word->start]) &&
       (is_word_part (text[word->end]) || is_decimal_point (text + word->end));)
    word->end++;
  return TRUE;
}

/* Whether two texts differ in spacing at most. */
gboolean
lks_words_equal (const char *a, const char *b)
{
  LksTextRange x = { 0, 0 }, y = { 0, 0 };

  for (;;)
    {
      gboolean has_x = next_word (a, &x), has_y = next_word (b, &y);

      if (!has_x || !has_y)
        return has_x == has_y;
      if (x.end - x.start != y.end - y.start ||
          memcmp (a + x.start, b + y.start, x.end - x.start) != 0)
        return FALSE;
    }
}

static GArray *
split (const char *text, GArray *hashes)
{
  GArray *words = lks_array_new (sizeof (LksTextRange));

  for (LksTextRange word = { 0, 0 }; next_word (text, &word);)
    {
      guint64 hash = 0;

      for (guint i = word.start; i < word.end; i++)
        hash = lks_hash_mix (hash, (guchar) text[i]);
      g_array_append_val (words, word);
      g_array_append_val (hashes, hash);
    }
  return words;
}

static GArray *
join_unmatched (GArray *words, const gboolean *matched)
{
  GArray *ranges = lks_array_new (sizeof (LksTextRange));

  for (guint i = 0; i < words->len; i++)
    {
      if (matched[i])
        continue;

      if (i > 0 && !matched[i - 1])
        LKS_AT (ranges, LksTextRange, ranges->len - 1)->end = LKS_AT (words, LksTextRange, i)->end;
      else
        g_array_append_vals (ranges, LKS_AT (words, LksTextRange, i), 1);
    }
  return ranges;
}

/* Sets @ranges to the LksTextRanges of each text that the other lacks. */
void
lks_word_diff (const char *const texts[LKS_N_SIDES], GArray *ranges[LKS_N_SIDES])
{
  g_autoptr (GArray) a = lks_array_new (sizeof (guint64));
  g_autoptr (GArray) b = lks_array_new (sizeof (guint64));
  g_autoptr (GArray) before = split (texts[LKS_BASELINE], a);
  g_autoptr (GArray) after = split (texts[LKS_CANDIDATE], b);
  g_autofree guint32 *partners =
      lks_align ((guint64 *) (void *) a->data, a->len, (guint64 *) (void *) b->data, b->len);
  g_autofree gboolean *matched = g_new0 (gboolean, a->len + b->len + 1);

  for (guint i = 0; i < a->len; i++)
    if (partners[i] != LKS_NONE)
      matched[i] = matched[a->len + partners[i]] = TRUE;

  ranges[LKS_BASELINE] = join_unmatched (before, matched);
  ranges[LKS_CANDIDATE] = join_unmatched (after, matched + a->len);
}
