/* The heap profile: against the runtime's .hp files, ghc-events' listings, and logs built here. */
#include "profile/heap-layers.h"
#include "profile/heap-table.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

enum
{
  PROFILE_BEGIN = 160,
  COST_CENTRE,
  BEGIN,
  BY_STACK,
  BY_LABEL,
  END,
  INFO_TABLE = 169
};

/* The runtime writes a stack as "(304)inner/outer", without MAIN, and cuts it with "...". */
static gboolean
is_called (const TsHeap *heap, const TsHeapBand *band, const char *label)
{
  g_autofree char *stack = NULL;

  if (heap->breakdown != TS_BREAKDOWN_COST_CENTRE || *label != '(')
    return g_str_equal (band->label, label);
  label = strchr (label, ')') + 1;
  if (g_str_has_suffix (label, "..."))
    return strncmp (band->label, label, strlen (label) - 3) == 0;
  stack = g_strconcat (label, "/MAIN", NULL);
  return g_str_equal (band->label, stack) || g_str_equal (band->label, label);
}

static gint64
assert_line (const TsHeap *heap, guint census, char *line, gboolean is_ours)
{
  char *tab = strchr (line, '\t');
  gint64 bytes = g_ascii_strtoll (tab + 1, NULL, 10);

  *tab = '\0';
  for (const TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    if (ts_heap_band_bytes_at (band, census) == bytes && (is_ours || is_called (heap, band, line)))
      return bytes;
  g_error ("No band is %s with %s bytes at census %u", line, tab + 1, census);
}

static void
assert_equals_hp (const TsHeap *heap, const char *path, gboolean is_ours)
{
  g_autofree char *text = ts_test_read_text (path);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  guint census = 0;
  gint64 total = 0;

  for (char **line = lines; *line != NULL; line++)
    if (strchr (*line, '\t') != NULL)
      total += assert_line (heap, census, *line, is_ours);
    else if (g_str_has_prefix (*line, "END_SAMPLE") && total > 0)
      {
        gint64 in_bands = 0;

        for (guint i = 0; i < heap->n_bands; i++)
          in_bands += ts_heap_band_bytes_at (&heap->bands[i], census);
        g_assert_cmpint (in_bands, ==, total);
        g_assert_cmpint (heap->censuses[census++].bytes, ==, total);
        total = 0;
      }
  g_assert_cmpuint (census, ==, heap->n_censuses);
  g_assert_cmpuint (census, >, 0);
}

static void
assert_writes_hp (const TsHeap *heap, const char *log)
{
  g_autofree char *ours = ts_test_scratch_path ("ours.hp");
  g_autofree char *drawn = NULL;

  g_free (ts_test_cli_output ("heap", log, "-o", ours));
  assert_equals_hp (heap, ours, TRUE);
  drawn = ts_test_take_output (ts_test_shell ("hp2ps < \"$1\"", ours));
  ts_assert_contains (drawn, "showpage");
}

static void
test_hp (gconstpointer path)
{
  g_autofree char *log = ts_test_sibling (path, ".eventlog");
  g_autoptr (TsSnapshot) snapshot = ts_load (log, NULL, NULL);

  assert_equals_hp (ts_heap (snapshot, NULL), path, FALSE);
  assert_writes_hp (ts_heap (snapshot, NULL), log);
}

/* Each census and its total, as ghc-events lists them. */
static void
test_listing (gconstpointer name)
{
  const char *script =
      "if [ -e \"$1.reference\" ]; then cat \"$1.reference\"; else \"$0\" show \"$1\"; fi | awk '"
      "/^[0-9]+: start heap prof sample/ { time[++n] = /at time/ ? $NF : $1 + 0 }"
      "/, residency / { bytes[n] += $7 }"
      "END { for (i = 1; i <= n; i++) printf \"%.0f %.0f\\n\", time[i], bytes[i] }'";
  g_autofree char *path = g_strdup_printf ("ghc-events/%s.eventlog", (const char *) name);
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load (path);
  g_autofree char *log = snapshot != NULL ? ts_test_corpus_path (path) : NULL;
  g_autoptr (GString) actual = g_string_new (NULL);
  g_autofree char *expected = NULL;
  const TsHeap *heap;

  if (snapshot == NULL)
    return;
  expected = ts_test_take_output (ts_test_shell (script, log));
  heap = ts_heap (snapshot, NULL);
  g_assert_cmpuint (heap->n_bands, >, 0);
  g_assert_cmpint (heap->breakdown, !=, TS_BREAKDOWN_UNKNOWN);
  for (guint i = 0; i < heap->n_censuses; i++)
    g_string_append_printf (actual, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                            heap->censuses[i].time, heap->censuses[i].bytes);
  ts_assert_same_lines (actual->str, expected);
  assert_writes_hp (heap, log);
}

static void
test_peaks (void)
{
  static const struct
  {
    const char *log;
    const char *name;
    gint64 bytes;
    int centiseconds;
    const char *location;
  } peaks[] = {
    { "ghc-9.0/heap-profile-type", "containers-0.6.4.1:Data.Map.Internal.Bin", 5472000, 58 },
    { "ghc-9.0/heap-profile-type", "ghc-prim:GHC.Types.I#", 3648000, 58 },
    { "ghc-9.0/heap-profile-type", "main:Main.Sample", 1760000, 108 },
    { "ghc-9.0/heap-profile-type", "ghc-prim:GHC.Types.:", 1320960, 108 },
    { "ghc-9.0/heap-profile-cc", "growIndex.\\", 9280000, 68 },
    { "ghc-9.0/heap-profile-cc", "growSamples.go", 3170832, 122 },
    { "ghc-9.6/heap-profile-info", "0x43ec18", 5373312 },
    { "ghc-9.6/heap-profile-info", "Sample in growSamples.go", 1824000, 0,
      "heap-profile.hs:17:57-65" },
    { "ghc-9.6/heap-profile-retainer", "(80)growIndex", 8960024 },
    { "ghc-9.6/heap-profile-retainer", "(2)SYSTEM.SYSTEM", 7554000 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (peaks); i++)
    {
      g_autofree char *name = g_strconcat (peaks[i].log, ".eventlog", NULL);
      g_autofree char *path = ts_test_corpus_path (name);
      g_autoptr (TsTestJson) rows = ts_test_cli_json ("heap", path);
      TsTestJson *row;
      gsize n = 0;

      g_test_message ("%s", peaks[i].name);
      do
        row = ts_test_json_item (rows, "", n++);
      while (!g_str_equal (ts_test_json_string (row, "name"), peaks[i].name));
      g_assert_cmpint (ts_test_json_int (row, "peak_bytes"), ==, peaks[i].bytes);
      if (peaks[i].centiseconds > 0)
        g_assert_cmpfloat_with_epsilon (ts_test_json_double (row, "peak_time_ns") / (10 * TS_MS),
                                        peaks[i].centiseconds, 1);
      if (peaks[i].location != NULL)
        g_assert_cmpstr (ts_test_json_string (row, "location"), ==, peaks[i].location);
    }
}

static TsTestLog *
begin_log (TsBreakdown breakdown, gboolean has_end_events)
{
  TsTestLog *log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, END, has_end_events ? 8 : -1);
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, PROFILE_BEGIN, 0, 0, TS_U64 (1), breakdown, "", "", "", "", "", "", "");
  return log;
}

