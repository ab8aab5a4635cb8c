/* Myers' algorithm in linear space: search from both ends, split where the searches meet.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-align.h"

/* Past this many edits in one stretch, split at the furthest point reached. The result is then
 * valid but perhaps not the longest, and unrelated inputs cost linear time, not quadratic. */
#define MAX_EDITS 1024

typedef struct
{
  gint64 a, a_end;
  gint64 b, b_end;
} Window;

typedef struct
{
  gint64 x, y;
} Point;

/* One direction of the search: how far along a each diagonal has come, or -1. */
typedef struct
{
  const guint64 *a, *b;
  gint64 direction;
  gint64 *reach;
} Front;

static gint64
advance (Front *front, gint64 edits, gint64 diagonal, gint64 n, gint64 m)
{
  gint64 down = diagonal < edits ? front->reach[diagonal + 1] : -1;
  gint64 right = diagonal > -edits ? front->reach[diagonal - 1] : -1;
  gint64 x = edits == 0 ? 0 : -1;

  if (down >= 0 && down - diagonal <= m)
    x = down;
  if (right >= 0 && right < n)
    x = MAX (x, right + 1);

  while (x >= 0 && x < n && x - diagonal < m &&
         front->a[x * front->direction] == front->b[(x - diagonal) * front->direction])
    x++;

  front->reach[diagonal] = x;
  return x;
}

static Point
find_split (const guint64 *a, gint64 n, const guint64 *b, gint64 m)
{
  gint64 storage[2][2 * MAX_EDITS + 1];
  Front forward = { a, b, 1, storage[0] + MAX_EDITS };
  Front backward = { a + n - 1, b + m - 1, -1, storage[1] + MAX_EDITS };
  gint64 delta = n - m;
  Point furthest = { 0, 0 };

  for (gint64 edits = 0; edits <= MAX_EDITS; edits++)
    {
      for (gint64 k = -edits; k <= edits; k += 2)
        {
          gint64 x = advance (&forward, edits, k, n, m);

          if (x < 0)
            continue;
          if (delta % 2 != 0 && ABS (delta - k) < edits && backward.reach[delta - k] >= n - x)
            return (Point){ x, x - k };
          if (2 * x - k > furthest.x + furthest.y)
            furthest = (Point){ x, x - k };
        }
      for (gint64 k = -edits; k <= edits; k += 2)
        {
          gint64 x = advance (&backward, edits, k, n, m);

          if (x >= 0 && delta % 2 == 0 && ABS (delta - k) <= edits &&
              forward.reach[delta - k] >= n - x)
            return (Point){ n - x, m - (x - k) };
        }
    }
  return furthest;
}

static void
align_window (const guint64 *a, const guint64 *b, Window w, guint32 *partners)
{
  for (;;)
    {
      Point split;

      while (w.a < w.a_end && w.b < w.b_end && a[w.a] == b[w.b])
        partners[w.a++] = w.b++;
      while (w.a < w.a_end && w.b < w.b_end && a[w.a_end - 1] == b[w.b_end - 1])
        partners[--w.a_end] = --w.b_end;
      if (w.a == w.a_end || w.b == w.b_end)
        return;

      split = find_split (a + w.a, w.a_end - w.a, b + w.b, w.b_end - w.b);
      align_window (a, b, (Window){ w.a, w.a + split.x, w.b, w.b + split.y }, partners);
      w.a += split.x;
      w.b += split.y;
    }
}

/* Aligns what lies between the pairs that @partners already holds. Called with ever coarser
 * hashes, it pairs the exact matches first and the approximate ones around them. */
void
lks_align_gaps (const guint64 *a,
                guint32 a_length,
                const guint64 *b,
                guint32 b_length,
                guint32 *partners)
{
  Window gap = { 0 };

  for (gint64 i = 0; i <= a_length; i++)
    {
      if (i < a_length && partners[i] == LKS_NONE)
        continue;

      gap.a_end = i;
      gap.b_end = i < a_length ? partners[i] : b_length;
      align_window (a, b, gap, partners);
      gap.a = i + 1;
      gap.b = gap.b_end + 1;
    }
}

/* Returns, for each element of @a, the index of its partner in @b or LKS_NONE. */
guint32 *
lks_align (const guint64 *a, guint32 a_length, const guint64 *b, guint32 b_length)
{
  guint32 *partners = lks_indexes_new (a_length);

  lks_align_gaps (a, a_length, b, b_length, partners);
  return partners;
}
