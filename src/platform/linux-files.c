#include "platform/files.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

int
ts_file_open_unnamed (const char *folder, mode_t mode, mode_t exposed_mode)
{
  int fd = open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);

  return fd >= 0 ? fd : ts_file_open_unlinked (folder, exposed_mode);
}

gboolean
ts_file_link (int fd, const char *path)
{
  g_autofree char *open_file = g_strdup_printf ("/proc/self/fd/%d", fd);

  return linkat (AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

gssize
ts_file_copy (int to, int from, off_t *offset, gsize size)
{
  return TS_RETRY (sendfile (to, from, offset, size));
}

int
ts_file_reserve (int fd, off_t size)
{
  return posix_fallocate (fd, 0, size);
}

gboolean
ts_file_may_have_access_list (const char *path)
{
  return (path == NULL ? fgetxattr (STDIN_FILENO, ACCESS_LIST, NULL, 0)
                       : getxattr (path, ACCESS_LIST, NULL, 0))
         > 0;
}

void
ts_file_drop_access_list (int fd)
{
  (void) fremovexattr (fd, ACCESS_LIST);
}

gboolean
ts_pipe_is_unnamed (int fd)
{
  struct statfs system;

  return fstatfs (fd, &system) == 0 && system.f_type == PIPEFS_MAGIC;
}

/* tee () copies what a pipe holds into another. */
gssize
ts_pipe_peek (int fd, gpointer buffer, gsize size)
{
  gssize copied;
  int copy[2];

  if (pipe2 (copy, O_CLOEXEC) != 0)
    return -1;
  copied = tee (fd, copy[1], size, 0);
  if (copied > 0)
    copied = read (copy[0], buffer, size);
  close (copy[0]);
  close (copy[1]);
  return copied;
}

void
ts_pipe_enlarge (int fd, int size)
{
  (void) fcntl (fd, F_SETPIPE_SZ, size);
}

gboolean
ts_socket_open_pair (int ends[2])
{
  return socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

gboolean
ts_socket_has_ended (int fd)
{
  return poll (&(struct pollfd){ fd, POLLRDHUP }, 1, 0) > 0;
}
