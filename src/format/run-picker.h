/* Parses a file that may hold several runs, as `cat a.eventlog b.eventlog` makes, and hands on one
 * of them. It reads the others only to count them. One thread uses it at a time. */
#pragma once

#include "format/parser.h"

typedef struct TsRunPicker TsRunPicker;

/* Runs count from 1. */
TsRunPicker *ts_run_picker_new (guint run, const TsParserSink *sink, gpointer data);
void ts_run_picker_free (TsRunPicker *picker);

/* As for the parser. Finishing gives the ending of the run, and the offset at which it lies; it
 * also fails if the file has no such run. */
gboolean ts_run_picker_push (TsRunPicker *picker, const guint8 *bytes, gsize size, GError **error);
gboolean ts_run_picker_finish (TsRunPicker *picker, TsEnding *ending, guint64 *offset,
                               GError **error);

/* How many runs have begun so far. */
guint ts_run_picker_get_n_runs (const TsRunPicker *picker);

/* Reads a run's number as the user writes it. */
gboolean ts_run_number_parse (const char *text, guint *run, GError **error);
