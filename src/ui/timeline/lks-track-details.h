/* Fills the details pane for what is selected in the streams and threads of the timeline.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-timeline-view.h"
#include "ui/widgets/lks-details.h"

gboolean
lks_track_details_show (LksDetails *details, const LksTimelineView *view, gboolean offers_help);
