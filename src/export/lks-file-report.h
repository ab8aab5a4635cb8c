/* The files that were passed over, or not compared in order.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "export/lks-json-writer.h"
#include "export/lks-prose.h"
#include "model/lks-run.h"

char *lks_phrase_fate (const LksInventoryItem *item);

/* Either run may be NULL. */
void lks_prose_passed_over (LksProse *page, LksRun *const runs[LKS_N_SIDES]);
void lks_prose_not_compared (LksProse *page, LksRun *const runs[LKS_N_SIDES]);
void lks_json_write_passed_over (LksJsonWriter *json, LksRun *const runs[LKS_N_SIDES]);
void lks_json_write_not_compared (LksJsonWriter *json, LksRun *const runs[LKS_N_SIDES]);
