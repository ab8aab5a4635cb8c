/* SPDX-License-Identifier: MIT */

#include "compare/time/lks-step-units.h"

#include "base/lks-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

/* Two short loops are the same one if their counts are within this factor. */
#define MAX_LOOP_RATIO 1.5

/* Two loops that run so often, and equally often, are the same one. */
#define MIN_TURNS 4

/* Marks are of another unit than a marker if their counts differ by this factor. */
#define OTHER_UNIT_FACTOR 1.8

typedef struct
{
  LksRun *const *runs;
  LksCutOptions options[LKS_N_SIDES];
  LksCut **cuts;
  GCancellable *cancellable;
} Cutting;

static void
cut_side (guint side, gpointer data)
{
  Cutting *cutting = data;

  g_clear_pointer (&cutting->cuts[side], lks_cut_free);
  if (cutting->runs[side] != NULL && cutting->runs[side]->ranks->len > 0)
    cutting->cuts[side] =
        lks_cut_new (cutting->runs[side], cutting->options[side], cutting->cancellable);
}

static gboolean
is_from (const LksCut *cut, LksStepSource source)
{
  return cut != NULL && cut->source == source;
}

static void
take_whole (Cutting *cutting, LksSide side)
{
  cutting->options[side].takes_whole = TRUE;
  cut_side (side, cutting);
  LKS_FOR_EACH_SIDE (each)
    if (is_from (cutting->cuts[each], LKS_STEPS_WHOLE))
      cutting->cuts[each]->follows_other = TRUE;
}

/* By the marker that was inferred for the other side; NULL if that does not cut this one. */
static LksCut *
cut_like_other (const Cutting *cutting, LksSide side)
{
  g_autoptr (LksCut) cut =
      lks_cut_new (cutting->runs[side],
                   (LksCutOptions){ .preferred = cutting->cuts[LKS_OTHER_SIDE (side)]->marker },
                   cutting->cancellable);

  return is_from (cut, LKS_STEPS_INFERRED) ? g_steal_pointer (&cut) : NULL;
}

/* A fused kernel can make a benchmark's loop too short to pass for steps, but it runs as often. */
static gboolean
cut_into_as_many (Cutting *cutting, LksSide side)
{
  guint n_steps = cutting->cuts[LKS_OTHER_SIDE (side)]->run->steps->len;
  g_autoptr (LksCut) cut =
      n_steps >= MIN_TURNS
          ? lks_cut_new (cutting->runs[side], (LksCutOptions){ .n_expected = n_steps },
                         cutting->cancellable)
          : NULL;

  if (!is_from (cut, LKS_STEPS_INFERRED) || cut->run->steps->len != n_steps)
    return FALSE;
  lks_cut_free (cutting->cuts[side]);
  cutting->cuts[side] = g_steal_pointer (&cut);
  return TRUE;
}

/* The same marker on both sides is the surest sign of the same unit. A step is never held against
 * a whole capture merely because repetition was found on one side. */
static void
agree_on_unit (Cutting *cutting)
{
  LksCut **cuts = cutting->cuts;

  if (cuts[0] == NULL || cuts[1] == NULL || cuts[0]->source < LKS_STEPS_INFERRED ||
      cuts[1]->source < LKS_STEPS_INFERRED || g_strcmp0 (cuts[0]->marker, cuts[1]->marker) == 0)
    return;
  LKS_FOR_EACH_SIDE (turn)
    {
      /* Whose marker is tried first must not depend on which side it is. */
      LksSide side =
          g_strcmp0 (cuts[0]->marker, cuts[1]->marker) < 0 ? turn : LKS_OTHER_SIDE (turn);
      g_autoptr (LksCut) cut = is_from (cuts[LKS_OTHER_SIDE (side)], LKS_STEPS_INFERRED)
                                   ? cut_like_other (cutting, side)
                                   : NULL;

      if (cut == NULL)
        continue;
      lks_cut_free (cuts[side]);
      cuts[side] = g_steal_pointer (&cut);
      return;
    }
  LKS_FOR_EACH_SIDE (side)
    if (is_from (cuts[side], LKS_STEPS_INFERRED) &&
        is_from (cuts[LKS_OTHER_SIDE (side)], LKS_STEPS_WHOLE) &&
        !cut_into_as_many (cutting, LKS_OTHER_SIDE (side)))
      take_whole (cutting, side);
}

