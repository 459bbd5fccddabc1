/* The samples of ghc-stack-profiler, in logs that are written here from its protocol. */
#include "live/stream-joiner.h"
#include "profile/profile-events.h"
#include "profile/time-samples.h"
#include "support/files.h"
#include "support/log.h"
#include "support/random.h"
#include "support/run.h"
#include "support/tables.h"

enum
{
  INFO_TABLE = 169,
  USER_BINARY = 181,
  SAMPLER = 9
};

#define N_ROUNDS 100
#define ROUND (10 * TS_MS)

static const gboolean layouts[] = { FALSE, TRUE }; /* whether it is the old one */

/* Takes @payload. */
static void
add_message (TsTestLog *log, TsTime time, TsTestLog *payload)
{
  ts_test_log_event_as (log, USER_BINARY, time, "2", payload->bytes->len);
  g_byte_array_append (log->bytes, payload->bytes->data, payload->bytes->len);
  ts_test_log_free (payload);
}

static TsTestLog *
begin_message (int type)
{
  TsTestLog *payload = ts_test_log_new_bare ();

  ts_test_log_put (payload, "11", 0xff, type);
  return payload;
}

static void
define_string (TsTestLog *log, TsTime time, guint id, const char *text)
{
  TsTestLog *payload = begin_message (0xcc);

  ts_test_log_put (payload, "82t", TS_U64 (id), (int) g_utf8_strlen (text, -1), text);
  add_message (log, time, payload);
}

static void
define_annotations (TsTestLog *log, TsTime time, gboolean is_old)
{
  TsTestLog *location = begin_message (0xcd);

  define_string (log, time, 1, "größe");
  define_string (log, time, 2, "handler");
  define_string (log, time, 3, "Web.hs");
  define_string (log, time, 4, "unused");
  ts_test_log_put (location, "844", TS_U64 (1), 12, 3);
  if (is_old)
    ts_test_log_put (location, "8", TS_U64 (2));
  ts_test_log_put (location, "8", TS_U64 (3));
  add_message (log, time, location);
}

/* @frames has a letter for each, as written: S is a string, L a located one, and others are code.
 */
static void
add_part (TsTestLog *log, TsTime time, int type, guint thread, const char *frames, gboolean is_old)
{
  TsTestLog *payload = begin_message (type);

  ts_test_log_put (payload, "442", 1, thread, (int) strlen (frames));
  for (const char *frame = frames; *frame != '\0'; frame++)
    if (*frame == 'L' && !is_old)
      ts_test_log_put (payload, "188", 3, TS_U64 (2), TS_U64 (1));
    else if (*frame == 'L' || *frame == 'S')
      ts_test_log_put (payload, "18", *frame == 'L' ? 3 : 2, TS_U64 (1));
    else
      ts_test_log_put (payload, "18", 1, TS_U64 (*frame));
  add_message (log, time, payload);
}

/* @frames is from the outermost. More than three are written in two parts. */
static void
add_stack (TsTestLog *log, TsTime time, guint thread, const char *frames, gboolean is_old)
{
  g_autofree char *written = is_old ? g_strreverse (g_strdup (frames)) : g_strdup (frames);
  g_autofree char *first = g_strndup (written, strlen (written) > 3 ? 2 : 0);

  if (*first != '\0')
    add_part (log, time, 0xcb, thread, first, is_old);
  add_part (log, time + 10, 0xca, thread, written + strlen (first), is_old);
}

static TsTestLog *
begin_log (void)
{
  TsTestLog *log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, INFO_TABLE, TS_TEST_VARIABLE, USER_BINARY, TS_TEST_VARIABLE);
  ts_test_log_block (log, TS_NO_CAP, 0);
  for (const char *name = "abcz"; *name != '\0'; name++)
    ts_test_log_event_as (log, INFO_TABLE, 10, "v8ssssss", TS_U64 (*name), "zed_info", "30", "",
                          *name == 'z' ? "" : (char[]){ *name, '\0' }, "Main", "Main.hs:1:1-5");
  return log;
}

