/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-widgets.h"

#include "base/lks-text.h"
#include "compare/lks-word-diff.h"
#include "render/lks-palette.h"

typedef struct
{
  GtkWidget *(*create) (void);
  LksBindFunc bind;
  gpointer user_data;
} Recipe;

/* Plain text from the left, shortened at the end. */
GtkWidget *
lks_label_new (const char *text, const char *style_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);

  if (style_class != NULL)
    gtk_widget_add_css_class (label, style_class);
  return label;
}

/* Progress does not wrap: GTK would lay it out dozens of times at every change. An error can be
 * selected, since it may hold a command. */
void
lks_label_show_state (GtkLabel *label, const char *text, LksProfileState state)
{
  gtk_label_set_wrap (label, state != LKS_PROFILE_LOADING);
  gtk_label_set_ellipsize (label, state == LKS_PROFILE_LOADING ? PANGO_ELLIPSIZE_MIDDLE
                                                               : PANGO_ELLIPSIZE_NONE);
  gtk_label_set_selectable (label, state == LKS_PROFILE_FAILED);
  gtk_label_set_text (label, text);
}

static void
add_attribute (PangoAttrList *list, PangoAttribute *attribute, const LksTextRange *range)
{
  attribute->start_index = range->start;
  attribute->end_index = range->end;
  pango_attr_list_insert (list, attribute);
}

/* @ranges are LksTextRanges that only @side has. */
void
lks_label_mark_ranges (GtkLabel *label, GArray *ranges, LksSide side)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  LksColor color = lks_palette_get (TRUE)->statuses[lks_status_of_lone (side)];

  LKS_FOR_EACH (LksTextRange, range, ranges)
    {
      add_attribute (attributes,
                     pango_attr_background_new ((color >> 16 & 0xff) * 257,
                                                (color >> 8 & 0xff) * 257, (color & 0xff) * 257),
                     range);
      add_attribute (attributes, pango_attr_background_alpha_new (G_MAXUINT16 * 2 / 5), range);
      add_attribute (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD), range);
    }
  gtk_label_set_attributes (label, attributes);
}

/* Marks the words of one side's text that the other lacks; none if @texts is NULL. Bold on a
 * translucent wash reads in both styles and without colour. */
void
lks_label_mark_words (GtkLabel *label, const char *const texts[LKS_N_SIDES], LksSide side)
{
  GArray *ranges[LKS_N_SIDES];

  lks_word_diff (texts != NULL ? texts : (const char *const[]){ "", "" }, ranges);
  lks_label_mark_ranges (label, ranges[side], side);
  LKS_FOR_EACH_SIDE (each)
    g_array_unref (ranges[each]);
}

/* The name that assistive technology gives it. */
void
lks_widget_set_label (gpointer widget, const char *label)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

/* GTK 4.8 asks the display where the pointer is each time, even if the text is the same. */
void
lks_widget_set_tooltip (gpointer widget, const char *text)
{
  if (g_strcmp0 (gtk_widget_get_tooltip_text (widget), text) != 0)
    gtk_widget_set_tooltip_text (widget, text);
}

/* A tone is a status's name, "slower" or "faster". NULL is none. */
void
lks_widget_set_tone (gpointer widget, const char *tone)
{
  for (LksStatus status = 0; status < LKS_N_STATUSES; status++)
    gtk_widget_remove_css_class (widget, lks_status_to_string (status));
  gtk_widget_remove_css_class (widget, "slower");
  gtk_widget_remove_css_class (widget, "faster");
  if (tone != NULL)
    gtk_widget_add_css_class (widget, tone);
}

const char *
lks_tone_of_trend (int trend)
{
  return trend > 0 ? "slower" : trend < 0 ? "faster" : NULL;
}

static gboolean
holds (GListModel *model, GPtrArray *labels)
{
  if (model == NULL || g_list_model_get_n_items (model) != labels->len)
    return FALSE;

  for (guint i = 0; i < labels->len; i++)
    if (strcmp (gtk_string_list_get_string (GTK_STRING_LIST (model), i), labels->pdata[i]) != 0)
      return FALSE;
  return TRUE;
}

void
lks_drop_down_fill (GtkDropDown *drop_down, GPtrArray *labels, guint selected)
{
  if (!holds (gtk_drop_down_get_model (drop_down), labels))
    {
      g_autoptr (GtkStringList) list = gtk_string_list_new (NULL);

      LKS_FOR_EACH_POINTER (char, label, labels)
        gtk_string_list_append (list, label);
      gtk_drop_down_set_model (drop_down, G_LIST_MODEL (list));
    }
  gtk_drop_down_set_selected (drop_down, selected);
}

static void
on_setup (Recipe *recipe, GtkListItem *item)
{
  gtk_list_item_set_child (item, recipe->create ());
}

static void
on_bind (Recipe *recipe, GtkListItem *item)
{
  recipe->bind (gtk_list_item_get_child (item), gtk_list_item_get_item (item), recipe->user_data);
}

