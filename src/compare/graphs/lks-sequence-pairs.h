/* Decides which kernel, module or compiled frame of one run is which of the other.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-pairing.h"
#include "model/lks-run.h"

GPtrArray *lks_sequence_pairs_new (const LksRun *baseline, const LksRun *candidate);
