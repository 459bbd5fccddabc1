/* The causes that make some spans much slower than others of their name. */
#include <glib/gi18n-lib.h>

#include "analysis/spans/span-table.h"
#include "analysis/spans/tail-table.h"
#include "findings/cause.h"

#define MAX_NAME 200
#define GRAVE_EXCESS (20 * TS_MS)
#define MIN_INSTANCES 20
#define MIN_LENGTH (100 * TS_MS)
#define MIN_RATIO 50

static const struct
{
  const char *action;
  const char *advice;
} remedies[TS_N_SPENT] = {
  [TS_SPENT_RUNNING] = { N_ ("Look at the input of the slow ones"),
                         N_ ("They have more to compute than the others. Look at their input, or "
                             "at a time profile of these spans.") },
  [TS_SPENT_RUNNABLE] = { N_ ("Keep long work off their capabilities"),
                          N_ ("Other threads keep the capability. Move long work to capabilities "
                              "of its own with forkOn, let it yield more often, or do less of it "
                              "at once.") },
  [TS_SPENT_GC] = { N_ ("Shorten the pauses"),
                    N_ ("A collection stops every request. Keep less data alive, and do not call "
                        "performGC while serving.") },
  [TS_SPENT_MVAR] = { N_ ("Hold the MVar for less time"),
                      N_ ("Shorten what is done while the MVar is held, or give slow work a "
                          "resource of its own.") },
  [TS_SPENT_STM] = { N_ ("Keep slow work from using up the resource"),
                     N_ ("They wait for a pool, a queue or a lock. Make it larger, hold it for "
                         "less time, or give slow work one of its own.") },
  [TS_SPENT_BLACK_HOLE] = { N_ ("Force the value before sharing it"),
                            N_ ("They need a lazy value that another thread is evaluating. Force "
                                "it before it is published.") },
  [TS_SPENT_SLEEP] = { N_ ("Look for a retry or a timeout"),
                       N_ ("They sleep, or run into a timeout. Look for a retry with a delay, or a "
                           "rate limit.") },
  [TS_SPENT_IO] = { N_ ("Look at what they call"),
                    N_ ("The time goes outside the program. Look at the service or the client that "
                        "they wait for.") },
  [TS_SPENT_FOREIGN] = { N_ ("Look at the foreign calls"),
                         N_ ("The time goes outside Haskell. A perf recording shows where.") },
  [TS_SPENT_OTHER] = { N_ ("Look at one of them"),
                       N_ ("The thread waits in throwTo, has left the span to another, or its "
                           "events are missing.") },
};

static const TsTailRow *
top_row (const TsTail *tail)
{
  return (const TsTailRow *) tail->rows->data;
}

static TsText
name_of (const TsRequests *requests, guint32 span)
{
  return requests->kinds->kind_names[ts_spans_at (requests->kinds->spans, span)->name];
}

/* The slow span that holds the worst instance of the tail's cause. */
static guint32
find_example (const TsRequests *requests, const TsTail *tail)
{
  guint32 first = g_array_index (tail->members, guint32, 0);
  guint32 span = top_row (tail)->example;

  while (span != TS_NO_SPAN && !ts_text_equal (name_of (requests, span), name_of (requests, first)))
    span = requests->kinds->outers[span];
  return span != TS_NO_SPAN ? span : first;
}

static void
point_at_span (TsFinding *finding, const TsSpan *span)
{
  finding->worst = span->range;
  finding->thread = span->thread;
  finding->is_span = TRUE;
}

/* The compiler's spans of one name are modules of any size, and not like requests. */
static guint
count_tails (const TsEvidence *evidence)
{
  return evidence->is_compiler ? 0 : evidence->requests.tails->len;
}

static gboolean
is_profilers_doing (const TsEvidence *evidence, const TsTail *tail)
{
  return top_row (tail)->cause == TS_SPENT_GC
         && evidence->gc.censuses.longest >= evidence->gc.felt.longest
         && evidence->gc.censuses.longest >= top_row (tail)->slow / 2;
}

/* The extra time of the slow ones is what users feel, so it ranks above what idle capabilities
 * cost, but below the pauses or the thread that are its cause. */
static void
rate_tail (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTail *tail = evidence->requests.tails->pdata[finding->variant];
  TsSpent cause = top_row (tail)->cause;

  ts_finding_raise (finding,
                    cause != TS_SPENT_RUNNING && tail->slow - tail->typical >= GRAVE_EXCESS
                        && ts_is_responsive (evidence) && !is_profilers_doing (evidence, tail),
                    TRUE);
  finding->weight = (tail->slow - tail->typical) * tail->n_slow;
}

