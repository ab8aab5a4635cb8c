/* What the parts of the JSON reader share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-json.h"
#include "base/lks-scan.h"

/* How far past a brace the first key of a record may lie. */
#define LKS_JSON_LOOKAHEAD 256

/* LKS_SCAN_PADDING zeros follow the data, so that scans need no bounds check and may load whole
 * words. */
struct _LksJson
{
  LksInput *input;
  char *window;
  gsize capacity;
  char *position;
  char *end;
  char *record;

  guint64 window_offset;
  gint64 line; /* at the counted position */
  char *counted;

  guint depth;
  guint record_depth;
  gboolean at_first; /* no comma is due before the next member */

  GString *unescaped;
  char *error;
  gboolean fatal;
};

gboolean lks_json_refill (LksJson *self);
void lks_json_refuse (LksJson *self, const char *limit);
gboolean lks_json_opens_record (const char *brace, const char *const *first_keys);

static inline gboolean
lks_json_is_space (char c)
{
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}
