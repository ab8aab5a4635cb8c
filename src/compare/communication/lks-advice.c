/* The thresholds are those of MindStudio Insight's advisor.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/communication/lks-advice.h"

#include "base/lks-number.h"
#include "model/lks-shelf.h"

/* A transfer of fewer bytes is too small to fill its link. */
#define SMALL_WITHIN_HOST 16000000
#define SMALL_BETWEEN_HOSTS 1000000

/* Small transfers are a fault if they are more than this share of all. */
#define MAX_SMALL_SHARE 0.2

/* A slower transfer that runs beside a matrix product is taken to compete with it for memory. */
#define CONTENDED_GBPS 14.4

/* A transfer between hosts that takes longer has waited for a lost packet to time out. */
#define RETRANSMISSION_NS 4e9

static LksVerdict
judge (gboolean holds)
{
  return holds ? LKS_VERDICT_FOUND : LKS_VERDICT_CLEAR;
}

static void
keep (LksAdvice *self, const LksAdviceItem *finding)
{
  LKS_FOR_EACH_SIDE (side)
    self->verdicts[finding->rule][side] =
        MAX (self->verdicts[finding->rule][side], finding->sides[side].verdict);
  if (finding->sides[LKS_BASELINE].verdict == LKS_VERDICT_FOUND ||
      finding->sides[LKS_CANDIDATE].verdict == LKS_VERDICT_FOUND)
    g_array_append_val (self->findings, *finding);
}

static const LksTransfer *
find_transfer (const LksCommDiff *diff,
               const LksCollectivePair *pair,
               LksSide side,
               LksTransport transport)
{
  const LksCollective *op = lks_comm_diff_get_collective (diff, pair, side);

  return op != NULL ? lks_rank_find_transfer (lks_comm_diff_get_rank (diff, pair->rank, side), op,
                                              transport)
                    : NULL;
}

static void
check_packets (LksAdvice *self, const LksCommDiff *diff, LksTransport transport, gint64 small)
{
  LksAdviceItem finding = { .rule = LKS_ADVICE_PACKET_SIZE,
                            .transport = transport,
                            .pair = LKS_NONE };

  LKS_FOR_EACH_SIDE (side)
    {
      LksAdviceEvidence *evidence = &finding.sides[side];

      LKS_FOR_EACH (LksCollectivePair, pair, diff->collectives)
        {
          const LksTransfer *transfer = lks_comm_diff_selects (diff, pair)
                                            ? find_transfer (diff, pair, side, transport)
                                            : NULL;

          if (transfer == NULL || transfer->size <= 0)
            continue;

          evidence->n_transfers++;
          if (transfer->size < small)
            {
              evidence->n_small++;
              evidence->time += transfer->time;
            }
        }
      evidence->bandwidth = NAN;
      if (evidence->n_transfers > 0)
        evidence->verdict = judge (evidence->n_small > MAX_SMALL_SHARE * evidence->n_transfers);
    }
  keep (self, &finding);
}

/* In order of start, each ending where the latest so far does. */
static GArray *
list_matmuls (const LksRank *rank)
{
  GArray *spans = lks_array_new (sizeof (LksSpan));
  g_autoptr (LksRank) opened = NULL;
  gint64 end = LKS_UNKNOWN;

  if (rank == NULL || rank->transfers->len == 0)
    return spans;

  opened = lks_rank_open (rank);
  LKS_FOR_EACH (LksEvent, kernel, opened->device)
    if (strcasestr (kernel->type->name, "matmul") != NULL)
      {
        end = MAX (end, kernel->span.end);
        *(LksSpan *) lks_array_grow (spans) = (LksSpan){ kernel->span.start, end };
      }
  return spans;
}

static gboolean
overlaps_any (GArray *spans, LksSpan span)
{
  guint low = 0, high = spans->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (LKS_AT (spans, LksSpan, middle)->start <= span.end)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && lks_span_overlaps (*LKS_AT (spans, LksSpan, low - 1), span);
}

