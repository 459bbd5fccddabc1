/* Writes eventlogs byte by byte. Its layouts are its own, so that a slip in the parser's table
 * cannot hide behind the same slip here.
 *
 * A layout has a letter for each field: 1, 2 or 4 (bytes; pass an int), 8 (pass a guint64), t (text
 * without its NUL) or s (with it). A first letter v makes the event's size variable. */
#pragma once

#include "index/snapshot.h"

#define TS_TEST_VARIABLE 0xffff
#define TS_U64(number) ((guint64) (number))

typedef struct
{
  GByteArray *bytes;
  /*< private >*/
  gssize block; /* the offset of the open block's marker, or -1 */
  guint64 latest;
} TsTestLog;

/* With the header of a recent GHC, and ready for events. */
TsTestLog *ts_test_log_new (void);

/* With no bytes at all. */
TsTestLog *ts_test_log_new_bare (void);
void ts_test_log_free (TsTestLog *log);

/* Writes that header. @changes is pairs of an id and a size, which replace or add to its types; a
 * size of -1 leaves the type out. */
void ts_test_log_header (TsTestLog *log, const int *changes, gsize n_changes);
#define ts_test_log_header_with(log, ...)                                                          \
  ts_test_log_header (log, (const int[]){ __VA_ARGS__ },                                           \
                      sizeof ((const int[]){ __VA_ARGS__ }) / sizeof (int) / 2)

/* Closes the open block and opens another. A block is flushed 1 ns after the latest time so far,
 * and opens earlier than @opened if one of its events does. */
void ts_test_log_block (TsTestLog *log, guint cap, guint64 opened);
void ts_test_log_close_block (TsTestLog *log);

/* An event with the fields that a recent GHC gives it: see log.c. */
void ts_test_log_event (TsTestLog *log, guint id, guint64 time, ...);

/* An event with any fields. */
void ts_test_log_event_as (TsTestLog *log, guint id, guint64 time, const char *layout, ...);

/* Fields alone. */
void ts_test_log_put (TsTestLog *log, const char *layout, ...);

/* @thread runs from @start, and stops at @end with @status. */
void ts_test_log_run (TsTestLog *log, guint32 thread, guint64 start, guint64 end, guint status);

/* Closes the open block and writes the end marker. */
void ts_test_log_end (TsTestLog *log);

/* These take the bytes as they stand. Saving returns the path of a scratch file. */
TsSnapshot *ts_test_log_load (const TsTestLog *log);
char *ts_test_log_save (const TsTestLog *log, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTestLog, ts_test_log_free)
