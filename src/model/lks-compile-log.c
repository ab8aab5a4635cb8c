/* SPDX-License-Identifier: MIT */

#include "model/lks-compile-log.h"

LksCompileLog *
lks_compile_log_new (void)
{
  LksCompileLog *self = g_new0 (LksCompileLog, 1);

  self->strings = g_string_chunk_new (1024);
  self->events = lks_array_new (sizeof (LksCompileEvent));
  return self;
}

void
lks_compile_log_free (LksCompileLog *self)
{
  g_array_unref (self->events);
  g_string_chunk_free (self->strings);
  g_free (self);
}

static const char *
keep (LksCompileLog *self, const char *text)
{
  g_autofree char *valid = text != NULL && text[0] != '\0' ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? g_string_chunk_insert_const (self->strings, valid) : NULL;
}

void
lks_compile_log_add (LksCompileLog *self,
                     LksCompileKind kind,
                     const char *reason,
                     const char *source)
{
  *(LksCompileEvent *) lks_array_grow (self->events) =
      (LksCompileEvent){ kind, keep (self, reason), keep (self, source) };
}
