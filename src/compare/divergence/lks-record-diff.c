/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-record-diff.h"

#include "base/lks-text.h"
#include "compare/divergence/lks-labels.h"

/* In characters. A longer text is cut down to the part around its first difference. */
#define MAX_TEXT 2000
#define MAX_LISTED_TEXT 200
#define MAX_IGNORED 100
#define FIELDS_OF_CONTEXT 2

typedef struct
{
  const LksValue *sides[LKS_N_SIDES];
  gboolean differs;
} ValuePair;

static LksCursorFlags
get_flags (const LksRecordDiff *self)
{
  return self->cursors[LKS_BASELINE]->flags;
}

static gboolean
is_verbatim (const LksRecordDiff *self, const LksRawRecord *raw)
{
  return (get_flags (self) & LKS_CURSOR_FIXED) ||
         (self->rules->is_exact && (get_flags (self) & LKS_CURSOR_VERBATIM) &&
          raw->offset != LKS_UNKNOWN);
}

static gboolean
is_ignored (const LksRecordDiff *self, const LksValue *value)
{
  if (value->role == LKS_VALUE_VOLATILE && self->source->ignored->len < MAX_IGNORED)
    lks_source_remark (self->source, LKS_IGNORED_BY_NAME, value->path);
  return value->role == LKS_VALUE_VOLATILE || value->role == LKS_VALUE_DOUBTFUL ||
         lks_rules_ignore (self->rules, value->path);
}

/* Which fields of JSON are times and rates is known from their names alone. */
static LksRecord *
decode (const LksRecordDiff *self, LksSide side, const LksRawRecord *raw)
{
  LksRecord *record = lks_record_new (self->cursors[side], raw);
  gboolean is_training = FALSE;

  if (!(get_flags (self) & LKS_CURSOR_JSON) || self->rules->is_exact)
    return record;
  LKS_FOR_EACH (LksValue, value, record->values)
    is_training = is_training || lks_field_shows_training (value->path);
  LKS_FOR_EACH (LksValue, value, record->values)
    if (lks_field_is_timing (value->path, is_training))
      value->role = LKS_VALUE_VOLATILE;
  return record;
}

/* Equal for records that agree, whatever the order of their fields. */
guint64
lks_record_diff_hash (const LksRecordDiff *self, LksSide side, const LksRawRecord *raw)
{
  g_autoptr (LksRecord) record = NULL;
  guint64 hash = raw->shape;

  if (is_verbatim (self, raw))
    return lks_hash_slice (raw->bytes);
  if (!(get_flags (self) & LKS_CURSOR_MASKED))
    record = decode (self, side, raw);
  if (record == NULL || record->values->len == 0)
    return lks_masks_hash (self->masks, raw->bytes);
  LKS_FOR_EACH (LksValue, value, record->values)
    if (!is_ignored (self, value))
      hash += lks_hash_mix (lks_hash_text (value->path),
                            lks_masks_hash (self->masks, lks_slice (value->text)));
  return hash;
}

static const LksValue *
get_either (const ValuePair *pair)
{
  return pair->sides[pair->sides[LKS_BASELINE] != NULL ? LKS_BASELINE : LKS_CANDIDATE];
}

static void
add_pair (const LksRecordDiff *self, GArray *pairs, const LksValue *a, const LksValue *b)
{
  ValuePair pair = { { a, b },
                     a == NULL || b == NULL ||
                         (strcmp (a->text, b->text) != 0 &&
                          !lks_masks_agree (self->masks, lks_slice (a->text),
                                            lks_slice (b->text))) };

  if (pair.differs && get_either (&pair)->role == LKS_VALUE_DOUBTFUL)
    lks_source_add_remark (
        self->source, (LksRemark){ .kind = LKS_NOTE_DOUBTFUL_FIELD,
                                   .texts = { get_either (&pair)->path, a != NULL ? a->text : NULL,
                                              b != NULL ? b->text : NULL } });
  pair.differs = pair.differs && !is_ignored (self, get_either (&pair));
  g_array_append_val (pairs, pair);
}

/* In the baseline's order, with the candidate's own fields where it has them. */
static GArray *
pair_values (const LksRecordDiff *self, GArray *before, GArray *after)
{
  g_autoptr (GHashTable) by_path = NULL;
  g_autofree guint32 *partners = lks_indexes_new (before->len);
  g_autofree gboolean *is_paired = g_new0 (gboolean, after->len + 1);
  GArray *pairs = g_array_sized_new (FALSE, FALSE, sizeof (ValuePair), before->len);
  guint32 next = 0;

  for (guint32 i = 0; i < before->len; i++)
    {
      const char *path = LKS_AT (before, LksValue, i)->path;
      guint32 partner = i;

      if (i >= after->len || strcmp (path, LKS_AT (after, LksValue, i)->path) != 0)
        {
          if (by_path == NULL)
            {
              by_path = g_hash_table_new (g_str_hash, g_str_equal);
              for (guint32 j = 0; j < after->len; j++)
                g_hash_table_insert (by_path, (gpointer) LKS_AT (after, LksValue, j)->path,
                                     GUINT_TO_POINTER (j + 1));
            }
          partner = GPOINTER_TO_UINT (g_hash_table_lookup (by_path, path)) - 1;
        }
      if (partner != LKS_NONE && !is_paired[partner])
        is_paired[partners[i] = partner] = TRUE;
    }
  for (guint32 i = 0; i <= before->len; i++)
    {
      for (guint32 end = i < before->len ? partners[i] : after->len; end != LKS_NONE && next < end;
           next++)
        if (!is_paired[next])
          add_pair (self, pairs, NULL, LKS_AT (after, LksValue, next));
      if (i < before->len)
        add_pair (self, pairs, LKS_AT (before, LksValue, i),
                  partners[i] != LKS_NONE ? LKS_AT (after, LksValue, partners[i]) : NULL);
    }
  return pairs;
}

