#include "live/record-files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system-error.h"

#define OLD_MARK ".old"
#define LOCK_POLL_US (2 * G_TIME_SPAN_MILLISECOND)
#define LOCK_PATIENCE_US (15 * G_TIME_SPAN_SECOND)

typedef enum
{
  LOG = 1 << 0,
  PERF = 1 << 1,
  PROF = 1 << 2,
  HP = 1 << 3
} Kind;

/* Files with one stem. Each field but the stem is a set of kinds. */
typedef struct
{
  const char *stem;
  const char *log_suffix;
  guint moved;   /* from an earlier run, to make way */
  guint created; /* for this run; perf makes its own file */
} Group;

typedef struct
{
  char *path;
  int fd;
} Created;

/* TRUE if @file is still at its path, and the program has written nothing to it. */
static gboolean
is_unused (const Created *file)
{
  struct stat ours;
  struct stat named;

  return fstat (file->fd, &ours) == 0 && lstat (file->path, &named) == 0 && ours.st_size == 0
         && ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

static void
created_free (gpointer data)
{
  Created *file = data;

  if (is_unused (file))
    unlink (file->path);
  close (file->fd);
  g_free (file->path);
  g_free (file);
}

static char *
name_file (const Group *group, const char *stem, Kind kind)
{
  const char *suffix = kind == LOG    ? group->log_suffix
                       : kind == PERF ? TS_PERF_SUFFIX
                       : kind == PROF ? ".prof"
                                      : ".hp";

  return g_strconcat (stem, suffix, NULL);
}

static gboolean
is_locked (const char *path)
{
  int fd = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  gboolean is_refused = fd >= 0 && flock (fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

  if (fd >= 0)
    close (fd);
  return is_refused;
}

static gboolean
is_taken (const Group *group, const char *stem)
{
  for (guint kind = LOG; kind <= HP; kind <<= 1)
    {
      g_autofree char *path = name_file (group, stem, kind);

      if ((group->created & kind) != 0 && is_locked (path))
        return TRUE;
    }
  return FALSE;
}

/* The group's own stem if it is free, or else @second_choice, with a number if need be. */
static char *
choose_stem (const Group *group, const char *second_choice)
{
  char *stem = g_strdup (is_taken (group, group->stem) ? second_choice : group->stem);

  for (guint number = 2; is_taken (group, stem); number++)
    {
      g_free (stem);
      stem = g_strdup_printf ("%s-%u", second_choice, number);
    }
  return stem;
}

/* The number is above all that are in use, so that the highest is always the latest run. */
static char *
choose_old_stem (const char *stem)
{
  g_autofree char *start = g_strconcat (stem, OLD_MARK, NULL);
  g_autofree char *folder = g_path_get_dirname (start);
  g_autofree char *prefix = g_path_get_basename (start);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  guint64 highest = 0;

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (g_str_has_prefix (name, prefix))
      {
        guint64 number = g_ascii_strtoull (name + strlen (prefix), NULL, 10);

        if (number < G_MAXINT64)
          highest = MAX (highest, number);
      }
  return g_strdup_printf ("%s%" G_GUINT64_FORMAT, start, highest + 1);
}

static gboolean
move_aside (TsRecordFiles *self, const char *from, const char *to, GError **error)
{
  errno = EEXIST;
  if (g_file_test (to, G_FILE_TEST_EXISTS) || rename (from, to) != 0)
    return ts_fail_by_errno (from, error);
  g_hash_table_insert (self->moves, g_strdup (from), g_strdup (to));
  return TRUE;
}

/* The time of the file is set to zero, so that one can tell when the runtime has opened it. */
static int
create (TsRecordFiles *self, const char *path, mode_t mode, GError **error)
{
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, mode);
  Created *file;

  if (fd < 0)
    {
      ts_fail_by_errno (path, error);
      return -1;
    }
  /* An empty file is used as it is, but for its mode. A file system may refuse all three. */
  if ((mode & 0077) == 0)
    (void) fchmod (fd, mode);
  (void) flock (fd, LOCK_EX | LOCK_NB);
  (void) futimens (fd, (struct timespec[2]){ { .tv_nsec = UTIME_OMIT }, { 0 } });
  file = g_new (Created, 1);
  *file = (Created){ g_strdup (path), fd };
  g_ptr_array_add (self->created, file);
  return fd;
}

static gboolean
claim_file (TsRecordFiles *self, const Group *group, Kind kind, const char *old_stem, mode_t mode,
            GError **error)
{
  g_autofree char *path = name_file (group, group->stem, kind);
  g_autofree char *old_path = name_file (group, old_stem, kind);
  struct stat old;
  gboolean exists = stat (path, &old) == 0;
  int fd;

  if (exists && (!S_ISREG (old.st_mode) || is_locked (path)))
    return TRUE;
  if (exists && old.st_size > 0)
    {
      if (!move_aside (self, path, old_path, error))
        return FALSE;
      if (kind == LOG)
        self->previous_log = g_steal_pointer (&old_path);
      /* A log that the user has made private stays so. */
      mode &= old.st_mode | 0600;
    }
  if ((group->created & kind) == 0)
    return TRUE;
  fd = create (self, path, mode, error);
  if (kind == LOG)
    self->log_fd = fd;
  return fd >= 0;
}

/* Returns the stem that the files have, or NULL. */
static char *
claim_group (TsRecordFiles *self, Group group, const char *second_choice, mode_t mode,
             GError **error)
{
  g_autofree char *folder = g_path_get_dirname (group.stem);
  int lock = ts_record_folder_lock (folder);
  g_autofree char *stem = choose_stem (&group, second_choice);
  g_autofree char *old_stem = choose_old_stem (stem);
  gboolean is_claimed = TRUE;

  group.stem = stem;
  for (guint kind = LOG; kind <= HP && is_claimed; kind <<= 1)
    if ((group.moved & kind) != 0)
      is_claimed = claim_file (self, &group, kind, old_stem, mode, error);
  if (lock >= 0)
    close (lock);
  return is_claimed ? g_steal_pointer (&stem) : NULL;
}

/* A profiling build may have its flags linked in, so it may write either profile unasked. */
static guint
list_profiles (const TsRecording *recording)
{
  if (recording->runtime.profiles && access (recording->folder, W_OK) == 0)
    return PROF | HP;
  return recording->has_heap_profile ? HP : 0;
}

static gboolean
claim (TsRecordFiles *self, const TsRecording *recording, mode_t mode, GError **error)
{
  guint profiles = list_profiles (recording);
  Group log = { recording->log_stem, recording->log_path + strlen (recording->log_stem),
                .moved = LOG | PERF, .created = LOG };
  Group profile = { recording->default_stem, "", .moved = profiles, .created = profiles };
  gboolean is_one_group = g_str_equal (log.stem, profile.stem);
  g_autofree char *stem = NULL;

  /* Profiles of an earlier run move with its log, or they would pass for this run's. */
  if (is_one_group)
    {
      log.moved |= PROF | HP;
      log.created |= profiles;
    }
  stem = claim_group (self, log, log.stem, mode, error);
  if (stem == NULL)
    return FALSE;
  self->log_path = name_file (&log, stem, LOG);
  self->perf_path = recording->has_perf ? name_file (&log, stem, PERF) : NULL;
  if (is_one_group || profiles == 0)
    self->profile_stem = g_strdup (is_one_group ? stem : profile.stem);
  else
    self->profile_stem = claim_group (self, profile, stem, mode, error);
  return self->profile_stem != NULL;
}

TsRecordFiles *
ts_record_files_claim (const TsRecording *recording, gboolean is_private, GError **error)
{
  g_autoptr (TsRecordFiles) self = g_new0 (TsRecordFiles, 1);

  self->log_fd = -1;
  self->created = g_ptr_array_new_with_free_func (created_free);
  self->moves = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (claim (self, recording, is_private ? 0600 : 0666, error))
    return g_steal_pointer (&self);
  ts_record_files_restore (self);
  return NULL;
}

void
ts_record_files_restore (TsRecordFiles *self)
{
  GHashTableIter moves;
  gpointer from, to;

  /* If one fails, the file is still there under its other name. */
  g_hash_table_iter_init (&moves, self->moves);
  while (g_hash_table_iter_next (&moves, &from, &to))
    (void) rename (to, from);
  g_hash_table_remove_all (self->moves);
}

/* The log is the first file that is created. */
void
ts_record_files_close_log (TsRecordFiles *self)
{
  g_ptr_array_remove_index (self->created, 0);
  self->log_fd = -1;
}

void
ts_record_files_free (TsRecordFiles *self)
{
  g_ptr_array_unref (self->created);
  g_hash_table_unref (self->moves);
  g_free (self->log_path);
  g_free (self->perf_path);
  g_free (self->profile_stem);
  g_free (self->previous_log);
  g_free (self);
}

int
ts_record_folder_lock (const char *folder)
{
  gint64 deadline = g_get_monotonic_time () + LOCK_PATIENCE_US;
  int fd = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  while (fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) != 0)
    {
      if (errno != EWOULDBLOCK || g_get_monotonic_time () > deadline)
        close (g_steal_fd (&fd));
      else
        g_usleep (LOCK_POLL_US);
    }
  return fd;
}
