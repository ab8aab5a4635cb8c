/* Leaves out traces that would pass for ranks and are none: those of a compiler or a server's front
 * end, and second copies of a trace that states no rank.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "model/lks-shelf.h"

#include <glib/gi18n.h>

/* How clearly a trace is of a rank of the job. */
typedef enum
{
  SIGN_NONE,
  SIGN_OPERATORS,
  SIGN_CLEAR, /* a rank, steps, launches, kernels or collectives */
} Sign;

static Sign
find_sign (const LksFragment *fragment)
{
  Sign sign = SIGN_NONE;

  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    {
      g_autoptr (LksRank) rank = NULL;

      if (fragment->detail != LKS_DETAIL_TRACE || fragment->rank_folder != NULL ||
          capture->rank.device->len + capture->rank.collectives->len > 0 ||
          lks_assemble_guess_stated_rank (fragment, capture) != LKS_NO_RANK)
        return SIGN_CLEAR;
      rank = lks_rank_open (&capture->rank);
      LKS_FOR_EACH (LksEvent, call, rank->host)
        {
          if (call->type->role == LKS_ROLE_MARK || call->type->role == LKS_ROLE_RUNTIME)
            return SIGN_CLEAR;
          if (sign == SIGN_NONE && call->type->role == LKS_ROLE_OPERATOR &&
              strstr (call->type->name, "::") != NULL)
            sign = SIGN_OPERATORS;
        }
    }
  return sign;
}

/* Of its folder, its threads, and the time and number of its events; 0 unless it is a trace that
 * states no rank, and has host events. No two processes agree in all that. */
static guint64
hash_unranked (const LksFragment *fragment)
{
  const LksCapture *capture = fragment->captures->pdata[0];
  g_autofree char *folder = g_path_get_dirname (fragment->file);
  guint64 hash = lks_hash_text (folder);
  LksSpan extent;

  if (fragment->detail != LKS_DETAIL_TRACE || fragment->rank_folder != NULL ||
      capture->rank.host->len == 0 ||
      lks_assemble_guess_stated_rank (fragment, capture) != LKS_NO_RANK)
    return 0;
  extent = lks_rank_measure (&capture->rank);
  hash = lks_hash_mix (lks_hash_mix (hash, extent.start), extent.end) +
         lks_rank_count_work (&capture->rank);
  LKS_FOR_EACH (LksTrack, track, capture->rank.tracks)
    hash += lks_hash_mix (track->process, track->number);
  return hash;
}

static void
leave_out (LksFragment *fragment)
{
  g_ptr_array_set_size (fragment->captures, 0);
  g_ptr_array_set_size (fragment->memory, 0);
  g_ptr_array_set_size (fragment->settings, 0);
  for (int i = 0; i < LKS_N_TRAITS; i++)
    g_ptr_array_set_size (fragment->traits[i], 0);
}

void
lks_assemble_strays (GPtrArray *fragments)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  Sign best = SIGN_NONE;
  guint n_traces = 0;

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    n_traces += fragment->captures->len > 0;
  if (n_traces < 2)
    return;
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    best = MAX (best, find_sign (fragment));
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      guint64 hash;

      if (fragment->captures->len == 0)
        continue;
      hash = hash_unranked (fragment);
      if (find_sign (fragment) < best)
        {
          lks_problems_add (
              fragment->problems, LKS_SEVERITY_WARNING, fragment->file, 0,
              _ ("Left out, since it is no rank: it states none, and has no steps, launches or kernels"));
          leave_out (fragment);
        }
      else if (hash != 0 && !g_hash_table_add (seen, g_memdup2 (&hash, sizeof hash)))
        leave_out (fragment);
    }
}