/* The sampler is on capability 0. On capability 1, thread 1 is blocked throughout, and thread 2
 * runs in a;b and a;c by turns, within a span in the first 10 rounds. Its last stack is @last. */
static TsTestLog *
write_log (gboolean is_old, const char *last)
{
  TsTestLog *log = begin_log ();

  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, 1, 100, 200, TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, TS_U64 (300), 2);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, TS_U64 (400), "START early");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, TS_U64 (10 * ROUND + TS_MS), "STOP early");
  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, TS_U64 (300), SAMPLER);
  if (strpbrk (last, "SL") != NULL)
    define_annotations (log, 500, is_old);
  for (guint round = 1; round <= N_ROUNDS; round++)
    {
      ts_test_log_block (log, 0, round * ROUND);
      add_stack (log, round * ROUND, 1, "a", is_old);
      add_stack (log, round * ROUND + 100, 2,
                 round == N_ROUNDS ? last
                 : round % 2       ? "ab"
                                   : "ac",
                 is_old);
    }
  ts_test_log_end (log);
  return log;
}

static char *
save_log (gboolean is_old, const char *last)
{
  g_autoptr (TsTestLog) log = write_log (is_old, last);

  return ts_test_log_save (log, is_old ? "old.eventlog" : "new.eventlog");
}

/* @command is for the shell, and ends in a `profile`. */
static void
assert_folded (const char *command, const char *path, const char *expected)
{
  g_autofree char *script = g_strconcat (command, " --format folded | LC_ALL=C sort", NULL);
  g_autofree char *folded = ts_test_take_output (ts_test_shell (script, path));

  g_assert_cmpstr (folded, ==, expected);
}

static void
test_case (void)
{
  g_autofree char *path = ts_test_case_path ("stack-profiler.eventlog.xz");
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("profile", path);
  g_autofree char *report = ts_test_cli_output ("report", path, "-o", "-");

  g_assert_cmpstr (ts_test_json_string (rows, "0.name"), ==, "main");
  g_assert_cmpstr (ts_test_json_string (rows, "0.location"), ==, "heap-profile.hs:25:40-53");
  g_assert_cmpint (ts_test_json_int (rows, "0.self_samples"), ==, 20);
  g_assert_cmpint (ts_test_json_int (rows, "0.self_ns"), ==, 200 * TS_MS);
  ts_assert_contains (report, "20 samples");
}

static void
test_frames (gconstpointer is_old)
{
  g_autofree char *path = save_log (*(const gboolean *) is_old, "aSLzq");
  g_autofree char *table = ts_test_cli_output ("profile", path, "--csv");

  assert_folded ("$0 profile \"$1\"", path,
                 "a;(blocked) 100\na;b 50\na;c 49\na;größe;handler;zed;0x71 1\n");
  ts_assert_contains (table, "handler,,Web.hs:12:3,");
}

/* Without annotations only the order tells the layouts apart, and one sample cannot show that. */
static void
test_plain_frames (gconstpointer is_old)
{
  g_autofree char *path = save_log (*(const gboolean *) is_old, "abc");

  assert_folded ("$0 profile \"$1\" --no-idle", path, "a;b 50\na;b;c 1\na;c 49\n");
  assert_folded ("$0 cut \"$1\" --from 995ms -o - | $0 cut - --from 996ms -o - | $0 profile -",
                 path, "a;(blocked) 1\na;b;c 1\n");
  assert_folded ("$0 cut \"$1\" --to 15ms -o - | $0 profile -", path, "a;(blocked) 1\na;b 1\n");
}

static void
test_filters (void)
{
  g_autofree char *path = save_log (FALSE, "ac");

  assert_folded ("$0 profile \"$1\" --thread 1", path, "a;(blocked) 100\n");
  assert_folded ("$0 profile \"$1\" --cap 1 --no-idle", path, "a;b 50\na;c 50\n");
  assert_folded ("$0 profile \"$1\" --cap 0", path, "");
  assert_folded ("$0 profile \"$1\" --span early", path, "a;b 5\na;c 5\n");
  assert_folded ("$0 cut \"$1\" --thread 2 -o - | $0 profile -", path, "a;b 50\na;c 50\n");
  assert_folded ("$0 cut \"$1\" --cap 1 -o - | $0 profile -", path,
                 "a;(blocked) 100\na;b 50\na;c 50\n");
}

