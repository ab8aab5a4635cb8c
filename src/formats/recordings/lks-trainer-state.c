/* The trainer_state.json of Hugging Face's trainer: a record for each entry of its history, and
 * then one of all else. That comes last since it sums up the history, and so differs because of it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/recordings/lks-file-cursor.h"
#include "formats/recordings/lks-recording-formats.h"

#include <glib/gi18n.h>

#define HISTORY "log_history"

enum
{
  SHAPE_ENTRY,
  SHAPE_REST
};

typedef struct
{
  LksFileCursor parent;
  LksJson *file;
  LksJson *decoder;
  gboolean is_in_history;
  gint64 n_entries;
  GString *entry;
  GString *rest;
} StateCursor;

/* In one line, however it was indented. */
static void
append_compact (GString *to, LksSlice text)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] != '\n' && text.data[i] != '\r')
      g_string_append_c (to, text.data[i]);
    else
      {
        while (i + 1 < text.length && g_ascii_isspace (text.data[i + 1]))
          i++;
        if (to->len > 0 && to->str[to->len - 1] == ',')
          g_string_append_c (to, ' ');
      }
}

static void
add_to_rest (StateCursor *self, LksSlice key)
{
  g_string_append (self->rest, self->rest->len > 1 ? ", \"" : "\"");
  for (gsize i = 0; i < key.length; i++)
    g_string_append_c (key.data[i] == '"' || key.data[i] == '\\'
                           ? g_string_append_c (self->rest, '\\')
                           : self->rest,
                       key.data[i]);
  append_compact (g_string_append (self->rest, "\": "), lks_json_read_raw (self->file));
}

static gboolean
find_entry (StateCursor *self)
{
  LksSlice key;

  while (!self->is_in_history || !lks_json_next_item (self->file))
    {
      self->is_in_history = FALSE;
      if (!lks_json_next_key (self->file, &key))
        return FALSE;
      if (lks_slice_is (key, HISTORY))
        self->is_in_history = lks_json_enter_array (self->file);
      else
        add_to_rest (self, key);
    }
  append_compact (g_string_truncate (self->entry, 0), lks_json_read_raw (self->file));
  return lks_json_get_error (self->file) == NULL;
}

static gboolean
next (LksCursor *cursor, LksRawRecord *raw)
{
  StateCursor *self = (StateCursor *) cursor;

  if (self->file == NULL || self->parent.has_ended)
    return FALSE;
  cursor->has_substance = TRUE;
  if (find_entry (self))
    {
      *raw = (LksRawRecord){
        { self->entry->str, self->entry->len }, self->n_entries++, 0, LKS_UNKNOWN, SHAPE_ENTRY
      };
      lks_cursor_count_records (cursor, 1);
      return TRUE;
    }
  lks_json_expect_end (self->file);
  lks_file_cursor_end (&self->parent, lks_json_get_line (self->file));
  if (lks_json_get_error (self->file) != NULL)
    lks_file_cursor_fail (&self->parent, lks_json_get_line (self->file), "%s",
                          lks_json_get_error (self->file));
  g_string_append_c (self->rest, '}');
  *raw = (LksRawRecord){ { self->rest->str, self->rest->len }, 0, 0, LKS_UNKNOWN, SHAPE_REST };
  return !lks_problems_have_error (cursor->problems);
}

static void
decode (LksCursor *cursor, const LksRawRecord *raw, LksRecord *record)
{
  record->place = raw->shape == SHAPE_ENTRY
                      ? lks_record_print (record, HISTORY "[%lld]", (long long) raw->number)
                      : _ ("the final state");
  record->text = lks_record_keep (record, raw->bytes);
  lks_record_add_json (record, ((StateCursor *) cursor)->decoder, raw->bytes);

  /* It starts with the run's own folder. */
  LKS_FOR_EACH (LksValue, value, record->values)
    if (strcmp (value->path, "best_model_checkpoint") == 0 && strrchr (value->text, '/') != NULL)
      value->text = strrchr (value->text, '/') + 1;
}

static void
clear (LksCursor *cursor)
{
  StateCursor *self = (StateCursor *) cursor;

  g_clear_pointer (&self->file, lks_json_free);
  lks_json_free (self->decoder);
  g_string_free (self->entry, TRUE);
  g_string_free (self->rest, TRUE);
  lks_file_cursor_clear (cursor);
}

LksCursor *
lks_trainer_state_cursor_new (const LksRecording *recording, const LksOpening *opening)
{
  static const LksCursorClass class = { next, decode, NULL, clear };
  StateCursor *self =
      lks_file_cursor_new (&class, sizeof (StateCursor), "records", recording, opening);

  self->parent.parent.flags = LKS_CURSOR_JSON;
  self->decoder = lks_json_new (NULL);
  self->entry = g_string_new (NULL);
  self->rest = g_string_new ("{");
  if (self->parent.buffer.input != NULL)
    {
      self->file = lks_json_new (self->parent.buffer.input);
      lks_json_enter_object (self->file);
    }
  return &self->parent.parent;
}

/* The trainer sorts the keys, so only a few short values come before the history. */
static gboolean
recognize (const LksReading *reading)
{
  LksSlice start = { reading->head.data, MIN (reading->head.length, 4096) };

  return lks_reading_get_first_character (reading) == '{' &&
         lks_slice_contains (start, "\"" HISTORY "\"");
}

static void
read_state (LksReading *reading)
{
  lks_reading_add_recording (reading, LKS_RECORDING_TRAINER_STATE, FALSE);
}

const LksFormat lks_format_trainer_state = { N_ ("the state of a trainer"), recognize, read_state,
                                             NULL };
