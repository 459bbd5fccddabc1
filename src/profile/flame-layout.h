/* The boxes of a flame graph and their colours, for the window and the exports alike. */
#pragma once

#include "profile/profile.h"

typedef struct
{
  guint32 node;
  guint32 depth; /* its row: 0 for the root */
  double x;
  double width;
} TsFlameBox;

/* The boxes (TsFlameBox) when @zoom fills @width: the path from the root to @zoom at full width,
 * then all that @zoom calls, each box before its callees and the heaviest leftmost. Those narrower
 * than @least_width are left out unvisited, so the cost follows the pixels. Empty if @zoom weighs
 * nothing. */
GArray *ts_flame_layout (const TsProfile *profile, const TsProfileTree *tree, guint32 zoom,
                         double width, double least_width);

guint ts_flame_count_rows (const GArray *boxes);

/* NULL if there is none. */
const TsFlameBox *ts_flame_find_box (const GArray *boxes, double x, guint32 depth);

/* Colours are 0xffRRGGBB, and light enough for black text. Code is warm, with a hue for its module
 * and a shade for its name; GC is blue, the runtime green and idling grey. */
guint32 ts_site_colour (const TsSite *site);

/* What a search found. No site has a colour near it. */
#define TS_FLAME_MATCH_COLOUR 0xffd9a0ffU

/* That of the node's site; or with a @baseline, which is a total for each node to compare with, red
 * as far as the node has grown and blue as far as it has shrunk. */
guint32 ts_flame_colour (const TsProfile *profile, const gint64 *baseline, guint32 node);
