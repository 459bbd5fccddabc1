/* Logs large enough for every core to take part give the events that were written, in order. */
#include <sys/resource.h>

#include "base/region.h"
#include "format/event-text.h"
#include "format/writer.h"
#include "index/loader.h"
#include "index/sweep.h"
#include "index/threads.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define N_EVENTS 200000

typedef struct
{
  guint n_caps;
  guint longest_step; /* at 0, all events tie */
} Shape;

static TsEvent
random_event (TsTime time, guint16 cap)
{
  static const guint8 kinds[] = { TS_EVENT_RUN_THREAD,   TS_EVENT_STOP_THREAD,
                                  TS_EVENT_WAKE_THREAD,  TS_EVENT_MIGRATE_THREAD,
                                  TS_EVENT_THREAD_LABEL, TS_EVENT_USER_MESSAGE };
  TsEvent event = { .time = time,
                    .thread = 1 + ts_test_random_below (1ULL << ts_test_random_below (32)),
                    .cap = cap,
                    .kind = kinds[ts_test_random_below (G_N_ELEMENTS (kinds))] };

  if (!ts_kind_is_inline (event.kind))
    {
      event.payload = (const guint8 *) "some text";
      event.size = ts_test_random_below (10);
    }
  else if (event.kind != TS_EVENT_RUN_THREAD)
    event.status = ts_test_random_below (1U << ts_test_random_below (9));
  if (event.kind == TS_EVENT_STOP_THREAD && event.status == TS_STOP_BLACK_HOLE)
    event.info = g_test_rand_int ();
  return event;
}

static void
append_line (const TsEvent *event, GString *lines)
{
  ts_event_append_line (event, NULL, lines);
  g_string_append_c (lines, '\n');
}

/* Events that tie are written a capability at a time, which is how the file orders them. */
static char *
write_log (const Shape *shape, GString *lines)
{
  char *path = ts_test_scratch_path ("large.eventlog");
  g_autoptr (TsOutput) output = ts_output_open (path, NULL);
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsWriter) writer = ts_writer_new (header, output);
  TsTime time = 1;

  for (guint i = 0; i < N_EVENTS; i++)
    {
      gboolean ties = shape->longest_step == 0;
      TsEvent event = random_event (time, ties ? i * shape->n_caps / N_EVENTS
                                               : ts_test_random_below (shape->n_caps));

      ts_writer_add (writer, &event);
      append_line (&event, lines);
      time += ties ? 0 : 1 + (TsTime) ts_test_random_below (shape->longest_step);
      if (ts_test_random_below (20000) == 0)
        ts_writer_flush (writer);
    }
  ts_writer_finish (writer);
  g_assert_true (ts_output_close (output, NULL));
  return path;
}

typedef struct
{
  TsLoader *loader;
  _Atomic gboolean is_done;
} Onlooker;

static gpointer
look_on (gpointer data)
{
  Onlooker *onlooker = data;

  for (guint64 seen = 0; !onlooker->is_done; g_usleep (1000))
    {
      g_autoptr (TsSnapshot) snapshot = ts_loader_snapshot (onlooker->loader);
      g_autoptr (TsCursor) cursor =
          ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
      guint64 count = 0;

      while (ts_cursor_next (cursor) != NULL)
        count++;
      g_assert_cmpuint (count, ==, snapshot->n_events);
      g_assert_cmpuint (count, >=, seen);
      seen = count;
    }
  return NULL;
}

static TsSnapshot *
load_while_watched (const char *path)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  Onlooker onlooker = { loader };
  GThread *thread = g_thread_new ("onlooker", look_on, &onlooker);

  g_assert_true (ts_loader_read (loader, path, NULL, NULL));
  onlooker.is_done = TRUE;
  g_thread_join (thread);
  return ts_loader_snapshot (loader);
}

static void
word (const TsEventBatch *batch, gpointer data)
{
  for (guint i = 0; i < batch->n_events; i++)
    append_line (&batch->events[i], batch->text);
}

static gboolean
gather (const TsEventBatch *batch, gpointer lines)
{
  g_string_append (lines, batch->text->str);
  return TRUE;
}

