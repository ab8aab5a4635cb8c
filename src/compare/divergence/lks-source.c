/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-source.h"

#include "base/lks-problems.h"

#include <glib/gi18n.h>

static const char *G_GNUC_PRINTF (2, 0)
    print (LksSource *self, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);

  return lks_source_keep (self, text);
}

LksSource *
lks_source_new (const char *format, ...)
{
  LksSource *self = g_atomic_rc_box_new0 (LksSource);
  va_list arguments;

  self->strings = g_string_chunk_new (256);
  self->rank = self->side = -1;
  self->rows = lks_array_new (sizeof (LksSourceRow));
  self->differences = lks_array_new (sizeof (LksDifference));
  self->series = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_series_free);
  self->ignored = g_ptr_array_new ();
  self->notes = g_ptr_array_new ();
  LKS_FOR_EACH_SIDE (side)
    self->problems[side] = lks_problems_new ();
  va_start (arguments, format);
  self->name = print (self, format, arguments);
  va_end (arguments);
  return self;
}

LksSource *
lks_source_ref (LksSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
source_clear (gpointer data)
{
  LksSource *self = data;

  LKS_FOR_EACH_SIDE (side)
    {
      g_clear_pointer (&self->counts[side], g_array_unref);
      g_ptr_array_unref (self->problems[side]);
    }
  g_ptr_array_unref (self->series);
  g_ptr_array_unref (self->notes);
  g_ptr_array_unref (self->ignored);
  g_array_unref (self->differences);
  g_array_unref (self->rows);
  g_string_chunk_free (self->strings);
}

void
lks_source_unref (LksSource *self)
{
  g_atomic_rc_box_release_full (self, source_clear);
}

/* NULL stays NULL. */
const char *
lks_source_keep (LksSource *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->strings, text) : NULL;
}

const char *
lks_source_print (LksSource *self, const char *format, ...)
{
  const char *text;
  va_list arguments;

  va_start (arguments, format);
  text = print (self, format, arguments);
  va_end (arguments);
  return text;
}

void
lks_source_add_once (LksSource *self, GPtrArray *texts, const char *text)
{
  if (!g_ptr_array_find_with_equal_func (texts, text, g_str_equal, NULL))
    g_ptr_array_add (texts, (gpointer) lks_source_keep (self, text));
}

LksSourceRow *
lks_source_add_row (LksSource *self, LksStatus status)
{
  LksSourceRow *row = lks_array_grow (self->rows);

  *row = (LksSourceRow){ .status = status, .pair = LKS_NONE, .difference = LKS_NONE };
  return row;
}

/* At the last row, whose texts it starts with. */
LksDifference *
lks_source_add_difference (LksSource *self, const char *where)
{
  LksSourceRow *row = LKS_AT (self->rows, LksSourceRow, self->rows->len - 1);
  LksDifference *difference = lks_array_grow (self->differences);

  *difference = (LksDifference){ where, { row->texts[LKS_BASELINE], row->texts[LKS_CANDIDATE] },
                                 NULL,  LKS_UNKNOWN,
                                 -1,    self->rows->len - 1 };
  row->difference = self->differences->len - 1;
  return difference;
}

void
lks_source_mark_lone (LksSource *self, LksSide side)
{
  self->is_lone = TRUE;
  lks_source_add_row (self, lks_status_of_lone (side))->texts[side] = self->name;
  lks_source_add_difference (self, side == LKS_BASELINE ? _ ("only in the baseline")
                                                        : _ ("only in the candidate"));
}

/* @name is static. */
void
lks_source_set_count (LksSource *self, LksSide side, const char *name, gint64 count)
{
  if (self->counts[side] == NULL)
    self->counts[side] = lks_array_new (sizeof (LksCount));
  *(LksCount *) lks_array_grow (self->counts[side]) = (LksCount){ (char *) name, count };
}

gboolean
lks_source_is_whole (const LksSource *self)
{
  return !lks_problems_have_error (self->problems[LKS_BASELINE]) &&
         !lks_problems_have_error (self->problems[LKS_CANDIDATE]);
}

/* What could not be read whole is never equal. */
gboolean
lks_source_is_equal (const LksSource *self)
{
  return self->differences->len == 0 && lks_source_is_whole (self);
}

const LksDifference *
lks_source_get_first (const LksSource *self)
{
  return self->differences->len > 0 ? LKS_AT (self->differences, LksDifference, 0) : NULL;
}
