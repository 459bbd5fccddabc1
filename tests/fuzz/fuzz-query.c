#include "harness.h"
#include "query/query.h"

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autofree char *text = ts_fuzz_text (bytes, size);
  TsQueryPlace place = { 0 };
  g_autoptr (TsQuery) query = ts_query_parse (text, &place, NULL);
  g_autoptr (TsMatches) matches = NULL;

  if (query != NULL)
    matches = ts_query_run (query, ts_fuzz_example (), NULL, NULL);
  else
    g_assert_true (place.start <= place.end && place.end <= strlen (text));
  if (g_utf8_validate (text, -1, NULL))
    g_strfreev (ts_query_complete (text, strlen (text), &place));
  return 0;
}
