/* CSV with the keys and the exact numbers of the JSON. What the log did not record is empty. */
#pragma once

#include "analysis/table/figures.h"
#include "base/output.h"

void ts_csv_append_cell (TsCell cell, TsUnit unit, GString *out);

void ts_csv_write_table (const TsTable *table, TsOutput *output);

/* The same without the header. */
void ts_csv_write_rows (const TsTable *table, TsOutput *output);

/* Rows of key and value; a cell of a table has a key like capabilities.0.gc_ns. */
void ts_csv_write_figures (const TsFigures *figures, TsOutput *output);
