/* SPDX-License-Identifier: MIT */

#include "ui/divergence/lks-rules-button.h"

#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-widgets.h"
#include "ui/window/lks-files.h"

#include <glib/gi18n.h>

struct _LksRulesButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkCheckButton *exact;
  GtkEditable *tolerance;
  GtkEditable *fields;
  GtkEditable *pattern;
  GtkEditable *roots;
  GtkWidget *schema;

  LksSelection *selection;
};

G_DEFINE_FINAL_TYPE (LksRulesButton, lks_rules_button, ADW_TYPE_BIN)

static LksQuery *
copy_query (LksRulesButton *self)
{
  return lks_query_copy (lks_selection_get_query (self->selection));
}

static void
show_list (GtkEditable *entry, const char *separator, GStrv list)
{
  g_autofree char *text = list != NULL ? g_strjoinv (separator, list) : g_strdup ("");

  gtk_editable_set_text (entry, text);
}

static void
update (LksRulesButton *self)
{
  GPtrArray *blocked;
  const LksRules *rules = &lks_selection_get_query (self->selection)->rules;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  blocked = lks_handlers_block (self, self->exact, NULL);
  gtk_editable_set_text (
      self->tolerance,
      rules->tolerance > 0 ? g_ascii_formatd (digits, sizeof digits, "%g", rules->tolerance) : "");
  gtk_check_button_set_active (self->exact, rules->is_exact);
  show_list (self->fields, ", ", rules->fields);
  show_list (self->pattern, "|", rules->patterns);
  gtk_editable_set_text (self->roots, rules->roots != NULL ? rules->roots : "");
  lks_widget_set_tooltip (
      self->schema,
      rules->schema != NULL && g_utf8_validate (rules->schema, -1, NULL) ? rules->schema : NULL);
  lks_handlers_unblock (self, blocked);
}

static void
apply (LksRulesButton *self)
{
  g_autoptr (LksQuery) query = copy_query (self);
  g_auto (GStrv) fields = g_strsplit (gtk_editable_get_text (self->fields), ",", -1);
  g_autofree char *joined =
      query->rules.patterns != NULL ? g_strjoinv ("|", query->rules.patterns) : NULL;
  g_autoptr (GError) error = NULL;
  const char *pattern = gtk_editable_get_text (self->pattern),
             *roots = gtk_editable_get_text (self->roots);
  g_autofree char *tolerance =
      g_strdelimit (g_strdup (gtk_editable_get_text (self->tolerance)), ",", '.');
  LksRules rules = { .is_exact = gtk_check_button_get_active (self->exact) };

  for (char **field = fields; *field != NULL; field++)
    if (*g_strstrip (*field) != '\0')
      lks_rules_add (&rules.fields, *field);

  /* Left as they were, several patterns stay apart, so that the preferences can remove theirs. */
  if (g_strcmp0 (pattern, joined) == 0)
    rules.patterns = g_strdupv (query->rules.patterns);
  else if (pattern[0] != '\0')
    lks_rules_add (&rules.patterns, pattern);
  rules.roots = roots[0] != '\0' ? g_strdup (roots) : NULL;
  rules.schema = g_steal_pointer (&query->rules.schema);
  rules.excludes = g_steal_pointer (&query->rules.excludes);
  rules.communication = g_steal_pointer (&query->rules.communication);
  lks_rules_clear (&query->rules);
  query->rules = rules;
  if (lks_rules_check (&rules, &error) &&
      (*g_strstrip (tolerance) == '\0' ||
       lks_rules_parse_tolerance (&query->rules, tolerance, &error)))
    lks_selection_set_query (self->selection, query);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.toast", "s", error->message);
}

static void
on_reset (LksRulesButton *self)
{
  g_autoptr (LksQuery) query = copy_query (self);
  GStrv excludes = g_steal_pointer (&query->rules.excludes);

  lks_rules_clear (&query->rules);
  query->rules.excludes = excludes;
  lks_settings_add_rules (&query->rules);
  lks_selection_set_query (self->selection, query);
  update (self);
}

static void
on_schema_chosen (GObject *selection, const char *path)
{
  g_autoptr (LksQuery) query = lks_query_copy (lks_selection_get_query (LKS_SELECTION (selection)));

  g_free (query->rules.schema);
  query->rules.schema = g_strdup (path);
  lks_selection_set_query (LKS_SELECTION (selection), query);
}

static void
on_choose_schema (LksRulesButton *self)
{
  gtk_menu_button_popdown (self->button);
  lks_files_choose (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                    _ ("Choose the Cap’n Proto Schema"), FALSE, on_schema_chosen, self->selection);
}

void
lks_rules_button_attach (LksRulesButton *self, LksSelection *selection)
{
  self->selection = g_object_ref (selection);
  g_signal_connect_object (selection, "notify::query", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
lks_rules_button_finalize (GObject *object)
{
  g_clear_object (&LKS_RULES_BUTTON (object)->selection);
  G_OBJECT_CLASS (lks_rules_button_parent_class)->finalize (object);
}

static void
lks_rules_button_class_init (LksRulesButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_rules_button_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-rules-button.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, button);
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, exact);
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, tolerance);
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, fields);
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, pattern);
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, roots);
  gtk_widget_class_bind_template_child (widget_class, LksRulesButton, schema);
  gtk_widget_class_bind_template_callback (widget_class, apply);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_schema);
  gtk_widget_class_bind_template_callback (widget_class, on_reset);
}

static void
lks_rules_button_init (LksRulesButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
