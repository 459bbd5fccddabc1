#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAIN_SIZE (64 << 10)

static void
note_failure (TsOutput *output)
{
  int cause = errno;
  g_autofree char *name = output->path != NULL ? g_filename_display_name (output->path) : NULL;

  if (output->error == NULL)
    g_set_error (&output->error, G_IO_ERROR, g_io_error_from_errno (cause),
                 _ ("Cannot write %s: %s"), name != NULL ? name : _ ("the output"),
                 g_strerror (cause));
}

TsOutput *
ts_output_new_in_memory (void)
{
  TsOutput *output = g_new0 (TsOutput, 1);

  output->text = g_string_new (NULL);
  output->fd = -1;
  return output;
}

TsOutput *
ts_output_new_for_fd (int fd)
{
  TsOutput *output = ts_output_new_in_memory ();

  output->fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  if (output->fd < 0)
    note_failure (output);
  return output;
}

/* g_file_replace () would leave part of a file that did not exist before. */
static int
open_beside (TsOutput *output, const struct stat *existing)
{
  g_autofree char *folder = NULL;
  char *target = existing != NULL ? realpath (output->path, NULL) : NULL;
  int fd;

  if (target != NULL)
    {
      g_free (output->path);
      output->path = target;
    }
  folder = g_path_get_dirname (output->path);
  output->temporary_path = g_build_filename (folder, ".threadscope-XXXXXX", NULL);
  fd =
      g_mkstemp_full (output->temporary_path, O_WRONLY | O_CLOEXEC, existing != NULL ? 0600 : 0666);
  /* The umask is for new files alone. A file system without modes may refuse, harmlessly. */
  if (fd >= 0 && existing != NULL)
    (void) fchmod (fd, existing->st_mode & 0777);
  return fd;
}

TsOutput *
ts_output_open (const char *path, GError **error)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  struct stat status;

  if (g_str_equal (path, "-"))
    output->fd = fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  else
    {
      gboolean exists = stat (path, &status) == 0;

      output->path = g_strdup (path);
      output->fd = exists && !S_ISREG (status.st_mode)
                       ? open (path, O_WRONLY | O_CLOEXEC)
                       : open_beside (output, exists ? &status : NULL);
    }
  if (output->fd >= 0)
    return g_steal_pointer (&output);
  note_failure (output);
  g_clear_pointer (&output->temporary_path, g_free);
  g_propagate_error (error, g_steal_pointer (&output->error));
  return NULL;
}

gboolean
ts_output_would_replace (const char *output, const char *input)
{
  struct stat a;
  struct stat b;

  return (g_str_equal (input, "-") ? fstat (STDIN_FILENO, &a) : stat (input, &a)) == 0
         && !g_str_equal (output, "-") && stat (output, &b) == 0 && S_ISREG (a.st_mode)
         && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

void
ts_output_free (TsOutput *output)
{
  if (output->fd >= 0)
    close (output->fd);
  if (output->temporary_path != NULL)
    unlink (output->temporary_path);
  g_string_free (output->text, TRUE);
  g_free (output->path);
  g_free (output->temporary_path);
  g_clear_error (&output->error);
  g_free (output);
}

static void
flush (TsOutput *output)
{
  for (gsize done = 0; done < output->text->len && output->error == NULL;)
    {
      gssize written = write (output->fd, output->text->str + done, output->text->len - done);

      if (written >= 0)
        done += written;
      else if (errno != EINTR)
        note_failure (output);
    }
  g_string_truncate (output->text, 0);
}

gboolean
ts_output_drain (TsOutput *output)
{
  if (output->text->len >= DRAIN_SIZE && output->fd >= 0)
    flush (output);
  return output->error == NULL;
}

gboolean
ts_output_write (TsOutput *output, gconstpointer bytes, gsize size)
{
  g_string_append_len (output->text, bytes, (gssize) size);
  return ts_output_drain (output);
}

gboolean
ts_output_close (TsOutput *output, GError **error)
{
  if (output->fd < 0 && output->error == NULL)
    return TRUE;
  flush (output);
  if (output->fd >= 0 && close (g_steal_fd (&output->fd)) != 0)
    note_failure (output);
  if (output->temporary_path != NULL && output->error == NULL)
    {
      if (rename (output->temporary_path, output->path) == 0)
        g_clear_pointer (&output->temporary_path, g_free);
      else
        note_failure (output);
    }
  if (output->error != NULL)
    g_propagate_error (error, g_error_copy (output->error));
  return output->error == NULL;
}
