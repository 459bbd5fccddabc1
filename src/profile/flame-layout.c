#include "profile/flame-layout.h"

#include <math.h>

static void
add_callers (GArray *boxes, const TsStacks *stacks, guint32 zoom, double width)
{
  guint32 node = zoom;

  g_array_set_size (boxes, ts_stacks_node (stacks, zoom)->depth);
  for (guint32 depth = boxes->len; depth-- > 0;)
    {
      node = ts_stacks_node (stacks, node)->parent;
      g_array_index (boxes, TsFlameBox, depth) = (TsFlameBox){ node, depth, 0, width };
    }
}

/* A box whose callees are being placed. Stacks can be too deep for recursion. */
typedef struct
{
  guint32 next; /* among the tree's children */
  guint32 end;
  double x;
} Caller;

static void
enter (GArray *boxes, GArray *callers, const TsProfileTree *tree, TsFlameBox box)
{
  Caller caller = { tree->first[box.node], tree->first[box.node + 1], box.x };

  g_array_append_val (boxes, box);
  g_array_append_val (callers, caller);
}

GArray *
ts_flame_layout (const TsProfile *profile, const TsProfileTree *tree, guint32 zoom, double width,
                 double least_width)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (TsFlameBox));
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (Caller));

  if (zoom >= profile->n_nodes || profile->total[zoom] <= 0)
    return boxes;
  add_callers (boxes, profile->stacks, zoom, width);
  enter (boxes, callers, tree, (TsFlameBox){ zoom, boxes->len, 0, width });
  while (callers->len > 0)
    {
      Caller *caller = &g_array_index (callers, Caller, callers->len - 1);
      guint32 node = caller->next < caller->end ? tree->children[caller->next++] : TS_ROOT_NODE;
      TsFlameBox box = { node, ts_stacks_node (profile->stacks, node)->depth, caller->x,
                         width * ((double) profile->total[node] / (double) profile->total[zoom]) };

      /* The callees that follow a narrow one are narrower still. */
      if (node == TS_ROOT_NODE || box.width < least_width)
        g_array_set_size (callers, callers->len - 1);
      else
        {
          caller->x += box.width;
          enter (boxes, callers, tree, box);
        }
    }
  return boxes;
}

guint
ts_flame_count_rows (const GArray *boxes)
{
  guint n_rows = 0;

  for (guint i = 0; i < boxes->len; i++)
    n_rows = MAX (n_rows, g_array_index (boxes, TsFlameBox, i).depth + 1);
  return n_rows;
}

const TsFlameBox *
ts_flame_find_box (const GArray *boxes, double x, guint32 depth)
{
  for (guint i = 0; i < boxes->len; i++)
    {
      const TsFlameBox *box = &g_array_index (boxes, TsFlameBox, i);

      if (box->depth == depth && x >= box->x && x < box->x + box->width)
        return box;
    }
  return NULL;
}

/* @hue is in degrees, and the others run from 0 to 1. */
static guint32
colour_of (double hue, double saturation, double lightness)
{
  double reach = saturation * MIN (lightness, 1 - lightness);
  guint32 colour = 0xff;

  for (int channel = 0; channel < 3; channel++)
    {
      double sector = fmod (24 - 4 * channel + hue / 30, 12);
      double slope = MIN (sector - 3, 9 - sector);

      colour = colour << 8 | (guint32) lround (255 * (lightness - reach * CLAMP (slope, -1, 1)));
    }
  return colour;
}

/* From 0 to 1, and far apart for texts that differ in one letter. */
static double
scatter (const char *text)
{
  guint32 hash = g_str_hash (text) * 0x9e3779b1U;

  return (double) ((hash ^ hash >> 15) * 0x9e3779b1U) / G_MAXUINT32;
}

guint32
ts_site_colour (const TsSite *site)
{
  double shade = scatter (site->name);
  double family = *site->module != '\0' ? scatter (site->module) : shade;

  switch (site->kind)
    {
    case TS_SITE_IDLE:
      return colour_of (0, 0, 0.85);
    case TS_SITE_GC:
      return colour_of (207, 0.7, 0.72 + 0.06 * shade);
    case TS_SITE_RUNTIME:
      return colour_of (140, 0.36, 0.7 + 0.08 * shade);
    default:
      return colour_of (2 + 26 * family + 24 * fmod (16 * shade, 1), 0.88, 0.64 + 0.14 * shade);
    }
}

guint32
ts_flame_colour (const TsProfile *profile, const gint64 *baseline, guint32 node)
{
  double now = (double) profile->total[node];
  double before;

  if (baseline == NULL)
    return ts_site_colour (ts_stacks_site_of (profile->stacks, node));
  before = (double) baseline[node];
  if (profile->total[node] == baseline[node])
    return colour_of (0, 0, 0.92);
  return colour_of (now > before ? 2 : 216, 0.85,
                    0.92 - 0.24 * fabs (now - before) / MAX (now, before));
}
