/* Reads a source as lines of text, for the profiles that GHC writes as text. */
#pragma once

#include "format/source.h"

#define TS_BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct
{
  char *text;     /* the latest line, which may be changed in place */
  gsize length;   /* it has no NUL, and no white space at its end */
  guint64 number; /* from 1 */
  guint64 offset; /* of its end */
  GError *error;  /* why the source ended early, or NULL */
  /*< private >*/
  TsSource *source;
  TsText rest;
  GString *buffer;
} TsLines;

TsLines ts_lines_of (TsSource *source);
void ts_lines_clear (TsLines *lines);

/* FALSE at the end. */
gboolean ts_lines_next (TsLines *lines);

/* Ends the reading, because the latest line is not @expected, such as "a band and its size". */
void ts_lines_reject (TsLines *lines, const char *expected);

/* Cuts the last word, and the space before it, off @text of @length. NULL if only one is left. */
char *ts_cut_last_word (char *text, gsize *length);

/* Digits alone. @word may be NULL. */
gboolean ts_read_count (const char *word, gint64 *count);

/* Digits with a point among them, or with the comma that some locales made old runtimes write. */
gboolean ts_read_decimal (char *word, double *number);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsLines, ts_lines_clear)
