/* The runtime's flags that tuning turns, and the values that it tries. */
#pragma once

#include "analysis/run/runtime-settings.h"
#include "trials/measure.h"

#define TS_MAX_KNOB_VALUES 5

typedef struct
{
  const char *prefix; /* of its flags */
  const char *values[TS_N_GOALS][TS_MAX_KNOB_VALUES];
  guint since;      /* TS_GHC_VERSION () */
  guint least_caps; /* from 1, it needs the threaded runtime */
} TsKnob;

/* The likeliest to help come first. It ends with a NULL prefix. */
extern const TsKnob ts_knobs[];

/* NULL if @flag belongs to none. */
const TsKnob *ts_knob_of (const char *flag);

/* Whether the runtime has it, and @command does not set it itself. */
gboolean ts_knob_is_free (const TsKnob *knob, const TsRuntimeSettings *settings, guint n_caps,
                          const char *const *command);

/* @flags, which are between spaces, with @flag in place of any of @knob's, in the order of the
 * knobs.
 * @flag may be NULL. */
char *ts_flags_turn (const char *flags, const TsKnob *knob, const char *flag);
