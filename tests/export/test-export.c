/* Exported figures, as poppler, rsvg, Ghostscript and ImageMagick read them. */
#include "export/results.h"
#include "support/files.h"
#include "support/run.h"

#define SPANS "ghc-9.0/spans.eventlog"
#define GREEN "#23863b"

/* Turns a file into a PNG of one pixel to a unit. */
#define READ                                                                                       \
  "as_png () { case $1 in"                                                                         \
  " *.pdf) pdftoppm -r 72 -png -singlefile \"$1\" \"$1\";;"                                        \
  " *.svg) rsvg-convert \"$1\" -o \"$1.png\";;"                                                    \
  " *.eps) gs -q -dSAFER -dEPSCrop -sDEVICE=png16m -r72 -dTextAlphaBits=4 -o \"$1.png\" \"$1\";;"  \
  " *) mogrify -write \"$1.png\" \"$1\";; esac; };"

static const char *const formats[] = { "png", "jpg", "pdf", "svg", "eps" };

/* Cairo 1.16 leaks the tile of each pattern in an SVG, from a function that has no name. */
#define SPARE_CAIRO "case $2 in svg*-white | --black*) export LSAN_OPTIONS=detect_leaks=0;; esac;"

/* Runs @script in an empty folder, with the log as $1. NULL without the corpus. */
static TsTestRun *
run_on (const char *log, const char *script, const char *argument)
{
  g_autofree char *path = ts_test_corpus_path (log);
  g_autofree char *folder = ts_test_scratch_path ("figures");
  g_autofree char *whole = g_strconcat (
      "set -e; unset DISPLAY; mkdir -p \"$3\"; cd \"$3\";" READ SPARE_CAIRO, script, NULL);

  return ts_test_shell (whole, path, argument, folder);
}

static char *
output_on (const char *log, const char *script, const char *argument)
{
  TsTestRun *run = run_on (log, script, argument);

  if (run != NULL)
    g_assert_cmpstr (run->err, ==, "");
  return ts_test_take_output (run);
}

static double
number_on (const char *log, const char *script, const char *argument)
{
  g_autofree char *text = output_on (log, script, argument);
  char *end = NULL;
  double number = g_ascii_strtod (text, &end);

  g_assert_true (end > text);
  return number;
}

/* In spans, only main is alive from 420 to 520 ms, and it sleeps; until 180 ms it runs. */
static void
test_format (gconstpointer format)
{
  g_autofree char *seen = output_on (
      SPANS,
      "look () { \"$0\" export \"$1\" -o a.$2 --width 640 --height 150 --tracks hec-0 --from $3 "
      "--to $4;"
      " as_png a.$2; mogrify -strip -crop 400x1+200+115 +repage -fuzz 8% -fill black +opaque "
      "'" GREEN "'"
      " -fill white -opaque '" GREEN "' -format png -write b.png a.$2.png;"
      " identify -format '%[fx:round(mean)] ' b.png; as_png a.$2; identify -format '%wx%h;' "
      "a.$2.png; };"
      "look \"$1\" $2 10ms 170ms; look \"$1\" $2 430ms 510ms",
      format);

  if (seen != NULL)
    g_assert_cmpstr (seen, ==, "1 640x150;0 640x150;");
}

/* Blurred, because readers place dots and glyphs a little differently. */
static void
test_same_picture (gconstpointer options)
{
  g_assert_cmpfloat (number_on ("ghc-9.0/gc-heavy.eventlog",
                                "for f in png pdf svg eps; do \"$0\" export \"$1\" -o a.$f --width "
                                "600 --scale 2 $2; as_png a.$f;"
                                " mogrify -strip -resize '75x30!' a.$f.png; done;"
                                "for f in pdf svg eps; do compare -metric RMSE a.png.png a.$f.png "
                                "null: 2>&1 || true; echo; done"
                                " | sed 's/.*(//; s/)//' | sort -g | tail -1",
                                options),
                     <, 0.08);
}

static void
test_no_colour (gconstpointer format)
{
  static const char script[] =
      "\"$0\" export \"$1\" --width 500 --title '🚀' -o a.$2; set -- a.${2%% *}; as_png $1;"
      "mogrify -strip -colorspace HCL -channel G -separate $1.png;"
      "identify -format '%[fx:maxima]' $1.png";
  g_autofree char *grey = g_strconcat (format, " --grayscale", NULL);
  g_autofree char *stark = g_strconcat (format, " --black-and-white", NULL);

  g_assert_cmpfloat (number_on (SPANS, script, format), >, 0.3);
  g_assert_cmpfloat (number_on (SPANS, script, grey), <, 0.02);
  g_assert_cmpfloat (number_on (SPANS, script, stark), <, 0.02);
}

