/* SPDX-License-Identifier: MIT */

#include "formats/metrics/lks-counter-reading.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NUMBER_LENGTH 64

/* A double holds any number of this many digits exactly. */
#define EXACT_DIGITS 15

/* So many numbers settle the decimal mark of a file. */
#define MAX_VOTES 100

/* Cells that can only be read one way: the first group with a decimal comma, the second with a
 * point. One digit after a point is no evidence, since versions such as 8.6 have it in any locale.
 * A quoted 1.024 counts as thousands: the one tool that quotes its numbers never gives three
 * decimals. */
#define TELLING_NUMBER                                                                             \
  "(?<=[;\"\\t])-?([0-9][0-9.]{0,30},(?:[0-9]{1,2}|[0-9]{4,30})|0,[0-9]{3}|"                       \
  "[1-9][0-9]{0,2}(?:\\.[0-9]{3})+(?=\"))(?=[;\"\\t\\r\\n])|"                                      \
  "(?<=[;\"\\t,])-?([0-9]{1,30}\\.(?:[0-9]{2}|[0-9]{4,30})|0\\.[0-9]{3})(?=[;\"\\t\\r\\n,])"

/* The commoner one, since a shape such as 4,16 looks like a number too. A point if none tells. */
char
lks_find_decimal_mark (LksSlice head)
{
  g_autoptr (GRegex) pattern = g_regex_new (TELLING_NUMBER, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int lead_of_comma = 0;

  g_regex_match_full (pattern, head.data, (gssize) head.length, 0, 0, &match, NULL);
  for (int i = 0; i < MAX_VOTES && g_match_info_matches (match); i++)
    {
      lead_of_comma += g_match_info_get_match_count (match) == 2 ? 1 : -1;
      g_match_info_next (match, NULL);
    }
  return lead_of_comma > 0 ? ',' : '.';
}

static gboolean
starts_thousands (const char *text, const char *end)
{
  return end - text >= 3 && g_ascii_isdigit (text[0]) && g_ascii_isdigit (text[1]) &&
         g_ascii_isdigit (text[2]) && (end - text == 3 || !g_ascii_isdigit (text[3]));
}

/* The length of the mark between thousands at @text, or 0. French locales use no-break spaces. */
static gsize
measure_separator (const char *text, const char *end)
{
  static const char *const marks[] = { ",", ".", "'", " ", "\u00a0", "\u202f", "’" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (lks_slice_has_prefix ((LksSlice){ text, end - text }, marks[i]) &&
        starts_thousands (text + strlen (marks[i]), end))
      return strlen (marks[i]);
  return 0;
}

static double
parse_any (LksSlice text, char decimal_mark, int exponent)
{
  const char *end = text.data + text.length;
  char plain[MAX_NUMBER_LENGTH + 16], *rest;
  gsize length = 0;
  double value;

  if (text.length > MAX_NUMBER_LENGTH)
    return NAN;

  /* A mark that comes twice is between thousands, whatever the rest of the file says. */
  if (memchr (text.data, decimal_mark, text.length) !=
      memrchr (text.data, decimal_mark, text.length))
    decimal_mark = decimal_mark == '.' ? ',' : '.';
  for (const char *p = text.data; p < end; p++)
    if (*p == decimal_mark)
      plain[length++] = '.';
    else if (g_ascii_isdigit (*p) || length == 0 || measure_separator (p, end) == 0)
      plain[length++] = *p;
    else
      p += measure_separator (p, end) - 1;
  plain[length] = '\0';
  if (strpbrk (plain, "xX") != NULL)
    return NAN;

  /* Moving the point in the text gives 6460 for 6.46, which a product does not. */
  if (exponent != 0 && strspn (plain, "+-.0123456789") == length)
    {
      length += g_snprintf (plain + length, sizeof plain - length, "e%d", exponent);
      exponent = 0;
    }
  value = g_ascii_strtod (plain, &rest);
  return rest > plain && rest == plain + length ? value * pow (10, exponent) : NAN;
}

/* @text times 10^@exponent at full precision, or NAN. Marks between thousands are passed over. */
double
lks_parse_counter (LksSlice text, char decimal_mark, int exponent)
{
  guint64 digits = 0, divisor = 0;

  if (text.length == 0)
    return NAN;
  if (text.length > EXACT_DIGITS || exponent != 0)
    return parse_any (text, decimal_mark, exponent);
  for (gsize i = 0; i < text.length; i++)
    {
      guint digit = (guchar) text.data[i] - '0';

      if (G_LIKELY (digit < 10))
        {
          digits = digits * 10 + digit;
          divisor *= 10;
        }
      else if (text.data[i] == decimal_mark && divisor == 0 && i > 0)
        divisor = 1;
      else
        return parse_any (text, decimal_mark, exponent);
    }
  return divisor > 1 ? (double) digits / (double) divisor : (double) digits;
}

/* Takes @counters, and drops them if they hold nothing. */
void
lks_reading_add_counters (LksReading *self, LksCounters *counters)
{
  gboolean has_any = FALSE;

  LKS_FOR_EACH_POINTER (LksCounterColumn, column, counters->columns)
    has_any |= column->values->len > 0 && (column->is_counter || column->label.name != NULL);
  if (counters->is_over_limit)
    lks_reading_fail (
        self, 0,
        _ ("Over the limit on the counters of a file (400 million values, or 64 gaps for each value), so they were left out"));
  if (has_any && !counters->is_over_limit)
    g_ptr_array_add (self->fragment->counter_tables, counters);
  else
    lks_counters_free (counters);
}
