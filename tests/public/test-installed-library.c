/* What a C programmer gets from an install. */
#include "support/files.h"
#include "support/run.h"

/* Runs @script in the prefix of a fresh install, with $cc as the compiler. */
static char *
run_installed (const char *script)
{
  g_autofree char *prefix = ts_test_scratch_path ("prefix");
  g_autofree char *whole =
      g_strconcat ("set -e; unset DESTDIR\n"
                   "for part in cli dev; do \"$1\" --install \"$2\" --prefix \"$3\" --component "
                   "$part; done >&2\n"
                   "cd \"$3\"; lib=$PWD/$4; cc=\"$5 ${6:+-fsanitize=$6}\"\n"
                   "export PKG_CONFIG_PATH=$lib/pkgconfig LD_LIBRARY_PATH=$lib\n",
                   script, NULL);

  return ts_test_take_output (
      ts_test_shell (whole, TS_CMAKE, TS_BUILD_DIR, prefix, TS_LIB_DIR, TS_CC, TS_SANITIZE));
}

static void
test_exports (void)
{
  g_autofree char *exported =
      run_installed ("nm -D --defined-only -j $lib/libthreadscope.so.0 | sort");
  g_autofree char *declared =
      run_installed ("cat include/threadscope/*.h | grep -oP '\\bts_\\w+(?= \\()' | sort -u");

  ts_assert_contains (declared, "ts_log_open\n");
  ts_assert_same_lines (exported, declared);
}

static void
test_links (void)
{
  g_autofree char *dynamic = run_installed ("readelf -d $lib/libthreadscope.so");

  ts_assert_contains (dynamic, "[libthreadscope.so.0]");
  g_assert_null (strstr (dynamic, "libgtk"));
  g_assert_null (strstr (dynamic, "libsoup"));
}

static void
test_headers_stand_alone (void)
{
  g_autofree char *version = run_installed (
      "for header in include/threadscope/*.h; do echo \"#include <${header#*/}>\" |\n"
      "  $cc -std=c99 -Wall -Wextra -Werror -fsyntax-only $(pkg-config --cflags threadscope) -xc "
      "-\n"
      "done; pkg-config --modversion threadscope");

  g_assert_cmpstr (version, ==, TS_VERSION "\n");
}

/* The figures are those of `ghc-events show`. */
static void
test_example (void)
{
  g_autofree char *output = run_installed (
      "cd share/threadscope/examples\n"
      "$cc -Wall -Wextra -Werror pauses.c $(pkg-config --cflags --libs threadscope) -o pauses\n"
      "./pauses example.eventlog");

  ts_assert_same_lines (output, "70 collections, the longest 19.7 ms\n"
                                "0.002 s: read documents\n"
                                "0.208 s: build index\n"
                                "0.845 s: serve queries\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/installed-library/exports", test_exports);
  g_test_add_func ("/installed-library/links", test_links);
  g_test_add_func ("/installed-library/headers-stand-alone", test_headers_stand_alone);
  g_test_add_func ("/installed-library/example", test_example);
  return g_test_run ();
}
