/* SPDX-License-Identifier: MIT */

#include "export/lks-summary-json.h"

#include "base/lks-number.h"

void
lks_json_write_summary (LksJsonWriter *json, const LksSummary *summary)
{
  lks_json_begin (json, "summary", '{');
  lks_json_write_string (json, "verdict", lks_pace_to_string (summary->pace));
  lks_json_begin_inline (json, "step_ns", '{');
  LKS_FOR_EACH_SIDE (side)
    lks_json_write_integer (json, lks_side_to_string (side), summary->medians[side]);
  lks_json_end (json, '}');
  if (summary->low == LKS_UNKNOWN)
    lks_json_write_null (json, "interval_ns");
  else
    {
      lks_json_begin_inline (json, "interval_ns", '[');
      lks_json_write_integer (json, NULL, summary->low);
      lks_json_write_integer (json, NULL, summary->high);
      lks_json_end (json, ']');
    }
  lks_json_begin (json, "caveats", '[');
  LKS_FOR_EACH_POINTER (char, caveat, summary->caveats)
    lks_json_write_string (json, NULL, caveat);
  lks_json_end (json, ']');
  lks_json_begin (json, "findings", '[');
  LKS_FOR_EACH (LksCause, cause, summary->causes)
    {
      lks_json_begin_inline (json, NULL, '{');
      lks_json_write_string (json, "kind", lks_cause_kind_to_string (cause->kind));
      lks_json_write_string (json, "text", cause->text);
      lks_json_write_integer (json, "rank", cause->rank >= 0 ? cause->rank : LKS_UNKNOWN);
      lks_json_write_real (json, "time_ns", round (cause->time));
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
  lks_json_end (json, '}');
}

static void
write_rank_time (LksJsonWriter *json, const char *key, const LksRankTime *time)
{
  const LksShares *shares = &time->shares;
  gboolean is_known = shares->span != LKS_UNKNOWN, knows_work = is_known && time->has_work;

  lks_json_begin (json, key, '{');
  lks_json_write_integer (json, "span_ns", shares->span);
  lks_json_write_integer (json, "compute_ns",
                          knows_work ? shares->parts[LKS_TIME_COMPUTE] : LKS_UNKNOWN);
  lks_json_write_integer (json, "communication_ns", is_known ? shares->communication : LKS_UNKNOWN);
  lks_json_write_integer (json, "exposed_communication_ns",
                          knows_work ? lks_shares_get_exposed (shares) : LKS_UNKNOWN);
  lks_json_write_integer (json, "exposed_wait_ns",
                          knows_work ? shares->parts[LKS_TIME_WAITING] : LKS_UNKNOWN);
  lks_json_write_integer (json, "exposed_transfer_ns",
                          knows_work ? shares->parts[LKS_TIME_TRANSFER] : LKS_UNKNOWN);
  lks_json_write_integer (json, "copies_ns",
                          knows_work ? shares->parts[LKS_TIME_COPIES] : LKS_UNKNOWN);
  lks_json_write_integer (json, "idle_ns", knows_work ? shares->parts[LKS_TIME_IDLE] : LKS_UNKNOWN);
  lks_json_end (json, '}');
}

void
lks_json_write_breakdown (LksJsonWriter *json, const LksQueryReport *report)
{
  lks_json_begin (json, "breakdown", '[');
  for (guint32 i = 0; i < report->diff->ranks->len; i++)
    {
      const LksRankPair *rank = LKS_AT (report->diff->ranks, LksRankPair, i);

      if (!rank->is_selected)
        continue;
      lks_json_begin_inline (json, NULL, '{');
      lks_json_write_integer (json, "rank", rank->number);
      LKS_FOR_EACH_SIDE (side)
        if (rank->sides[side] == LKS_NONE)
          lks_json_write_null (json, lks_side_to_string (side));
        else
          write_rank_time (json, lks_side_to_string (side), &report->breakdown->ranks[side][i]);
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
}

void
lks_json_write_kernels (LksJsonWriter *json, const LksKernelDiff *kernels)
{
  lks_json_begin (json, "kernels", '[');
  LKS_FOR_EACH_POINTER (LksKernelGroup, group, kernels->groups)
    {
      lks_json_begin_inline (json, NULL, '{');
      lks_json_write_string (json, "name", group->name);
      if (kernels->options.grouping == LKS_GROUP_BY_SHAPES)
        lks_json_write_string (json, "shapes", group->shapes);
      LKS_FOR_EACH_SIDE (side)
        {
          if (group->sides[side].count == 0)
            {
              lks_json_write_null (json, lks_side_to_string (side));
              continue;
            }
          lks_json_begin (json, lks_side_to_string (side), '{');
          lks_json_write_integer (json, "count", group->sides[side].count);
          lks_json_write_integer (json, "total_ns", group->sides[side].total);
          lks_json_write_integer (json, "median_ns",
                                  lks_kernel_side_get_median (&group->sides[side]));
          lks_json_end (json, '}');
        }
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
}
