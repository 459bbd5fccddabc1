#include "analysis/path/path-tables.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/spans.h"
#include "analysis/table/spec.h"
#include "threadscope/error.h"

#define MOST_CAPS 64

static const TsColumnSpec thread_columns[] = {
  { "id", N_ ("Thread"), TS_UNIT_ID, N_ ("A thread on the path") },
  { "label", N_ ("Label"), TS_UNIT_TEXT, N_ ("Its label, or “main”") },
  { "time_ns", N_ ("On the path"), TS_UNIT_DURATION, N_ ("How long the path stays with it") },
  { "running_ns", N_ ("Running"), TS_UNIT_DURATION, N_ ("The part of that in which it ran") },
};

static const TsColumnSpec part_columns[] = {
  { "id", N_ ("Id"), TS_UNIT_TEXT,
    N_ ("running, runnable, gc, mvar, stm, blackhole, sleep, io, foreign or other") },
  { "title", N_ ("Cause"), TS_UNIT_TEXT, N_ ("Its name for people") },
  { "time_ns", N_ ("Time"), TS_UNIT_DURATION, N_ ("Its time on the path") },
  { "share", N_ ("Share"), TS_UNIT_SHARE, N_ ("Its share of the path") },
};

static const TsColumnSpec prediction_columns[] = {
  [TS_PREDICTION_CAPS] = { "capabilities", N_ ("Capabilities"), TS_UNIT_COUNT,
                           N_ ("A value for -N") },
  [TS_PREDICTION_BEST] = { "best_ns", N_ ("At best"), TS_UNIT_DURATION,
                           N_ ("The time to expect with the best schedule") },
  [TS_PREDICTION_WORST] = { "worst_ns", N_ ("At worst"), TS_UNIT_DURATION,
                            N_ ("The time to expect with the worst") },
};

static const TsColumnSpec total_columns[] = {
  { "elapsed_ns", N_ ("Elapsed"), TS_UNIT_DURATION, N_ ("The length of the path") },
  { "work_ns", N_ ("Work"), TS_UNIT_DURATION, N_ ("The running time of all threads") },
  { "chain_ns", N_ ("Longest chain"), TS_UNIT_DURATION,
    N_ ("The most work that had to be done in order") },
  { "parallelism", N_ ("Parallelism"), TS_UNIT_REAL, N_ ("Work over the longest chain") },
};

/* A path can pass through millions of threads, of which few are ever shown. */
typedef struct
{
  GArray *rows; /* TsPathThread */
  TsSnapshot *snapshot;
} Listed;

static TsCell
thread_cell (gconstpointer owner, gsize row, guint column)
{
  const Listed *listed = owner;
  const TsPathThread *thread = &g_array_index (listed->rows, TsPathThread, row);
  const TsThreads *threads;
  TsText label;

  if (thread_columns[column].unit != TS_UNIT_TEXT)
    return (TsCell[]){ { thread->id }, { 0 }, { thread->time }, { thread->running } }[column];
  threads = ts_threads_peek (listed->snapshot);
  label = ts_thread_label (ts_threads_find (threads, thread->id));
  if (label.length == 0)
    label = thread->id == threads->main_id ? ts_text ("main") : (TsText){ 0 };
  return ts_cell_text (label);
}

static void
listed_free (gpointer data)
{
  Listed *listed = data;

  g_array_unref (listed->rows);
  ts_snapshot_unref (listed->snapshot);
  g_free (listed);
}

static TsTable *
tabulate_threads (const TsPath *path, const TsSnapshot *snapshot)
{
  TsTable *table = ts_table_new (thread_columns, G_N_ELEMENTS (thread_columns));
  Listed listed = { g_array_ref (path->threads), ts_snapshot_ref (snapshot) };

  ts_table_compute_rows (table, path->threads->len, thread_cell, g_memdup2 (&listed, sizeof listed),
                         listed_free);
  return table;
}

static TsTable *
tabulate_parts (const TsPath *path, const TsSnapshot *snapshot)
{
  TsTable *table = ts_table_new (part_columns, G_N_ELEMENTS (part_columns));

  for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
    if (path->spent[spent] > 0)
      ts_table_add_row (table,
                        (TsCell[]){ ts_cell_text (ts_text (ts_spent_key (spent))),
                                    ts_cell_text (ts_text (ts_spent_title (spent))),
                                    { path->spent[spent] },
                                    ts_cell_real ((double) path->spent[spent]
                                                  / (double) ts_range_length (path->range)) });
  return table;
}

static TsTable *
tabulate_prediction (const TsPath *path, const TsSnapshot *snapshot)
{
  TsTable *table = ts_table_new (prediction_columns, G_N_ELEMENTS (prediction_columns));

  for (guint n_caps = 1; n_caps <= MOST_CAPS; n_caps *= 2)
    {
      TsPrediction times = ts_path_predict (path, n_caps);

      ts_table_add_row (table, (TsCell[]){ { n_caps }, { times.best }, { times.worst } });
    }
  return table;
}

static TsTable *
tabulate_totals (const TsPath *path, const TsSnapshot *snapshot)
{
  const TsDependencies *found = &path->dependencies;
  TsTable *table = ts_table_new (total_columns, G_N_ELEMENTS (total_columns));

  ts_table_add_row (table, (TsCell[]){ { ts_range_length (path->range) },
                                       { found->work },
                                       { found->chain },
                                       ts_cell_real (found->chain > 0 ? (double) found->work
                                                                            / (double) found->chain
                                                                      : NAN) });
  return table;
}

