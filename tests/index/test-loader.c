/* However the bytes arrive, and whatever they are, loading gives one consistent trace. */
#include <fcntl.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "analysis/scope/scope.h"
#include "index/cursor.h"
#include "index/loader.h"
#include "index/threads.h"
#include "support/describe.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"
#include "support/walk.h"

/* Larger logs add time, but no layout. */
#define SAMPLE_SIZE (40 << 10)

static GBytes *
read_sample (const char *path)
{
  g_autoptr (GBytes) log = ts_test_read_bytes (path);

  return g_bytes_new (g_bytes_get_data (log, NULL), MIN (g_bytes_get_size (log), SAMPLE_SIZE));
}

/* The trace, or else why it was refused. A @largest of 0 pushes it all at once. */
static char *
describe_in_chunks (GBytes *log, gsize largest)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsThreads *threads = NULL;
  g_autoptr (GError) error = NULL;
  gsize size;
  const guint8 *bytes = g_bytes_get_data (log, &size);

  for (gsize done = 0; done < size && error == NULL;)
    {
      gsize wanted = largest > 0 ? 1 + ts_test_random_below (largest) : size;
      gsize length = MIN (wanted, size - done);
      /* A copy, so that a sanitizer sees any read past the chunk or after the push. */
      g_autofree guint8 *chunk = g_memdup2 (bytes + done, length);

      ts_loader_push (loader, chunk, length, &error);
      done += length;
    }
  if (error != NULL || !ts_loader_finish (loader, NULL, &error))
    {
      g_assert_true (error->domain == TS_ERROR);
      return g_strdup (error->message);
    }
  snapshot = ts_loader_snapshot (loader);
  threads = ts_threads_get (snapshot, NULL);
  g_assert_cmpuint (threads->table.length, ==, ts_count_threads (snapshot, TS_RANGE_ALL).n_named);
  return ts_test_describe (snapshot);
}

static void
check_chunking (GBytes *log)
{
  g_autofree char *whole = describe_in_chunks (log, 0);
  g_autofree char *in_small = describe_in_chunks (log, 1 << ts_test_random_below (6));
  g_autofree char *in_large = describe_in_chunks (log, 64 << ts_test_random_below (8));

  ts_assert_same_lines (in_small, whole);
  ts_assert_same_lines (in_large, whole);
}

static void
test_chunks_of_corpus (gconstpointer path)
{
  g_autoptr (GBytes) log = read_sample (path);

  check_chunking (log);
}

static void
test_chunks_of_random (void)
{
  for (int i = 0; i < 60; i++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (1200);
      g_autoptr (GBytes) damaged = ts_test_mutate (log, 0);

      check_chunking (i % 3 == 0 ? log : damaged);
    }
}

static void
test_chunks_of_restarted (void)
{
  for (int i = 0; i < 80; i++)
    {
      g_autoptr (TsTestLog) built = ts_test_log_new_bare ();
      g_autoptr (GBytes) log = NULL;
      g_autoptr (GBytes) damaged = NULL;

      for (int stream = 0; stream < 3; stream++)
        {
          ts_test_log_close_block (built);
          if (g_test_rand_bit ())
            ts_test_log_event (built, TS_EVENT_BLOCK, 5, 24, TS_U64 (6), TS_NO_CAP);
          ts_test_log_header (built, NULL, 0);
          ts_test_log_random_events (built, 60);
          if (g_test_rand_bit ())
            ts_test_log_end (built);
        }
      log = g_bytes_new (built->bytes->data, built->bytes->len);
      damaged = ts_test_mutate (log, 0);
      check_chunking (i % 2 == 0 ? log : damaged);
    }
}

static void
test_mutations (gconstpointer path)
{
  g_autoptr (GBytes) log = read_sample (path);

  for (int i = 0; i < (g_test_thorough () ? 200 : 4); i++)
    {
      g_autoptr (GBytes) damaged = ts_test_mutate (log, 0);
      g_autofree char *whole = describe_in_chunks (damaged, 0);
      g_autofree char *in_chunks = describe_in_chunks (damaged, 500);

      ts_assert_same_lines (in_chunks, whole);
    }
}

