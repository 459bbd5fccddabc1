/* The nonmoving collector's phases and censuses, against the workloads' README and ghc-events. */
#include "analysis/gc/nonmoving.h"
#include "support/files.h"

static void
test_workload (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/nonmoving.eventlog");
  g_autoptr (TsNonmoving) found = ts_nonmoving_new (snapshot, NULL);

  g_assert_cmpuint (found->intervals[TS_NONMOVING_MARK].length, ==, 39);
  g_assert_cmpuint (found->intervals[TS_NONMOVING_SYNC].length, ==, 8);
  g_assert_cmpuint (found->intervals[TS_NONMOVING_SWEEP].length, ==, 8);
  g_assert_cmpuint (found->allocators.length, ==, 96);
  g_assert_cmpuint (found->censuses.length, ==, 8);
}

/* The first sync of the reference listing, where both ends are posted twice. */
static void
test_outer_pair (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-events/nonmoving-gc-census.eventlog");
  g_autoptr (TsNonmoving) found = snapshot != NULL ? ts_nonmoving_new (snapshot, NULL) : NULL;
  const TsNonmovingInterval *sync =
      found != NULL ? ts_array_at (&found->intervals[TS_NONMOVING_SYNC], 0) : NULL;

  if (sync != NULL)
    g_assert_cmpint (sync->end - sync->start, ==, 3716512 - 3337805);
}

/* Of the first group of @pattern, or of 1 for each match if it has none. */
static guint64
sum_matches (const char *listing, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  guint64 sum = 0;

  for (g_regex_match (regex, listing, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *number = g_match_info_fetch (match, 1);

      sum += g_regex_get_capture_count (regex) > 0 ? g_ascii_strtoull (number, NULL, 10) : 1;
    }
  return sum;
}

static void
check_reference (const char *path)
{
  g_autofree char *listing_path = g_strconcat (path, ".reference", NULL);
  g_autofree char *listing = ts_test_read_text (listing_path);
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load (strstr (path, "ghc-events/nonmoving"));
  g_autoptr (TsNonmoving) found = ts_nonmoving_new (snapshot, NULL);
  const TsArray *marks = &found->intervals[TS_NONMOVING_MARK];
  guint64 n_marked = 0;
  guint64 n_live = 0;

  for (gsize i = 0; i < marks->length; i++)
    n_marked += ((TsNonmovingInterval *) ts_array_at (marks, i))->n_marked;
  for (gsize i = 0; i < found->allocators.length; i++)
    n_live += ((TsAllocator *) ts_array_at (&found->allocators, i))->live_blocks;
  g_assert_cmpuint (marks->length, ==, sum_matches (listing, "concurrent mark began"));
  g_assert_cmpuint (found->intervals[TS_NONMOVING_SWEEP].length, ==,
                    sum_matches (listing, "concurrent sweep began"));
  g_assert_cmpuint (n_marked, ==, sum_matches (listing, "marked (\\d+) objects"));
  g_assert_cmpuint (n_live, ==, sum_matches (listing, " (\\d+) live blocks"));
}

static void
test_references (void)
{
  g_auto (GStrv) paths = ts_test_need_public_corpus () ? ts_test_corpus_list (".eventlog") : NULL;
  guint n_checked = 0;

  for (GStrv path = paths; path != NULL && *path != NULL; path++)
    if (strstr (*path, "ghc-events/nonmoving") != NULL)
      {
        check_reference (*path);
        n_checked++;
      }
  g_assert_true (paths == NULL || n_checked >= 4);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/nonmoving/workload", test_workload);
  g_test_add_func ("/nonmoving/outer-pair", test_outer_pair);
  g_test_add_func ("/nonmoving/references", test_references);
  return g_test_run ();
}
