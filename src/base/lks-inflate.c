/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "base/lks-inflate.h"

#if HAVE_ISAL

#include <isa-l/igzip_lib.h>

struct _LksInflate
{
  struct inflate_state state;
};

LksInflate *
lks_inflate_new (void)
{
  LksInflate *self = g_new (LksInflate, 1);

  isal_inflate_init (&self->state);
  self->state.crc_flag = ISAL_GZIP;
  return self;
}

void
lks_inflate_free (LksInflate *self)
{
  g_free (self);
}

/* Advances @input. After the end of a member, the next call starts another. */
LksInflateResult
lks_inflate_run (LksInflate *self, LksSlice *input, char *output, gsize capacity, gsize *n_written)
{
  struct inflate_state *state = &self->state;
  int status;

  state->next_in = (guint8 *) input->data;
  state->avail_in = input->length;
  state->next_out = (guint8 *) output;
  state->avail_out = capacity;
  status = isal_inflate (state);
  *input = (LksSlice){ (const char *) state->next_in, state->avail_in };
  *n_written = capacity - state->avail_out;

  if (status < 0)
    return LKS_INFLATE_CORRUPT;
  if (state->block_state != ISAL_BLOCK_FINISH)
    return LKS_INFLATE_MORE;

  isal_inflate_reset (state);
  state->crc_flag = ISAL_GZIP;
  return LKS_INFLATE_MEMBER_END;
}

#else

#include <zlib.h>

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

struct _LksInflate
{
  z_stream stream;
};

LksInflate *
lks_inflate_new (void)
{
  LksInflate *self = g_new0 (LksInflate, 1);

  if (inflateInit2 (&self->stream, GZIP_WINDOW_BITS) != Z_OK)
    g_error ("zlib is out of memory");
  return self;
}

void
lks_inflate_free (LksInflate *self)
{
  inflateEnd (&self->stream);
  g_free (self);
}

LksInflateResult
lks_inflate_run (LksInflate *self, LksSlice *input, char *output, gsize capacity, gsize *n_written)
{
  z_stream *stream = &self->stream;
  int status;

  stream->next_in = (Bytef *) input->data;
  stream->avail_in = input->length;
  stream->next_out = (Bytef *) output;
  stream->avail_out = capacity;
  status = inflate (stream, Z_NO_FLUSH);
  *input = (LksSlice){ (const char *) stream->next_in, stream->avail_in };
  *n_written = capacity - stream->avail_out;

  if (status == Z_OK || status == Z_BUF_ERROR)
    return LKS_INFLATE_MORE;
  if (status != Z_STREAM_END)
    return LKS_INFLATE_CORRUPT;

  inflateReset (stream);
  return LKS_INFLATE_MEMBER_END;
}

#endif
