/* Streams that a thread beside the main loop fills at its own pace, as a loader's does.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

guint8 *lks_find_background_streams (const LksRank *rank);
