#include "format/sniff.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <threadscope/error.h>

static const struct
{
  const char *sign;
  gboolean at_start;
  const char *message;
} lookalikes[] = {
  { "version https://git-lfs", FALSE,
    N_ ("This is a Git LFS pointer, not the eventlog itself. Fetch the log with “git lfs pull”") },
  { "JOB \"", TRUE,
    N_ ("This is a heap profile (.hp), not an eventlog. Add -l, as in “+RTS -hT -l”, to put the "
        "profile in an eventlog") },
  { "Time and Allocation Profiling Report", FALSE,
    N_ ("This is a time profile (.prof), not an eventlog. Add -l, as in “+RTS -p -l”, to put the "
        "profile in an eventlog") },
  { "Retainer Profiling:", FALSE,
    N_ ("This is a retainer profile (.prof), not an eventlog. Add -l, as in “+RTS -hr -l”, to put "
        "the profile in an eventlog") },
  { "\"program\":", FALSE,
    N_ ("This is a time profile in JSON (.prof), not an eventlog. Add -l, as in “+RTS -p -l”, to "
        "put the profile in an eventlog") },
  { "bytes allocated in the heap", FALSE,
    N_ ("This is the output of “+RTS -s”, not an eventlog. Run the program with “+RTS -l”") },
  { "Event Types:", TRUE,
    N_ ("This is an eventlog printed as text. Open the binary .eventlog file that it came from") },
  { "PERFILE2", TRUE, N_ ("This is a perf.data file, not an eventlog") },
  { "\177ELF", TRUE,
    N_ ("This is a program, not an eventlog. Run it with “+RTS -l” and open the .eventlog file "
        "that it writes") },
  { "PK\003\004", TRUE, N_ ("This is a zip archive. Unpack it and open the eventlog inside") },
  { "ustar", FALSE, N_ ("This is a tar archive. Unpack it and open the eventlog inside") },
};

static const char *
describe (const guint8 *bytes, gsize size)
{
  if (size == 0)
    return _ ("The file is empty. A program writes its eventlog’s header as soon as it starts with "
              "“+RTS -l”");
  for (gsize i = 0; i < G_N_ELEMENTS (lookalikes); i++)
    {
      const guint8 *found = memmem (bytes, size, lookalikes[i].sign, strlen (lookalikes[i].sign));

      if (found != NULL && (found == bytes || !lookalikes[i].at_start))
        return _ (lookalikes[i].message);
    }
  return _ ("This is not an eventlog: it does not begin with the header that GHC’s runtime writes");
}

void
ts_sniff_explain (const guint8 *bytes, gsize size, GError **error)
{
  g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_A_LOG, describe (bytes, size));
}
