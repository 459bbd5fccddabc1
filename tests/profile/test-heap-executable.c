/* Names from the executable, against a -hT profile of the same program. The executable is made
 * again from the real one's list of symbols. */
#include "perf/reader.h"
#include "support/files.h"
#include "support/run.h"

#define LARGEST " --csv --limit 4 | cut -d, -f1,2"

/* The largest bands, with the executable beside the log and moved by @shift bytes. */
static char *
list_bands (const char *shift)
{
  g_autofree char *log = ts_test_case_path ("watchers-hi.eventlog.xz");
  g_autofree char *symbols = ts_test_case_path ("watchers.nm");
  g_autofree char *program = ts_test_scratch_path ("watchers");
  const char *script = "awk '{ printf \".org 0x%s - 0x700000\\n.type %s, @object\\n.size %s, "
                       "0x%s\\n%s: .byte 0\\n\","
                       "       $1, $4, $4, $2, $4 }' \"$2\" | as -o \"$3.o\" &&"
                       "ld -e 0 -Ttext=\"$(printf %x $((0x700000 + $4)))\" -o \"$3\" \"$3.o\" &&"
                       "cp \"$1\" \"$3.xz\" && \"$0\" heap \"$3.xz\"" LARGEST;

  return ts_test_take_output (ts_test_shell (script, log, symbols, program, shift));
}

static void
test_names (void)
{
  g_autofree char *log = ts_test_case_path ("watchers-hT.eventlog.xz");
  g_autofree char *expected =
      ts_test_take_output (ts_test_shell (("\"$0\" heap \"$1\"" LARGEST), log));
  g_autofree char *actual = list_bands ("0");

  g_assert_true (ts_perf_check_support (NULL));
  g_assert_cmpstr (actual, ==, expected);
  ts_assert_contains (actual, "\nSTACK,");
  ts_assert_contains (actual, "\nTREC_CHUNK,");
  ts_assert_contains (actual, "\nARR_WORDS,");
}

/* Most of the runtime's tables are 48 bytes apart, so such a shift lines them up again. */
static void
test_rebuilt (void)
{
  static const char *const shifts[] = { "8", "48", "-48", "96", "-96", "4096" };

  for (gsize i = 0; i < G_N_ELEMENTS (shifts); i++)
    {
      g_autofree char *bands = list_bands (shifts[i]);

      ts_assert_contains (bands, "\n0x7bc550,");
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/heap-executable/names", test_names);
  g_test_add_func ("/heap-executable/rebuilt", test_rebuilt);
  return g_test_run ();
}
