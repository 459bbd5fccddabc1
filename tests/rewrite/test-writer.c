/* The eventlog writer. */
#include "rewrite/cut.h"
#include "support/describe.h"
#include "support/files.h"
#include "support/peer.h"
#include "support/random.h"
#include "support/run.h"

static void
test_fields (void)
{
  static const char expected[] = "1: cap 3: running thread 7\n"
                                 "2: cap 3: thread 7 has label \"worker\"\n"
                                 "3: cost centre 5 f in Main at Main.hs:1 CAF\n"
                                 "4: cap no 3, prof sample 9, cost centre stack 5, 1\n"
                                 "5: cap 3: stopping thread 7 (blocked reading an MVar)\n";
  g_autofree char *path = ts_test_scratch_path ("written.eventlog");
  g_autoptr (TsOutput) output = ts_output_open (path, NULL);
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsWriter) writer = ts_writer_new (header, output);
  g_autofree char *ours = NULL;
  g_autofree char *theirs = NULL;

  ts_writer_add_fields (writer, TS_EVENT_RUN_THREAD, 1, 3, (TsValue[]){ { 7 } }, 1);
  ts_writer_add_fields (writer, TS_EVENT_THREAD_LABEL, 2, 3,
                        (TsValue[]){ { 7 }, { 0, ts_text ("worker") } }, 2);
  ts_writer_add_fields (writer, TS_EVENT_COST_CENTRE, 3, TS_NO_CAP,
                        (TsValue[]){ { 5 },
                                     { 0, ts_text ("f") },
                                     { 0, ts_text ("Main") },
                                     { 0, ts_text ("Main.hs:1") },
                                     { 1 } },
                        5);
  ts_writer_add_fields (writer, TS_EVENT_TIME_SAMPLE, 4, TS_NO_CAP,
                        (TsValue[]){ { 3 }, { 9 }, { 2, { "\0\0\0\5\0\0\0\1", 8 } } }, 3);
  ts_writer_add_fields (writer, TS_EVENT_STOP_THREAD, 5, 3,
                        (TsValue[]){ { 7 }, { TS_STOP_MVAR_READ } }, 2);
  ts_writer_finish (writer);
  g_assert_true (ts_output_close (output, NULL));

  ours = ts_test_cli_output ("show", path);
  ts_assert_contains (ours, expected);
  if (!ts_test_need_program ("ghc-events"))
    return;
  theirs = ts_test_peer_show (NULL, path);
  ts_assert_contains (theirs, expected);
}

static void
test_many_blocks (void)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsWriter) writer = ts_writer_new (header, output);
  g_autofree guint8 *text = g_malloc0 (G_MAXUINT16);
  g_autoptr (TsSnapshot) snapshot = NULL;

  for (guint i = 0; i < 200; i++)
    ts_writer_add (writer, &(TsEvent){ .time = i,
                                       .payload = text,
                                       .size = G_MAXUINT16,
                                       .cap = i % 2,
                                       .kind = TS_EVENT_USER_BINARY });
  ts_writer_finish (writer);
  snapshot = ts_test_load_bytes (output->text->str, output->text->len);
  g_assert_cmpuint (snapshot->problems.length, ==, 0);
  g_assert_cmpuint (snapshot->lanes[0].n_events, ==, 100);
  g_assert_cmpuint (snapshot->lanes[1].n_events, ==, 100);
  /* 31 such events fit in 2 MiB. */
  g_assert_cmpuint (snapshot->blocks.length, ==, 8);
}

static TsSnapshot *
cut (const TsSnapshot *source, TsRange range)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();

  g_assert_true (ts_cut_write (&(TsScope){ .snapshot = source, .range = range }, output, NULL));
  return ts_test_load_bytes (output->text->str, output->text->len);
}

static void
test_random_logs (void)
{
  for (guint round = 0; round < 40; round++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (1500);
      g_autoptr (TsSnapshot) source =
          ts_test_load_bytes (g_bytes_get_data (log, NULL), g_bytes_get_size (log));
      TsTime start = (TsTime) ts_test_random_below (source->span.end + 1);
      TsRange range = { start,
                        start + (TsTime) ts_test_random_below (source->span.end + 2 - start) };
      g_autoptr (TsSnapshot) whole = cut (source, TS_RANGE_ALL);
      g_autoptr (TsSnapshot) part = cut (source, range);
      g_autofree char *expected = ts_test_list_events (source);
      g_autofree char *actual = ts_test_list_events (whole);

      ts_test_replace (&expected, "^.*: env: .*\n", "");
      ts_assert_same_lines (actual, expected);
      g_assert_cmpuint (part->problems.length, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/writer/fields", test_fields);
  g_test_add_func ("/writer/many-blocks", test_many_blocks);
  g_test_add_func ("/writer/random-logs", test_random_logs);
  return g_test_run ();
}
