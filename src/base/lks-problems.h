/* What went wrong, and where, collected instead of stopping the load.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef enum
{
  LKS_SEVERITY_WARNING, /* everything was read, but something is assumed or absent */
  LKS_SEVERITY_ERROR,   /* data was lost */
} LksSeverity;

typedef struct
{
  LksSeverity severity;
  char *file;  /* NULL when no one file is at fault */
  gint64 line; /* from 1; 0 when it does not apply */
  char *message;
} LksProblem;

GPtrArray *lks_problems_new (void);
void lks_problems_add (GPtrArray *problems,
                       LksSeverity severity,
                       const char *file,
                       gint64 line,
                       const char *format,
                       ...) G_GNUC_PRINTF (5, 6);
void lks_problems_addv (GPtrArray *problems,
                        LksSeverity severity,
                        const char *file,
                        gint64 line,
                        const char *format,
                        va_list arguments) G_GNUC_PRINTF (5, 0);
gboolean lks_problems_have_error (const GPtrArray *problems);
char *lks_problem_format_place (const LksProblem *problem);
