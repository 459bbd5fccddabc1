#include <fcntl.h>
#include <gio/gunixsocketaddress.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/scope/scope.h"
#include "format/event-table.h"
#include "index/loader.h"
#include "live/bounded-log.h"
#include "live/stream-joiner.h"
#include "rewrite/cut.h"
#include "support/describe.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"
#include "support/walk.h"

#define PATIENCE (120 * G_TIME_SPAN_SECOND)

/* The condition may use `status` and `held`. */
#define WAIT_UNTIL(live, condition)                                                                \
  for (gint64 deadline = g_get_monotonic_time () + PATIENCE;; g_usleep (G_TIME_SPAN_MILLISECOND))  \
    {                                                                                              \
      G_GNUC_UNUSED TsLiveStatus status = ts_live_get_status (live);                               \
      G_GNUC_UNUSED g_autoptr (TsSnapshot) held = ts_live_snapshot (live);                         \
      if (condition)                                                                               \
        break;                                                                                     \
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);                                      \
    }

static void
finish (TsLive *live)
{
  ts_live_stop (live);
  WAIT_UNTIL (live, status.is_final);
}

typedef enum
{
  BY_FILE,
  BY_FIFO,
  BY_UNIX,
  BY_TCP,
  N_WAYS
} Way;

typedef struct
{
  char *path;
  GSocket *listener;
  TsLive *live;
} Mock;

static void
listen_on (Mock *mock, Way way)
{
  g_autoptr (GSocketAddress) address = way == BY_TCP
                                           ? g_inet_socket_address_new_from_string ("127.0.0.1", 0)
                                           : g_unix_socket_address_new (mock->path);

  mock->listener =
      g_socket_new (g_socket_address_get_family (address), G_SOCKET_TYPE_STREAM, 0, NULL);
  g_assert_true (g_socket_bind (mock->listener, address, TRUE, NULL));
  g_assert_true (g_socket_listen (mock->listener, NULL));
  if (way == BY_TCP)
    {
      g_autoptr (GSocketAddress) bound = g_socket_get_local_address (mock->listener, NULL);

      g_free (mock->path);
      mock->path = g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
    }
}

static Mock *
mock_new (Way way, const TsKeep *keep)
{
  Mock *mock = g_new0 (Mock, 1);

  mock->path = ts_test_scratch_path ("log");
  /* The scratch folder's name is too long for a socket's address. */
  if (way == BY_UNIX)
    {
      g_autofree char *folder = g_path_get_dirname (mock->path);

      g_assert_no_errno (chdir (folder));
      g_stpcpy (mock->path, "log");
    }
  if (way == BY_FIFO)
    g_assert_no_errno (mkfifo (mock->path, 0600));
  if (way >= BY_UNIX)
    listen_on (mock, way);
  mock->live = (way >= BY_UNIX ? ts_live_connect : ts_live_follow) (mock->path, keep, NULL);
  return mock;
}

static void
mock_free (Mock *mock)
{
  ts_live_unref (mock->live);
  g_clear_object (&mock->listener);
  unlink (mock->path);
  g_assert_no_errno (chdir ("/"));
  g_free (mock->path);
  g_free (mock);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mock, mock_free)

