/* SPDX-License-Identifier: MIT */

#include "formats/metrics/lks-metric-names.h"

/* As rocprofiler-compute, rocprofv3, its database and Omniperf 1 spell them. */
static const char *const launch_columns[LKS_N_LAUNCH_COLUMNS][4] = {
  { "Grid_Size", "grd" },
  { "Workgroup_Size", "wgr" },
  { "LDS_Per_Workgroup", "LDS_Block_Size", "lds" },
  { "Scratch_Per_Workitem", "Scratch_Size", "scr" },
  { "Arch_VGPR", "VGPR_Count", "vgpr" },
  { "Accum_VGPR", "Accum_VGPR_Count" },
  { "SGPR", "SGPR_Count" },
  { "Start_Timestamp", "BeginNs" },
  { "End_Timestamp", "EndNs" },
};

/* Columns of sysinfo.csv today and in Omniperf 1. Panels of either age may use either. */
static const char *const synonyms[][3] = {
  { "cu_per_gpu", "numcu" },      { "sqc_per_gpu", "numsqc" },
  { "se_per_gpu", "numse" },      { "simd_per_cu", "numsimd" },
  { "max_sclk", "sclk" },         { "max_mclk", "mclk" },
  { "total_l2_chan", "l2banks" }, { "lds_banks_per_cu", "ldsbanks" },
  { "hbm_bw", "hbmbw" },          { "max_waves_per_cu", "maxwavespercu" },
  { "wave_size", "wavesize" },    { "gpu_arch", "gpu_soc" },
};

#define HBM_BANDWIDTH "$max_mclk / 1000 * 32 * $num_hbm_channels"
#define BUSY_WAVES "ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD), 0)"

/* For variables that sysinfo.csv lacks. Of several, the first that has a value counts. */
static const char *const definitions[][2] = {
  { "GRBM_GUI_ACTIVE_PER_XCD", "GRBM_GUI_ACTIVE / $num_xcd" },
  { "GRBM_COUNT_PER_XCD", "GRBM_COUNT / $num_xcd" },
  { "GRBM_SPI_BUSY_PER_XCD", "GRBM_SPI_BUSY / $num_xcd" },
  { "numActiveCUs", "TO_INT(MIN(" BUSY_WAVES " / $max_waves_per_cu * 8 + MIN(MOD(" BUSY_WAVES
                    ", $max_waves_per_cu), 8), $cu_per_gpu))" },
  { "kernelBusyCycles", "ROUND(AVG((End_Timestamp - Start_Timestamp) / 1000 * $max_sclk), 0)" },
  { "hbmBandwidth", HBM_BANDWIDTH },
  { "hbmBandwidth", "$hbm_bw" },
  { "hbm_bw", HBM_BANDWIDTH },
  { "hbmBW", HBM_BANDWIDTH },
  /* The column came with the first devices that have several dies. */
  { "num_xcd", "1" },
};

static const char *const normalizations[LKS_N_NORMALIZATIONS][2] = {
  { "per kernel", "1" },
  { "per wave", "SQ_WAVES" },
  { "per cycle", "$GRBM_GUI_ACTIVE_PER_XCD" },
  { "per second", "(End_Timestamp - Start_Timestamp) / 1000000000" },
};

static const char *const role_titles[][9] = {
  [LKS_ROLE_MAIN] = { "Avg", "Average", "Value", "Mean", "Median", "Count" },
  [LKS_ROLE_PEAK] = { "Peak", "Peak (Empirical)" },
  [LKS_ROLE_SHARE_OF_PEAK] = { "Pct of Peak", "Percent of Peak", "PoP" },
  [LKS_ROLE_UNIT] = { "Unit", "Units" },
  [LKS_ROLE_WORDS] = { "Tips", "Description", "Xfer", "Coherency", "Type", "Transaction" },
};

