/* Queries against a naive scan. Each random query is made together with its answer for every
 * event, which comes from the bytes of the log and the lines of `show`, never from parsing. */
#include "format/event-text.h"
#include "index/cursor.h"
#include "query/query.h"
#include "support/files.h"
#include "support/random.h"
#include "support/walk.h"

#define below(limit) ((guint) ts_test_random_below (limit))
#define pick(array) ((array)[below (G_N_ELEMENTS (array))])
#define N_COLUMNS 40

typedef struct
{
  TsEvent event;
  char *text;
  const char *label; /* of its thread, or NULL */
} Row;

typedef struct
{
  TsSnapshot *snapshot;
  Row *rows;
  guint n_rows;
  GHashTable *labels;
  const TsThreads *threads;
} Log;

static Log
read_log (TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  Log log = { snapshot, g_new0 (Row, snapshot->n_events), 0,
              g_hash_table_new_full (NULL, NULL, g_free, NULL), threads };

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    {
      const TsThread *thread = ts_threads_find (threads, event->thread);
      GString *text = g_string_new (NULL);
      char *label = thread && thread->label ? ts_text_to_utf8 (ts_thread_label (thread)) : NULL;

      ts_event_append_text (event, snapshot->header, text);
      g_hash_table_add (log.labels, label);
      log.rows[log.n_rows++] = (Row){ *event, g_string_free (text, FALSE), label };
    }
  return log;
}

static void
clear_log (Log *log)
{
  for (guint i = 0; i < log->n_rows; i++)
    g_free (log->rows[i].text);
  g_free (log->rows);
  g_hash_table_unref (log->labels);
  ts_snapshot_unref (log->snapshot);
}

