/* Other work, copies or collectives are no chance, however little time they take. Where nothing
 * else was found they are probably the edit, so they get a lead: a finding without a time.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

/* Such work takes at least this share of the step. */
#define MIN_SHARE_OF_STEP 0.005

/* Copies have changed beyond chance by this share of their longer time. */
#define FAR_OTHER_COPIES 0.75

/* What only drifted is named from this share of a change on. */
#define MIN_SHARE_OF_DRIFT 0.25

/* One kernel or, on the host, one operator. */
typedef struct
{
  LksForm all;
  LksClaim *postings;
  gboolean may_be_tuned;
} Kernel;

static gboolean
has_found_edit (const LksSearch *self)
{
  LKS_FOR_EACH (LksFinding, finding, self->findings)
    if (finding->is_lead || (!isnan (finding->time) && !lks_finding_has (finding, LKS_BY_UNIFORM)))
      return TRUE;
  return FALSE;
}

/* A library that times its algorithms picks others from run to run, and with them other kernels
 * that prepare their inputs. */
static gboolean
may_be_tuned (const LksSearch *self, guint32 index)
{
  const LksPosting *posting = lks_search_get (self, index);

  return self->has_device &&
         (posting->class == LKS_CLASS_MATMUL || posting->class == LKS_CLASS_CONVOLUTION) &&
         (posting->op == NULL || self->mechanisms[index] != LKS_BY_CALLS);
}

static void
kernel_clear (gpointer kernel)
{
  g_array_unref (((Kernel *) kernel)->postings);
}

/* Compilers number kernels by count or by line, so any edit before one renames it. */
static char *
name_kernel (const LksEventType *work)
{
  char *name = g_strdup (work->name), *end = name;

  for (const char *c = work->name; *c != '\0'; c++)
    {
      gsize n_digits = *c == '_' || *c == '.' ? strspn (c + 1, "0123456789") : 0;

      *end++ = *c;
      c += g_ascii_isalpha (c[n_digits + 1]) ? 0 : n_digits;
    }
  *end = '\0';
  return name;
}

static GArray *
list_kernels (const LksSearch *self)
{
  g_autoptr (GHashTable) indexes = g_hash_table_new_full (lks_hash_name, g_str_equal, g_free, NULL);
  GArray *kernels = lks_array_new (sizeof (Kernel));

  g_array_set_clear_func (kernels, kernel_clear);
  for (guint32 i = 0; i < self->time->postings->len; i++)
    {
      const LksPosting *posting = lks_search_get (self, i);
      g_autofree char *name = NULL;
      Kernel *kernel;

      if (!lks_posting_is_work (posting) || posting->leaf->count == 0)
        continue;
      name = name_kernel (posting->leaf->work);
      if (!g_hash_table_contains (indexes, name))
        {
          g_hash_table_insert (indexes, g_strdup (name), GUINT_TO_POINTER (kernels->len));
          ((Kernel *) lks_array_grow (kernels))->postings = lks_array_new (sizeof (guint32));
        }
      kernel = LKS_AT (kernels, Kernel, GPOINTER_TO_UINT (g_hash_table_lookup (indexes, name)));
      lks_form_add_leaf (&kernel->all, posting->leaf, posting->side, FALSE);
      g_array_append_val (kernel->postings, i);
      kernel->may_be_tuned |= may_be_tuned (self, i) || self->mechanisms[i] == LKS_BY_SHAPES;
    }
  return kernels;
}

/* Puts the kernels that only @side runs into @finding, and returns the time of the costliest. What
 * runs only in a few steps may just have fallen into one recording. */
static double
add_lone_kernels (const LksSearch *self, GArray *kernels, LksSide side, LksFinding *finding)
{
  g_autoptr (LksClaim) claim = lks_array_new (sizeof (guint32));
  const LksForm *main = NULL;
  double time = 0;

  LKS_FOR_EACH (Kernel, kernel, kernels)
    if (!kernel->may_be_tuned && kernel->all.launches[LKS_OTHER_SIDE (side)] == 0)
      {
        g_array_append_vals (claim, kernel->postings->data, kernel->postings->len);
        time += kernel->all.busy[side];
        main = main == NULL || kernel->all.busy[side] > main->busy[side] ? &kernel->all : main;
      }
  finding->amounts[side] = 0;
  if (main == NULL || 2 * lks_search_count_steps (self, claim, side,
                                                  fabs (lks_search_get_change (self, claim)) / 2) <
                          lks_steps_count (self->time->steps[side], LKS_STEP_STEADY, NULL))
    return 0;
  finding->amounts[side] = time;
  finding->texts[side] = main->costliest[side]->work->name;
  return main->busy[side];
}

