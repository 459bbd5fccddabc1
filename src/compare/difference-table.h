/* Differences as a table. Its numbers are reals, since the unit changes from row to row. */
#pragma once

#include "compare/verdict.h"

/* A name and a title before the numbers, and the verdict and the key after them. It removes the
 * blank and the nameless from @differences, and keeps a reference to the rest. */
TsTable *ts_difference_table_new_titled (GPtrArray *differences);

/* The text of a cell of such a table. */
char *ts_difference_table_format (const TsTable *table, gsize row, guint column);

TsJudgement ts_difference_table_judge (const TsTable *table, gsize row);

/* The column of one of a difference's four numbers. */
const TsColumnSpec *ts_difference_column (TsDifferenceValue which);

/* Its cell in that column. */
TsCell ts_difference_real (const TsDifference *difference, TsDifferenceValue which);
