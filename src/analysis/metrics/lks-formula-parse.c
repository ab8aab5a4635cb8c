/* Turns a formula into steps for a stack, so that only parentheses cost any depth.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/metrics/lks-formula.h"

#include "base/lks-limits.h"

#include <math.h>

typedef struct
{
  const char *next;
  GArray *steps;
  guint depth;
  LksFault fault;
} Parser;

/* A higher level binds tighter. A sign comes before any that it starts with. */
static const struct
{
  const char *sign;
  int level;
  LksFormulaOp op;
} operators[] = {
  { "or", 0, LKS_OP_OR },      { "and", 1, LKS_OP_AND },    { "==", 2, LKS_OP_EQUAL },
  { "!=", 2, LKS_OP_UNEQUAL }, { "<=", 2, LKS_OP_AT_MOST }, { ">=", 2, LKS_OP_AT_LEAST },
  { "<", 2, LKS_OP_LESS },     { ">", 2, LKS_OP_GREATER },  { "+", 3, LKS_OP_ADD },
  { "-", 3, LKS_OP_SUBTRACT }, { "*", 4, LKS_OP_MULTIPLY }, { "/", 4, LKS_OP_DIVIDE },
  { "%", 4, LKS_OP_MOD },
};

static const struct
{
  const char *name;
  guint n_arguments;
  LksFormulaOp op;
} functions[] = {
  { "AVG", 1, LKS_OP_AVG },       { "SUM", 1, LKS_OP_SUM },
  { "MIN", 1, LKS_OP_LEAST },     { "MAX", 1, LKS_OP_MOST },
  { "MIN", 2, LKS_OP_MIN },       { "MAX", 2, LKS_OP_MAX },
  { "STD", 1, LKS_OP_STD },       { "MEDIAN", 1, LKS_OP_MEDIAN },
  { "TO_INT", 1, LKS_OP_TO_INT }, { "QUANTILE", 2, LKS_OP_QUANTILE },
  { "ROUND", 2, LKS_OP_ROUND },   { "MOD", 2, LKS_OP_MOD },
};

static gboolean parse_choice (Parser *self);
static gboolean parse_signed (Parser *self);

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static void
skip_spaces (Parser *self)
{
  while (g_ascii_isspace (*self->next))
    self->next++;
}

static gboolean
take (Parser *self, const char *sign)
{
  gsize length;

  skip_spaces (self);
  if (*self->next != sign[0])
    return FALSE;
  length = strlen (sign);
  if (strncmp (self->next, sign, length) != 0 ||
      (is_word_character (sign[0]) && is_word_character (self->next[length])))
    return FALSE;
  self->next += length;
  return TRUE;
}

static gboolean
fail (Parser *self, LksGap gap, LksSlice culprit)
{
  self->fault = (LksFault){ gap, culprit };
  return FALSE;
}

static gboolean
fail_here (Parser *self)
{
  return fail (self, LKS_GAP_SYNTAX, lks_slice (self->next));
}

static gboolean
expect (Parser *self, const char *sign)
{
  return take (self, sign) || fail_here (self);
}

static gboolean
emit (Parser *self, LksFormulaOp op, double number, LksSlice name)
{
  LksFormulaStep step = { op, number, name };

  g_array_append_val (self->steps, step);
  return TRUE;
}

static gboolean
emit_op (Parser *self, LksFormulaOp op)
{
  return emit (self, op, 0, lks_slice (""));
}

/* Every recursion goes through here. */
static gboolean
descend (Parser *self, gboolean (*parse) (Parser *self))
{
  gboolean is_sound;

  if (self->depth == LKS_LIMIT_NESTING)
    return fail (self, LKS_GAP_NESTING, lks_slice (""));
  self->depth++;
  is_sound = parse (self);
  self->depth--;
  return is_sound;
}

static LksSlice
take_word (Parser *self)
{
  const char *start = self->next;

  while (is_word_character (*self->next))
    self->next++;
  return (LksSlice){ start, self->next - start };
}

