/* SPDX-License-Identifier: MIT */

#include "ui/config/lks-folder-picker.h"

#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksFolderPicker
{
  GtkBox parent_instance;

  GtkDropDown *baseline;
  GtkDropDown *candidate;

  GPtrArray *folders[LKS_N_SIDES];
};

G_DEFINE_FINAL_TYPE (LksFolderPicker, lks_folder_picker, GTK_TYPE_BOX)

static guint picked_signal;

static void
show_candidate (LksFolderPicker *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->candidate),
                          gtk_drop_down_get_selected (self->baseline) > 0);
}

static void
on_selected (LksFolderPicker *self)
{
  show_candidate (self);
  g_signal_emit (self, picked_signal, 0);
}

/* With one run open, both sides offer its folders. */
void
lks_folder_picker_set_diff (LksFolderPicker *self, const LksDiff *diff)
{
  GPtrArray *blocked;

  blocked = lks_handlers_block (self, self->baseline, self->candidate, NULL);
  LKS_FOR_EACH_SIDE (side)
    {
      const LksRun *run = diff->runs[diff->runs[side] != NULL ? side : !side];
      g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

      g_clear_pointer (&self->folders[side], g_ptr_array_unref);
      self->folders[side] = lks_config_list_folders (run);
      if (side == LKS_BASELINE)
        gtk_string_list_append (names, _ ("All Architectures"));
      LKS_FOR_EACH_POINTER (char, folder, self->folders[side])
        gtk_string_list_take (names,
                              g_filename_display_basename (
                                  run != NULL && g_str_equal (folder, ".") ? run->path : folder));
      gtk_drop_down_set_model (side == LKS_BASELINE ? self->baseline : self->candidate,
                               G_LIST_MODEL (names));
    }

  show_candidate (self);
  lks_handlers_unblock (self, blocked);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          lks_folder_picker_has_panels (self) &&
                              self->folders[LKS_BASELINE]->len + self->folders[LKS_CANDIDATE]->len >
                                  2);
}

/* NULL for both sides until the user picks. */
const char *
lks_folder_picker_get_folder (LksFolderPicker *self, LksSide side)
{
  guint before = gtk_drop_down_get_selected (self->baseline) - 1;
  guint after = gtk_drop_down_get_selected (self->candidate);

  if (before >= self->folders[LKS_BASELINE]->len || after >= self->folders[LKS_CANDIDATE]->len)
    return NULL;
  return self->folders[side]->pdata[side == LKS_BASELINE ? before : after];
}

gboolean
lks_folder_picker_has_panels (LksFolderPicker *self)
{
  return self->folders[LKS_BASELINE] != NULL && self->folders[LKS_BASELINE]->len > 0 &&
         self->folders[LKS_CANDIDATE]->len > 0;
}

static void
lks_folder_picker_finalize (GObject *object)
{
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&LKS_FOLDER_PICKER (object)->folders[side], g_ptr_array_unref);

  G_OBJECT_CLASS (lks_folder_picker_parent_class)->finalize (object);
}

static void
lks_folder_picker_class_init (LksFolderPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_folder_picker_finalize;
  picked_signal = g_signal_new ("picked", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-folder-picker.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksFolderPicker, baseline);
  gtk_widget_class_bind_template_child (widget_class, LksFolderPicker, candidate);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
}

static void
lks_folder_picker_init (LksFolderPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
