/* The file form must be read out of order, so unless it is a plain file it is first copied to a
 * temporary one. The pipe form is read as it comes. */
#include "perf/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/system-error.h"
#include "format/source.h"
#include "perf/parser.h"
#include "perf/sections.h"
#include "platform/files.h"

#define MAGIC G_GUINT64_CONSTANT (0x32454c4946524550) /* "PERFILE2" if little-endian */
#define GB G_GUINT64_CONSTANT (1000000000)
#define MAX_UNPACKED_GB 16
#define DATA_SIZE_OFFSET 48 /* in the file form's header */
#define READ_SIZE (128 << 10)

/* All the header that the pipe form has. */
typedef struct
{
  guint64 magic;
  guint64 size;
} Head;

struct TsPerfReader
{
  TsPerfInfo *info;
  GCancellable *cancellable;
  GHashTable *cpus;     /* or NULL for all */
  TsPerfParser *parser; /* NULL until the head is read */
  Head head;
  gsize head_size;

  TsSource *source; /* or else */
  int fd;
  guint64 n_left; /* of the file form's data, if that has a size */
  gboolean has_size;
  guint8 buffer[READ_SIZE];
};

gboolean
ts_perf_has_magic (const guint8 *bytes, gsize size)
{
  guint64 magic = ts_perf_take_u64 (&(TsPerfSlice){ bytes, size });

  return magic == MAGIC || magic == GUINT64_SWAP_LE_BE (MAGIC);
}

static TsPerfReader *
reader_new (int fd)
{
  TsPerfReader *self = g_new0 (TsPerfReader, 1);

  self->info = ts_perf_info_new ();
  self->fd = fd;
  return self;
}

void
ts_perf_reader_free (TsPerfReader *self)
{
  g_clear_pointer (&self->parser, ts_perf_parser_free);
  g_clear_pointer (&self->source, ts_source_free);
  g_clear_pointer (&self->cpus, g_hash_table_unref);
  g_clear_object (&self->cancellable);
  ts_perf_info_unref (self->info);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

static gboolean
check_head (const TsPerfReader *self, GError **error)
{
  if (self->head.magic == MAGIC)
    return self->head_size == sizeof self->head || ts_perf_refuse_header (error);
  if (self->head.magic == GUINT64_SWAP_LE_BE (MAGIC))
    g_set_error_literal (error, TS_ERROR, TS_ERROR_UNSUPPORTED,
                         _ ("This perf data is from a machine of the other byte order, and can "
                            "only be read on such a machine"));
  else
    g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_A_LOG,
                         self->head_size == 0 ? _ ("The perf data is empty")
                                              : _ ("This is not data from “perf record”"));
  return FALSE;
}

/* Moves the front of @input to the head. Returns whether that is now whole, or never will be. */
static gboolean
fill_head (TsPerfReader *self, TsPerfSlice *input)
{
  gsize n = MIN (input->size, sizeof self->head - self->head_size);

  if (n > 0)
    ts_perf_take (input, (guint8 *) &self->head + self->head_size, n);
  self->head_size += n;
  return n == 0 || self->head_size == sizeof self->head;
}

static gboolean
begin_file_form (TsPerfReader *self, GError **error)
{
  TsPerfSection data;

  g_clear_pointer (&self->source, ts_source_free);
  if (!ts_perf_read_sections (self->fd, self->info, &data, error))
    return FALSE;
  self->n_left = data.size;
  self->has_size = data.size > 0;
  self->parser = ts_perf_parser_new (self->info, data.offset);
  return lseek (self->fd, (off_t) data.offset, SEEK_SET) >= 0 || ts_fail_by_errno (NULL, error);
}

/* Damage to the compression is an early end. */
static gboolean
read_source (TsPerfReader *self, TsPerfSlice *input, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (ts_source_read (self->source, &input->bytes, &input->size, &cause))
    return TRUE;
  input->size = 0;
  if (self->head_size == 0 || !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  g_ptr_array_add (self->info->warnings, g_strdup (cause->message));
  return TRUE;
}

static gboolean
append (TsPerfReader *self, TsPerfSlice bytes, GError **error)
{
  while (bytes.size > 0)
    {
      gssize n = write (self->fd, bytes.bytes, bytes.size);

      if (n < 0 && errno != EINTR)
        {
          ts_fail_by_errno (NULL, error);
          g_prefix_error (error, _ ("Could not unpack it in %s: "), g_get_tmp_dir ());
          return FALSE;
        }
      ts_perf_take_slice (&bytes, MAX (n, 0));
    }
  return TRUE;
}

/* Both what has been unpacked and what its header promises count, so most are refused at once. */
static gboolean
check_unpacked_size (const TsPerfReader *self, GError **error)
{
  guint64 promised = 0;

  if (pread (self->fd, &promised, sizeof promised, DATA_SIZE_OFFSET) != sizeof promised)
    promised = 0;
  if (MAX (promised, (guint64) lseek (self->fd, 0, SEEK_CUR)) <= MAX_UNPACKED_GB * GB)
    return TRUE;
  g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
               _ ("This perf data unpacks to more than the limit of %d GB. Unpack it to a file, "
                  "and open that"),
               MAX_UNPACKED_GB);
  return FALSE;
}

