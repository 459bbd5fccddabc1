/* Files, pipes and sockets, where systems differ. Failures set errno, and new descriptors close on
 * exec. Any thread may call these. */
#pragma once

#include <errno.h>
#include <glib.h>
#include <sys/types.h>

/* Repeats a system call for as long as signals interrupt it, and gives its result. */
#define TS_RETRY(call)                                                                             \
  __extension__({                                                                                  \
    gssize retry_result;                                                                           \
    do                                                                                             \
      retry_result = (call);                                                                       \
    while (retry_result == -1 && errno == EINTR);                                                  \
    retry_result;                                                                                  \
  })

/* A new path in @folder. It is not hidden, so that a user finds a file that a kill left there. */
char *ts_file_name_draft (const char *folder);

/* Opens a new file without a name in @folder, which vanishes however we end. Where it needs a name
 * for a moment, as on NFS and outside Linux, its mode is @exposed_mode instead of @mode. */
int ts_file_open_unnamed (const char *folder, mode_t mode, mode_t exposed_mode);

/* The form of that which works anywhere: it creates the file with a name, and removes the name. */
int ts_file_open_unlinked (const char *folder, mode_t mode);

/* Gives such a file the name @path. It fails if the file ever had one. */
gboolean ts_file_link (int fd, const char *path);

/* Appends up to @size bytes of @from at @offset to @to, and advances @offset. It returns their
 * number, which is 0 at the end of @from, or -1. */
gssize ts_file_copy (int to, int from, off_t *offset, gsize size);

/* Fills the empty file @fd with @size zeros that have their space on the disk. Returns 0 or an
 * errno. */
int ts_file_reserve (int fd, off_t size);

/* Whether an access list may keep out users whom the mode lets in. A NULL @path is standard input.
 * It is TRUE where the system cannot say. */
gboolean ts_file_may_have_access_list (const char *path);

/* Afterwards, a mode without bits for the group and others admits only the owner. */
void ts_file_drop_access_list (int fd);

/* TRUE if @fd is known to be a pipe without a name, such as the shell makes. */
gboolean ts_pipe_is_unnamed (int fd);

/* Reads from a pipe without consuming. Only Linux can; elsewhere it returns -1. */
gssize ts_pipe_peek (int fd, gpointer buffer, gsize size);

/* The system may refuse or ignore this. */
void ts_pipe_enlarge (int fd, int size);

gboolean ts_socket_open_pair (int ends[2]);

/* Whether the other end has stopped sending. Outside Linux, unread bytes hide that. */
gboolean ts_socket_has_ended (int fd);
