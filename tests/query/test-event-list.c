/* The event list, against a plain cursor. */
#include "export/results.h"
#include "index/cursor.h"
#include "query/query.h"
#include "support/files.h"
#include "support/random.h"

#define ANY_KIND (-1)

static GArray *
scan (const TsScope *scope, int kind)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scope->snapshot, scope->range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  GArray *events = g_array_new (FALSE, FALSE, sizeof (TsEvent));

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (ts_filter_passes (scope->filter, event) && (kind == ANY_KIND || event->kind == kind))
      g_array_append_vals (events, event, 1);
  return events;
}

static void
check_rows (const TsEventList *list, const GArray *expected, guint first, guint n_rows)
{
  g_autoptr (GArray) rows = ts_event_list_read (list, first, n_rows);

  g_assert_cmpuint (rows->len, ==, MIN (n_rows, expected->len - first));
  for (guint i = 0; i < rows->len; i++)
    {
      const TsEvent *a = &g_array_index (rows, TsEvent, i);
      const TsEvent *b = &g_array_index (expected, TsEvent, first + i);

      g_assert_cmpint (a->time, ==, b->time);
      g_assert_cmpuint (a->cap, ==, b->cap);
      g_assert_cmpuint (a->thread, ==, b->thread);
      g_assert_true (a->kind == b->kind && a->payload == b->payload && a->status == b->status);
    }
}

static TsTime
time_near (const GArray *events)
{
  return events->len > 0 ? g_array_index (events, TsEvent, ts_test_random_below (events->len)).time
                               + (TsTime) ts_test_random_below (2)
                         : 0;
}

static void
check_list (const TsEventList *list, const GArray *expected)
{
  g_assert_cmpuint (ts_event_list_count (list), ==, expected->len);
  check_rows (list, expected, 0, G_MAXUINT);
  check_rows (list, expected, expected->len, 1);
  for (int i = 0; i < 20; i++)
    {
      TsTime time = time_near (expected);
      guint earlier = 0;

      while (earlier < expected->len && g_array_index (expected, TsEvent, earlier).time < time)
        earlier++;
      g_assert_cmpuint (ts_event_list_find_time (list, time), ==, earlier);
      check_rows (list, expected, ts_test_random_below (expected->len + 1),
                  ts_test_random_below (60));
    }
}

static void
check_scope (TsScope scope, const TsMatches *matches, int kind)
{
  g_autoptr (TsEventList) whole = ts_event_list_new (&scope, matches, NULL);
  g_autoptr (GArray) all = scan (&scope, kind);
  g_autoptr (TsEventList) part = NULL;
  g_autoptr (GArray) some = NULL;
  TsTime a = time_near (all);
  TsTime b = time_near (all);

  check_list (whole, all);
  scope.range = (TsRange){ MIN (a, b), MAX (a, b) };
  part = ts_event_list_narrow (whole, scope.range);
  some = scan (&scope, kind);
  check_list (part, some);
}

static void
check_snapshot (const TsSnapshot *snapshot)
{
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  g_autoptr (TsQuery) query = ts_query_parse ("type=run-thread", NULL, NULL);
  g_autofree char *cap = g_strdup_printf ("%u", snapshot->lanes[0].cap);
  g_autofree char *thread =
      g_strdup_printf ("%u", ((const TsThread *) ts_array_at (
                                  &threads->table, ts_test_random_below (threads->table.length)))
                                 ->id);

  for (int choice = 0; choice < 4; choice++)
    {
      g_autoptr (TsFilter) filter = choice > 0
                                        ? ts_filter_new (snapshot, choice & 1 ? cap : NULL,
                                                         choice & 2 ? thread : NULL, NULL, NULL)
                                        : NULL;
      TsScope scope = { .snapshot = snapshot, .range = TS_RANGE_ALL, .filter = filter };
      g_autoptr (TsMatches) matches = ts_query_run (query, &scope, NULL, NULL);

      check_scope (scope, NULL, ANY_KIND);
      check_scope (scope, matches, TS_EVENT_RUN_THREAD);
    }
}

static void
test_random (void)
{
  for (int i = 0; i < 15; i++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (300 + ts_test_random_below (6000));
      g_autoptr (TsSnapshot) snapshot =
          ts_test_load_bytes (g_bytes_get_data (log, NULL), g_bytes_get_size (log));

      check_snapshot (snapshot);
    }
}

/* Three times are shared by all events, over many pages and blocks of 256 capabilities. */
static void
test_ties (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  for (guint block = 0; block < 600; block++)
    {
      guint64 time = 10 + block / 200;

      ts_test_log_block (log, block * 77 % 256, time);
      for (guint n = 1 + ts_test_random_below (block % 50 == 0 ? 1500 : 20); n > 0; n--)
        ts_test_log_run (log, 1 + ts_test_random_below (50), time, time, TS_STOP_YIELD);
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  g_assert_cmpuint (snapshot->n_caps, ==, 256);
  check_snapshot (snapshot);
}

static void
test_corpus (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/caps64.eventlog");

  check_snapshot (snapshot);
}

static guint
count_in (const char *text, char byte)
{
  guint count = 0;

  for (; *text != '\0'; text++)
    count += *text == byte;
  return count;
}

/* Long enough to be written in several pieces. */
static void
test_export (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsOutput) csv = ts_output_new_in_memory ();
  g_autoptr (TsOutput) json = ts_output_new_in_memory ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsEventList) list = NULL;

  ts_test_log_block (log, 2, 1);
  for (guint64 time = 10; time < 40010; time += 2)
    ts_test_log_run (log, 7, time, time + 1, TS_STOP_YIELD);
  ts_test_log_event_as (log, TS_EVENT_THREAD_LABEL, 50000, "v4t", 7, "=a,b");
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  list = ts_event_list_new (&(TsScope){ .snapshot = snapshot, .range = { 0, 50000 } }, NULL, NULL);
  ts_write_event_list (list, TS_STYLE_CSV, csv, NULL);
  ts_write_event_list (list, TS_STYLE_JSON, json, NULL);
  g_assert_true (g_str_has_prefix (
      csv->text->str,
      "time_ns,cap,thread,label,type,text\n10,2,7,\"'=a,b\",run-thread,running thread 7\n"));
  g_assert_true (g_str_has_suffix (
      csv->text->str, "\n40009,2,7,\"'=a,b\",stop-thread,stopping thread 7 (thread yielding)\n"));
  g_assert_cmpuint (count_in (csv->text->str, '\n'), ==, 40001);
  g_assert_cmpuint (count_in (json->text->str, '{'), ==, 40000);
  g_assert_cmpuint (count_in (json->text->str, '['), ==, 1);
  g_assert_true (g_str_has_suffix (json->text->str, "(thread yielding)\"\n  }\n]\n"));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/event-list/random", test_random);
  g_test_add_func ("/event-list/ties", test_ties);
  g_test_add_func ("/event-list/corpus", test_corpus);
  g_test_add_func ("/event-list/export", test_export);
  return g_test_run ();
}
