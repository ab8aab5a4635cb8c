/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-blocking-launches.h"

/* Shorter work can be over before a launch that does not wait for it returns. */
#define MIN_TELLING_NS 30000

/* It takes so many longer kernels to tell. They block if most are awaited, with this share of their
 * time, and surely do not if this share is not. */
#define MIN_KERNELS 5
#define MIN_SHARE_OF_KERNELS 0.9

/* The clocks of host and device may differ by this long, or by this share of the work. */
#define CLOCK_SLACK_NS 10000
#define SLACK_SHARE 0.25

/* The first kernels of a graph end while the rest are still being handed over. */
static const LksEvent *
get_launch (const LksRank *rank, const LksEvent *work, LksMeanings *meanings)
{
  const LksEvent *launch = work->parent != LKS_NONE ? lks_rank_get_parent (rank, work) : NULL;

  return launch != NULL && launch->type->role == LKS_ROLE_RUNTIME &&
                 !(lks_meanings_get (meanings, launch->type) &
                   (LKS_MEANS_GRAPH_LAUNCH | LKS_MEANS_SYNC))
             ? launch
             : NULL;
}

static gboolean
is_awaited (const LksEvent *work, const LksEvent *launch)
{
  gint64 length = lks_span_get_length (work->span);

  return length <= lks_span_get_length (launch->span) &&
         (double) (work->span.end - launch->span.end) <=
             MAX (CLOCK_SLACK_NS, SLACK_SHARE * (double) length);
}

LksLaunching
lks_find_launching (const LksRank *rank, LksMeanings *meanings)
{
  double all = 0, awaited = 0;
  guint n_telling = 0, n_awaited = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    {
      gint64 length = lks_span_get_length (work->span);
      const LksEvent *launch = work->type->role != LKS_ROLE_COPY && length >= MIN_TELLING_NS
                                   ? get_launch (rank, work, meanings)
                                   : NULL;

      if (launch == NULL)
        continue;
      n_telling++;
      all += (double) length;
      n_awaited += is_awaited (work, launch);
      awaited += is_awaited (work, launch) ? (double) length : 0;
    }
  return n_telling < MIN_KERNELS ? LKS_LAUNCHING_UNKNOWN
         : awaited >= MIN_SHARE_OF_KERNELS * all && 2 * n_awaited > n_telling ? LKS_LAUNCHING_BLOCKS
         : awaited <= (1 - MIN_SHARE_OF_KERNELS) * all                        ? LKS_LAUNCHING_QUEUES
                                                       : LKS_LAUNCHING_UNKNOWN;
}

/* Returns LksBlockingLaunches, one for each such launch. It waits for the work before its own on
 * the stream, and for its own; the time between those is the host's. */
GArray *
lks_list_blocking_launches (const LksRank *rank, LksLaunching launching, LksMeanings *meanings)
{
  GArray *blocking = lks_array_new (sizeof (LksBlockingLaunch));
  g_autofree gint64 *ends = g_new0 (gint64, rank->tracks->len + 1);
  guint32 last = LKS_NONE;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    {
      gboolean is_kernel = work->type->role != LKS_ROLE_COPY;
      const LksEvent *launch = launching == LKS_LAUNCHING_BLOCKS || !is_kernel
                                   ? get_launch (rank, work, meanings)
                                   : NULL;

      if (launch != NULL && work->parent != last && (is_kernel || is_awaited (work, launch)))
        {
          gint64 wait =
              MAX (ends[work->track] - launch->span.start, 0) + lks_span_get_length (work->span);

          last = work->parent;
          if (is_kernel || wait >= MIN_TELLING_NS)
            *(LksBlockingLaunch *) lks_array_grow (blocking) = (LksBlockingLaunch){
              last, { MAX (launch->span.end - wait, launch->span.start), launch->span.end }
            };
        }
      ends[work->track] = MAX (ends[work->track], work->span.end);
    }
  return blocking;
}