/* @bands is like "a=1 b=2". */
static void
add_census (TsTestLog *log, guint64 time, const char *bands)
{
  g_auto (GStrv) words = g_strsplit_set (bands, " =", -1);

  ts_test_log_event (log, BEGIN, time, TS_U64 (0));
  for (char **word = words; *word != NULL; word += 2)
    ts_test_log_event (log, BY_LABEL, time, 0, TS_U64 (g_ascii_strtoll (word[1], NULL, 10)), *word);
}

static void
assert_bands (const TsTestLog *log, const char *expected)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_log_load (log);
  const TsHeap *heap = ts_heap (snapshot, NULL);
  g_autoptr (GString) actual = g_string_new (NULL);

  for (guint i = 0; i < heap->n_bands; i++)
    {
      g_assert_cmpint (ts_heap_find_band (heap, ts_text (heap->bands[i].name)), ==, i);
      g_string_append (actual, heap->bands[i].name);
      for (guint census = 0; census < heap->n_censuses; census++)
        g_string_append_printf (actual, " %" G_GINT64_FORMAT,
                                ts_heap_band_bytes_at (&heap->bands[i], census));
      g_string_append_c (actual, ';');
    }
  g_assert_cmpstr (actual->str, ==, expected);
}

static TsTestLog *
old_log (void)
{
  TsTestLog *log = begin_log (TS_BREAKDOWN_TYPE, FALSE);

  add_census (log, 100, "a=10 b=100 a=5 none=0 negative=-8");
  add_census (log, 200, "b=60 c=1");
  add_census (log, 400, "a=40 c=3 Ünï=2");
  return log;
}

