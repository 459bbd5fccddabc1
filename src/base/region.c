#include "base/region.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/files.h"
#include "platform/process.h"

static atomic_size_t bytes_in_memory;
static atomic_int spill_errno; /* of the latest attempt */

static guint64
memory_limit (void)
{
  guint64 limit = (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);
  guint64 quota = ts_process_get_memory_quota ();
  struct rlimit data;

  if (getrlimit (RLIMIT_DATA, &data) == 0)
    limit = MIN (limit, data.rlim_cur);
  return MIN (limit, quota);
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
  int fd = ts_file_open_unnamed (spill_folder (), 0600, 0600);
  gpointer base = MAP_FAILED;
  int code = fd < 0 ? errno : ts_file_reserve (fd, (off_t) size);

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
    ts_process_use_huge_pages (region.base, size);
  return region;
}

void
ts_region_free (TsRegion region)
{
  munmap (region.base, region.size);
  bytes_in_memory -= region.is_spilled ? 0 : region.size;
}
