/* `show threads` and `show caps` against Debian's ghc-events. */
#include "export/listing.h"
#include "support/files.h"
#include "support/peer.h"
#include "support/run.h"

/* Where release 0.17 words an event otherwise or misreads it, only its time and place count. */
static void
allow_for_old_release (char **listing)
{
  ts_test_replace (listing, "\\(stack overflow, size \\d+\\)$", "(stack overflow)");
  ts_test_replace (listing, "waiting for data to be globalised", "blocked in throwTo");
  ts_test_replace (listing, ", itbl: [0-9a-f]+$", "");
  ts_test_replace (
      listing, "(nonmoving heap census|nonmoving segments pruned|Report the amount of segments).*",
      "");
  ts_test_replace (listing, "Interned string: .*", "Register an id->string mapping");
  ts_test_replace (listing, "About to call the program entry point$", "spark fizzled");
}

static void
compare_with_peer (const char *grouping, const char *path)
{
  g_autofree char *ours = ts_test_cli_output ("show", grouping, path);
  g_autofree char *theirs = ts_test_peer_show (grouping, path);

  if (theirs == NULL)
    return;
  allow_for_old_release (&ours);
  allow_for_old_release (&theirs);
  ts_assert_same_lines (ours, theirs);
}

static void
test_corpus (gconstpointer path)
{
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);
  g_autoptr (TsOutput) at_once = ts_output_new_in_memory ();
  g_autoptr (TsOutput) in_passes = ts_output_new_in_memory ();
  TsScope scope = { .snapshot = snapshot, .range = { snapshot->span.end / 3, TS_TIME_MAX } };

  ts_listing_write_by_thread (&scope, snapshot->n_events, at_once);
  ts_listing_write_by_thread (&scope, snapshot->n_events / 50, in_passes);
  ts_assert_same_lines (in_passes->text->str, at_once->text->str);
  if ((snapshot->n_events > 20000 && !g_test_slow ()) || !ts_test_need_program ("ghc-events"))
    return;
  compare_with_peer ("caps", path);
  compare_with_peer ("threads", path);
}

static void
test_usage (void)
{
  g_autoptr (TsTestRun) unknown = ts_test_cli ("show", "tasks", "a.eventlog");
  g_autoptr (TsTestRun) blocks = ts_test_cli ("show", "caps", "--blocks", "a.eventlog");

  g_assert_cmpint (unknown->status, ==, 2);
  ts_assert_contains (unknown->err, "“threads” or “caps”");
  g_assert_cmpint (blocks->status, ==, 2);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/show-groups/usage", test_usage);
  ts_test_add_for_corpus ("/show-groups/corpus", ".eventlog", test_corpus);
  return g_test_run ();
}
