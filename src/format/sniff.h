/* Says what a file is, by its first bytes. */
#pragma once

#include "format/source.h"

#define TS_SNIFF_SIZE 512
#define TS_PROF_TITLE "Time and Allocation Profiling Report"

typedef enum
{
  TS_FILE_EVENTLOG, /* or anything else, which the parser refuses */
  TS_FILE_HP,
  TS_FILE_PROF,
} TsFileKind;

/* It only peeks, and at no more than four bytes of an eventlog. */
TsFileKind ts_sniff_kind (TsSource *source);

/* Why a profile will not do where an eventlog is needed. */
const char *ts_file_kind_explain (TsFileKind kind);

/* For a file that is no eventlog. Always sets @error. @bytes are the first TS_SNIFF_SIZE of the
 * file, or all of it. */
void ts_sniff_explain (const guint8 *bytes, gsize size, GError **error);
