/* A log that changes in the middle of loading. The linker sends the loader's reads here. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "format/source.h"
#include "support/files.h"
#include "support/log.h"

#define NAME "run.eventlog"
#define N_BLOCKS 100
#define RUNS_PER_BLOCK 2000
#define N_EVENTS (N_BLOCKS * RUNS_PER_BLOCK * 2)

gboolean real_read (TsSource *source, const guint8 **bytes, gsize *size,
                    GError **error) __asm__("__real_ts_source_read");
gboolean meddling_read (TsSource *source, const guint8 **bytes, gsize *size,
                        GError **error) __asm__("__wrap_ts_source_read");

static void (*meddle) (const char *path);
static gsize file_size;
static gsize bytes_read;

gboolean
meddling_read (TsSource *source, const guint8 **bytes, gsize *size, GError **error)
{
  if (!real_read (source, bytes, size, error))
    return FALSE;
  bytes_read += *size;
  if (meddle != NULL && bytes_read > file_size / 4)
    {
      g_autofree char *path = ts_test_scratch_path (NAME);

      meddle (path);
      meddle = NULL;
    }
  return TRUE;
}

static TsSnapshot *
load_during (void (*change) (const char *path))
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  TsSnapshot *snapshot;
  guint64 time = 0;

  for (guint block = 0; block < N_BLOCKS; block++)
    {
      ts_test_log_block (log, block % 2, time);
      for (guint i = 0; i < RUNS_PER_BLOCK; i++, time += 10)
        ts_test_log_run (log, 1 + block % 2, time, time + 5, TS_STOP_YIELD);
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, NAME);
  file_size = log->bytes->len;
  bytes_read = 0;
  meddle = change;
  snapshot = ts_load (path, NULL, NULL);
  g_assert_nonnull (snapshot);
  g_assert_true (meddle == NULL);
  return snapshot;
}

static void
empty (const char *path)
{
  g_assert_no_errno (truncate (path, 0));
}

static void
halve (const char *path)
{
  g_assert_no_errno (truncate (path, (off_t) file_size / 2));
}

/* As when the program is run again, and has written further than we have read. */
static void
overwrite (const char *path)
{
  empty (path);
  halve (path);
}

static void
replace (const char *path)
{
  g_assert_true (g_file_set_contents (path, "other", -1, NULL));
}

static void
test_truncated (void)
{
  g_autoptr (TsSnapshot) emptied = load_during (empty);
  g_autoptr (TsSnapshot) halved = load_during (halve);
  g_autofree char *path = ts_test_scratch_path (NAME);
  g_autoptr (TsSnapshot) half = ts_load (path, NULL, NULL);

  g_assert_cmpint (emptied->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpuint (emptied->n_events, >, N_EVENTS / 5);
  g_assert_cmpint (halved->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpuint (halved->n_events, ==, half->n_events);
}

static void
test_overwritten (void)
{
  g_autoptr (TsSnapshot) snapshot = load_during (overwrite);

  g_assert_cmpint (snapshot->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpuint (snapshot->n_events, >, N_EVENTS / 5);
}

static void
test_replaced (void)
{
  g_autoptr (TsSnapshot) snapshot = load_during (replace);

  g_assert_cmpint (snapshot->state, ==, TS_TRACE_COMPLETE);
  g_assert_cmpuint (snapshot->n_events, ==, N_EVENTS);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/changing-file/truncated", test_truncated);
  g_test_add_func ("/changing-file/overwritten", test_overwritten);
  g_test_add_func ("/changing-file/replaced", test_replaced);
  return g_test_run ();
}
