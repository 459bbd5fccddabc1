/* One self-contained HTML page about a run, to attach to a ticket. It leaves out the environment.
 */
#pragma once

#include "base/output.h"
#include "findings/finding.h"

/* For workers. If @scope lacks its threads, they are built as they are needed. A failure shows when
 * @output is closed. */
void ts_write_report (const TsScope *scope, const char *title, TsOutput *output);

/* "Whole run, 1.25 s · only HEC 0" */
char *ts_report_describe_scope (const TsScope *scope);

/* "Warning · cost 860 ms" */
char *ts_report_describe_cost (const TsFinding *finding);