static void
test_no_end_events (void)
{
  g_autoptr (TsTestLog) log = old_log ();

  ts_test_log_close_block (log);
  assert_bands (log, "b 100 60 0;a 15 0 40;c 0 1 3;Ünï 0 0 2;");
}

static void
test_damage_without_end_events (void)
{
  g_autoptr (TsTestLog) log = begin_log (TS_BREAKDOWN_TYPE, FALSE);

  add_census (log, 100, "a=10 b=1");
  add_census (log, 200, "a=20 b=2");
  ts_test_log_put (log, "t", "rubbish");
  add_census (log, 300, "a=30 b=3");
  ts_test_log_end (log);
  assert_bands (log, "a 10 30;b 1 3;");
}

static void
test_cut_short (void)
{
  g_autoptr (TsTestLog) log = begin_log (TS_BREAKDOWN_TYPE, TRUE);
  g_autoptr (TsTestRun) run = NULL;
  g_autofree char *path = NULL;

  ts_test_log_event (log, BY_LABEL, 1, 0, TS_U64 (7), "stray");
  add_census (log, 100, "a=10");
  ts_test_log_event (log, END, 100, TS_U64 (0));
  add_census (log, 200, "a=20 b=5 c=1");
  ts_test_log_close_block (log);
  g_byte_array_set_size (log->bytes, log->bytes->len - 3);
  assert_bands (log, "a 10;");
  path = ts_test_log_save (log, "cut.eventlog");
  run = ts_test_cli ("heap", path);
  g_assert_cmpint (run->status, ==, 0);
  ts_assert_contains (run->err, "within a census");
}

static void
test_stacks (void)
{
  static const char *const centres[] = { "go", "parse", "render", "map", "CAF", "CAF", "go" };
  g_autoptr (TsTestLog) log = begin_log (TS_BREAKDOWN_COST_CENTRE, TRUE);

  for (int i = 0; i < (int) G_N_ELEMENTS (centres); i++)
    ts_test_log_event (log, COST_CENTRE, 0, i + 1, centres[i], i < 5 ? "A" : "B", "A.hs:1:1", 0);
  add_census (log, 100, "");
  ts_test_log_event_as (log, BY_STACK, 100, "v18144", 0, TS_U64 (9), 2, 1, 2);
  ts_test_log_event_as (log, BY_STACK, 100, "v18144", 0, TS_U64 (8), 2, 1, 3);
  ts_test_log_event_as (log, BY_STACK, 100, "v18144", 0, TS_U64 (7), 2, 7, 3);
  ts_test_log_event_as (log, BY_STACK, 100, "v181444", 0, TS_U64 (6), 3, 4, 1, 2);
  ts_test_log_event_as (log, BY_STACK, 100, "v181444", 0, TS_U64 (5), 3, 4, 1, 3);
  ts_test_log_event_as (log, BY_STACK, 100, "v1814", 0, TS_U64 (4), 1, 5);
  ts_test_log_event_as (log, BY_STACK, 100, "v1814", 0, TS_U64 (3), 1, 6);
  ts_test_log_event_as (log, BY_STACK, 100, "v1814", 0, TS_U64 (2), 200, 99);
  ts_test_log_event (log, BY_STACK, 100, 0, TS_U64 (1), 0);
  ts_test_log_event (log, END, 100, TS_U64 (0));
  ts_test_log_end (log);
  assert_bands (log, "go/parse 9;go/render (A) 8;go/render (B) 7;map/…/parse 6;map/…/render 5;"
                     "A.CAF 4;B.CAF 3;cost centre 99 2;MAIN 1;");
}

