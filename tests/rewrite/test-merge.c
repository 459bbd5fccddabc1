/* `merge`: the result holds each input, numbered apart, for us and for ghc-events. */
#include "analysis/run/counters.h"
#include "support/files.h"
#include "support/log.h"
#include "support/peer.h"
#include "support/run.h"

static void
assert_sum (const char *first, const char *second, const char *merged, gboolean are_whole)
{
  const char *paths[] = { first, second, merged };
  gint64 balance[4 + TS_N_THREAD_STATES] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (TsSnapshot) snapshot = ts_load (paths[i], NULL, NULL);
      const TsThreads *threads = ts_threads_get (snapshot, NULL);
      gint64 allocated =
          ts_count_allocated (&(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL });
      gint64 sign = paths[i] == merged ? -1 : 1;

      balance[0] += sign * (gint64) snapshot->n_events;
      balance[1] += sign * snapshot->n_caps;
      balance[3] += sign * MAX (allocated, 0);
      for (gsize k = 0; k < threads->table.length; k++)
        {
          const TsThread *thread = ts_array_at (&threads->table, k);

          balance[2] += sign * (thread->state != TS_THREAD_UNSEEN);
          /* After a log that was cut short has ended, the states of its threads are unknown. */
          if (ts_thread_state_is_alive (thread->state))
            balance[4 + (are_whole ? thread->state : 0)] += sign;
        }
    }
  for (gsize i = 0; i < G_N_ELEMENTS (balance); i++)
    g_assert_cmpint (balance[i], ==, 0);
}

static void
check_pair (const char *first, const char *second, guint n_listed, gboolean is_valid)
{
  g_autofree char *out = ts_test_scratch_path ("merged.eventlog");
  g_autofree char *printed = ts_test_cli_output ("merge", out, first, second, "--include-private");
  g_autoptr (TsTestRun) validation = ts_test_cli ("validate", out);
  g_autofree char *theirs = n_listed > 0 ? ts_test_peer_show (NULL, out) : NULL;

  g_assert_cmpstr (printed, ==, "");
  assert_sum (first, second, out, is_valid);
  if (is_valid)
    g_assert_cmpstr (validation->out, ==, "No problems found\n");
  if (n_listed == 0)
    return;
  g_assert_nonnull (theirs);
  g_assert_cmpuint (ts_test_count_listed (theirs), ==, n_listed);
}

/* With itself, and on both sides of the oldest GHC and of a recent one. */
static void
test_corpus (gconstpointer path)
{
  g_autofree char *old = ts_test_has_public_corpus ()
                             ? ts_test_corpus_path ("ghc-events/queens-ghc-6.12.1.eventlog")
                             : NULL;
  g_autofree char *recent = ts_test_corpus_path ("ghc-9.6/healthy.eventlog");
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);
  const char *pairs[][2] = { { path, recent }, { path, path }, { old, path } };
  gsize n_pairs = snapshot->n_events > 20000 ? 1 : old == NULL ? 2 : 3;
  g_autofree char *listing =
      ts_test_need_program ("ghc-events") ? ts_test_peer_show (NULL, path) : NULL;

  for (gsize i = 0; i < n_pairs; i++)
    {
      g_autofree char *other =
          listing != NULL ? ts_test_peer_show (NULL, pairs[i][pairs[i][0] == path]) : NULL;

      check_pair (pairs[i][0], pairs[i][1],
                  listing != NULL ? ts_test_count_listed (listing) + ts_test_count_listed (other)
                                  : 0,
                  snapshot->problems.length == 0);
    }
}

static char *
save_small_log (guint cap, guint32 thread)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, 25, 6, 161, TS_TEST_VARIABLE, 164, TS_TEST_VARIABLE, 167,
                           TS_TEST_VARIABLE, 169, TS_TEST_VARIABLE);
  ts_test_log_event_as (log, 25, 1, "42", 0, 2);
  ts_test_log_event_as (log, 161, 2, "v4sss1", 1, "f", "M", "here", 0);
  ts_test_log_event_as (log, 167, 3, "v4814", 1, TS_U64 (9), 1, 1);
  ts_test_log_event_as (log, 169, 4, "v8ssssss", TS_U64 (0xa0), "t", "1", "", "", "M", "here");
  ts_test_log_event_as (log, 164, 5, "v18s", 0, TS_U64 (16), "0xa0");
  ts_test_log_block (log, cap, 0);
  ts_test_log_event_as (log, 2, 6, "424", 1, TS_STOP_BLACK_HOLE, thread);
  ts_test_log_event_as (log, 8, 7, "42", 1, 0);
  ts_test_log_end (log);
  return ts_test_log_save (log, "small.eventlog");
}

static void
test_numbering (void)
{
  g_autofree char *path = save_small_log (1, 2);
  g_autofree char *listing =
      ts_test_take_output (ts_test_shell ("$0 merge - \"$1\" \"$1\" | $0 show -", path));

  ts_assert_same_lines (strstr (listing, "Events:\n"),
                        "Events:\n"
                        "1: created capset 0 of type CapsetOsProcess\n"
                        "1: created capset 1 of type CapsetOsProcess\n"
                        "2: cost centre 1 f in M at here\n"
                        "2: cost centre 3 f in M at here\n"
                        "3: cap no 1, prof sample 9, cost centre stack 1\n"
                        "3: cap no 3, prof sample 9, cost centre stack 3\n"
                        "4: Info Table: a0:1:t - here\n"
                        "4: Info Table: 10000000000a0:1:t - here\n"
                        "5: heap prof sample 0, residency 16, label 0xa0\n"
                        "5: heap prof sample 0, residency 16, label 0x10000000000a0\n"
                        "6: cap 1: stopping thread 1 (blocked on black hole owned by thread 2)\n"
                        "6: cap 3: stopping thread 3 (blocked on black hole owned by thread 4)\n"
                        "7: cap 1: waking up thread 1 on cap 0\n"
                        "7: cap 3: waking up thread 3 on cap 2\n\n");
}

static void
expect_refusal (TsTestRun *refused, int status, const char *message)
{
  g_autoptr (TsTestRun) run = refused;

  g_assert_cmpint (run->status, ==, status);
  ts_assert_contains (run->err, message);
}

static void
test_refusals (void)
{
  g_autofree char *path = save_small_log (TS_MAX_CAPS / 2, 2);
  g_autofree char *out = ts_test_scratch_path ("merged.eventlog");

  expect_refusal (ts_test_cli ("merge", path, out, path), 2, "would replace the input");
  expect_refusal (ts_test_cli ("merge", path, out), 2, "The first name is the output");
  expect_refusal (ts_test_cli ("merge", out, path, path), 1, "4098 capabilities");
  g_free (save_small_log (0, G_MAXUINT32 - 1));
  expect_refusal (ts_test_cli ("merge", out, path, path), 1, "too large");
  g_assert_false (g_file_test (out, G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/merge/numbering", test_numbering);
  g_test_add_func ("/merge/refusals", test_refusals);
  ts_test_add_for_corpus ("/merge/corpus", ".eventlog", test_corpus);
  return g_test_run ();
}