/* Of one run. */
static gboolean
have_other_counts (const LksCut *a, const LksCut *b)
{
  guint fewer = MIN (a->run->steps->len, b->run->steps->len),
        more = MAX (a->run->steps->len, b->run->steps->len);

  return more >= OTHER_UNIT_FACTOR * fewer;
}

/* One mark can hold a whole loop, and what repeats can span several marks. So where only one side
 * has marks, they give way to the other's marker if that cuts their run into other steps. */
static gboolean
overrule_marks (Cutting *cutting)
{
  LksCut **cuts = cutting->cuts;

  LKS_FOR_EACH_SIDE (side)
    {
      g_autoptr (LksCut) cut =
          (is_from (cuts[side], LKS_STEPS_BY_MARKS) || is_from (cuts[side], LKS_STEPS_NAMED)) &&
                  is_from (cuts[LKS_OTHER_SIDE (side)], LKS_STEPS_INFERRED)
              ? cut_like_other (cutting, side)
              : NULL;

      if (cut == NULL || !have_other_counts (cut, cuts[side]))
        continue;
      lks_cut_free (cuts[side]);
      cuts[side] = g_steal_pointer (&cut);
      return cuts[side]->overrules_marks = TRUE;
    }
  return FALSE;
}

/* A loop that could not be cut is many steps, and is not held against one. */
static void
follow_pipeline (Cutting *cutting)
{
  LKS_FOR_EACH_SIDE (side)
    if (is_from (cutting->cuts[side], LKS_STEPS_NAMED) &&
        is_from (cutting->cuts[LKS_OTHER_SIDE (side)], LKS_STEPS_WHOLE) &&
        cutting->cuts[LKS_OTHER_SIDE (side)]->is_pipelined)
      take_whole (cutting, side);
}

static double
measure_capture (const LksCut *cut)
{
  return (double) lks_span_get_length (lks_rank_measure (lks_run_get_rank (cut->run, 0)));
}

/* A short loop that runs another number of times most likely splits the same work in another way.
 * And where one side has many times as many steps, of another marker, in about the same time, it
 * was cut into layers and the other into passes. */
static gboolean
have_other_units (LksCut *const cuts[LKS_N_SIDES])
{
  double counts = log ((double) cuts[1]->run->steps->len / cuts[0]->run->steps->len);

  if (lks_cut_is_fine (cuts[0]) || lks_cut_is_fine (cuts[1]))
    return fabs (counts) >= log (MAX_LOOP_RATIO);
  return strcmp (cuts[0]->marker, cuts[1]->marker) != 0 && fabs (counts) >= log (LKS_MIN_LAYERS) &&
         2 * log (measure_capture (cuts[1]) / measure_capture (cuts[0])) / counts < 1;
}

static void
distrust_loops (Cutting *cutting)
{
  LksCut **cuts = cutting->cuts;

  if (!is_from (cuts[0], LKS_STEPS_INFERRED) || !is_from (cuts[1], LKS_STEPS_INFERRED) ||
      !have_other_units (cuts))
    return;
  LKS_FOR_EACH_SIDE (side)
    take_whole (cutting, side);
}

/* Fills in @cuts, which start as NULL and stay so for a side without ranks. */
gboolean
lks_cut_runs (LksRun *const runs[LKS_N_SIDES],
              const LksQuery *query,
              LksCut *cuts[LKS_N_SIDES],
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (GRegex) marker =
      query->step_marker != NULL ? g_regex_new (query->step_marker, 0, 0, error) : NULL;
  Cutting cutting = { runs, { { .marker = marker }, { .marker = marker } }, cuts, cancellable };

  if (query->step_marker != NULL && marker == NULL)
    return FALSE;
  lks_parallel_for (LKS_N_SIDES, cut_side, &cutting, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  LKS_FOR_EACH_SIDE (side)
    if (cuts[side] == NULL && runs[side] != NULL && runs[side]->ranks->len > 0)
      {
        g_set_error (
            error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
            _ ("The step marker “%s” matches no range, operator or kernel that cuts “%s” into steps"),
            query->step_marker, runs[side]->path);
        return FALSE;
      }
  agree_on_unit (&cutting);
  follow_pipeline (&cutting);

  /* Steps that were chosen by number are meant as the files number them. */
  if (MAX (query->steps[0].first, query->steps[1].first) >= 0 || !overrule_marks (&cutting))
    distrust_loops (&cutting);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
