/* Times as people type them, quantities as they read them, and output files. */
#include <glib/gstdio.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/id-map.h"
#include "base/longest.h"
#include "base/order.h"
#include "base/output.h"
#include "base/units.h"
#include "export/results.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

static void
check_time (const char *text, TsTime expected)
{
  g_autoptr (GError) error = NULL;
  TsTime time = -1;

  ts_time_parse (text, &time, &error);
  g_assert_no_error (error);
  g_assert_cmpint (time, ==, expected);
}

static void
test_time_spellings (void)
{
  static const char *const spellings[] = {
    "1.5s",        "1.5 S",       " 1.5s ",       "1.5s\r\n",       "\t1.5\ts",       "1,5s",
    "1.5\u00a0s",  "1.5\u202fs",  "１．５ｓ",     "01.50s",         "1.5 seconds",    "1.5Sec",
    "1500ms",      "1500 MS",     "1500000us",    "1500000\u00b5s", "1500000\u03bcs", "1500000㎲",
    "1500000000",  "1500000000:", "1500000000ns", "1s500ms",        "1 s 500 ms",     ".025min",
    "1.500 000 s", "\ufeff1.5s",  "1.5s\u200b",   "+1.5s"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    check_time (spellings[i], 1500000000);
  check_time ("0", 0);
  check_time ("0,250s", 250000000);
  check_time ("1h1m1s", 3661000000000);
  check_time ("2d", 172800000000000);
  check_time ("4000000.123456789s", 4000000123456789);
  check_time ("4611686018427387903", TS_TIME_MAX - 1);
}

static void
test_time_refusals (void)
{
  static const char *const refusals[][2] = {
    { "", "write it like" },
    { "s", "write it like" },
    { "-1s", "write it like" },
    { "1s!", "write it like" },
    { "\xff", "write it like" },
    { "1.5", "needs a unit" },
    { "1s 5", "needs a unit" },
    { "1 500ms", "needs a unit" },
    { "1:30", "needs a unit" },
    { "1.2.3s", "needs a unit" },
    { "1,500ms", "comma" },
    { "3 weeks", "the units are" },
    { "1e3s", "the units are" },
    { "4611686018427387904", "too large" },
    { "99999999999999999999999s", "too large" },
    { "50000d 50000d", "too large" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_autoptr (GError) error = NULL;
      TsTime time = 7;

      g_assert_false (ts_time_parse (refusals[i][0], &time, &error));
      g_assert_error (error, TS_ERROR, TS_ERROR_BAD_VALUE);
      ts_assert_contains (error->message, refusals[i][1]);
      g_assert_cmpint (time, ==, 7);
    }
}

static void
test_printed_times_read_back (void)
{
  for (guint i = 0; i < 300; i++)
    {
      TsTime time = (TsTime) ts_test_random_below (TS_U64 (1) << i % 63);

      check_time (ts_format_time (time).text, time);
    }
}

static void
check_text (TsFormatted actual, const char *expected)
{
  g_assert_cmpstr (actual.text, ==, expected);
}

static void
test_units (void)
{
  check_text (ts_format_duration (0), "0");
  check_text (ts_format_duration (7), "7 ns");
  check_text (ts_format_duration (999), "999 ns");
  check_text (ts_format_duration (1000), "1.00 µs");
  check_text (ts_format_duration (999600), "1.00 ms");
  check_text (ts_format_duration (9996000), "10.0 ms");
  check_text (ts_format_duration (-59940000), "-59.9 ms");
  check_text (ts_format_duration (900 * TS_SECOND), "15.0 min");
  check_text (ts_format_duration (7200 * TS_SECOND), "2.00 h");
  check_text (ts_format_time (1240500001), "1.240 500 001 s");
  check_text (ts_format_time (-1500), "-1.500 µs");
  check_text (ts_format_time_in (250 * TS_MS, TS_SECOND, 10 * TS_MS), "0.25 s");
  check_text (ts_format_bytes (0), "0 B");
  check_text (ts_format_bytes (100), "100 B");
  check_text (ts_format_bytes (12.44e6), "12.4 MB");
  check_text (ts_format_bytes ((double) G_MAXUINT64), "18.4 EB");
  check_text (ts_format_amount (5.7e6), "5.7 M");
  check_text (ts_format_count (999), "999");
  check_text (ts_format_count (-123456), "-123,456");
  check_text (ts_format_count (G_MININT64), "-9,223,372,036,854,775,808");
  check_text (ts_format_share (0.5), "50.0%");
}

static void
test_text_on_one_line (void)
{
  g_autofree char *whole = ts_text_to_line ((TsText){ "a\n\033\0\xffλ", 7 }, 6);
  g_autofree char *cut = ts_text_to_line (ts_text ("λλλ"), 2);

  g_assert_cmpstr (whole, ==, "a␊␛��λ");
  g_assert_cmpstr (cut, ==, "λλ…");
}

static void
test_text_stays_text_in_tables (void)
{
  static const TsColumnSpec columns[] = { { "name", "Name", TS_UNIT_TEXT },
                                          { "n", "N", TS_UNIT_COUNT } };
  static const char *const expected[] = {
    [TS_STYLE_TEXT] = "Name        N\n=1+1   -1,000\n\"a\",␊       2\n漢字�       3\n",
    [TS_STYLE_CSV] = "name,n\n\"'=1+1\",-1000\n\"\"\"a\"\",\n\",2\n漢字�,3\n",
  };
  g_autoptr (TsTable) table = ts_table_new (columns, G_N_ELEMENTS (columns));

  ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text ("=1+1")), { -1000 } });
  ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text ("\"a\",\n")), { 2 } });
  ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text ("漢字\xff")), { 3 } });
  for (guint style = 0; style < 3; style++)
    {
      g_autoptr (TsOutput) output = ts_output_new_in_memory ();
      g_autoptr (TsTestJson) json = NULL;

      ts_write_table (table, style, output);
      if (style != TS_STYLE_JSON)
        {
          ts_assert_same_lines (output->text->str, expected[style]);
          continue;
        }
      json = ts_test_json_parse (output->text->str);
      g_assert_cmpstr (ts_test_json_string (json, "1.name"), ==, "\"a\",\n");
      g_assert_cmpstr (ts_test_json_string (json, "2.name"), ==, "漢字�");
    }
}

