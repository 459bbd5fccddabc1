/* Logs that are damaged or cut short: what is kept, what is said, and what is unknown. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define RUN_SIZE 34 /* a run event and a stop event */
#define STOP_SIZE 20
#define N_RUNS 20

/* Three blocks, for capabilities 0, 1 and 0 again. Block k begins at @blocks[k], and its runs begin
 * 10 ns apart from 1000 (k + 1) on. The end marker is at @blocks[3]. */
static TsTestLog *
three_blocks (gsize blocks[4])
{
  TsTestLog *log = ts_test_log_new ();

  for (guint k = 0; k < 3; k++)
    {
      guint64 start = 1000 * (k + 1);

      blocks[k] = log->bytes->len;
      ts_test_log_block (log, k % 2, start);
      for (guint i = 0; i < N_RUNS; i++)
        ts_test_log_run (log, 1, start + 10 * i, start + 10 * i + 5, TS_STOP_YIELD);
    }
  blocks[3] = log->bytes->len;
  ts_test_log_end (log);
  return log;
}

static gsize
run_offset (gsize block, guint run)
{
  return block + TS_BLOCK_MARKER_SIZE + RUN_SIZE * run;
}

static void
check_problem (const TsSnapshot *snapshot, gsize index, gsize start, gsize end, const char *cause)
{
  g_autofree char *place = g_strdup_printf ("at byte %zu ", start);
  g_autofree char *loss = g_strdup_printf (" %zu bytes were lost", end - start);
  const TsProblem *problem;

  g_assert_cmpuint (index, <, snapshot->problems.length);
  problem = ts_array_at (&snapshot->problems, index);
  g_assert_cmpuint (problem->offset, ==, start);
  g_assert_cmpuint (problem->bytes_lost, ==, end - start);
  ts_assert_contains (problem->message, place);
  ts_assert_contains (problem->message, loss);
  ts_assert_contains (problem->message, cause);
}

static TsCapState
state_at (const TsSnapshot *snapshot, guint cap, TsTime time)
{
  return ts_state_series_interval_at (&ts_snapshot_find_lane (snapshot, cap)->states, time).state;
}

/* The stop event before the blow goes too: the damage may have begun inside it. */
static void
test_resumes_within_the_block (void)
{
  static const struct
  {
    guint8 byte;
    gsize skip;
    gsize size;
    const char *cause;
  } blows[] = {
    { 0x77, 0, RUN_SIZE, "event type 30583 is not in the header" },
    { 0xff, 0, RUN_SIZE, "event type 65535 is not in the header" },
    { 0x7f, 2, RUN_SIZE - 2, "impossible time" },
    { 0x00, 0, RUN_SIZE, "zero bytes" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (blows); i++)
    for (guint k = 0; k < 3; k++)
      {
        gsize blocks[4];
        g_autoptr (TsTestLog) log = three_blocks (blocks);
        g_autoptr (TsSnapshot) snapshot = NULL;
        gsize at = run_offset (blocks[k], 5);

        memset (log->bytes->data + at + blows[i].skip, blows[i].byte, blows[i].size);
        snapshot = ts_test_log_load (log);
        g_assert_cmpint (snapshot->state, ==, TS_TRACE_COMPLETE);
        g_assert_cmpuint (snapshot->problems.length, ==, 1);
        check_problem (snapshot, 0, at - STOP_SIZE, at + RUN_SIZE, blows[i].cause);
        g_assert_cmpuint (snapshot->n_events, ==, 6 * N_RUNS - 3);
        g_assert_cmpint (state_at (snapshot, k % 2, 1000 * (k + 1) + 32), ==, TS_CAP_RUNNING);
        g_assert_cmpint (state_at (snapshot, k % 2, 1000 * (k + 1) + 52), ==, TS_CAP_UNKNOWN);
        g_assert_cmpint (state_at (snapshot, k % 2, 1000 * (k + 1) + 62), ==, TS_CAP_RUNNING);
      }
}

/* Block 1 is open from 2000 to 2196. */
static void
test_time_outside_its_block (void)
{
  static const struct
  {
    guint16 time;
    gboolean is_sound;
  } cases[] = { { 1999, FALSE }, { 2000, TRUE }, { 2196, TRUE }, { 2197, FALSE } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gsize blocks[4];
      g_autoptr (TsTestLog) log = three_blocks (blocks);
      g_autoptr (TsSnapshot) snapshot = NULL;
      guint16 digits = GUINT16_TO_BE (cases[i].time);

      memcpy (log->bytes->data + run_offset (blocks[1], 5) + 8, &digits, sizeof digits);
      snapshot = ts_test_log_load (log);
      g_assert_cmpuint (snapshot->problems.length, ==, !cases[i].is_sound);
      g_assert_cmpuint (snapshot->n_events, ==, 6 * N_RUNS - (cases[i].is_sound ? 0 : 2));
    }
}

/* The runtime takes these times first, and may flush the buffer before it writes the events. */
static void
test_backdated_collection (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_block (log, 0, 1000);
  ts_test_log_put (log, "2828", TS_EVENT_GC_START, TS_U64 (900), TS_EVENT_GC_END, TS_U64 (950));
  ts_test_log_run (log, 1, 1010, 1020, TS_STOP_YIELD);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  g_assert_cmpuint (snapshot->problems.length, ==, 0);
  g_assert_cmpuint (snapshot->n_events, ==, 4);
}

/* The next block is then not where the damaged one said. */
static void
test_bytes_inserted_or_removed (void)
{
  for (int change = -7; change <= 7; change += 14)
    {
      gsize blocks[4];
      g_autoptr (TsTestLog) log = three_blocks (blocks);
      g_autoptr (TsSnapshot) snapshot = NULL;
      gsize at = run_offset (blocks[0], 5);
      gsize size = log->bytes->len;

      g_byte_array_set_size (log->bytes, size + 7);
      memmove (log->bytes->data + at + 9 + change, log->bytes->data + at + 9, size - at - 9);
      g_byte_array_set_size (log->bytes, size + change);
      memset (log->bytes->data + at, 0x77, 2);
      snapshot = ts_test_log_load (log);
      check_problem (snapshot, 0, at - STOP_SIZE, at + RUN_SIZE - STOP_SIZE + change,
                     "not in the header");
      g_assert_cmpuint (snapshot->n_events, >=, 6 * N_RUNS - 4);
      g_assert_cmpuint (ts_snapshot_find_lane (snapshot, 1)->n_events, ==, 2 * N_RUNS);
      g_assert_cmpuint (ts_snapshot_find_lane (snapshot, TS_NO_CAP)->n_events, ==, 0);
    }
}

static void
test_capability_past_the_limit (void)
{
  gsize blocks[4];
  g_autoptr (TsTestLog) log = three_blocks (blocks);
  g_autoptr (TsSnapshot) snapshot = NULL;

  log->bytes->data[blocks[1] + 22] = 0x10;
  snapshot = ts_test_log_load (log);
  check_problem (snapshot, 0, blocks[1], blocks[2], "capability 4097 is past the limit of 4096");
  g_assert_cmpuint (snapshot->n_events, ==, 4 * N_RUNS);
}

/* Editors and shells add a newline. It must not make a whole log look as if it were killed. */
static void
test_bytes_after_the_end (void)
{
  static const char *const tails[] = {
    "\n", "\r\n", "h", "some text that a program printed after its log had ended\n"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (tails); i++)
    {
      gsize blocks[4];
      g_autoptr (TsTestLog) log = three_blocks (blocks);
      g_autoptr (TsSnapshot) snapshot = NULL;

      ts_test_log_put (log, "t", tails[i]);
      snapshot = ts_test_log_load (log);
      g_assert_cmpuint (snapshot->n_events, ==, 6 * N_RUNS);
      g_assert_cmpuint (snapshot->problems.length, ==, 1);
      /* A lone h could begin the header of a restart. */
      g_assert_cmpint (snapshot->state, ==,
                       *tails[i] == 'h' ? TS_TRACE_TRUNCATED : TS_TRACE_COMPLETE);
    }
}

/* From GHC 9.2 on, the end marker lies inside the last block. */
static void
test_damage_before_an_enclosed_end (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  gsize at;

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 10, 20, TS_STOP_YIELD);
  at = log->bytes->len;
  ts_test_log_put (log, "t2", "rubbish", 0xffff);
  ts_test_log_close_block (log);
  snapshot = ts_test_log_load (log);
  check_problem (snapshot, 0, at - STOP_SIZE, at + strlen ("rubbish"), "not in the header");
  g_assert_cmpint (snapshot->state, ==, TS_TRACE_COMPLETE);
}

