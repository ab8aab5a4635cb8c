/* Files that are kept by name, to be read when they are compared.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

LksRecordingKind lks_reading_find_recording_kind (const LksReading *reading);
void lks_reading_add_recording (LksReading *self, LksRecordingKind kind, gboolean is_claimed);
gboolean lks_reading_is_byproduct (const LksReading *self);
