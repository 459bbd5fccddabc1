/* Real GHC programs. */
#pragma once

#include <glib.h>

/* The path of tests/fixtures/Recorded.hs built with @flags, such as "-eventlog -threaded". It is
 * kept in the build tree. Without GHC this skips the running case and returns NULL; if CI is set,
 * it fails it. */
char *ts_test_haskell_program (const char *flags);

/* The same for tests/cases/programs/@name.hs. */
char *ts_test_haskell_case (const char *name, const char *flags);

/* The installed GHC, as 902 for 9.2. */
guint64 ts_test_ghc_release (void);
