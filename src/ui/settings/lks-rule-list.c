/* SPDX-License-Identifier: MIT */

#include "ui/settings/lks-rule-list.h"

#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksRuleList
{
  AdwPreferencesGroup parent_instance;

  GtkListBox *list; /* its first row holds the entry */
  GtkEntry *entry;
  GtkLabel *error;

  const char *key;
  gboolean holds_patterns;
};

G_DEFINE_FINAL_TYPE (LksRuleList, lks_rule_list, ADW_TYPE_PREFERENCES_GROUP)

/* Drops @rule, and may put it back at the end. */
static void
store (LksRuleList *self, const char *rule, gboolean keeps)
{
  g_auto (GStrv) old = g_settings_get_strv (lks_settings_get (), self->key);
  g_auto (GStrv) new = NULL;

  for (char **each = old; *each != NULL; each++)
    if (!g_str_equal (*each, rule))
      lks_rules_add (&new, *each);
  if (keeps)
    lks_rules_add (&new, rule);
  g_settings_set_strv (lks_settings_get (), self->key, (const char *const *) new);
}

static void
on_edited (LksRuleList *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->error), FALSE);
  gtk_accessible_reset_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
}

static void
on_add (LksRuleList *self)
{
  g_autofree char *rule = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  g_autoptr (GError) error = NULL;

  if (!self->holds_patterns)
    g_strstrip (rule);
  if (rule[0] == '\0')
    return;

  if (self->holds_patterns &&
      !lks_rules_check (&(LksRules){ .patterns = (char *[]){ rule, NULL } }, &error))
    {
      gtk_label_set_text (self->error, error->message);
      gtk_widget_set_visible (GTK_WIDGET (self->error), TRUE);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry),
                                      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, error->message, -1);
      return;
    }
  store (self, rule, TRUE);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), "");
}

static void
on_remove (GtkWidget *widget, const char *action, GVariant *rule)
{
  g_autofree char *text = g_variant_dup_string (rule, NULL);

  /* The button that has the focus is about to go. */
  gtk_widget_grab_focus (GTK_WIDGET (LKS_RULE_LIST (widget)->entry));
  store (LKS_RULE_LIST (widget), text, FALSE);
}

static GtkWidget *
create_row (const char *rule)
{
  g_autofree char *remove_label = g_strdup_printf (_ ("Remove “%s”"), rule);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *label = lks_label_new (rule, "monospace");
  GtkWidget *remove =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "has-frame", FALSE,
                    "tooltip-text", _ ("Remove"), "action-target", g_variant_new_string (rule),
                    "action-name", "rules.remove", NULL);

  g_object_set (label, "hexpand", TRUE, "margin-start", 8, NULL);
  lks_widget_set_label (remove, remove_label);
  gtk_box_append (box, label);
  gtk_box_append (box, remove);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, "focusable",
                       FALSE, NULL);
}

static void
update (LksRuleList *self)
{
  g_auto (GStrv) rules = g_settings_get_strv (lks_settings_get (), self->key);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->list, 1)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (char **rule = rules; *rule != NULL; rule++)
    gtk_list_box_append (self->list, create_row (*rule));
}

/* @key is static. @prompt is an example of a rule. */
void
lks_rule_list_attach (LksRuleList *self,
                      const char *key,
                      const char *prompt,
                      gboolean holds_patterns)
{
  g_autofree char *signal = g_strconcat ("changed::", key, NULL);

  self->key = key;
  self->holds_patterns = holds_patterns;
  gtk_entry_set_placeholder_text (self->entry, prompt);
  lks_widget_set_label (self->entry,
                        adw_preferences_group_get_title (ADW_PREFERENCES_GROUP (self)));
  lks_widget_set_label (self->list, adw_preferences_group_get_title (ADW_PREFERENCES_GROUP (self)));
  g_signal_connect_object (lks_settings_get (), signal, G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
lks_rule_list_class_init (LksRuleListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-rule-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksRuleList, list);
  gtk_widget_class_bind_template_child (widget_class, LksRuleList, entry);
  gtk_widget_class_bind_template_child (widget_class, LksRuleList, error);
  gtk_widget_class_bind_template_callback (widget_class, on_add);
  gtk_widget_class_bind_template_callback (widget_class, on_edited);
  gtk_widget_class_install_action (widget_class, "rules.remove", "s", on_remove);
}

static void
lks_rule_list_init (LksRuleList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