gboolean
lks_record_diff_agree (const LksRecordDiff *self, const LksRawRecord *a, const LksRawRecord *b)
{
  g_autoptr (LksRecord) before = NULL;
  g_autoptr (LksRecord) after = NULL;
  g_autoptr (GArray) pairs = NULL;

  if (get_flags (self) & LKS_CURSOR_MASKED)
    return lks_slice_equal (a->bytes, b->bytes) ||
           lks_masks_agree (self->masks, a->bytes, b->bytes);
  if (lks_slice_equal (a->bytes, b->bytes))
    return TRUE;
  if (a->shape != b->shape || is_verbatim (self, a))
    return FALSE;
  before = decode (self, LKS_BASELINE, a);
  after = decode (self, LKS_CANDIDATE, b);
  if (before->values->len == 0 || after->values->len == 0)
    return lks_masks_agree (self->masks, a->bytes, b->bytes);
  pairs = pair_values (self, before->values, after->values);
  LKS_FOR_EACH (ValuePair, pair, pairs)
    if (pair->differs)
      return FALSE;
  return TRUE;
}

static void
keep_texts (LksSource *source, const char *const texts[LKS_N_SIDES], const char *kept[LKS_N_SIDES])
{
  gsize common = texts[0] != NULL && texts[1] != NULL
                     ? lks_slice_count_common (lks_slice (texts[0]), lks_slice (texts[1]))
                     : 0;

  LKS_FOR_EACH_SIDE (side)
    {
      const char *start = texts[side], *end;

      if (start == NULL)
        continue;
      if (common > MAX_TEXT / 2 && start[common] != '\0')
        start = g_utf8_find_prev_char (start, start + common - MAX_LISTED_TEXT / 4);
      end = strlen (start) > MAX_TEXT ? g_utf8_find_prev_char (start, start + MAX_TEXT)
                                      : start + strlen (start);
      kept[side] = lks_source_print (source, "%s%.*s%s", start > texts[side] ? "…" : "",
                                     (int) (end - start), start, *end != '\0' ? "…" : "");
    }
}

static const char *
get_text (LksRecord *record)
{
  g_autoptr (GString) list = NULL;

  if (record == NULL || record->text != NULL)
    return record != NULL ? record->text : NULL;
  list = g_string_new (NULL);
  LKS_FOR_EACH (LksValue, value, record->values)
    g_string_append (list, list->len > MAX_LISTED_TEXT
                               ? ""
                               : lks_record_print (record, "%s%s %s", list->len > 0 ? ", " : "",
                                                   value->path, value->text));
  return record->text =
             lks_record_print (record, "%s%s", list->str, list->len > MAX_LISTED_TEXT ? "…" : "");
}

static void
add_record_row (const LksRecordDiff *self, LksRecord *const records[LKS_N_SIDES], LksStatus status)
{
  LksSourceRow *row = lks_source_add_row (self->source, status);
  const char *texts[LKS_N_SIDES] = { NULL };

  LKS_FOR_EACH_SIDE (side)
    if (records[side] != NULL && status != lks_status_of_lone (LKS_OTHER_SIDE (side)))
      {
        row->places[side] = lks_source_keep_place (self->source, records[side]);
        row->pair = records[side]->pair;
        texts[side] = get_text (records[side]);
      }
  keep_texts (self->source, texts, row->texts);

  if (status != LKS_STATUS_CHANGED || !(get_flags (self) & LKS_CURSOR_MASKED))
    return;
  LKS_FOR_EACH_SIDE (side)
    if (row->texts[side] != NULL)
      {
        g_autofree char *unmasked = lks_masks_blank (self->masks, row->texts[side]);

        row->unmasked[side] = lks_source_keep (self->source, unmasked);
      }
}

