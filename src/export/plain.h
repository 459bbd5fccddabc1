/* Aligned text, for a terminal. Its layout may change; scripts should use JSON or CSV. */
#pragma once

#include "analysis/table/figures.h"
#include "base/output.h"

/* The columns that a line of valid UTF-8 takes on a terminal. */
guint ts_plain_width (const char *text);

/* Pads @text with spaces to @width columns. */
void ts_plain_append_aligned (const char *text, guint width, gboolean to_left, GString *out);

void ts_plain_write_table (const TsTable *table, const char *indent, TsOutput *output);
void ts_plain_write_figures (const TsFigures *figures, TsOutput *output);

/* Breaks @text into lines that suit a terminal, each of which begins with @indent. */
void ts_plain_append_paragraph (GString *out, const char *indent, const char *text);
