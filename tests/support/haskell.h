/* Real GHC programs, all from tests/fixtures/Recorded.hs. */
#pragma once

#include <glib.h>

/* The path of the program built with @flags, such as "-eventlog -threaded". It is kept in the build
 * tree. Without GHC this skips the running case and returns NULL; if CI is set, it fails it. */
char *ts_test_haskell_program (const char *flags);
