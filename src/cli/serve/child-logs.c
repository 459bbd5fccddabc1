#include "cli/serve/child-logs.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "platform/watch.h"

struct TsChildLogs
{
  char *folder;
  char *prefix; /* a child's log is PREFIX, its pid, and TS_LOG_SUFFIX */
  TsFolderWatch *watch;
};

static void
protect (const char *name, gpointer data)
{
  const TsChildLogs *self = data;
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  const char *pid = g_str_has_prefix (name, self->prefix) ? name + strlen (self->prefix) : "";

  if (g_ascii_isdigit (*pid) && g_str_equal (pid + strspn (pid, "0123456789"), TS_LOG_SUFFIX))
    (void) fchmodat (AT_FDCWD, path, 0600, AT_SYMLINK_NOFOLLOW);
}

TsChildLogs *
ts_child_logs_watch (const TsRecording *recording)
{
  g_autofree char *name = g_path_get_basename (recording->default_stem);
  g_autoptr (TsChildLogs) self = g_new (TsChildLogs, 1);

  *self = (TsChildLogs){ g_strdup (recording->folder), g_strconcat (name, ".", NULL) };
  if (recording->runtime.can_fork)
    self->watch = ts_folder_watch_new (self->folder, protect, self);
  return self->watch != NULL ? g_steal_pointer (&self) : NULL;
}

void
ts_child_logs_free (TsChildLogs *self)
{
  g_clear_pointer (&self->watch, ts_folder_watch_free);
  g_free (self->folder);
  g_free (self->prefix);
  g_free (self);
}