static void
test_info_tables (void)
{
  g_autoptr (TsTestLog) log = begin_log (TS_BREAKDOWN_INFO_TABLE, TRUE);

  add_census (log, 100, "0x0000A0=5 0xb0=4 0xc0=3 0xd0=2 0xe0=1");
  ts_test_log_event (log, END, 100, TS_U64 (0));
  ts_test_log_event (log, INFO_TABLE, 200, TS_U64 (0xa0), "Just_A.B_3_con_info", "2", "Maybe", "f",
                     "A.B", "A/B.hs:1:1");
  ts_test_log_event (log, INFO_TABLE, 200, TS_U64 (0xb0), "sat_s1_info", "15", "Int", "g", "A.B",
                     "A/B.hs:2:1");
  ts_test_log_event (log, INFO_TABLE, 200, TS_U64 (0xc0), "sat_s2_info", "15", "Int", "g", "A.B",
                     "A/B.hs:3:1");
  ts_test_log_event (log, INFO_TABLE, 200, TS_U64 (0xd0), "go_info", "9", "", "", "A.B", ":");
  ts_test_log_end (log);
  assert_bands (
      log,
      "Just in f 5;thunk Int in g (0xb0) 4;thunk Int in g (0xc0) 3;function go in A.B 2;0xe0 1;");
}

/* Both logs are heap-profile-info, with its keys rewritten. */
static void
test_other_keys (void)
{
  static const char *const cases[][2] = { { "hi-win.eventlog.xz", "000000000043ec18" },
                                          { "hi-by-id.eventlog.xz", "no source information" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsSnapshot) snapshot = ts_test_case_load (cases[i][0]);
      const TsHeap *heap = ts_heap (snapshot, NULL);

      g_assert_cmpstr (heap->bands[0].name, ==, cases[i][1]);
      g_assert_cmpint (ts_heap_find_band (heap, ts_text ("Sample in growSamples.go")), >, 0);
    }
}

static char *
save_closure_types (void)
{
  g_autoptr (TsTestLog) log = begin_log (TS_BREAKDOWN_CLOSURE_TYPE, FALSE);

  add_census (log, 100, "p-1.0:A.B.C=900000 p-1.0:A.B.:.=20 THUNK=10000 THUNK_1_0=4 STACK=5");
  add_census (log, 200, "p-1.0:A.B.C=900000 main:Main.T=7 THUNK=20000 STACK=50000");
  add_census (log, 300, "p-1.0:A.B.C=800000 main:Main.T=9 THUNK=30000 THUNK_1_0=6 STACK=5");
  return ts_test_log_save (log, "types.eventlog");
}

static void
test_choices (void)
{
  static const char *const cases[][2] = {
    { "--censuses --group-by module --to 150", "100,(no module),10009;100,A.B,900020;" },
    { "--censuses --group-by kind --from 250",
      "300,constructors,800009;300,runtime objects,5;300,thunks,30006;" },
    { "--censuses --only thunk --hide THUNK", "100,THUNK_1_0,4;300,THUNK_1_0,6;" },
    { "--censuses --only main --only _1 --from 250", "300,THUNK_1_0,6;300,main:Main.T,9;" },
    { "--changes --hide p-1 --limit 2", "THUNK,10000,30000,20000,;main:Main.T,0,9,9,;" },
    { "--changes --group-by kind --only A.B", "constructors,900020,800000,-100020,;" },
  };
  g_autofree char *path = save_closure_types ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *rows = ts_test_take_output (
          ts_test_shell ("\"$0\" heap \"$1\" --csv $2 | tail -n +2 | tr -d '\\r' | tr '\\n' ';'",
                         path, cases[i][0]));

      g_assert_cmpstr (rows, ==, cases[i][1]);
    }
}

