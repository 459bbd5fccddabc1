#include "analysis/spans/span-table.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/span-grouping.h"
#include "analysis/spans/span-hints.h"
#include "analysis/spans/span-messages.h"
#include "analysis/spans/span-nesting.h"
#include "analysis/spans/span-notes.h"
#include "analysis/table/distribution.h"
#include "analysis/table/spec.h"
#include "base/longest.h"

#define LONGEST_NOTES 4096

/* clang-format off */
#define SPLIT_COLUMNS \
  { "running_ns", N_ ("Running"), TS_UNIT_DURATION, N_ ("The thread was on a capability") }, \
  { "runnable_ns", N_ ("Runnable"), TS_UNIT_DURATION, N_ ("It waited for a capability") }, \
  { "blocked_ns", N_ ("Blocked"), TS_UNIT_DURATION, N_ ("It was blocked or asleep") }, \
  { "foreign_ns", N_ ("Foreign"), TS_UNIT_DURATION, N_ ("It was in a safe foreign call") }, \
  { "gc_ns", N_ ("GC"), TS_UNIT_DURATION, N_ ("A collection held it up") }, \
  { "asleep_ns", N_ ("Asleep"), TS_UNIT_DURATION, N_ ("Of the blocked time, sleeps and I/O") }, \
  { "unknown_ns", N_ ("Unknown"), TS_UNIT_DURATION, N_ ("The log lacks its events") }
/* clang-format on */

static const TsColumnSpec name_columns[] = {
  { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("The spans’ name, or that of their group") },
  { "count", N_ ("Count"), TS_UNIT_COUNT, N_ ("How many spans have that name") },
  { "unmatched", N_ ("Unmatched"), TS_UNIT_COUNT, N_ ("Messages with no partner") },
  { "total_ns", N_ ("Total"), TS_UNIT_DURATION, N_ ("Their time, counting recursion once") },
  { "self_ns", N_ ("Self"), TS_UNIT_DURATION, N_ ("Their time outside the spans within them") },
  { "mean_ns", N_ ("Mean"), TS_UNIT_DURATION, N_ ("Their mean length") },
  { "p50_ns", N_ ("Median"), TS_UNIT_DURATION, N_ ("Half were no longer than this") },
  { "p90_ns", N_ ("90%"), TS_UNIT_DURATION, N_ ("Nine in ten were no longer") },
  { "p99_ns", N_ ("99%"), TS_UNIT_DURATION, N_ ("99 in 100 were no longer") },
  { "max_ns", N_ ("Longest"), TS_UNIT_DURATION, N_ ("The length of the longest") },
  SPLIT_COLUMNS,
  { "max_start_ns", N_ ("Longest at"), TS_UNIT_TIME, N_ ("When the longest began") },
  { "bytes_allocated", N_ ("Allocated"), TS_UNIT_BYTES, N_ ("By phases of the compiler") },
};

static const TsColumnSpec instance_columns[] = {
  { "duration_ns", N_ ("Duration"), TS_UNIT_DURATION, N_ ("From START to STOP") },
  { "thread", N_ ("Thread"), TS_UNIT_TEXT, N_ ("The threads that started and stopped it") },
  SPLIT_COLUMNS,
  { "self_ns", N_ ("Self"), TS_UNIT_DURATION, N_ ("Its time outside the spans within it") },
  { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("When it began") },
  { "number", N_ ("Number"), TS_UNIT_TEXT, N_ ("The 7 of “START 7 request”") },
  { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("Its name") },
  { "parent", N_ ("Parent"), TS_UNIT_TEXT, N_ ("The name of the span that it is a part of") },
  { "bytes_allocated", N_ ("Allocated"), TS_UNIT_BYTES, N_ ("By a phase of the compiler") },
  { "tags", N_ ("Tags"), TS_UNIT_TEXT, N_ ("Its opentelemetry tags and ids, as KEY=VALUE") },
  { "events", N_ ("Events"), TS_UNIT_TEXT, N_ ("Its opentelemetry events, with their times") },
};

/* The column of blocked time includes sleeps and I/O, as it does for threads. */
static TsTime
time_in_column (const TsSpans *spans, const TsSpan *span, TsSpanTime which)
{
  return ts_span_time (spans, span, which)
         + (which == TS_SPAN_BLOCKED ? ts_span_time (spans, span, TS_SPAN_ASLEEP) : 0);
}

typedef struct
{
  GArray *durations; /* TsTime; NULL if the scope has none of the name */
  gint64 unmatched;
  TsTime total;
  TsTime times[TS_N_SPAN_TIMES];
  gint64 bytes;
  gboolean has_bytes;
  gboolean lacks_split;
  const TsSpan *longest;
} Sums;

/* Whether an outer span of the scope has this one's time already. Under one name, spans with other
 * numbers are separate pieces of work. @nesting is NULL if each name is a group. */
