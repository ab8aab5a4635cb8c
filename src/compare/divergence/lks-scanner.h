/* Finds the tokens of lines quickly. A log has few kinds of line, which differ in their digits
 * alone, so the tokens of each kind are remembered.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-tokens.h"

typedef struct _LksScanner LksScanner;

/* Valid until its side scans another. */
typedef struct
{
  LksSlice text;
  const LksToken *tokens;
  guint n_tokens;
  gboolean is_put_off; /* it has no step, rank or series; its other tokens were not looked for */
} LksScannedLine;

LksScanner *lks_scanner_new (const LksRules *rules, LksSyntax syntax);
void lks_scanner_free (LksScanner *self);
const LksTokenizer *lks_scanner_get_tokenizer (const LksScanner *self);
const LksScannedLine *
lks_scanner_scan (LksScanner *self, LksSide side, LksSlice text, gboolean may_put_off);
