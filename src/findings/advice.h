/* The only place that advises a runtime flag. It knows the run's settings and what it has advised
 * already, so it never advises what is in use, what this GHC lacks, or two flags that conflict. */
#pragma once

#include "analysis/run/runtime-settings.h"
#include "findings/finding.h"

typedef enum
{
  TS_FLAG_LARGER_NURSERY, /* this and the next two take bytes */
  TS_FLAG_SMALLER_NURSERY,
  TS_FLAG_OLD_SIZE,
  TS_FLAG_USUAL_OLD_FACTOR,
  TS_FLAG_NONMOVING,
  TS_FLAG_SEQUENTIAL_GC,
  TS_FLAG_RARER_IDLE_GC,
  TS_FLAG_SHORTER_SLICE,
  TS_FLAG_ALL_CORES,
  TS_FLAG_FEWER_CAPS, /* it takes a number of cores that was measured */
  TS_N_FLAGS
} TsFlag;

typedef enum
{
  TS_SHOULD_HELP, /* the log shows that the flag removes the cause */
  TS_MAY_HELP,
} TsSureness;

typedef struct
{
  const TsRuntimeSettings *settings;
  guint n_caps;
  guint advised; /* a bit for each TsFlag */
} TsAdvisor;

/* Adds the flag to the advice of @finding, with the @reason, what it costs and how sure it is.
 * Returns FALSE, and adds nothing, if it is not to be advised. */
gboolean ts_advise_flag (TsAdvisor *advisor, TsFinding *finding, TsFlag flag, guint64 value,
                         TsSureness sureness, const char *reason);

/* Adds advice that names no runtime flag. The first @action of a finding stands for all of it. */
G_GNUC_PRINTF (3, 4)
void ts_advise (TsFinding *finding, const char *action, const char *format, ...);
