/* Results as parts of an HTML page. All text is escaped. */
#pragma once

#include "analysis/table/figures.h"

/* @class may be NULL. */
void ts_html_append_element (GString *out, const char *tag, const char *class, const char *text);

void ts_html_append_table (GString *out, const TsTable *table);

/* Leaves out the figures that have no section, which are only for scripts. */
void ts_html_append_figures (GString *out, const TsFigures *figures);