static void
test_awkward_text (gconstpointer format)
{
  g_autofree char *text = output_on (
      SPANS,
      "\"$0\" export \"$1\" -o a.$2 --from 515ms --width 2400 --labels --title $'(x\\\\) ]]> "
      "\\x01\\xff\\xef\\xbf\\xbf';"
      "case $2 in svg) xmllint --xpath 'string(/)' a.svg; rsvg-convert a.svg >/dev/null;;"
      " pdf) pdftotext a.pdf -;; eps) ps2pdf -dEPSCrop a.eps; pdftotext a.pdf -;; esac",
      format);

  ts_assert_contains (text, "<b>&amp;\"quotes\"");
  ts_assert_contains (text, "(x\\) ]]>");
  ts_assert_contains (text, "=1+1");
  ts_assert_contains (text, "naïve café");
  ts_assert_contains (text, "HEC 1");
  ts_assert_contains (text, "Running");
}

static void
test_paths_and_pixels (void)
{
  static const char script[] =
      "\"$0\" export \"$1\" -o a.pdf $2; pdfimages -list a.pdf | tail -n +3 | wc -l";

  g_assert_cmpfloat (number_on (SPANS, script, "--to 170ms"), ==, 0);
  g_assert_cmpfloat (number_on ("ghc-9.0/before.eventlog", script, ""), >, 0);
  g_assert_cmpfloat (
      number_on ("ghc-9.0/before.eventlog", "\"$0\" export \"$1\" --format pdf | wc -c", ""), <,
      300000);
}

static void
test_names_and_order (void)
{
  g_autofree char *text =
      output_on (SPANS,
                 "\"$0\" export \"$1\" -o A.JPEG --width 400 --height 200 --scale 3 --tracks heap;"
                 "identify -format '%m %wx%h\\n' A.JPEG;"
                 "\"$0\" export \"$1\" --format PDF --tracks 'Heap, HEC 1,' --tracks activity | "
                 "pdftotext -layout - -"
                 " | grep -oE '^ *(Memory|HEC [0-9]|Activity)' | tr -d ' ' | uniq | xargs;"
                 "\"$0\" export \"$1\" --format pdf --cap 1 | pdftotext - - | grep ^HEC",
                 "");

  if (text != NULL)
    g_assert_cmpstr (text, ==, "JPEG 1200x600\nMemory HEC1 Activity\nHEC 1\n");
}

/* The legend begins where the rows do. */
static void
test_legend_and_gutter (void)
{
  g_autofree char *text = output_on (
      SPANS,
      "keys () { \"$0\" export \"$1\" --format pdf --tracks hec-0 --from $2 --to $3 | pdftotext - -"
      " | { grep -cE 'Running|GC' || true; }; }; keys \"$1\" 430ms 510ms; keys \"$1\" 10ms 170ms"
      " | sed 's/[1-9].*/some/'",
      "");

  g_assert_cmpstr (text, ==, "0\nsome\n");
  g_assert_cmpfloat (
      number_on (
          SPANS,
          "\"$0\" export \"$1\" --format pdf --tracks hec-0 --width 400 | pdftotext -bbox - -"
          " | sed -n 's/.*xMin=\"\\([0-9.]*\\)\".*>Running<.*/\\1/p'",
          ""),
      <, 400.0 / 5);
  g_assert_cmpfloat (
      number_on ("ghc-9.0/time-profile.eventlog",
                 "\"$0\" export \"$1\" --format pdf | pdftotext - - | grep -c 'Sampled in code'",
                 ""),
      ==, 1);
}

/* The parts' shares sum to the whole, so none has been left out; and nothing is shortened. */
static void
test_headline_fits (void)
{
  g_autofree char *text = output_on (
      "ghc-9.0/before.eventlog",
      "for w in 320 400 450 560 640 1200; do \"$0\" export \"$1\" --format pdf --width $w"
      " --tracks activity | pdftotext - a.txt; awk '/…/ { n++ } END { printf \"%d \", n }' a.txt;"
      " grep -oE '[0-9.]+%' a.txt | awk '{ s += $1 } END { printf \"%.0f;\", s }'; done",
      "");

  g_assert_cmpstr (text, ==, "0 100;0 100;0 100;0 100;0 100;0 100;");
}

