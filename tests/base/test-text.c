/* SPDX-License-Identifier: MIT */

#include "base/lks-number.h"
#include "base/lks-output.h"
#include "base/lks-symbol.h"
#include "base/lks-text.h"
#include "support/lks-test.h"

#include <unistd.h>

static void
test_fixed_point (void)
{
  static const struct
  {
    const char *text;
    int decimals;
    gint64 value;

  } cases[] = {
    { "1712195495519762.655", 3, 1712195495519762655 },
    { "9.6e-05", 6, 96 },
    { "42496.0", 3, 42496000 },
    { " 17.5\t", 0, 18 },
    { "-0.0005", 3, -1 },
    { "1.7364088837322415E+15", 3, 1736408883732241500 },
    { "0.00000000000000000000000012345", 3, 0 },
    { "1.23456789012345678901234567", 3, 1235 },
    { "1e400", 0, LKS_UNKNOWN },
    { "99999999999999999999", 0, LKS_UNKNOWN },
    { "NaN", 0, LKS_UNKNOWN },
    { "", 0, LKS_UNKNOWN },
    { "1e", 0, LKS_UNKNOWN },
    { "1.2.3", 0, LKS_UNKNOWN },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (lks_parse_fixed (lks_slice (cases[i].text), cases[i].decimals), ==,
                     cases[i].value);
}

static void
test_quantities (void)
{
  g_assert_cmpstr (lks_test_keep (lks_format_quantity (99973277, LKS_UNIT_TIME)), ==, "99.97 ms");
  g_assert_cmpstr (lks_test_keep (lks_format_exact (99973277, LKS_UNIT_TIME)), ==, "99.973277 ms");
  g_assert_cmpstr (lks_test_keep (lks_format_change (-6018600, LKS_UNIT_TIME)), ==, "−6.019 ms");
  g_assert_cmpstr (lks_test_keep (lks_format_change (-9999999.9, LKS_UNIT_TIME)), ==, "−10.00 ms");
  g_assert_cmpstr (lks_test_keep (lks_format_change (2.5e-5, LKS_UNIT_BANDWIDTH)), ==,
                   "+25.00 kB/s");
  g_assert_cmpstr (lks_test_keep (lks_format_change (8, LKS_UNIT_SIZE)), ==, "+8 B");
  g_assert_cmpstr (lks_test_keep (lks_format_change (NAN, LKS_UNIT_SIZE)), ==, LKS_NO_VALUE);
  g_assert_cmpstr (lks_test_keep (lks_format_ranges ((int[]){ 0, 1, 2, 3, 8 }, 5)), ==, "0-3, 8");
  g_assert_cmpstr (lks_test_keep (lks_format_shapes ("[[8,16],[],[16]]")), ==, "8×16, 16");
  g_assert_cmpstr (lks_test_keep (lks_text_bind_units ("5 steps of 2.5 µs, 3 MB, 4 %")), ==,
                   "5 steps of 2.5\u00a0µs, 3\u00a0MB, 4\u00a0%");
}

static void
test_names (void)
{
  g_assert_cmpint (lks_text_compare_naturally ("rank2", "rank10"), <, 0);
  g_assert_cmpint (lks_text_compare_naturally ("a007", "a7"), !=, 0);
  g_assert_cmpstr (lks_test_keep (lks_text_shorten ("äbcdefghïj", 5)), ==, "äb…ïj");
  g_assert_cmpstr (
      lks_test_keep (lks_symbol_get_gist (
          "void lib::(anonymous namespace)::fill_kernel<4, lib::Fill<float>, std::array<char*, 1ul> >(int, lib::Fill<float>)")),
      ==, "fill_kernel<Fill, float>");
  g_assert_cmpstr (
      lks_test_keep (lks_symbol_get_gist ("void mul<(quant)12, 128, false>(char const*)")), ==,
      "mul<128, quant 12>");
  g_assert_cmpstr (
      lks_test_keep (lks_symbol_get_gist (
          "std::enable_if<(((8)>(0)))&&lib::Has<lib::Half>::value, void>::type lib::norm<lib::Half, 8>(lib::Half*)")),
      ==, "norm<Half>");
  g_assert_cmpstr (lks_test_keep (lks_symbol_get_gist (lks_test_keep (
                       g_strconcat ("_ZN3lib6launchINS_4gemm7ProductILi128ENS1_1CENS1_4LoopI",
                                    lks_test_keep (g_strnfill (2000, 'i')), "EEEEEvv", NULL)))),
                   ==, "launch<Product, Loop>");
  g_assert_cmpstr (lks_test_keep (lks_symbol_get_gist ("triton_poi_gelu_3_0d1d2de")), ==,
                   "triton_poi_gelu_3");
  g_assert_cmpstr (
      lks_test_keep (lks_symbol_get_gist (
          "site/package/models/detector/image_processing_detector.py(503): post_process_boxes")),
      ==, "package/models/detector/image_processing_detector.py(503): post_process_boxes");
  g_assert_cmpstr (
      lks_test_keep (lks_symbol_get_gist (
          "gemm_bf16_tn_tile128x64x32_stages3_warps2x2_swizzle0_prefetch1_split0_store2_kernel")),
      ==, "gemm_bf16_tn_tile128x64x32");
  g_assert_cmpstr (lks_test_keep (lks_symbol_get_gist ("sgemm_128x64_tn")), ==, "sgemm_128x64_tn");
  g_assert_cmpstr (lks_test_keep (lks_format_change (1e-9, LKS_UNIT_RATE)), ==, "0");
  g_assert_cmpstr (lks_test_keep (lks_symbol_get_gist (
                       "a/rather/long/path/to/some/training/script.py(12): main")),
                   ==, "a/rather/long/path/to/some/training/script.py(12): main");
  g_assert_cmpstr (lks_test_keep (lks_text_for_terminal ("a\033[2J\xc2\x9b")), ==,
                   "a\\x1b[2J\\x9b");
}

static void
test_inputs_are_protected (void)
{
  const char *input = lks_test_keep (g_path_get_dirname (lks_test_write ("run/file", "")));

  g_assert_no_errno (symlink (input, lks_test_path ("link")));
  g_assert_false (lks_output_check_outside (lks_test_path ("run/report"), input, NULL));
  g_assert_false (lks_output_check_outside (
      lks_test_keep (g_strconcat (lks_test_path ("link"), "/new/report", NULL)), input, NULL));
  g_assert_true (lks_output_check_outside (lks_test_path ("run-report"), input, NULL));
}

static void
test_median (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int round = 0; round < 2000; round++)
    {
      gint64 values[100], sorted[100] = { 0 };
      int length = g_rand_int_range (random, 1, 101), n_sorted = 0, most = 1 + round % 40;

      for (int i = 0; i < length; i++)
        values[i] = g_rand_int_range (random, 0, most + 1);
      for (int value = 0; value <= most; value++)
        for (int i = 0; i < length; i++)
          if (values[i] == value)
            sorted[n_sorted++] = value;
      g_assert_cmpint (lks_median (values, length), ==,
                       (sorted[(length - 1) / 2] + sorted[length / 2]) / 2);
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/number/fixed-point", test_fixed_point);
  g_test_add_func ("/text/quantities", test_quantities);
  g_test_add_func ("/text/names", test_names);
  g_test_add_func ("/output/inputs-are-protected", test_inputs_are_protected);
  g_test_add_func ("/number/median", test_median);
  return g_test_run ();
}
