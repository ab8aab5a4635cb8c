/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-log.h"

#include "compare/divergence/lks-terminal.h"

/* A higher number is taken for no rank. */
#define MAX_RANK 262143

/* Of all ranks together. The first few are kept in more detail than a screen can show. */
#define MAX_SERIES 20000
#define N_DETAILED_SERIES 64
#define POINTS_IN_DETAIL 2048
#define POINTS_IN_OUTLINE 128

typedef struct
{
  int steps[LKS_N_SIDES];
  gint64 bar_totals[LKS_N_SIDES]; /* the longest bar is that of training, and not of evaluation */
  gboolean names_steps[LKS_N_SIDES];
  GPtrArray *series; /* by the index of its name; with holes */
} Printer;

struct _LksLog
{
  const LksRules *rules;
  LksCursorFlags flags;
  LksMasks *masks;
  LksMasks *own_masks;
  GString *cleaned[LKS_N_SIDES];
  GPtrArray *printers; /* by rank, plus one; with holes */
  GPtrArray *series;
  guint n_ranks;
  gboolean had_codes;
  gboolean had_bars;
  gboolean has_too_many;
};

static void
printer_free (gpointer data)
{
  if (data != NULL)
    g_ptr_array_unref (((Printer *) data)->series);
  g_free (data);
}

static Printer *
get_printer (LksLog *self, int rank)
{
  guint index = rank + 1;

  if (G_UNLIKELY (index >= self->printers->len))
    g_ptr_array_set_size (self->printers, (int) index + 1);
  if (G_UNLIKELY (self->printers->pdata[index] == NULL))
    {
      self->printers->pdata[index] = g_memdup2 (
          &(Printer){ .steps = { -1, -1 }, .series = g_ptr_array_new () }, sizeof (Printer));
      self->n_ranks += rank >= 0;
    }
  return self->printers->pdata[index];
}

/* NULL past the limit. */
static LksSeries *
get_series (LksLog *self, Printer *printer, int rank, guint32 name)
{
  if (G_UNLIKELY (name >= printer->series->len))
    g_ptr_array_set_size (printer->series, (int) name + 1);
  if (G_LIKELY (printer->series->pdata[name] != NULL))
    return printer->series->pdata[name];
  self->has_too_many = self->series->len == MAX_SERIES;
  if (!self->has_too_many)
    g_ptr_array_add (
        self->series,
        printer->series->pdata[name] = lks_series_new (
            lks_masks_get_tokenizer (self->masks)->names->pdata[name], rank, self->rules->tolerance,
            self->series->len < N_DETAILED_SERIES ? POINTS_IN_DETAIL : POINTS_IN_OUTLINE));
  return printer->series->pdata[name];
}

/* -1 if it is negative or above @most. */
static int
get_count (const LksToken *token, const char *line, int most)
{
  double value = lks_token_get_value (token, line);

  return value >= 0 && value <= most ? (int) value : -1;
}

/* " 3: text" */
static int
read_task_label (LksSlice line)
{
  gsize i = 0, start;
  int label = 0;

  while (i < line.length && line.data[i] == ' ')
    i++;
  for (start = i; i < line.length && g_ascii_isdigit (line.data[i]) && label <= MAX_RANK; i++)
    label = label * 10 + (line.data[i] - '0');
  return i > start && label <= MAX_RANK && i + 1 < line.length && line.data[i] == ':' &&
                 g_ascii_isspace (line.data[i + 1])
             ? label
             : -1;
}

/* May replace @line with a cleaner one, which is valid until that side reads again. Returns FALSE
 * if nothing is left of it. */