static void
describe_tail (const TsEvidence *evidence, TsFinding *finding)
{
  const TsRequests *requests = &evidence->requests;
  const TsTail *tail = requests->tails->pdata[finding->variant];
  guint32 example = find_example (requests, tail);
  const TsSpan *span = ts_spans_at (requests->kinds->spans, example);
  TsText name = name_of (requests, example);
  g_autofree char *line = ts_text_to_line (name, MAX_NAME);
  g_autofree char *lengths = ts_tail_describe_lengths (tail, name);
  g_autofree char *causes = ts_tail_describe_causes (tail, name);
  g_autofree char *doing = ts_tail_row_describe (top_row (tail), name);
  g_autofree char *full_name =
      ts_span_full_name (evidence->scope, requests->kinds->spans, span, MAX_NAME);
  const GArray *all = requests->kinds->members->pdata[requests->kinds->kinds[span->name]];

  point_at_span (finding, span);
  finding->title = g_strdup_printf (_ ("The slowest “%s” spans share a cause"), line);
  finding->figure = g_strdup_printf (_ ("%s longer than the rest, mostly %s"),
                                     ts_format_duration (tail->slow - tail->typical).text, doing);
  ts_finding_say (finding, "%s %s", lengths, causes);
  if (tail->members->len < all->len)
    ts_finding_say (finding, _ ("That leaves out %s that are slow by design."),
                    ts_format_count (all->len - tail->members->len).text);
  ts_finding_say (finding, _ ("An example is “%s”, which took %s."), full_name,
                  ts_format_duration (ts_range_length (span->range)).text);
  if (requests->kinds->outers[example] != TS_NO_SPAN)
    {
      g_autofree char *outer =
          ts_text_to_line (name_of (requests, requests->kinds->outers[example]), MAX_NAME);

      ts_finding_say (finding, _ ("It is part of a “%s”."), outer);
    }
  if (is_profilers_doing (evidence, tail))
    ts_advise (finding, _ ("Judge time on a run without -h"),
               _ ("Those pauses are the heap profiler’s. Judge time on a run without -h."));
  else if (ts_tail_row_is_woken_late (top_row (tail)))
    ts_advise (finding, _ ("Import long foreign calls as safe"),
               _ ("The runtime needs that capability to wake them. Import long foreign calls as "
                  "“safe”, and compile loops that do not allocate with -fno-omit-yields."));
  else if (ts_tail_row_is_interrupted (top_row (tail)))
    ts_advise (finding, _ ("Look for a reply that never comes"),
               _ ("What they wait for does not come. Look for a path on which the thread that "
                  "should answer does not."));
  else
    ts_advise (finding, _ (remedies[top_row (tail)->cause].action), "%s",
               _ (remedies[top_row (tail)->cause].advice));
}

const TsCause ts_tail_latency_cause = {
  .id = "tail-latency",
  .tracks = { "hec", "spans" },
  .count = count_tails,
  .rate = rate_tail,
  .describe = describe_tail,
};

static TsTime
length_of (const TsRequests *requests, guint32 span)
{
  return span != TS_NO_SPAN ? ts_range_length (ts_spans_at (requests->kinds->spans, span)->range)
                            : 0;
}

/* Whether a tail that is listed has @span, or a span that it holds or is held by, among its slow.
 */
static gboolean
is_in_tail (const TsRequests *requests, guint32 span)
{
  const TsSpan *own = ts_spans_at (requests->kinds->spans, span);

  for (guint i = 0; i < requests->tails->len; i++)
    {
      const TsTail *tail = requests->tails->pdata[i];

      for (guint k = 0; k < tail->n_slow; k++)
        {
          const TsSpan *slow =
              ts_spans_at (requests->kinds->spans, g_array_index (tail->members, guint32, k));

          if (slow->thread == own->thread
              && ts_range_length (ts_range_clamp (slow->range, own->range)) > 0)
            return TRUE;
        }
    }
  return FALSE;
}

static guint32
find_outlier (const TsRequests *requests)
{
  guint32 outlier = TS_NO_SPAN;

  for (guint kind = 0; kind < requests->kinds->members->len; kind++)
    {
      const GArray *members = requests->kinds->members->pdata[kind];
      guint32 longest = TS_NO_SPAN;

      for (guint i = 0; members != NULL && members->len >= MIN_INSTANCES && i < members->len; i++)
        if (length_of (requests, g_array_index (members, guint32, i))
            > length_of (requests, longest))
          longest = g_array_index (members, guint32, i);
      if (length_of (requests, longest) >= MAX (MIN_LENGTH, length_of (requests, outlier) + 1)
          && length_of (requests, longest) / MIN_RATIO >= requests->medians[kind]
          && !ts_requests_is_slow_by_design (requests, longest) && !is_in_tail (requests, longest))
        outlier = longest;
    }
  return outlier;
}

static void
rate_slow_span (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, FALSE,
                    !evidence->is_compiler && find_outlier (&evidence->requests) != TS_NO_SPAN);
}

/* One span alone is a tail with nothing to compare it with. */
static void
describe_slow_span (const TsEvidence *evidence, TsFinding *finding)
{
  const TsRequests *requests = &evidence->requests;
  guint32 outlier = find_outlier (requests);
  const TsSpan *span = ts_spans_at (requests->kinds->spans, outlier);
  guint32 kind = requests->kinds->kinds[span->name];
  g_autoptr (TsTail) alone =
      ts_tail_new (requests->kinds,
                   g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint32)), outlier), 0);
  g_autofree char *name =
      ts_span_full_name (evidence->scope, requests->kinds->spans, span, MAX_NAME);
  TsFormatted length = ts_format_duration (ts_range_length (span->range));
  g_autofree char *doing = NULL;

  point_at_span (finding, span);
  finding->figure = g_strdup_printf (_ ("“%s” took %s"), name, length.text);
  ts_finding_say (finding, _ ("The span “%s” took %s, where the median of %s is %s."), name,
                  length.text,
                  ts_format_count (((GArray *) requests->kinds->members->pdata[kind])->len).text,
                  ts_format_duration (requests->medians[kind]).text);
  if (ts_tails_explain (requests->kinds, &alone, 1, evidence->cancellable) && alone->rows->len > 0)
    {
      doing = ts_tail_row_describe (top_row (alone), name_of (requests, outlier));
      ts_finding_say (finding, _ ("For %s of it, it was %s."),
                      ts_format_duration (top_row (alone)->slow).text, doing);
    }
  ts_advise (finding, _ ("Go to it, and see where its time went"),
             _ ("Select this finding in the window for its waterfall, or list its parts with "
                "“spans --name” and “--number”."));
}

const TsCause ts_slow_span_cause = {
  .id = "slow-span",
  .title = N_ ("A span took far longer than others of its name"),
  .tracks = { "hec", "spans" },
  .rate = rate_slow_span,
  .describe = describe_slow_span,
};