/* The workload has two threads called sorter-N. */
static void
test_colour_by (void)
{
  static const char script[] =
      "\"$0\" export \"$1\" --format pdf --tracks activity --colour-by $2 | pdftotext - -"
      " | grep -oE 'sorter-.|Running' | sort | xargs";
  static const char *const cases[][2] = {
    { "state", "Running\n" },
    { "thread", "sorter-0 sorter-1\n" },
    { "LABEL", "sorter-#\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *names = output_on ("ghc-9.0/after.eventlog", script, cases[i][0]);

      g_assert_cmpstr (names, ==, cases[i][1]);
    }
}

static char *
compare_with (const char *log, const char *other, const char *script)
{
  g_autofree char *path = ts_test_corpus_path (other);

  return output_on (log, script, path);
}

/* By +RTS -s, the runs took 0.380 and 0.200 s. */
static void
test_two_runs (void)
{
  g_autofree char *text = compare_with (
      "ghc-9.0/before.eventlog", "ghc-9.0/after.eventlog",
      "for f in png jpg svg eps pdf; do \"$0\" compare \"$1\" \"$2\" -o a.$f --width 900"
      " --height 600 | grep -q Elapsed; as_png a.$f; identify -format '%wx%h\\n' a.$f.png; done"
      " | uniq; pdftotext -layout a.pdf - | grep -oE 'times faster|(Before|After): .*|whole run of "
      ".*ms';"
      "pdftotext -bbox a.pdf - | sed -n 's/.*xMin=\"\\([0-9.]*\\)\".*>300<.*/\\1/p' | uniq -c"
      " | awk '{ print $1, \"at one place\" }'");

  g_assert_cmpstr (text, ==,
                   "900x600\ntimes faster\nBefore: before.eventlog\nwhole run of 380 ms\n"
                   "After: after.eventlog\nwhole run of 200 ms\n2 at one place\n");
}

/* Activity's axis goes up to 64 for both, though the first run has 2 capabilities. */
static void
test_two_runs_share_axes (void)
{
  g_autofree char *text = compare_with (
      "ghc-9.0/after.eventlog", "ghc-9.0/caps64.eventlog",
      "\"$0\" compare \"$1\" \"$2\" -o a.svg --tracks activity,hec-9 >/dev/null;"
      "grep -c '>64<' a.svg; grep -c '>HEC 9<' a.svg; grep -c 'The log ends here' a.svg");

  g_assert_cmpstr (text, ==, "2\n1\n1\n");
}

/* The height that a refusal names is enough, and one less is not. */
static void
test_least_height (void)
{
  g_autofree char *text = compare_with (
      "ghc-9.0/after.eventlog", "ghc-9.0/caps64.eventlog",
      "draw () { \"$0\" compare \"$1\" \"$2\" -o a.png --height $3 2>&1 >/dev/null || true; };"
      "least=$(draw \"$1\" \"$2\" 10 | sed 's/.* //'); draw \"$1\" \"$2\" $least;"
      "draw \"$1\" \"$2\" $((least - 1)) | grep -c \"at least $least\"");

  g_assert_cmpstr (text, ==, "1\n");
}

/* The header of the threads and the gutter of the heap have their own legends. */
static void
test_legend_repeats_nothing (void)
{
  g_autofree char *text = output_on ("ghc-9.0/mvar-contention.eventlog",
                                     "\"$0\" export \"$1\" -o a.svg --tracks thread-view,heap;"
                                     "grep -c '>Runnable<' a.svg; grep -c '>Heap size<' a.svg",
                                     "");

  g_assert_cmpstr (text, ==, "1\n1\n");
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *options;
    int status;
    const char *message;
  } cases[] = {
    { "-o a.gif", 2, ".png, .jpg, .pdf, .svg or .eps" },
    { "", 2, "--format" },
    { "--format gif", 2, "--format must be" },
    { "-o a.png --format pdf", 2, "disagree" },
    { "-o a.png --width 0", 2, "at least 320" },
    { "-o a.png --width 2147483647 --scale 8", 2, "the limit is 32" },
    { "-o a.png --width 20000 --height 20000", 2, "128 million" },
    { "-o a.png --height -1", 2, "negative" },
    { "-o a.png --scale 0", 2, "from 1 to 8" },
    { "-o a.png --grayscale --black-and-white", 2, "either" },
    { "-o a.png --colour-by mood", 2, "state, thread, label or span" },
    { "-o a.png --tracks hec-2", 2, "activity, hec-0, hec-1" },
    { "-o a.png --tracks ,", 2, "activity, hec-0, hec-1" },
    { "-o a.png --height 50", 1, "need a height of at least" },
    { "-o a.png --from 9s", 1, "nothing to draw" },
    { "-o no/a.png", 1, "No such file" },
    { "-o /dev/full --format png", 1, "No space left" },
    { "-o /dev/full --format pdf", 1, "No space left" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run =
          run_on (SPANS, "trap 'ls -A' EXIT; \"$0\" export \"$1\" $2", cases[i].options);

      ts_assert_contains (run->err, cases[i].message);
      g_assert_cmpint (run->status, ==, cases[i].status);
      g_assert_cmpstr (run->out, ==, "");
    }
}

/* A size limit fails a write half way, as a full disk does; or it kills the program. */
static void
test_no_partial_file (gconstpointer format)
{
  g_autoptr (TsTestRun) run =
      run_on (SPANS,
              "echo old > old.$2; ulimit -c 0 -f 12; ! \"$0\" export \"$1\" "
              "-o new.$2 || exit 9; trap '' XFSZ;"
              "for f in old new; do \"$0\" export \"$1\" -o $f.$2 || echo "
              "$?; done; cat old.$2; ls -A | wc -l",
              format);

  ts_assert_contains (run->err, "File too large");
  g_assert_cmpstr (run->out, ==, "1\n1\nold\n1\n");
}

static void
test_every_log (gconstpointer path)
{
  g_autoptr (TsTestRun) run = ts_test_shell (
      "\"$0\" export \"$1\" --format svg --width 400 | rsvg-convert | identify -format %w -", path);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpstr (run->out, ==, "400");
}

static void
test_formulas_stay_text (void)
{
  static const char *const texts[] = {
    "=1+1", "+1", "-1", "@A1", " =1", "\t=1", "a;=1", "a,\"b\""
  };
  g_autoptr (TsTable) table = ts_table_new (&(TsColumnSpec){ "text", "Text", TS_UNIT_TEXT }, 1);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text (texts[i])) });
  ts_write_table (table, TS_STYLE_CSV, output);
  g_assert_cmpstr (output->text->str, ==,
                   "text\n\"'=1+1\"\n\"'+1\"\n\"'-1\"\n\"'@A1\"\n\"' "
                   "=1\"\n\"'\t=1\"\n\"a;=1\"\n\"a,\"\"b\"\"\"\n");
}

