/* The section of a digest that holds memory.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/digest/lks-codec.h"
#include "model/lks-fragment.h"

void lks_digest_code_memory (LksCodec *codec, LksFragment *fragment);