static void
test_cut_leaves_the_rest_unknown (void)
{
  gsize blocks[4];
  g_autoptr (TsTestLog) log = three_blocks (blocks);
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsProblem *problem;

  g_byte_array_set_size (log->bytes, run_offset (blocks[2], 5) + 9);
  snapshot = ts_test_log_load (log);
  problem = ts_array_at (&snapshot->problems, 0);
  g_assert_cmpuint (problem->offset, ==, run_offset (blocks[2], 5));
  g_assert_cmpuint (problem->bytes_lost, ==, 9);
  ts_assert_contains (problem->message, "cut short");
  g_assert_cmpint (state_at (snapshot, 0, 2500), ==, TS_CAP_IDLE);
  g_assert_cmpint (state_at (snapshot, 1, 2500), ==, TS_CAP_UNKNOWN);
  g_assert_cmpint (state_at (snapshot, 0, 3050), ==, TS_CAP_UNKNOWN);
}

static void
test_problems_are_limited (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsProblem *last;

  for (guint i = 1; i <= 2 * TS_MAX_PROBLEMS; i++)
    {
      ts_test_log_block (log, 0, i);
      ts_test_log_run (log, i, i, i, TS_STOP_YIELD);
      ts_test_log_put (log, "t", "rubbish");
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  g_assert_cmpuint (snapshot->n_events, ==, 2 * TS_MAX_PROBLEMS);
  g_assert_cmpuint (snapshot->problems.length, ==, TS_MAX_PROBLEMS + 1);
  last = ts_array_at (&snapshot->problems, TS_MAX_PROBLEMS);
  ts_assert_contains (last->message, "more damage");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/damage/resumes-within-the-block", test_resumes_within_the_block);
  g_test_add_func ("/damage/bytes-inserted-or-removed", test_bytes_inserted_or_removed);
  g_test_add_func ("/damage/capability-past-the-limit", test_capability_past_the_limit);
  g_test_add_func ("/damage/time-outside-its-block", test_time_outside_its_block);
  g_test_add_func ("/damage/backdated-collection", test_backdated_collection);
  g_test_add_func ("/damage/bytes-after-the-end", test_bytes_after_the_end);
  g_test_add_func ("/damage/damage-before-an-enclosed-end", test_damage_before_an_enclosed_end);
  g_test_add_func ("/damage/cut-leaves-the-rest-unknown", test_cut_leaves_the_rest_unknown);
  g_test_add_func ("/damage/problems-are-limited", test_problems_are_limited);
  return g_test_run ();
}
