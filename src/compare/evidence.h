/* Whether a log holds enough of a run for a check to pass on it. What is missing from a log cannot
 * break a budget or give a finding, so a check that passes without it proves nothing. */
#pragma once

#include "analysis/scope/scope.h"

/* FALSE, with TS_ERROR_NOT_RECORDED, if the log or its perf data is cut short, damaged or empty, or
 * lacks any of the times that the user @asked for, or any event of the chosen threads. With chosen
 * threads, it reads the range. */
gboolean ts_evidence_is_complete (const TsScope *scope, TsRange asked, GError **error);
