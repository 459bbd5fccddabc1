/* Where results go: standard output, memory, or a file that appears whole or not at all. The first
 * failure sticks and is reported on closing, so writers need only check when they could stop early.
 */
#pragma once

#include <gio/gio.h>

#include "base/readers.h"

/* Whether the file at @path, if there is one, may be replaced. */
typedef gboolean (*TsReplaceCheck) (const char *path, GError **error);

typedef struct
{
  GString *text;             /* append here, and call ts_output_drain () now and then */
  gboolean includes_private; /* the user asked for what format/privacy.h leaves out */
  gboolean is_copy;          /* it is made from files, which still hold all that it does */
  /*< private >*/
  int fd;
  char *path;
  gboolean is_draft; /* the file has no name until closing puts it at the path */
  TsReaders readers;
  TsReplaceCheck check;
  GConverter *compressor; /* or NULL */
  GError *error;
} TsOutput;

/* @path may be "-". It replaces any file: a name from the user goes to ts_destination_open (). */
TsOutput *ts_output_open (const char *path, GError **error);

/* @check, or NULL, is called now, and again just before the file takes its place. */
TsOutput *ts_output_open_full (const char *path, TsReaders readers, TsReplaceCheck check,
                               GError **error);

/* Keeps everything in its text. */
TsOutput *ts_output_new_in_memory (void);

/* Writes to a duplicate of @fd. */
TsOutput *ts_output_new_for_fd (int fd);

/* All that is written to the file from now on goes through gzip. */
void ts_output_compress (TsOutput *output);

/* Discards a file that was not closed. */
void ts_output_free (TsOutput *output);

/* Writes the text out if much has gathered. FALSE once writing has failed. */
gboolean ts_output_drain (TsOutput *output);

gboolean ts_output_write (TsOutput *output, gconstpointer bytes, gsize size);

/* Writes the rest, and puts the file in its place. */
gboolean ts_output_close (TsOutput *output, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsOutput, ts_output_free)
