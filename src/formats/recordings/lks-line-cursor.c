/* Text line by line, and JSON Lines record by record.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "base/lks-text.h"
#include "formats/recordings/lks-file-cursor.h"

#include <glib/gi18n.h>

typedef struct
{
  LksFileCursor parent;
  gint64 line;
  LksJson *json; /* NULL for plain text */
} LineCursor;

static gboolean
is_json (LineCursor *self, LksSlice line)
{
  lks_json_start_over (self->json, line);
  lks_json_skip (self->json);
  lks_json_expect_end (self->json);
  return lks_json_get_error (self->json) == NULL;
}

static gboolean
is_blank (LksSlice line)
{
  while (line.length > 0 && g_ascii_isspace (line.data[line.length - 1]))
    line.length--;
  return line.length == 0;
}

static gboolean
next (LksCursor *cursor, LksRawRecord *raw)
{
  LineCursor *self = (LineCursor *) cursor;
  LksSlice line;

  do
    {
      line = lks_buffer_take_line (&self->parent.buffer);
      self->line++;
    }
  while (self->json != NULL && line.length > 0 && is_blank (line));

  if (line.length == 0 || line.data[line.length - 1] != '\n')
    {
      lks_file_cursor_end (&self->parent, self->line);
      if (line.length > 0 && self->json != NULL && !is_json (self, line))
        lks_file_cursor_fail (&self->parent, self->line, _ ("The last record is cut short"));
      if (line.length == 0 || lks_problems_have_error (cursor->problems))
        return FALSE;
    }
  *raw = (LksRawRecord){ .bytes = line, .number = self->line, .offset = LKS_UNKNOWN };
  lks_cursor_count_records (cursor, 1);
  cursor->has_substance = TRUE;
  return TRUE;
}

/* The fewest digits that stand for the same double. */
static LksSlice
spell_out (LksRecord *record, LksSlice number)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  double value = g_ascii_strtod (lks_record_keep (record, number), NULL);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, formats[i], value), NULL) == value)
      break;
  return lks_slice (lks_record_keep (record, lks_slice (digits)));
}

/* 1.50 and 15e-1 are 1.5, and "1.5" is neither. */
static void
add_scalar (LksJson *json, const char *path, LksRecord *record)
{
  gboolean is_string = lks_json_peek (json) == '"';
  LksSlice text = lks_json_read_text (json);
  gboolean looks_bare = lks_parse_fixed (text, -99) != LKS_UNKNOWN || lks_slice_is (text, "true") ||
                        lks_slice_is (text, "false") || lks_slice_is (text, "null") ||
                        lks_slice_is (text, "[]") || lks_slice_is (text, "{}");

  if (is_string && looks_bare)
    text = lks_slice (lks_record_print (record, "\"%.*s\"", (int) text.length, text.data));
  else if (!is_string && lks_parse_fixed (text, -99) != LKS_UNKNOWN &&
           (lks_slice_contains (text, "e") || lks_slice_contains (text, "E")))
    text = spell_out (record, text);
  else if (!is_string && lks_slice_contains (text, "."))
    {
      while (text.data[text.length - 1] == '0')
        text.length--;
      text.length -= text.data[text.length - 1] == '.';
    }
  lks_record_add (record, path, text, LKS_VALUE_PLAIN);
}

static void
add_values (LksJson *json, GString *path, LksRecord *record)
{
  char opening = lks_json_peek (json);
  gsize length = path->len;
  guint n_members = 0;
  LksSlice key;

  if (opening == '{' && lks_json_enter_object (json))
    for (; lks_json_next_key (json, &key); n_members++)
      {
        g_string_append (g_string_truncate (path, length), length > 0 ? "." : "");
        add_values (json, g_string_append_len (path, key.data, (gssize) key.length), record);
      }
  else if (opening == '[' && lks_json_enter_array (json))
    for (; lks_json_next_item (json); n_members++)
      {
        g_string_append_printf (g_string_truncate (path, length), "[%u]", n_members);
        add_values (json, path, record);
      }
  else
    {
      add_scalar (json, path->str, record);
      return;
    }
  if (n_members == 0)
    lks_record_add (record, path->str, lks_slice (opening == '{' ? "{}" : "[]"), LKS_VALUE_PLAIN);
}