static int
mock_open (Mock *mock)
{
  g_autoptr (GSocket) client = NULL;

  if (mock->listener == NULL)
    return open (mock->path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  client = g_socket_accept (mock->listener, NULL, NULL);
  g_assert_no_errno (fcntl (g_socket_get_fd (client), F_SETFL, 0));
  return dup (g_socket_get_fd (client));
}

static void
write_oddly (int fd, const guint8 *bytes, gsize size)
{
  for (gsize done = 0, step; done < size; done += step)
    {
      step = g_test_rand_int_range (1, g_test_rand_bit () ? 30 : 9000);
      step = MIN (step, size - done);
      g_assert_cmpint (write (fd, bytes + done, step), ==, step);
    }
}

/* One writer's whole life. */
static void
mock_send (Mock *mock, const guint8 *bytes, gsize size)
{
  guint64 total = ts_live_get_status (mock->live).bytes_indexed + size;
  int fd = mock_open (mock);

  write_oddly (fd, bytes, size);
  WAIT_UNTIL (mock->live, status.bytes_indexed == total);
  close (fd);
}

static void
assert_ends_as (TsLive *live, const TsSnapshot *whole, gboolean with_offsets)
{
  g_autoptr (TsSnapshot) held = NULL;
  const TsSnapshot *both[2] = { whole };
  g_auto (GStrv) texts = g_new0 (char *, 3);

  finish (live);
  both[1] = held = ts_live_snapshot (live);
  for (guint i = 0; i < 2; i++)
    texts[i] = with_offsets ? ts_test_describe (both[i]) : ts_test_list_events (both[i]);
  ts_assert_same_lines (texts[1], texts[0]);
  g_assert_cmpint (held->state, ==, whole->state);
}

/* In these logs each capability comes whole after the one before, and the global events last. */
static void
test_replay (gconstpointer name)
{
  g_autofree char *path = ts_test_corpus_path (name);
  g_autoptr (GBytes) log = ts_test_read_bytes (path);
  g_autoptr (TsSnapshot) whole = NULL;
  g_autoptr (GByteArray) first = g_byte_array_new ();
  g_autoptr (GByteArray) second = g_byte_array_new ();
  g_autoptr (GByteArray) both = g_byte_array_new ();
  g_autoptr (TsSnapshot) restarted = NULL;
  const guint8 *bytes;
  gsize header, middle, size;

  whole = ts_test_corpus_load (name);
  bytes = g_bytes_get_data (log, &size);
  g_array_unref (ts_test_walk (log, &header));
  middle = ((TsBlock *) ts_array_at (&whole->blocks, whole->blocks.length / 2))->offset;
  g_byte_array_append (g_byte_array_append (first, bytes, middle), (const guint8 *) "\xff\xff", 2);
  g_byte_array_append (g_byte_array_append (second, bytes, header), bytes + middle, size - middle);
  g_byte_array_append (g_byte_array_append (both, first->data, first->len), second->data,
                       second->len);
  restarted = ts_test_load_bytes (both->data, both->len);
  g_assert_cmpuint (restarted->n_events, ==, whole->n_events);
  for (Way way = 0; way < N_WAYS; way++)
    {
      g_autoptr (Mock) mock = mock_new (way, NULL);

      mock_send (mock, first->data, first->len);
      WAIT_UNTIL (mock->live, status.state == TS_LIVE_ENDED);
      mock_send (mock, second->data, second->len);
      assert_ends_as (mock->live, restarted, TRUE);
      g_assert_cmpuint (ts_live_get_status (mock->live).run, ==, 0);
    }
}

static void
test_killed (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/healthy.eventlog");
  g_autoptr (GBytes) log = ts_test_read_bytes (path);

  for (Way way = 0; way < N_WAYS; way++)
    {
      gsize size = g_test_rand_int_range (3000, 30000);
      g_autoptr (TsSnapshot) whole = ts_test_load_bytes (g_bytes_get_data (log, NULL), size);
      g_autoptr (Mock) mock = mock_new (way, NULL);

      mock_send (mock, g_bytes_get_data (log, NULL), size);
      /* The last few events wait for what would follow them. */
      WAIT_UNTIL (mock->live, held->n_events + 4 >= whole->n_events
                                  && ts_live_get_status (mock->live).bytes_indexed == size);
      assert_ends_as (mock->live, whole, TRUE);
    }
}

/* Thread 1 runs on capability 0 for the first half of each of these seconds. */
static void
add_seconds (TsTestLog *log, TsTime first, TsTime end)
{
  for (TsTime time = first * TS_SECOND; time < end * TS_SECOND; time += TS_SECOND)
    {
      ts_test_log_block (log, 0, time);
      ts_test_log_run (log, 1, time + 1, time + TS_SECOND / 2, TS_STOP_YIELD);
    }
  ts_test_log_close_block (log);
}

static void
send_seconds (Mock *mock, TsTime first, TsTime end)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  add_seconds (log, first, end);
  mock_send (mock, log->bytes->data, log->bytes->len);
}

