/* Files that hold several runs, one after another. */
#include "api/open.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define EXAMPLE (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog")

static char *
concatenate (const char *first, const char *second)
{
  char *path = ts_test_scratch_path ("both.eventlog");

  g_free (ts_test_take_output (ts_test_shell ("cat \"$1\" \"$2\" >\"$3\"", first, second, path)));
  return path;
}

static TsSnapshot *
load_run (const char *path, guint run)
{
  return ts_open (&(TsRunFiles){ path, .run = run }, NULL, NULL, NULL);
}

/* Each run is what its own file is, whichever comes first and however it ends. */
static const char *const names[] = {
  "ghc-9.0/gc-heavy.eventlog",
  "ghc-9.0/healthy.eventlog",
  "ghc-9.0/killed.eventlog",
  "ghc-9.6/healthy.eventlog",
  "ghc-events/queens-ghc-6.12.1.eventlog",
};

/* Pairs an entry of the names with itself and with each earlier log, in both orders. */
static void
test_pairs (gconstpointer last_name)
{
  const guint last = (const char *const *) last_name - names;
  g_autofree char *present = ts_test_corpus_path (names[last]);

  for (guint i = 0; present != NULL && i <= 2 * last; i++)
    {
      const char *first_name = names[i % 2 == 0 ? i / 2 : last];
      const char *second_name = names[i % 2 == 0 ? last : i / 2];
      g_autofree char *first = ts_test_corpus_path (first_name);
      g_autofree char *second = ts_test_corpus_path (second_name);
      g_autofree char *both = concatenate (first, second);

      g_test_message ("%s, then %s", first_name, second_name);
      for (guint run = 1; run <= 2; run++)
        {
          g_autoptr (TsSnapshot) alone = load_run (run == 1 ? first : second, 0);
          g_autoptr (TsSnapshot) chosen = load_run (both, run);

          g_assert_cmpuint (chosen->n_runs, ==, 2);
          g_assert_null (chosen->other_runs);
          g_assert_cmpint (chosen->state, ==, alone->state);
          g_assert_cmpstr (chosen->run_id.text, ==, alone->run_id.text);
          /* A killed run's last event may be cut by the next header, which is damage. */
          g_assert_cmpuint (alone->n_events - chosen->n_events, <=,
                            run == 1 && alone->state == TS_TRACE_TRUNCATED);
        }
    }
}

/* The collections are as the runs' own +RTS -s counted them. */
static void
test_commands (void)
{
  g_autofree char *heavy = ts_test_corpus_path ("ghc-9.0/gc-heavy.eventlog");
  g_autofree char *healthy = ts_test_corpus_path ("ghc-9.0/healthy.eventlog");
  g_autofree char *both = concatenate (heavy, healthy);
  const struct
  {
    const char *script;
    int status;
    const char *words;
  } cases[] = {
    { "$0 stats --csv $1", 0, "collections,1579\n" },
    { "$0 stats --csv $1", 0, "holds 2 runs" },
    { "$0 stats $1 2>&1 >/dev/null", 0, "--run 2" },
    { "gzip <$1 | $0 stats --csv --run 2 -", 0, "collections,16\n" },
    { "$0 stats --run 3 $1", 1, "no run 3: the file holds only 2 runs" },
    { "$0 stats --run 0 $1", 2, "from 1 on" },
    { "$0 stats --run 1,2 $1", 2, "one for each file" },
    { "$0 validate --csv $1", 3, "\nruns," },
    { "$0 validate --run 1 $1", 0, "No problems" },
    { "$0 stats --fail-if 'elapsed_ns > 1h' $1 || exit 9", 9, "several runs" },
    { "$0 stats --fail-if 'elapsed_ns > 1h' --run 2 $1", 0, "Elapsed" },
    { "$0 compare --csv --run 1,2 $1 $1", 0, ",1579,16," },
  };

  for (gsize i = 0; both != NULL && i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_shell (cases[i].script, both);
      g_autofree char *said = g_strconcat (run->out, run->err, NULL);

      ts_assert_contains (said, cases[i].words);
      g_assert_cmpint (run->status, ==, cases[i].status);
    }
}

static void
test_two_cuts (void)
{
  g_autofree char *path = ts_test_scratch_path ("both.eventlog");
  g_autoptr (TsSnapshot) second = NULL;

  g_free (ts_test_take_output (ts_test_shell (
      "{ $0 cut \"$1\" --to 10ms -o -; $0 cut \"$1\" --from 20ms --to 30ms -o -; } >\"$2\"",
      EXAMPLE, path)));
  second = load_run (path, 2);
  g_assert_cmpint (second->span.start, ==, 20 * TS_MS);
  g_assert_cmpint (second->span.end, ==, 30 * TS_MS);
}

static void
add_stream (TsTestLog *log, guint cap, guint64 start, guint64 end)
{
  ts_test_log_header (log, NULL, 0);
  log->latest = 0;
  ts_test_log_block (log, cap, start);
  ts_test_log_run (log, 1, start, end, TS_STOP_YIELD);
  ts_test_log_end (log);
}

static void
test_restart_is_one_run (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *path = NULL;

  add_stream (log, 0, 10, 1000);
  add_stream (log, 0, 1002, 2000);
  /* The first run was killed before it wrote anything of capability 1. */
  g_byte_array_set_size (log->bytes, log->bytes->len - 2);
  add_stream (log, 1, 20, 3000);
  add_stream (log, 0, 3002, 4000);
  add_stream (log, 0, 4002, 5000);
  path = ts_test_log_save (log, "restarted.eventlog");
  for (guint run = 1; run <= 2; run++)
    {
      g_autoptr (TsSnapshot) snapshot = load_run (path, run);

      g_assert_cmpuint (snapshot->n_runs, ==, 2);
      g_assert_cmpuint (snapshot->n_events, ==, run == 1 ? 4 : 6);
      g_assert_cmpuint (snapshot->problems.length, ==, run == 1);
    }
}

static void
test_time_between_is_unknown (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *path = NULL;

  add_stream (log, 0, 10, 1000);
  add_stream (log, 0, 5000, 6000);
  path = ts_test_log_save (log, "paused.eventlog");
  snapshot = load_run (path, 1);
  g_assert_cmpint (
      ts_state_series_sum (&snapshot->lanes[0].states, (TsRange){ 1001, 5000 }).ns[TS_CAP_UNKNOWN],
      ==, 3999);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = g_strconcat ("/runs/pairs/", names[i], NULL);

      g_test_add_data_func (name, &names[i], test_pairs);
    }
  g_test_add_func ("/runs/commands", test_commands);
  g_test_add_func ("/runs/two-cuts", test_two_cuts);
  g_test_add_func ("/runs/time-between-is-unknown", test_time_between_is_unknown);
  g_test_add_func ("/runs/restart-is-one-run", test_restart_is_one_run);
  return g_test_run ();
}
