/* The loaders and comparisons on many threads at once, for a build with -Db_sanitize=thread.
 *
 * SPDX-License-Identifier: MIT
 */

#include "document/lks-results.h"
#include "formats/lks-load.h"
#include "support/lks-test.h"

#define N_THREADS 4

/* GLib locks with futexes, which ThreadSanitizer cannot see. The linker sends our calls here. */
void __tsan_acquire (void *address);
void __tsan_release (void *address);
void __real_g_mutex_lock (GMutex *mutex);
void __real_g_mutex_unlock (GMutex *mutex);
void __real_g_once_init_leave (void *location, gsize result);
void __wrap_g_mutex_lock (GMutex *mutex);
void __wrap_g_mutex_unlock (GMutex *mutex);
void __wrap_g_once_init_leave (void *location, gsize result);

void
__wrap_g_mutex_lock (GMutex *mutex)
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

void
__wrap_g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

void
__wrap_g_once_init_leave (void *location, gsize result)
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}

static gpointer
load (gpointer path)
{
  return lks_load (path, NULL, NULL, NULL);
}

static gpointer
compare (gpointer runs)
{
  g_autoptr (LksQuery) query = lks_query_new ();

  return lks_results_new (runs, query, NULL, FALSE, NULL, NULL);
}

static void
run_together (GThreadFunc work, gconstpointer data, gpointer results[N_THREADS])
{
  GThread *threads[N_THREADS];

  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new (NULL, work, (gpointer) data);
  for (guint i = 0; i < N_THREADS; i++)
    {
      results[i] = g_thread_join (threads[i]);
      g_assert_nonnull (results[i]);
    }
}

static void
check (const char *path)
{
  gpointer runs[N_THREADS], results[N_THREADS];

  run_together (load, path, runs);
  lks_results_unref (compare ((gpointer[]){ runs[0], NULL }));
  run_together (compare, runs, results);
  for (guint i = 0; i < N_THREADS; i++)
    {
      g_assert_cmpstr (lks_test_list_problems (runs[i]), ==, lks_test_list_problems (runs[0]));
      lks_results_unref (results[i]);
    }
  for (guint i = 0; i < N_THREADS; i++)
    lks_run_unref (runs[i]);
}

static void
test_made_up (void)
{
  check (lks_test_make_profile ("ascend", "--nodes 200 --metrics 50"));
  check (lks_test_make_profile ("kineto", "--format kineto --gzip"));
  check (TEST_SOURCE_ROOT "/tests/fuzz/inputs");

  /* Not the xz files. A helper process unpacks those, and GLib starts it under locks of its own. */
  check (TEST_SOURCE_ROOT "/tests/fixtures/digest-1");
  check (TEST_SOURCE_ROOT "/tests/fixtures/digest-2");
  check (TEST_SOURCE_ROOT "/tests/fixtures/release-0.1");
}

static void
test_sample (gconstpointer name)
{
  if (!lks_test_skips_for_lack_of_samples ())
    check (lks_test_sample (name));
}

int
main (int argc, char **argv)
{
  /* One of each kind: more of the same would take minutes here, and run no other code. */
  static const char *const samples[] = {
    "ascend/cluster-db-8rank-2024",
    "ascend/cnn-ddp-db-level1",
    "ascend/cnn-ddp-text-level1",
    "ascend/pp16-2023-ranks01",
    "ascend/qwen3-4rank-pp2dp2",
    "pairs/sam_fp32_to_bf16/baseline",
    "recordings",
    "rocm/analysis-db",
    "rocm/later-samples",
    "rocm/rocprofv3",
    "rocm/workloads",
  };

  lks_test_init (&argc, &argv);
  g_test_add_func ("/races/made-up", test_made_up);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    g_test_add_data_func (lks_test_keep (g_strconcat ("/races/samples/", samples[i], NULL)),
                          samples[i], test_sample);
  return g_test_run ();
}
