/* SPDX-License-Identifier: MIT */

#include "base/lks-json-private.h"

#include "base/lks-limits.h"
#include "base/lks-number.h"
#include "base/lks-text.h"

#include <glib/gi18n.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define WINDOW_SIZE ((gsize) 128 * 1024)
#define MIN_READ ((gsize) 32 * 1024)

/* A record longer than this is not kept for lks_json_resume() to search again. */
#define MAX_RECORD LKS_MIB

LksJson *
lks_json_new (LksInput *input)
{
  LksJson *self = g_new0 (LksJson, 1);

  self->input = input;
  self->capacity = WINDOW_SIZE;
  self->window = g_malloc (self->capacity + LKS_SCAN_PADDING);
  self->position = self->end = self->counted = memset (self->window, 0, LKS_SCAN_PADDING);
  self->line = 1;
  self->unescaped = g_string_new (NULL);
  return self;
}

void
lks_json_free (LksJson *self)
{
  g_string_free (self->unescaped, TRUE);
  g_free (self->error);
  g_free (self->leads);
  g_free (self->window);
  g_free (self);
}

/* Speeds up reading many objects with like keys. Not for use with lks_json_start_over(). */
void
lks_json_expect_repeats (LksJson *self)
{
  if (self->leads != NULL)
    return;
  self->lead = self->leads = g_new (LksJsonLead, LKS_JSON_N_LEADS);
  for (gsize i = 0; i < LKS_JSON_N_LEADS; i++)
    self->leads[i] = (LksJsonLead){ .at_first = G_MAXUINT8, .next = { self->leads, self->leads } };
}

/* For a reader made with no input: reads a copy of @text next. */
void
lks_json_start_over (LksJson *self, LksSlice text)
{
  if (text.length + MIN_READ > self->capacity)
    {
      self->capacity = text.length + MIN_READ;
      self->window = g_realloc (self->window, self->capacity + LKS_SCAN_PADDING);
    }
  g_free (self->error);
  *self = (LksJson){
    .window = self->window, .capacity = self->capacity, .line = 1, .unescaped = self->unescaped
  };
  self->position = self->counted = memcpy (self->window, text.data, text.length);
  self->end = memset (self->window + text.length, 0, LKS_SCAN_PADDING);
}

static void
count_lines_to (LksJson *self, char *place)
{
  gint64 between =
      lks_text_count_lines ((LksSlice){ MIN (place, self->counted), ABS (place - self->counted) });

  self->line += place > self->counted ? between : -between;
  self->counted = place;
}

gint64
lks_json_get_line (LksJson *self)
{
  count_lines_to (self, self->position);
  return self->line;
}

/* In bytes. */
guint64
lks_json_get_offset (const LksJson *self)
{
  return self->window_offset + (self->position - self->window);
}

/* The first error's cause and byte offset, or NULL. */
const char *
lks_json_get_error (LksJson *self)
{
  return self->error;
}

static void
fail (LksJson *self, const char *cause)
{
  g_autofree char *offset = NULL;

  if (self->error != NULL)
    return;
  if (self->position == self->end)
    cause = _ ("The file is cut short");

  /* Many of these files are one long line. */
  offset = g_strdup_printf ("%" G_GUINT64_FORMAT, lks_json_get_offset (self));
  /* Translators: a cause of failure, and its place in the file. */
  self->error = g_strdup_printf (_ ("%s (byte %s)"), cause, offset);
}

void
lks_json_refuse (LksJson *self, const char *limit)
{
  fail (self, limit);
  self->fatal = TRUE;
}

/* Reads on, keeping everything from the position. Moves the window's contents. */
gboolean
lks_json_refill (LksJson *self)
{
  gsize behind, kept, n;
  char *keep;

  if (self->input == NULL)
    return FALSE;
  if (self->end - self->position > (gssize) LKS_LIMIT_STRING)
    {
      lks_json_refuse (self, _ ("Over the limit on the length of a string (64 MiB)"));
      return FALSE;
    }
  if (self->record != NULL && self->position - self->record > (gssize) MAX_RECORD)
    self->record = NULL;

  keep = self->record != NULL ? self->record : self->position;
  behind = self->position - keep;
  kept = self->end - keep;
  count_lines_to (self, keep);
  self->window_offset += keep - self->window;
  if (keep != self->window)
    memmove (self->window, keep, kept);

  if (self->capacity - kept < MIN_READ)
    {
      self->capacity *= 2;
      self->window = g_realloc (self->window, self->capacity + LKS_SCAN_PADDING);
    }

  n = lks_input_read (self->input, self->window + kept, MIN (self->capacity - kept, WINDOW_SIZE));
  self->counted = self->window;
  self->record = self->record != NULL ? self->window : NULL;
  self->position = self->window + behind;
  self->end = memset (self->window + kept + n, 0, LKS_SCAN_PADDING);
  return n > 0;
}