static void
search_kernels (LksSearch *self)
{
  LksFinding finding = lks_finding_blank (LKS_FINDING_KERNEL);
  g_autoptr (GArray) kernels = list_kernels (self);
  double most[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    most[side] = add_lone_kernels (self, kernels, side, &finding);
  if (fmax (finding.amounts[0], finding.amounts[1]) < MIN_SHARE_OF_STEP * self->step)
    return;
  LKS_FOR_EACH_SIDE (side)
    if (finding.amounts[side] < TRIFLE * finding.amounts[LKS_OTHER_SIDE (side)])
      {
        finding.texts[side] = NULL;
        most[side] = 0;
      }
  finding.is_lead = TRUE;
  finding.subject = finding.texts[most[LKS_CANDIDATE] > most[LKS_BASELINE]];
  finding.grouping = self->has_device ? LKS_GROUP_BY_NAME : LKS_GROUP_BY_OPERATOR;
  if (finding.texts[0] != NULL && finding.texts[1] != NULL)
    lks_finding_add_mechanism (&finding, LKS_BY_REPLACED);
  lks_finding_add_mechanism (&finding, LKS_BY_CALLS);
  g_array_append_val (self->findings, finding);
}

/* Gives the time of @finding, which has just claimed @claim, back to what no finding claims. */
void
lks_search_make_lead (LksSearch *self, LksFinding *finding, LksClaim *claim)
{
  finding->time = NAN;
  finding->is_lead = TRUE;
  finding->newcomer = LKS_NONE;
  if (finding->mechanisms[0] == LKS_BY_STALL)
    memcpy (finding->mechanisms, (LksMechanism[LKS_MAX_MECHANISMS]){ finding->mechanisms[1] },
            sizeof finding->mechanisms);
  LKS_FOR_EACH (guint32, index, claim)
    self->is_claimed[*index] = FALSE;
}

/* A lead, if @times changed as little as a rerun can, and that is much of a clear change. */
void
lks_search_add_drift (LksSearch *self,
                      LksMechanism mechanism,
                      LksClaim *claim,
                      const double times[LKS_N_SIDES])
{
  LksFinding *finding;

  if (self->time->pace < LKS_PACE_SLOWER || !lks_search_may_be_drift (self, times) ||
      lks_search_get_change (self, claim) / lks_time_diff_get_change (self->time) <
          MIN_SHARE_OF_DRIFT)
    return;
  finding = lks_search_add (
      self, mechanism == LKS_BY_INPUT ? LKS_FINDING_IDLE : LKS_FINDING_COMPUTE, mechanism, claim);
  lks_search_make_lead (self, finding, claim);
  memcpy (finding->amounts, times, sizeof finding->amounts);
  finding->is_drift = TRUE;
}

static gboolean
is_own_copy (const LksSearch *self, guint32 index, gconstpointer includes_fills)
{
  const LksLeaf *leaf = lks_search_get (self, index)->leaf;

  return leaf->part == LKS_TIME_COPIES &&
         (includes_fills != NULL || !lks_vocabulary_only_fills (leaf->work->name));
}

/* Memsets are no news, but the figures are those of the ledger's row. */
static void
search_copies (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_own_copy, NULL);
  g_autoptr (LksClaim) row = lks_search_select (self, is_own_copy, "");
  double times[LKS_N_SIDES], least = MIN_SHARE_OF_STEP * self->step;
  LksSide side;

  lks_search_add_up (self, claim, times);
  side = lks_search_get_longer_side (self, times[1] - times[0]);
  if (lks_counts_differ (times, FAR_OTHER_COPIES) &&
      lks_search_count_steps (self, claim, side, fmax (least, times[side] / 2)) ==
          lks_steps_count (self->time->steps[side], LKS_STEP_STEADY, NULL) &&
      self->time->pace != LKS_PACE_UNKNOWN)
    lks_search_make_lead (self, lks_search_add (self, LKS_FINDING_COMPUTE, LKS_BY_COPY, row), row);
}

void
lks_search_slight_change (LksSearch *self)
{
  static void (*const searches[]) (LksSearch *) = { lks_search_slight_collectives, search_copies,
                                                    search_kernels };

  if (self->lost[0] + self->lost[1] > 0 ||
      !lks_runs_have_same_device (self->diff->runs[0], self->diff->runs[1]))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (searches) && !has_found_edit (self); i++)
    searches[i](self);
  lks_search_drifted_input (self);
  lks_search_drifted_copies (self);
}