/* A collective is judged once, at its first rank. */
static LksVerdict
check_retransmission (const LksRun *run, const LksRank *rank, const LksCollective *op, double *time)
{
  const LksMeeting *meeting = LKS_AT (run->meetings, LksMeeting, op->meeting);
  const LksMember *members = LKS_AT (run->members, LksMember, meeting->first_member);

  if (rank->transfers->len == 0)
    return LKS_VERDICT_UNCHECKED;
  if (lks_run_get_collective (run, members[0]) != op)
    return LKS_VERDICT_CLEAR;

  *time = 0;
  for (guint32 i = 0; i < meeting->n_members; i++)
    {
      const LksCollective *part = lks_run_get_collective (run, members[i]);
      const LksTransfer *transfer = lks_rank_find_transfer (lks_run_get_rank (run, members[i].rank),
                                                            part, LKS_TRANSPORT_RDMA);

      if ((double) part->elapse < RETRANSMISSION_NS)
        return LKS_VERDICT_CLEAR;
      *time = fmax (*time, transfer != NULL ? transfer->time : 0);
    }
  return judge (*time > RETRANSMISSION_NS);
}

static LksAdviceEvidence
check_collective (LksAdviceRule rule,
                  const LksCommDiff *diff,
                  const LksCollectivePair *pair,
                  LksSide side,
                  GArray *matmuls)
{
  const LksCollective *op = lks_comm_diff_get_collective (diff, pair, side);
  const LksRank *rank = lks_comm_diff_get_rank (diff, pair->rank, side);
  LksAdviceEvidence evidence = { .time = op != NULL ? lks_to_real (op->elapse) : NAN,
                                 .bandwidth = NAN };

  if (op == NULL)
    evidence.verdict = pair->status != LKS_STATUS_SAME && rank->transfers->len > 0
                           ? LKS_VERDICT_CLEAR
                           : LKS_VERDICT_UNCHECKED;
  else if (rule == LKS_ADVICE_RETRANSMISSION)
    evidence.verdict = check_retransmission (diff->runs[side], rank, op, &evidence.time);
  else if (rule == LKS_ADVICE_BYTE_ALIGNMENT && (op->flags & LKS_COLLECTIVE_TASKS_KNOWN))
    evidence.verdict = judge (op->flags & LKS_COLLECTIVE_MISALIGNED);
  else if (rule == LKS_ADVICE_CONTENTION && rank->device->len > 0 && rank->transfers->len > 0)
    {
      const LksTransfer *transfer = lks_rank_find_transfer (rank, op, LKS_TRANSPORT_SDMA);

      evidence.bandwidth = transfer != NULL && transfer->size > 0
                               ? lks_ratio ((double) transfer->size, transfer->time)
                               : NAN;
      evidence.verdict = judge (evidence.bandwidth < CONTENDED_GBPS &&
                                overlaps_any (matmuls, lks_collective_get_span (op)));
    }
  return evidence;
}

static void
check_rank (LksAdvice *self, const LksCommDiff *diff, LksAdviceRule rule, guint32 index)
{
  const LksRankPair *rank = LKS_AT (diff->ranks, LksRankPair, index);
  GArray *matmuls[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    matmuls[side] = list_matmuls (
        rule == LKS_ADVICE_CONTENTION ? lks_comm_diff_get_rank (diff, index, side) : NULL);

  for (guint32 i = rank->first_collective; i < rank->first_collective + rank->n_collectives; i++)
    {
      LksAdviceItem finding = { .rule = rule, .transport = LKS_N_TRANSPORTS, .pair = i };

      LKS_FOR_EACH_SIDE (side)
        finding.sides[side] =
            check_collective (rule, diff, lks_comm_diff_get_pair (diff, i), side, matmuls[side]);
      keep (self, &finding);
    }

  LKS_FOR_EACH_SIDE (side)
    g_array_unref (matmuls[side]);
}

LksAdvice *
lks_advice_new (const LksCommDiff *diff)
{
  LksAdvice *self = g_new0 (LksAdvice, 1);

  self->findings = lks_array_new (sizeof (LksAdviceItem));
  check_packets (self, diff, LKS_TRANSPORT_SDMA, SMALL_WITHIN_HOST);
  check_packets (self, diff, LKS_TRANSPORT_RDMA, SMALL_BETWEEN_HOSTS);

  for (LksAdviceRule rule = LKS_ADVICE_BYTE_ALIGNMENT; rule < LKS_N_ADVICE_RULES; rule++)
    for (guint32 i = 0; i < diff->ranks->len; i++)
      if (LKS_AT (diff->ranks, LksRankPair, i)->is_selected)
        check_rank (self, diff, rule, i);
  return self;
}

void
lks_advice_free (LksAdvice *self)
{
  g_array_unref (self->findings);
  g_free (self);
}
