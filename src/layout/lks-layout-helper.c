/* lockstep-layout ENGINE [FORMAT]: runs Graphviz in a process that can be killed. With a format, it
 * renders one graph; without, it speaks the protocol of lks-layout-protocol.h.
 *
 * Graphviz cannot be cancelled, is not thread-safe, and exits or crashes on some graphs.
 *
 * SPDX-License-Identifier: MIT
 */

#include "layout/lks-layout-protocol.h"

#include <glib.h>
#include <gvc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <xdot.h>

/* The bits of xdot's font characteristics. */
enum
{
  XDOT_BOLD = 1,
  XDOT_ITALIC = 2
};

/* Maps Graphviz's coordinates to those of the answer. */
typedef struct
{
  double x;
  double y;
} Origin;

typedef struct
{
  GVariantBuilder *shapes;
  Origin origin;
  guchar flags;
  double font_size;
} Pen;

static void
add_shape (Pen *pen,
           LksShapeKind kind,
           guchar flags,
           const double *numbers,
           gsize n_numbers,
           const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_variant_builder_add (
      pen->shapes, "(yy@ads)", kind, pen->flags | flags,
      g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, numbers, n_numbers, sizeof (double)),
      valid);
}

static void
add_points (Pen *pen, LksShapeKind kind, guchar flags, const xdot_polyline *line)
{
  gsize n_points = line->cnt;
  g_autofree double *numbers = g_new (double, 2 * n_points + 1);

  for (gsize i = 0; i < n_points; i++)
    {
      numbers[2 * i] = line->pts[i].x - pen->origin.x;
      numbers[2 * i + 1] = pen->origin.y - line->pts[i].y;
    }
  add_shape (pen, kind, flags, numbers, 2 * n_points, "");
}

static void
add_ellipse (Pen *pen, guchar flags, const xdot_rect *rect)
{
  add_shape (pen, LKS_SHAPE_ELLIPSE, flags,
             (double[]){ rect->x - pen->origin.x, pen->origin.y - rect->y, rect->w, rect->h }, 4,
             "");
}

/* Recent versions of Graphviz double each backslash in the text of a drawing. */
static gboolean doubles_backslashes;

static void
add_text (Pen *pen, const xdot_text *text)
{
  g_autoptr (GString) plain = g_string_new (text->text);
  double left = text->x - (text->align == xd_center  ? text->width / 2
                           : text->align == xd_right ? text->width
                                                     : 0);

  if (doubles_backslashes)
    g_string_replace (plain, "\\\\", "\\", 0);
  add_shape (
      pen, LKS_SHAPE_TEXT, 0,
      (double[]){ left - pen->origin.x, pen->origin.y - text->y, text->width, pen->font_size }, 4,
      plain->str);
}

static void
add_operation (Pen *pen, const xdot_op *op)
{
  switch (op->kind)
    {
    case xd_filled_ellipse:
    case xd_unfilled_ellipse:
      add_ellipse (pen, op->kind == xd_filled_ellipse ? LKS_SHAPE_FILLED : 0, &op->u.ellipse);
      break;
    case xd_filled_polygon:
    case xd_unfilled_polygon:
      add_points (pen, LKS_SHAPE_POLYGON, op->kind == xd_filled_polygon ? LKS_SHAPE_FILLED : 0,
                  &op->u.polygon);
      break;
    case xd_filled_bezier:
    case xd_unfilled_bezier:
      add_points (pen, LKS_SHAPE_CURVE, op->kind == xd_filled_bezier ? LKS_SHAPE_FILLED : 0,
                  &op->u.bezier);
      break;
    case xd_polyline:
      add_points (pen, LKS_SHAPE_POLYLINE, 0, &op->u.polyline);
      break;
    case xd_text:
      add_text (pen, &op->u.text);
      break;
    case xd_font:
      pen->font_size = op->u.font.size;
      break;
    case xd_fontchar:
      pen->flags &= ~(LKS_SHAPE_BOLD | LKS_SHAPE_ITALIC);
      pen->flags |= (op->u.fontchar & XDOT_BOLD ? LKS_SHAPE_BOLD : 0) |
                    (op->u.fontchar & XDOT_ITALIC ? LKS_SHAPE_ITALIC : 0);
      break;
    default:
      break;
    }
}

static void
add_item (GVariantBuilder *items, LksItemKind kind, void *object, Origin origin)
{
  static const char *const attributes[] = { "_draw_",  "_hdraw_",  "_tdraw_",
                                            "_ldraw_", "_hldraw_", "_tldraw_" };
  g_auto (GVariantBuilder) shapes =
      G_VARIANT_BUILDER_INIT ((const GVariantType *) "a" LKS_LAYOUT_SHAPE_TYPE);
  const char *id = agget (object, (char *) "id");

  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    {
      char *commands = agget (object, (char *) attributes[i]);
      xdot *drawing = commands != NULL && commands[0] != '\0' ? parseXDot (commands) : NULL;
      Pen pen = { &shapes, origin,
                  g_str_has_suffix (attributes[i], "ldraw_") ? LKS_SHAPE_IN_LABEL : 0, 14 };

      if (drawing == NULL)
        continue;

      for (gsize k = 0; k < (gsize) drawing->cnt; k++)
        add_operation (&pen, &drawing->ops[k]);
      freeXDot (drawing);
    }

  g_variant_builder_add (items, LKS_LAYOUT_ITEM_TYPE, kind,
                         (guint32) g_ascii_strtoull (id != NULL ? id : "", NULL, 10), &shapes);
}

