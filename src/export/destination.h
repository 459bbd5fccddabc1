/* Opens a file that a user named for an output, for every front. It never replaces a source, it
 * replaces a recording only if forced, and it is no more readable than its sources.
 *
 * A recording is a perf.data, or an eventlog without the mark of a copy, compressed or not. The
 * mark goes only on a cut or a merge of files, since what came from a pipe or a live log may exist
 * nowhere else. */
#pragma once

#include "base/output.h"

typedef enum
{
  TS_REPLACE_NO_RECORDING,
  TS_REPLACE_ONLY_COPY, /* for a name that may have been meant as an input */
  TS_REPLACE_ANY_FILE,
} TsReplacePolicy;

typedef struct
{
  const char *const *sources; /* the paths that it is made from, ending with NULL; "-" may be one */
  gboolean is_live;           /* a source is still being written */
  gboolean includes_private;  /* see format/privacy.h */
  TsReplacePolicy policy;
} TsDestination;

/* @path may be "-". The error is TS_ERROR_BAD_VALUE for a source, and G_IO_ERROR_EXISTS for a file
 * that the policy protects. Closing the output checks the policy again. */
TsOutput *ts_destination_open (const TsDestination *destination, const char *path, GError **error);
