/* Which part of a run is in view, and how the user got there. The range never leaves the extent. */
#pragma once

#include "index/snapshot.h"

#define TS_NARROWEST_VIEW 20
#define TS_NAVIGATION_HISTORY 100

typedef struct
{
  TsRange extent;
  TsRange range;
  TsRange history[TS_NAVIGATION_HISTORY];
  guint n_history;
  guint position; /* in the history; n_history if the range is not in it */
} TsNavigation;

/* Returns the range that "Fit Whole Run" shows. While a log loads, it includes what is expected to
 * come. */
TsRange ts_snapshot_whole_view (const TsSnapshot *snapshot);

void ts_navigation_init (TsNavigation *navigation, TsRange extent);

/* If the whole run was in view, the whole of the new @extent is. */
void ts_navigation_set_extent (TsNavigation *navigation, TsRange extent);

/* Call before a move, or a gesture of many, that Back should undo. */
void ts_navigation_remember (TsNavigation *navigation);

void ts_navigation_show (TsNavigation *navigation, TsRange range);

/* Shows @range with a margin. */
void ts_navigation_fit (TsNavigation *navigation, TsRange range);
void ts_navigation_centre (TsNavigation *navigation, TsTime time);

/* Moves the view by @pages times its length. */
void ts_navigation_pan (TsNavigation *navigation, double pages);

/* A @factor above 1 zooms in. @anchor keeps its place on the screen. */
void ts_navigation_zoom (TsNavigation *navigation, double factor, TsTime anchor);

gboolean ts_navigation_can_go_back (const TsNavigation *navigation);
gboolean ts_navigation_can_go_forward (const TsNavigation *navigation);
void ts_navigation_go_back (TsNavigation *navigation);
void ts_navigation_go_forward (TsNavigation *navigation);
