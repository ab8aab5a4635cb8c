/* What torch.compile did, in words and as JSON. Everything takes a diff that has compilations.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-diff.h"
#include "export/lks-json-writer.h"
#include "export/lks-prose.h"

GPtrArray *lks_phrase_compilations (const LksDiff *diff);
char *lks_phrase_compilation_finding (const LksDiff *diff);

void lks_prose_compilations (LksProse *page, const LksDiff *diff);
void lks_json_write_compilations (LksJsonWriter *json, const LksDiff *diff);
