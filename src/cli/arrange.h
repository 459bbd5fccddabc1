/* --sort and --limit, for the commands that print one table. */
#pragma once

#include "cli/command.h"

typedef struct
{
  char *sort_by; /* as typed, or NULL, as is the next */
  char *limit_text;
  guint64 limit;
} TsArrangement;

/* The two GOptionEntry of @arrangement. */
/* clang-format off */
#define TS_ARRANGEMENT_OPTIONS(arrangement, sort_help) \
  { "sort", 0, 0, G_OPTION_ARG_FILENAME, &(arrangement).sort_by, sort_help, N_ ("COLUMN") }, \
  { "limit", 0, 0, G_OPTION_ARG_FILENAME, &(arrangement).limit_text, \
    N_ ("List only the first N rows"), "N" }
/* clang-format on */

/* Reads the limit, so that a wrong one is refused before the log is loaded. */
gboolean ts_arrangement_check (TsArrangement *arrangement, GError **error);

/* Prints @table, by the column @default_key unless the user named another. With neither, the
 * rows keep their order. */
gboolean ts_arrangement_print (const TsArrangement *arrangement, const TsInvocation *invocation,
                               const TsTable *table, const char *default_key, GError **error);
