/* A rank is a device. Readers gather what one process did, and this deals it out.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

GPtrArray *
lks_reading_link_process (LksReading *reading, LksCapture *process, GArray *collective_devices);
