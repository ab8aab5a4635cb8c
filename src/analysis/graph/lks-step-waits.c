/* SPDX-License-Identifier: MIT */

#include "analysis/graph/lks-step-waits.h"

static int
compare_launches (gconstpointer a, gconstpointer b)
{
  const LksStepLaunch *x = a, *y = b;

  return x->stream != y->stream ? LKS_COMPARE (x->stream, y->stream)
                                : LKS_COMPARE (x->issued, y->issued);
}

/* The first launch on @stream from @time on or, with an @offset of -1, the last before it. */
static guint32
find_item (GArray *launches, gint64 stream, gint64 time, int offset)
{
  guint low = 0, high = launches->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_launches (LKS_AT (launches, LksStepLaunch, middle),
                            &(LksStepLaunch){ stream, time, 0 }) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  low += offset;
  return low < launches->len && LKS_AT (launches, LksStepLaunch, low)->stream == stream
             ? LKS_AT (launches, LksStepLaunch, low)->item
             : LKS_NONE;
}

/* Returns LksStepWaits. @launches are the LksStepLaunches of one step, and get sorted. */
GArray *
lks_step_waits_find (const LksRank *rank, GArray *launches)
{
  GArray *found = lks_array_new (sizeof (LksStepWait));

  lks_array_sort (launches, compare_launches);
  LKS_FOR_EACH (LksStreamWait, wait, rank->waits)
    {
      LksStepWait items = { find_item (launches, wait->awaited_stream, wait->recorded, -1),
                            find_item (launches, wait->stream, wait->issued, 0) };

      if (wait->issued != LKS_UNKNOWN && wait->stream != wait->awaited_stream &&
          items.awaited != LKS_NONE && items.waiting != LKS_NONE && items.awaited != items.waiting)
        g_array_append_val (found, items);
    }
  return found;
}
