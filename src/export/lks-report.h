/* The whole comparison as one document. docs/command-line.md defines the JSON form.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

GString *lks_report_to_json (LksComparison *comparison);
GString *lks_report_to_text (LksComparison *comparison, gboolean use_color);

/* The divergence alone. */
GString *lks_divergence_to_json (LksComparison *comparison);
GString *lks_divergence_to_text (LksComparison *comparison, gboolean use_color);