static gboolean
copy_source (TsPerfReader *self, TsPerfSlice input, GError **error)
{
  g_autofree char *path = NULL;

  self->fd = g_file_open_tmp ("threadscope-XXXXXX", &path, error);
  if (self->fd < 0)
    return FALSE;
  unlink (path);
  fcntl (self->fd, F_SETFD, FD_CLOEXEC);
  if (!append (self, (TsPerfSlice){ (const guint8 *) &self->head, sizeof self->head }, error))
    return FALSE;
  do
    if (!append (self, input, error) || !check_unpacked_size (self, error)
        || !read_source (self, &input, error))
      return FALSE;
  while (input.size > 0);
  return TRUE;
}

/* Opens @path again, if its own bytes are those that the source gave. */
static gboolean
open_plain (TsPerfReader *self, const char *path)
{
  Head head;

  if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  self->fd = open (path, O_RDONLY | O_CLOEXEC);
  if (self->fd >= 0
      && (pread (self->fd, &head, sizeof head, 0) != sizeof head || head.magic != MAGIC))
    close (g_steal_fd (&self->fd));
  return self->fd >= 0;
}

/* Makes the parser, once the head has been read; @input follows it. A stream has no @path, and can
 * only be of the pipe form. */
static gboolean
begin (TsPerfReader *self, const char *path, TsPerfSlice input, GError **error)
{
  if (!check_head (self, error))
    return FALSE;
  if (self->head.size != sizeof self->head && path == NULL)
    return ts_perf_refuse_header (error);
  if (self->head.size != sizeof self->head)
    return (open_plain (self, path) || copy_source (self, input, error))
           && begin_file_form (self, error);
  self->parser = ts_perf_parser_new (self->info, sizeof self->head);
  ts_perf_parser_push (self->parser, input.bytes, input.size);
  return TRUE;
}

TsPerfReader *
ts_perf_reader_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsPerfReader) self = NULL;
  TsPerfSlice input = { 0 };

  if (!ts_perf_check_support (error))
    return NULL;
  self = reader_new (-1);
  g_set_object (&self->cancellable, cancellable);
  self->source = ts_source_open (path, cancellable, error);
  if (self->source == NULL)
    return NULL;
  do
    if (!read_source (self, &input, error))
      return NULL;
  while (!fill_head (self, &input));
  return begin (self, path, input, error) ? g_steal_pointer (&self) : NULL;
}

TsPerfReader *
ts_perf_reader_new_stream (int fd)
{
  TsPerfReader *self = reader_new (fd);

  g_unix_set_fd_nonblocking (fd, TRUE, NULL);
  return self;
}

int
ts_perf_reader_get_fd (const TsPerfReader *self)
{
  return self->fd;
}

void
ts_perf_reader_keep_cpus (TsPerfReader *self, const guint *cpus, guint n_cpus)
{
  if (self->cpus == NULL)
    self->cpus = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < n_cpus; i++)
    g_hash_table_add (self->cpus, GUINT_TO_POINTER (cpus[i]));
}

static gboolean
is_wanted (const TsPerfReader *self, const TsPerfRecord *record)
{
  return self->cpus == NULL
         || (record->type != TS_PERF_SAMPLE && record->type != TS_PERF_SWITCH
             && record->type != TS_PERF_SWITCH_CPU_WIDE)
         || g_hash_table_contains (self->cpus, GUINT_TO_POINTER (record->cpu));
}

/* Gives the parser more bytes. It returns TS_PERF_READ_RECORD to go on. */
static TsPerfRead
feed (TsPerfReader *self, GError **error)
{
  TsPerfSlice input = { self->buffer };

  if (self->parser != NULL && ts_perf_parser_has_ended (self->parser))
    return TS_PERF_READ_END;
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return TS_PERF_READ_ERROR;
  if (self->source == NULL)
    {
      gssize n = TS_RETRY (read (self->fd, self->buffer,
                                 self->has_size ? MIN (self->n_left, READ_SIZE) : READ_SIZE));

      if (n < 0 && errno == EAGAIN)
        return TS_PERF_READ_AGAIN;
      if (n < 0)
        {
          ts_fail_by_errno (NULL, error);
          return TS_PERF_READ_ERROR;
        }
      input.size = n;
      self->n_left -= self->has_size ? n : 0;
    }
  else if (!read_source (self, &input, error))
    return TS_PERF_READ_ERROR;

  if (self->parser == NULL)
    return fill_head (self, &input) && !begin (self, NULL, input, error) ? TS_PERF_READ_ERROR
                                                                         : TS_PERF_READ_RECORD;
  if (input.size > 0)
    ts_perf_parser_push (self->parser, input.bytes, input.size);
  else
    ts_perf_parser_finish (self->parser, self->n_left > 0);
  return TS_PERF_READ_RECORD;
}

TsPerfRead
ts_perf_reader_next (TsPerfReader *self, const TsPerfRecord **record, GError **error)
{
  TsPerfRead outcome = TS_PERF_READ_RECORD;

  while (outcome == TS_PERF_READ_RECORD)
    {
      *record = self->parser != NULL ? ts_perf_parser_next (self->parser) : NULL;
      if (*record == NULL)
        outcome = feed (self, error);
      else if (is_wanted (self, *record))
        break;
    }
  return outcome;
}

const TsPerfInfo *
ts_perf_reader_get_info (const TsPerfReader *self)
{
  return self->info;
}
