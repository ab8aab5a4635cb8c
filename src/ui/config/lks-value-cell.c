/* SPDX-License-Identifier: MIT */

#include "ui/config/lks-value-cell.h"

#include "ui/widgets/lks-widgets.h"

/* No column is wider than this many characters, and no more are laid out. */
#define MAX_SHOWN 300

/* A first difference that is further in than this is moved up before anything is laid out. */
#define MAX_LEAD_IN 150

/* The first difference stands at most this far across the cell. */
#define FURTHEST_DIFFERENCE 0.5

struct _LksValueCell
{
  GtkWidget parent_instance;

  GtkLabel *label;
  GtkWidget *ellipsis;
  gboolean is_cut; /* the label starts within the text */
  int difference;  /* the offset of the first one in the label, or 0 */
};

G_DEFINE_FINAL_TYPE (LksValueCell, lks_value_cell, GTK_TYPE_WIDGET)

static void
set_style (LksValueCell *self, const char *text, gboolean is_number, gboolean is_dim)
{
  gtk_label_set_text (self->label, text);
  gtk_label_set_xalign (self->label, is_number ? 1 : 0);
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->label),
      (const char *[]){ is_number ? "numeric" : "monospace", is_dim ? "dim-label" : NULL, NULL });
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

void
lks_value_cell_show_number (LksValueCell *self, const char *text, gboolean is_dim)
{
  self->is_cut = FALSE;
  self->difference = 0;
  gtk_label_set_attributes (self->label, NULL);
  set_style (self, text, TRUE, is_dim);
}

static char *
make_line (const char *text)
{
  const char *end = text;

  for (guint n = 0; n < MAX_SHOWN && *end != '\0'; n++)
    end = g_utf8_next_char (end);
  return g_strdelimit (g_strndup (text, end - text), "\n\r\t", ' ');
}

static gsize
back_to_character (const char *text, gsize offset)
{
  while (offset > 0 && (text[offset] & 0xc0) == 0x80)
    offset--;
  return offset;
}

/* Either text may be NULL, unless it @marks_words. */
void
lks_value_cell_show_text (LksValueCell *self,
                          const char *const texts[LKS_N_SIDES],
                          LksSide side,
                          gboolean marks_words,
                          gboolean is_dim)
{
  gsize shared =
      marks_words ? back_to_character (texts[side], lks_slice_count_common (lks_slice (texts[0]),
                                                                            lks_slice (texts[1])))
                  : 0;
  gsize start = shared > MAX_LEAD_IN ? back_to_character (texts[side], shared - MAX_LEAD_IN) : 0;
  g_autofree char *before = make_line (texts[0] != NULL ? texts[0] + start : "");
  g_autofree char *after = make_line (texts[1] != NULL ? texts[1] + start : "");
  const char *const lines[LKS_N_SIDES] = { before, after };

  self->is_cut = start > 0;
  self->difference = (int) (shared - start);
  set_style (self, lines[side], FALSE, is_dim);
  if (marks_words)
    lks_label_mark_words (self->label, lines, side);
  else
    gtk_label_set_attributes (self->label, NULL);
}

static void
lks_value_cell_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  gtk_widget_measure (GTK_WIDGET (LKS_VALUE_CELL (widget)->label), orientation, -1, minimum,
                      natural, NULL, NULL);
  *natural = *minimum;
}

/* How far to slide the text to the left: no further than it takes to show the difference, and never
 * so far that room is left at the right. */
static int
find_shift (LksValueCell *self, int width)
{
  g_autoptr (PangoLayout) layout = NULL;
  PangoRectangle place;
  int length;

  if (self->difference == 0)
    return 0;
  layout = pango_layout_copy (gtk_label_get_layout (self->label));
  pango_layout_set_width (layout, -1);
  pango_layout_get_pixel_size (layout, &length, NULL);
  pango_layout_index_to_pos (layout, self->difference, &place);
  return MAX (
      0, MIN (PANGO_PIXELS (place.x) - (int) (FURTHEST_DIFFERENCE * width), length + 2 - width));
}

static void
lks_value_cell_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LksValueCell *self = LKS_VALUE_CELL (widget);
  int shift = find_shift (self, width), mark;

  gtk_widget_measure (self->ellipsis, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &mark, NULL, NULL);
  gtk_widget_set_child_visible (self->ellipsis, shift > 0 || self->is_cut);
  gtk_widget_size_allocate (self->ellipsis, &(GtkAllocation){ 0, 0, mark, height }, -1);
  gtk_widget_size_allocate (GTK_WIDGET (self->label),
                            &(GtkAllocation){ -shift, 0, width + shift, height }, -1);
}

static void
lks_value_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LksValueCell *self = LKS_VALUE_CELL (widget);
  float left = gtk_widget_get_child_visible (self->ellipsis)
                   ? (float) gtk_widget_get_width (self->ellipsis)
                   : 0;

  gtk_widget_snapshot_child (widget, self->ellipsis, snapshot);
  gtk_snapshot_push_clip (
      snapshot, &GRAPHENE_RECT_INIT (left, 0, (float) gtk_widget_get_width (widget) - left,
                                     (float) gtk_widget_get_height (widget)));
  gtk_widget_snapshot_child (widget, GTK_WIDGET (self->label), snapshot);
  gtk_snapshot_pop (snapshot);
}

static void
lks_value_cell_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (lks_value_cell_parent_class)->dispose (object);
}

static void
lks_value_cell_class_init (LksValueCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_value_cell_dispose;
  widget_class->measure = lks_value_cell_measure;
  widget_class->size_allocate = lks_value_cell_size_allocate;
  widget_class->snapshot = lks_value_cell_snapshot;
}

static void
lks_value_cell_init (LksValueCell *self)
{
  self->label = GTK_LABEL (lks_label_new (NULL, NULL));
  self->ellipsis = g_object_new (GTK_TYPE_LABEL, "label", "…", "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_widget_set_can_target (GTK_WIDGET (self->label), FALSE);
  gtk_widget_set_parent (self->ellipsis, GTK_WIDGET (self));
  gtk_widget_set_parent (GTK_WIDGET (self->label), GTK_WIDGET (self));
}
