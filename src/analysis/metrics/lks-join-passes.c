/* A profiler runs the program once for each pass of counters, and newer ones leave the files apart.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/metrics/lks-workload.h"

#include <math.h>

/* The dispatches of one kernel in the joined table. */
typedef struct
{
  GArray *rows;       /* of guint32 */
  GHashTable *n_seen; /* by the hash of a pass's counters */
} Kernel;

static void
kernel_free (gpointer data)
{
  g_array_unref (((Kernel *) data)->rows);
  g_hash_table_unref (((Kernel *) data)->n_seen);
  g_free (data);
}

static gpointer
hash_counters (const LksCounters *pass, guint *n_counters)
{
  guint64 hash = 0;

  *n_counters = 0;
  LKS_FOR_EACH_POINTER (LksCounterColumn, column, pass->columns)
    if (column->is_counter)
      {
        hash += lks_hash_mix (0, lks_hash_text (column->name));
        ++*n_counters;
      }
  return GSIZE_TO_POINTER ((gsize) hash);
}

static guint32
find_row (LksCounters *joined, GHashTable *kernels, gpointer counters, const LksDispatch *dispatch)
{
  Kernel *kernel = g_hash_table_lookup (kernels, dispatch->kernel);
  guint n_seen;

  if (kernel == NULL)
    {
      kernel = g_new (Kernel, 1);
      *kernel = (Kernel){ lks_array_new (sizeof (guint32)), g_hash_table_new (NULL, NULL) };
      g_hash_table_insert (kernels, (gpointer) dispatch->kernel, kernel);
    }
  n_seen = GPOINTER_TO_UINT (g_hash_table_lookup (kernel->n_seen, counters));
  g_hash_table_insert (kernel->n_seen, counters, GUINT_TO_POINTER (n_seen + 1));
  if (n_seen == kernel->rows->len)
    *(guint32 *) lks_array_grow (kernel->rows) = lks_counters_add_row (joined, *dispatch);
  return *LKS_AT (kernel->rows, guint32, n_seen);
}

/* The n-th dispatch of a kernel is the same one in every pass, whatever its id. Files with the same
 * counters are of different processes, so their dispatches follow each other. A duration is the
 * median over all counters, as in a file of the long form. */
LksCounters *
lks_join_passes (const GPtrArray *passes)
{
  LksCounters *joined =
      lks_counters_new (((LksCounters *) passes->pdata[0])->file, LKS_COUNTERS_RAW);
  g_autoptr (GHashTable) kernels = g_hash_table_new_full (NULL, NULL, NULL, kernel_free);
  g_autoptr (GPtrArray) timings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  LKS_FOR_EACH_POINTER (LksCounters, pass, passes)
    {
      g_autofree guint32 *rows = lks_indexes_new (pass->rows->len);
      guint n_counters;
      gpointer counters = hash_counters (pass, &n_counters);

      for (guint32 i = 0; i < pass->rows->len; i++)
        {
          const LksDispatch *dispatch = LKS_AT (pass->rows, LksDispatch, i);

          rows[i] = find_row (joined, kernels, counters, dispatch);
          if (rows[i] == timings->len)
            g_ptr_array_add (timings, lks_array_new (sizeof (LksTiming)));
          if (!isnan (dispatch->duration))
            *(LksTiming *) lks_array_grow (timings->pdata[rows[i]]) =
                (LksTiming){ dispatch->duration, n_counters };
        }
      LKS_FOR_EACH_POINTER (LksCounterColumn, from, pass->columns)
        {
          LksCounterColumn *to = lks_counters_ensure (joined, from->name, from->is_counter);

          for (guint32 i = 0; i < from->values->len; i++)
            lks_counters_set (joined, to, rows[i], lks_counter_column_get (from, i));
        }
    }
  for (guint32 i = 0; i < timings->len; i++)
    LKS_AT (joined->rows, LksDispatch, i)->duration = lks_timings_get_median (timings->pdata[i]);
  return joined;
}
