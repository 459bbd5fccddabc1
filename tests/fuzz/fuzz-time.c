#include "base/units.h"
#include "harness.h"
#include "perf/load.h"

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autofree char *text = ts_fuzz_text (bytes, size);
  TsTime time;
  gint64 offset;

  if (ts_perf_offset_parse (text, &offset, NULL))
    g_assert_true (offset >= -TS_TIME_MAX && offset <= TS_TIME_MAX);
  if (!ts_time_parse (text, &time, NULL))
    return 0;
  g_assert_true (time >= 0 && time <= TS_TIME_MAX);
  g_assert_true (g_utf8_validate (ts_format_time (time).text, -1, NULL));
  g_assert_true (g_utf8_validate (ts_format_duration (time).text, -1, NULL));
  return 0;
}
