/* Recordings from processors with two kinds of core, on which perf opens each event twice. */
#include <linux/perf_event.h>

#include "support/files.h"
#include "support/perf-file.h"
#include "support/run.h"

#define PID 100

/* The first event has one sample of 1,000, the second two of 20,000, and the third one of 7. */
static char *
record (const char *const names[3], gboolean loses_records)
{
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (PID);
  g_autofree char *file_name =
      g_strdelimit (g_strconcat (names[0], loses_records ? "lossy" : "whole", NULL), "/", '-');
  static const guint events[] = { 1, 0, 2, 1 };
  static const guint64 periods[] = { 1000, 20000, 7 };

  for (guint i = 0; i < 3; i++)
    ts_test_perf_attr (perf, names[i],
                       &(struct perf_event_attr){
                           .config = (guint64) (4 + i % 2) << 32 | (i == 2),
                           .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID
                                          | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD
                                          | PERF_SAMPLE_CALLCHAIN,
                           .sample_id_all = 1 });
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    ts_test_perf_sample (perf, TS_AT ((i + 1) * TS_MS, PID, .event = events[i]), periods[events[i]],
                         (guint64[]){ 0x1000 }, 1);
  if (loses_records)
    ts_test_perf_lost (perf, TS_AT (5 * TS_MS, PID), 3);
  return ts_test_perf_write (perf, file_name);
}

static void
assert_weight (const char *path, const char *option, const char *value, const char *weight)
{
  g_autofree char *total = ts_test_take_output (
      ts_test_shell ("$0 profile \"$1\" --format folded $2 $3 | awk '{ n += $NF } END { print n }'",
                     path, option, value));

  g_assert_cmpstr (g_strchomp (total), ==, weight);
}

static void
test_both_kinds_count (void)
{
  static const char *const names[][3] = {
    { "cpu_atom/cycles/", "cpu_core/cycles/", "cpu_atom/instructions/" },
    { "cpu_atom/cycles/u", "cpu_core/cycles/Pu", "cpu_atom/instructions/u" },
    { "cpu_atom/cycles:Pu/", "cpu_core/cycles:Pu/", "cpu_atom/instructions:Pu/" },
    { "", "", "cpu_atom/instructions/" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = record (names[i], FALSE);
      g_autoptr (TsTestJson) threads = ts_test_cli_json ("perf", path);
      g_autoptr (TsTestJson) counters = ts_test_cli_json ("perf", path, "--counters");

      assert_weight (path, "", "", "41000");
      assert_weight (path, "--counter", "cycles", "41000");
      assert_weight (path, "--event", "cycles", "41000");
      assert_weight (path, "--event", "cpu", "41000");
      assert_weight (path, "--event", "instructions", "7");
      if (*names[i][0] != '\0')
        assert_weight (path, "--counter", names[i][0], "1000");
      g_assert_cmpint (ts_test_json_int (threads, "0.samples"), ==, 3);
      g_assert_cmpuint (ts_test_json_length (counters, ""), ==, 3);
      g_assert_cmpint (ts_test_json_int (counters, "1.count"), ==, 40000);
    }
}

static void
test_other_modifiers_stay_apart (void)
{
  g_autofree char *path = record (
      (const char *[]){ "cpu_atom/cycles/u", "cpu_core/cycles/k", "cpu_atom/branches/" }, FALSE);

  assert_weight (path, "", "", "1000");
}

static void
test_checks (void)
{
  const char *const names[] = { "cpu_atom/cycles/", "cpu_core/cycles/", "cpu_atom/branches/" };
  g_autofree char *whole = record (names, FALSE);
  g_autofree char *lossy = record (names, TRUE);
  g_autoptr (TsTestRun) passed = ts_test_cli ("stats", whole, "--fail-if", "elapsed_ns > 1s");
  g_autoptr (TsTestRun) refused = ts_test_cli ("stats", lossy, "--fail-if", "elapsed_ns > 1s");

  g_assert_cmpint (passed->status, ==, 0);
  g_assert_cmpint (refused->status, ==, 1);
}

static void
test_flame_graph (void)
{
  g_autofree char *cycles = record (
      (const char *[]){ "cpu_atom/cycles/", "cpu_core/cycles/", "cpu_atom/branches/" }, FALSE);
  g_autofree char *misses = record (
      (const char *[]){ "cpu_atom/misses/", "cpu_core/misses/", "cpu_atom/branches/" }, FALSE);
  g_autofree char *picture = ts_test_scratch_path ("change.svg");
  g_autoptr (TsTestRun) alike = ts_test_cli ("compare", cycles, cycles, "-o", picture);
  g_autoptr (TsTestRun) unlike = ts_test_cli ("compare", cycles, misses, "-o", picture);
  g_autofree char *svg = ts_test_read_text (picture);

  g_assert_cmpstr (alike->err, ==, "");
  ts_assert_contains (svg, "41,000");
  ts_assert_contains (unlike->err, "of one counter");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-hybrid/both-kinds-count", test_both_kinds_count);
  g_test_add_func ("/perf-hybrid/other-modifiers-stay-apart", test_other_modifiers_stay_apart);
  g_test_add_func ("/perf-hybrid/checks", test_checks);
  g_test_add_func ("/perf-hybrid/flame-graph", test_flame_graph);
  return g_test_run ();
}