static inline char *
skip_spaces (char *p)
{
  while ((guchar) *p <= ' ' && lks_json_is_space (*p))
    p++;
  return p;
}

static inline char
peek (LksJson *self)
{
  if (G_UNLIKELY (self->error != NULL))
    return '\0';

  for (;;)
    {
      char *p = self->position = skip_spaces (self->position);

      if (G_LIKELY (p < self->end) || !lks_json_refill (self))
        return *self->position;
    }
}

/* The first character of the next value; NUL at the end or after an error. */
char
lks_json_peek (LksJson *self)
{
  return peek (self);
}

/* Passes over some of the spaces and line ends at @p: all of those between two tokens, as a rule.
 */
static inline char *
skip_indent (char *p)
{
#ifdef __SSE2__
  __m128i bytes = _mm_loadu_si128 ((const void *) p);

  return p + __builtin_ctz (~_mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 (' ')) |
                                                _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\n'))));
#else
  return skip_spaces (p);
#endif
}

/* Finds the first quote, backslash or NUL. */
static inline char *
find_string_stop (char *p)
{
#ifdef __SSE2__
  for (;; p += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const void *) p);
      int stops = _mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"')) |
                                     _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\')) |
                                     _mm_cmpeq_epi8 (bytes, _mm_setzero_si128 ()));

      if (stops != 0)
        return p + __builtin_ctz (stops);
    }
#else
  return p + strcspn (p, "\"\\");
#endif
}

/* Passes over the string at the position and returns its raw contents. */
static inline LksSlice
scan_string (LksJson *self, gboolean *escaped)
{
  char *p = self->position + 1;

  for (;;)
    {
      p = find_string_stop (p);
      if (G_LIKELY (*p == '"'))
        {
          LksSlice raw = { self->position + 1, p - self->position - 1 };

          self->position = p + 1;
          return raw;
        }

      if (p + 1 < self->end)
        {
          *escaped = *escaped || *p == '\\';
          p += *p == '\\' ? 2 : 1;
        }
      else
        {
          gsize scanned = p - self->position;

          if (!lks_json_refill (self))
            {
              self->position = self->end;
              fail (self, NULL);
              return lks_slice ("");
            }
          p = self->position + scanned;
        }
    }
}

static gboolean
parse_unicode_escape (const char *p, const char *end, gunichar *unit)
{
  if (end - p < 6 || p[0] != '\\' || p[1] != 'u')
    return FALSE;

  *unit = 0;
  for (int i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (p[i]))
        return FALSE;
      *unit = *unit * 16 + g_ascii_xdigit_value (p[i]);
    }
  return TRUE;
}

static LksSlice
unescape (LksJson *self, LksSlice raw)
{
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  GString *text = g_string_truncate (self->unescaped, 0);
  const char *end = raw.data + raw.length;

  for (const char *p = raw.data; p < end;)
    {
      const char *letter = *p == '\\' && p[1] != '\0' ? strchr (letters, p[1]) : NULL;
      gunichar c, low;

      if (letter != NULL)
        {
          g_string_append_c (text, meanings[letter - letters]);
          p += 2;
        }
      else if (parse_unicode_escape (p, end, &c))
        {
          p += 6;
          if ((c & 0xfc00) == 0xd800 && parse_unicode_escape (p, end, &low) &&
              (low & 0xfc00) == 0xdc00)
            {
              c = 0x10000 + ((c & 0x3ff) << 10) + (low & 0x3ff);
              p += 6;
            }
          g_string_append_unichar (text, c != 0 && g_unichar_validate (c) ? c : 0xfffd);
        }
      else
        g_string_append_c (text, *p++);
    }
  return (LksSlice){ text->str, text->len };
}

