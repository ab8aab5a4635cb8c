/* Finds wall-clock stamps, process ids and addresses in a line. docs/divergence.md lists the forms.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

void lks_stamps_hide (GString *text);
