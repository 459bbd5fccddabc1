#include "cli/serve/child-logs.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

struct TsChildLogs
{
  char *folder;
  char *prefix; /* a child's log is PREFIX, its pid, and TS_LOG_SUFFIX */
  int events;
  int watch;
  GThread *thread;
};

static void
protect (const TsChildLogs *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  const char *pid = g_str_has_prefix (name, self->prefix) ? name + strlen (self->prefix) : "";

  if (g_ascii_isdigit (*pid) && g_str_equal (pid + strspn (pid, "0123456789"), TS_LOG_SUFFIX))
    (void) fchmodat (AT_FDCWD, path, 0600, AT_SYMLINK_NOFOLLOW);
}

/* Removing the watch queues IN_IGNORED behind all other events. */
static gpointer
watch_folder (gpointer data)
{
  const TsChildLogs *self = data;
  _Alignas(struct inotify_event) char buffer[16 * (sizeof (struct inotify_event) + NAME_MAX + 1)];
  gssize size;

  while ((size = TEMP_FAILURE_RETRY (read (self->events, buffer, sizeof buffer))) > 0)
    for (const char *next = buffer; next < buffer + size;)
      {
        const struct inotify_event *event = (gconstpointer) next;

        if ((event->mask & IN_IGNORED) != 0)
          return NULL;
        if (event->len > 0)
          protect (self, event->name);
        next += sizeof *event + event->len;
      }
  return NULL;
}

TsChildLogs *
ts_child_logs_watch (const TsRecording *recording)
{
  int events = recording->runtime.can_fork ? inotify_init1 (IN_CLOEXEC) : -1;
  int watch = events >= 0 ? inotify_add_watch (events, recording->folder, IN_CREATE) : -1;
  g_autofree char *name = g_path_get_basename (recording->default_stem);
  TsChildLogs *self;

  if (watch < 0)
    {
      if (events >= 0)
        close (events);
      return NULL;
    }
  self = g_new (TsChildLogs, 1);
  *self =
      (TsChildLogs){ g_strdup (recording->folder), g_strconcat (name, ".", NULL), events, watch };
  self->thread = g_thread_new ("child-logs", watch_folder, self);
  return self;
}

void
ts_child_logs_free (TsChildLogs *self)
{
  inotify_rm_watch (self->events, self->watch);
  g_thread_join (self->thread);
  close (self->events);
  g_free (self->folder);
  g_free (self->prefix);
  g_free (self);
}
