/* What the parts of the JSON reader share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-json.h"
#include "base/lks-scan.h"

/* How far past a brace the first key of a record may lie. */
#define LKS_JSON_LOOKAHEAD 256

/* How many leads are remembered. */
#define LKS_JSON_N_LEADS 256

/* The text from the end of one value to the start of the next: a comma, spacing and a key, or a
 * closing brace. In a trace the same ones come in the same order, and checking a guess is faster
 * than finding where each part ends. */
typedef struct _LksJsonLead LksJsonLead;

struct _LksJsonLead
{
  char text[32];
  guint32 mask; /* a bit for each byte of that which counts */
  guint8 length;
  guint8 key_offset; /* 0 for a closing brace */
  guint8 key_length;
  guint8 at_first;
  LksJsonLead *next[2]; /* those that followed it last */
};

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

  LksJsonLead *leads; /* NULL unless they are remembered */
  LksJsonLead *lead;  /* the last */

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
