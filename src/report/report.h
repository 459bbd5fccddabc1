/* One self-contained HTML page about a run, to attach to a ticket. It leaves out the environment.
 */
#pragma once

#include "base/output.h"
#include "findings/finding.h"

#define TS_MAX_REPORT_SIZE 10000000

typedef struct
{
  const TsScope *scope;
  const char *title;
  const TsScope *baseline; /* an earlier run to compare it with, or NULL */
  const char *paths[2];    /* then those of the baseline and of this run */
  GCancellable *cancellable;
} TsReport;

/* For workers. It fails only if it is cancelled: a failure to write shows when @output is closed.
 */
gboolean ts_write_report (const TsReport *report, TsOutput *output, GError **error);

/* "Whole run, 1.25 s · only HEC 0" */
char *ts_report_describe_scope (const TsScope *scope);

/* "Warning · cost 860 ms" */
char *ts_report_describe_cost (const TsFinding *finding);
