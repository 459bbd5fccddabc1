/* Results as parts of an HTML page. All text is escaped. */
#pragma once

#include "analysis/table/figures.h"

#define TS_HTML_LONGEST_TEXT 2000 /* characters; the rest becomes an ellipsis */

/* @class may be NULL. */
void ts_html_append_element (GString *out, const char *tag, const char *class, const char *text);

/* Returns a new string. */
typedef char *(*TsCellFormat) (const TsTable *table, gsize row, guint column);

/* The usual TsCellFormat. */
char *ts_html_format_cell (const TsTable *table, gsize row, guint column);

/* @table has the first of @n_rows. */
void ts_html_append_table (GString *out, const TsTable *table, gsize n_rows, TsCellFormat format);

/* Leaves out the figures that have no section, which are only for scripts, and all but the first
 * rows of long tables. */
void ts_html_append_figures (GString *out, const TsFigures *figures);
