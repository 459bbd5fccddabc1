/* The files that one recording writes.
 *
 * Each is a new file, locked for as long as the recording lasts. What had its name before moves to
 * STEM.oldN.SUFFIX, with one N for the files of one run, and is never removed. If another recording
 * holds the name, this one takes STEM-2.SUFFIX, and so on. */
#pragma once

#include "live/recording.h"

typedef struct
{
  char *log_path;
  char *perf_path;    /* NULL without perf */
  char *profile_stem; /* the path of the .prof and the .hp, without that ending */
  char *previous_log; /* where the log of the run before went, or NULL */
  int log_fd;         /* holds the log's lock; -1 for a FIFO */
  /*< private >*/
  GPtrArray *created;
  GHashTable *moves; /* from the path that a file had to the one that it has */
} TsRecordFiles;

/* If @is_private, only the user can read the new files. */
TsRecordFiles *ts_record_files_claim (const TsRecording *recording, gboolean is_private,
                                      GError **error);

/* For a program that never ran: gives the earlier files their names back. */
void ts_record_files_restore (TsRecordFiles *self);

/* Closes log_fd, which must be open. */
void ts_record_files_close_log (TsRecordFiles *self);

/* Unlocks the files, and removes those that the program left empty. */
void ts_record_files_free (TsRecordFiles *self);

/* Keeps other recordings from changing names in @folder until the result is closed. It is -1 where
 * folders cannot be locked, and if the lock is not to be had within some seconds. */
int ts_record_folder_lock (const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRecordFiles, ts_record_files_free)
