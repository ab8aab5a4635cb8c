/* Packs values into few bytes, or unpacks them: the same calls do either, so a layout is stated
 * once. Unpacking trusts nothing. After a fault, all that follows reads as zeros.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-strings.h"
#include "base/lks-tree.h"
#include "model/lks-event.h"

typedef struct
{
  int version;
  GByteArray *output; /* NULL when unpacking */
  LksSlice input;
  LksStrings *strings;
  GHashTable *numbers; /* of the texts and types that were packed */
  GPtrArray *texts;    /* that were unpacked */
  GPtrArray *types;
  gboolean is_damaged;
} LksCodec;

typedef enum
{
  LKS_COLUMN_BYTE,
  LKS_COLUMN_SHORT,
  LKS_COLUMN_INDEX,        /* 32 bits */
  LKS_COLUMN_RISING_INDEX, /* as its difference from the row before */
  LKS_COLUMN_NUMBER,       /* 64 bits, of a size that sums safely, or unknown */
  LKS_COLUMN_RISING,       /* such a number, as its difference from the row before */
  LKS_COLUMN_RELATIVE,     /* such a number, as its difference from the last rising column */
  LKS_COLUMN_REAL,
  LKS_COLUMN_TEXT,
  LKS_COLUMN_OPTIONAL_TEXT,
  LKS_COLUMN_EVENT_TYPE,
} LksColumnKind;

typedef struct
{
  LksColumnKind kind;
  gsize offset;
  const char *const
      *names; /* of the values of a byte or an index; NULL if they are plain numbers */
} LksColumn;

void lks_codec_init (LksCodec *self,
                     int version,
                     GByteArray *output,
                     LksSlice input,
                     LksStrings *strings);
void lks_codec_clear (LksCodec *self);
gboolean lks_codec_require (LksCodec *self, gboolean condition);
gint64 lks_codec_integer (LksCodec *self, gint64 value, gint64 least, gint64 most);
guint lks_codec_choice (LksCodec *self, guint value, const char *const *names);
LksSlice lks_codec_bytes (LksCodec *self, LksSlice bytes);
guint lks_codec_count (LksCodec *self, guint count);
const char *lks_codec_text (LksCodec *self, const char *text);
void lks_codec_table (LksCodec *self, GArray *rows, const LksColumn *columns, gsize n_columns);
LksTree *lks_codec_tree (LksCodec *self, const LksTree *tree);
