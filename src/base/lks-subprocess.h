/* Stops a helper process when its work is cancelled.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

gulong lks_subprocess_kill_on_cancel (GSubprocess *process, GCancellable *cancellable);
