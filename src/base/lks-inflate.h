/* Gzip decompression by ISA-L or, where that is absent, zlib.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct _LksInflate LksInflate;

typedef enum
{
  LKS_INFLATE_MORE,
  LKS_INFLATE_MEMBER_END,
  LKS_INFLATE_CORRUPT,
} LksInflateResult;

LksInflate *lks_inflate_new (void);
void lks_inflate_free (LksInflate *self);
LksInflateResult
lks_inflate_run (LksInflate *self, LksSlice *input, char *output, gsize capacity, gsize *n_written);
