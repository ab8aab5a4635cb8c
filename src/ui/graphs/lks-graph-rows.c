/* SPDX-License-Identifier: MIT */

#include "ui/graphs/lks-graph-rows.h"

#include "document/lks-list.h"
#include "export/lks-phrases.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

static const char *const reasons[] = {
  [LKS_PAIRED_BY_ISOMORPHISM] =
      N_ ("Paired because the two graphs have exactly the same structure"),
  [LKS_PAIRED_BY_UNIQUE_SURROUNDINGS] =
      N_ ("Paired because no other node has this label and these surroundings"),
  [LKS_PAIRED_BY_NEIGHBOURS] = N_ ("Paired because both are connected to the same neighbours"),
  [LKS_PAIRED_BY_ID] = N_ ("Paired by id, which label and neighbours bear out"),
  [LKS_PAIRED_BY_LABEL] = N_ ("Paired as one of several equal choices"),
  [LKS_PAIRED_BY_KIND] = N_ ("Paired as unconnected nodes of one kind"),
};

static const struct
{
  LksNodeChanges change;
  const char *text;
} change_notes[] = {
  { LKS_NODE_OPERANDS_REORDERED, N_ ("Its operands are in another order.") },
  { LKS_NODE_REFERENCE_CHANGED, N_ ("Its label refers to another node.") },
  { LKS_NODE_CLUSTER_CHANGED, N_ ("It lies in another cluster.") },
  { LKS_NODE_REWIRED, N_ ("Some of its edges differ.") },
};

static GtkWidget *
create_pair_row (void)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *name = lks_label_new (NULL, NULL);

  gtk_label_set_ellipsize (GTK_LABEL (name), PANGO_ELLIPSIZE_START);
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), lks_label_new (NULL, "caption"));
  return box;
}

static void
bind_pair_row (GtkWidget *box, gpointer item, gpointer data)
{
  const LksGraphPair *pair = lks_item_get_pointer (item);
  const LksGraphDiff *diff = pair->step != NULL ? pair->step : pair->diff;
  g_autofree char *counts = lks_phrase_graph_counts (diff);
  g_autofree char *caption = pair->is_first_difference
                                 ? g_strdup_printf (_ ("First to differ: %s"), counts)
                                 : g_strdup (counts);
  g_autofree char *tooltip = g_strjoin ("\n", pair->name, caption, NULL);
  gboolean differs = !diff->is_pass && !lks_graph_diff_is_empty (diff);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (box)), pair->name);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), caption);
  lks_widget_set_tone (gtk_widget_get_last_child (box),
                       lks_status_to_string (differs ? LKS_STATUS_CHANGED : LKS_STATUS_SAME));
  gtk_widget_set_tooltip_text (box, tooltip);
}

GtkListItemFactory *
lks_graph_pair_factory_new (void)
{
  return lks_factory_new (create_pair_row, bind_pair_row, NULL);
}

static GtkWidget *
create_change_row (void)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "width-chars", 1, "css-classes",
                                               (const char *const[]){ "heading", NULL }, NULL));
  gtk_box_append (GTK_BOX (box), lks_label_new (NULL, NULL));
  return box;
}

/* Items are indexes of merged nodes, owned by their LksGraphDiff. */
static void
bind_change_row (GtkWidget *box, gpointer item, gpointer data)
{
  const LksGraphDiff *diff = lks_item_get_owner (item);
  const LksMergedNode *node = LKS_AT (diff->nodes, LksMergedNode, lks_item_get_index (item));
  g_autofree char *text = lks_text_shorten (lks_merged_node_get_latest (node)->text, 200);
  GtkWidget *sign = gtk_widget_get_first_child (box);

  gtk_label_set_text (GTK_LABEL (sign),
                      node->status == LKS_STATUS_SAME && (node->changes & LKS_NODE_REWIRED)
                          ? "→"
                          : lks_status_get_sign (node->status));
  lks_widget_set_tone (sign, lks_status_to_string (node->status));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), text);
}

GtkListItemFactory *
lks_graph_change_factory_new (void)
{
  return lks_factory_new (create_change_row, bind_change_row, NULL);
}

static void
show_pair (LksDetails *details, const LksGraphPair *pair)
{
  const LksGraph *graph = pair->graphs[pair->graphs[LKS_CANDIDATE] != NULL];
  g_autofree char *counts = lks_phrase_graph_counts (pair->step != NULL ? pair->step : pair->diff);
  g_autofree char *dialect = g_strdup_printf (
      _ ("Read as %s: its renumbering and addresses are not counted as changes. Select a node to see its label on both sides."),
      graph->dialect);

  lks_details_begin (details, counts, pair->name, LKS_STATUS_SAME);
  lks_details_add_note (details, dialect);
}

/* With no node, the pair as a whole. */
void
lks_graph_details_show (LksDetails *details, const LksGraphPair *pair, guint32 merged_node)
{
  const LksMergedNode *node =
      merged_node != LKS_NONE ? LKS_AT (pair->diff->nodes, LksMergedNode, merged_node) : NULL;
  const char *texts[LKS_N_SIDES], *ids[LKS_N_SIDES];
  g_autofree char *title = NULL;

  if (node == NULL)
    {
      show_pair (details, pair);
      return;
    }

  LKS_FOR_EACH_SIDE (side)
    {
      texts[side] = node->sides[side] != NULL ? node->sides[side]->text : NULL;
      ids[side] = node->sides[side] != NULL ? node->sides[side]->id : NULL;
    }

  title = lks_text_shorten (lks_merged_node_get_latest (node)->text, 40);
  lks_details_begin (details, title,
                     node->reason != LKS_PAIRED_NOT ? _ (reasons[node->reason]) : NULL,
                     node->status);
  lks_details_add_texts (details, texts, NULL, ids);

  for (gsize i = 0; i < G_N_ELEMENTS (change_notes) && node->reason != LKS_PAIRED_NOT; i++)
    if (node->changes & change_notes[i].change)
      lks_details_add_note (details, _ (change_notes[i].text));
}
