/* Which of a program's arguments GHC's runtime takes for itself. */
#pragma once

#include "base/text.h"

typedef enum
{
  TS_ARGUMENT_OWN,    /* the program's */
  TS_ARGUMENT_FLAG,   /* the runtime's */
  TS_ARGUMENT_SWITCH, /* "+RTS", or the "-RTS" that ends it */
  TS_ARGUMENT_END     /* "--RTS" or "--": all that follows is the program's */
} TsArgumentRole;

/* Call it on each argument in turn. @is_in_flags is FALSE at first. */
TsArgumentRole ts_rts_classify_argument (TsText argument, gboolean *is_in_flags);

/* Whether one of the runtime's flags in @command begins with @prefix. */
gboolean ts_rts_has_flag (const char *const *command, const char *prefix);

/* A copy of @command with @flags after the runtime's other flags, so that they override those. */
GStrv ts_rts_add_flags (const char *const *command, const char *const *flags);
