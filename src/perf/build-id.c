#include <string.h>

#include "perf/binary.h"

TsBuildId
ts_build_id (const guint8 *bytes, gsize size)
{
  TsBuildId id = { 0 };

  if (bytes != NULL)
    memcpy (id.bytes, bytes, MIN (size, sizeof id.bytes));
  return id;
}

gboolean
ts_build_id_equal (TsBuildId a, TsBuildId b)
{
  return memcmp (a.bytes, b.bytes, sizeof a.bytes) == 0;
}

gboolean
ts_build_id_is_known (const TsBuildId *id)
{
  return !ts_build_id_equal (*id, (TsBuildId){ 0 });
}
