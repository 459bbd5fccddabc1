#include "perf/sections.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>
#include <unistd.h>

#define MAX_SECTION_SIZE (64 << 20)

typedef struct
{
  guint64 magic;
  guint64 size;
  guint64 attr_size;
  TsPerfSection attrs;
  TsPerfSection data;
  TsPerfSection event_types;
  guint64 features[4];
} Header;

typedef struct
{
  int fd;
  guint64 size;
  guint64 unread; /* sections never overlap, so together they are no larger than the file */
} File;

static gboolean
holds (const File *file, TsPerfSection section)
{
  return section.offset <= file->size && section.size <= file->size - section.offset;
}

/* NULL if it is not all there. */
static guint8 *
read_section (File *file, TsPerfSection section)
{
  g_autofree guint8 *bytes = NULL;

  if (!holds (file, section) || section.size > MIN (file->unread, MAX_SECTION_SIZE))
    return NULL;
  file->unread -= section.size;
  bytes = g_malloc (section.size + 1);
  return pread (file->fd, bytes, section.size, (off_t) section.offset) == (gssize) section.size
             ? g_steal_pointer (&bytes)
             : NULL;
}

static gboolean
read_events (File *file, const Header *header, TsPerfInfo *info)
{
  g_autofree guint8 *bytes = read_section (file, header->attrs);
  TsPerfSlice attrs = { bytes, bytes != NULL ? header->attrs.size : 0 };

  while (attrs.size > 0)
    {
      TsPerfSlice attr = ts_perf_take_slice (&attrs, header->attr_size - sizeof (TsPerfSection));
      g_autofree guint8 *ids = NULL;
      TsPerfSection section;

      ts_perf_take (&attrs, &section, sizeof section);
      ids = attrs.is_short ? NULL : read_section (file, section);
      if (ids == NULL || !ts_perf_info_add_event (info, attr, (TsPerfSlice){ ids, section.size }))
        return FALSE;
    }
  return info->events->len > 0;
}

static gboolean
read_feature (File *file, guint64 offset, guint feature, TsPerfInfo *info)
{
  TsPerfSection section;
  g_autofree guint8 *bytes = NULL;

  if (pread (file->fd, &section, sizeof section, (off_t) offset) != sizeof section
      || !holds (file, section))
    return FALSE;
  if (!ts_perf_wants_feature (feature))
    return TRUE;
  bytes = read_section (file, section);
  return bytes != NULL
         && ts_perf_info_add_feature (info, feature, (TsPerfSlice){ bytes, section.size });
}

static gboolean
has_feature (const Header *header, guint feature)
{
  return (header->features[feature / 64] >> feature % 64 & 1) != 0;
}

static void
read_features (File *file, const Header *header, TsPerfInfo *info)
{
  guint64 start = header->data.offset + header->data.size;
  guint64 offset = start;
  gboolean is_whole = TRUE;

  for (guint feature = 0; feature < 8 * sizeof header->features; feature++)
    if (has_feature (header, feature))
      {
        is_whole &= read_feature (file, offset, feature, info);
        offset += sizeof (TsPerfSection);
      }
  if (!is_whole)
    ts_perf_warn (info->warnings,
                  _ ("The perf data is cut short or damaged after byte %llu, "
                     "so event names, build ids or the clock may be missing"),
                  (unsigned long long) start);
}

gboolean
ts_perf_refuse_header (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                       _ ("The header of this perf data is cut short or damaged"));
  return FALSE;
}

gboolean
ts_perf_read_sections (int fd, TsPerfInfo *info, TsPerfSection *data, GError **error)
{
  off_t end = lseek (fd, 0, SEEK_END);
  File file = { fd, MAX (end, 0), MAX (end, 0) };
  Header header;

  if (pread (fd, &header, sizeof header, 0) != sizeof header || header.size < sizeof header
      || header.data.offset < sizeof header || header.data.offset > file.size)
    return ts_perf_refuse_header (error);
  if (!read_events (&file, &header, info))
    {
      if (info->events->len < TS_PERF_MAX_EVENTS)
        return ts_perf_refuse_header (error);
      g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
                   _ ("This perf data goes past the limit of %d counters"), TS_PERF_MAX_EVENTS);
      return FALSE;
    }
  if (has_feature (&header, TS_PERF_DIRECTORY))
    {
      g_set_error_literal (error, TS_ERROR, TS_ERROR_UNSUPPORTED,
                           _ ("This perf data is spread over a directory. Record it without "
                              "--threads"));
      return FALSE;
    }
  *data = header.data;
  if (data->size == 0)
    ts_perf_warn (info->warnings, _ ("perf was killed or is still recording, so its data lacks an "
                                     "end, event names, build ids and the clock"));
  else if (holds (&file, *data))
    read_features (&file, &header, info);
  return TRUE;
}
