/* What both forms share. */
#include "platform/files.h"

#include <fcntl.h>
#include <unistd.h>

char *
ts_file_name_draft (const char *folder)
{
  g_autofree char *unique = g_uuid_string_random ();

  return g_strdup_printf ("%s/threadscope-%s.part", folder, unique);
}

int
ts_file_open_unlinked (const char *folder, mode_t mode)
{
  g_autofree char *path = ts_file_name_draft (folder);
  int fd = open (path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);

  if (fd >= 0)
    unlink (path);
  return fd;
}