gboolean
lks_log_read (LksLog *self, LksSide side, LksSlice *line, LksLogPlace *place)
{
  LksTerminalFinds finds = { .count = -1, .total = -1 };
  const LksScannedLine *scanned;
  Printer *printer;
  int rank = (self->flags & LKS_CURSOR_LABELLED) ? read_task_label (*line) : -1, step = -1;

  if ((self->flags & LKS_CURSOR_MASKED) && lks_terminal_may_be_meant (*line))
    {
      finds = lks_terminal_clean (*line, self->cleaned[side]);
      *line = (LksSlice){ self->cleaned[side]->str, self->cleaned[side]->len };
      self->had_codes |= finds.had_codes;
      self->had_bars |= finds.had_bars;
    }
  scanned = lks_masks_scan (self->masks, side, *line);
  for (const LksToken *token = scanned->tokens;
       token != NULL && token < scanned->tokens + scanned->n_tokens; token++)
    if (token->kind == LKS_TOKEN_RANK)
      rank = get_count (token, scanned->text.data, MAX_RANK);
    else if (token->kind == LKS_TOKEN_STEP)
      step = get_count (token, scanned->text.data, G_MAXINT);

  printer = get_printer (self, rank);
  if (step >= 0)
    {
      printer->steps[side] = step;
      printer->names_steps[side] = TRUE;
    }
  else if (finds.count >= 0 && finds.total >= printer->bar_totals[side] &&
           !printer->names_steps[side])
    {
      printer->steps[side] = (int) MIN (finds.count, G_MAXINT);
      printer->bar_totals[side] = finds.total;
    }
  *place = (LksLogPlace){ rank, printer->steps[side] };
  for (const LksToken *token = scanned->tokens;
       token != NULL && token < scanned->tokens + scanned->n_tokens; token++)
    {
      LksSeries *series =
          token->name != LKS_NONE ? get_series (self, printer, rank, token->name) : NULL;

      if (series != NULL)
        lks_series_add (series, side, place->step, lks_token_get_value (token, scanned->text.data));
    }
  return line->length > 0;
}

/* Of the two lines that were just read. */
gboolean
lks_log_last_agree (LksLog *self)
{
  return lks_masks_scanned_agree (self->masks);
}

gboolean
lks_log_agree (LksLog *self, LksSlice a, LksSlice b)
{
  return lks_masks_agree (self->masks, a, b);
}

gboolean
lks_log_differ_in_numbers (LksLog *self, LksSlice a, LksSlice b)
{
  return lks_masks_differ_in_numbers (self->masks, a, b);
}

gboolean
lks_log_has_series (const LksLog *self)
{
  return self->series->len > 0;
}

static int
compare_series (gconstpointer a, gconstpointer b)
{
  return lks_series_compare (*(LksSeries *const *) a, *(LksSeries *const *) b);
}

/* Gives @source the series, and the names of what else was masked. A number that is printed once is
 * no series. */
void
lks_log_finish (LksLog *self, LksSource *source)
{
  const LksTokenizer *tokenizer = lks_masks_get_tokenizer (self->masks);
  gsize n_series;
  g_autofree LksSeries **all = (LksSeries **) g_ptr_array_steal (self->series, &n_series);

  for (gsize i = 0; i < n_series; i++)
    {
      lks_series_finish (all[i]);
      if (MAX (all[i]->n_values[LKS_BASELINE], all[i]->n_values[LKS_CANDIDATE]) > 1)
        g_ptr_array_add (source->series, all[i]);
      else
        lks_series_free (all[i]);
    }
  g_ptr_array_sort (source->series, compare_series);

  if (tokenizer->has_timing)
    lks_source_remark (source, LKS_IGNORED_DURATIONS, NULL);
  if (self->had_bars)
    lks_source_remark (source, LKS_IGNORED_PROGRESS_BARS, NULL);
  if (self->had_codes)
    lks_source_remark (source, LKS_IGNORED_COLOURS, NULL);
  if (self->n_ranks > 1)
    lks_source_remark (source, LKS_IGNORED_ORDER_OF_RANKS, NULL);
  LKS_FOR_EACH_POINTER (char, name, tokenizer->masked)
    lks_source_remark (source, LKS_IGNORED_BY_NAME, name);
  if (self->has_too_many)
    lks_source_remark (source, LKS_NOTE_TOO_MANY_SERIES, NULL);
}

/* @text_masks are borrowed, and are used unless the log is JSON. */
LksLog *
lks_log_new (const LksRules *rules, LksCursorFlags flags, LksMasks *text_masks)
{
  LksLog *self = g_new0 (LksLog, 1);

  self->rules = rules;
  self->flags = flags;
  self->own_masks = (flags & LKS_CURSOR_JSON) ? lks_masks_new (rules, LKS_SYNTAX_JSON) : NULL;
  self->masks = self->own_masks != NULL ? self->own_masks : text_masks;
  self->printers = g_ptr_array_new_with_free_func (printer_free);
  self->series = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_series_free);
  LKS_FOR_EACH_SIDE (side)
    self->cleaned[side] = g_string_new (NULL);
  return self;
}

void
lks_log_free (LksLog *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_string_free (self->cleaned[side], TRUE);
  g_ptr_array_unref (self->series);
  g_ptr_array_unref (self->printers);
  g_clear_pointer (&self->own_masks, lks_masks_free);
  g_free (self);
}
