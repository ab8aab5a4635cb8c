/* The whole comparison as one document. docs/command-line.md defines the JSON form.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-results.h"
#include "export/lks-prose.h"
#include "export/lks-report-figures.h"

GString *lks_report_to_json (const LksResults *results);

/* For HTML this lays graphs out, which blocks. */
GString *lks_report_to_prose (const LksResults *results, LksProseFormat format);
GString *lks_report_to_html (const LksResults *results, const LksFigures *figures);

/* The divergence alone. */
GString *lks_divergence_to_json (const LksResults *results);
GString *lks_divergence_to_prose (const LksResults *results, LksProseFormat format);
