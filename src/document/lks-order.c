/* SPDX-License-Identifier: MIT */

#include "document/lks-order.h"

#include "base/lks-text.h"

static const char *const baseline_words[] = { "before",  "old",       "base",   "baseline",
                                              "ref",     "reference", "orig",   "original",
                                              "prev",    "previous",  "pre",    "good",
                                              "control", "main",      "master", NULL };
static const char *const candidate_words[] = { "after", "new",   "cand", "candidate",
                                               "post",  "next",  "bad",  "patched",
                                               "fix",   "fixed", "pr",   NULL };

/* In lower case. "runAfter_2" has "run" and "after". */
static GStrv
split_words (const char *path)
{
  g_autoptr (GString) spaced = g_string_new (NULL);

  for (const char *p = path; *p != '\0'; p++)
    {
      if (p > path && g_ascii_isupper (*p) && g_ascii_islower (p[-1]))
        g_string_append_c (spaced, ' ');
      g_string_append_c (spaced, g_ascii_isalpha (*p) ? g_ascii_tolower (*p) : ' ');
    }
  return g_strsplit (spaced->str, " ", -1);
}

/* Positive if the words of @path speak for the candidate. Words that both paths have cancel out. */
static int
weigh_words (const char *path)
{
  g_auto (GStrv) words = split_words (path);
  int weight = 0;

  for (char **word = words; *word != NULL; word++)
    weight += g_strv_contains (candidate_words, *word) - g_strv_contains (baseline_words, *word);
  return weight;
}

/* By the paths alone, before anything is read. */
LksOrder
lks_order_guess (const char *first_path, const char *second_path)
{
  int lead = weigh_words (first_path) - weigh_words (second_path);

  if (lead != 0)
    return (LksOrder){ lead > 0, LKS_ORDER_BY_WORDS };
  return (LksOrder){ lks_text_compare_naturally (first_path, second_path) > 0,
                     LKS_ORDER_BY_ALPHABET };
}

static gboolean
differ (gint64 a, gint64 b)
{
  return a != LKS_UNKNOWN && b != LKS_UNKNOWN && a != b;
}

/* For two that have finished loading. */
LksOrder
lks_order_find (LksProfile *const profiles[LKS_N_SIDES])
{
  const LksRun *a = lks_profile_get_run (profiles[0]), *b = lks_profile_get_run (profiles[1]);
  LksOrder guess =
      lks_order_guess (lks_profile_get_path (profiles[0]), lks_profile_get_path (profiles[1]));

  if (a == NULL || b == NULL)
    return guess;
  if (differ (lks_run_get_start (a), lks_run_get_start (b)))
    return (LksOrder){ lks_run_get_start (b) < lks_run_get_start (a), LKS_ORDER_BY_CLOCKS };
  if (guess.reason != LKS_ORDER_BY_WORDS && differ (a->inventory->modified, b->inventory->modified))
    return (LksOrder){ b->inventory->modified < a->inventory->modified, LKS_ORDER_BY_FILE_TIMES };
  return guess;
}

static GStrv
split_path (LksProfile *profile)
{
  g_autofree char *absolute = g_canonicalize_filename (lks_profile_get_path (profile), NULL);
  g_autofree char *display = g_filename_display_name (absolute);

  return g_strsplit (display, "/", -1);
}

/* Its name; or if @other, which may be NULL, has the same: "monday/profile" or "monday/…/profile",
 * with the last folder in which their paths differ. */
char *
lks_profile_tell_apart (LksProfile *profile, LksProfile *other)
{
  const char *name = lks_profile_get_name (profile);
  g_auto (GStrv) own = split_path (profile);
  g_auto (GStrv) theirs = split_path (other != NULL ? other : profile);
  guint n_own = g_strv_length (own), n_theirs = g_strv_length (theirs), n_common = 0;

  while (n_common < MIN (n_own, n_theirs) &&
         strcmp (own[n_own - 1 - n_common], theirs[n_theirs - 1 - n_common]) == 0)
    n_common++;
  if (n_common == 0 || n_common == n_own)
    return g_strdup (name);
  return g_strconcat (own[n_own - 1 - n_common], n_common > 1 ? "/…/" : "/", name, NULL);
}