static void
add_clusters (GVariantBuilder *items, Agraph_t *parent, Origin origin)
{
  for (int i = 1; i <= GD_n_cluster (parent); i++)
    {
      add_item (items, LKS_ITEM_CLUSTER, GD_clust (parent)[i], origin);
      add_clusters (items, GD_clust (parent)[i], origin);
    }
}

/* Rendering as xdot leaves the drawing commands in attributes; the text itself is not needed. */
static gboolean
lay_out (GVC_t *context, Agraph_t *graph, const char *engine)
{
  return gvLayout (context, graph, engine) == 0 &&
         gvRenderFilename (context, graph, "xdot", "/dev/null") == 0;
}

static void
probe_backslashes (GVC_t *context)
{
  Agraph_t *probe = agmemread ("graph { a [label=\"x\\\\y\"] }");

  doubles_backslashes = lay_out (context, probe, "dot") &&
                        strstr (agget (agfstnode (probe), (char *) "_ldraw_"), "x\\\\y") != NULL;
  gvFreeLayout (context, probe);
  agclose (probe);
}

static void
set_inches (Agnode_t *node, const char *attribute, double inches)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  agsafeset (node, (char *) attribute, g_ascii_dtostr (text, sizeof text, inches), (char *) "");
}

static GVariant *
describe (Agraph_t *graph, Agraph_t *variants)
{
  g_auto (GVariantBuilder) items =
      G_VARIANT_BUILDER_INIT ((const GVariantType *) "a" LKS_LAYOUT_ITEM_TYPE);
  Origin origin = { GD_bb (graph).LL.x, GD_bb (graph).UR.y };

  add_clusters (&items, graph, origin);
  for (Agnode_t *node = agfstnode (graph); node != NULL; node = agnxtnode (graph, node))
    for (Agedge_t *edge = agfstout (graph, node); edge != NULL; edge = agnxtout (graph, edge))
      add_item (&items, LKS_ITEM_EDGE, edge, origin);

  for (Agnode_t *node = agfstnode (graph); node != NULL; node = agnxtnode (graph, node))
    {
      Agnode_t *variant = agnode (variants, agnameof (node), FALSE);

      add_item (&items, LKS_ITEM_NODE, node, origin);
      if (variant != NULL)
        add_item (&items, LKS_ITEM_BASELINE_NODE, variant,
                  (Origin){ origin.x + ND_coord (variant).x - ND_coord (node).x,
                            origin.y + ND_coord (variant).y - ND_coord (node).y });
    }

  return g_variant_ref_sink (g_variant_new (LKS_LAYOUT_TYPE, GD_bb (graph).UR.x - origin.x,
                                            origin.y - GD_bb (graph).LL.y, &items));
}

static gboolean
answer (GVC_t *context, const char *engine)
{
  Agraph_t *variants = agread (stdin, NULL);
  Agraph_t *graph = variants != NULL ? agread (stdin, NULL) : NULL;
  g_autoptr (GVariant) layout = NULL;

  probe_backslashes (context);
  if (graph == NULL || (agnnodes (variants) > 0 && !lay_out (context, variants, "dot")))
    return FALSE;

  for (Agnode_t *variant = agfstnode (variants); variant != NULL;
       variant = agnxtnode (variants, variant))
    {
      Agnode_t *node = agnode (graph, agnameof (variant), TRUE);

      set_inches (node, "width", ND_width (variant));
      set_inches (node, "height", ND_height (variant));
    }
  if (!lay_out (context, graph, engine))
    return FALSE;

  layout = describe (graph, variants);
  return fwrite (g_variant_get_data (layout), 1, g_variant_get_size (layout), stdout) ==
         g_variant_get_size (layout);
}

static gboolean
render (GVC_t *context, const char *engine, const char *format)
{
  Agraph_t *graph = agread (stdin, NULL);

  return graph != NULL && gvLayout (context, graph, engine) == 0 &&
         gvRender (context, graph, format, stdout) == 0;
}

int
main (int argc, char **argv)
{
  gboolean succeeded;

  if (argc < 2)
    {
      g_printerr ("%s is run by Lockstep, not by hand\n", LKS_LAYOUT_HELPER);
      return EXIT_FAILURE;
    }

  /* Nobody else would stop a long layout once its client is gone. */
  prctl (PR_SET_PDEATHSIG, SIGKILL);

  succeeded =
      (argc > 2 ? render (gvContext (), argv[1], argv[2]) : answer (gvContext (), argv[1])) &&
      fflush (stdout) == 0;

  /* Taking Graphviz's structures apart is slow, and the process ends anyway. */
  _Exit (succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}
