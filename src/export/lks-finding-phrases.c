/* SPDX-License-Identifier: MIT */

#include "export/lks-finding-phrases.h"

#include "base/lks-text.h"
#include "export/lks-compilation-report.h"
#include "export/lks-memory-phrases.h"
#include "export/lks-metric-phrases.h"
#include "export/lks-verdict-phrases.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAME_LENGTH 80
#define MAX_PLACE_SHARE 0.7

/* One finding on its way into words. The pieces last as long as it does. */
typedef struct
{
  const LksFinding *finding;
  const LksTimeDiff *time;
  gboolean is_alone;
  gboolean has_device;
  gboolean grew;
  GString *text;
  GPtrArray *pieces;
} Wording;

static const char *
keep (Wording *self, char *piece)
{
  g_ptr_array_add (self->pieces, piece);
  return piece;
}

static const char *
as_time (Wording *self, double time)
{
  return keep (self, lks_format_quantity (fabs (time), LKS_UNIT_TIME));
}

static const char *
as_count (Wording *self, double count)
{
  return keep (self, lks_format_quantity (count, LKS_UNIT_RATE));
}

static const char *
as_size (Wording *self, double bytes)
{
  return keep (self, lks_format_quantity (round (bytes), LKS_UNIT_SIZE));
}

static const char *
as_share_of_step (Wording *self)
{
  return keep (self, lks_format_quantity (self->finding->time /
                                              fmax (self->time->means[0], self->time->means[1]),
                                          LKS_UNIT_RATIO));
}

static const char *
as_name (Wording *self, const char *name)
{
  return keep (self, lks_text_shorten (
                         keep (self, lks_text_shorten_symbol (name != NULL ? name : LKS_NO_VALUE)),
                         MAX_NAME_LENGTH));
}

/* "[[8,16],[],[16]]" becomes "8×16, 16". */
static const char *
as_shapes (Wording *self, const char *shapes)
{
  GString *text = g_string_new (NULL);

  for (const char *p = shapes; *p != '\0'; p++)
    if (g_ascii_isdigit (*p))
      {
        if (text->len > 0 && !g_ascii_isdigit (p[-1]))
          g_string_append (text, p[-1] == ',' && g_ascii_isdigit (p[-2]) ? "×" : ", ");
        g_string_append_c (text, *p);
      }
  return keep (self, lks_text_shorten (keep (self, g_string_free (text, FALSE)), MAX_NAME_LENGTH));
}

static const char *
as_grid (Wording *self, const gint32 grid[3])
{
  return keep (self, grid[1] < 0 ? g_strdup_printf ("%d", grid[0])
                                 : g_strdup_printf ("%d×%d×%d", grid[0], grid[1], grid[2]));
}

static double
get_sole (const double values[LKS_N_SIDES])
{
  return fmax (values[LKS_BASELINE], values[LKS_CANDIDATE]);
}

