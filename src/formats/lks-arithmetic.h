/* How many floating-point operations a matmul, convolution or attention does, by its shapes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-event.h"

typedef enum
{
  LKS_ARITHMETIC_NONE,
  LKS_ARITHMETIC_PRODUCT,
  LKS_ARITHMETIC_BIASED_PRODUCT,
  LKS_ARITHMETIC_UNORDERED_PRODUCT, /* either matrix may be transposed */
  LKS_ARITHMETIC_CONVOLUTION,       /* the only one that needs the shape of its output */
  LKS_ARITHMETIC_TRANSPOSED_CONVOLUTION,
  LKS_ARITHMETIC_CONVOLUTION_BACKWARD,
  LKS_ARITHMETIC_ATTENTION,
  LKS_ARITHMETIC_ATTENTION_BACKWARD,
} LksArithmetic;

LksArithmetic lks_arithmetic_find (const char *name);
double lks_arithmetic_count (LksArithmetic self, const char *shapes, const char *next_shapes);
