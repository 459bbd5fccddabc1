/* A flame graph for the browser. The boxes are plain SVG, placed by percentages, so it reads well
 * without its script and at any width. */
#pragma once

#include "profile/profile.h"

typedef struct
{
  const char *title; /* either may be NULL */
  const char *subtitle;
  int width; /* in pixels. Within a page it only decides what is too narrow */
  int frame_height;
  double least_width;     /* narrower boxes are left out, even when zoomed */
  guint most_boxes;       /* more of the narrowest are left out to keep to it; 0 for any number */
  guint longest_name;     /* in characters; 0 for any length */
  gboolean is_inverted;   /* the root is at the top */
  const gint64 *baseline; /* or NULL: see ts_flame_colour () */
} TsFlameLook;

#define TS_FLAME_LOOK_INIT                                                                         \
  {                                                                                                \
    .width = 1200, .frame_height = 18, .least_width = 0.1                                          \
  }

/* Whether the sizes are within the limits, as they must be for drawing. */
gboolean ts_flame_look_check (const TsFlameLook *look, GError **error);

/* An SVG document, or else an element for an HTML page, which may hold several. An element takes
 * the width and the text colour of its container, and brings its own script and style. */
void ts_flame_graph_append (GString *out, const TsProfile *profile, const TsFlameLook *look,
                            gboolean is_document);