static void
test_reconnection (void)
{
  g_autoptr (Mock) mock = mock_new (BY_UNIX, &(TsKeep){ .time = 20 * TS_SECOND });
  g_autoptr (TsSnapshot) snapshot = NULL;

  send_seconds (mock, 0, 20);
  WAIT_UNTIL (mock->live, status.state == TS_LIVE_RECONNECTING);
  send_seconds (mock, 25, 32);
  WAIT_UNTIL (mock->live, status.state == TS_LIVE_RECONNECTING && status.n_trims == 1);
  snapshot = ts_live_snapshot (mock->live);
  g_assert_cmpint (ts_state_series_interval_at (&snapshot->lanes[0].states, 22 * TS_SECOND).state,
                   ==, TS_CAP_UNKNOWN);
  g_assert_cmpuint (ts_scope_count_events (&(TsScope){ snapshot, { 15 * TS_SECOND, TS_TIME_MAX } }),
                    ==, 24);
  send_seconds (mock, 0, 3);
  WAIT_UNTIL (mock->live, status.run == 1 && status.oldest_time == 0 && held->n_events == 6);
}

static void
test_file_begins_again (void)
{
  g_autoptr (Mock) mock = mock_new (BY_FILE, NULL);

  WAIT_UNTIL (mock->live, status.state == TS_LIVE_WAITING && status.message[0] != '\0');
  send_seconds (mock, 0, 0);
  WAIT_UNTIL (mock->live, status.buffering);
  send_seconds (mock, 0, 2);
  WAIT_UNTIL (mock->live, !status.buffering && held->n_events == 4);
  g_assert_no_errno (truncate (mock->path, 0));
  send_seconds (mock, 10, 210);
  WAIT_UNTIL (mock->live, status.run == 1 && held->n_events == 400);
  g_assert_no_errno (unlink (mock->path));
  send_seconds (mock, 300, 301);
  WAIT_UNTIL (mock->live, status.run == 2 && held->n_events == 2);
}

static void
test_not_a_log (void)
{
  g_autoptr (Mock) mock = mock_new (BY_FIFO, NULL);
  g_autofree char *text = g_strnfill (3 << 20, 'x');

  mock_send (mock, (const guint8 *) text, strlen (text));
  WAIT_UNTIL (mock->live, status.state == TS_LIVE_FAILED && status.is_fifo);
  g_assert_null (ts_live_follow ("/", NULL, NULL));
  g_assert_null (ts_live_connect ("localhost:port:", NULL, NULL));
}

/* The first reader goes in the middle of a block, and the second knows nothing of it. As from
 * GHC 9.0, the start-up events come last. */
static void
test_rejoin (void)
{
  g_autoptr (Mock) mock = mock_new (BY_FIFO, NULL);
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsLive) second = NULL;
  g_autoptr (TsSnapshot) snapshot = NULL;
  int fd = open (mock->path, O_RDWR); /* as the runtime does */
  gsize middle;

  add_seconds (log, 0, 10);
  middle = log->bytes->len - 7;
  add_seconds (log, 10, 25);
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_CAP_CREATE, TS_U64 (1), 0);
  ts_test_log_end (log);
  write_oddly (fd, log->bytes->data, middle);
  WAIT_UNTIL (mock->live, status.bytes_indexed == middle);
  second = ts_live_follow (mock->path, NULL, NULL);
  WAIT_UNTIL (second, strstr (status.message, "Another") != NULL);
  finish (mock->live);
  WAIT_UNTIL (second, status.buffering);
  write_oddly (fd, log->bytes->data + middle, log->bytes->len - middle);
  close (fd);
  WAIT_UNTIL (second, status.state == TS_LIVE_ENDED);
  snapshot = ts_live_snapshot (second);
  g_assert_cmpuint (ts_scope_count_events (&(TsScope){ snapshot, { TS_SECOND, TS_TIME_MAX } }), ==,
                    30);
  g_assert_cmpint (snapshot->span.start / TS_SECOND, ==, 10);
  g_assert_false (snapshot->lanes[0].counts_from_zero);
  g_assert_cmpuint (snapshot->problems.length, ==, 0);
}

