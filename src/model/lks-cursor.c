/* SPDX-License-Identifier: MIT */

#include "model/lks-cursor.h"

#include "base/lks-problems.h"

static void
count_clear (gpointer data)
{
  g_free (((LksCount *) data)->name);
}

/* @size is that of a struct that starts with an LksCursor. */
gpointer
lks_cursor_new (const LksCursorClass *class, gsize size, const char *record_name)
{
  LksCursor *self = g_malloc0 (size);

  self->class = class;
  self->counts = lks_array_new (sizeof (LksCount));
  self->problems = lks_problems_new ();
  g_array_set_clear_func (self->counts, count_clear);
  lks_cursor_count (self, record_name, 0);
  return self;
}

void
lks_cursor_free (LksCursor *self)
{
  if (self->class->clear != NULL)
    self->class->clear (self);
  g_array_unref (self->counts);
  g_ptr_array_unref (self->problems);
  g_free (self);
}

void
lks_cursor_count (LksCursor *self, const char *name, gint64 amount)
{
  LKS_FOR_EACH (LksCount, count, self->counts)
    if (strcmp (count->name, name) == 0)
      {
        count->count += amount;
        return;
      }
  *(LksCount *) lks_array_grow (self->counts) = (LksCount){ g_strdup (name), amount };
}

LksRecord *
lks_record_new (LksCursor *cursor, const LksRawRecord *raw)
{
  LksRecord *self = g_new (LksRecord, 1);

  *self = (LksRecord){ .strings = g_string_chunk_new (256),
                       .values = g_array_new (FALSE, FALSE, sizeof (LksValue)),
                       .step = -1,
                       .pair = LKS_NONE };
  cursor->class->decode (cursor, raw, self);
  return self;
}

void
lks_record_free (LksRecord *self)
{
  g_string_chunk_free (self->strings);
  g_array_unref (self->values);
  g_free (self);
}

/* Bytes that are no text are spelt out, so that texts which differ still do. */
const char *
lks_record_keep (LksRecord *self, LksSlice text)
{
  g_autoptr (GString) spelt = NULL;
  const char *end;

  while (!g_utf8_validate_len (text.data, text.length, &end))
    {
      if (spelt == NULL)
        spelt = g_string_new (NULL);
      g_string_append_printf (g_string_append_len (spelt, text.data, end - text.data), "\\x%02x",
                              (guchar) *end);
      text = (LksSlice){ end + 1, text.length - (end + 1 - text.data) };
    }
  if (spelt == NULL)
    return g_string_chunk_insert_len (self->strings, text.data, (gssize) text.length);
  return g_string_chunk_insert (self->strings,
                                g_string_append_len (spelt, text.data, (gssize) text.length)->str);
}

const char *
lks_record_print (LksRecord *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return lks_record_keep (self, lks_slice (text));
}

void
lks_record_add (LksRecord *self, const char *path, LksSlice text, LksValueRole role)
{
  LksValue value = { lks_record_keep (self, lks_slice (path)), lks_record_keep (self, text), role };

  g_array_append_val (self->values, value);
}
