/* The part of a digest that holds hardware counters and metrics.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/digest/lks-codec.h"
#include "model/lks-fragment.h"

void lks_digest_code_counters (LksCodec *codec, LksFragment *fragment);
void lks_digest_read_counter_sums (LksCodec *codec, LksFragment *fragment);
