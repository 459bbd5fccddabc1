#include "support/peer.h"

#include "support/run.h"

char *
ts_test_peer_show (const char *grouping, const char *path)
{
  g_autoptr (TsTestRun) run =
      grouping != NULL
          ? ts_test_run ((const char *[]){ "ghc-events", "show", grouping, path, NULL })
          : ts_test_run ((const char *[]){ "ghc-events", "show", path, NULL });

  return run->status == 0 ? g_steal_pointer (&run->out) : NULL;
}

void
ts_test_replace (char **text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *old = *text;

  *text = g_regex_replace (regex, old, -1, 0, replacement, 0, NULL);
}

guint
ts_test_count_listed (const char *listing)
{
  const char *events = strstr (listing, "\nEvents:\n");
  gboolean starts_line = FALSE;
  guint count = 0;

  g_assert_nonnull (events);
  for (; *events != '\0'; starts_line = *events++ == '\n')
    count += starts_line && g_ascii_isdigit (*events);
  return count;
}