/* The chart has the thread that runs, and the event `cpu` no blocked thread. */
static void
test_series (void)
{
  g_autoptr (TsTestLog) log = write_log (FALSE, "ac");
  g_autoptr (TsSnapshot) snapshot = ts_test_log_load (log);
  g_autoptr (TsScope) scope = ts_test_scope_new (snapshot, TS_RANGE_ALL);
  const TsSampling *sampling = ts_time_samples (snapshot, NULL);
  const TsSampleSeries *charted = ts_sampling_series (sampling, 0);
  g_autoptr (TsProfile) cpu =
      ts_profile_event_make (ts_profile_event_find ("cpu", NULL), scope, TRUE, NULL);

  g_assert_cmpint (sampling->interval, ==, ROUND);
  g_assert_cmpuint (charted->cap, ==, 1);
  g_assert_cmpuint (charted->times->len, ==, N_ROUNDS);
  g_assert_cmpuint (g_array_index (charted->owners, TsSampleOwner, 0).thread, ==, 2);
  g_assert_cmpint (cpu->total[TS_ROOT_NODE], ==, N_ROUNDS);
  g_assert_cmpuint (cpu->n_nodes, ==, 5); /* the root, the thread, a, b and c */
}

/* It begins between the two parts of the last stack. */
static void
test_cut (gconstpointer is_old)
{
  g_autofree char *path = save_log (*(const gboolean *) is_old, "aSLz");
  g_autofree char *listing = ts_test_take_output (
      ts_test_shell ("$0 cut \"$1\" --from 1000000105 -o - | $0 show -", path));

  assert_folded ("$0 cut \"$1\" --from 1000000105 -o - | $0 profile -", path,
                 "a;größe;handler;zed 1\n");
  ts_assert_contains (listing, "Web.hs");
  g_assert_null (strstr (listing, "unused"));
}

static void
test_merge (void)
{
  g_autofree char *older = save_log (TRUE, "aSLz");
  g_autofree char *newer = save_log (FALSE, "aSLz");
  g_autofree char *both = ts_test_scratch_path ("both.eventlog");

  g_free (ts_test_cli_output ("merge", both, newer, older));
  assert_folded ("$0 profile \"$1\"", both,
                 "a;(blocked) 200\na;b 100\na;c 98\na;größe;handler;zed 2\n");
  assert_folded ("$0 profile \"$1\" --cap 3 --thread 11", both,
                 "a;b 50\na;c 49\na;größe;handler;zed 1\n");
}

static void
feed (TsStreamJoiner *joiner, TsChunkType type, const guint8 *bytes, gsize size)
{
  g_autofree TsChunk *chunk = g_malloc (sizeof (TsChunk) + size);

  *chunk = (TsChunk){ type, size };
  memcpy (chunk->bytes, bytes, size);
  ts_stream_joiner_take (joiner, chunk);
  ts_stream_joiner_poll (joiner);
}

/* Only the last sample uses the annotations and the table of z, long after the first trim. */
static void
test_trimming (gconstpointer is_old)
{
  g_autoptr (TsTestLog) log = write_log (*(const gboolean *) is_old, "aSLz");
  TsStreamJoiner *joiner = ts_stream_joiner_new ((TsKeep){ .time = 10 * ROUND });
  g_autoptr (TsSnapshot) held = NULL;
  g_autoptr (TsScope) scope = NULL;
  g_autofree char *rows = NULL;
  TsLiveStatus status;

  for (gsize at = 0; at < log->bytes->len; at += 200)
    feed (joiner, TS_CHUNK_BYTES, log->bytes->data + at, MIN (200, log->bytes->len - at));
  feed (joiner, TS_CHUNK_STOPPED, log->bytes->data, 0);
  held = ts_stream_joiner_snapshot (joiner, &status);
  ts_stream_joiner_free (joiner);
  g_assert_cmpuint (status.n_trims, >, 0);
  scope = ts_test_scope_new (held, TS_RANGE_ALL);
  rows = ts_test_table_csv (scope, "profile");
  ts_assert_contains (rows, "zed,Main,Main.hs:1:1-5,1,");
  ts_assert_contains (rows, "handler,,Web.hs:12:3,0,");
  ts_assert_contains (rows, "größe");
}