static inline LksSlice
read_string (LksJson *self)
{
  gboolean escaped = FALSE;
  LksSlice raw = scan_string (self, &escaped);

  return G_UNLIKELY (escaped) ? unescape (self, raw) : raw;
}

static inline gboolean
is_bare (char c)
{
  return g_ascii_isalnum (c) || c == '.' || c == '-' || c == '+';
}

static gboolean
is_literal (LksSlice word)
{
  return lks_slice_is (word, "true") || lks_slice_is (word, "false") ||
         lks_slice_is (word, "null") ||
         (word.length == 3 && g_ascii_strncasecmp (word.data, "nan", 3) == 0) ||
         lks_slice_is (word, "Infinity") || lks_slice_is (word, "inf");
}

/* A number or literal. Empty where a key has no value. */
static inline LksSlice
read_bare (LksJson *self)
{
  gsize length = 0;
  LksSlice word;
  char first;

  do
    {
      while (is_bare (self->position[length]))
        length++;
    }
  while (self->position + length == self->end && lks_json_refill (self));

  word = (LksSlice){ self->position, length };
  first = *self->position;
  if (g_ascii_isdigit (first) || first == '-' || first == ',' || first == '}' ||
      is_literal (word) || (length > 0 && self->position + length == self->end))
    self->position += length;
  else
    fail (self, _ ("Expected a value"));
  return word;
}

static inline gboolean
enter (LksJson *self, char opening)
{
  if (peek (self) != opening)
    {
      lks_json_skip (self);
      return FALSE;
    }
  if (self->depth == LKS_LIMIT_NESTING)
    {
      lks_json_refuse (self, _ ("Over the limit on nesting (256 levels)"));
      return FALSE;
    }

  self->position++;
  self->depth++;
  self->at_first = TRUE;
  return TRUE;
}

gboolean
lks_json_enter_object (LksJson *self)
{
  return enter (self, '{');
}

gboolean
lks_json_enter_array (LksJson *self)
{
  return enter (self, '[');
}

static inline gboolean
next_member (LksJson *self, char closing)
{
  char c = peek (self);
  gboolean separated = self->at_first;

  self->at_first = FALSE;
  if (c == ',' && !separated)
    {
      self->position++;
      separated = TRUE;
      c = peek (self);
    }
  if (c == closing)
    {
      self->position++;
      self->depth--;
      return FALSE;
    }
  if (G_LIKELY (separated && c != '\0'))
    return TRUE;

  fail (self, closing == '}' ? _ ("Expected “,” or “}”") : _ ("Expected “,” or “]”"));
  return FALSE;
}

/* Returns FALSE past the last item. Each item must be read or skipped. */
gboolean
lks_json_next_item (LksJson *self)
{
  if (*self->position == ',' && !self->at_first && self->error == NULL)
    {
      char *p = skip_indent (self->position + 1);

      if (*p > ' ' && *p != ']')
        {
          self->position = p;
          return TRUE;
        }
    }
  return next_member (self, ']');
}

static G_GNUC_NO_INLINE gboolean
next_key_slowly (LksJson *self, LksSlice *key)
{
  if (!next_member (self, '}'))
    return FALSE;
  if (G_UNLIKELY (*self->position != '"'))
    {
      fail (self, _ ("Expected a key in quotes"));
      return FALSE;
    }

  *key = read_string (self);
  if (G_UNLIKELY (*self->position != ':'))
    {
      /* Looking further may move the window from under the key. */
      if (key->data != self->unescaped->str)
        key->data = g_string_append_len (g_string_truncate (self->unescaped, 0), key->data,
                                         (gssize) key->length)
                        ->str;
      if (peek (self) != ':')
        {
          fail (self, _ ("Expected “:”"));
          return FALSE;
        }
    }

  self->position++;
  return TRUE;
}