GtkListItemFactory *
lks_factory_new (GtkWidget *(*create) (void), LksBindFunc bind, gpointer user_data)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Recipe *recipe = g_memdup2 (&(Recipe){ create, bind, user_data }, sizeof (Recipe));

  g_object_set_data_full (G_OBJECT (factory), "recipe", recipe, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), recipe);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), recipe);
  return factory;
}

static GtkWidget *
create_choice (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, NULL);
}

static void
bind_choice (GtkWidget *label, gpointer item, gpointer max_characters)
{
  g_autofree char *text =
      lks_text_shorten (gtk_string_object_get_string (item), GPOINTER_TO_INT (max_characters));

  gtk_label_set_text (GTK_LABEL (label), text);
}

/* For choices that come from a user's files, and can be of any length and number. */
void
lks_drop_down_limit_width (GtkDropDown *drop_down, int max_characters)
{
  g_autoptr (GtkListItemFactory) closed =
      lks_factory_new (create_choice, bind_choice, GINT_TO_POINTER (max_characters));
  g_autoptr (GtkListItemFactory) open =
      lks_factory_new (create_choice, bind_choice, GINT_TO_POINTER (70));
  g_autoptr (GtkExpression) text =
      gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");

  gtk_drop_down_set_expression (drop_down, text);
  gtk_drop_down_set_enable_search (drop_down, TRUE);
  gtk_drop_down_set_factory (drop_down, closed);
  gtk_drop_down_set_list_factory (drop_down, open);
}

typedef struct
{
  guint position;
  guint n_ticks;
} Scroll;

/* The first tick comes before the rows are laid out, and the second after. */
static gboolean
on_scroll_tick (GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  Scroll *scroll = g_object_get_data (G_OBJECT (list), "scroll");

  if (++scroll->n_ticks < 2)
    return G_SOURCE_CONTINUE;
  gtk_widget_activate_action (list, "list.scroll-to-item", "u", scroll->position);
  g_object_set_data (G_OBJECT (list), "scroll", NULL);
  return G_SOURCE_REMOVE;
}

/* GTK cannot scroll to rows that it has not laid out yet, so then it is asked again later. */
void
lks_list_scroll_to (gpointer list_or_column_view, guint position)
{
  GtkWidget *list = GTK_IS_LIST_VIEW (list_or_column_view)
                        ? list_or_column_view
                        : gtk_widget_get_first_child (list_or_column_view);
  GtkWidget *row;

  while (list != NULL && !GTK_IS_LIST_VIEW (list))
    list = gtk_widget_get_next_sibling (list);
  if (list == NULL)
    return;

  gtk_widget_activate_action (list, "list.scroll-to-item", "u", position);
  row = gtk_widget_get_first_child (list);
  if (g_object_get_data (G_OBJECT (list), "scroll") == NULL)
    {
      if (row == NULL || gtk_widget_get_height (row) > 0)
        return;
      gtk_widget_add_tick_callback (list, on_scroll_tick, NULL, NULL);
    }
  g_object_set_data_full (G_OBJECT (list), "scroll",
                          g_memdup2 (&(Scroll){ position, 0 }, sizeof (Scroll)), g_free);
}

/* The next or previous of @length positions, wrapping. @current may be past the end for none. */
guint
lks_step_around (guint current, int direction, guint length)
{
  if (current >= length)
    return direction > 0 ? 0 : length - 1;
  return (current + length + direction) % length;
}

/* Keeps @owner from hearing the controls that follow it, while it sets them to match its data. */
GPtrArray *
lks_handlers_block (gpointer owner, ...)
{
  GPtrArray *blocked = g_ptr_array_new ();
  va_list controls;

  va_start (controls, owner);
  for (gpointer control; (control = va_arg (controls, gpointer)) != NULL;)
    {
      g_signal_handlers_block_matched (control, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, owner);
      g_ptr_array_add (blocked, control);
    }
  va_end (controls);
  return blocked;
}

/* Frees @blocked. */
void
lks_handlers_unblock (gpointer owner, GPtrArray *blocked)
{
  LKS_FOR_EACH_POINTER (GObject, control, blocked)
    g_signal_handlers_unblock_matched (control, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, owner);
  g_ptr_array_unref (blocked);
}

/* Gives the upper child @percent of the window's height. */
void
lks_paned_place (GtkPaned *paned, int percent)
{
  int height = gtk_widget_get_height (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (paned))));

  if (height > 0)
    gtk_paned_set_position (paned, height * percent / 100);
}

static void
on_paned_mapped (GtkPaned *paned, gpointer percent)
{
  lks_paned_place (paned, GPOINTER_TO_INT (percent));
  g_signal_handlers_disconnect_by_func (paned, on_paned_mapped, percent);
}

/* Places it when it is first shown. From then on, both children grow with the window. */
void
lks_paned_start_at (GtkPaned *paned, int percent)
{
  g_signal_connect (paned, "map", G_CALLBACK (on_paned_mapped), GINT_TO_POINTER (percent));
}
