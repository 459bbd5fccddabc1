#include "platform/watch.h"

#include <limits.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "platform/files.h"

struct TsFolderWatch
{
  TsNewFileFunc func;
  gpointer data;
  int events;
  int watch;
  GThread *thread;
};

struct TsWriteWatch
{
  int events;
};

/* Returns the descriptor that the events come from, or -1. */
static int
open_events (const char *path, guint32 mask, int *watch)
{
  int events = inotify_init1 (IN_CLOEXEC);

  if (events < 0 || (*watch = inotify_add_watch (events, path, mask)) >= 0)
    return events;
  close (events);
  return -1;
}

/* Removing the watch queues IN_IGNORED behind all other events. */
static gpointer
read_events (gpointer data)
{
  const TsFolderWatch *self = data;
  _Alignas(struct inotify_event) char buffer[16 * (sizeof (struct inotify_event) + NAME_MAX + 1)];
  gssize size;

  while ((size = TS_RETRY (read (self->events, buffer, sizeof buffer))) > 0)
    for (const char *next = buffer; next < buffer + size;)
      {
        const struct inotify_event *event = (gconstpointer) next;

        if ((event->mask & IN_IGNORED) != 0)
          return NULL;
        if (event->len > 0)
          self->func (event->name, self->data);
        next += sizeof *event + event->len;
      }
  return NULL;
}

TsFolderWatch *
ts_folder_watch_new (const char *folder, TsNewFileFunc func, gpointer data)
{
  int watch;
  int events = open_events (folder, IN_CREATE, &watch);
  TsFolderWatch *self;

  if (events < 0)
    return NULL;
  self = g_new (TsFolderWatch, 1);
  *self = (TsFolderWatch){ func, data, events, watch };
  self->thread = g_thread_new ("folder-watch", read_events, self);
  return self;
}

void
ts_folder_watch_free (TsFolderWatch *self)
{
  inotify_rm_watch (self->events, self->watch);
  g_thread_join (self->thread);
  close (self->events);
  g_free (self);
}

TsWriteWatch *
ts_write_watch_new (const char *path)
{
  TsWriteWatch watch = { open_events (path, IN_MODIFY, &(int){ 0 }) };

  return watch.events >= 0 ? g_memdup2 (&watch, sizeof watch) : NULL;
}

gboolean
ts_write_watch_has_fired (const TsWriteWatch *self)
{
  return poll (&(struct pollfd){ self->events, POLLIN }, 1, 0) > 0;
}

void
ts_write_watch_free (TsWriteWatch *self)
{
  close (self->events);
  g_free (self);
}
