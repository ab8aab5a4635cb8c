/* Cursors over files, and the choice of one for a file that no other reader has claimed.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-buffer.h"
#include "formats/lks-format.h"
#include "model/lks-recording.h"

typedef struct
{
  LksCursor parent;
  const LksRecording *recording;
  LksBuffer buffer;
  gboolean has_ended;
} LksFileCursor;

gpointer lks_file_cursor_new (const LksCursorClass *class,
                              gsize size,
                              const char *record_name,
                              const LksRecording *recording,
                              const LksOpening *opening);
void lks_file_cursor_clear (LksCursor *cursor);
void lks_file_cursor_fail (LksFileCursor *self, gint64 line, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
gboolean lks_file_cursor_end (LksFileCursor *self, gint64 line);

void lks_record_add_json (LksRecord *record, LksJson *json, LksSlice text);

LksCursor *lks_byte_cursor_new (const LksRecording *recording, const LksOpening *opening);
LksCursor *lks_line_cursor_new (const LksRecording *recording, const LksOpening *opening);
LksCursor *lks_trainer_state_cursor_new (const LksRecording *recording, const LksOpening *opening);
LksCursor *lks_replay_cursor_new (const LksRecording *recording, const LksOpening *opening);