static void G_GNUC_PRINTF (2, 3) say (Wording *self, const char *format, ...)
{
  va_list arguments;

  /* Chinese sets no space after its full stop. */
  if (self->text->len > 0 && (guchar) self->text->str[self->text->len - 1] < 0x80)
    g_string_append_c (self->text, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (self->text, format, arguments);
  va_end (arguments);
}

static const LksCall *
get_call (const LksTimeDiff *time, guint32 pair)
{
  return lks_call_pair_get_latest (lks_call_pairs_get (time->calls, pair));
}

/* As "file(line): function", or NULL. */
const char *
lks_finding_get_source (const LksFinding *finding, const LksTimeDiff *time)
{
  return finding->function != LKS_NONE ? get_call (time, finding->function)->name : NULL;
}

/* The innermost module or range at or around the finding's place that its function does not name.
 */
static const char *
find_layer (const Wording *self)
{
  for (guint32 pair = self->finding->call; pair != LKS_NONE;
       pair = lks_call_pairs_get (self->time->calls, pair)->parent)
    {
      const LksCall *call = get_call (self->time, pair);

      if (call->role == LKS_ROLE_MODULE && self->finding->function != LKS_NONE &&
          pair > self->finding->function &&
          lks_call_pairs_get (self->time->calls, pair)->first_child != LKS_NONE)
        continue;
      if (call->role == LKS_ROLE_MODULE ||
          (call->role == LKS_ROLE_RANGE && !(call->meaning & LKS_MEANS_BACKWARD) &&
           (self->finding->function == LKS_NONE || pair > self->finding->function)))
        return call->name;
    }
  return NULL;
}

/* To name such a place says nothing. */
static gboolean
holds_most_work (const Wording *self)
{
  const LksCallTotals *place = lks_call_pairs_get (self->time->calls, self->finding->call)->totals,
                      *all = lks_call_pairs_get (self->time->calls, LKS_ROOT_CALL)->totals;

  return fmin (place[0].ledger / all[0].ledger, place[1].ledger / all[1].ledger) > MAX_PLACE_SHARE;
}

static void
say_place (Wording *self)
{
  const char *source = lks_finding_get_source (self->finding, self->time),
             *layer = find_layer (self);

  if (self->finding->call == LKS_NONE ||
      (self->finding->kind != LKS_FINDING_IDLE && holds_most_work (self)))
    return;
  if (source != NULL && layer != NULL)
    say (self, _ ("Most of it is in %s, at %s."), as_name (self, layer), as_name (self, source));
  else if (source != NULL || layer != NULL)
    say (self, _ ("Most of it is in %s."), as_name (self, source != NULL ? source : layer));
}

static const char *
list_shares (Wording *self)
{
  GString *list = g_string_new (NULL);

  for (const LksShare *share = self->finding->shares;
       share < self->finding->shares + LKS_MAX_SHARES && share->time != 0; share++)
    g_string_append_printf (
        list, "%s%s %s", list->len > 0 ? C_ ("between the items of a list", ", ") : "",
        share->name != NULL ? as_name (self, share->name) : lks_phrase_class (share->class),
        keep (self, (self->is_alone ? lks_format_quantity : lks_format_change) (share->time,
                                                                                LKS_UNIT_TIME)));
  return keep (self, g_string_free (list, FALSE));
}

static void
say_shares (Wording *self)
{
  if (self->finding->shares[1].time != 0)
    say (self, _ ("The largest parts are %s."), list_shares (self));
}

static void
say_input (Wording *self)
{
  const LksFinding *finding = self->finding;
  const char *before = as_time (self, finding->amounts[0]),
             *after = as_time (self, finding->amounts[1]), *time = as_time (self, finding->time);

  if (self->is_alone)
    say (self, _ ("Input: a step waits %s for the data loader, which is %s of it."), time,
         as_share_of_step (self));
  else if (!self->has_device)
    say (self, _ ("Input: the data loader went from %s to %s a step."), before, after);
  else
    say (
        self,
        self->grew
            ? _ ("Input: the device waits %s longer for the data loader, which went from %s to %s a step.")
            : _ ("Input: the device waits %s less for the data loader, which went from %s to %s a step."),
        time, before, after);
  if (finding->function != LKS_NONE &&
      (get_call (self->time, finding->function)->context & LKS_MEANS_INPUT) &&
      !(get_call (self->time, finding->function)->meaning & LKS_MEANS_FRAMEWORK))
    say_place (self);
  if (self->grew)
    say (self, _ ("Give the loader more workers, or prepare the data ahead of time."));
}

static void
say_caller (Wording *self)
{
  const LksFinding *finding = self->finding;
  guint32 caller =
      finding->function != finding->call
          ? finding->function
          : lks_call_pairs_find_function (
                self->time->calls, lks_call_pairs_get (self->time->calls, finding->call)->parent,
                LKS_MEANS_FRAMEWORK);

  if (caller != LKS_NONE)
    say (self, _ ("It is called from %s."), as_name (self, get_call (self->time, caller)->name));
}

static void
say_host_code (Wording *self)
{
  const LksFinding *finding = self->finding;
  const char *time = as_time (self, finding->time),
             *place = finding->call != LKS_NONE
                          ? as_name (self, get_call (self->time, finding->call)->name)
                          : NULL;

  if (finding->reason == LKS_REASON_UNRECORDED || finding->reason == LKS_REASON_LATENCY ||
      isnan (finding->counts[0]))
    {
      say (self,
           self->is_alone ? _ ("Gaps: the device idles for %s a step.")
           : self->grew   ? _ ("Gaps: the device idles %s longer a step.")
                          : _ ("Gaps: the device idles %s less a step."),
           time);
      if (finding->reason == LKS_REASON_LATENCY)
        say (
            self,
            _ ("Its work had been launched, so it waited for another stream or for the launch to arrive."));
      else if (finding->reason == LKS_REASON_UNRECORDED && finding->call == LKS_NONE)
        say (self, _ ("Record the host’s calls too, to see what it waits for."));
      say_place (self);
      return;
    }
  if (place == NULL)
    {
      if (self->is_alone)
        say (self, _ ("Host code: a step waits %s for code that the trace does not name."), time);
      else
        say (self, _ ("Host code: code that the trace does not name went from %s to %s a step."),
             as_time (self, finding->times[0]), as_time (self, finding->times[1]));
      if (finding->work[0] != NULL)
        say (self, _ ("It runs just before %s."), as_name (self, finding->work[0]->name));
    }
  else if (self->is_alone)
    say (self, _ ("Host code: a step waits %s for %s, which is %s of it."), time, place,
         as_share_of_step (self));
  else
    say (self, _ ("Host code: %s went from %s to %s a step."), place,
         as_time (self, finding->amounts[0]), as_time (self, finding->amounts[1]));
  if (place != NULL)
    say_caller (self);
  if (finding->reason == LKS_REASON_ALLOCATION)
    say (
        self,
        _ ("The time goes to allocating and freeing device memory; reuse buffers, and do not empty the cache."));
  else if (finding->reason == LKS_REASON_COMPILATION)
    say (self, _ ("The time goes to compiling; look for what makes it compile again."));
  else if (finding->reason == LKS_REASON_PROFILER)
    say (self, _ ("That is the profiler’s own work."));
  else if (!self->time->has_frames)
    say (self, _ ("Record with with_stack=True to see the function."));
}

static void
say_launches (Wording *self, gboolean is_by_graphs)
{
  const LksFinding *finding = self->finding;
  const char *before = as_count (self, finding->counts[0]),
             *after = as_count (self, finding->counts[1]), *time = as_time (self, finding->time);

  if (self->is_alone)
    say (
        self,
        _ ("Launch-bound: the device idles for %s, which is %s of a step, while the host makes %s launches."),
        time, as_share_of_step (self), as_count (self, get_sole (finding->counts)));
  else if (is_by_graphs)
    say (
        self,
        self->grew
            ? _ ("Graph launch: work is no longer replayed as a graph. Launches a step went from %s to %s, and the device idles %s longer.")
            : _ ("Graph launch: graphs took the place of single launches, which went from %s to %s a step, and the device idles %s less."),
        before, after, time);
  else
    say (
        self,
        self->grew
            ? _ ("Launches: the host makes more of them, %s → %s a step, and the device idles %s longer.")
            : _ ("Launches: the host makes fewer of them, %s → %s a step, and the device idles %s less."),
        before, after, time);
  if (!is_by_graphs && !self->is_alone)
    say_place (self);
  if (self->grew && !is_by_graphs)
    say (self, _ ("Fuse small kernels, batch the work, or capture it in a graph."));
}

static void
say_copy_kinds (Wording *self)
{
  const char *const *names = self->finding->texts;

  if (names[0] != NULL && names[1] != NULL &&
      lks_vocabulary_is_pageable (names[0]) != lks_vocabulary_is_pageable (names[1]))
    say (self,
         lks_vocabulary_is_pageable (names[0])
             ? _ ("Copies of pageable memory became copies of pinned memory: %s → %s.")
             : _ ("Copies of pinned memory became copies of pageable memory: %s → %s."),
         as_name (self, names[0]), as_name (self, names[1]));
  else if (names[0] != NULL || names[1] != NULL)
    say (self, _ ("The costliest copies are %s."),
         as_name (self, names[self->grew || names[0] == NULL] != NULL
                            ? names[self->grew || names[0] == NULL]
                            : names[0]));
}

static void
say_sync (Wording *self)
{
  const LksFinding *finding = self->finding;
  const char *time = as_time (self, finding->time);

  if (self->is_alone)
    say (
        self,
        _ ("Syncs: the host waits for the device %s times a step, and the device idles for %s, which is %s of it."),
        as_count (self, get_sole (finding->counts)), time, as_share_of_step (self));
  else
    say (self,
         self->grew ? _ ("Syncs: blocking calls went from %s to %s a step, which costs %s.")
                    : _ ("Syncs: blocking calls went from %s to %s a step, which saves %s."),
         as_count (self, finding->counts[0]), as_count (self, finding->counts[1]), time);
  if (finding->call != LKS_NONE)
    {
      guint32 maker = finding->call;

      while (get_call (self->time, lks_call_pairs_get (self->time->calls, maker)->parent)->role ==
             LKS_ROLE_OPERATOR)
        maker = lks_call_pairs_get (self->time->calls, maker)->parent;
      if (get_call (self->time, maker)->role == LKS_ROLE_OPERATOR)
        say (self, _ ("They are made by %s."), as_name (self, get_call (self->time, maker)->name));
    }
  say_place (self);
  if (lks_finding_has (finding, LKS_BY_COPY))
    say_copy_kinds (self);
  if (self->grew)
    say (self,
         _ ("Keep values on the device, and copy with non_blocking=True from pinned memory."));
}

static void
say_copy (Wording *self)
{
  const LksFinding *finding = self->finding;

  if (self->is_alone)
    say (self, _ ("Copies take %s, which is %s of a step."), as_time (self, finding->time),
         as_share_of_step (self));
  else
    say (self, _ ("Copies went from %s to %s a step."), as_time (self, finding->times[0]),
         as_time (self, finding->times[1]));
  if (self->is_alone && get_sole (finding->bytes) > 0)
    say (self, _ ("They move %s."), as_size (self, get_sole (finding->bytes)));
  else if (finding->bytes[0] + finding->bytes[1] > 0)
    say (self, _ ("They move %s → %s."), as_size (self, finding->bytes[0]),
         as_size (self, finding->bytes[1]));
  say_copy_kinds (self);
  say_place (self);
  if (self->grew && finding->subject != NULL && lks_vocabulary_is_pageable (finding->subject))
    say (self, _ ("Use pinned memory, so that copies are faster and can overlap with compute."));
}

static void
say_launch_parameters (Wording *self)
{
  const LksEventType *a = self->finding->work[0], *b = self->finding->work[1];

  if (a == NULL || b == NULL)
    return;
  if (a->grid[0] >= 0 && b->grid[0] >= 0 && memcmp (a->grid, b->grid, sizeof a->grid) != 0)
    say (self, _ ("The grid of %s went from %s to %s."), as_name (self, b->name),
         as_grid (self, a->grid), as_grid (self, b->grid));
  else if (a->block[0] >= 0 && b->block[0] >= 0 &&
           memcmp (a->block, b->block, sizeof a->block) != 0)
    say (self, _ ("Its block went from %s to %s."), as_grid (self, a->block),
         as_grid (self, b->block));
  else if (a->registers >= 0 && b->registers >= 0 && a->registers != b->registers)
    say (self, _ ("Its registers went from %d to %d a thread."), a->registers, b->registers);
}

static void
say_work (Wording *self, LksMechanism mechanism)
{
  const LksFinding *finding = self->finding;
  const char *before = as_time (self, finding->times[0]),
             *after = as_time (self, finding->times[1]),
             *subject = as_name (self, finding->subject);
  const char *what = finding->shares[1].time == 0      ? subject
                     : finding->shares[0].name != NULL ? lks_phrase_class (finding->shares[0].class)
                                                       : C_ ("subject of a finding", "the work");

  if (mechanism == LKS_BY_PRECISION)
    say (self, _ ("Precision: %s went from %s to %s, and the work from %s to %s a step."), subject,
         as_name (self, finding->texts[0]), as_name (self, finding->texts[1]), before, after);
  else if (mechanism == LKS_BY_SHAPES)
    say (self, _ ("Shapes: %s runs on other sizes, and went from %s to %s a step."), what, before,
         after);
  else if (mechanism == LKS_BY_CALLS && (finding->counts[0] == 0 || finding->counts[1] == 0))
    say (self,
         finding->counts[0] == 0
             ? _ ("Calls: %s is new, with %s a step; such work went from %s to %s.")
             : _ ("Calls: %s is gone, from %s a step; such work went from %s to %s."),
         subject, as_count (self, get_sole (finding->counts)), before, after);
  else if (mechanism == LKS_BY_CALLS)
    say (self, _ ("Calls: those of %s went from %s to %s a step, and such work from %s to %s."),
         subject, as_count (self, finding->counts[0]), as_count (self, finding->counts[1]), before,
         after);
  else if (mechanism == LKS_BY_REPLACED && lks_finding_has (finding, LKS_BY_CALLS))
    say (
        self,
        _ ("Replaced: work such as %s gave way to work such as %s, and went from %s to %s a step."),
        as_name (self, finding->texts[0]), as_name (self, finding->texts[1]), before, after);
  else if (mechanism == LKS_BY_REPLACED)
    say (self, _ ("Other kernels: %s went from %s to %s a step, as %s gave way to %s."), what,
         before, after, as_name (self, finding->texts[0]), as_name (self, finding->texts[1]));
  else
    say (self, _ ("Speed: %s went from %s to %s a step, with the same calls."), what, before,
         after);

  say_shares (self);
  if (mechanism == LKS_BY_SHAPES && finding->texts[0] != NULL && finding->texts[1] != NULL &&
      strcmp (finding->texts[0], finding->texts[1]) != 0)
    say (self, _ ("The inputs of %s went from %s to %s."), subject,
         as_shapes (self, finding->texts[0]), as_shapes (self, finding->texts[1]));
  else if (mechanism == LKS_BY_SHAPES || mechanism == LKS_BY_KERNEL_SPEED)
    say_launch_parameters (self);
  if (mechanism == LKS_BY_KERNEL_SPEED && finding->texts[0] == NULL && !self->has_device)
    say (self, _ ("Record with record_shapes=True to see whether the sizes changed."));
  say_place (self);
  if (finding->is_host_bound)
    say (
        self,
        self->grew
            ? _ ("The run is launch-bound, so this mostly fills time in which the device idled.")
            : _ ("The run is launch-bound, so the device mostly idles in the time that this saves."));
}

static void
say_largest_work (Wording *self)
{
  const LksShare *share = &self->finding->shares[0];

  say (self, _ ("Compute: %s takes %s, which is %s of a step."), lks_phrase_class (share->class),
       as_time (self, self->finding->time), as_share_of_step (self));
  if (share->name != NULL)
    say (self, _ ("The largest parts are %s."), list_shares (self));
}

static void
say_uniform (Wording *self)
{
  const LksFinding *finding = self->finding;
  gboolean is_of_host = finding->kind == LKS_FINDING_IDLE;
  const double *times = is_of_host ? finding->amounts : finding->times;
  const char *share = keep (self, lks_format_change (times[1] / times[0] - 1, LKS_UNIT_RATIO));

  if (is_of_host)
    say (
        self,
        _ ("Uniform: the host’s time changed by %s, spread over all its calls, and the device’s idle time with it."),
        share);
  else
    say (self, _ ("Uniform: the same work changed by %s, spread over all of it."), share);
  if (self->time->steps[0]->run->n_repeats == 1 || self->time->steps[1]->run->n_repeats == 1)
    say (self,
         _ ("That looks like the machine and not the job; record several runs a side to be sure."));
}

static void
say_imbalance (Wording *self)
{
  const LksFinding *finding = self->finding;
  guint n_ranks = finding->ranks->len;
  const char *ranks = keep (self, lks_format_ranges (LKS_AT (finding->ranks, int, 0), n_ranks));
  const char *wait = as_time (self, self->is_alone ? get_sole (finding->amounts)
                                                   : finding->amounts[1] - finding->amounts[0]);

  if (self->is_alone)
    say (self,
         ngettext ("Rank %s is late: the others wait %s for it in a step.",
                   "Ranks %s are late: the others wait %s for them in a step.", n_ranks),
         ranks, wait);
  else if (finding->kind == LKS_FINDING_STRAGGLER)
    say (self,
         ngettext ("Rank %s has become late: the others wait %s longer for it in a step.",
                   "Ranks %s have become late: the others wait %s longer for them in a step.",
                   n_ranks),
         ranks, wait);
  else
    say (self,
         ngettext ("Rank %s is less late: the others wait %s less for it in a step.",
                   "Ranks %s are less late: the others wait %s less for them in a step.", n_ranks),
         ranks, wait);

  if (finding->shares[0].time != 0)
    {
      say (self,
           finding->shares[0].name != NULL ? _ ("The difference is in %s.")
                                           : _ ("The difference is in compute, mostly %s."),
           finding->shares[0].name != NULL ? as_name (self, finding->shares[0].name)
                                           : lks_phrase_class (finding->shares[0].class));
      say_place (self);
    }
  else if (finding->call != LKS_NONE && finding->mechanisms[1] != LKS_BY_NOTHING)
    {
      say (self,
           lks_finding_has (finding, LKS_BY_INPUT)
               ? _ ("The difference is in loading input, in %s.")
               : _ ("The difference is in %s."),
           as_name (self, get_call (self->time, finding->call)->name));
      say_caller (self);
    }
  else if (lks_finding_has (finding, LKS_BY_INPUT))
    say (self, _ ("The difference is in loading input."));
  else if (lks_finding_has (finding, LKS_BY_HOST_CODE))
    say (self, _ ("The difference is on the host, spread over its calls."));
  if (self->is_alone && n_ranks > 1 && finding->shares[0].time != 0)
    say (self, _ ("If they are a stage of a pipeline, move layers to the other stages."));
}

static void
say_communication (Wording *self, LksMechanism mechanism)
{
  const LksFinding *finding = self->finding;
  const char *before = as_time (self, finding->times[0]),
             *after = as_time (self, finding->times[1]);
  const char *counts[] = { as_count (self, finding->counts[0]),
                           as_count (self, finding->counts[1]) };

  if (self->is_alone)
    say (
        self,
        _ ("Communication that compute does not hide takes %s, which is %s of a step; most of it is %s."),
        as_time (self, finding->time), as_share_of_step (self), finding->subject);
  else if (mechanism == LKS_BY_BUCKETS)
    say (
        self,
        _ ("Buckets: the same %s go in %s collectives a step instead of %s, and communication went from %s to %s."),
        as_size (self, finding->bytes[1]), counts[1], counts[0], before, after);
  else if (mechanism == LKS_BY_CALLS)
    say (
        self,
        _ ("Collectives went from %s to %s a step, mostly in %s, and communication from %s to %s."),
        counts[0], counts[1], finding->subject, before, after);
  else if (mechanism == LKS_BY_SHAPES)
    say (
        self,
        _ ("Messages: the same collectives carry %s a step instead of %s, and communication went from %s to %s."),
        as_size (self, finding->bytes[1]), as_size (self, finding->bytes[0]), before, after);
  else if (mechanism == LKS_BY_BANDWIDTH)
    say (
        self,
        _ ("Bandwidth: moving the same messages went from %s to %s a step, mostly in %s, of which compute does not hide %s → %s."),
        as_time (self, finding->amounts[0]), as_time (self, finding->amounts[1]), finding->subject,
        before, after);
  else
    say (
        self,
        _ ("Overlap: the communication that compute does not hide went from %s to %s a step, mostly in %s."),
        before, after, finding->subject);
  if (self->grew && mechanism == LKS_BY_BUCKETS && finding->counts[1] > finding->counts[0])
    say (self, _ ("Use larger buckets, as with bucket_cap_mb."));
  else if (self->grew && mechanism == LKS_BY_BANDWIDTH)
    say (self, _ ("Check the links, and where the ranks are placed."));
}

static void
say_stall (Wording *self)
{
  LksSide side = self->grew ? LKS_CANDIDATE : LKS_BASELINE;
  const LksSteps *steps = self->time->steps[side];
  guint32 step = self->finding->steps[side];

  say (self,
       self->grew ? _ ("Stall: one step of the candidate, number %d, takes %s.")
                  : _ ("Stall: one step of the baseline, number %d, takes %s."),
       LKS_AT (steps->run->steps, LksStep, step)->number,
       as_time (self, lks_steps_get (steps, step)->length));
}

static void
say_mechanism (Wording *self, LksMechanism mechanism)
{
  const LksFinding *finding = self->finding;

  if (finding->kind >= LKS_FINDING_COLLECTIVES)
    say_communication (self, mechanism);
  else if (mechanism == LKS_BY_INPUT)
    say_input (self);
  else if (mechanism == LKS_BY_HOST_CODE)
    say_host_code (self);
  else if (mechanism == LKS_BY_LAUNCHES || mechanism == LKS_BY_GRAPH_LAUNCH)
    say_launches (self, mechanism == LKS_BY_GRAPH_LAUNCH);
  else if (mechanism == LKS_BY_SYNC)
    say_sync (self);
  else if (mechanism == LKS_BY_COPY)
    say_copy (self);
  else if (mechanism == LKS_BY_UNIFORM)
    say_uniform (self);
  else if (mechanism == LKS_BY_IMBALANCE)
    say_imbalance (self);
  else if (mechanism == LKS_BY_WARM_UP)
    say (self, _ ("Warm-up went from %s to %s. It happens once, and is not a part of the change."),
         as_time (self, finding->amounts[0]), as_time (self, finding->amounts[1]));
  else if (self->is_alone)
    say_largest_work (self);
  else
    say_work (self, mechanism);
}

static void
say_divergence (Wording *self, const LksDivergence *divergence)
{
  const LksSource *source = divergence->sources->pdata[0];
  const LksDifference *first = lks_source_get_first (source);

  if (first->sentence != NULL)
    say (self, _ ("The ranks disagree at %s: %s."), first->where, first->sentence);
  else
    say (self, _ ("The runs first diverge in %s: %s."), source->name, first->where);
}

static void
say_settings (Wording *self, const LksDiff *diff)
{
  g_autoptr (GPtrArray) settings = lks_summary_list_settings (diff);
  const LksConfigNode *first = settings->pdata[0];
  const char *place = keep (self, lks_config_node_format_place (first));

  say (self,
       ngettext ("%u setting differs: %s.", "%u settings differ, starting with %s.", settings->len),
       settings->len, place);
  if (first->kind == LKS_CONFIG_SETTING && first->texts[0] != NULL && first->texts[1] != NULL)
    say (self, _ ("It went from %s to %s."), as_name (self, first->texts[0]),
         as_name (self, first->texts[1]));
}

char *
lks_phrase_finding (const LksResults *results, const LksFinding *finding)
{
  const LksKernelMoves *moves = lks_finding_get_moves (finding, results->metrics);
  const LksTimeDiff *time = results->report->time;
  g_autoptr (GPtrArray) pieces = g_ptr_array_new_with_free_func (g_free);
  Wording self = { finding,
                   time,
                   time->steps[0] == NULL || time->steps[1] == NULL,
                   FALSE,
                   finding->time > 0,
                   g_string_new (NULL),
                   pieces };
  guint n_graphs =
      finding->kind == LKS_FINDING_GRAPHS ? lks_diff_count_changed_graphs (results->diff) : 0;

  LKS_FOR_EACH_SIDE (side)
    self.has_device |= time->steps[side] != NULL && time->steps[side]->has_device;
  if (finding->mechanisms[0] == LKS_BY_STALL)
    say_stall (&self);

  switch (finding->kind)
    {
    case LKS_FINDING_MEMORY:
      g_ptr_array_add (pieces, lks_phrase_memory_finding (
                                   results->report->memory,
                                   results->report->memory->findings->pdata[finding->memory]));
      say (&self, "%s", (char *) pieces->pdata[pieces->len - 1]);
      break;
    case LKS_FINDING_DIVERGENCE:
      say_divergence (&self, results->divergence);
      break;
    case LKS_FINDING_GRAPHS:
      if (lks_compilations_differ (results->diff->compilations))
        say (&self, "%s", keep (&self, lks_phrase_compilation_finding (results->diff)));
      if (n_graphs > 0)
        say (&self, ngettext ("%u kernel graph differs.", "%u kernel graphs differ.", n_graphs),
             n_graphs);
      break;

    case LKS_FINDING_CONFIG:
      say_settings (&self, results->diff);
      break;
    default:
      say_mechanism (&self, finding->mechanisms[finding->mechanisms[0] == LKS_BY_STALL]);
    }
  if (moves != NULL)
    say (&self, "%s", keep (&self, lks_phrase_kernel_moves (moves)));
  return g_string_free (self.text, FALSE);
}

/* The hardware metrics that explain a finding about one kernel that both sides run, or NULL. */
const LksKernelMoves *
lks_finding_get_moves (const LksFinding *finding, const LksMetricDiff *metrics)
{
  if ((finding->kind != LKS_FINDING_KERNEL && finding->kind != LKS_FINDING_COMPUTE) ||
      finding->work[0] == NULL || finding->work[1] == NULL ||
      lks_metric_diff_find_kernel (metrics, finding->work[0]->name) !=
          lks_metric_diff_find_kernel (metrics, finding->work[1]->name))
    return NULL;
  return lks_metric_diff_find_moves (metrics, finding->work[0]->name);
}
