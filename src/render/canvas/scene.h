/* A scene is a list of shapes, lines and labels: it says what to draw, and the painter decides how.
 * Shapes are painted in the order they were added, then all lines, then all labels. Clearing keeps
 * the memory, so a scene that is reused allocates nothing. */
#pragma once

#include "render/canvas/fonts.h"
#include "render/canvas/theme.h"
#include "render/canvas/viewport.h"

typedef enum
{
  TS_SHAPE_FILL,
  TS_SHAPE_HATCH,
  TS_SHAPE_BAND,    /* columns, each a stack of layers from the bottom up */
  TS_SHAPE_STRIPES, /* columns, each of one colour or of none */
} TsShapeKind;

typedef struct
{
  TsShapeKind kind;
  TsBox box;
  TsColour colour;
  /* For a band. */
  guint n_columns;
  guint n_layers;
  guint first_colour;
  guint first_share;
} TsShape;

typedef struct
{
  double x;
  double y; /* of its top */
  double max_width;
  TsColour colour;
  const char *text;
  TsTextStyle style;
} TsLabel;

typedef struct
{
  double x;
  double y;
} TsPoint;

typedef struct
{
  TsColour colour;
  double width;
  double dash;            /* the length of dashes and of gaps, or 0 */
  gboolean has_arrowhead; /* at the last point */
} TsPen;

typedef struct
{
  TsPen pen;
  guint first_point;
  guint n_points;
} TsLine;

typedef struct
{
  GArray *shapes;  /* TsShape */
  GArray *labels;  /* TsLabel */
  GArray *colours; /* TsColour: of the bands' layers */
  GArray *shares;  /* float */
  GArray *lines;   /* TsLine */
  GArray *points;  /* TsPoint */
  GStringChunk *strings;
} TsScene;

TsScene *ts_scene_new (void);
void ts_scene_free (TsScene *scene);
void ts_scene_clear (TsScene *scene);

/* A box that is not empty covers at least a pixel. */
void ts_scene_fill (TsScene *scene, TsBox box, TsColour colour);
void ts_scene_hatch (TsScene *scene, TsBox box, TsColour colour);

/* Returns where to write each layer's share of the box's height, column after column. It is valid
 * until the next band is added. */
float *ts_scene_band (TsScene *scene, TsBox box, guint n_columns, const TsColour *colours,
                      guint n_layers);

/* Returns the least share that can be seen in a band of @height: a whole pixel, or in a low band a
 * part of one. */
static inline float
ts_band_least_share (double height)
{
  return (float) MIN (CLAMP (height / 16, 0.4, 1) / height, 1);
}

/* Raises a share that is not zero to @least_share, so that brief activity stays visible. */
static inline float
ts_share_at_least (float share, float least_share)
{
  return share > 0 ? MAX (share, least_share) : 0;
}

/* Copies @points. Fewer than two draw nothing. */
void ts_scene_line (TsScene *scene, const TsPoint *points, guint n_points, TsPen pen);

/* Up to this many thin boxes in a row are added one by one, and so stay paths in an exported image.
 * Use stripes for the rest. */
#define TS_FEW_THIN_BOXES 64

/* Returns where to write each column's colour; 0 leaves it clear. It is valid until the next band
 * or stripes are added. Much cheaper than as many thin boxes. */
TsColour *ts_scene_stripes (TsScene *scene, TsBox box, guint n_columns);

/* Copies @text, which is one line of valid UTF-8. The label is valid until the next is added. */
TsLabel *ts_scene_label (TsScene *scene, double x, double y, double max_width, TsColour colour,
                         const char *text);

/* Whether any shape has some area in that colour. */
gboolean ts_scene_shows (const TsScene *scene, TsColour colour);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsScene, ts_scene_free)
