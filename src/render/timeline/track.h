/* A track is one row of the timeline. Its class says how tall it wants to be, builds its part of a
 * scene, and says what lies under the pointer. The cost of building must depend on the number of
 * pixels, not of events. */
#pragma once

#include "render/timeline/frame.h"

#define TS_LOWEST_ROW 4
#define TS_HIGHEST_ROW 2000

typedef struct TsTrack TsTrack;

typedef enum
{
  TS_SWATCH_FILL,
  TS_SWATCH_EXAMPLE, /* a fill that stands for many like it */
  TS_SWATCH_TICK,
  TS_SWATCH_HATCH,
  TS_SWATCH_CURVE,
  TS_SWATCH_SAMPLES, /* a dot on a faint line */
} TsSwatch;

/* An entry of the legend. */
typedef struct
{
  const char *title; /* translated; it lives as long as the track */
  TsColour colour;
  TsSwatch swatch;
  guint style; /* of a curve or of samples */
  /* Whether a track's gutter or header showed it in the last frame, so that a legend under the
   * picture need not. ts_track_list_legend () sets it. */
  gboolean is_in_header;
} TsLegendEntry;

typedef enum
{
  TS_ITEM_NONE,
  TS_ITEM_RUN,        /* of a thread on a capability */
  TS_ITEM_CAPABILITY, /* any other interval of one, or many; or of all, with TS_NO_CAP */
  TS_ITEM_PAUSE,      /* the range lies within it, and the capability is its leader */
  TS_ITEM_WAIT,       /* an interval of a thread in which it did not run */
  TS_ITEM_SPARK,
  TS_ITEM_SPAN, /* the index is its place among the spans */
  TS_ITEM_MARKER,
  TS_ITEM_PHASE,
  TS_ITEM_BAND, /* of a heap profile; the index is its number */
  TS_ITEM_THREAD,
} TsItemKind;

/* An item under the pointer. */
typedef struct
{
  TsRange range;  /* empty for an instant; from TS_TIME_NONE for a pixel's worth of many items */
  guint32 thread; /* or 0 */
  GString *text;  /* plain UTF-8; the first line is a title */
  TsItemKind kind;
  guint cap; /* or TS_NO_CAP */
  guint32 index;
} TsHit;

/* A row's heights, in lines of text. See row-heights.c for how rows share the room. */
typedef struct
{
  double least;
  double natural;
  double most;
} TsHeights;

typedef struct
{
  TsHeights heights;
  void (*build) (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene);
  /* Leaves the text empty if there is nothing at that point of @box. */
  void (*hit) (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *hit);
  /* Appends the track's TsLegendEntry items. Entries that depend on cached data are those of the
   * last build, and stay valid until the next. */
  void (*list_legend) (TsTrack *track, const TsTheme *theme, GArray *legend);
  GDestroyNotify free_data; /* or NULL */
  gboolean shares_scales;   /* then it is built even out of view, if runs are compared */
  gboolean has_header;      /* adjacent rows like this get their legend in a line above them */
} TsTrackClass;

typedef enum
{
  TS_TRACK_DEFAULT,
  TS_TRACK_SHOWN,
  TS_TRACK_HIDDEN,
} TsTrackVisibility;

struct TsTrack
{
  const TsTrackClass *class;
  char *id; /* stable, for flags and settings: "hec-0" */
  char *title;
  const char *group; /* untranslated heading in lists of tracks, or NULL */
  guint64 rank;      /* its place in the default order */
  guint cap;         /* or TS_NO_CAP */
  gboolean is_shown_by_default;
  gboolean is_set_aside; /* hidden because the thread view replaces it */
  gboolean is_filtered_out;
  gboolean is_users_own;      /* made on request, so it can be removed */
  gboolean is_in_thread_view; /* it is added and removed with the thread view */
  TsTrackVisibility visibility;
  gboolean is_pinned;    /* it stays at the top while the others scroll */
  int height;            /* in pixels, or 0 to share the room */
  guint n_lines;         /* the lines of text that its last frame needed, or 0 */
  guint n_header_lines;  /* likewise, for the header above it */
  gboolean is_collapsed; /* its last frame had only one line of text to show */
  gboolean shows_legend; /* its last frame did, in its gutter or header */
  guint saved_place;     /* in the layout that was loaded, from 1; or 0 */
  gboolean varies;       /* its graph is known not to be flat, which is slow to find out */
  gpointer data;
};

/* Whether the user wants it, whatever the filter. */
static inline gboolean
ts_track_is_wanted (const TsTrack *track)
{
  return track->visibility == TS_TRACK_DEFAULT
             ? track->is_shown_by_default && (!track->is_set_aside || track->is_pinned)
             : track->visibility == TS_TRACK_SHOWN;
}

static inline gboolean
ts_track_is_shown (const TsTrack *track)
{
  return ts_track_is_wanted (track) && !track->is_filtered_out;
}

/* Writes the @value that the top of @box stands for in the gutter; or, in a chart that has no
 * gutter, in the corner of @box. */
void ts_track_label_axis (const TsFrame *frame, TsBox box, const char *value, TsScene *scene);

/* Draws an axis from 0 to @top in the gutter beside @box. */
void ts_track_build_axis (const TsFrame *frame, TsBox box, const char *top, TsScene *scene);

/* Rounds @value up to a round number of at least 1, so that an axis holds still during a pan. */
double ts_axis_round_up (double value);

TsHit ts_hit_empty (void);
void ts_hit_clear (TsHit *hit);

/* Adds a line to the text. */
G_GNUC_PRINTF (2, 3) void ts_hit_say (TsHit *hit, const char *format, ...);

/* Sets the item's range, and adds to the text when it began and how long it lasted. */
void ts_hit_set_range (TsHit *hit, TsRange range);

/* Translates @title. Does nothing if @legend has the same entry. */
void ts_legend_add (GArray *legend, const char *title, TsColour colour, TsSwatch swatch);

/* Adds an @entry whose title is translated already. */
void ts_legend_add_entry (GArray *legend, TsLegendEntry entry);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsHit, ts_hit_clear)
