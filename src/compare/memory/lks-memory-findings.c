/* SPDX-License-Identifier: MIT */

#include "compare/memory/lks-memory-findings.h"

#include "base/lks-number.h"

/* A list of losses grows by a block of 512 bytes a step, and harms no one. */
#define LEAST_GROWTH 16384

/* Reserved memory is worth a word if this share of it, and this much, is never allocated. */
#define UNUSED_SHARE 0.25
#define LEAST_UNUSED ((gint64) 512 * 1048576)

/* What both sides do is a difference only if the candidate does it this many times as much. */
#define WORSE_FACTOR 1.25

/* An owner is named if it has this share of a change, and a place if it has that. */
#define OWNER_SHARE 0.1
#define PLACE_SHARE 0.5

/* A place with so many times the change has only taken over the memory of another. */
#define MAX_PLACE_SHARE 4

/* A module that has this share is named in place of its part that has less. */
#define MODULE_SHARE 0.8

const char *
lks_memory_finding_kind_to_string (LksMemoryFindingKind kind)
{
  static const char *const names[LKS_N_MEMORY_FINDINGS] = { "out-of-memory",  "growth",
                                                            "peak-grew",      "peak-shrank",
                                                            "growth-stopped", "reserved" };

  return names[kind];
}

static LksMemoryFinding *
add_finding (LksMemoryPair *pair, LksMemoryFindingKind kind, LksSide side, gint64 bytes)
{
  LksMemoryFinding *finding = lks_array_grow (pair->findings);

  *finding = (LksMemoryFinding){ kind, pair, side, bytes, .time = pair->sides[side]->peak.time };
  return finding;
}

static LksBlame
blame (const LksOwner *owner, guint n_steps)
{
  return (LksBlame){ lks_owner_get_frame (owner), (gint64) lks_owner_get_change (owner) / n_steps };
}

static void
blame_owners (LksMemoryFinding *finding, const LksOwner *root, guint n_steps)
{
  guint n_blamed = 0;

  LKS_FOR_EACH_POINTER (LksOwner, owner, root->children)
    if (n_blamed < LKS_MAX_BLAMED &&
        lks_owner_get_change (owner) / lks_owner_get_change (root) >= OWNER_SHARE)
      finding->owners[n_blamed++] = blame (owner, n_steps);
}

/* Follows the calls down for as long as one of them holds most of the change. A module says more
 * than its own forward function. */
static void
blame_place (LksMemoryFinding *finding, const LksOwner *root, guint n_steps)
{
  double most = MODULE_SHARE * fabs (lks_owner_get_change (root)) / n_steps;
  LksBlame outer = { NULL, 0 };

  for (const LksOwner *place = root, *next; place != NULL; place = next)
    {
      const LksFrame *frame = lks_owner_get_frame (place);

      if (frame != NULL && (frame->role == LKS_FRAME_MODULE ||
                            (frame->role == LKS_FRAME_FUNCTION && frame->caller != NULL &&
                             frame->caller->role != LKS_FRAME_MODULE)))
        {
          outer = finding->place;
          finding->place = blame (place, n_steps);
        }
      next = NULL;
      LKS_FOR_EACH_POINTER (LksOwner, child, place->children)
        if (next == NULL &&
            lks_owner_get_change (child) / lks_owner_get_change (root) > PLACE_SHARE &&
            lks_owner_get_change (child) / lks_owner_get_change (root) <= MAX_PLACE_SHARE)
          next = child;
    }
  if (outer.frame != NULL && outer.frame->role == LKS_FRAME_MODULE &&
      fabs ((double) outer.bytes) >= most && fabs ((double) finding->place.bytes) < most)
    finding->place = outer;
  if (finding->place.frame != NULL && finding->owners[0].frame != NULL &&
      finding->place.frame->name == finding->owners[0].frame->name &&
      finding->place.frame->line == finding->owners[0].frame->line)
    finding->place.frame = NULL;
}

