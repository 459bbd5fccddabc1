#include "render/canvas/scene.h"

#include <math.h>

TsScene *
ts_scene_new (void)
{
  TsScene *scene = g_new (TsScene, 1);

  scene->shapes = g_array_new (FALSE, FALSE, sizeof (TsShape));
  scene->labels = g_array_new (FALSE, FALSE, sizeof (TsLabel));
  scene->colours = g_array_new (FALSE, FALSE, sizeof (TsColour));
  scene->shares = g_array_new (FALSE, FALSE, sizeof (float));
  scene->lines = g_array_new (FALSE, FALSE, sizeof (TsLine));
  scene->points = g_array_new (FALSE, FALSE, sizeof (TsPoint));
  scene->strings = g_string_chunk_new (4096);
  return scene;
}

void
ts_scene_free (TsScene *scene)
{
  g_array_unref (scene->shapes);
  g_array_unref (scene->labels);
  g_array_unref (scene->colours);
  g_array_unref (scene->shares);
  g_array_unref (scene->lines);
  g_array_unref (scene->points);
  g_string_chunk_free (scene->strings);
  g_free (scene);
}

void
ts_scene_clear (TsScene *scene)
{
  g_array_set_size (scene->shapes, 0);
  g_array_set_size (scene->labels, 0);
  g_array_set_size (scene->colours, 0);
  g_array_set_size (scene->shares, 0);
  g_array_set_size (scene->lines, 0);
  g_array_set_size (scene->points, 0);
  g_string_chunk_clear (scene->strings);
}

static void
add_shape (TsScene *scene, TsShape shape)
{
  if (shape.box.width > 0 && shape.box.height > 0)
    g_array_append_val (scene->shapes, shape);
}

void
ts_scene_fill (TsScene *scene, TsBox box, TsColour colour)
{
  add_shape (scene, (TsShape){ TS_SHAPE_FILL, box, colour });
}

void
ts_scene_hatch (TsScene *scene, TsBox box, TsColour colour)
{
  add_shape (scene, (TsShape){ TS_SHAPE_HATCH, box, colour });
}

float *
ts_scene_band (TsScene *scene, TsBox box, guint n_columns, const TsColour *colours, guint n_layers)
{
  guint first_share = scene->shares->len;

  add_shape (scene, (TsShape){ TS_SHAPE_BAND, box, 0, n_columns, n_layers, scene->colours->len,
                               first_share });
  g_array_append_vals (scene->colours, colours, n_layers);
  g_array_set_size (scene->shares, first_share + n_columns * n_layers);
  return &g_array_index (scene->shares, float, first_share);
}

void
ts_scene_line (TsScene *scene, const TsPoint *points, guint n_points, TsPen pen)
{
  TsLine line = { pen, scene->points->len, n_points };

  if (n_points < 2)
    return;
  g_array_append_val (scene->lines, line);
  g_array_append_vals (scene->points, points, n_points);
}

TsColour *
ts_scene_stripes (TsScene *scene, TsBox box, guint n_columns)
{
  guint first = scene->colours->len;

  add_shape (scene, (TsShape){ TS_SHAPE_STRIPES, box, 0, n_columns, 0, first });
  g_array_set_size (scene->colours, first + n_columns);
  return memset (&g_array_index (scene->colours, TsColour, first), 0,
                 n_columns * sizeof (TsColour));
}

TsLabel *
ts_scene_label (TsScene *scene, double x, double y, double max_width, TsColour colour,
                const char *text)
{
  TsLabel label = { round (x), round (y), max_width, colour,
                    g_string_chunk_insert (scene->strings, text) };

  g_array_append_val (scene->labels, label);
  return &g_array_index (scene->labels, TsLabel, scene->labels->len - 1);
}

static gboolean
shape_shows (const TsScene *scene, const TsShape *shape, TsColour colour)
{
  for (guint i = 0; shape->kind == TS_SHAPE_STRIPES && i < shape->n_columns; i++)
    if (g_array_index (scene->colours, TsColour, shape->first_colour + i) == colour)
      return TRUE;
  for (guint i = 0; i < shape->n_columns * shape->n_layers; i++)
    if (g_array_index (scene->colours, TsColour, shape->first_colour + i % shape->n_layers)
            == colour
        && g_array_index (scene->shares, float, shape->first_share + i) > 0)
      return TRUE;
  return shape->colour == colour;
}

gboolean
ts_scene_shows (const TsScene *scene, TsColour colour)
{
  for (guint i = 0; i < scene->shapes->len; i++)
    if (shape_shows (scene, &g_array_index (scene->shapes, TsShape, i), colour))
      return TRUE;
  return FALSE;
}
