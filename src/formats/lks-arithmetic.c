/* SPDX-License-Identifier: MIT */

#include "formats/lks-arithmetic.h"

#define MAX_INPUTS 4
#define MAX_DIMENSIONS 6

/* The backward pass of fused attention has five products for the forward pass's two. */
#define ATTENTION_BACKWARD_FACTOR 2.5

/* An input with this few channels is an image, which needs no gradient. */
#define MAX_IMAGE_CHANNELS 3

typedef struct
{
  double sizes[MAX_DIMENSIONS];
  int n;
} Shape;

/* The first rule that matches decides. */
static const struct
{
  LksArithmetic arithmetic;
  const char *pattern;
} rules[] = {
  { LKS_ARITHMETIC_PRODUCT, "aten::mm" },
  { LKS_ARITHMETIC_PRODUCT, "aten::bmm" },
  { LKS_ARITHMETIC_PRODUCT, "aten::_scaled_mm" },
  { LKS_ARITHMETIC_BIASED_PRODUCT, "aten::addmm" },
  { LKS_ARITHMETIC_BIASED_PRODUCT, "aten::addmm_" },
  { LKS_ARITHMETIC_BIASED_PRODUCT, "aten::_addmm_activation" },
  { LKS_ARITHMETIC_BIASED_PRODUCT, "aten::baddbmm" },
  { LKS_ARITHMETIC_UNORDERED_PRODUCT, "MatMul*" },
  { LKS_ARITHMETIC_UNORDERED_PRODUCT, "aclnn*_MatMulV?" },
  { LKS_ARITHMETIC_CONVOLUTION, "aten::convolution" },
  { LKS_ARITHMETIC_TRANSPOSED_CONVOLUTION, "aten::conv_transpose?d" },
  { LKS_ARITHMETIC_CONVOLUTION_BACKWARD, "aten::convolution_backward" },
  { LKS_ARITHMETIC_NONE, "aten::_scaled_dot_product_attention_math*" },
  { LKS_ARITHMETIC_ATTENTION_BACKWARD, "aten::_scaled_dot_product_*_backward" },
  { LKS_ARITHMETIC_ATTENTION, "aten::_scaled_dot_product_*" },
};

LksArithmetic
lks_arithmetic_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (name[0] == rules[i].pattern[0] && g_pattern_match_simple (rules[i].pattern, name))
      return rules[i].arithmetic;
  return LKS_ARITHMETIC_NONE;
}

/* PyTorch writes "[[2,3],[3,4]]" and Ascend "2,3;3,4". */
static void
parse_shapes (const char *text, Shape shapes[MAX_INPUTS])
{
  memset (shapes, 0, MAX_INPUTS * sizeof *shapes);
  for (Shape *shape = shapes; text != NULL && *text != '\0' && shape < shapes + MAX_INPUTS;)
    if (g_ascii_isdigit (*text) && shape->n < MAX_DIMENSIONS)
      {
        char *end;

        shape->sizes[shape->n++] = (double) g_ascii_strtoull (text, &end, 10);
        text = end;
      }
    else if (g_ascii_isdigit (*text) || *text == '-')
      {
        shape->n = 0;
        return;
      }
    else
      {
        shape += *text == ']' || *text == ';';
        text++;
      }
}

static double
multiply (const Shape *shape, int first)
{
  double product = 1;

  for (int i = first; i < shape->n; i++)
    product *= shape->sizes[i];
  return product;
}

static double
count_product (const Shape *a, const Shape *b)
{
  return a->n >= 2 && a->n == b->n && a->sizes[a->n - 1] == b->sizes[b->n - 2]
             ? 2 * multiply (a, 0) * b->sizes[b->n - 1]
             : 0;
}

/* 0 unless every way in which the matrices fit gives the same answer. */
static double
count_unordered_product (const Shape *a, const Shape *b)
{
  double count = 0;

  for (int i = 0; i < 2 && a->n == 2 && b->n == 2; i++)
    if (b->sizes[i] == a->sizes[0] || b->sizes[i] == a->sizes[1])
      {
        if (count != 0 && b->sizes[0] != b->sizes[1])
          return 0;
        count = 2 * multiply (a, 0) * b->sizes[1 - i];
      }
  return count;
}

static double
count_convolution (const Shape *input, const Shape *weight, const Shape *output)
{
  gboolean fits = weight->n >= 3 && input->n == weight->n && output->n == weight->n &&
                  output->sizes[0] == input->sizes[0] && output->sizes[1] == weight->sizes[0];

  return fits ? 2 * multiply (output, 0) * multiply (weight, 1) : 0;
}

/* Of a query, a key and a value, each by batch, head, position and feature. */
static double
count_attention (const Shape *in)
{
  return in[0].n == 4 && in[1].n == 4 && in[2].n == 4
             ? 2 * in[0].sizes[0] * in[0].sizes[1] * in[0].sizes[2] * in[1].sizes[2] *
                   (in[0].sizes[3] + in[2].sizes[3])
             : 0;
}

/* A multiplication and an addition count as two. 0 if the shapes do not say. A convolution's stride
 * is not kept, so its output is taken to be the first input of the next operator, if that fits. */
double
lks_arithmetic_count (LksArithmetic self, const char *shapes, const char *next_shapes)
{
  Shape in[MAX_INPUTS], next[MAX_INPUTS];

  parse_shapes (shapes, in);
  parse_shapes (next_shapes, next);
  switch (self)
    {
    case LKS_ARITHMETIC_PRODUCT:
      return count_product (&in[0], &in[1]);
    case LKS_ARITHMETIC_BIASED_PRODUCT:
      return count_product (&in[1], &in[2]);
    case LKS_ARITHMETIC_UNORDERED_PRODUCT:
      return count_unordered_product (&in[0], &in[1]);
    case LKS_ARITHMETIC_CONVOLUTION:
      return count_convolution (&in[0], &in[1], &next[0]);
    case LKS_ARITHMETIC_TRANSPOSED_CONVOLUTION:
      return count_convolution (&in[0], &in[1], &in[0]);
    case LKS_ARITHMETIC_CONVOLUTION_BACKWARD:
      return count_convolution (&in[1], &in[2], &in[0]) *
             (in[1].sizes[1] > MAX_IMAGE_CHANNELS ? 2 : 1);
    case LKS_ARITHMETIC_ATTENTION:
      return count_attention (&in[0]);
    case LKS_ARITHMETIC_ATTENTION_BACKWARD:
      return ATTENTION_BACKWARD_FACTOR * count_attention (&in[1]);
    default:
      return 0;
    }
}
