/* SPDX-License-Identifier: MIT */

#include "base/lks-scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define MAX_DEPTH 16

/* A character may stand outside a string if the entries for its two halves share a bit: spacing,
 * punctuation, and what numbers are made of. */
static const guint8 by_high_half[16] = { 1, 0, 2, 4, 16, 8, 16, 8 };
static const guint8 by_low_half[16] = { 6, 4, 6, 4, 4, 20, 4, 4, 4, 5, 5, 10, 2, 11, 2, 0 };

/* Returns the new depth; -1 to give up. An object that follows no key may be the next event, after
 * one that lost its closing brace. */
static inline int
pass_bracket (const char *start, const char *p, int depth)
{
  if (*p == '}' || *p == ']')
    return depth - 1;
  if (depth == MAX_DEPTH || (*p == '{' && (p - start < 2 || p[p[-1] == ' ' ? -2 : -1] != ':')))
    return -1;
  return depth + 1;
}

const char *
lks_scan_to_close_portably (const char *text)
{
  int depth = 1;

  for (const char *p = text; depth > 0; p++)
    {
      guchar c = *p;

      if ((by_high_half[c >> 4] & by_low_half[c & 15]) == 0)
        return NULL;
      if (c == '"')
        {
          while ((c = *++p) != '"')
            if (c < ' ' || c == '\\')
              return NULL;
        }
      else if (((c | 0x20) == '{' || (c | 0x20) == '}') &&
               (depth = pass_bracket (text, p, depth)) == 0)
        return p;
    }
  return NULL;
}

#if defined(__x86_64__)

#define AVX2 __attribute__ ((target ("avx2,pclmul,bmi")))

/* A bit for each byte. */
typedef struct
{
  guint64 quotes;
  guint64 brackets;
  guint64 unfit_inside;
  guint64 unfit_outside;
} Block;

static inline AVX2 guint64
find_equal (__m256i bytes, char c)
{
  return (guint32) _mm256_movemask_epi8 (_mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 (c)));
}

static inline AVX2 __m256i
look_up (const guint8 table[16], __m256i halves)
{
  return _mm256_shuffle_epi8 (_mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const void *) table)),
                              _mm256_and_si256 (halves, _mm256_set1_epi8 (15)));
}

static inline AVX2 void
classify (Block *block, const char *p, int shift)
{
  __m256i bytes = _mm256_loadu_si256 ((const void *) (p + shift)),
          folded = _mm256_or_si256 (bytes, _mm256_set1_epi8 (0x20));

  block->quotes |= find_equal (bytes, '"') << shift;
  block->brackets |= (find_equal (folded, '{') | find_equal (folded, '}')) << shift;
  block->unfit_inside |= (find_equal (bytes, '\\') |
                          find_equal (_mm256_subs_epu8 (bytes, _mm256_set1_epi8 (' ' - 1)), 0))
                         << shift;
  block->unfit_outside |=
      find_equal (_mm256_and_si256 (look_up (by_low_half, bytes),
                                    look_up (by_high_half, _mm256_srli_epi16 (bytes, 4))),
                  0)
      << shift;
}

static AVX2 const char *
scan_with_avx2 (const char *text)
{
  guint64 inside = 0;
  int depth = 1;

  for (const char *p = text;; p += 64)
    {
      Block block = { 0 };
      guint64 unfit;

      classify (&block, p, 0);
      classify (&block, p, 32);

      /* Multiplying by all ones without carries sets each bit to the parity of those below it. */
      inside = (guint64) _mm_cvtsi128_si64 (_mm_clmulepi64_si128 (
                   _mm_cvtsi64_si128 ((gint64) block.quotes), _mm_set1_epi8 (-1), 0)) ^
               -(inside >> 63);
      unfit = (block.unfit_inside & inside) | (block.unfit_outside & ~inside);
      for (guint64 brackets = block.brackets & ~inside & ((unfit & -unfit) - 1); brackets != 0;
           brackets &= brackets - 1)
        {
          depth = pass_bracket (text, p + __builtin_ctzll (brackets), depth);
          if (depth <= 0)
            return depth == 0 ? p + __builtin_ctzll (brackets) : NULL;
        }
      if (unfit != 0)
        return NULL;
    }
}

#endif

const char *
lks_scan_to_close (const char *text)
{
#if defined(__x86_64__)
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("pclmul") &&
      __builtin_cpu_supports ("bmi"))
    return scan_with_avx2 (text);
#endif
  return lks_scan_to_close_portably (text);
}