static gboolean
parse_call (Parser *self, LksSlice name)
{
  guint n_arguments = 0;
  gboolean is_known = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    is_known |= lks_slice_is (name, functions[i].name);
  if (!is_known)
    return fail (self, LKS_GAP_FUNCTION, name);

  for (; n_arguments == 0 || take (self, ","); n_arguments++)
    if (!descend (self, parse_choice))
      return FALSE;
  if (n_arguments == 1 && lks_slice_is (name, "ROUND"))
    n_arguments += emit (self, LKS_OP_NUMBER, 0, lks_slice (""));
  if (!expect (self, ")"))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    if (lks_slice_is (name, functions[i].name) && functions[i].n_arguments == n_arguments)
      return emit_op (self, functions[i].op);
  return fail (self, LKS_GAP_FUNCTION, name);
}

static gboolean
parse_name (Parser *self)
{
  LksSlice name = take_word (self);
  gsize n_digits = *self->next == '[' ? strspn (self->next + 1, "0123456789") : 0;

  if (lks_slice_is (name, "None"))
    return emit (self, LKS_OP_NUMBER, NAN, lks_slice (""));
  if (n_digits > 0 && self->next[n_digits + 1] == ']')
    {
      name.length += n_digits + 2;
      self->next += n_digits + 2;
    }
  else if (take (self, "("))
    return parse_call (self, name);
  return emit (self, LKS_OP_COUNTER, 0, name);
}

static gboolean
parse_atom (Parser *self)
{
  char *end;
  double number;

  if (take (self, "("))
    return descend (self, parse_choice) && expect (self, ")");
  if (self->next[0] == '$' && is_word_character (self->next[1]))
    {
      self->next++;
      return emit (self, LKS_OP_VARIABLE, 0, take_word (self));
    }
  if (g_ascii_isalpha (*self->next) || *self->next == '_')
    return parse_name (self);
  if (!g_ascii_isdigit (self->next[self->next[0] == '.']))
    return fail_here (self);

  number = g_ascii_strtod (self->next, &end);
  self->next = end;
  return emit (self, LKS_OP_NUMBER, number, lks_slice (""));
}

static gboolean
parse_signed (Parser *self)
{
  if (take (self, "-"))
    return descend (self, parse_signed) && emit_op (self, LKS_OP_NEGATE);
  if (take (self, "+"))
    return descend (self, parse_signed);
  if (!parse_atom (self))
    return FALSE;
  return !take (self, "**") || (descend (self, parse_signed) && emit_op (self, LKS_OP_POWER));
}

/* Operands joined by operators of at least @level. */
static gboolean
parse_chain (Parser *self, int level)
{
  if (!parse_signed (self))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (operators);)
    if (operators[i].level < level || !take (self, operators[i].sign))
      i++;
    else if (parse_chain (self, operators[i].level + 1) && emit_op (self, operators[i].op))
      i = 0;
    else
      return FALSE;
  return TRUE;
}

static gboolean
parse_choice (Parser *self)
{
  if (!parse_chain (self, 0))
    return FALSE;
  return !take (self, "if") || (parse_chain (self, 0) && expect (self, "else") &&
                                descend (self, parse_choice) && emit_op (self, LKS_OP_CHOOSE));
}

/* Returns LksFormulaSteps, which borrow from @text as @fault does. NULL if it is no formula. */
GArray *
lks_formula_parse (const char *text, LksFault *fault)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (LksFormulaStep));
  Parser self = { .next = text, .steps = steps };

  if (parse_choice (&self) && (*self.next == '\0' || fail_here (&self)))
    return g_steal_pointer (&steps);
  *fault = self.fault;
  return NULL;
}

/* The same for formulas that differ only in spacing, idle parentheses and how numbers are spelt. */
guint64
lks_formula_hash (const GArray *steps)
{
  guint64 hash = 0;

  LKS_FOR_EACH (LksFormulaStep, step, steps)
    {
      hash = lks_hash_mix (hash, step->op);
      hash = lks_hash_mix (hash, lks_hash_slice (step->op == LKS_OP_NUMBER
                                                     ? (LksSlice){ (const char *) &step->number,
                                                                   sizeof step->number }
                                                     : step->name));
    }
  return hash;
}
