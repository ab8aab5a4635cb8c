/* The formulas of rocprofiler-compute's panels: a small part of Python, over columns of numbers.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* Why there is no value. */
typedef enum
{
  LKS_GAP_NONE,
  LKS_GAP_NO_FORMULA,
  LKS_GAP_SYNTAX,     /* the culprit is the text from where it stops making sense */
  LKS_GAP_NESTING,    /* over LKS_LIMIT_NESTING */
  LKS_GAP_FUNCTION,   /* the culprit is unknown, or was given what it cannot take */
  LKS_GAP_COUNTER,    /* the culprit was not recorded */
  LKS_GAP_VARIABLE,   /* likewise */
  LKS_GAP_PASS,       /* likewise */
  LKS_GAP_NO_SUMMARY, /* the result is a value for each dispatch */
  LKS_GAP_UNDEFINED,  /* as 0/0 is */
  LKS_GAP_NOT_STORED, /* the file has the metric, but no number for it */
} LksGap;

typedef struct
{
  LksGap gap;
  LksSlice culprit; /* borrowed from a formula's text */
} LksFault;

/* One number, or one for each dispatch. NAN is a missing value. */
typedef struct
{
  double number;
  double *vector; /* owned, or NULL */
} LksOperand;

typedef enum
{
  LKS_OP_NUMBER,
  LKS_OP_COUNTER,
  LKS_OP_VARIABLE,

  LKS_OP_NEGATE,
  LKS_OP_TO_INT,

  LKS_OP_AVG,
  LKS_OP_SUM,
  LKS_OP_LEAST,
  LKS_OP_MOST,
  LKS_OP_STD,
  LKS_OP_MEDIAN,

  LKS_OP_QUANTILE,
  LKS_OP_ADD,
  LKS_OP_SUBTRACT,
  LKS_OP_MULTIPLY,
  LKS_OP_DIVIDE,
  LKS_OP_MOD,
  LKS_OP_POWER,
  LKS_OP_ROUND,
  LKS_OP_MIN,
  LKS_OP_MAX,
  LKS_OP_EQUAL,
  LKS_OP_UNEQUAL,
  LKS_OP_LESS,
  LKS_OP_AT_MOST,
  LKS_OP_GREATER,
  LKS_OP_AT_LEAST,
  LKS_OP_AND,
  LKS_OP_OR,

  LKS_OP_CHOOSE,
} LksFormulaOp;

typedef struct
{
  LksFormulaOp op;
  double number;
  LksSlice name; /* of a counter, or of a variable without its sign */
} LksFormulaStep;

/* Sets @value for a counter or variable, or else @fault. */
typedef gboolean (*LksFetchFunc) (const LksFormulaStep *step,
                                  gpointer user_data,
                                  LksOperand *value,
                                  LksFault *fault);

GArray *lks_formula_parse (const char *text, LksFault *fault);
guint64 lks_formula_hash (const GArray *steps);
gboolean lks_formula_run (const GArray *steps,
                          gsize n_dispatches,
                          LksFetchFunc fetch,
                          gpointer user_data,
                          LksOperand *result,
                          LksFault *fault);
void lks_operand_get_quantiles (LksOperand *self,
                                gsize n_dispatches,
                                const double *shares,
                                double *quantiles,
                                gsize n_quantiles);