/* FALSE if the event lacks the field. */
static gboolean
get_number (const TsEvent *event, const char *field, guint64 *number)
{
  gboolean is_stop = event->kind == TS_EVENT_STOP_THREAD;
  const struct
  {
    const char *field;
    gboolean is_present;
    guint64 number;
  } fields[] = {
    { "time", TRUE, event->time },
    { "cap", event->cap != TS_NO_CAP, event->cap },
    { "thread", event->thread != 0, event->thread },
    { "status", is_stop, event->status },
    { "info", is_stop, event->info },
    { "other_cap", event->kind == TS_EVENT_WAKE_THREAD, event->other_cap },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (g_str_equal (field, fields[i].field))
      {
        *number = fields[i].number;
        return fields[i].is_present;
      }
  if (event->kind != 49 && event->kind != 50 && event->kind != 51)
    return FALSE;
  *number = ts_test_field (&(TsTestRecord){ .payload = event->payload, .size = event->size }, 4, 8);
  return TRUE;
}

static void
make_comparison (const Log *log, GString *query, guint8 *passes)
{
  static const char *const fields[] = { "time", "cap",       "thread", "status",
                                        "info", "other_cap", "bytes" };
  static const char *const operators[] = { "=", "!=", "<", "<=", ">", ">=" };
  const char *field = pick (fields);
  guint relation = below (G_N_ELEMENTS (operators));
  guint64 a = below (8);
  guint64 b = below (8);

  get_number (&log->rows[below (log->n_rows)].event, field, &a);
  g_string_append_printf (query, below (2) ? "%s%s%" G_GUINT64_FORMAT : "%s %s %" G_GUINT64_FORMAT,
                          field, operators[relation], a);
  if (relation < 2)
    g_string_append_printf (query, ",%" G_GUINT64_FORMAT, b);
  for (guint i = 0; i < log->n_rows; i++)
    {
      guint64 n = 0;
      gboolean is_present = get_number (&log->rows[i].event, field, &n);
      gboolean answers[] = { n == a || n == b, n != a && n != b, n < a, n <= a, (n > a), n >= a };

      passes[i] = is_present && answers[relation];
    }
}

static void
make_text (const Log *log, GString *query, guint8 *passes)
{
  const char *source = log->rows[below (log->n_rows)].text;
  gsize start = below (strlen (source) + 1);
  gsize length = 1 + below (16);
  g_autofree char *part = g_ascii_strup (source + start, MIN (length, strlen (source + start)));

  g_strcanon (part, G_CSET_A_2_Z G_CSET_DIGITS "():,", ' ');
  g_string_append_printf (query, "\"%s\"", part);
  for (guint i = 0; i < log->n_rows; i++)
    passes[i] = strcasestr (log->rows[i].text, part) != NULL;
}

static void
make_regex (const Log *log, GString *query, guint8 *passes)
{
  static const char *const sources[] = {
    "thread [1-3]$",
    "^running",
    "d [0-9]*5\\b",
    "(\\d)\\1",
    "\\x32|9",
    "[^0-9]4|[ -2]$",
    "GC|spark",
    "xx?ing thread",
    "p+ing thread \\d \\(",
    "\\d{3}",
    "ng threa.*1",
    "(wak)?ing up",
    "gc",
    "threadz{0} 2\\b",
  };
  const char *source = pick (sources);
  gboolean ignores_case = below (2) > 0;
  g_autoptr (GRegex) regex = g_regex_new (source, ignores_case ? G_REGEX_CASELESS : 0, 0, NULL);

  g_string_append_printf (query, "/%s/%s", source, ignores_case ? "i" : "");
  for (guint i = 0; i < log->n_rows; i++)
    passes[i] = g_regex_match (regex, log->rows[i].text, 0, NULL);
}

static void
make_name (const Log *log, GString *query, guint8 *passes)
{
  static const char *const terms[] = { "type=run-thread",   "TYPE=GC_Start,marker",
                                       "type!=stop-thread", "status=mvar",
                                       "thread~e",          "text~a" };
  guint term = below (G_N_ELEMENTS (terms));

  g_string_append (query, terms[term]);
  for (guint i = 0; i < log->n_rows; i++)
    {
      const Row *row = &log->rows[i];
      guint kind = row->event.kind;
      gboolean answers[] = {
        kind == 1,
        kind == 9 || kind == 58,
        kind != 2,
        kind == 2 && strstr (row->text, "an MVar") != NULL,
        row->label != NULL && strcasestr (row->label, "e") != NULL,
        (kind == 19 || kind == 58) && strcasestr (row->text + (kind == 58 ? 8 : 0), "a") != NULL,
      };

      passes[i] = answers[term];
    }
}

/* Appends a random expression to @query, and returns whether each event passes it. */
static guint8 *
make_expression (const Log *log, GString *query, guint depth)
{
  static void (*const makers[]) (const Log *, GString *, guint8 *) = {
    make_comparison, make_comparison, make_text, make_text, make_regex, make_name,
  };
  static const char *const joints[] = { " or ", " ", " AND ", " not " };
  guint joint = below (G_N_ELEMENTS (joints));
  g_autofree guint8 *other = NULL;
  guint8 *passes;

  if (depth == 0 || below (3) == 0)
    {
      passes = g_new (guint8, log->n_rows);
      pick (makers) (log, query, passes);
      return passes;
    }
  g_string_append_c (query, '(');
  passes = make_expression (log, query, depth - 1);
  g_string_append (query, joints[joint]);
  other = make_expression (log, query, depth - 1);
  g_string_append_c (query, ')');
  for (guint i = 0; i < log->n_rows; i++)
    passes[i] = joint == 0 ? passes[i] || other[i] : passes[i] && other[i] != (joint == 3);
  return passes;
}

/* Walks forward from every event that passes the first step. */
static guint8 *
make_sequence (const Log *log, TsRange range, GString *query)
{
  static const char *const keys[] = { NULL, "thread", "cap" };
  g_autoptr (GPtrArray) steps = g_ptr_array_new_with_free_func (g_free);
  guint8 *passes = g_new0 (guint8, log->n_rows);
  const char *key = pick (keys);
  guint other = below (log->n_rows - 20);
  TsTime within = log->rows[other + below (20)].event.time - log->rows[other].event.time;

  for (guint n = 2 + below (3); n > 0; n--)
    {
      g_ptr_array_add (steps, make_expression (log, query, 1));
      g_string_append (query, n > 1 ? " then " : "");
    }
  if (below (3) > 0)
    g_string_append_printf (query, " within %" G_GINT64_FORMAT " ns", within);
  else
    within = TS_TIME_MAX;
  if (key != NULL)
    g_string_append_printf (query, " by %s", key);

  for (guint first = 0; first < log->n_rows; first++)
    {
      guint64 values[2] = { 0, 0 };
      guint chain[4];
      guint n = 0;

      for (guint i = first; i < log->n_rows && n < steps->len && (n > 0 || i == first); i++)
        if (((guint8 *) steps->pdata[n])[i] && ts_range_contains (range, log->rows[i].event.time)
            && log->rows[i].event.time - log->rows[first].event.time <= within
            && (key == NULL || get_number (&log->rows[i].event, key, &values[n > 0]))
            && (n == 0 || values[0] == values[1]))
          chain[n++] = i;
      for (guint i = 0; n == steps->len && i < n; i++)
        passes[chain[i]] = TRUE;
    }
  return passes;
}

static void
assert_same (const TsMatch *match, const TsEvent *event)
{
  g_assert_nonnull (match);
  g_assert_cmpint (match->event.time, ==, event->time);
  g_assert_cmpuint (match->event.cap, ==, event->cap);
  g_assert_cmpuint (match->event.kind, ==, event->kind);
  g_assert_cmpuint (match->event.thread, ==, event->thread);
}

static void
check_columns (const Log *log, const TsMatches *matches, const GPtrArray *expected)
{
  TsTime start = log->rows[below (log->n_rows)].event.time;
  TsTime step = 1 + ABS (log->rows[below (log->n_rows)].event.time - start) / N_COLUMNS;
  TsTime edges[N_COLUMNS + 1];
  guint8 marks[N_COLUMNS] = { 0 };
  guint8 expected_marks[N_COLUMNS] = { 0 };
  guint n_before = 0;

  for (guint i = 0; i <= N_COLUMNS; i++)
    edges[i] = start + i * step;
  for (guint lane = 0; lane < ts_snapshot_n_lanes (log->snapshot); lane++)
    ts_matches_mark_columns (matches, lane, edges, N_COLUMNS, marks);
  for (guint i = 0; i < expected->len; i++)
    {
      TsTime time = ((const TsEvent *) expected->pdata[i])->time;

      n_before += time < start;
      if (time >= start && time < edges[N_COLUMNS])
        expected_marks[(time - start) / step] = TRUE;
    }
  g_assert_cmpmem (marks, N_COLUMNS, expected_marks, N_COLUMNS);
  g_assert_cmpuint (ts_matches_count_before (matches, start), ==, n_before);
}

static void
check_order (const TsMatches *matches, const GPtrArray *expected)
{
  guint middle = below (expected->len + 1);
  g_autoptr (TsMatchReader) forwards = ts_match_reader_new (matches, middle, FALSE);
  g_autoptr (TsMatchReader) backwards = ts_match_reader_new (matches, middle, TRUE);

  g_assert_cmpuint (ts_matches_count (matches), ==, expected->len);
  for (guint i = middle; i < expected->len; i++)
    assert_same (ts_match_reader_next (forwards), expected->pdata[i]);
  for (guint i = middle; i > 0; i--)
    assert_same (ts_match_reader_next (backwards), expected->pdata[i - 1]);
  g_assert_null (ts_match_reader_next (forwards));
  g_assert_null (ts_match_reader_next (backwards));
}

/* Returns whether anything matched. */
static gboolean
check_random_query (const Log *log, gboolean is_sequence)
{
  TsScope scope = { .snapshot = log->snapshot, .range = TS_RANGE_ALL };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) expected = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (TsQuery) query = NULL;
  g_autoptr (TsMatches) matches = NULL;
  g_autofree guint8 *passes = NULL;

  if (below (4) == 0)
    scope.range = (TsRange){ log->rows[below (log->n_rows / 2)].event.time,
                             log->rows[log->n_rows - 1 - below (log->n_rows / 2)].event.time };
  passes = is_sequence ? make_sequence (log, scope.range, text) : make_expression (log, text, 3);
  g_test_message ("%s", text->str);
  query = ts_query_parse (text->str, NULL, &error);
  g_assert_no_error (error);
  matches = ts_query_run (query, &scope, NULL, &error);
  g_assert_no_error (error);
  for (guint i = 0; i < log->n_rows; i++)
    {
      TsEvent *event = &log->rows[i].event;
      gboolean is_match = passes[i] && ts_range_contains (scope.range, event->time);

      if (is_match)
        g_ptr_array_add (expected, event);
    }
  check_order (matches, expected);
  check_columns (log, matches, expected);
  return expected->len > 0;
}

static void
check_random_logs (guint n_logs, guint n_events, gboolean are_sequences)
{
  const guint n_queries = 25;
  guint n_fruitful = 0;

  for (guint i = 0; i < n_logs; i++)
    {
      g_autoptr (GBytes) bytes = ts_test_random_log (n_events);
      Log log =
          read_log (ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));

      for (guint j = 0; j < n_queries; j++)
        n_fruitful += check_random_query (&log, are_sequences);
      clear_log (&log);
    }
  g_assert_cmpuint (n_fruitful, >, n_logs * n_queries / 5);
}

static void
test_expressions (void)
{
  check_random_logs (16, 3000, FALSE);
}

static void
test_sequences (void)
{
  check_random_logs (16, 1200, TRUE);
}

static void
test_enough_to_share_out (void)
{
  check_random_logs (1, 40000, FALSE);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/query/expressions", test_expressions);
  g_test_add_func ("/query/sequences", test_sequences);
  g_test_add_func ("/query/parallel", test_enough_to_share_out);
  return g_test_run ();
}