static void
check_cut (GBytes *log, const GArray *records, gsize header_end, gsize cut)
{
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (TsTestRecord));
  g_autofree guint8 *bytes = g_memdup2 (g_bytes_get_data (log, NULL), cut);
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsCursor) cursor = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (ts_loader_push (loader, bytes, cut, NULL));
  g_assert_cmpint (ts_loader_finish (loader, NULL, &error), ==, cut >= header_end);
  if (error != NULL)
    {
      ts_assert_contains (error->message, cut > 0 ? "inside its header" : "empty");
      return;
    }
  snapshot = ts_loader_snapshot (loader);
  g_assert_cmpint (snapshot->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpuint (snapshot->problems.length, ==, 1);

  for (guint i = 0; i < records->len && ts_test_record_at (records, i)->end <= cut; i++)
    g_array_append_vals (kept, ts_test_record_at (records, i), 1);
  ts_test_sort_records (kept);
  cursor = ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  g_assert_cmpuint (snapshot->n_events, ==, kept->len);
  for (guint i = 0; i < kept->len; i++)
    {
      const TsEvent *event = ts_cursor_next (cursor);

      g_assert_cmpint (event->time, ==, ts_test_record_at (kept, i)->time);
      g_assert_cmpuint (event->cap, ==, ts_test_record_at (kept, i)->cap);
    }
}

static void
test_cut_at_every_byte (void)
{
  g_autoptr (GBytes) log = ts_test_random_log (60);
  gsize header_end;
  g_autoptr (GArray) records = ts_test_walk (log, &header_end);

  for (gsize cut = 0; cut < g_bytes_get_size (log); cut++)
    check_cut (log, records, header_end, cut);
}

static void
test_cut_corpus (gconstpointer path)
{
  g_autoptr (GBytes) log = ts_test_read_bytes (path);
  gsize header_end;
  g_autoptr (GArray) records = ts_test_walk (log, &header_end);

  for (int i = 0; i < 4 && records->len > 0; i++)
    {
      gsize end = ts_test_record_at (records, ts_test_random_below (MIN (records->len, 3000)))->end;

      check_cut (log, records, header_end, end - 1);
      check_cut (log, records, header_end, MIN (end, g_bytes_get_size (log) - 1));
      check_cut (log, records, header_end, header_end + ts_test_random_below (end - header_end));
    }
}

static void
check_consistent (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  TsTime latest = snapshot->span.start;
  guint64 count = 0;

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL; count++)
    {
      g_assert_cmpint (event->time, >=, latest);
      latest = event->time;
    }
  g_assert_cmpint (latest, ==, snapshot->span.end);
  g_assert_cmpuint (count, ==, snapshot->n_events);
  g_assert_cmpuint (count, ==, ts_scope_count_events (&(TsScope){ snapshot, TS_RANGE_ALL }));
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsStateSeries *states = &snapshot->lanes[i].states;
      TsTime end = MAX (states->last_change - 1, 0);
      TsCapTimes times = ts_state_series_sum (states, (TsRange){ 0, end });

      g_assert_cmpint (times.ns[TS_CAP_IDLE] + times.ns[TS_CAP_RUNNING] + ts_cap_times_gc (&times)
                           + times.ns[TS_CAP_UNKNOWN],
                       ==, end);
      g_assert_true (ts_range_contains (ts_state_series_interval_at (states, end).range, end));
    }
}

typedef struct
{
  TsLoader *loader;
  GBytes *log;
  GAsyncQueue *turns;
} Feed;

/* Each piece waits for a snapshot, so that reading and loading overlap on any machine. */
static gpointer
feed_in_turns (gpointer data)
{
  const Feed *feed = data;
  gsize size;
  const guint8 *bytes = g_bytes_get_data (feed->log, &size);

  for (gsize done = 0; done < size; done += SAMPLE_SIZE)
    {
      g_async_queue_pop (feed->turns);
      g_assert_true (
          ts_loader_push (feed->loader, bytes + done, MIN (SAMPLE_SIZE, size - done), NULL));
    }
  g_assert_true (ts_loader_finish (feed->loader, NULL, NULL));
  return NULL;
}