static void
give (TsBoundedLog *bounded, TsChunkType type, const guint8 *bytes, gsize size)
{
  g_autofree TsChunk *chunk = g_malloc (sizeof *chunk + size);

  chunk->type = type;
  chunk->size = size;
  memcpy (chunk->bytes, bytes, size);
  g_assert_true (ts_bounded_log_take (bounded, chunk, NULL));
}

/* Whenever it is looked at, the file is a log that ends with the newest events. */
static void
test_bounded_file (void)
{
  g_autofree char *path = ts_test_scratch_path ("bounded");
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) left = NULL;
  TsBoundedLog *bounded = ts_bounded_log_new (path, open (path, O_RDWR | O_CREAT, 0600), 58000);
  gsize sent = 0;

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_WALL_CLOCK, TS_U64 (0), 0, TS_U64 (1000), 0);
  for (TsTime second = 0; second < 7000; second += 700) /* of 58 bytes each */
    {
      g_autoptr (GBytes) file = NULL;
      g_autoptr (TsSnapshot) snapshot = NULL;
      TsRange newest = { MAX (second - 299, 0) * TS_SECOND, TS_TIME_MAX };

      add_seconds (log, second, second + 700);
      for (gsize step; sent < log->bytes->len; sent += step)
        {
          step = g_test_rand_int_range (1, 5000);
          step = MIN (step, log->bytes->len - sent);
          give (bounded, TS_CHUNK_BYTES, log->bytes->data + sent, step);
        }
      file = ts_test_read_bytes (path);
      g_assert_cmpuint (g_bytes_get_size (file), <, 2 * 58000);
      snapshot = ts_test_load_bytes (g_bytes_get_data (file, NULL), g_bytes_get_size (file));
      if (second > 0)
        g_assert_cmpuint (ts_scope_count_events (&(TsScope){ snapshot, newest }), ==, 1998);
    }
  give (bounded, TS_CHUNK_STOPPED, log->bytes->data, 0);
  ts_bounded_log_free (bounded);
  left = ts_load (path, NULL, NULL);
  g_assert_nonnull (ts_snapshot_find_metadata (left, TS_EVENT_WALL_CLOCK));
}

/* What is held is just the end of the whole, and so is what is saved. */
static void
test_keep_size (void)
{
  g_autoptr (Mock) mock = mock_new (BY_FIFO, &(TsKeep){ .bytes = 58 * 1000 });
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsSnapshot) saved = NULL;
  TsRange range = TS_RANGE_ALL;
  TsTime n_seconds;

  add_seconds (log, 0, 20000); /* of 58 bytes each */
  ts_test_log_end (log);
  mock_send (mock, log->bytes->data, log->bytes->len);
  finish (mock->live);
  snapshot = ts_live_snapshot (mock->live);
  range.start = ts_live_get_status (mock->live).oldest_time;
  n_seconds = 19999 - range.start / TS_SECOND;
  g_assert_true (n_seconds >= 1000 && n_seconds <= 1500);
  g_assert_cmpuint (ts_scope_count_events (&(TsScope){ snapshot, range }), ==, 2 * n_seconds);
  g_assert_cmpuint (snapshot->n_events, <, 2 * n_seconds + 10);
  ts_cut_write (&(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL }, output, NULL);
  saved = ts_test_load_bytes (output->text->str, output->text->len);
  assert_ends_as (mock->live, saved, FALSE);
}

