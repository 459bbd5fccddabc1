/* --sort and --limit, for the commands that print one table. */
#pragma once

#include "cli/command.h"

typedef struct
{
  char *sort_by; /* as typed, or NULL, as is the next */
  char *limit_text;
  guint64 limit;
} TsArrangement;

/* Reads the limit, so that a wrong one is refused before the log is loaded. */
gboolean ts_arrangement_check (TsArrangement *arrangement, GError **error);

/* Prints @table, by the column @default_key unless the user named another. With neither, the
 * rows keep their order. */
gboolean ts_arrangement_print (const TsArrangement *arrangement, const TsInvocation *invocation,
                               const TsTable *table, const char *default_key, GError **error);
