/* The one list of tables, which every front reads. See analysis/table/spec.h. */
#pragma once

#include "analysis/table/spec.h"

/* It ends with NULL. Its order is that of the help, the manual, comparisons and the report. */
extern const TsTableSpec *const ts_tables[];

/* In any letter case, with "-" or "_". The error, TS_ERROR_BAD_VALUE, lists the names. */
const TsTableSpec *ts_tables_find (const char *name, GError **error);

/* Their names, up to a NULL. Free them with g_strfreev (). */
GStrv ts_tables_list_names (void);