static void
test_keep_lagging (void)
{
  g_autoptr (Mock) mock = mock_new (BY_FILE, &(TsKeep){ .time = 10 * TS_SECOND });
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *events = NULL;
  const TsEvent *clock;

  add_seconds (log, 0, 100);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 5, 2, "quiet");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 6, "stale");
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 7, 2);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, TS_U64 (99 * TS_SECOND), "fresh");
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_WALL_CLOCK, TS_U64 (0), 0, TS_U64 (1000), 0);
  ts_test_log_end (log);
  mock_send (mock, log->bytes->data, log->bytes->len);
  finish (mock->live);
  snapshot = ts_live_snapshot (mock->live);
  events = ts_test_list_events (snapshot);
  ts_assert_contains (events, "quiet");
  ts_assert_contains (events, "fresh");
  g_assert_null (strstr (events, "stale"));
  g_assert_cmpint (snapshot->span.start, >, 84 * TS_SECOND);
  g_assert_cmpint (ts_state_series_interval_at (&snapshot->lanes[1].states, 95 * TS_SECOND).state,
                   ==, TS_CAP_RUNNING);
  clock = ts_snapshot_find_metadata (snapshot, TS_EVENT_WALL_CLOCK);
  g_assert_cmpuint (ts_event_get (clock, "seconds").number, ==, 1000 + clock->time / TS_SECOND);
}

/* An event from before those that were settled is held aside, and must outlast trimming. */
static void
test_late_event (void)
{
  for (TsTime kept = 0; kept <= 20; kept += 20)
    {
      g_autoptr (Mock) mock = mock_new (BY_FILE, &(TsKeep){ .time = kept * TS_SECOND });
      g_autoptr (TsTestLog) log = ts_test_log_new ();
      g_autoptr (TsSnapshot) snapshot = NULL;
      TsEvent found;
      gsize sent;

      add_seconds (log, 0, 25);
      sent = log->bytes->len;
      mock_send (mock, log->bytes->data, sent);
      ts_test_log_block (log, 0, 25 * TS_SECOND);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, TS_U64 (24 * TS_SECOND), "late");
      add_seconds (log, 25, 35);
      mock_send (mock, log->bytes->data + sent, log->bytes->len - sent);
      finish (mock->live);
      snapshot = ts_live_snapshot (mock->live);
      g_assert_cmpuint (ts_live_get_status (mock->live).n_trims, ==, kept > 0);
      g_assert_true (
          ts_lane_find_event (&snapshot->lanes[0], 24 * TS_SECOND, TS_EVENT_USER_MESSAGE, &found));
    }
}

static void
test_keep_parse (void)
{
  static const struct
  {
    const char *text;
    TsKeep keep;
  } cases[] = {
    { "30s", { 30 * TS_SECOND, 0 } },
    { " 10 min", { 600 * TS_SECOND, 0 } },
    { "2h", { 7200 * TS_SECOND, 0 } },
    { "100M", { 0, 100000000 } },
    { "1.5gb", { 0, 1500000000 } },
    { "2MiB", { 0, 2 << 20 } },
    { "4.1M", { 0, 4100000 } },
    { ".5 Ki", { 0, 512 } },
    { "500B", { 0, 500 } },
    { "100", { 0 } },
    { "0s", { 0 } },
    { "", { 0 } },
    { "-1M", { 0 } },
    { "lots", { 0 } },
  };
  g_autoptr (GError) error = NULL;
  TsKeep keep;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_cmpint (ts_keep_parse (cases[i].text, &keep, NULL), ==,
                       cases[i].keep.time > 0 || cases[i].keep.bytes > 0);
      g_assert_cmpmem (&keep, sizeof keep, &cases[i].keep, sizeof keep);
    }
  g_assert_false (ts_keep_parse ("10m", &keep, &error));
  ts_assert_contains (error->message, "10min");
}

