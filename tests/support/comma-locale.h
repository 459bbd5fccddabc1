/* A locale with a decimal comma, and a character set that is not UTF-8. */
#pragma once

#define TS_TEST_COMMA_LOCALE "de_DE.ISO-8859-1"

/* Compiles it in the scratch folder, and returns the value for LOCPATH. */
char *ts_test_make_comma_locale (void);
