/* SPDX-License-Identifier: MIT */

#include "ui/settings/lks-preferences.h"

#include "ui/settings/lks-rule-list.h"
#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksPreferences
{
  AdwPreferencesWindow parent_instance;

  GtkSpinButton *noise;
  LksRuleList *fields;
  LksRuleList *patterns;
  LksRuleList *communication;
  LksRuleList *excludes;
};

G_DEFINE_FINAL_TYPE (LksPreferences, lks_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static void
lks_preferences_class_init (LksPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (LKS_TYPE_RULE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-preferences.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksPreferences, noise);
  gtk_widget_class_bind_template_child (widget_class, LksPreferences, fields);
  gtk_widget_class_bind_template_child (widget_class, LksPreferences, patterns);
  gtk_widget_class_bind_template_child (widget_class, LksPreferences, communication);
  gtk_widget_class_bind_template_child (widget_class, LksPreferences, excludes);
}

static void
lks_preferences_init (LksPreferences *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_settings_bind (lks_settings_get (), "noise-percent", self->noise, "value",
                   G_SETTINGS_BIND_DEFAULT);
  lks_rule_list_attach (self->fields, "ignored-fields", _ ("A field, such as request.id"), FALSE);
  lks_rule_list_attach (self->patterns, "masked-patterns", _ ("A pattern, such as took [0-9]+ ms"),
                        TRUE);
  lks_rule_list_attach (self->communication, "communication-kernels",
                        _ ("A pattern, such as ^my_all_reduce"), TRUE);
  lks_rule_list_attach (self->excludes, "excluded-paths", _ ("A pattern, such as *.out or data/"),
                        FALSE);
}

LksPreferences *
lks_preferences_new (GtkWindow *parent)
{
  return g_object_new (LKS_TYPE_PREFERENCES, "transient-for", parent, NULL);
}