static gboolean
is_counted (TsSpanNesting *nesting, const TsSpans *spans, guint32 index, guint32 group,
            const TsScope *scope)
{
  const TsSpan *span = ts_spans_at (spans, index);
  guint32 outer = nesting != NULL ? ts_span_nesting_add (nesting, spans, index, group) : TS_NO_SPAN;

  return (outer != TS_NO_SPAN && ts_spans_at (spans, outer)->name != span->name)
         || (span->recursion != TS_NO_SPAN
             && ts_span_is_in (ts_spans_at (spans, span->recursion), scope));
}

static void
add_span (Sums *sums, const TsSpans *spans, const TsSpan *span, gboolean is_inner)
{
  TsTime duration = ts_range_length (span->range);
  gint64 bytes;

  if (span->kind != TS_SPAN_MATCHED)
    {
      sums->unmatched++;
      return;
    }
  g_array_append_val (sums->durations, duration);
  if (sums->longest == NULL || duration > ts_range_length (sums->longest->range))
    sums->longest = span;
  sums->lacks_split |= span->thread == 0;
  ts_time_accumulate (&sums->times[TS_SPAN_SELF], ts_span_time (spans, span, TS_SPAN_SELF));
  if (is_inner)
    return;
  bytes = ts_span_find_allocation (spans, span);
  if (bytes != TS_NULL)
    {
      sums->has_bytes = TRUE;
      sums->bytes += MIN (bytes, G_MAXINT64 - sums->bytes);
    }
  ts_time_accumulate (&sums->total, duration);
  for (guint part = 0; part < TS_SPAN_SELF; part++)
    ts_time_accumulate (&sums->times[part], time_in_column (spans, span, part));
}

static void
add_name_row (TsTable *table, TsText name, const Sums *sums)
{
  TsDistribution all = ts_distribution_of ((TsTime *) sums->durations->data, sums->durations->len);
  const gint64 figures[] = { all.count, sums->unmatched, sums->total, sums->times[TS_SPAN_SELF],
                             all.mean,  all.p50,         all.p90,     all.p99,
                             all.max };
  TsCell cells[G_N_ELEMENTS (name_columns)] = { ts_cell_text (name) };
  TsCell *cell = cells + 1;

  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    *cell++ = ts_cell_integer (figures[i]);
  for (guint part = 0; part < TS_SPAN_SELF; part++)
    *cell++ = ts_cell_integer (sums->lacks_split ? TS_NULL : sums->times[part]);
  *cell++ = ts_cell_integer (sums->longest != NULL ? sums->longest->range.start : TS_NULL);
  *cell = ts_cell_integer (sums->has_bytes ? sums->bytes : TS_NULL);
  ts_table_add_row (table, cells);
}

TsTable *
ts_span_table_new (const TsScope *scope, const char *rule, GCancellable *cancellable)
{
  const TsSpans *spans = ts_spans_get (scope, cancellable);
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (TsSpanGrouping) grouping = NULL;
  g_autoptr (TsSpanNesting) nesting = NULL;
  g_autofree Sums *sums = NULL;
  TsTable *table;

  if (spans == NULL)
    return NULL;
  grouping = ts_span_grouping_new (spans, rule);
  nesting = grouping->names->len < spans->names->len ? ts_span_nesting_new () : NULL;
  sums = g_new0 (Sums, grouping->names->len + 1);
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint32 group = ts_span_grouping_find (grouping, i);

      if (!ts_span_is_in (ts_span_grouping_find_host (grouping, i), scope))
        continue;
      if (sums[group].durations == NULL)
        {
          sums[group].durations = g_array_new (FALSE, FALSE, sizeof (TsTime));
          g_array_append_val (names, group);
        }
      if (ts_span_grouping_find_host (grouping, i) == span)
        add_span (&sums[group], spans, span, is_counted (nesting, spans, i, group, scope));
      else
        ts_time_accumulate (&sums[group].times[TS_SPAN_SELF],
                            ts_span_time (spans, span, TS_SPAN_SELF));
    }
  table = ts_table_new (name_columns, G_N_ELEMENTS (name_columns));
  for (guint i = 0; i < names->len; i++)
    {
      guint32 name = g_array_index (names, guint32, i);

      g_assert (sums[name].durations != NULL);
      add_name_row (table, g_array_index (grouping->names, TsText, name), &sums[name]);
      g_array_unref (sums[name].durations);
    }
  return table;
}

TsText
ts_span_find_number (const TsScope *scope, const TsSpans *spans, const TsSpan *span)
{
  TsSpanMessage message;

  return spans->has_numbers
                 && ts_span_message_parse (ts_span_prefixes_or_usual (scope->span_prefixes),
                                           ts_span_find_message (scope, spans, span), &message)
                 && message.number.length > 0
             ? message.number
             : (TsText){ NULL, 0 };
}

