#include <glib/gi18n-lib.h>

#include "analysis/spans/span-table.h"
#include "analysis/threads/thread-history.h"
#include "base/order.h"
#include "findings/rules.h"

#define MAX_NAME 200
#define MIN_INSTANCES 20
#define MIN_LENGTH (100 * TS_MS)
#define MIN_RATIO 50

typedef struct
{
  const TsSpan *longest;
  guint count;
  guint n_short; /* beside the longest */
} Name;

static TsTime
length_of (const TsSpan *span)
{
  return span != NULL ? ts_range_length (span->range) : 0;
}

/* The levels of a recursion are no peers of its outermost call. */
static gboolean
counts (const TsSpan *span, const TsScope *scope)
{
  return span->kind == TS_SPAN_MATCHED && span->recursion == TS_NO_SPAN
         && ts_span_is_in (span, scope);
}

static const TsSpan *
find_outlier (const TsSpans *spans, const TsScope *scope)
{
  g_autofree Name *names = g_new0 (Name, spans->names->len + 1);
  const TsSpan *outlier = NULL;

  for (guint i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      if (!counts (span, scope))
        continue;
      names[span->name].count++;
      if (length_of (span) > length_of (names[span->name].longest))
        names[span->name].longest = span;
    }
  for (guint i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      if (counts (span, scope))
        names[span->name].n_short +=
            length_of (span) <= length_of (names[span->name].longest) / MIN_RATIO;
    }
  for (guint i = 0; i < spans->names->len; i++)
    if (names[i].count >= MIN_INSTANCES && names[i].n_short > names[i].count / 2
        && length_of (names[i].longest) > length_of (outlier))
      outlier = names[i].longest;
  return length_of (outlier) >= MIN_LENGTH ? outlier : NULL;
}

/* Ascending. */
static GArray *
lengths_of_name (const TsSpans *spans, const TsScope *scope, guint32 name)
{
  GArray *lengths = g_array_new (FALSE, FALSE, sizeof (TsTime));

  for (guint i = 0; i < spans->spans->len; i++)
    if (ts_spans_at (spans, i)->name == name && counts (ts_spans_at (spans, i), scope))
      g_array_append_vals (lengths, &(TsTime){ length_of (ts_spans_at (spans, i)) }, 1);
  g_array_sort (lengths, ts_compare_times);
  return lengths;
}

static const struct
{
  const char *evidence;
  const char *advice;
} parts[TS_SPAN_SELF] = {
  [TS_SPAN_RUNNING] = { N_ ("For %s of it, %s was running."),
                        N_ ("It had more to compute than the others. Look at its input and at the "
                            "spans within it, or at a time profile of this range.") },
  [TS_SPAN_RUNNABLE] = { N_ ("For %s of it, %s was waiting for its turn to run."),
                         N_ ("See what ran on its capability meanwhile. A shorter time slice, "
                             "such as +RTS -C0.002, or more capabilities would let it in "
                             "sooner.") },
  [TS_SPAN_BLOCKED] = { N_ ("For %s of it, %s was blocked."),
                        N_ ("Look at what it waited for. In the window, select this finding and "
                            "press Y to go from each waiting thread to the next.") },
  [TS_SPAN_FOREIGN] = { N_ ("For %s of it, %s was in foreign calls."),
                        N_ ("The time went outside Haskell. A perf recording shows where.") },
  [TS_SPAN_ASLEEP] = { N_ ("For %s of it, %s was asleep or waiting for I/O."),
                       N_ ("The time went outside the program. Look at what it called or read "
                           "then.") },
  [TS_SPAN_UNKNOWN] = { N_ ("For %s of it, the log does not say what %s did."),
                        N_ ("Events are missing there. Record again.") },
  [TS_SPAN_GC] = { N_ ("For %s of it, %s was waiting for collections."),
                   N_ ("Look at the pauses in this range. A larger +RTS -A makes them rarer, and "
                       "--nonmoving-gc makes the major ones shorter.") },
};

