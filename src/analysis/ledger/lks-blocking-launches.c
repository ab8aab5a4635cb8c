/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-blocking-launches.h"

/* Shorter work can be over before a launch that does not wait for it returns. */
#define MIN_TELLING_NS 30000

/* Kernels block if so many of the longer ones, and this share of them, end within their launch. */
#define MIN_KERNELS 5
#define MIN_SHARE_OF_KERNELS 0.9

/* The clocks of host and device agree only so closely. */
#define CLOCK_SLACK_NS 10000

static const LksEvent *
get_launch (const LksRank *rank, const LksEvent *work)
{
  const LksEvent *launch = work->parent != LKS_NONE ? lks_rank_get_parent (rank, work) : NULL;

  return launch != NULL && launch->type->role == LKS_ROLE_RUNTIME ? launch : NULL;
}

static gboolean
is_awaited (const LksEvent *work, const LksEvent *launch)
{
  return work->span.end <= launch->span.end + CLOCK_SLACK_NS &&
         lks_span_get_length (work->span) <= lks_span_get_length (launch->span);
}

static gboolean
do_kernels_block (const LksRank *rank)
{
  guint n_telling = 0, n_awaited = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->type->role != LKS_ROLE_COPY && lks_span_get_length (work->span) >= MIN_TELLING_NS &&
        get_launch (rank, work) != NULL)
      {
        n_telling++;
        n_awaited += is_awaited (work, get_launch (rank, work));
      }
  return n_awaited >= MIN_KERNELS && n_awaited >= MIN_SHARE_OF_KERNELS * n_telling;
}

/* Returns LksBlockingLaunches, one for each such launch. It waits for the work before its own on
 * the stream, and for its own; the time between those is the host's. */
GArray *
lks_list_blocking_launches (const LksRank *rank)
{
  GArray *blocking = lks_array_new (sizeof (LksBlockingLaunch));
  g_autofree gint64 *ends = g_new0 (gint64, rank->tracks->len + 1);
  gboolean kernels_block = do_kernels_block (rank);
  guint32 last = LKS_NONE;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    {
      gboolean is_kernel = work->type->role != LKS_ROLE_COPY;
      const LksEvent *launch = kernels_block || !is_kernel ? get_launch (rank, work) : NULL;

      if (launch != NULL && work->parent != last && is_awaited (work, launch))
        {
          gint64 wait =
              MAX (ends[work->track] - launch->span.start, 0) + lks_span_get_length (work->span);

          last = work->parent;
          if (is_kernel || wait >= MIN_TELLING_NS)
            *(LksBlockingLaunch *) lks_array_grow (blocking) =
                (LksBlockingLaunch){ last,
                                     { MAX (launch->span.end - wait, launch->span.start),
                                       launch->span.end },
                                     is_kernel };
        }
      ends[work->track] = MAX (ends[work->track], work->span.end);
    }
  return blocking;
}
