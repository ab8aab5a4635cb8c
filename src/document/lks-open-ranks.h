/* Opens ranks into their streams and threads, on another thread.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/timeline/lks-tracks.h"

void lks_open_ranks_async (LksQueryReport *report,
                           GArray *ranks,
                           GPtrArray *earlier,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
GPtrArray *lks_open_ranks_finish (GAsyncResult *result);