static void
add_difference (const LksRecordDiff *self,
                const LksRawRecord *const raws[LKS_N_SIDES],
                LksRecord *const records[LKS_N_SIDES],
                LksSide side,
                const char *field)
{
  LksSource *source = self->source;
  const LksRecord *record = records[side];
  gint64 offset = raws[side]->offset;
  LksDifference *difference = lks_source_add_difference (source);

  if (offset != LKS_UNKNOWN && raws[0] != NULL && raws[1] != NULL)
    offset += (gint64) lks_slice_count_common (raws[0]->bytes, raws[1]->bytes);
  if (get_flags (self) & LKS_CURSOR_FIXED)
    difference->offset_role = LKS_OFFSET_IS_PLACE;
  else if (offset != LKS_UNKNOWN &&
           (record->is_told_by_offset || (field == NULL && is_verbatim (self, raws[side]))))
    difference->offset_role = LKS_OFFSET_REFINES_PLACE;
  difference->place = lks_source_keep_place (source, record);
  difference->field = field;
  difference->offset = offset;
  difference->step = record->step;
  LKS_FOR_EACH_SIDE (each)
    difference->groups[each] =
        records[each] != NULL ? lks_source_keep (source, records[each]->group) : NULL;
  if (field == NULL || record->is_told_whole)
    keep_texts (source, (const char *const[]){ get_text (records[0]), get_text (records[1]) },
                difference->texts);
}

/* What lies below a choice that differs is no news. */
static void
collapse_choices (GArray *pairs)
{
  const char *choice = NULL;

  LKS_FOR_EACH (ValuePair, pair, pairs)
    {
      const LksValue *value = get_either (pair);

      if (choice != NULL && g_str_has_prefix (value->path, choice) &&
          (pair->sides[0] == NULL || pair->sides[1] == NULL))
        pair->differs = FALSE;
      else if (pair->differs && value->role == LKS_VALUE_CHOICE)
        choice = value->path;
    }
}

static gboolean
is_near_difference (GArray *pairs, guint index)
{
  for (guint i = MAX (index, FIELDS_OF_CONTEXT) - FIELDS_OF_CONTEXT;
       i <= index + FIELDS_OF_CONTEXT && i < pairs->len; i++)
    if (LKS_AT (pairs, ValuePair, i)->differs)
      return TRUE;
  return FALSE;
}

/* Returns whether any field differs. */
static gboolean
add_fields (const LksRecordDiff *self,
            const LksRawRecord *const raws[LKS_N_SIDES],
            LksRecord *const records[LKS_N_SIDES])
{
  g_autoptr (GArray) pairs =
      pair_values (self, records[LKS_BASELINE]->values, records[LKS_CANDIDATE]->values);
  LksSource *source = self->source;
  guint n_before = source->differences->len;

  collapse_choices (pairs);
  for (guint i = 0; i < pairs->len && source->differences->len < self->max_differences; i++)
    {
      const ValuePair *pair = LKS_AT (pairs, ValuePair, i);
      const LksValue *a = pair->sides[LKS_BASELINE], *b = pair->sides[LKS_CANDIDATE];
      LksSourceRow *row;

      if (!is_near_difference (pairs, i))
        continue;
      row = lks_source_add_row (source, !pair->differs ? LKS_STATUS_SAME
                                        : a == NULL    ? LKS_STATUS_ADDED
                                        : b == NULL    ? LKS_STATUS_REMOVED
                                                       : LKS_STATUS_CHANGED);
      row->field = lks_source_keep (source, get_either (pair)->path);
      row->pair = records[LKS_CANDIDATE]->pair;
      keep_texts (source,
                  (const char *const[]){ a != NULL ? a->text : NULL, b != NULL ? b->text : NULL },
                  row->texts);
      if (pair->differs)
        add_difference (self, raws, records, LKS_BASELINE, row->field);
    }
  return source->differences->len > n_before;
}

/* Two lines can look alike and end differently. */
static void
show_line_ends (const LksRawRecord *const raws[LKS_N_SIDES], LksRecord *const records[LKS_N_SIDES])
{
  if (strcmp (records[0]->text, records[1]->text) != 0)
    return;
  LKS_FOR_EACH_SIDE (side)
    {
      gsize length = raws[side]->bytes.length - lks_slice_chomp (raws[side]->bytes).length;

      records[side]->text = lks_record_print (records[side], "%s%s", records[side]->text,
                                              length == 2   ? "\\r\\n"
                                              : length == 1 ? "\\n"
                                                            : "");
    }
}

/* For a record that is added or removed, the other is what that side has next, if anything. */
void
lks_record_diff_add (const LksRecordDiff *self,
                     const LksRawRecord *const raws[LKS_N_SIDES],
                     LksStatus status)
{
  g_autoptr (LksRecord) before =
      raws[LKS_BASELINE] != NULL ? decode (self, LKS_BASELINE, raws[LKS_BASELINE]) : NULL;
  g_autoptr (LksRecord) after =
      raws[LKS_CANDIDATE] != NULL ? decode (self, LKS_CANDIDATE, raws[LKS_CANDIDATE]) : NULL;
  LksRecord *const records[] = { before, after };
  gboolean is_changed = status == LKS_STATUS_CHANGED && before != NULL && after != NULL;
  LksSide side = status == LKS_STATUS_ADDED ? LKS_CANDIDATE : LKS_BASELINE;

  if (is_changed && (get_flags (self) & LKS_CURSOR_MASKED))
    show_line_ends (raws, records);
  add_record_row (self, records, status);
  if (is_changed && before->values->len > 0 && after->values->len > 0 &&
      add_fields (self, raws, records))
    return;
  if (status != LKS_STATUS_SAME && records[side] != NULL)
    add_difference (self, raws, records, side, NULL);
}
