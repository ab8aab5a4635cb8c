/* Which files are read, how recordings are, and what in them does not count.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-inventory.h"

/* Lists end with NULL. Any list or text may be NULL. */
typedef struct
{
  GStrv fields;   /* to ignore */
  GStrv patterns; /* regular expressions to mask */
  gboolean is_exact;
  char *schema;
  GStrv import_folders;
  char *roots;             /* "HEADER,BODY" */
  gboolean reads_any_file; /* a single file is compared as text even if a reader has claimed it */
  double tolerance;        /* numbers that differ by no more than this share are equal */
  GStrv excludes;          /* globs of paths to pass over */
  GStrv communication;     /* regular expressions for further kernels that communicate */
  LksTopics unneeded;      /* files that bear on nothing else are passed over */
} LksRules;

void lks_rules_copy (LksRules *self, const LksRules *from);
void lks_rules_clear (LksRules *self);
gboolean lks_rules_equal (const LksRules *a, const LksRules *b);
gboolean lks_rules_choose_same_files (const LksRules *a, const LksRules *b);
gboolean lks_rules_parse_tolerance (LksRules *self, const char *text, GError **error);
gboolean lks_rules_check (const LksRules *self, GError **error);
gboolean lks_rules_ignore (const LksRules *self, const char *path);
void lks_rules_add (GStrv *list, const char *item);
char *lks_path_strip_indexes (const char *path);
