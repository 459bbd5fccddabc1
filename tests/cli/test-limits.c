/* The limits of docs/reference/logs.md, with little memory and processor time to spare. */
#include <sys/stat.h>
#include <unistd.h>

#include "gui/session/state-file.h"
#include "index/loader.h"
#include "support/capped.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"
#include "tables/list.h"

#define EXAMPLE TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog"

static void
test_arguments (void)
{
  if (!ts_test_need_caps ())
    return;
  ts_assert_capped_says ("\"$0\" query \"$1\" \"text~$(printf %03000d 0)\"", EXAMPLE, "2000");
  ts_assert_capped_says ("\"$0\" export --width 99999 -o \"$2.png\" \"$1\"", EXAMPLE, "32,000");
  ts_assert_capped_says ("\"$0\" export --width 15000 --height 15000 -o \"$2.png\" \"$1\"", EXAMPLE,
                         "128 million");
  ts_assert_capped_says ("\"$0\" export --scale 9 -o \"$2.png\" \"$1\"", EXAMPLE, "1 to 8");
  ts_assert_capped_says ("\"$0\" query \"$1\" \"$(printf 'not %.0s' {1..33}) cap=0\"", EXAMPLE,
                         "at most 32 deep");
  ts_assert_capped_says ("\"$0\" query \"$1\" \"$(printf 'not %.0s' {1..32}) cap=0\" >&2", EXAMPLE,
                         "cap 0");
  ts_assert_capped_says ("\"$0\" query \"$1\" \"$(printf 'cap=0 then %.0s' {1..8}) cap=0\"",
                         EXAMPLE, "at most 8 steps");
}

static void
test_eventlog (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *header = ts_test_log_save (log, "header");
  g_autofree char *path = NULL;

  if (!ts_test_need_caps ())
    return;
  ts_assert_capped_says (
      "{ cat \"$1\"; head -c 200M /dev/zero; } | zstd >\"$2\" && \"$0\" stats \"$2\"", header,
      "limit of 500 times");
  ts_test_log_block (log, 0, 1);
  ts_test_log_run (log, 1, 10, 20, 5);
  ts_test_log_block (log, 60000, 30);
  ts_test_log_run (log, 2, 40, 50, 5);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "caps.eventlog");
  ts_assert_capped_says ("\"$0\" stats \"$1\"", path, "limit of 4096");
}

static char *
save_huge_claims (void)
{
  const guint64 late = TS_U64 (1) << 61;
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, TS_MAX_CAPS - 1, 1);
  ts_test_log_event (log, 0, TS_U64 (2), G_MAXUINT32 - 1);
  ts_test_log_run (log, G_MAXUINT32 - 1, 10, late, 3);
  ts_test_log_event (log, 9, late + 1);
  ts_test_log_event (log, 50, late + 2, 0, G_MAXUINT64);
  ts_test_log_event (log, 49, late + 3, 0, G_MAXUINT64);
  ts_test_log_event (log, 10, late + 4);
  ts_test_log_event (log, 161, late + 5, G_MAXUINT32, "name", "Module", "place", 0);
  ts_test_log_event (log, 162, late + 6, G_MAXUINT64);
  ts_test_log_event (log, 164, late + 7, 0, G_MAXUINT64, "band");
  ts_test_log_event (log, 165, late + 8, G_MAXUINT64);
  ts_test_log_end (log);
  return ts_test_log_save (log, "huge.eventlog");
}