char *
ts_span_full_name (const TsScope *scope, const TsSpans *spans, const TsSpan *span, gsize longest)
{
  TsText number = ts_span_find_number (scope, spans, span);
  g_autofree char *name = ts_text_to_line (ts_spans_name (spans, span), longest);

  return number.length > 0 ? g_strdup_printf ("%.*s %s", (int) number.length, number.bytes, name)
                           : g_steal_pointer (&name);
}

char *
ts_span_describe_threads (const TsSpan *span, const TsThreads *threads)
{
  g_autofree char *first = span->thread != 0 ? ts_threads_short_name (threads, span->thread)
                                             : g_strdup_printf (_ ("HEC %u"), span->cap);
  g_autofree char *last = NULL;

  if (span->kind != TS_SPAN_MATCHED)
    return g_strdup_printf (span->kind == TS_SPAN_NEVER_STOPPED ? _ ("%s, never stopped")
                                                                : _ ("%s, never started"),
                            first);
  if (span->stop_thread == span->thread)
    return g_steal_pointer (&first);
  last = ts_threads_short_name (threads, span->stop_thread);
  return g_strdup_printf ("%s → %s", first, last);
}

static TsCell
cell_of_string (const GString *text)
{
  return ts_cell_text (text != NULL ? (TsText){ text->str, text->len } : ts_text (NULL));
}

static void
add_instance_rows (TsTable *table, const TsScope *scope, const TsThreads *all, const TsSpans *spans,
                   const GArray *chosen, GArray *listed)
{
  for (guint i = 0; i < chosen->len; i++)
    {
      const TsSpan *span = g_array_index (chosen, const TsSpan *, i);
      gboolean is_matched = span->kind == TS_SPAN_MATCHED;
      g_autofree char *threads = ts_span_describe_threads (span, all);
      g_autoptr (GString) tags = ts_span_describe_tags (spans, span, LONGEST_NOTES);
      g_autoptr (GString) events = ts_span_describe_events (spans, span, LONGEST_NOTES);
      guint32 parent = ts_span_find_parent (spans, span);
      TsCell cells[G_N_ELEMENTS (instance_columns)] = {
        ts_cell_integer (is_matched ? ts_range_length (span->range) : TS_NULL),
        ts_cell_text (ts_text (threads))
      };
      TsCell *cell = cells + 2;

      for (guint which = 0; which < TS_N_SPAN_TIMES; which++)
        *cell++ = ts_cell_integer (is_matched && (span->thread != 0 || which == TS_SPAN_SELF)
                                       ? time_in_column (spans, span, which)
                                       : TS_NULL);
      *cell++ = ts_cell_integer (span->range.start);
      *cell++ = ts_cell_text (ts_span_find_number (scope, spans, span));
      *cell++ = ts_cell_text (ts_spans_name (spans, span));
      *cell++ =
          ts_cell_text (parent != TS_NO_SPAN ? ts_spans_name (spans, ts_spans_at (spans, parent))
                                             : ts_text (NULL));
      *cell++ = ts_cell_integer (ts_span_find_allocation (spans, span));
      *cell++ = cell_of_string (tags);
      *cell = cell_of_string (events);
      ts_table_add_row (table, cells);
      if (listed != NULL)
        g_array_append_vals (
            listed, &(TsInstance){ ts_range_length (span->range), span->range, span->thread }, 1);
    }
}

static TsTime
length_of (gconstpointer item)
{
  return ts_range_length ((*(const TsSpan *const *) item)->range);
}

static guint32
find_name (const GArray *names, TsText wanted)
{
  for (guint32 i = 0; i < names->len; i++)
    if (ts_text_equal (g_array_index (names, TsText, i), wanted))
      return i;
  return names->len;
}

TsTable *
ts_span_instances_new (const TsScope *scope, TsText name, TsHistogram *histogram, GArray *listed,
                       GCancellable *cancellable)
{
  return ts_span_group_instances_new (scope, NULL, name, histogram, listed, cancellable);
}

