/* Shows source code, with one location marked and weights in the gutter. Lines count from 1. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "base/location.h"
#include "profile/flat.h"

#define TS_TYPE_SOURCE_VIEW (ts_source_view_get_type ())
G_DECLARE_FINAL_TYPE (TsSourceView, ts_source_view, TS, SOURCE_VIEW, GtkSourceView)

/* @path only chooses the language. */
void ts_source_view_set_text (TsSourceView *self, const char *path, const char *text);

/* Marks the location and moves the cursor to it. Returns FALSE if the text has too few lines. */
gboolean ts_source_view_mark (TsSourceView *self, const TsLocation *location);

/* Takes a reference to @lines, which is TsWeights by line, or NULL for no gutter. */
void ts_source_view_set_weights (TsSourceView *self, GArray *lines, TsWeightUnit unit);

/* The column counts characters, from 1. */
void ts_source_view_get_cursor (TsSourceView *self, guint *line, guint *column);

/* The weights of @line in words, or NULL if it has none. */
char *ts_source_view_describe (TsSourceView *self, guint line);
