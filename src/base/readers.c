#include "base/readers.h"

#include <unistd.h>

#include "platform/files.h"

gboolean
ts_input_stat (const char *path, struct stat *status)
{
  return (g_str_equal (path, "-") ? fstat (STDIN_FILENO, status) : stat (path, status)) == 0;
}

/* With an access list, the mode's bits for the group are only a limit on the list's entries. */
static gboolean
has_access_list (const char *path)
{
  return ts_file_may_have_access_list (g_str_equal (path, "-") ? NULL : path);
}

void
ts_readers_narrow (TsReaders *readers, const char *source)
{
  struct stat status;

  if (!ts_input_stat (source, &status) || !S_ISREG (status.st_mode) || !(status.st_mode & S_IRGRP))
    readers->mask = 0700;
  else if (!(status.st_mode & S_IROTH))
    {
      gboolean has_other_group = readers->mask == 0770 && readers->group != status.st_gid;

      readers->mask &= has_other_group || has_access_list (source) ? 0700 : 0770;
      readers->group = status.st_gid;
    }
}

/* A file system without modes or access lists refuses these calls, harmlessly. */
void
ts_readers_apply (TsReaders readers, int fd, mode_t mode)
{
  if (readers.mask != 0777)
    ts_file_drop_access_list (fd);
  if (readers.mask == 0770 && fchown (fd, (uid_t) -1, readers.group) != 0)
    readers.mask = 0700;
  (void) fchmod (fd, mode & readers.mask);
}
