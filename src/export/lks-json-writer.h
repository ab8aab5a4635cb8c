/* Writes indented JSON. A key of NULL makes an item of an array, or the whole document.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

typedef struct
{
  GString *text;
  guint depth;
  guint inline_depth;
  gboolean at_first;
} LksJsonWriter;

void lks_json_begin (LksJsonWriter *self, const char *key, char bracket);
void lks_json_begin_inline (LksJsonWriter *self, const char *key, char bracket);
void lks_json_end (LksJsonWriter *self, char bracket);
void lks_json_write_string (LksJsonWriter *self, const char *key, const char *value);
void lks_json_write_integer (LksJsonWriter *self, const char *key, gint64 value);
void lks_json_write_real (LksJsonWriter *self, const char *key, double value);
void lks_json_write_precise (LksJsonWriter *self, const char *key, double value);
void lks_json_write_boolean (LksJsonWriter *self, const char *key, gboolean value);
void lks_json_write_null (LksJsonWriter *self, const char *key);
void lks_json_write_tree (LksJsonWriter *self, const char *key, const LksTree *value);
