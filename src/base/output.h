/* Where results go: standard output, memory, or a file that appears whole or not at all. The first
 * failure sticks and is reported on closing, so writers need only check when they could stop early.
 */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GString *text;        /* append here, and call ts_output_drain () now and then */
  char *temporary_path; /* the file that is being written in its stead, or NULL */
  /*< private >*/
  int fd;
  char *path;
  GError *error;
} TsOutput;

/* @path may be "-". */
TsOutput *ts_output_open (const char *path, GError **error);

/* Whether the two paths, either of which may be "-", name the same regular file. */
gboolean ts_output_would_replace (const char *output, const char *input);

/* Keeps everything in its text. */
TsOutput *ts_output_new_in_memory (void);

/* Writes to a duplicate of @fd. */
TsOutput *ts_output_new_for_fd (int fd);

/* Discards a file that was not closed. */
void ts_output_free (TsOutput *output);

/* Writes the text out if much has gathered. FALSE once writing has failed. */
gboolean ts_output_drain (TsOutput *output);

gboolean ts_output_write (TsOutput *output, gconstpointer bytes, gsize size);

/* Writes the rest, and puts the file in its place. */
gboolean ts_output_close (TsOutput *output, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsOutput, ts_output_free)
