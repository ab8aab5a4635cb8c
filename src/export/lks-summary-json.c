/* SPDX-License-Identifier: MIT */

#include "export/lks-summary-json.h"

#include "base/lks-number.h"
#include "export/lks-finding-phrases.h"
#include "export/lks-verdict-phrases.h"

static void
write_texts (LksJsonWriter *json, const char *key, GPtrArray *texts)
{
  lks_json_begin (json, key, '[');
  LKS_FOR_EACH_POINTER (char, text, texts)
    lks_json_write_string (json, NULL, text);
  lks_json_end (json, ']');
  g_ptr_array_unref (texts);
}

static void
write_kinds (LksJsonWriter *json, const LksSteps *steps)
{
  g_autoptr (GPtrArray) kinds = lks_steps_list_kinds (steps);

  lks_json_begin (json, "kinds", '[');
  LKS_FOR_EACH_POINTER (char, kind, kinds)
    {
      lks_json_begin (json, NULL, '{');
      lks_json_write_string (json, "name", kind);
      lks_json_write_integer (json, "steps", lks_steps_count (steps, LKS_STEP_STEADY, kind));
      lks_json_write_real (json, "mean_step_ns",
                           round (lks_steps_get_mean (steps, LKS_STEP_STEADY, kind)));
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
}

static void
write_steps (LksJsonWriter *json, const char *key, const LksSteps *steps)
{
  if (steps == NULL)
    {
      lks_json_write_null (json, key);
      return;
    }
  lks_json_begin_inline (json, key, '{');
  lks_json_write_string (json, "source", lks_step_source_to_string (steps->cut->source));
  lks_json_write_string (json, "marker", steps->cut->marker);
  lks_json_write_integer (json, "runs", steps->run->n_repeats);
  lks_json_write_integer (json, "warmup", lks_steps_count (steps, LKS_STEP_WARMUP, NULL));
  lks_json_write_integer (json, "partial", lks_steps_count (steps, LKS_STEP_PARTIAL, NULL));
  lks_json_write_integer (json, "strays", lks_steps_count (steps, LKS_STEP_STRAY, NULL));
  lks_json_begin (json, "times_ns", '[');
  for (int is_steady = FALSE; is_steady <= TRUE; is_steady++)
    LKS_FOR_EACH (LksStepTime, step, steps->times)
      if (step->state == (is_steady ? LKS_STEP_STEADY : LKS_STEP_WARMUP))
        lks_json_write_real (json, NULL, round (step->length));
  lks_json_end (json, ']');
  write_kinds (json, steps);
  lks_json_end (json, '}');
}

static void
write_finding (LksJsonWriter *json, const LksResults *results, const LksFinding *finding)
{
  const LksTimeDiff *time = results->report->time;
  g_autofree char *text = lks_phrase_finding (results, finding);
  int rank = finding->kind == LKS_FINDING_DIVERGENCE
                 ? ((const LksSource *) results->divergence->sources->pdata[0])->rank
                 : lks_finding_get_rank (finding);

  if (finding->kind == LKS_FINDING_MEMORY)
    rank = ((const LksMemoryFinding *) results->report->memory->findings->pdata[finding->memory])
               ->pair->rank;
  lks_json_begin_inline (json, NULL, '{');
  lks_json_write_string (json, "kind", lks_finding_kind_to_string (finding->kind));
  lks_json_write_string (json, "text", text);
  lks_json_write_integer (json, "rank", rank >= 0 ? rank : LKS_UNKNOWN);
  lks_json_write_real (json, "time_ns", finding->time);
  lks_json_begin (json, "mechanisms", '[');
  for (int i = 0; i < LKS_MAX_MECHANISMS && finding->mechanisms[i] != LKS_BY_NOTHING; i++)
    lks_json_write_string (json, NULL, lks_mechanism_to_string (finding->mechanisms[i]));
  lks_json_end (json, ']');
  write_texts (json, "path", lks_call_pairs_list_path (time->calls, finding->call));
  lks_json_write_string (json, "source", lks_finding_get_source (finding, time));
  lks_json_write_string (json, "remedy", lks_phrase_remedy (finding, time));
  lks_json_begin (json, "ranks", '[');
  for (guint i = 0; finding->ranks != NULL && i < finding->ranks->len; i++)
    lks_json_write_integer (json, NULL, *LKS_AT (finding->ranks, int, i));
  lks_json_end (json, ']');
  lks_json_end (json, '}');
}

void
lks_json_write_summary (LksJsonWriter *json, const LksResults *results)
{
  const LksTimeDiff *time = results->report->time;
  double change = lks_time_diff_get_change (time);

  lks_json_begin (json, "summary", '{');
  lks_json_write_string (json, "verdict", lks_pace_to_string (time->pace));
  lks_json_write_boolean (json, "conclusive", time->is_conclusive);
  lks_json_begin_inline (json, "mean_step_ns", '{');
  LKS_FOR_EACH_SIDE (side)
    lks_json_write_real (json, lks_side_to_string (side), round (time->means[side]));
  lks_json_end (json, '}');
  lks_json_begin_inline (json, "step_ns", '{');
  LKS_FOR_EACH_SIDE (side)
    lks_json_write_integer (json, lks_side_to_string (side),
                            time->steps[side] != NULL ? lks_steps_get_median (time->steps[side])
                                                      : LKS_UNKNOWN);
  lks_json_end (json, '}');
  if (isnan (time->margin))
    lks_json_write_null (json, "interval_ns");
  else
    {
      lks_json_begin_inline (json, "interval_ns", '[');
      lks_json_write_real (json, NULL, round (change - time->margin));
      lks_json_write_real (json, NULL, round (change + time->margin));
      lks_json_end (json, ']');
    }
  lks_json_begin (json, "steps", '{');
  LKS_FOR_EACH_SIDE (side)
    write_steps (json, lks_side_to_string (side), time->steps[side]);
  lks_json_end (json, '}');
  write_texts (json, "caveats", lks_phrase_caveats (results));
  lks_json_begin (json, "findings", '[');
  LKS_FOR_EACH (LksFinding, finding, results->summary->findings)
    write_finding (json, results, finding);
  lks_json_end (json, ']');
  lks_json_write_real (json, "other_ns", results->summary->other);
  lks_json_end (json, '}');
}

/* The sums are rounded, and not the leaves, so that those add up to the nanosecond. */
void
lks_json_write_ledger (LksJsonWriter *json, const LksAccount *account)
{
  g_autoptr (GArray) leaves = lks_account_list_leaves (account);
  double sums[LKS_N_SIDES] = { 0 };

  lks_json_begin (json, "ledger", '[');
  LKS_FOR_EACH (guint32, leaf, leaves)
    {
      lks_json_begin_inline (json, NULL, '{');
      write_texts (json, "path", lks_account_list_path (account, *leaf));
      LKS_FOR_EACH_SIDE (side)
        {
          double before = round (sums[side]);

          sums[side] += lks_account_get (account, *leaf)->times[side];
          lks_json_write_real (json, lks_side_to_string (side), round (sums[side]) - before);
        }
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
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
          write_rank_time (json, lks_side_to_string (side),
                           lks_query_report_get_totals (report, i, side));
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
      if (kernels->grouping == LKS_GROUP_BY_SHAPES)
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
                                  lks_kernel_sum_get_median (&group->sides[side]));
          lks_json_write_real (json, "step_count", lks_round (group->sides[side].step_count, 4));
          lks_json_write_real (
              json, "step_ns",
              group->sides[side].total != LKS_UNKNOWN ? round (group->sides[side].step_time) : NAN);
          lks_json_write_real (json, "gflops",
                               lks_round (lks_kernel_sum_get_gflops (&group->sides[side]), 4));
          lks_json_end (json, '}');
        }
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
}
