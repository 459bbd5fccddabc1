#include "export/destination.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "format/sniff.h"
#include "format/source.h"
#include "format/writer.h"
#include "perf/reader.h"

typedef enum
{
  CONTENT_NONE,
  CONTENT_COPY,
  CONTENT_OTHER,
  CONTENT_LOG,
  CONTENT_PERF,
  CONTENT_UNREADABLE,
} Content;

static Content
find_content (const char *path)
{
  g_autoptr (TsSource) source = NULL;
  guint8 start[TS_SNIFF_SIZE];
  const guint8 *bytes;
  gsize size = 0;
  gsize piece = 1;
  struct stat status;

  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode) || status.st_size == 0)
    return CONTENT_NONE;
  source = ts_source_open (path, NULL, NULL);
  while (source != NULL && size < sizeof start && ts_source_read (source, &bytes, &piece, NULL)
         && piece > 0)
    {
      piece = MIN (piece, sizeof start - size);
      memcpy (start + size, bytes, piece);
      size += piece;
    }
  if (size == 0)
    return CONTENT_UNREADABLE;
  if (size >= 4 && memcmp (start, "hdrb", 4) == 0)
    return ts_log_is_copy (start, size) ? CONTENT_COPY : CONTENT_LOG;
  return ts_perf_has_magic (start, size) ? CONTENT_PERF : CONTENT_OTHER;
}

static gboolean
check_content (const char *path, Content most, GError **error)
{
  static const char *const refusals[] = {
    [CONTENT_OTHER] = N_ ("The output would replace %s, which is not an earlier merge or cut"),
    [CONTENT_LOG] = N_ ("The output would replace %s, which is a recorded eventlog"),
    [CONTENT_PERF] = N_ ("The output would replace %s, which is a perf recording"),
    [CONTENT_UNREADABLE] =
        N_ ("The output would replace %s, which cannot be read and may be a recording"),
  };
  Content content = find_content (path);
  g_autofree char *name = g_filename_display_name (path);

  if (content > most)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ (refusals[content]), name);
  return content <= most;
}

static gboolean
check_no_recording (const char *path, GError **error)
{
  return check_content (path, CONTENT_OTHER, error);
}

static gboolean
check_only_copy (const char *path, GError **error)
{
  return check_content (path, CONTENT_COPY, error);
}

TsOutput *
ts_destination_open (const TsDestination *destination, const char *path, GError **error)
{
  static const TsReplaceCheck checks[] = {
    [TS_REPLACE_NO_RECORDING] = check_no_recording,
    [TS_REPLACE_ONLY_COPY] = check_only_copy,
    [TS_REPLACE_ANY_FILE] = NULL,
  };
  struct stat target;
  gboolean exists = !g_str_equal (path, "-") && stat (path, &target) == 0;
  gboolean is_copy = !destination->is_live;
  TsReaders readers = TS_ALL_READERS;
  TsOutput *output;

  for (const char *const *source = destination->sources; *source != NULL; source++)
    {
      struct stat status;
      gboolean is_file = ts_input_stat (*source, &status) && S_ISREG (status.st_mode);

      if (is_file && exists && status.st_dev == target.st_dev && status.st_ino == target.st_ino)
        {
          g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                               _ ("The output would replace the input; give it another name"));
          return NULL;
        }
      is_copy &= is_file;
      ts_readers_narrow (&readers, *source);
    }
  output = ts_output_open_full (path, readers, checks[destination->policy], error);
  if (output != NULL)
    {
      output->is_copy = is_copy;
      output->includes_private = destination->includes_private;
    }
  return output;
}
