/* SPDX-License-Identifier: MIT */

#include "formats/recordings/lks-file-cursor.h"

#include <glib/gi18n.h>

/* As in a hex dump. */
#define BYTES_PER_RECORD 16

gpointer
lks_file_cursor_new (const LksCursorClass *class,
                     gsize size,
                     const char *record_name,
                     const LksRecording *recording,
                     const LksOpening *opening)
{
  LksFileCursor *self = lks_cursor_new (class, size, record_name);
  g_autoptr (GError) error = NULL;

  self->recording = recording;
  self->buffer.input = opening->kind == LKS_RECORDING_BINARY
                           ? lks_input_open_bytes (recording->path, opening->cancellable, &error)
                           : lks_input_open (recording->path, NULL, opening->cancellable, &error);
  if (error != NULL)
    lks_file_cursor_fail (self, 0, "%s", error->message);
  return self;
}

void
lks_file_cursor_clear (LksCursor *cursor)
{
  LksFileCursor *self = (LksFileCursor *) cursor;

  g_clear_pointer (&self->buffer.input, lks_input_free);
  lks_buffer_clear (&self->buffer);
}

/* Only the first failure of a file is told. */
void
lks_file_cursor_fail (LksFileCursor *self, gint64 line, const char *format, ...)
{
  va_list arguments;

  if (lks_problems_have_error (self->parent.problems))
    return;
  va_start (arguments, format);
  lks_problems_addv (self->parent.problems, LKS_SEVERITY_ERROR, self->recording->file, line, format,
                     arguments);
  va_end (arguments);
}

/* Says why the stream ended early, if it did. Returns FALSE, as a cursor does at its end. */
gboolean
lks_file_cursor_end (LksFileCursor *self, gint64 line)
{
  const GError *error =
      self->buffer.input != NULL ? lks_input_get_error (self->buffer.input) : NULL;

  if (self->buffer.is_over_limit)
    lks_file_cursor_fail (self, line,
                          _ ("Over the limit on the length of a line or message (64 MiB)"));
  else if (error != NULL)
    lks_file_cursor_fail (self, line, "%s", error->message);
  self->has_ended = TRUE;
  return FALSE;
}

static gboolean
next_bytes (LksCursor *cursor, LksRawRecord *raw)
{
  LksFileCursor *self = (LksFileCursor *) cursor;
  gint64 offset = LKS_AT (cursor->counts, LksCount, 0)->count;

  if (!lks_buffer_fill (&self->buffer, BYTES_PER_RECORD) && self->buffer.unread.length == 0)
    return lks_file_cursor_end (self, 0);
  *raw = (LksRawRecord){ .bytes = lks_buffer_take (
                             &self->buffer, MIN (self->buffer.unread.length, BYTES_PER_RECORD)),
                         .offset = offset };
  lks_cursor_count_records (cursor, (gint64) raw->bytes.length);
  cursor->has_substance = TRUE;
  return TRUE;
}

static void
decode_bytes (LksCursor *cursor, const LksRawRecord *raw, LksRecord *record)
{
  g_autoptr (GString) dump = g_string_new (NULL);

  for (gsize i = 0; i < raw->bytes.length; i++)
    g_string_append_printf (dump, i > 0 ? " %02x" : "%02x", (guchar) raw->bytes.data[i]);
  record->place = lks_record_print (record, "%" G_GINT64_FORMAT, raw->offset);
  record->text = lks_record_keep (record, lks_slice (dump->str));
  record->is_told_by_offset = TRUE;
}

static gint64
skip_common_bytes (LksCursor *cursor, LksCursor *other, guint n_kept)
{
  LksBuffer *a = &((LksFileCursor *) cursor)->buffer, *b = &((LksFileCursor *) other)->buffer;
  gint64 n_records =
      MAX ((gint64) (lks_slice_count_common (a->unread, b->unread) / BYTES_PER_RECORD) - n_kept, 0);

  if (n_records > 0)
    {
      lks_cursor_count_records (cursor,
                                (gint64) lks_buffer_take (a, n_records * BYTES_PER_RECORD).length);
      lks_cursor_count_records (other,
                                (gint64) lks_buffer_take (b, n_records * BYTES_PER_RECORD).length);
    }
  return n_records;
}

LksCursor *
lks_byte_cursor_new (const LksRecording *recording, const LksOpening *opening)
{
  static const LksCursorClass class = { next_bytes, decode_bytes, skip_common_bytes,
                                        lks_file_cursor_clear };
  LksCursor *cursor =
      lks_file_cursor_new (&class, sizeof (LksFileCursor), "bytes", recording, opening);

  cursor->flags = LKS_CURSOR_FIXED;
  return cursor;
}