/* For a lead that was passed over within the window, from @start on. */
static void
remember_lead (LksJson *self, const char *start, gboolean at_first, const LksSlice *key)
{
  gsize length = self->position - start;
  LksJsonLead *lead;

  if (self->leads == NULL || length > sizeof lead->text)
    return;
  lead = &self->leads[lks_hash_slice ((LksSlice){ start, length }) % LKS_JSON_N_LEADS];
  memcpy (lead->text, start, sizeof lead->text);
  lead->mask = G_MAXUINT32 >> (sizeof lead->text - length);
  lead->length = length;
  lead->key_offset = key != NULL ? key->data - start : 0;
  lead->key_length = key != NULL ? key->length : 0;
  lead->at_first = at_first;
  self->lead->next[1] = self->lead->next[0];
  self->lead->next[0] = lead;
  self->lead = lead;
}

static G_GNUC_NO_INLINE gboolean
find_key (LksJson *self, LksSlice *key)
{
  char *start = self->position;
  gboolean has_comma = *start == ',', at_first = self->at_first;
  char *p = skip_indent (start + has_comma), *end;

  if (*p == '}' && !has_comma)
    {
      self->position = p + 1;
      self->depth--;
      self->at_first = FALSE;
      remember_lead (self, start, at_first, NULL);
      return FALSE;
    }
  end = *p == '"' && has_comma != at_first ? find_string_stop (p + 1) : NULL;
  if (G_UNLIKELY (end == NULL || end[0] != '"' || end[1] != ':'))
    return next_key_slowly (self, key);
  *key = (LksSlice){ p + 1, end - p - 1 };
  self->position = end + 2;
  self->at_first = FALSE;
  remember_lead (self, start, at_first, key);
  return TRUE;
}

static inline gboolean
is_at_lead (const LksJson *self, const LksJsonLead *lead)
{
#ifdef __SSE2__
  const __m128i *here = (const void *) self->position, *text = (const void *) lead->text;
  guint32 same = (guint32) _mm_movemask_epi8 (
                     _mm_cmpeq_epi8 (_mm_loadu_si128 (here), _mm_loadu_si128 (text))) |
                 (guint32) _mm_movemask_epi8 (
                     _mm_cmpeq_epi8 (_mm_loadu_si128 (here + 1), _mm_loadu_si128 (text + 1)))
                     << 16;

  return (lead->mask & ~same) == 0 && lead->at_first == self->at_first;
#else
  return memcmp (self->position, lead->text, lead->length) == 0 && lead->at_first == self->at_first;
#endif
}

/* Returns FALSE past the last member. Each value must be read or skipped. */
gboolean
lks_json_next_key (LksJson *self, LksSlice *key)
{
  LksJsonLead *lead = self->lead;

  if (G_UNLIKELY (self->error != NULL))
    return FALSE;
  if (lead == NULL ||
      (!is_at_lead (self, lead = lead->next[0]) && !is_at_lead (self, lead = self->lead->next[1])))
    return find_key (self, key);
  *key = (LksSlice){ self->position + lead->key_offset, lead->key_length };
  self->position += lead->length;
  self->lead = lead;
  self->at_first = FALSE;
  self->depth -= lead->key_offset == 0;
  return lead->key_offset != 0;
}

/* Leaves the present object or array at once, unless something in it needs a closer look. */
static inline gboolean
leap (LksJson *self, char closing)
{
  const char *end = self->error == NULL && self->depth < LKS_LIMIT_NESTING / 2
                        ? lks_scan_to_close (self->position)
                        : NULL;

  if (end == NULL || *end != closing)
    return FALSE;
  self->position += end + 1 - self->position;
  self->depth--;
  self->at_first = FALSE;
  return TRUE;
}

/* In place of lks_json_next_key(): passes over all members that are left. */
void
lks_json_skip_members (LksJson *self)
{
  LksSlice key;

  if (!leap (self, '}'))
    while (lks_json_next_key (self, &key))
      lks_json_skip (self);
}

/* Finds the first character that is no digit. */
static inline char *
skip_digits (char *p)
{
#ifdef __SSE2__
  for (;; p += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const void *) p);
      int others = _mm_movemask_epi8 (_mm_cmplt_epi8 (bytes, _mm_set1_epi8 ('0')) |
                                      _mm_cmpgt_epi8 (bytes, _mm_set1_epi8 ('9')));

      if (others != 0)
        return p + __builtin_ctz (others);
    }
#else
  return p + strspn (p, "0123456789");
#endif
}

static inline gboolean
ends_number (char c)
{
  return c == ',' || c == '}' || c == '\n' || c == ']' || c == ' ';
}

