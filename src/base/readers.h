/* Who may read a file that is made from other files: only those who may read them all. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

typedef struct
{
  mode_t mask; /* 0777 for everyone, 0770 for the owner and a group, or 0700 for the owner */
  gid_t group; /* for 0770 */
} TsReaders;

#define TS_ALL_READERS ((TsReaders){ .mask = 0777 })

/* As stat (), where "-" is standard input. */
gboolean ts_input_stat (const char *path, struct stat *status);

/* Leaves out those who cannot read @source, which may be "-". Nothing says who could read a pipe, a
 * socket or a file that is gone, so those leave only the owner. */
void ts_readers_narrow (TsReaders *readers, const char *source);

/* Gives the new file @fd what @readers allow of @mode. */
void ts_readers_apply (TsReaders readers, int fd, mode_t mode);