/* For the change from the first of @times to the second, spread over @n_steps. */
static void
explain (LksMemoryFinding *finding,
         const LksOwnerPairing *pairing,
         const gint64 times[LKS_N_SIDES],
         guint n_steps)
{
  g_autoptr (LksOwner) owners = lks_owner_tree_new (pairing, times, LKS_OWNERS_BY_OWNER);
  g_autoptr (LksOwner) calls = lks_owner_tree_new (pairing, times, LKS_OWNERS_BY_CALLS);

  if (!(fabs (lks_owner_get_change (owners)) > 0))
    return;
  blame_owners (finding, owners, n_steps);
  blame_place (finding, calls, n_steps);
}

static void
look_for_shortage (LksMemoryPair *pair, LksSide side)
{
  const LksMemory *memory = pair->pairing.sides[side];
  const LksShortage *first;
  LksMemoryFinding *finding;

  if (memory == NULL || memory->shortages->len == 0)
    return;
  first = LKS_AT (memory->shortages, LksShortage, 0);
  finding = add_finding (pair, LKS_MEMORY_RAN_OUT, side, first->size);
  finding->time = first->time;
  finding->owners[0] = (LksBlame){ lks_frame_find_owner (first->stack), first->size };
}

/* 0 unless it is worth a finding. */
static gint64
get_growth (const LksMemoryUse *use)
{
  return use != NULL && use->grows_steadily && use->growth >= LEAST_GROWTH ? use->growth : 0;
}

static gint64
get_unused (const LksMemoryUse *use)
{
  return use != NULL && use->peak_reserved != LKS_UNKNOWN ? use->peak_reserved - use->peak.allocated
                                                          : 0;
}

static LksMemoryFinding *
add_growth (LksMemoryPair *pair, LksMemoryFindingKind kind, LksSide side)
{
  const LksMemoryUse *use = pair->sides[side];
  LksOwnerPairing itself = lks_owner_pairing_begin (use->memory, use->memory);
  LksMemoryFinding *finding = add_finding (pair, kind, side, use->growth);

  finding->time = use->growth_span.end;
  explain (finding, &itself, (const gint64[]){ use->growth_span.start, use->growth_span.end },
           use->n_growth_steps);
  lks_owner_pairing_clear (&itself);
  return finding;
}

static void
look_at_peak (LksMemoryPair *pair)
{
  double change = lks_memory_pair_get_change (pair);
  gint64 times[LKS_N_SIDES];

  if (!(fabs (change) >= LKS_LEAST_PEAK_CHANGE) ||
      fabs (change) < LKS_LEAST_PEAK_SHARE * (double) pair->sides[LKS_BASELINE]->peak.allocated)
    return;
  lks_memory_pair_get_peak_times (pair, times);
  explain (add_finding (pair, change > 0 ? LKS_MEMORY_PEAK_GREW : LKS_MEMORY_PEAK_SHRANK,
                        LKS_CANDIDATE, (gint64) change),
           &pair->pairing, times, 1);
}

static gboolean
is_shared (const LksMemoryPair *pair, gint64 (*measure) (const LksMemoryUse *))
{
  return pair->sides[LKS_BASELINE] != NULL && pair->sides[LKS_CANDIDATE] != NULL &&
         (double) measure (pair->sides[LKS_CANDIDATE]) <
             WORSE_FACTOR * (double) measure (pair->sides[LKS_BASELINE]);
}

/* In the order of their kinds. */
void
lks_memory_pair_add_findings (LksMemoryPair *pair)
{
  LksSide latest = pair->sides[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE;
  const LksMemoryUse *use = pair->sides[latest];

  look_for_shortage (pair, LKS_CANDIDATE);
  look_for_shortage (pair, LKS_BASELINE);
  if (get_growth (use) > 0)
    add_growth (pair, LKS_MEMORY_GROWS, latest)->is_shared = is_shared (pair, get_growth);
  look_at_peak (pair);
  if (use->growth != LKS_UNKNOWN && use->growth < LEAST_GROWTH &&
      get_growth (pair->sides[LKS_BASELINE]) > 0)
    add_growth (pair, LKS_MEMORY_STOPPED_GROWING, LKS_BASELINE);
  if (get_unused (use) >= LEAST_UNUSED &&
      (double) get_unused (use) >= UNUSED_SHARE * (double) use->peak_reserved)
    add_finding (pair, LKS_MEMORY_UNUSED, latest, get_unused (use))->is_shared =
        is_shared (pair, get_unused);
}
