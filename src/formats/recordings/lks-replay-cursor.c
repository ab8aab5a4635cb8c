/* Cap'n Proto recordings: a header, and then messages that carry no type.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-locate.h"
#include "formats/recordings/lks-capnp.h"
#include "formats/recordings/lks-file-cursor.h"

#include <glib/gi18n.h>

#define DEFAULT_ROOTS "ReplayHeader,ReplaySession"
#define WALL_CLOCK_FIELD "recordingStartWall"
#define MAX_SEGMENTS 512
#define WORD_SIZE 8

typedef struct
{
  LksFileCursor parent;
  const LksCapnp *capnp;
  LksSchema *schema; /* or NULL */
  char *body_name;   /* "session" for ReplaySession */
  char *body_counter;
  gint64 n_messages;
  gint64 n_bodies;
  gint64 offset; /* after the header */
} ReplayCursor;

typedef struct
{
  LksRecord *record;
  gboolean is_header;
  gboolean is_typed;
} Decoding;

static gsize
read_number (LksBuffer *buffer, gsize index)
{
  guint32 number;

  memcpy (&number, buffer->unread.data + index * sizeof number, sizeof number);
  return GUINT32_FROM_LE (number);
}

/* From the table of segments that a message starts with. 0 if that is no such table. */
static gsize
measure_message (LksBuffer *buffer)
{
  gsize n_segments = lks_buffer_fill (buffer, WORD_SIZE) ? read_number (buffer, 0) + 1 : 1;
  gsize length = (n_segments / 2 + 1) * WORD_SIZE;

  if (n_segments > MAX_SEGMENTS)
    return 0;
  if (lks_buffer_fill (buffer, length))
    for (gsize i = 1; i <= n_segments; i++)
      length += read_number (buffer, i) * WORD_SIZE;
  return length;
}

static void
on_count (const char *field, gpointer cursor)
{
  lks_cursor_count (cursor, field, 1);
  ((LksCursor *) cursor)->has_substance = TRUE;
}

/* A message can have a type's shape and not be of it, so it is tried before it is counted. */
static int
identify (ReplayCursor *self, LksSlice message)
{
  const LksCapnpVisitor trial = { 0 }, counter = { .count = on_count, .user_data = self };
  int root = self->schema == NULL ? LKS_ROOT_UNKNOWN
             : self->n_messages == 0
                 ? LKS_ROOT_HEADER
                 : self->capnp->find_root (self->schema, message.data, message.length);
  g_autofree char *misfit =
      self->capnp->visit (self->schema, root, message.data, message.length, &trial);
  g_autofree char *damage =
      misfit != NULL
          ? self->capnp->visit (NULL, LKS_ROOT_UNKNOWN, message.data, message.length, &trial)
          : NULL;

  if (damage != NULL)
    lks_file_cursor_fail (&self->parent, 0, _ ("Message %lld is damaged: %s"),
                          (long long) self->n_messages, damage);
  if (misfit == NULL && root == LKS_ROOT_BODY)
    g_free (self->capnp->visit (self->schema, root, message.data, message.length, &counter));
  return misfit == NULL ? root : LKS_ROOT_UNKNOWN;
}

static gboolean
next (LksCursor *cursor, LksRawRecord *raw)
{
  ReplayCursor *self = (ReplayCursor *) cursor;
  LksBuffer *buffer = &self->parent.buffer;
  gsize length = self->parent.has_ended ? 0 : measure_message (buffer);
  int root;

  if (length == 0 || !lks_buffer_fill (buffer, length))
    {
      lks_file_cursor_end (&self->parent, 0);
      if (buffer->unread.length > 0 || self->n_messages == 0)
        lks_file_cursor_fail (&self->parent, 0,
                              length > 0 ? _ ("Message %lld is cut short")
                                         : _ ("Message %lld is not framed as Cap’n Proto"),
                              (long long) self->n_messages);
      return FALSE;
    }
  *raw = (LksRawRecord){ lks_buffer_take (buffer, length), self->n_messages, self->n_bodies,
                         self->n_messages > 0 ? self->offset : LKS_UNKNOWN, 0 };
  root = identify (self, raw->bytes);
  raw->shape = root - LKS_ROOT_UNKNOWN;
  if (self->n_messages++ == 0)
    return TRUE;
  self->offset += (gint64) length;
  lks_cursor_count_records (cursor, 1);
  cursor->has_substance |= self->schema == NULL;
  if (root == LKS_ROOT_BODY)
    {
      self->n_bodies++;
      lks_cursor_count (cursor, self->body_counter, 1);
    }
  return TRUE;
}

