/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-source.h"

#include "base/lks-problems.h"

LksSource *
lks_source_new (LksSourceKind kind, const char *subject)
{
  LksSource *self = g_atomic_rc_box_new0 (LksSource);

  self->strings = g_string_chunk_new (256);
  self->rank = self->side = -1;
  self->rows = lks_array_new (sizeof (LksSourceRow));
  self->differences = lks_array_new (sizeof (LksDifference));
  self->series = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_series_free);
  self->ignored = lks_array_new (sizeof (LksRemark));
  self->notes = lks_array_new (sizeof (LksRemark));
  LKS_FOR_EACH_SIDE (side)
    self->problems[side] = lks_problems_new ();
  self->kind = kind;
  self->subject = lks_source_keep (self, subject);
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
      g_clear_pointer (&self->camps[side], g_array_unref);
      g_ptr_array_unref (self->problems[side]);
    }
  g_ptr_array_unref (self->series);
  g_clear_pointer (&self->faults, g_array_unref);
  g_clear_pointer (&self->dump_groups, g_ptr_array_unref);
  g_clear_pointer (&self->run, lks_run_unref);
  g_array_unref (self->notes);
  g_array_unref (self->ignored);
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
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return lks_source_keep (self, text);
}

LksPlace
lks_source_keep_place (LksSource *self, const LksRecord *record)
{
  return (LksPlace){ lks_source_keep (self, record->place), lks_source_keep (self, record->group),
                     record->position, record->step };
}

static gboolean
remarks_equal (const LksRemark *a, const LksRemark *b)
{
  for (gsize i = 0; i < G_N_ELEMENTS (a->texts); i++)
    if (a->kind != b->kind || g_strcmp0 (a->texts[i], b->texts[i]) != 0)
      return FALSE;
  return TRUE;
}

/* Adds it to the notes or to what was ignored, unless it is there. Its texts are copied. */
void
lks_source_add_remark (LksSource *self, LksRemark remark)
{
  GArray *remarks = remark.kind < LKS_NOTE_TOO_MANY_SERIES ? self->ignored : self->notes;

  LKS_FOR_EACH (LksRemark, known, remarks)
    if (remarks_equal (known, &remark))
      return;
  for (gsize i = 0; i < G_N_ELEMENTS (remark.texts); i++)
    remark.texts[i] = lks_source_keep (self, remark.texts[i]);
  g_array_append_val (remarks, remark);
}

/* @text may be NULL. */
void
lks_source_remark (LksSource *self, LksRemarkKind kind, const char *text)
{
  lks_source_add_remark (self, (LksRemark){ .kind = kind, .texts = { text } });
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
lks_source_add_difference (LksSource *self)
{
  LksSourceRow *row = LKS_AT (self->rows, LksSourceRow, self->rows->len - 1);
  LksDifference *difference = lks_array_grow (self->differences);

  *difference = (LksDifference){ .texts = { row->texts[LKS_BASELINE], row->texts[LKS_CANDIDATE] },
                                 .offset = LKS_UNKNOWN,
                                 .step = -1,
                                 .row = self->rows->len - 1 };
  row->difference = self->differences->len - 1;
  return difference;
}

void
lks_source_mark_lone (LksSource *self, LksSide side)
{
  self->is_lone = TRUE;
  lks_source_add_row (self, lks_status_of_lone (side));
  lks_source_add_difference (self);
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
