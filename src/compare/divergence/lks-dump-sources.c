/* Each rank's flight-recorder dump against the same rank's in the other run.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/divergence/lks-sources.h"

typedef struct
{
  LksCursor parent;
  GPtrArray *entries;
  guint next;
  GString *bytes;
} DumpCursor;

/* Sends and receives have a counter of their own. */
static guint64
get_counter (const LksDumpEntry *entry)
{
  return lks_hash_mix (lks_hash_text (entry->group), entry->is_point_to_point);
}

static gboolean
next (LksCursor *cursor, LksRawRecord *raw)
{
  DumpCursor *self = (DumpCursor *) cursor;
  const LksDumpEntry *entry =
      self->next < self->entries->len ? self->entries->pdata[self->next] : NULL;

  if (entry == NULL)
    return FALSE;
  g_string_printf (self->bytes, "%s\n%s\n%s\n%s\n%s", entry->group, entry->operation,
                   entry->data_types, entry->inputs, entry->outputs);
  *raw = (LksRawRecord){
    { self->bytes->str, self->bytes->len }, self->next++, 0, LKS_UNKNOWN, get_counter (entry)
  };
  return TRUE;
}

static void
decode (LksCursor *cursor, const LksRawRecord *raw, LksRecord *record)
{
  const LksDumpEntry *entry = ((DumpCursor *) cursor)->entries->pdata[raw->number];
  g_autofree char *text = lks_dump_entry_describe (entry);

  record->group = entry->group;
  record->position = entry->sequence;
  record->text = lks_record_keep (record, lks_slice (text));
  record->is_told_whole = TRUE;
  lks_record_add (record, "operation", lks_slice (entry->operation), LKS_VALUE_PLAIN);
  lks_record_add (record, "input_dtypes", lks_slice (entry->data_types), LKS_VALUE_PLAIN);
  lks_record_add (record, "input_sizes", lks_slice (entry->inputs), LKS_VALUE_PLAIN);
  lks_record_add (record, "output_sizes", lks_slice (entry->outputs), LKS_VALUE_PLAIN);
}

static void
clear (LksCursor *cursor)
{
  g_ptr_array_unref (((DumpCursor *) cursor)->entries);
  g_string_free (((DumpCursor *) cursor)->bytes, TRUE);
}

/* The first entry of each counter. */
static GHashTable *
find_oldest (const LksDump *dump)
{
  GHashTable *oldest = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  LKS_FOR_EACH (LksDumpEntry, entry, dump->entries)
    {
      guint64 counter = get_counter (entry);

      if (!g_hash_table_contains (oldest, &counter))
        g_hash_table_insert (oldest, g_memdup2 (&counter, sizeof counter), entry);
    }
  return oldest;
}

/* A dump is a ring, so what the other has already forgotten cannot be compared. */
static LksCursor *
open_dump (const LksDump *dump, const LksDump *other, LksSource *source)
{
  static const LksCursorClass class = { .next = next, .decode = decode, .clear = clear };
  DumpCursor *self = lks_cursor_new (&class, sizeof (DumpCursor), "collectives");
  g_autoptr (GHashTable) oldest = find_oldest (other);

  self->entries = g_ptr_array_new ();
  self->bytes = g_string_new (NULL);
  LKS_FOR_EACH (LksDumpEntry, entry, dump->entries)
    {
      guint64 counter = get_counter (entry);
      const LksDumpEntry *first = g_hash_table_lookup (oldest, &counter);

      if (first == NULL || first->sequence <= entry->sequence)
        g_ptr_array_add (self->entries, entry);
      else
        lks_source_remark (source, LKS_NOTE_FORGOTTEN_ENTRIES, NULL);
    }
  lks_cursor_count_records (&self->parent, self->entries->len);
  return &self->parent;
}

static const LksDump *
get_dump (const LksRun *run, guint index)
{
  return index < run->dumps->len ? run->dumps->pdata[index] : NULL;
}

void
lks_sources_add_dumps (GPtrArray *sources,
                       LksRun *const runs[LKS_N_SIDES],
                       const LksRules *rules,
                       GCancellable *cancellable)
{
  guint n_dumps = MAX (runs[0]->dumps->len, runs[1]->dumps->len);

  for (guint i = 0, j = 0; !g_cancellable_is_cancelled (cancellable);)
    {
      const LksDump *a = get_dump (runs[LKS_BASELINE], i), *b = get_dump (runs[LKS_CANDIDATE], j);
      int order = a == NULL      ? 1
                  : b == NULL    ? -1
                  : n_dumps == 1 ? 0
                                 : LKS_COMPARE (a->rank, b->rank);
      const LksDump *latest = order < 0 ? a : b;
      LksSource *source;

      if (latest == NULL)
        break;
      source = lks_source_new (LKS_SOURCE_DUMP, "");
      source->rank = latest->rank;
      g_ptr_array_add (sources, source);
      i += order <= 0;
      j += order >= 0;
      if (order != 0)
        lks_source_mark_lone (source, order < 0 ? LKS_BASELINE : LKS_CANDIDATE);
      else
        {
          g_autoptr (LksCursor) before = open_dump (a, b, source);
          g_autoptr (LksCursor) after = open_dump (b, a, source);

          lks_source_remark (source, LKS_IGNORED_IN_DUMPS, NULL);
          lks_source_compare (source, (LksCursor *const[]){ before, after }, rules,
                              lks_share_differences (n_dumps), cancellable);
        }
    }
}