/* Nothing is indexed until the writer is done, so the test would hang if the reader waited. */
static void
test_overflow (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  Mock mock = { g_strdup (""), NULL, NULL };
  TsStreamJoiner *joiner = ts_stream_joiner_new ((TsKeep){ 0 });
  g_autoptr (TsSnapshot) snapshot = NULL;
  TsLiveStatus status;
  TsLiveReader *reader;
  int fd;

  listen_on (&mock, BY_TCP);
  reader = ts_live_reader_connect (mock.path, 50000, NULL);
  add_seconds (log, 0, 300000);
  fd = mock_open (&mock);
  write_oddly (fd, log->bytes->data, log->bytes->len);
  close (fd);
  for (gboolean is_open = TRUE; is_open;)
    {
      g_autofree TsChunk *chunk = ts_live_reader_pop (reader, PATIENCE);

      ts_stream_joiner_take (joiner, chunk);
      is_open = chunk->type != TS_CHUNK_CLOSED;
    }
  snapshot = ts_stream_joiner_snapshot (joiner, &status);
  g_assert_cmpuint (status.bytes_dropped, >, 0);
  g_assert_cmpuint (status.bytes_dropped + status.bytes_indexed, ==, log->bytes->len);
  ts_assert_contains (((TsProblem *) ts_array_at (&snapshot->problems, 0))->message, "faster");
  ts_live_reader_free (reader);
  ts_stream_joiner_free (joiner);
  g_object_unref (mock.listener);
  g_free (mock.path);
}

static gpointer
read_pipe (gpointer loader)
{
  g_autofree char *path = ts_test_scratch_path ("pipe");

  g_assert_true (ts_loader_read (loader, path, NULL, NULL));
  return NULL;
}

static void
test_stalled_pipe (void)
{
  g_autofree char *path = ts_test_scratch_path ("pipe");
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsLoader) loader = ts_loader_new ();
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  GThread *thread;
  int fd;

  g_assert_no_errno (mkfifo (path, 0600));
  thread = g_thread_new ("reader", read_pipe, loader);
  add_seconds (log, 0, 2);
  fd = open (path, O_WRONLY);
  write_oddly (fd, log->bytes->data, log->bytes->len);
  for (guint64 n_events = 0; n_events < 4; g_usleep (10000))
    {
      g_autoptr (TsSnapshot) snapshot = ts_loader_snapshot (loader);

      n_events = snapshot->n_events;
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);
    }
  close (fd);
  g_thread_join (thread);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_data_func ("/live/replay/healthy", "ghc-9.0/healthy.eventlog", test_replay);
  g_test_add_data_func ("/live/replay/caps64", "ghc-9.0/caps64.eventlog", test_replay);
  g_test_add_data_func ("/live/replay/profile", "ghc-9.0/time-profile-threaded.eventlog",
                        test_replay);
  g_test_add_data_func ("/live/replay/flushed", "ghc-9.6/flushed.eventlog", test_replay);
  g_test_add_func ("/live/killed", test_killed);
  g_test_add_func ("/live/reconnection", test_reconnection);
  g_test_add_func ("/live/file-begins-again", test_file_begins_again);
  g_test_add_func ("/live/not-a-log", test_not_a_log);
  g_test_add_func ("/live/rejoin", test_rejoin);
  g_test_add_func ("/live/bounded-file", test_bounded_file);
  g_test_add_func ("/live/keep/size", test_keep_size);
  g_test_add_func ("/live/keep/lagging", test_keep_lagging);
  g_test_add_func ("/live/keep/parse", test_keep_parse);
  g_test_add_func ("/live/late-event", test_late_event);
  g_test_add_func ("/live/overflow", test_overflow);
  g_test_add_func ("/live/stalled-pipe", test_stalled_pipe);
  return g_test_run ();
}
