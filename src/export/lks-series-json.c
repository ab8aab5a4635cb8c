/* SPDX-License-Identifier: MIT */

#include "export/lks-series-json.h"

#include "compare/divergence/lks-series.h"
#include "compare/lks-status.h"

#include <math.h>

static void
write_point (LksJsonWriter *json, const char *key, const LksPoint *point)
{
  if (!lks_point_is_paired (point))
    {
      lks_json_write_null (json, key);
      return;
    }
  lks_json_begin (json, key, '{');
  lks_json_write_integer (json, "step", point->step);
  LKS_FOR_EACH_SIDE (side)
    if (isfinite (point->values[side]))
      lks_json_write_precise (json, lks_side_to_string (side), point->values[side]);
    else
      lks_json_write_string (json, lks_side_to_string (side),
                             isnan (point->values[side]) ? "nan"
                             : point->values[side] > 0   ? "inf"
                                                         : "-inf");
  lks_json_end (json, '}');
}

/* Writes nothing if there are none. */
void
lks_json_write_series (LksJsonWriter *json, const GPtrArray *all)
{
  if (all->len == 0)
    return;
  lks_json_begin (json, "series", '[');
  LKS_FOR_EACH_POINTER (LksSeries, series, all)
    {
      lks_json_begin (json, NULL, '{');
      lks_json_write_string (json, "name", series->name);
      lks_json_write_integer (json, "rank", series->rank >= 0 ? series->rank : LKS_UNKNOWN);
      lks_json_write_boolean (json, "by_step", !series->is_counted);
      lks_json_write_integer (json, "paired", series->n_paired);
      write_point (json, "first_difference", &series->first_difference);
      write_point (json, "parting", &series->parting);
      write_point (json, "widest", &series->widest);
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
}
