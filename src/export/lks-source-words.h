/* The names, places and remarks of sources, translated.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-source.h"

/* Any of these may be NULL, here and below. */
typedef struct
{
  char *places[LKS_N_SIDES];
  char *texts[LKS_N_SIDES];
} LksRowWords;

typedef struct
{
  char *where;
  char *texts[LKS_N_SIDES];
  char *sentence; /* among the ranks of one run: the whole story */
} LksDifferenceWords;

char *lks_phrase_source_name (const LksSource *source);
char *lks_phrase_source_title (const LksSource *source, LksSide side);
GPtrArray *lks_phrase_remarks (const LksSource *source, GArray *remarks);
LksRowWords lks_word_row (const LksSource *source, const LksSourceRow *row);
LksDifferenceWords lks_word_difference (const LksSource *source, const LksDifference *difference);
void lks_row_words_clear (LksRowWords *self);
void lks_difference_words_clear (LksDifferenceWords *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LksRowWords, lks_row_words_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LksDifferenceWords, lks_difference_words_clear)