TsTable *
ts_span_group_instances_new (const TsScope *scope, const char *rule, TsText name,
                             TsHistogram *histogram, GArray *listed, GCancellable *cancellable)
{
  g_autoptr (TsSpanGrouping) grouping = NULL;
  const TsSpans *spans = ts_spans_get (scope, cancellable);
  g_auto (TsLongest) slowest = ts_longest_new (sizeof (gpointer), TS_MAX_LISTED_SPANS, length_of);
  g_autoptr (GArray) unmatched = g_array_new (FALSE, FALSE, sizeof (gpointer));
  TsTable *table;
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  guint32 wanted;

  if (spans == NULL || threads == NULL)
    return NULL;
  grouping = ts_span_grouping_new (spans, rule);
  wanted = find_name (grouping->names, name);
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      TsSpan *span = ts_spans_at (spans, i);

      if (ts_span_grouping_find (grouping, i) != wanted
          || ts_span_grouping_find_host (grouping, i) != span || !ts_span_is_in (span, scope))
        continue;
      if (span->kind != TS_SPAN_MATCHED)
        {
          if (unmatched->len < TS_MAX_LISTED_SPANS)
            g_array_append_vals (unmatched, &span, 1);
          continue;
        }
      ts_histogram_add (histogram,
                        (TsInstance){ ts_range_length (span->range), span->range, span->thread });
      ts_longest_offer (&slowest, &span, length_of (&span));
    }
  table = ts_table_new (instance_columns, G_N_ELEMENTS (instance_columns));
  add_instance_rows (table, scope, threads, spans, ts_longest_sort (&slowest), listed);
  add_instance_rows (table, scope, threads, spans, unmatched, listed);
  return table;
}

static char *
explain_absence (const TsScope *scope, const char *name, const TsTable *table)
{
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  const TsSpans *spans = ts_spans_get (scope, NULL);
  g_autofree char *hint = ts_spans_suggest (scope, spans);

  if (spans->spans->len == 0)
    {
      g_autofree char *advice = ts_need_advise_on_spans (prefixes->start, prefixes->stop);

      return g_strdup_printf ("%s. %s", ts_need_describe_lack (TS_NEEDS_SPANS),
                              hint != NULL ? hint : advice);
    }
  if (hint != NULL || table->n_rows > 0)
    return g_steal_pointer (&hint);
  return name != NULL ? g_strdup_printf (_ ("No span called “%s” starts in this part of the log; "
                                            "without --name, the names are listed"),
                                         name)
                      : g_strdup (_ ("No span starts in this part of the log"));
}

TS_TABLE_BUILDER (build_names) { return ts_span_table_new (scope, NULL, cancellable); }

const TsTableSpec ts_spans_table = {
  .name = "spans",
  .summary = N_ ("The time in spans, such as from START to STOP messages, by name"),
  TS_COLUMNS (name_columns),
  .order = "total_ns",
  .needs = TS_NEEDS_SPANS,
  .command = "spans",
  .comparison = { "spans",
                  N_ ("Spans"),
                  { "name" },
                  { "total_ns", "count", "p50_ns", "p99_ns", "max_ns" } },
  .report_heading = N_ ("Spans that took longest"),
  .build = build_names,
  .warn = explain_absence,
};

TS_TABLE_BUILDER (build_groups)
{
  return ts_span_table_new (scope, options->argument != NULL ? options->argument : "", cancellable);
}

static char *
explain_groups (const TsScope *scope, const char *rule, const TsTable *table)
{
  char *absence = explain_absence (scope, NULL, table);

  if (absence == NULL
      && (g_strcmp0 (rule, TS_SPANS_BY_MODULE) == 0 || g_strcmp0 (rule, TS_SPANS_BY_PASS) == 0)
      && !ts_spans_have_modules (ts_spans_get (scope, NULL)))
    return g_strdup_printf (_ ("“%s” groups the compiler’s phases, and no span names a module. To "
                               "match that word in names, write “(%s)”"),
                            rule, rule);
  return absence;
}

static gboolean
check_rule (const char *argument, GError **error)
{
  return ts_group_parameter.check (argument, error);
}

const TsTableSpec ts_span_groups_table = {
  .name = "span-groups",
  .summary = N_ ("The times of spans whose names differ only in numbers, added up"),
  TS_COLUMNS (name_columns),
  .order = "total_ns",
  .parameter = &(const TsParameter){ "group-by", N_ ("REGEX"),
                                     N_ ("Add up spans by what this matches in their names, or the "
                                         "compiler’s phases by “module” or “pass”"),
                                     .check = check_rule },
  .needs = TS_NEEDS_SPANS,
  .command = "spans --group",
  .build = build_groups,
  .warn = explain_groups,
};

TS_TABLE_BUILDER (build_instances)
{
  g_autofree char *name = g_strstrip (g_strdup (options->argument));

  return ts_span_instances_new (scope, ts_text (name), &(TsHistogram){ 0 }, NULL, cancellable);
}

const TsTableSpec ts_span_instances_table = {
  .name = "span-instances",
  .summary = N_ ("The 1,000 slowest spans of one name, and as many unmatched ones"),
  TS_COLUMNS (instance_columns),
  .order = "duration_ns",
  .parameter = &(const TsParameter){ "name", N_ ("NAME"),
                                     N_ ("List the slowest spans of this name, one by one"),
                                     .is_required = TRUE },
  .needs = TS_NEEDS_SPANS,
  .command = "spans",
  .build = build_instances,
  .warn = explain_absence,
};
