/* SPDX-License-Identifier: MIT */

#include "ui/memory/lks-memory-canvas.h"

#include "base/lks-number.h"
#include "export/lks-memory-phrases.h"
#include "render/lks-image.h"

#define MAX_ZOOM 1e7

/* A key moves the chosen moment by this many pixels. */
#define KEY_STEP 8

#define EXPORT_WIDTH 1100
#define EXPORT_HEIGHT 360

struct _LksMemoryCanvas
{
  LksCanvas parent_instance;

  LksMemoryAxis *axis;
  LksMemoryView view;        /* its pair is NULL while nothing is shown */
  gint64 times[LKS_N_SIDES]; /* of the chosen moment */
};

G_DEFINE_FINAL_TYPE (LksMemoryCanvas, lks_memory_canvas, LKS_TYPE_CANVAS)

static guint moment_chosen_signal;

static double
get_position (LksMemoryCanvas *self, double x)
{
  return lks_memory_view_get_position (&self->view, gtk_widget_get_width (GTK_WIDGET (self)), x);
}

static double
get_pixel (LksMemoryCanvas *self)
{
  return get_position (self, 1) - get_position (self, 0);
}

/* The highest point within a pixel of @position, so that a thin spike can be hit. */
static gint64
find_time (LksMemoryCanvas *self, LksSide side, double position)
{
  gint64 time = lks_memory_axis_get_time (self->axis, side, position),
         start = lks_memory_axis_get_time (self->axis, side, position - get_pixel (self)),
         end = lks_memory_axis_get_time (self->axis, side, position + get_pixel (self));
  const LksMemory *memory = self->view.pair->pairing.sides[side];
  guint32 first, after;

  if (time == LKS_UNKNOWN || start == LKS_UNKNOWN || end == LKS_UNKNOWN)
    return time;
  first = MAX (lks_memory_count_levels_until (memory, start), 1) - 1;
  after = lks_memory_count_levels_until (memory, end);
  return after > first + 1 ? MAX (lks_memory_find_peak (memory, first, after)->time, start) : time;
}

static void
show_range (LksMemoryCanvas *self, double start, double length)
{
  self->view.start = MAX (MIN (start, self->axis->end - length), self->axis->start);
  self->view.end = MIN (self->view.start + length, self->axis->end);
}