static void
test_graph_options (void)
{
  static const char *const cases[][3] = {
    /* options, what the picture says, and what it does not */
    { "--bands 1", "A.B.C", "THUNK" },
    { "--bands 0", "THUNK_1_0", "other" },
    { "--rank growth", "THUNK", "A.B.C" },
    { "--bands 2 --rank change", "THUNK", "STACK" },
    { "--bands 2 --rank variation", "STACK", "THUNK" },
    { "--y-axis 8MB", "4 MB", "%" },
    { "--style shares", "50.0%", "kB" },
    { "--style lines --title Mine", "Mine", "kB" },
    { "--changes", "900 kB → 800 kB", "Time" },
  };
  g_autofree char *path = save_closure_types ();
  g_autofree char *pdf = ts_test_scratch_path ("out.pdf");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = ts_test_take_output (ts_test_shell (
          "\"$0\" heap \"$1\" -o \"$2\" $3 && pdftotext \"$2\" -", path, pdf, cases[i][0]));

      ts_assert_contains (text, cases[i][1]);
      g_assert_null (strstr (text, cases[i][2]));
    }
}

static void
test_ranges (void)
{
  g_autoptr (TsTestLog) log = old_log ();
  g_autoptr (TsSnapshot) snapshot = ts_test_log_load (log);
  const TsHeap *heap = ts_heap (snapshot, NULL);
  g_autoptr (TsHeapBands) all = ts_heap_bands_new (snapshot, NULL, NULL);
  g_autoptr (TsHeapBands) some =
      ts_heap_bands_new (snapshot, &(TsBandChoice){ .search = " üN " }, NULL);
  g_autoptr (TsHeapLayers) layers =
      ts_heap_layers_new (heap, (TsRange){ 400, 401 }, 2, TS_RANK_BY_SIZE);
  g_autoptr (TsTable) table = ts_heap_table_new (all, (TsRange){ 100, 400 }, TS_LIST_BANDS, NULL);
  g_autoptr (TsTable) found = NULL;
  const gint64 tops[] = { 15, 15, 115, 0, 1, 61, 40, 43, 45 };
  const double line[] = { 15, 0, 20, 40 };
  double points[G_N_ELEMENTS (line)];

  g_assert_cmpmem (layers->tops, sizeof (gint64) * 3 * layers->n_layers, tops, sizeof tops);
  g_assert_cmpstr (ts_heap_layers_name (layers, 1), ==, "c");
  g_assert_cmpstr (ts_heap_layers_name (layers, 2), ==, "other");
  g_assert_cmpuint (table->n_rows, ==, 3);
  g_assert_cmpint (ts_table_get (table, 0, TS_BAND_COLUMN_GROWTH).integer, ==, -40);
  g_assert_cmpint (ts_table_get (table, 1, TS_BAND_COLUMN_PEAK).integer, ==, 15);
  g_assert_cmpint (ts_table_get (table, 2, TS_BAND_COLUMN_PEAK_TIME).integer, ==, 200);
  found = ts_heap_table_new (some, TS_RANGE_ALL, TS_LIST_BANDS, NULL);
  g_assert_cmpuint (found->n_rows, ==, 1);
  ts_heap_band_sparkline (heap, &heap->bands[1], (TsCensusRange){ 0, 3 }, points,
                          G_N_ELEMENTS (points));
  for (gsize i = 0; i < G_N_ELEMENTS (line); i++)
    g_assert_cmpfloat_with_epsilon (points[i], line[i], 1e-9);
  g_assert_cmpuint (ts_heap_nearest_census (heap, 290), ==, 1);
  g_assert_cmpuint (ts_heap_nearest_census (heap, 310), ==, 2);
}