static void
test_huge_claims (void)
{
  static const char *const commands[] = { "stats $1",
                                          "breakdown $1",
                                          "diagnose $1",
                                          "show $1",
                                          "query $1 cap=4095",
                                          "threads $1",
                                          "gc $1",
                                          "spans $1",
                                          "export $1 -o $2.png",
                                          "report $1 -o $2.html",
                                          "profile $1",
                                          "speedscope $1",
                                          "heap $1",
                                          "ticky $1",
                                          "perf $1",
                                          "compare $1 $1",
                                          "convert $1 --to chrome -o $2.json",
                                          "validate $1",
                                          "cut $1 --from 1s -o $2.eventlog",
                                          "merge $2.eventlog $1 $1" };
  g_autofree char *path = save_huge_claims ();

  if (!ts_test_need_caps ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    ts_assert_survives_caps (commands[i], path);
}

static void
save_and_assert (TsTestLog *owned, const char *script, const char *message)
{
  g_autoptr (TsTestLog) log = owned;
  g_autofree char *path = NULL;

  ts_test_log_end (log);
  path = ts_test_log_save (log, "limit.eventlog");
  ts_assert_capped_says (script, path, message);
}

static TsTestLog *
log_with_types (guint n_types)
{
  TsTestLog *log = ts_test_log_new_bare ();

  ts_test_log_put (log, "t", "hdrbhetb");
  ts_test_log_put (log, "s2244s", "etb", 18, 14, 0, 0, "ete");
  for (guint i = 1; i < n_types; i++)
    ts_test_log_put (log, "s2244s", "etb", 1000 + i, 0, 0, 0, "ete");
  ts_test_log_put (log, "t", "hetehdredatb");
  return log;
}

static void
test_event_types (void)
{
  if (!ts_test_need_caps ())
    return;
  save_and_assert (log_with_types (4096), "\"$0\" validate \"$1\" && echo opened >&2", "opened");
  save_and_assert (log_with_types (4097), "\"$0\" validate \"$1\"", "limit of 4096 event types");
}

static TsTestLog *
log_with_time (guint64 time)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_event (log, 58, time, "late");
  return log;
}

static void
test_times (void)
{
  if (!ts_test_need_caps ())
    return;
  save_and_assert (log_with_time ((TS_U64 (1) << 62) - 1), "\"$0\" show \"$1\" >&2",
                   "4611686018427387903");
  save_and_assert (log_with_time (TS_U64 (1) << 62), "\"$0\" show \"$1\"",
                   "an event with an impossible time");
}

static void
test_saved_state (void)
{
  g_autofree char *name = g_strnfill (1000000, 'x');
  g_autofree char *text =
      g_strdup_printf ("[ThreadScope]\nversion=1\n[Bookmark a]\nstart=1\nname=%s\n", name);
  g_autofree char *path = NULL;
  g_autoptr (GArray) edits = ts_edits_new ();
  g_autoptr (TsSavedState) state = NULL;
  g_autoptr (GError) error = NULL;
  struct stat status;

  if (!ts_test_enter_caps ())
    return;
  path = ts_test_write ("run.ini", text, -1);
  state = ts_state_file_read (path, NULL);
  g_assert_cmpint (g_utf8_strlen (ts_bookmarks_at (state->bookmarks, 0)->name, -1), <=, 201);
  g_assert_cmpint (truncate (path, 8000001), ==, 0);
  g_assert_null (ts_state_file_edit (path, edits, &error));
  ts_assert_contains (error->message, "at most 8 MB");
  g_assert_cmpint (stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_size, ==, 8000001);
}

static TsSnapshot *
load_sparks (guint n_batches, guint batch_size)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsTestLog) header = ts_test_log_new ();
  g_autoptr (TsTestLog) batch = ts_test_log_new_bare ();

  ts_test_log_block (batch, 0, 1);
  for (guint i = 0; i < batch_size; i++)
    ts_test_log_event (batch, 38, 1);
  ts_test_log_close_block (batch);
  g_assert_true (ts_loader_push (loader, header->bytes->data, header->bytes->len, NULL));
  for (guint i = 0; i < n_batches; i++)
    g_assert_true (ts_loader_push (loader, batch->bytes->data, batch->bytes->len, NULL));
  g_assert_true (ts_loader_finish (loader, NULL, NULL));
  return ts_loader_snapshot (loader);
}

static void
test_event_rows (void)
{
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (GError) error = NULL;

  if (!ts_test_enter_caps ())
    return;
  snapshot = load_sparks (201, 100000);
  g_assert_null (ts_table_build (ts_tables_find ("events", NULL),
                                 &(TsScope){ snapshot, .range = TS_RANGE_ALL }, NULL, NULL,
                                 &error));
  ts_assert_contains (error->message, "at most 20000000 events");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/limits/arguments", test_arguments);
  g_test_add_func ("/limits/eventlog", test_eventlog);
  g_test_add_func ("/limits/huge-claims", test_huge_claims);
  g_test_add_func ("/limits/event-types", test_event_types);
  g_test_add_func ("/limits/times", test_times);
  g_test_add_func ("/limits/saved-state", test_saved_state);
  g_test_add_func ("/limits/event-rows", test_event_rows);
  return g_test_run ();
}