/* Adds no value unless all of @text is JSON. */
void
lks_record_add_json (LksRecord *record, LksJson *json, LksSlice text)
{
  g_autoptr (GString) path = g_string_new (NULL);

  lks_json_start_over (json, text);
  add_values (json, path, record);
  lks_json_expect_end (json);
  if (lks_json_get_error (json) != NULL)
    g_array_set_size (record->values, 0);
}

static void
decode (LksCursor *cursor, const LksRawRecord *raw, LksRecord *record)
{
  LineCursor *self = (LineCursor *) cursor;

  record->place = lks_record_print (record, _ ("line %lld"), (long long) raw->number);
  record->text = lks_record_keep (record, lks_slice_chomp (raw->bytes));
  if (self->json != NULL)
    lks_record_add_json (record, self->json, raw->bytes);
}

/* Other files number their lines too, but only tasks come round again, and from 0. */
static gboolean
has_task_labels (LksSlice head)
{
  g_autofree char *text = g_strndup (head.data, head.length);
  gboolean has_first = FALSE, goes_back = FALSE;
  gint64 previous = 0;

  for (const char *line = text; line != NULL; line = strchr (line, '\n'))
    {
      const char *end;
      gint64 label;

      line += strspn (line, "\n ");
      label = lks_parse_digits (line, &end);
      if (label < 0 || !g_str_has_prefix (end, ": "))
        continue;
      has_first = has_first || label == 0;
      goes_back = goes_back || label < previous;
      previous = label;
    }
  return has_first && goes_back;
}

static gint64
skip_common (LksCursor *cursor, LksCursor *other, guint n_kept)
{
  LineCursor *sides[] = { (LineCursor *) cursor, (LineCursor *) other };
  LksSlice common = sides[0]->parent.buffer.unread;
  gint64 n_lines;

  common.length = lks_slice_count_common (common, sides[1]->parent.buffer.unread);
  for (guint i = 0; i <= n_kept; i++)
    {
      const char *end = common.length > 0 ? memrchr (common.data, '\n', common.length) : NULL;

      if (end == NULL)
        return 0;
      common.length = end - common.data;
    }
  common.length++;
  n_lines = lks_text_count_lines (common);
  LKS_FOR_EACH_SIDE (side)
    {
      lks_buffer_take (&sides[side]->parent.buffer, common.length);
      lks_cursor_count_records (&sides[side]->parent.parent, n_lines);
      sides[side]->line += n_lines;
    }
  return n_lines;
}

static void
clear (LksCursor *cursor)
{
  g_clear_pointer (&((LineCursor *) cursor)->json, lks_json_free);
  lks_file_cursor_clear (cursor);
}

LksCursor *
lks_line_cursor_new (const LksRecording *recording, const LksOpening *opening)
{
  static const LksCursorClass text_class = { next, decode, skip_common, clear };
  static const LksCursorClass json_class = { next, decode, NULL, clear };
  gboolean is_text = opening->kind == LKS_RECORDING_TEXT;
  LineCursor *self = lks_file_cursor_new (is_text ? &text_class : &json_class, sizeof (LineCursor),
                                          is_text ? "lines" : "records", recording, opening);

  self->json = is_text ? NULL : lks_json_new (NULL);
  self->parent.parent.flags = is_text ? LKS_CURSOR_MASKED : LKS_CURSOR_JSON;
  if (is_text && self->parent.buffer.input != NULL &&
      has_task_labels (lks_input_get_head (self->parent.buffer.input)))
    self->parent.parent.flags |= LKS_CURSOR_LABELLED;
  return &self->parent.parent;
}
