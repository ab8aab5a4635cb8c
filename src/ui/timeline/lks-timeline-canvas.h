/* The timeline widget: a baseline and a candidate lane for each rank, on one ruler.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-selection.h"
#include "render/lks-timeline-view.h"
#include "ui/widgets/lks-canvas.h"

G_BEGIN_DECLS

#define LKS_TYPE_TIMELINE_CANVAS (lks_timeline_canvas_get_type ())
G_DECLARE_FINAL_TYPE (LksTimelineCanvas, lks_timeline_canvas, LKS, TIMELINE_CANVAS, LksCanvas)

void lks_timeline_canvas_attach (LksTimelineCanvas *self, LksSelection *selection);
void lks_timeline_canvas_set_report (LksTimelineCanvas *self, LksQueryReport *report);
void lks_timeline_canvas_set_search (LksTimelineCanvas *self, const char *search);
const LksTimelineView *lks_timeline_canvas_get_view (LksTimelineCanvas *self);
LksWork lks_timeline_canvas_get_work (LksTimelineCanvas *self);

void lks_timeline_canvas_toggle_rank (LksTimelineCanvas *self, guint32 rank);
void lks_timeline_canvas_forget_ranks (LksTimelineCanvas *self);

void lks_timeline_canvas_reveal (LksTimelineCanvas *self, guint32 pair);
void lks_timeline_canvas_show_finding (LksTimelineCanvas *self, const LksFinding *finding);
void lks_timeline_canvas_show_work (LksTimelineCanvas *self, LksWork work, gboolean is_asked);
void lks_timeline_canvas_show_moment (LksTimelineCanvas *self, LksMoment moment);
gboolean lks_timeline_canvas_step (LksTimelineCanvas *self, int direction);

G_END_DECLS