static void
set_chosen (LksMemoryCanvas *self, double position)
{
  double length = self->view.end - self->view.start;

  self->view.chosen =
      isnan (position) ? position : CLAMP (position, self->axis->start, self->axis->end);
  if (position < self->view.start || position > self->view.end)
    show_range (self, position - length / 2, length);
  LKS_FOR_EACH_SIDE (side)
    self->times[side] = find_time (self, side, self->view.chosen);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
paint (LksCanvas *canvas, LksPainter *painter)
{
  if (LKS_MEMORY_CANVAS (canvas)->view.pair != NULL)
    lks_memory_view_paint (painter, &LKS_MEMORY_CANVAS (canvas)->view);
}

static void
zoom (LksCanvas *canvas, double factor, double x, double y)
{
  LksMemoryCanvas *self = LKS_MEMORY_CANVAS (canvas);
  double length = self->view.end - self->view.start, whole, wanted, fixed;

  if (self->view.pair == NULL)
    return;
  whole = self->axis->end - self->axis->start;
  wanted = CLAMP (length / factor, whole / MAX_ZOOM, whole);
  fixed = get_position (self, x);
  show_range (self, fixed - (fixed - self->view.start) * wanted / length, wanted);
}

static void
pan (LksCanvas *canvas, double dx, double dy)
{
  LksMemoryCanvas *self = LKS_MEMORY_CANVAS (canvas);

  if (self->view.pair != NULL)
    show_range (self, self->view.start + dx * get_pixel (self), self->view.end - self->view.start);
}

static void
fit (LksCanvas *canvas)
{
  LksMemoryCanvas *self = LKS_MEMORY_CANVAS (canvas);

  if (self->view.pair != NULL)
    show_range (self, self->axis->start, self->axis->end - self->axis->start);
}

static void
click (LksCanvas *canvas, double x, double y, guint button)
{
  LksMemoryCanvas *self = LKS_MEMORY_CANVAS (canvas);

  if (self->view.pair == NULL || button != GDK_BUTTON_PRIMARY)
    return;
  set_chosen (self, CLAMP (get_position (self, x), self->view.start, self->view.end));
  g_signal_emit (self, moment_chosen_signal, 0);
}

static double
get_selected_x (LksCanvas *canvas)
{
  LksMemoryView *view = &LKS_MEMORY_CANVAS (canvas)->view;

  return view->pair != NULL && view->chosen >= view->start && view->chosen <= view->end
             ? lks_memory_view_get_x (view, gtk_widget_get_width (GTK_WIDGET (canvas)),
                                      view->chosen)
             : -1;
}

static void
move_selection (LksCanvas *canvas, int dx, int dy)
{
  LksMemoryCanvas *self = LKS_MEMORY_CANVAS (canvas);
  const LksMemoryPair *pair = self->view.pair;
  LksSide latest = pair != NULL && pair->sides[LKS_CANDIDATE] != NULL;

  if (pair == NULL || dy != 0)
    return;
  if (dx == 0)
    set_chosen (self, NAN);
  else if (isnan (self->view.chosen))
    lks_memory_canvas_choose (self, latest, pair->sides[latest]->peak.time);
  else
    set_chosen (self, self->view.chosen + dx * KEY_STEP * get_pixel (self));
  g_signal_emit (self, moment_chosen_signal, 0);
}

static char *
describe (LksCanvas *canvas, double x, double y)
{
  LksMemoryCanvas *self = LKS_MEMORY_CANVAS (canvas);
  double position = get_position (self, x);
  g_autoptr (GString) text = g_string_new (NULL);

  if (self->view.pair == NULL || position < self->view.start || position > self->view.end)
    return NULL;
  LKS_FOR_EACH_SIDE (side)
    {
      gint64 time = find_time (self, side, position);
      g_autofree char *line =
          time != LKS_UNKNOWN ? lks_phrase_memory_level (self->view.pair, side, time) : NULL;

      if (line != NULL)
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
    }
  return text->len > 0 ? g_strdup (text->str) : NULL;
}

static void
lks_memory_canvas_finalize (GObject *object)
{
  g_clear_pointer (&LKS_MEMORY_CANVAS (object)->axis, lks_memory_axis_free);
  G_OBJECT_CLASS (lks_memory_canvas_parent_class)->finalize (object);
}

static void
lks_memory_canvas_class_init (LksMemoryCanvasClass *klass)
{
  LksCanvasClass *canvas_class = LKS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_memory_canvas_finalize;
  canvas_class->paint = paint;
  canvas_class->zoom = zoom;
  canvas_class->pan = pan;
  canvas_class->fit = fit;
  canvas_class->click = click;
  canvas_class->get_selected_x = get_selected_x;
  canvas_class->move_selection = move_selection;
  canvas_class->describe = describe;
  moment_chosen_signal = g_signal_new ("moment-chosen", LKS_TYPE_MEMORY_CANVAS, G_SIGNAL_RUN_LAST,
                                       0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lks_memory_canvas_init (LksMemoryCanvas *self)
{
  self->view.chosen = NAN;
}

/* Borrows @pair, which may be NULL. Another axis for the same pair keeps the chosen moment. */
void
lks_memory_canvas_show (LksMemoryCanvas *self, const LksMemoryPair *pair, LksAxisKind kind)
{
  gboolean keeps_moment = pair != NULL && pair == self->view.pair && !isnan (self->view.chosen);
  LksSide side = self->times[LKS_CANDIDATE] != LKS_UNKNOWN ? LKS_CANDIDATE : LKS_BASELINE;

  g_clear_pointer (&self->axis, lks_memory_axis_free);
  self->axis = pair != NULL ? lks_memory_axis_new (pair, kind) : NULL;
  self->view =
      pair != NULL ? lks_memory_view_fit (pair, self->axis) : (LksMemoryView){ .chosen = NAN };
  if (keeps_moment)
    lks_memory_canvas_choose (self, side, self->times[side]);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* An unknown @time chooses none. */
void
lks_memory_canvas_choose (LksMemoryCanvas *self, LksSide side, gint64 time)
{
  set_chosen (self,
              time != LKS_UNKNOWN ? lks_memory_axis_get_position (self->axis, side, time) : NAN);
  self->times[side] = time;
}

/* Those of the chosen moment, or if there is none, FALSE and those of the peaks. */
gboolean
lks_memory_canvas_get_times (LksMemoryCanvas *self, gint64 times[LKS_N_SIDES])
{
  if (isnan (self->view.chosen))
    lks_memory_pair_get_peak_times (self->view.pair, times);
  else
    memcpy (times, self->times, sizeof self->times);
  return !isnan (self->view.chosen);
}

GBytes *
lks_memory_canvas_export (LksMemoryCanvas *self, const char *suffix, GError **error)
{
  return lks_image_render (lks_image_format_from_suffix (suffix), EXPORT_WIDTH, EXPORT_HEIGHT,
                           lks_memory_view_paint, &self->view, error);
}
