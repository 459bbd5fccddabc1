/* The counterpart of absent.c. */
#include "perf/reader.h"

gboolean
ts_perf_check_support (GError **error)
{
  return TRUE;
}
