#include "base/system-error.h"

#include <errno.h>
#include <gio/gio.h>

gboolean
ts_fail_by_errno (const char *path, GError **error)
{
  int cause = errno;
  g_autofree char *name = path != NULL ? g_filename_display_name (path) : NULL;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (cause), g_strerror (cause));
  if (name != NULL)
    g_prefix_error (error, "%s: ", name);
  return FALSE;
}
