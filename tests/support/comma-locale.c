#include "support/comma-locale.h"

#include "support/files.h"
#include "support/run.h"

char *
ts_test_make_comma_locale (void)
{
  char *folder = ts_test_scratch_path ("locales");
  const char *script = "mkdir \"$1\" && localedef -i de_DE -f ISO-8859-1 \"$1/$2\" && "
                       "LOCPATH=$1 env LC_ALL=\"$2\" locale decimal_point";
  g_autofree char *point =
      ts_test_take_output (ts_test_shell (script, folder, TS_TEST_COMMA_LOCALE));

  g_assert_cmpstr (point, ==, ",\n");
  return folder;
}
