/* The whole comparison as one document. docs/command-line.md defines the JSON form.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-results.h"
#include "export/lks-prose.h"

GString *lks_report_to_json (const LksResults *results);

/* For HTML this lays graphs out, which blocks. */
GString *lks_report_to_prose (const LksResults *results, LksProseFormat format);

/* The divergence alone. */
GString *lks_divergence_to_json (const LksResults *results);
GString *lks_divergence_to_prose (const LksResults *results, LksProseFormat format);
