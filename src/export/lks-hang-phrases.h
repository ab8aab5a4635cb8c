/* Why a job hangs, in words. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-hangs.h"

char *lks_phrase_fault_place (const LksHangFault *fault);
char *lks_phrase_fault (const LksHangFault *fault, char *columns[LKS_N_SIDES]);