/* The next value if it is a number or a string with no escape, and lies whole in the window. */
static inline __attribute__ ((always_inline)) gboolean
read_simple (LksJson *self, LksSlice *text)
{
  char *start = self->position + (*self->position == ' '), *end;

  if (*start == '"')
    {
      end = find_string_stop (++start);
      if (*end != '"' || self->error != NULL)
        return FALSE;
      self->position = end + 1;
    }
  else
    {
      end = skip_digits (start);
      if (*end == '.' && end > start)
        end = skip_digits (end + 1);
      if (end == start || !ends_number (*end) || self->error != NULL)
        return FALSE;
      self->position = end;
    }
  *text = (LksSlice){ start, end - start };
  return TRUE;
}

static G_GNUC_NO_INLINE void
skip_slowly (LksJson *self)
{
  gboolean escaped = FALSE;

  switch (peek (self))
    {
    case '"':
      scan_string (self, &escaped);
      break;
    case '{':
      if (enter (self, '{'))
        lks_json_skip_members (self);
      break;
    case '[':
      if (enter (self, '[') && !leap (self, ']'))
        while (next_member (self, ']'))
          lks_json_skip (self);
      break;
    case '\0':
      fail (self, _ ("Expected a value"));
      break;
    default:
      read_bare (self);
      break;
    }
}

void
lks_json_skip (LksJson *self)
{
  LksSlice text;

  if (!read_simple (self, &text))
    skip_slowly (self);
}

static G_GNUC_NO_INLINE LksSlice
read_text_slowly (LksJson *self)
{
  char c = peek (self);

  if (c == '"')
    return read_string (self);
  if (c != '{' && c != '[' && c != '\0')
    return read_bare (self);

  lks_json_skip (self);
  return lks_slice ("");
}

/* A string's contents or another scalar's spelling. Empty for an object or array. */
LksSlice
lks_json_read_text (LksJson *self)
{
  LksSlice text;

  return read_simple (self, &text) ? text : read_text_slowly (self);
}

/* A value as it is spelt, within a record. Empty if that is too long to be kept. */
LksSlice
lks_json_read_raw (LksJson *self)
{
  guint64 start;

  peek (self);
  start = lks_json_get_offset (self);
  lks_json_skip (self);
  if (start < self->window_offset)
    return lks_slice ("");
  return (LksSlice){ self->window + (start - self->window_offset),
                     self->position - self->window - (start - self->window_offset) };
}

/* The value of one to eight digits, all at once. Reads eight bytes. */
static inline guint64
parse_few_digits (const char *p, gsize length)
{
  guint64 word;

  memcpy (&word, p, sizeof word);
  word = (GUINT64_FROM_LE (word) << 8 * (8 - length)) & 0x0f0f0f0f0f0f0f0fU;
  word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ffU;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffffU;
  return (word * ((guint64) 10000 << 32 | 1)) >> 32;
}

/* See lks_parse_fixed(). The times and ids of a trace take a short cut. */
gint64
lks_json_read_fixed (LksJson *self, int decimals)
{
  static const guint32 powers[] = { 1, 10, 100, 1000 };
  char *start = self->position + (*self->position == ' '), *point = skip_digits (start);
  char *end = *point == '.' ? skip_digits (point + 1) : point;
  gsize n_whole = point - start;
  int n_decimals = end > point ? (int) MIN (end - point - 1, G_MAXINT) : 0;
  guint64 value;

  if (n_whole == 0 || n_whole > 16 || (guint) decimals >= G_N_ELEMENTS (powers) ||
      n_decimals > decimals || (n_whole == 16 && *start > '1') || !ends_number (*end) ||
      self->error != NULL)
    return lks_parse_fixed (lks_json_read_text (self), decimals);

  value = n_whole <= 8
              ? parse_few_digits (start, n_whole)
              : parse_few_digits (start, n_whole - 8) * 100000000 + parse_few_digits (point - 8, 8);
  value *= powers[decimals];
  if (n_decimals > 0)
    value += parse_few_digits (point + 1, n_decimals) * powers[decimals - n_decimals];
  self->position = end;
  return (gint64) value;
}

void
lks_json_expect_end (LksJson *self)
{
  peek (self);
  if (self->position < self->end)
    fail (self, _ ("More text follows the end of the document"));
}
