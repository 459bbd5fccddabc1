#include "platform/files.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/acl.h>
#endif

#define BUFFER_SIZE (64 << 10)

int
ts_file_open_unnamed (const char *folder, mode_t mode, mode_t exposed_mode)
{
  return ts_file_open_unlinked (folder, exposed_mode);
}

gboolean
ts_file_link (int fd, const char *path)
{
  errno = ENOTSUP;
  return FALSE;
}

gssize
ts_file_copy (int to, int from, off_t *offset, gsize size)
{
  char buffer[BUFFER_SIZE];
  gssize copied = TS_RETRY (pread (from, buffer, MIN (size, sizeof buffer), *offset));

  if (copied > 0)
    copied = TS_RETRY (write (to, buffer, copied));
  if (copied > 0)
    *offset += copied;
  return copied;
}

/* macOS has no posix_fallocate (). */
int
ts_file_reserve (int fd, off_t size)
{
  g_autofree char *zeros = g_malloc0 (BUFFER_SIZE);

  for (off_t done = 0; done < size;)
    {
      gssize written = TS_RETRY (pwrite (fd, zeros, MIN (size - done, BUFFER_SIZE), done));

      if (written < 0)
        return errno;
      done += written;
    }
  return 0;
}

gboolean
ts_file_may_have_access_list (const char *path)
{
  return TRUE;
}

/* POSIX has chmod () disable any other way in, but the lists of macOS outlast it. */
void
ts_file_drop_access_list (int fd)
{
#ifdef __APPLE__
  acl_t empty = acl_init (0);

  (void) acl_set_fd_np (fd, empty, ACL_TYPE_EXTENDED);
  acl_free (empty);
#endif
}

gboolean
ts_pipe_is_unnamed (int fd)
{
  return FALSE;
}

gssize
ts_pipe_peek (int fd, gpointer buffer, gsize size)
{
  errno = ENOTSUP;
  return -1;
}

void
ts_pipe_enlarge (int fd, int size)
{
}

gboolean
ts_socket_open_pair (int ends[2])
{
  if (socketpair (AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return FALSE;
  (void) fcntl (ends[0], F_SETFD, FD_CLOEXEC);
  (void) fcntl (ends[1], F_SETFD, FD_CLOEXEC);
  return TRUE;
}

gboolean
ts_socket_has_ended (int fd)
{
  gssize size = TS_RETRY (recv (fd, &(char){ 0 }, 1, MSG_PEEK | MSG_DONTWAIT));

  return size == 0 || (size < 0 && errno != EAGAIN);
}