static void
add_for_formats (const char *name, gsize first, GTestDataFunc test)
{
  for (gsize i = first; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strdup_printf ("/export/%s/%s", name, formats[i]);

      g_test_add_data_func (path, formats[i], test);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  add_for_formats ("format", 0, test_format);
  add_for_formats ("no-colour", 0, test_no_colour);
  add_for_formats ("awkward-text", 2, test_awkward_text);
  add_for_formats ("no-partial-file", 0, test_no_partial_file);
  g_test_add_data_func ("/export/same-picture/colour", "", test_same_picture);
  g_test_add_data_func ("/export/same-picture/dots", "--black-and-white", test_same_picture);
  g_test_add_func ("/export/paths-and-pixels", test_paths_and_pixels);
  g_test_add_func ("/export/names-and-order", test_names_and_order);
  g_test_add_func ("/export/legend-and-gutter", test_legend_and_gutter);
  g_test_add_func ("/export/headline-fits", test_headline_fits);
  g_test_add_func ("/export/colour-by", test_colour_by);
  g_test_add_func ("/export/two-runs", test_two_runs);
  g_test_add_func ("/export/two-runs-share-axes", test_two_runs_share_axes);
  g_test_add_func ("/export/least-height", test_least_height);
  g_test_add_func ("/export/legend-repeats-nothing", test_legend_repeats_nothing);
  g_test_add_func ("/export/refusals", test_refusals);
  g_test_add_func ("/export/formulas-stay-text", test_formulas_stay_text);
  ts_test_add_for_corpus ("/export/every-log", ".eventlog", test_every_log);
  return g_test_run ();
}