TsFigures *
ts_path_figures (const TsPath *path, const TsSnapshot *snapshot)
{
  g_autoptr (TsTable) totals = tabulate_totals (path, snapshot);
  TsFigures *figures = ts_figures_new ();

  ts_figures_begin_section (figures, N_ ("Critical path"));
  for (guint i = 0; i < G_N_ELEMENTS (total_columns); i++)
    if (total_columns[i].unit == TS_UNIT_REAL)
      ts_figures_add_real (figures, total_columns[i].key, total_columns[i].title,
                           ts_table_get (totals, 0, i).real);
    else
      ts_figures_add (figures, total_columns[i].key, total_columns[i].title, total_columns[i].unit,
                      ts_table_get (totals, 0, i).integer);
  ts_figures_begin_section (figures, N_ ("By thread"));
  ts_figures_add_table (figures, "threads", tabulate_threads (path, snapshot));
  ts_figures_begin_section (figures, N_ ("By cause"));
  ts_figures_add_table (figures, "parts", tabulate_parts (path, snapshot));
  ts_figures_begin_section (figures, N_ ("Time to expect"));
  ts_figures_add_table (figures, "prediction", tabulate_prediction (path, snapshot));
  return figures;
}

char *
ts_path_describe_limits (const TsPath *path, const TsSnapshot *snapshot)
{
  const char *always = _ ("The log shows only dependencies that made a thread block, and not how "
                          "threads compete for memory or locks on more cores.");
  const char *sparks = NULL;

  if (path->dependencies.has_spark_threads && !ts_snapshot_has (snapshot, TS_EVENT_SPARK_CREATE))
    sparks = _ ("Without +RTS -lf, the sparks of one spark thread count as one chain, so the "
                "program may scale better than this says.");
  else if (ts_snapshot_has (snapshot, TS_EVENT_SPARK_FIZZLE))
    sparks = _ ("A spark that fizzled counts as part of the thread that evaluated it.");
  return sparks != NULL ? g_strjoin (" ", sparks, always, NULL) : g_strdup (always);
}

static const TsSpan *
find_longest_span (const TsSpans *spans, const TsScope *scope, TsText name)
{
  const TsSpan *longest = NULL;

  for (guint i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      if (ts_range_length (span->range) > (longest != NULL ? ts_range_length (longest->range) : 0)
          && ts_span_is_in (span, scope) && ts_text_equal (ts_spans_name (spans, span), name))
        longest = span;
    }
  return longest;
}

TsPath *
ts_path_new_for_span (const TsScope *scope, const char *span_name, GCancellable *cancellable,
                      GError **error)
{
  g_autofree char *name = NULL;
  const TsSpans *spans;
  const TsSpan *span;

  if (span_name == NULL)
    return ts_path_new (scope, 0, cancellable);
  if ((spans = ts_spans_get_pairs (scope, cancellable)) == NULL)
    return NULL;
  name = g_strstrip (g_strdup (span_name));
  if ((span = find_longest_span (spans, scope, ts_text (name))) != NULL)
    return ts_path_new (&(TsScope){ scope->snapshot, span->range }, span->stop_thread, cancellable);
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("No span called “%s” starts in this part of the log"), name);
  return NULL;
}

static TsTable *
build (TsTable *(*tabulate) (const TsPath *, const TsSnapshot *), const TsScope *scope,
       const TsTableOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsPath) path = ts_path_new_for_span (scope, options->argument, cancellable, error);

  return path != NULL ? tabulate (path, scope->snapshot) : NULL;
}

TS_TABLE_BUILDER (build_threads)
{
  return build (tabulate_threads, scope, options, cancellable, error);
}

TS_TABLE_BUILDER (build_parts)
{
  return build (tabulate_parts, scope, options, cancellable, error);
}

TS_TABLE_BUILDER (build_prediction)
{
  return build (tabulate_prediction, scope, options, cancellable, error);
}

TS_TABLE_BUILDER (build_totals)
{
  return build (tabulate_totals, scope, options, cancellable, error);
}

static const TsParameter span_parameter = {
  "span", N_ ("NAME"), N_ ("Follow the longest span of this name instead of the whole range")
};

const TsTableSpec ts_critical_path_table = {
  .name = "critical-path",
  .summary = N_ ("The threads that determined the length of the run, and how it would scale"),
  TS_COLUMNS (thread_columns),
  .parameter = &span_parameter,
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "critical-path",
  .build = build_threads,
};

const TsTableSpec ts_critical_path_parts_table = {
  .name = "critical-path-parts",
  .summary = N_ ("What the time on the critical path was spent on"),
  TS_COLUMNS (part_columns),
  .parameter = &span_parameter,
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .build = build_parts,
};

const TsTableSpec ts_prediction_table = {
  .name = "prediction",
  .summary = N_ ("The time to expect on 1 to 64 capabilities"),
  TS_COLUMNS (prediction_columns),
  .parameter = &span_parameter,
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .build = build_prediction,
};

const TsTableSpec ts_parallelism_table = {
  .name = "parallelism",
  .summary = N_ ("The work, its longest chain, and their ratio"),
  TS_COLUMNS (total_columns),
  .parameter = &span_parameter,
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .build = build_totals,
};
