#include "base/region.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

static atomic_size_t bytes_in_memory;
static atomic_int spill_errno; /* of the latest attempt */

/* The least of the limits in @file, from the process's group in @hierarchy up to the root. */
static guint64
cgroup_limit (const char *groups, const char *line_start, const char *hierarchy, const char *file)
{
  const char *line = strstr (groups, line_start);
  const char *name = line != NULL ? line + strlen (line_start) : "";
  g_autofree char *group = g_strndup (name, strcspn (name, "\n"));
  guint64 least = G_MAXUINT64;

  for (char *slash = group + strlen (group); slash != NULL; slash = strrchr (group, '/'))
    {
      g_autofree char *path = NULL;
      g_autofree char *text = NULL;

      *slash = '\0';
      path = g_build_filename (hierarchy, group, file, NULL);
      if (g_file_get_contents (path, &text, NULL, NULL) && g_ascii_isdigit (*text))
        least = MIN (least, g_ascii_strtoull (text, NULL, 10));
    }
  return least;
}

static guint64
memory_limit (void)
{
  guint64 limit = (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);
  g_autofree char *groups = NULL;
  struct rlimit data;

  if (getrlimit (RLIMIT_DATA, &data) == 0)
    limit = MIN (limit, data.rlim_cur);
  if (g_file_get_contents ("/proc/self/cgroup", &groups, NULL, NULL))
    {
      guint64 v1 =
          cgroup_limit (groups, ":memory:", CGROUP_ROOT "/memory", "memory.limit_in_bytes");
      guint64 v2 = cgroup_limit (groups, "0::", CGROUP_ROOT, "memory.max");

      limit = MIN (limit, MIN (v1, v2));
    }
  return limit;
}

static gsize
budget (void)
{
  static gsize bytes;

  if (g_once_init_enter (&bytes))
    g_once_init_leave (&bytes, CLAMP (memory_limit () / 2, 1, G_MAXSIZE));
  return bytes;
}

/* Not /tmp unless asked, since that often lies in memory itself. */
static const char *
spill_folder (void)
{
  const char *folder = g_getenv ("TMPDIR");

  return folder != NULL && *folder != '\0' ? folder : "/var/tmp";
}

/* The file's space is claimed at once, since a disk that filled up later would kill the process. */
static gpointer
map_temporary_file (gsize size)
{
  int fd = open (spill_folder (), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  gpointer base = MAP_FAILED;
  int code = fd < 0 ? errno : posix_fallocate (fd, 0, (off_t) size);

  if (code == 0)
    base = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (fd >= 0)
    close (fd);
  spill_errno = code;
  return base;
}

static char *
describe_shortage (int code)
{
  g_autofree char *folder = g_filename_display_name (spill_folder ());

  return g_strdup_printf (_ ("Memory is running out, and a temporary file in %s failed: %s. Set "
                             "TMPDIR to a folder with free space"),
                          folder, g_strerror (code));
}

/* The other half of the memory is left for looking at what has been loaded. */
gboolean
ts_region_check_room (GError **error)
{
  int code = spill_errno;
  g_autofree char *message = NULL;

  if (code == 0 || bytes_in_memory <= budget ())
    return TRUE;
  message = describe_shortage (code);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, message);
  return FALSE;
}

TsRegion
ts_region_new (gsize size)
{
  gboolean is_large = size >= TS_LARGE_REGION;
  TsRegion region = { MAP_FAILED, size };

  if (is_large && bytes_in_memory + size > budget ())
    region.base = map_temporary_file (size);
  region.is_spilled = region.base != MAP_FAILED;
  if (!region.is_spilled)
    {
      region.base = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      bytes_in_memory += size;
    }
  if (region.base == MAP_FAILED)
    g_error ("%s", spill_errno != 0 ? describe_shortage (spill_errno) : g_strerror (errno));
  /* Faulting in small pages would cost as much as parsing. */
  if (is_large)
    madvise (region.base, size, MADV_HUGEPAGE);
  return region;
}

void
ts_region_free (TsRegion region)
{
  munmap (region.base, region.size);
  bytes_in_memory -= region.is_spilled ? 0 : region.size;
}