static void
check_file (const char *path, const char *expected)
{
  g_autofree char *text = ts_test_read_text (path);

  ts_assert_same_lines (text, expected);
}

static guint
count_scratch_files (void)
{
  g_autofree char *folder = ts_test_scratch_path (".");
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  guint count = 0;

  while (g_dir_read_name (entries) != NULL)
    count++;
  return count;
}

static void
test_output_appears_whole (void)
{
  g_autofree char *path = ts_test_scratch_path ("out");
  g_autofree char *text = g_strnfill (1 << 20, 'x');
  g_autoptr (TsOutput) output = ts_output_open (path, NULL);

  g_assert_true (ts_output_write (output, text, strlen (text)));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  g_assert_true (ts_output_close (output, NULL));
  check_file (path, text);
  g_assert_cmpuint (count_scratch_files (), ==, 1);
}

static void
test_output_abandoned (void)
{
  g_autofree char *path = ts_test_write ("out", "old", -1);
  g_autofree char *text = g_strnfill (1 << 20, 'x');
  TsOutput *output = ts_output_open (path, NULL);

  ts_output_write (output, text, strlen (text));
  ts_output_free (output);
  check_file (path, "old");
  g_assert_cmpuint (count_scratch_files (), ==, 1);
}

static void
test_output_keeps_link_and_mode (void)
{
  g_autofree char *path = ts_test_write ("out", "old", -1);
  g_autofree char *link = ts_test_scratch_path ("link");
  g_autoptr (TsOutput) output = NULL;
  mode_t mask = umask (022);
  GStatBuf status;

  g_assert_no_errno (g_chmod (path, 0660));
  g_assert_no_errno (symlink ("out", link));
  output = ts_output_open (link, NULL);
  umask (mask);
  ts_output_write (output, "new", 3);
  g_assert_true (ts_output_close (output, NULL));
  check_file (path, "new");
  g_assert_true (g_file_test (link, G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (g_stat (path, &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0660);
}

/* Runs of ids, and strays that compete for one place among the recent pages. */
static void
test_id_map_growth (void)
{
  const guint32 n_ids = 200000;
  const guint32 stride = 1 << 24;
  g_autoptr (TsIdMap) map = ts_id_map_new ();

  for (guint32 id = 0; id < n_ids; id++)
    {
      *ts_id_map_slot (map, id) = id + 1;
      *ts_id_map_slot (map, (1 + id % 100) * stride) += 1;
    }
  for (guint32 id = 0; id < n_ids; id++)
    {
      g_assert_cmpuint (ts_id_map_lookup (map, id), ==, id + 1);
      g_assert_cmpuint (*ts_id_map_slot (map, id), ==, id + 1);
    }
  for (guint32 i = 1; i <= 101; i++)
    g_assert_cmpuint (ts_id_map_lookup (map, i * stride), ==, i <= 100 ? n_ids / 100 : 0);
}

typedef struct
{
  TsTime length;
  guint place;
} Item;

static TsTime
length_of_item (gconstpointer item)
{
  return ((const Item *) item)->length;
}

static void
test_longest (void)
{
  for (guint round = 0; round < 200; round++)
    {
      guint limit = g_test_rand_int_range (1, 20);
      guint n_items = g_test_rand_int_range (0, 100);
      g_auto (TsLongest) longest = ts_longest_new (sizeof (Item), limit, length_of_item);
      TsTime lengths[100] = { 0 };
      const GArray *kept;

      for (guint i = 0; i < n_items; i++)
        {
          lengths[i] = g_test_rand_int_range (0, 10);
          ts_longest_offer (&longest, &(Item){ lengths[i], i }, lengths[i]);
        }
      kept = ts_longest_sort (&longest);
      g_assert_cmpuint (kept->len, ==, MIN (n_items, limit));
      for (guint rank = 0; rank < kept->len; rank++)
        {
          guint best = 0;

          for (guint i = 1; i < n_items; i++)
            best = lengths[i] > lengths[best] ? i : best;
          g_assert_cmpuint (g_array_index (kept, Item, rank).place, ==, best);
          lengths[best] = -1;
        }
    }
}

static void
test_sort_keyed (void)
{
  TsKeyed items[500];

  for (guint shift = 0; shift < 64; shift += 9)
    {
      guint64 keys[G_N_ELEMENTS (items)];

      for (guint32 i = 0; i < G_N_ELEMENTS (items); i++)
        {
          keys[i] = ((guint64) g_test_rand_int () << 32 | (i % 7)) >> shift;
          items[i] = (TsKeyed){ keys[i], i };
        }
      ts_sort_keyed (items, G_N_ELEMENTS (items));
      for (gsize i = 1; i < G_N_ELEMENTS (items); i++)
        {
          g_assert_cmpuint (items[i].key, ==, keys[items[i].index]);
          g_assert_true (items[i - 1].key != items[i].key ? items[i - 1].key < items[i].key
                                                          : items[i - 1].index < items[i].index);
        }
    }
}

static void
assert_decimal (guint64 number)
{
  g_autoptr (GString) text = g_string_new ("=");
  g_autofree char *expected = g_strdup_printf ("=%" G_GUINT64_FORMAT, number);

  ts_string_append_decimal (text, number);
  g_assert_cmpstr (text->str, ==, expected);
  g_assert_cmpuint (text->len, ==, strlen (expected));
}

static void
test_decimals (void)
{
  guint64 power = 1;

  for (guint bits = 0; bits < 64; bits++, power *= 10)
    {
      assert_decimal (G_MAXUINT64 >> bits);
      assert_decimal ((guint64) 1 << bits);
      assert_decimal (power - 1);
      assert_decimal (power);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/base/time-spellings", test_time_spellings);
  g_test_add_func ("/base/time-refusals", test_time_refusals);
  g_test_add_func ("/base/printed-times-read-back", test_printed_times_read_back);
  g_test_add_func ("/base/units", test_units);
  g_test_add_func ("/base/text-on-one-line", test_text_on_one_line);
  g_test_add_func ("/base/text-stays-text-in-tables", test_text_stays_text_in_tables);
  g_test_add_func ("/base/output-appears-whole", test_output_appears_whole);
  g_test_add_func ("/base/output-abandoned", test_output_abandoned);
  g_test_add_func ("/base/output-keeps-link-and-mode", test_output_keeps_link_and_mode);
  g_test_add_func ("/base/sort-keyed", test_sort_keyed);
  g_test_add_func ("/base/decimals", test_decimals);
  g_test_add_func ("/base/longest", test_longest);
  g_test_add_func ("/base/id-map-growth", test_id_map_growth);
  return g_test_run ();
}
