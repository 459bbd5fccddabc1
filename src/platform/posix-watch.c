#include "platform/watch.h"

#include <dirent.h>
#include <stdatomic.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

#define SCAN_US (20 * G_TIME_SPAN_MILLISECOND)
#define CLOCK_TICK_US (10 * G_TIME_SPAN_MILLISECOND) /* of the clock that stamps files */

struct TsFolderWatch
{
  TsNewFileFunc func;
  gpointer data;
  DIR *folder;
  GHashTable *names; /* as of the last scan */
  atomic_bool is_stopping;
  GThread *thread;
};

struct TsWriteWatch
{
  char *path;
  struct timespec modified;
};

/* The first scan only learns what is there. */
static void
scan (TsFolderWatch *self)
{
  g_autoptr (GHashTable) before = self->names;

  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  rewinddir (self->folder);
  for (const struct dirent *entry; (entry = readdir (self->folder)) != NULL;)
    {
      g_hash_table_add (self->names, g_strdup (entry->d_name));
      if (before != NULL && !g_hash_table_contains (before, entry->d_name))
        self->func (entry->d_name, self->data);
    }
}

static gpointer
keep_scanning (gpointer data)
{
  TsFolderWatch *self = data;

  for (; !self->is_stopping; g_usleep (SCAN_US))
    scan (self);
  scan (self);
  return NULL;
}

TsFolderWatch *
ts_folder_watch_new (const char *folder, TsNewFileFunc func, gpointer data)
{
  DIR *opened = opendir (folder);
  TsFolderWatch *self;

  if (opened == NULL)
    return NULL;
  self = g_new (TsFolderWatch, 1);
  *self = (TsFolderWatch){ func, data, opened };
  scan (self);
  self->thread = g_thread_new ("folder-watch", keep_scanning, self);
  return self;
}

void
ts_folder_watch_free (TsFolderWatch *self)
{
  self->is_stopping = TRUE;
  g_thread_join (self->thread);
  closedir (self->folder);
  g_hash_table_unref (self->names);
  g_free (self);
}

/* It lets the clock tick, so that the next write cannot get the stamp that the file has now. */
TsWriteWatch *
ts_write_watch_new (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return NULL;
  g_usleep (2 * CLOCK_TICK_US);
  return g_memdup2 (&(TsWriteWatch){ g_strdup (path), status.st_mtim }, sizeof (TsWriteWatch));
}

gboolean
ts_write_watch_has_fired (const TsWriteWatch *self)
{
  struct stat now;

  return stat (self->path, &now) == 0
         && (now.st_mtim.tv_sec != self->modified.tv_sec
             || now.st_mtim.tv_nsec != self->modified.tv_nsec);
}

void
ts_write_watch_free (TsWriteWatch *self)
{
  g_free (self->path);
  g_free (self);
}
