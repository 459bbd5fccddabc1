#include "format/sniff.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <threadscope/error.h>

static const struct
{
  const char *sign;
  TsFileKind kind;
} profiles[] = {
  { "JOB \"", TS_FILE_HP },
  { TS_PROF_TITLE, TS_FILE_PROF },
  { "Retainer Profiling:", TS_FILE_PROF },
  { "\"program\":", TS_FILE_PROF },
  { "\"total_ticks\":", TS_FILE_PROF },
  { "\"ticks\":", TS_FILE_PROF },
  { "\"cost_centres\":", TS_FILE_PROF },
};

static const struct
{
  const char *sign;
  gboolean at_start;
  const char *message;
} lookalikes[] = {
  { "version https://git-lfs", FALSE,
    N_ ("This is a Git LFS pointer, not the eventlog itself. Fetch the log with “git lfs pull”") },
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

/* Text has no NUL, which tells it from an archive that holds a profile. */
static TsFileKind
kind_of (const void *bytes, gsize size)
{
  for (gsize i = 0; i < G_N_ELEMENTS (profiles) && size > 0; i++)
    {
      const char *found = memmem (bytes, size, profiles[i].sign, strlen (profiles[i].sign));

      if (found != NULL && memchr (bytes, 0, found - (const char *) bytes) == NULL)
        return profiles[i].kind;
    }
  return TS_FILE_EVENTLOG;
}

TsFileKind
ts_sniff_kind (TsSource *source)
{
  TsText start = ts_source_peek (source, 4);

  if (ts_text_has_prefix (start, ts_text ("hdrb")))
    return TS_FILE_EVENTLOG;
  start = ts_source_peek (source, TS_SNIFF_SIZE);
  return kind_of (start.bytes, MIN (start.length, TS_SNIFF_SIZE));
}

const char *
ts_file_kind_explain (TsFileKind kind)
{
  return kind == TS_FILE_HP
             ? _ ("This is a heap profile (.hp), not an eventlog. It opens in the window, and with "
                  "“heap”, “report” and “compare”. For more, add -l, as in “+RTS -hT -l”")
             : _ ("This is a time profile (.prof), not an eventlog. It opens in the window, and "
                  "with "
                  "“profile”, “speedscope”, “report” and “compare”. For more, add -l, as in “+RTS "
                  "-p -l”");
}

static const char *
describe (const guint8 *bytes, gsize size)
{
  if (size == 0)
    return _ ("The file is empty. A program writes its eventlog’s header as soon as it starts with "
              "“+RTS -l”");
  if (kind_of (bytes, size) != TS_FILE_EVENTLOG)
    return ts_file_kind_explain (kind_of (bytes, size));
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