static void
test_figures (void)
{
  g_autoptr (TsTestLog) log = old_log ();
  g_autofree char *path = ts_test_log_save (log, "heap.eventlog");
  g_autofree char *out = ts_test_scratch_path ("out");
  const char *script =
      "for kind in svg PNG pdf; do \"$0\" heap \"$1\" -o \"$2.$kind\" || exit; done;"
      "rsvg-convert \"$2.svg\" | identify - \"$2.PNG\" && pdftotext \"$2.pdf\" -";
  g_autofree char *read = ts_test_take_output (ts_test_shell (script, path, out));

  ts_assert_contains (read, "out.PNG PNG");
  ts_assert_contains (read, "Live heap by type (-hy)");
  ts_assert_contains (read, "Ünï");
}

static void
assert_refused (TsTestRun *run, int status, const char *message)
{
  g_assert_cmpint (run->status, ==, status);
  ts_assert_contains (run->err, message);
  ts_test_run_free (run);
}

static void
test_command (void)
{
  g_autoptr (TsTestLog) log = old_log ();
  g_autoptr (TsTestLog) plain = ts_test_log_new ();
  g_autofree char *path = ts_test_log_save (log, "heap.eventlog");
  g_autofree char *csv =
      ts_test_cli_output ("heap", path, "--csv", "--sort", "Growth", "--limit", "1");
  g_autofree char *hp = ts_test_scratch_path ("out.hp");
  g_autofree char *plain_path = NULL;

  ts_assert_contains (csv, "name,peak_bytes,peak_time_ns,growth_bytes,location,label");
  ts_assert_contains (csv, "a,40,400,25,,");
  g_assert_null (strstr (csv, "b,100"));
  ts_test_log_block (plain, 0, 0);
  ts_test_log_run (plain, 1, 10, 20, TS_STOP_FINISHED);
  ts_test_log_end (plain);
  plain_path = ts_test_log_save (plain, "plain.eventlog");
  assert_refused (ts_test_cli ("heap", plain_path, "-o", hp), 1, "+RTS -l -hT");
  assert_refused (ts_test_cli ("heap", path, "--from", "210", "--to", "220"), 1,
                  "nearest is at 200");
  assert_refused (ts_test_cli ("heap", path, "--json", "-o", hp), 2, "not for a .hp file");
  assert_refused (ts_test_cli ("heap", path, "--bands", "3"), 2, "add -o");
  assert_refused (ts_test_cli ("heap", path, "--group-by", "x"), 2, "module, type, kind");
  assert_refused (ts_test_cli ("heap", path, "--group-by", "kind"), 1, "-hT or -hi");
  g_assert_false (g_file_test (hp, G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  static const char *const listed[] = {
    "biographical-samples", "sleep.h", "sleep.hC", "sleep.hd", "sleep.hm", "sleep.hy", "stop.hT"
  };

  ts_test_init (&argc, &argv);
  ts_test_add_for_corpus ("/heap/hp", ".hp", test_hp);
  for (gsize i = 0; i < G_N_ELEMENTS (listed); i++)
    {
      g_autofree char *name = g_strconcat ("/heap/listing/", listed[i], NULL);

      g_test_add_data_func (name, listed[i], test_listing);
    }
  g_test_add_func ("/heap/no-end-events", test_no_end_events);
  g_test_add_func ("/heap/damage-without-end-events", test_damage_without_end_events);
  g_test_add_func ("/heap/cut-short", test_cut_short);
  g_test_add_func ("/heap/stacks", test_stacks);
  g_test_add_func ("/heap/info-tables", test_info_tables);
  g_test_add_func ("/heap/other-keys", test_other_keys);
  g_test_add_func ("/heap/choices", test_choices);
  g_test_add_func ("/heap/graph-options", test_graph_options);
  g_test_add_func ("/heap/ranges", test_ranges);
  g_test_add_func ("/heap/command", test_command);
  g_test_add_func ("/heap/figures", test_figures);
  g_test_add_func ("/heap/peaks", test_peaks);
  return g_test_run ();
}
