#include "public.h"

const char *
ts_get_version (void)
{
  return TS_VERSION;
}