static void
test_odd_stacks (void)
{
  g_autoptr (TsTestLog) log = begin_log ();
  g_autofree char *deep = g_strnfill (7000, 'b');
  TsTestLog *too_short = begin_message (0xca);
  g_autofree char *path = NULL;
  g_autofree char *tree = NULL;

  ts_test_log_block (log, 0, 0);
  add_stack (log, 100, 1, "", FALSE);
  add_part (log, 200, 0xcb, 2, "c", FALSE); /* its end is lost */
  add_stack (log, 300, 3, "aS", FALSE);
  ts_test_log_put (too_short, "44218", 0, 4, 2, 1, TS_U64 ('a'));
  add_message (log, 400, too_short);
  deep[0] = 'a';
  deep[6999] = 'z';
  add_stack (log, 500, 5, deep, FALSE);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "odd.eventlog");
  assert_folded ("$0 profile \"$1\" --to 450", path,
                 "(no frames) 1\n(unreadable stack) 1\na;annotation_1 1\n");
  tree = ts_test_cli_output ("profile", path, "--from", "450", "--format", "folded");
  g_assert_true (
      g_regex_match_simple ("^a(;b){126};\\(more frames\\)(;b){126};zed 1$", tree, 0, 0));
}

/* The sanitizers judge this. The bytes are mostly small, so that they pass for tags and counts. */
static void
test_random_messages (void)
{
  g_autofree char *sound = save_log (FALSE, "aL");
  g_autofree char *both = ts_test_scratch_path ("merged.eventlog");

  for (guint round = 0; round < 10; round++)
    {
      g_autoptr (TsTestLog) log = begin_log ();
      g_autofree char *path = NULL;

      ts_test_log_block (log, 0, 0);
      add_stack (log, 100, 1, "ab", FALSE);
      for (TsTime time = 200; time < 2200; time++)
        {
          TsTestLog *payload = begin_message (0xca + (int) ts_test_random_below (5));

          for (guint64 n = ts_test_random_below (40); n > 0; n--)
            ts_test_log_put (payload, "1",
                             g_test_rand_bit () ? 0 : (int) ts_test_random_below (5) - 1);
          add_message (log, time, payload);
        }
      ts_test_log_end (log);
      path = ts_test_log_save (log, "random.eventlog");
      g_free (ts_test_cli_output ("merge", both, sound, path));
      g_free (ts_test_take_output (
          ts_test_shell ("$0 cut \"$1\" --from 900 -o - | $0 speedscope -", both)));
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/stack-samples/case", test_case);
  g_test_add_data_func ("/stack-samples/frames/new", &layouts[0], test_frames);
  g_test_add_data_func ("/stack-samples/frames/old", &layouts[1], test_frames);
  g_test_add_data_func ("/stack-samples/plain-frames/new", &layouts[0], test_plain_frames);
  g_test_add_data_func ("/stack-samples/plain-frames/old", &layouts[1], test_plain_frames);
  g_test_add_data_func ("/stack-samples/cut/new", &layouts[0], test_cut);
  g_test_add_data_func ("/stack-samples/cut/old", &layouts[1], test_cut);
  g_test_add_data_func ("/stack-samples/trimming/new", &layouts[0], test_trimming);
  g_test_add_data_func ("/stack-samples/trimming/old", &layouts[1], test_trimming);
  g_test_add_func ("/stack-samples/filters", test_filters);
  g_test_add_func ("/stack-samples/series", test_series);
  g_test_add_func ("/stack-samples/merge", test_merge);
  g_test_add_func ("/stack-samples/odd-stacks", test_odd_stacks);
  g_test_add_func ("/stack-samples/random-messages", test_random_messages);
  return g_test_run ();
}