/* The thread that ended the longest wait within @span, or 0. */
static guint32
find_awaited (const TsRuleInput *input, const TsSpan *span)
{
  g_autoptr (TsThreadHistory) history =
      ts_thread_history_new (input->threads, span->thread, input->cancellable);
  TsTime longest = 0;
  guint32 awaited = 0;

  for (gsize i = 0; history != NULL && i < history->n_intervals; i++)
    {
      TsThreadInterval wait = ts_thread_history_interval (history, i);
      TsTime length = ts_range_length (ts_range_clamp (wait.range, span->range));

      if (ts_thread_state_is_blocked (wait.state) && length > longest)
        {
          longest = length;
          awaited = ts_thread_interval_cause (&wait);
        }
    }
  return awaited;
}

/* Adds where most of the time went to @evidence, and returns the advice. */
static const char *
explain (const TsRuleInput *input, const TsSpans *spans, const TsSpan *span, GString *evidence)
{
  g_autofree char *thread = NULL;
  TsSpanTime most = TS_SPAN_RUNNING;
  TsTime times[TS_SPAN_SELF];
  guint32 awaited;

  if (span->thread == 0)
    return _ ("Record with +RTS -l to see where its time went.");
  ts_span_find_times (input->scope, spans, span, times, input->cancellable);
  for (TsSpanTime part = TS_SPAN_RUNNING; part < TS_SPAN_SELF; part++)
    if (times[part] > times[most])
      most = part;
  thread = ts_threads_full_name (input->threads, span->thread);
  g_string_append_c (evidence, ' ');
  g_string_append_printf (evidence, _ (parts[most].evidence), ts_format_duration (times[most]).text,
                          thread);
  awaited = most == TS_SPAN_BLOCKED ? find_awaited (input, span) : 0;
  if (awaited != 0)
    {
      g_autofree char *name = ts_threads_full_name (input->threads, awaited);

      g_string_append_c (evidence, ' ');
      g_string_append_printf (evidence, _ ("Its longest wait was for %s."), name);
    }
  return _ (parts[most].advice);
}

/* With its number, as the program wrote it: "7 request". */
static char *
name_in_full (const TsScope *scope, const TsSpans *spans, const TsSpan *span)
{
  TsText number = ts_span_find_number (scope, spans, span);
  g_autofree char *name = ts_text_to_line (ts_spans_name (spans, span), MAX_NAME);

  return number.length > 0 ? g_strdup_printf ("%.*s %s", (int) number.length, number.bytes, name)
                           : g_steal_pointer (&name);
}

TsVerdict
ts_rule_slow_span (const TsRuleInput *input)
{
  const TsScope *scope = input->scope;
  const TsSpans *spans = ts_spans_get_pairs (scope, input->cancellable);
  const TsSpan *span = spans != NULL ? find_outlier (spans, scope) : NULL;
  g_autoptr (GArray) lengths = NULL;
  g_autofree char *name = NULL;
  GString *evidence;
  const char *advice;

  if (span == NULL)
    return TS_QUIET;
  lengths = lengths_of_name (spans, scope, span->name);
  name = name_in_full (scope, spans, span);
  evidence = g_string_new (NULL);
  g_string_printf (
      evidence, _ ("The span “%s” took %s, where the median of %s is %s."), name,
      ts_format_duration (length_of (span)).text, ts_format_count (lengths->len).text,
      ts_format_duration (g_array_index (lengths, TsTime, (lengths->len - 1) / 2)).text);
  advice = explain (input, spans, span, evidence);
  return (TsVerdict){ { "slow-span",
                        TS_SEVERITY_NOTE,
                        g_strdup (_ ("A span took far longer than others of its name")),
                        g_string_free (evidence, FALSE),
                        g_strdup (advice),
                        TS_NULL,
                        span->range,
                        span->thread,
                        { "hec", "spans" },
                        .figure = g_strdup_printf (_ ("“%s” took %s"), name,
                                                   ts_format_duration (length_of (span)).text),
                        .action = g_strdup (_ ("Go to it, and see where its time went")) },
                      0 };
}