/* Lower-case globs for the table and for the metric. The first match counts. */
static const struct
{
  const char *table;
  const char *name;
  LksImport import;
} imports[] = {
  { "*", "spill/stack instr*", LKS_IMPORT_SPILL },
  { "*", "scratch allocation", LKS_IMPORT_SPILL },
  { "*", "*spilling requests", LKS_IMPORT_SPILL },
  { "*", "derived__local_spilling_requests", LKS_IMPORT_SPILL },
  { "*speed-of-light", "*latency", LKS_IMPORT_MINOR },
  { "system speed-of-light", "*", LKS_IMPORT_KEY },
  { "gpu speed of light*", "*throughput", LKS_IMPORT_KEY },
  { "gpu speed of light*", "*[%]", LKS_IMPORT_KEY },
  { "occupancy", "achieved occupancy", LKS_IMPORT_KEY },
  { "occupancy", "theoretical occupancy", LKS_IMPORT_KEY },
  { "memory workload analysis", "*hit rate", LKS_IMPORT_KEY },
  /* The raw page of Nsight Compute has the same under these names. */
  { "command line*", "*", LKS_IMPORT_MINOR },
  { "*", "sm__throughput.avg.pct_of_peak_sustained_elapsed", LKS_IMPORT_KEY },
  { "*", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed", LKS_IMPORT_KEY },
  { "*", "*dram_*throughput.avg.pct_of_peak_sustained_elapsed", LKS_IMPORT_KEY },
  { "*", "l1tex__throughput.avg.pct_of_peak_sustained_*", LKS_IMPORT_KEY },
  { "*", "lts__throughput.avg.pct_of_peak_sustained_elapsed", LKS_IMPORT_KEY },
  { "*", "sm__maximum_warps_per_active_cycle_pct", LKS_IMPORT_KEY },
  { "*", "sm__warps_active.avg.pct_of_peak_sustained_active", LKS_IMPORT_KEY },
  { "*", "*__t_sector_hit_rate.pct", LKS_IMPORT_KEY },
  /* Ascend. */
  { "*", "cube_utilization*", LKS_IMPORT_KEY },
  { "ai *", "*_ratio", LKS_IMPORT_KEY },
};

static gboolean
is_among (const char *const *names, const char *name)
{
  for (; name != NULL && *names != NULL; names++)
    if (g_ascii_strcasecmp (*names, name) == 0)
      return TRUE;
  return FALSE;
}

/* The first is the one that a column is stored under. */
const char *const *
lks_launch_column_get_names (LksLaunchColumn column)
{
  return launch_columns[column];
}

/* LKS_N_LAUNCH_COLUMNS if it is none. */
LksLaunchColumn
lks_launch_column_from_name (const char *name)
{
  LksLaunchColumn column = 0;

  while (column < LKS_N_LAUNCH_COLUMNS && !is_among (launch_columns[column], name))
    column++;
  return column;
}

/* In lower case, with @name among them. NULL if it has none. */
const char *const *
lks_variable_get_synonyms (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (synonyms); i++)
    if (is_among (synonyms[i], name))
      return synonyms[i];
  return NULL;
}

/* NULL past the last @choice. */
const char *
lks_variable_get_formula (const char *name, guint choice)
{
  for (gsize i = 0; i < G_N_ELEMENTS (definitions); i++)
    if (strcmp (definitions[i][0], name) == 0 && choice-- == 0)
      return definitions[i][1];
  return NULL;
}

/* What $denom stands for. */
const char *
lks_normalization_get_formula (LksNormalization normalization)
{
  return normalizations[normalization][1];
}

/* What $normUnit stands for. Like the rest of a unit, it is not translated. */
const char *
lks_normalization_get_unit (LksNormalization normalization)
{
  return normalizations[normalization][0];
}

/* The architectures of one family have names of one length: gfx90a and gfx942, but gfx1151. Between
 * families, the same id stands for different hardware. */
gboolean
lks_architectures_share_ids (const char *a, const char *b)
{
  return strlen (a) == strlen (b);
}

LksFieldRole
lks_field_role_from_title (const char *title)
{
  for (LksFieldRole role = LKS_ROLE_MAIN; role <= LKS_ROLE_WORDS; role++)
    if (is_among (role_titles[role], title))
      return role;
  return LKS_ROLE_OTHER;
}

/* The value that means all, if @unit is that of a share. Otherwise 0. */
double
lks_metric_unit_get_whole (const char *unit)
{
  if (is_among ((const char *const[]){ "%", "Pct", "Percent", "Pct of Peak", NULL }, unit))
    return 100;
  return g_strcmp0 (unit, "ratio") == 0;
}

static GPatternSpec *patterns[G_N_ELEMENTS (imports)][2];

static void
compile_imports (void)
{
  static gsize is_compiled;

  if (!g_once_init_enter (&is_compiled))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (imports); i++)
    {
      patterns[i][0] = g_pattern_spec_new (imports[i].table);
      patterns[i][1] = g_pattern_spec_new (imports[i].name);
    }
  g_once_init_leave (&is_compiled, TRUE);
}

LksImport
lks_metric_get_import (const LksMetricLabel *label)
{
  /* Until 2025 each panel's first table had this same title. */
  gboolean is_bare = label->panel != NULL && strcmp (label->table, "Speed-of-Light") == 0;
  g_autofree char *table = g_ascii_strdown (is_bare ? label->panel : label->table, -1);
  g_autofree char *name = g_ascii_strdown (label->name, -1);

  compile_imports ();
  for (gsize i = 0; i < G_N_ELEMENTS (imports); i++)
    if (g_pattern_spec_match_string (patterns[i][0], table) &&
        g_pattern_spec_match_string (patterns[i][1], name))
      return imports[i].import;
  return LKS_IMPORT_MINOR;
}
