/* SPDX-License-Identifier: MIT */

#include "analysis/steps/lks-background.h"

/* With more of the device's time than this, such streams are the job itself. */
#define MAX_SHARE 0.25

typedef struct
{
  double busy;      /* of a stream */
  gboolean is_main; /* a thread that begins steps or fills the busiest stream; or its streams */
} Track;

static void
find_main_tracks (const LksRank *rank, Track *tracks, guint32 busiest)
{
  LKS_FOR_EACH (LksEvent, call, rank->host)
    if (call->step < rank->steps->len &&
        call->span.start == LKS_AT (rank->steps, LksSpan, call->step)->start)
      tracks[call->track].is_main = TRUE;
  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->track == busiest && work->parent != LKS_NONE)
      tracks[lks_rank_get_parent (rank, work)->track].is_main = TRUE;
  LKS_FOR_EACH (LksEvent, work, rank->device)
    tracks[work->track].is_main |= work->parent == LKS_NONE ||
                                   work->type->role == LKS_ROLE_COLLECTIVE ||
                                   tracks[lks_rank_get_parent (rank, work)->track].is_main;
}

/* A flag for each track of the opened @rank, or NULL if there are no such streams. */
guint8 *
lks_find_background_streams (const LksRank *rank)
{
  g_autofree Track *tracks = g_new0 (Track, rank->tracks->len + 1);
  g_autofree guint8 *is_background = g_malloc0 (rank->tracks->len + 1);
  guint32 busiest = 0;
  double all = 0, background = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    tracks[work->track].busy += (double) MAX (lks_span_get_length (work->span), 0);
  for (guint32 i = 0; i < rank->tracks->len; i++)
    {
      all += tracks[i].busy;
      busiest = tracks[i].busy > tracks[busiest].busy ? i : busiest;
    }
  if (tracks[busiest].busy == all)
    return NULL;
  find_main_tracks (rank, tracks, busiest);
  for (guint32 i = 0; i < rank->tracks->len; i++)
    {
      is_background[i] = !tracks[i].is_main;
      background += tracks[i].is_main ? 0 : tracks[i].busy;
    }
  return background > 0 && background <= MAX_SHARE * all ? g_steal_pointer (&is_background) : NULL;
}
