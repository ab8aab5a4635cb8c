/* Finds the parts of a line that are more than text: what is masked, and numbers with their names.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-rules.h"

typedef enum
{
  LKS_SYNTAX_VALUE, /* of one field; it has numbers, and nothing is masked */
  LKS_SYNTAX_LOG,
  LKS_SYNTAX_JSON,
} LksSyntax;

typedef enum
{
  LKS_TOKEN_NUMBER,
  LKS_TOKEN_STEP,
  LKS_TOKEN_RANK,

  /* These are masked. */
  LKS_TOKEN_STAMP,
  LKS_TOKEN_TIMING,
  LKS_TOKEN_IGNORED, /* by the user's rule */
} LksTokenKind;

typedef struct
{
  guint32 start;
  guint32 end;
  guint32 name; /* of a number that belongs to a series; or LKS_NONE */
  guint8 kind;
  guint8 is_real; /* as it is spelt */
} LksToken;

typedef struct
{
  LksSyntax syntax;
  const LksRules *rules;
  GPtrArray *names;    /* of series, which tokens index */
  GHashTable *indexes; /* by name */
  GPtrArray *masked;   /* names of the fields and labels that were masked */
  gboolean has_timing;
  GString *scratch;
  GArray *stamps;
  GArray *labels;
} LksTokenizer;

void lks_tokenizer_init (LksTokenizer *self, const LksRules *rules, LksSyntax syntax);
void lks_tokenizer_clear (LksTokenizer *self);
void lks_tokenizer_run (LksTokenizer *self, LksSlice line, GArray *tokens);

double lks_token_get_value (const LksToken *token, const char *line);

static inline gboolean
lks_token_is_masked (const LksToken *token)
{
  return token->kind >= LKS_TOKEN_STAMP;
}
