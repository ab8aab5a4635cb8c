/* SPDX-License-Identifier: MIT */

#include "formats/lks-name-rules.h"

#include <string.h>

/* @pattern ends at a "|" or at the end of the text. */
static gboolean
matches (const char *pattern, const char *text)
{
  const char *star = NULL, *retry = NULL;

  for (;;)
    {
      gboolean is_spent = *pattern == '|' || *pattern == '\0';

      if (*pattern == '*')
        {
          star = ++pattern;
          retry = text;
          if (*star == '|' || *star == '\0')
            return TRUE;
        }
      else if (*text == '\0')
        return is_spent;
      else if (!is_spent && (*pattern == *text || *pattern == '?'))
        {
          pattern++;
          text++;
        }
      else if (star == NULL)
        return FALSE;
      else
        {
          /* Most patterns fail, and strchr() finds that out much sooner. */
          retry = *star == '?' ? retry + 1 : strchr (retry + 1, *star);
          if (retry == NULL)
            return FALSE;
          pattern = star;
          text = retry;
        }
    }
}

/* Which pairs of neighbouring characters a text has, give or take. */
typedef struct
{
  guint64 bits[64];
} Pairs;

static inline gboolean
has_pair (const Pairs *pairs, const char *p)
{
  return pairs->bits[p[0] & 63] >> (p[1] & 63) & 1;
}

/* Most patterns fail, and those that would search the whole text show it by their first letters. */
static gboolean
may_match (const char *pattern, const Pairs *pairs)
{
  for (const char *p = pattern + (*pattern == '*');
       p[0] >= '_' && p[0] <= 'z' && p[1] >= '_' && p[1] <= 'z'; p++)
    if (!has_pair (pairs, p))
      return FALSE;
  return TRUE;
}

/* With @adds_up, the values of all rules that match are joined. */
int
lks_name_rules_apply (const LksNameRule *rules, gsize n_rules, const char *text, gboolean adds_up)
{
  Pairs pairs = { 0 };
  int value = 0;

  for (const char *p = text; *p != '\0'; p++)
    pairs.bits[p[0] & 63] |= (guint64) 1 << (p[1] & 63);
  for (const LksNameRule *rule = rules; rule < rules + n_rules && (adds_up || value == 0); rule++)
    for (const char *pattern = rule->patterns; pattern != NULL; pattern = strchr (pattern, '|'))
      if (may_match (pattern += *pattern == '|', &pairs) && matches (pattern, text))
        {
          value |= rule->value;
          break;
        }
  return value;
}

/* The start of a kernel's name says what it is, and the rest can be thousands of characters. */
int
lks_name_rules_apply_in_lower_case (const LksNameRule *rules, gsize n_rules, const char *text)
{
  char lowered[256];
  gsize length = 0;

  for (; text[length] != '\0' && length + 1 < sizeof lowered; length++)
    lowered[length] = (char) (text[length] + (g_ascii_isupper (text[length]) ? 'a' - 'A' : 0));
  lowered[length] = '\0';

  /* The names of these libraries say nothing about what their work does. */
  for (const char *const *library = (const char *const[]){ "fbgemm", "flashinfer", NULL };
       *library != NULL; library++)
    for (char *found = lowered; (found = strstr (found, *library)) != NULL;)
      memset (found, '-', strlen (*library));
  return lks_name_rules_apply (rules, n_rules, lowered, FALSE);
}