static void
test_snapshots_while_loading (void)
{
  for (int i = 0; i < 4; i++)
    {
      g_autoptr (TsLoader) loader = ts_loader_new ();
      g_autoptr (GBytes) log = ts_test_random_log (20000);
      g_autoptr (GAsyncQueue) turns = g_async_queue_new ();
      g_autoptr (TsSnapshot) early = NULL;
      g_autofree char *early_before = NULL;
      g_autofree char *early_after = NULL;
      Feed feed = { loader, log, turns };
      GThread *feeder = g_thread_new ("feeder", feed_in_turns, &feed);
      guint64 n_events = 0;

      for (gboolean loading = TRUE; loading;)
        {
          g_autoptr (TsSnapshot) snapshot = ts_loader_snapshot (loader);

          g_async_queue_push (turns, turns);
          check_consistent (snapshot);
          g_assert_cmpuint (snapshot->n_events, >=, n_events);
          n_events = snapshot->n_events;
          loading = snapshot->state == TS_TRACE_LOADING;
          if (early == NULL && n_events > 0)
            {
              early = ts_snapshot_ref (snapshot);
              early_before = ts_test_describe (early);
            }
        }
      g_thread_join (feeder);
      g_assert_cmpuint (n_events, ==, 20000);
      g_clear_pointer (&loader, ts_loader_unref);
      early_after = ts_test_describe (early);
      ts_assert_same_lines (early_after, early_before);
    }
}

/* Far more than the loader buffers, so that it has to wait for its workers. */
static void
test_large_log (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  const gint64 n_runs = 400000;

  for (gint64 i = 0; i < n_runs; i++)
    {
      if (i % 50000 == 0)
        ts_test_log_block (log, i / 50000 % 2, 10 * i);
      ts_test_log_run (log, 1, 10 * i, 10 * i + 3, TS_STOP_YIELD);
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  g_assert_cmpuint (snapshot->n_events, ==, 2 * n_runs);
  for (guint cap = 0; cap < 2; cap++)
    g_assert_cmpint (
        ts_state_series_sum (&snapshot->lanes[cap].states, TS_RANGE_ALL).ns[TS_CAP_RUNNING], ==,
        3 * n_runs / 2);
}

static void
test_cancelled (void)
{
  g_autoptr (GBytes) log = ts_test_random_log (10);
  g_autofree char *path =
      ts_test_write ("a.eventlog", g_bytes_get_data (log, NULL), (gssize) g_bytes_get_size (log));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (ts_load (path, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

typedef struct
{
  TsLoader *loader;
  const char *path;
  GCancellable *cancellable;
} Reading;

static gpointer
read_path (gpointer data)
{
  const Reading *reading = data;

  g_assert_true (ts_loader_read (reading->loader, reading->path, reading->cancellable, NULL));
  return NULL;
}

static guint64
count_events (TsLoader *loader)
{
  g_autoptr (TsSnapshot) snapshot = ts_loader_snapshot (loader);

  return snapshot->n_events;
}

/* The writer comes late and never closes its end. */
static void
test_silent_pipe (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *path = ts_test_scratch_path ("pipe");
  Reading reading = { loader, path, cancellable };
  GThread *reader;
  int fd;

  for (guint64 i = 1; i <= 50; i++)
    ts_test_log_run (log, 1, 10 * i, 10 * i + 5, TS_STOP_YIELD);
  g_assert_no_errno (mkfifo (path, 0600));
  reader = g_thread_new ("reader", read_path, &reading);
  fd = open (path, O_WRONLY | O_CLOEXEC);
  g_assert_cmpint (write (fd, log->bytes->data, log->bytes->len), ==, log->bytes->len);
  while (count_events (loader) == 0)
    g_usleep (1000);
  g_cancellable_cancel (cancellable);
  g_thread_join (reader);
  close (fd);
  snapshot = ts_loader_snapshot (loader);
  g_assert_cmpint (snapshot->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpuint (snapshot->n_events, ==, 100);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/loader/chunks/random", test_chunks_of_random);
  g_test_add_func ("/loader/chunks/restarted", test_chunks_of_restarted);
  ts_test_add_for_corpus ("/loader/chunks/corpus", ".eventlog", test_chunks_of_corpus);
  g_test_add_func ("/loader/cut/every-byte", test_cut_at_every_byte);
  ts_test_add_for_corpus ("/loader/cut/corpus", ".eventlog", test_cut_corpus);
  ts_test_add_for_corpus ("/loader/mutations", ".eventlog", test_mutations);
  g_test_add_func ("/loader/snapshots-while-loading", test_snapshots_while_loading);
  g_test_add_func ("/loader/large-log", test_large_log);
  g_test_add_func ("/loader/cancelled", test_cancelled);
  g_test_add_func ("/loader/silent-pipe", test_silent_pipe);
  return g_test_run ();
}
