/* SPDX-License-Identifier: MIT */

#include "base/lks-problems.h"

static void
problem_free (gpointer data)
{
  LksProblem *problem = data;

  g_free (problem->file);
  g_free (problem->message);
  g_free (problem);
}

GPtrArray *
lks_problems_new (void)
{
  return g_ptr_array_new_with_free_func (problem_free);
}

void
lks_problems_addv (GPtrArray *problems,
                   LksSeverity severity,
                   const char *file,
                   gint64 line,
                   const char *format,
                   va_list arguments)
{
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  LksProblem *problem = g_new0 (LksProblem, 1);

  problem->severity = severity;
  problem->file = file != NULL ? g_utf8_make_valid (file, -1) : NULL;
  problem->line = line;
  problem->message = g_utf8_make_valid (message, -1);
  g_ptr_array_add (problems, problem);
}

void
lks_problems_add (GPtrArray *problems,
                  LksSeverity severity,
                  const char *file,
                  gint64 line,
                  const char *format,
                  ...)
{
  va_list arguments;

  va_start (arguments, format);
  lks_problems_addv (problems, severity, file, line, format, arguments);
  va_end (arguments);
}

/* Returns "file:line", "file" or NULL. */
char *
lks_problem_format_place (const LksProblem *problem)
{
  if (problem->file != NULL && problem->line > 0)
    return g_strdup_printf ("%s:%" G_GINT64_FORMAT, problem->file, problem->line);
  return g_strdup (problem->file);
}

gboolean
lks_problems_have_error (const GPtrArray *problems)
{
  LKS_FOR_EACH_POINTER (LksProblem, problem, problems)
    if (problem->severity == LKS_SEVERITY_ERROR)
      return TRUE;
  return FALSE;
}