static void
on_value (const char *path, const char *text, gsize length, LksCapnpItem item, gpointer data)
{
  const Decoding *decoding = data;
  LksValueRole role = item == LKS_CAPNP_UNION ? LKS_VALUE_CHOICE : LKS_VALUE_PLAIN;

  if (strcmp (path, WALL_CLOCK_FIELD) == 0)
    role = LKS_VALUE_VOLATILE;
  else if (decoding->is_header && !decoding->is_typed && item == LKS_CAPNP_WORD)
    role = LKS_VALUE_DOUBTFUL;
  lks_record_add (decoding->record, path, (LksSlice){ text, length }, role);
}

static void
decode (LksCursor *cursor, const LksRawRecord *raw, LksRecord *record)
{
  ReplayCursor *self = (ReplayCursor *) cursor;
  int root = (int) raw->shape + LKS_ROOT_UNKNOWN;
  Decoding decoding = { record, raw->number == 0, root != LKS_ROOT_UNKNOWN };
  const LksCapnpVisitor visitor = { .value = on_value, .user_data = &decoding };
  g_autofree char *damage =
      self->capnp->visit (self->schema, root, raw->bytes.data, raw->bytes.length, &visitor);

  if (damage != NULL)
    g_array_set_size (record->values, 0);
  record->is_told_by_offset = !decoding.is_typed && !decoding.is_header;
  if (decoding.is_header)
    record->place = _ ("header");
  else if (root == LKS_ROOT_BODY)
    record->place =
        lks_record_print (record, "%s %" G_GINT64_FORMAT, self->body_name, raw->ordinal);
  else if (decoding.is_typed)
    record->place = lks_record_print (record, _ ("message %lld (%s)"), (long long) raw->number,
                                      self->capnp->get_root_name (self->schema, root));
  else
    record->place = lks_record_print (record, _ ("message %lld"), (long long) raw->number);
  if (root != LKS_ROOT_BODY && raw->ordinal > 0)
    record->place = lks_record_print (record, _ ("%s after %s %lld"), record->place,
                                      self->body_name, (long long) raw->ordinal - 1);
}

static void
clear (LksCursor *cursor)
{
  ReplayCursor *self = (ReplayCursor *) cursor;

  self->capnp->free_schema (self->schema);
  g_free (self->body_name);
  g_free (self->body_counter);
  lks_file_cursor_clear (cursor);
}

/* The last word of a name in camel case. */
static char *
name_body (const char *type)
{
  const char *word = type + strlen (type) - 1;

  while (word > type && !(g_ascii_isupper (word[0]) && !g_ascii_isupper (word[-1])))
    word--;
  return g_ascii_strdown (word, -1);
}

static void
load_schema (ReplayCursor *self, const LksOpening *opening)
{
  const LksRules *rules = opening->rules;
  g_auto (GStrv) roots = g_strsplit (rules->roots != NULL ? rules->roots : DEFAULT_ROOTS, ",", 2);
  g_autofree char *cause = NULL;
  gboolean is_grave = rules->schema != NULL || rules->roots != NULL;

  LKS_FOR_EACH_POINTER (char, path, opening->schemas)
    {
      LksSchemaError error = { 0 };

      self->schema = self->capnp->load_schema (path, (const char *const *) rules->import_folders,
                                               roots[0], roots[1], &error);
      if (self->schema != NULL)
        {
          self->body_name = name_body (roots[1]);
          self->body_counter = g_strconcat (self->body_name, "s", NULL);
          lks_cursor_count (&self->parent.parent, self->body_counter, 0);
          return;
        }
      if (error.file != NULL || cause == NULL)
        {
          g_free (cause);
          cause = error.file != NULL
                      ? g_strdup_printf ("%s:%u: %s", error.file, error.line, error.message)
                      : g_strdup_printf (_ ("“%s” does not declare both %s and %s"), path, roots[0],
                                         roots[1]);
        }
      g_free (error.message);
      g_free (error.file);
    }
  lks_problems_add (self->parent.parent.problems,
                    is_grave ? LKS_SEVERITY_ERROR : LKS_SEVERITY_WARNING,
                    self->parent.recording->file, 0, _ ("Compared by structure alone: %s"),
                    cause != NULL ? cause : _ ("no schema was found"));
}

LksCursor *
lks_replay_cursor_new (const LksRecording *recording, const LksOpening *opening)
{
  static const LksCursorClass class = { next, decode, NULL, clear };
  const LksCapnp *capnp = lks_load_module (LKS_CAPNP_MODULE, "lks_capnp");
  ReplayCursor *self;

  if (capnp == NULL)
    {
      LksCursor *cursor = lks_byte_cursor_new (recording, opening);

      lks_problems_add (cursor->problems, LKS_SEVERITY_WARNING, recording->file, 0,
                        _ ("Compared as bytes: this build of Lockstep lacks Cap’n Proto"));
      return cursor;
    }
  self = lks_file_cursor_new (&class, sizeof (ReplayCursor), "records", recording, opening);
  self->capnp = capnp;
  self->parent.parent.flags = LKS_CURSOR_COUNTS | LKS_CURSOR_VERBATIM;
  load_schema (self, opening);
  return &self->parent.parent;
}
