/* The declaration of a table. It stands beside the code that builds the table, and is listed in
 * tables/list.c. The command line, the server, the libraries, comparisons, the report, plain panels
 * and docs/reference/tables.md are all made from it. Its text is untranslated. */
#pragma once

#include "analysis/scope/needs.h"
#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

/* The one piece of text that a table may be given. */
typedef struct
{
  const char *option;      /* on the command line, without its dashes; NULL if it has none */
  const char *placeholder; /* "REGEX" */
  const char *summary;
  gboolean is_required;
  gboolean (*check) (const char *argument, GError **error); /* optional; needs no log */
  /* Optional: another option of its command, whose value goes before its own, as in "request #7".
   */
  const char *follows;
} TsParameter;

/* What a user asks of a table. All zero is every row, in the table's own order. */
typedef struct
{
  const char *argument;
  const char *sort; /* a key, in any letter case, with or without its unit */
  gsize limit;
  gboolean omits_private; /* see format/privacy.h */
} TsTableOptions;

/* How a row becomes figures such as "spans.NAME.total_ns", for `compare` and budgets. */
typedef struct
{
  const char *key; /* "spans"; NULL if the table is not compared */
  const char *title;
  const char *name_keys[4]; /* the columns that name a row */
  const char *main_keys[6]; /* a short listing has only these, and the first ranks the rows */
  /* Optional: whether a row that one run lacks is zero there, and not merely unrecorded. */
  gboolean (*absent_is_zero) (const TsScope *before, const TsScope *after,
                              GCancellable *cancellable);
} TsComparisonSpec;

typedef struct
{
  const char *name;    /* "gc-percentiles" */
  const char *summary; /* one line, for the help and the manual */
  const TsColumnSpec *columns;
  guint n_columns;
  const char *order; /* the key that sorts its rows, or NULL for the order of build () */
  const TsParameter *parameter;

  TsNeed needs;
  gboolean ignores_filter;

  const char *command; /* "gc --percentiles". Without one, only `table NAME` prints it. */
  const char *tab; /* the title of a plain panel in the window, for logs that have what it needs */
  TsComparisonSpec comparison;
  const char *report_heading; /* NULL leaves it out of the report */
  const char *report_order;   /* if it differs from @order */
  const char *report_track;   /* the id of a track to draw above it, or NULL */

  /* For workers. It need not sort or limit its rows. If it is cancelled, it may return NULL without
   * an error. */
  TsTable *(*build) (const TsScope *scope, const TsTableOptions *options, GCancellable *cancellable,
                     GError **error);
  /* Optional: a new sentence that says why @table may not be what the user expects, or NULL. */
  char *(*warn) (const TsScope *scope, const char *argument, const TsTable *table);
} TsTableSpec;

#define TS_COLUMNS(array) .columns = (array), .n_columns = G_N_ELEMENTS (array)

/* The head of a function for TsTableSpec.build. */
#define TS_TABLE_BUILDER(name)                                                                     \
  static TsTable *name (const TsScope *scope, const TsTableOptions *options,                       \
                        GCancellable *cancellable, GError **error)

/* Fails with TS_ERROR_BAD_VALUE unless the table takes @argument, which may be NULL. */
gboolean ts_table_check_argument (const TsTableSpec *spec, const char *argument, GError **error);

/* For workers. @options may be NULL. The result does not depend on @scope staying alive. If the log
 * lacks what the table needs, the error says how to record that. */
TsTable *ts_table_build (const TsTableSpec *spec, const TsScope *scope,
                         const TsTableOptions *options, GCancellable *cancellable, GError **error);

/* A new sentence for the user about a @table that was built from @spec, or NULL. */
char *ts_table_warn (const TsTableSpec *spec, const TsScope *scope, const char *argument,
                     const TsTable *table);

/* The parameter of the tables that add up threads by label. */
extern const TsParameter ts_group_parameter;

/* Its argument, compiled. Without an @argument, @pattern is NULL. */
gboolean ts_group_parameter_compile (const char *argument, GRegex **pattern, GError **error);
