/* What the subcommands of threadscope-cli share: options, loading, output and exit statuses. A
 * command that only prints tables is made from their list (tables.h). Any other is a TsCommand,
 * and a row in main.c. */
#pragma once

#include "analysis/table/spec.h"
#include "api/open.h"
#include "export/results.h"

enum
{
  TS_EXIT_DONE,
  TS_EXIT_FAILED,
  TS_EXIT_USAGE,
  TS_EXIT_CHECK_FAILED
};

typedef enum
{
  TS_TAKES_RANGE = 1 << 0,    /* --from, --to, --start, --end */
  TS_TAKES_STYLE = 1 << 1,    /* --json, --csv */
  TS_TAKES_OUTPUT = 1 << 2,   /* -o, --force */
  TS_TAKES_LOG_NAME = 1 << 3, /* -o alone, since a recording replaces nothing */
  TS_TAKES_FILTER = 1 << 4,   /* --cap, --thread */
  TS_TAKES_PREFIXES = 1 << 5, /* --span-start, --span-stop */
  TS_TAKES_PERF = 1 << 6,     /* --perf, --perf-offset */
  TS_OPENS_PERF = 1 << 7,     /* FILE may be a perf.data */
  TS_ONLY_PROFILES = 1 << 8,  /* it needs nothing of a perf.data but its samples */
  TS_WRITES_PICTURES = 1 << 10,
  TS_TAKES_ORDER = 1 << 11,        /* --sort, --limit */
  TS_TAKES_CHECKS = 1 << 12,       /* --allow-incomplete */
  TS_TAKES_OUTPUT_FIRST = 1 << 14, /* the first argument is the output; --force */
  TS_TAKES_PRIVATE = 1 << 15,      /* --include-private */
  TS_OPENS_PROFILES = 1 << 9,      /* FILE may be a .hp or .prof file */
  TS_PRINTS_TABLE = TS_TAKES_RANGE | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_ORDER,
} TsCommandFlags;

/* A command as the user invoked it, with its options parsed. */
typedef struct
{
  TsCommandFlags flags;
  GStrv arguments;
  guint n_arguments;
  gboolean names_program; /* there is a "--" before them */
  TsResultStyle style;
  TsTableOptions table;
  const char *output_path; /* or NULL */
  gboolean is_forced;
  gboolean includes_private;
  TsScopeChoice choice;
  guint *runs; /* from --run: one for all files, or one for each */
  guint n_runs;
  char *baseline_path; /* one more input, which the command sets; or NULL */
  char *perf_path;
  const gint64 *perf_offset; /* or NULL */
  gboolean allows_incomplete;
  gboolean shows_time_of_day;
  /* Set by ts_invocation_open (), and freed when the command ends. */
  TsScope *scope;
  TsOutput *output;

  gboolean check_failed;   /* a command sets it to exit with 3 */
  gboolean lacks_evidence; /* see cli/checks.h */
} TsInvocation;

typedef struct
{
  const char *name;
  const char *usage;   /* its arguments: "FILE EXPR"; NULL for exactly one FILE */
  const char *summary; /* untranslated; NULL takes that of the table with its name */
  guint min_arguments;
  guint max_arguments;
  TsCommandFlags flags;
  const GOptionEntry *options;      /* its own, or NULL */
  const GOptionEntry *more_options; /* those that it shares with another command, or NULL */
  const char *target;               /* a format that --to must name, besides any time; or NULL */
  /* An error in G_OPTION_ERROR is wrong usage. */
  gboolean (*run) (TsInvocation *invocation, GError **error);
} TsCommand;

/* The line that describes @command in the help, translated. */
const char *ts_command_get_summary (const TsCommand *command);

/* @arguments begins with the command's name. Returns the exit status. A process runs one command.
 */
int ts_command_main (TsCommand command, GStrv arguments);

/* Loads a log or a perf.data, warns of its problems, and applies the range options. */
TsScope *ts_invocation_load (const TsInvocation *invocation, const char *path, GError **error);

/* Opens -o, or else standard output. See export/destination.h for what it refuses. */
TsOutput *ts_invocation_open_output (const TsInvocation *invocation, GError **error);

/* Opens the output, so that a bad name fails at once, and then loads the first argument. The
 * command closes the output. */
gboolean ts_invocation_open (TsInvocation *invocation, GError **error);

static inline gboolean
ts_invocation_has_table_options (const TsInvocation *invocation)
{
  return invocation->style != TS_STYLE_TEXT || invocation->table.sort != NULL
         || invocation->table.limit > 0;
}

/* Builds the table as the options ask, and prints its warning, if it has one. */
TsTable *ts_invocation_build_table (const TsInvocation *invocation, const TsTableSpec *spec,
                                    GError **error);

/* Applies --sort and --limit to a table that the command has built itself. */
TsTable *ts_invocation_arrange (const TsInvocation *invocation, const TsTable *table,
                                GError **error);

/* Writes @table, and closes the output. */
gboolean ts_invocation_print_table (const TsInvocation *invocation, const TsTable *table,
                                    GError **error);

/* Sets @error to one of wrong usage, and returns FALSE. */
G_GNUC_PRINTF (2, 3) gboolean ts_usage_error (GError **error, const char *format, ...);

/* Makes a TS_ERROR_BAD_VALUE in @error one of wrong usage, and returns FALSE. */
gboolean ts_blame_usage (GError **error);

/* Writes "threadscope-cli: ..." on standard error, in UTF-8 and without control characters. */
G_GNUC_PRINTF (1, 2) void ts_complain (const char *format, ...);