static gboolean
refuse (const TsEventBatch *batch, gpointer n_calls)
{
  ++*(guint *) n_calls;
  return FALSE;
}

static void
test_shape (gconstpointer shape)
{
  g_autoptr (GString) written = g_string_new (NULL);
  g_autoptr (GString) swept = g_string_new (NULL);
  g_autofree char *path = write_log (shape, written);
  g_autoptr (TsSnapshot) snapshot = load_while_watched (path);
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  TsSweep sweep = { snapshot, TS_RANGE_ALL, TS_ALL_KINDS,   TS_TIES_IN_FILE_ORDER,
                    gather,   swept,        .prepare = word };
  guint n_calls = 0;

  g_assert_true (ts_sweep (&sweep));
  ts_assert_same_lines (swept->str, written->str);
  g_assert_cmpuint (threads->table.length, ==, ts_count_threads (snapshot, TS_RANGE_ALL).n_named);

  sweep.take = refuse;
  sweep.data = &n_calls;
  g_assert_false (ts_sweep (&sweep));
  g_assert_cmpuint (n_calls, ==, 1);
}

static void
fill_twice_the_cap (void)
{
  const gsize cap = (gsize) 64 << 20;
  TsRegion regions[8];

  g_assert_cmpint (setrlimit (RLIMIT_DATA, &(struct rlimit){ cap, cap }), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (regions); i++)
    {
      regions[i] = ts_region_new (cap / 4);
      g_assert_cmpint (regions[i].is_spilled, ==, i >= 2);
      g_assert_cmpuint (regions[i].base[cap / 8], ==, 0);
      memset (regions[i].base, (int) i, cap / 4);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (regions); i++)
    {
      g_assert_cmpuint (regions[i].base[cap / 4 - 1], ==, i);
      ts_region_free (regions[i]);
    }
  g_assert_false (ts_region_new (cap / 4).is_spilled);
}

static void
load_without_a_folder (void)
{
  const gsize cap = (gsize) 256 << 20;
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autofree char *path = write_log (&(Shape){ 4, 3 }, lines);
  g_autoptr (TsSnapshot) cut = NULL;
  g_autoptr (TsSnapshot) whole = NULL;
  TsRegion region;

  g_assert_cmpint (setrlimit (RLIMIT_DATA, &(struct rlimit){ cap, cap }), ==, 0);
  g_setenv ("TMPDIR", "/no/such/folder", TRUE);
  region = ts_region_new (cap / 2 + 1);
  cut = ts_load (path, NULL, NULL);
  g_assert_cmpint (cut->state, ==, TS_TRACE_TRUNCATED);
  g_assert_nonnull (strstr (((const TsProblem *) ts_array_at (&cut->problems, 0))->message,
                            "/no/such/folder failed: No such file"));
  ts_region_free (region);
  whole = ts_load (path, NULL, NULL);
  g_assert_cmpint (whole->state, ==, TS_TRACE_COMPLETE);
}

static void
run_capped (void (*func) (void))
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("A sanitizer cannot run under a cap on memory");
  return;
#endif
  if (g_test_subprocess ())
    func ();
  else
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
    }
}

static void
test_spilling (void)
{
  run_capped (fill_twice_the_cap);
}

static void
test_failed_spilling (void)
{
  run_capped (load_without_a_folder);
}

int
main (int argc, char **argv)
{
  static const Shape shapes[] = { { 1, 1000 }, { 4, 3 }, { 70, 1000000 }, { 3, 0 } };

  ts_test_init (&argc, &argv);
  g_test_add_data_func ("/parallel/one-capability", &shapes[0], test_shape);
  g_test_add_data_func ("/parallel/four-capabilities", &shapes[1], test_shape);
  g_test_add_data_func ("/parallel/many-capabilities", &shapes[2], test_shape);
  g_test_add_data_func ("/parallel/all-at-one-time", &shapes[3], test_shape);
  g_test_add_func ("/parallel/spilling", test_spilling);
  g_test_add_func ("/parallel/failed-spilling", test_failed_spilling);
  return g_test_run ();
}
