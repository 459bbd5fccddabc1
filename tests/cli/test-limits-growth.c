/* Logs of a few megabytes in which one count could multiply another, under the caps. */
#include "base/id-map.h"
#include "support/capped.h"
#include "support/files.h"
#include "support/log.h"

#define MAX_DEPTH 255

static char *
save (TsTestLog *owned)
{
  g_autoptr (TsTestLog) log = owned;

  ts_test_log_end (log);
  return ts_test_log_save (log, "growth.eventlog");
}

static TsTestLog *
log_on_cap (guint cap)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, cap, 1);
  return log;
}

static void
test_scattered_threads (void)
{
  TsTestLog *log = log_on_cap (0);
  g_autofree char *path = NULL;

  for (guint32 i = 1; i <= 1000000; i++)
    ts_test_log_event (log, 0, i, i * 2654435761U);
  path = save (log);
  ts_assert_capped_says ("\"$0\" stats --json \"$1\" | grep -i thread >&2", path, "1000000");
  ts_assert_capped_says ("\"$0\" threads --csv --limit 1000 \"$1\" | wc -l >&2", path, "1001");
}

/* Pages of the id map that are a prime apart share a bucket in a GHashTable of that size, and the
 * last two also share a place in the map's cache. */
static void
test_colliding_ids (void)
{
  TsTestLog *log = log_on_cap (0);
  g_autofree char *path = NULL;
  guint32 page = 0;

  for (guint i = 0; i < 12000; i++)
    ts_test_log_event (log, 0, 1, (page += 16381) * TS_ID_MAP_PAGE);
  for (guint i = 0; i < 600000; i++)
    ts_test_log_event (log, 3, 2, (page + (i % 2 << 20)) * TS_ID_MAP_PAGE);
  path = save (log);
  ts_assert_capped_says ("\"$0\" threads --csv \"$1\" | wc -l >&2", path, "12002");
}

/* GLib hashes a 64-bit number by its lower half. */
static void
test_colliding_long_ids (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *path = NULL;

  ts_test_log_header_with (log, 211, 32);
  for (guint64 i = 1; i <= 200000; i++)
    {
      ts_test_log_event (log, 55, i, i << 32, 0, i);
      ts_test_log_event_as (log, 211, i, "8888", i << 32, i, i, i);
    }
  path = save (g_steal_pointer (&log));
  ts_assert_capped_says ("\"$0\" ticky --csv \"$1\" | wc -l >&2", path, "200001");
  ts_assert_survives_caps ("validate $1", path);
}

static void
test_caps_by_pauses (void)
{
  TsTestLog *log = ts_test_log_new ();
  g_autofree char *path = NULL;

  for (guint cap = TS_MAX_CAPS; cap-- > 0;)
    {
      ts_test_log_block (log, cap, 1);
      ts_test_log_run (log, cap + 1, 2, 3, 3);
    }
  for (guint64 time = 100; time <= 1500000; time += 100)
    {
      ts_test_log_event (log, 12, time);
      ts_test_log_event (log, 9, time + 10);
      ts_test_log_event (log, 53, time + 20, 0, 0, TS_U64 (9), TS_U64 (9), TS_U64 (9), 1,
                         TS_U64 (9), TS_U64 (9), TS_U64 (9));
      ts_test_log_event (log, 10, time + 30);
    }
  path = save (log);
  ts_assert_capped_says ("\"$0\" gc \"$1\" | grep -c none >&2", path, "15000");
  ts_assert_survives_caps ("report $1 -o $2.html", path);
}

/* The digits of @number, as two texts to which a simple hash gives the same value. */
static void
log_colliding (TsTestLog *log, guint id, guint number, const char *prefix, const char *zero,
               const char *one)
{
  g_autoptr (GString) text = g_string_new (prefix);

  for (guint bit = 0; bit < 17; bit++)
    g_string_append (text, number >> bit & 1 ? one : zero);
  ts_test_log_event (log, id, 1 + TS_U64 (number), text->str);
}

static void
test_colliding_texts (void)
{
  TsTestLog *log = log_on_cap (0);
  g_autofree char *path = NULL;

  for (guint i = 0; i < 100000; i++)
    {
      log_colliding (log, 58, i, "", "ab", "bA");
      log_colliding (log, 19, i, "START ", "Aa", "BB");
    }
  path = save (log);
  ts_assert_survives_caps ("spans $1", path);
  ts_assert_survives_caps ("compare $1 $1", path);
}

static void
declare_cost_centres (TsTestLog *log, guint n_centres, gsize name_length)
{
  g_autofree char *padding = g_strnfill (name_length, 'x');

  for (guint i = 1; i <= n_centres; i++)
    {
      g_autofree char *name = g_strdup_printf ("f%u%s", i, padding);

      ts_test_log_event (log, 161, 2, i, name, "Main", "Main.hs:1:1", 0);
    }
}

static void
put_random_stack (TsTestLog *log, gint32 n_centres)
{
  ts_test_log_put (log, "1", MAX_DEPTH);
  for (guint i = 0; i < MAX_DEPTH; i++)
    ts_test_log_put (log, "4", g_test_rand_int_range (1, n_centres + 1));
}

static void
test_bands_by_names (void)
{
  TsTestLog *log = log_on_cap (TS_NO_CAP);
  g_autofree char *path = NULL;

  declare_cost_centres (log, 200, 5000);
  ts_test_log_event (log, 162, 3, TS_U64 (0));
  for (guint i = 0; i < 1000; i++)
    {
      ts_test_log_put (log, "28218", 163, TS_U64 (4), 10 + 4 * MAX_DEPTH, 0, TS_U64 (8));
      put_random_stack (log, 200);
    }
  ts_test_log_event (log, 165, 5, TS_U64 (0));
  path = save (log);
  ts_assert_capped_says ("\"$0\" heap --csv \"$1\" | wc -l >&2", path, "1001");
}

static void
test_report_of_deep_stacks (void)
{
  TsTestLog *log = log_on_cap (TS_NO_CAP);
  g_autofree char *path = NULL;

  ts_test_log_event (log, 168, 1, TS_U64 (1000));
  declare_cost_centres (log, 5000, 0);
  for (guint64 i = 0; i < 3000; i++)
    {
      ts_test_log_put (log, "28248", 167, 10 + i, 13 + 4 * MAX_DEPTH, 0, i);
      put_random_stack (log, 5000);
    }
  ts_test_log_event (log, 58, 5000, "end");
  path = save (log);
  ts_assert_capped_says ("\"$0\" report \"$1\" -o \"$2.html\" && grep -q 'Time profile' "
                         "\"$2.html\" && find \"$2.html\" -size -10000000c >&2",
                         path, ".html");
}

static void
run_case (gconstpointer data)
{
  if (ts_test_need_caps ())
    (*(const GTestFunc *) data) ();
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    GTestFunc test;
  } cases[] = {
    { "/growth/scattered-threads", test_scattered_threads },
    { "/growth/colliding-ids", test_colliding_ids },
    { "/growth/colliding-long-ids", test_colliding_long_ids },
    { "/growth/caps-by-pauses", test_caps_by_pauses },
    { "/growth/colliding-texts", test_colliding_texts },
    { "/growth/bands-by-names", test_bands_by_names },
    { "/growth/report-of-deep-stacks", test_report_of_deep_stacks },
  };

  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i].test, run_case);
  return g_test_run ();
}
