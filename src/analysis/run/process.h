/* What a log says of the program that wrote it, and of its own condition. */
#pragma once

#include "analysis/table/figures.h"
#include "index/snapshot.h"

/* Runtime, arguments, start time and heap settings. */
void ts_process_add (TsFigures *figures, const TsSnapshot *snapshot);

/* Quoted so that it can be pasted into a shell, or NULL. format/privacy.h says what is private. */
char *ts_process_command_line (const TsSnapshot *snapshot, gboolean includes_private);

/* The file name of the program, as one line, or NULL. */
char *ts_process_program_name (const TsSnapshot *snapshot);

/* The wall-clock time at which the runtime started, which is time 0, in ISO 8601, or NULL. */
char *ts_process_start_time (const TsSnapshot *snapshot);

/* "GHC 9.0.2 · 4 capabilities · 1.24 s · 5.7 M events" */
char *ts_process_describe (const TsSnapshot *snapshot);

/* Runtimes before 8.8 logged it. It may hold secrets, so no other result includes it. */
TsTable *ts_environment_table (const TsSnapshot *snapshot);

TsTable *ts_problem_table_new (const TsSnapshot *snapshot);
