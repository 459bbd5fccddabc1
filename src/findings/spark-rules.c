#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "analysis/run/spark-counts.h"
#include "findings/rules.h"

#define MIN_SPARKS 16
#define GOOD_SPARK (500 * TS_US)

typedef struct
{
  TsSparkCounts counts;
  double total;
  TsRange range;  /* in which they were made */
  TsTime running; /* in that range, over all capabilities */
  double idle;    /* the share of the capabilities that was idle while threads ran */
} Sparks;

/* One thread makes a spark and another runs it, so only the counts of all threads balance. */
static TsSparkCounts
count_for_all_threads (const TsScope *scope)
{
  TsFilter caps = { 0 };

  if (scope->filter == NULL)
    return ts_count_sparks (scope);
  memcpy (caps.caps, scope->filter->caps, sizeof caps.caps);
  return ts_count_sparks (&(TsScope){ scope->snapshot, scope->range, &caps });
}

/* FALSE if there are too few to judge. */
static gboolean
gather (const TsRuleInput *input, Sparks *sparks)
{
  const TsSnapshot *snapshot = input->scope->snapshot;
  double available = 0;

  *sparks = (Sparks){ count_for_all_threads (input->scope) };
  for (guint i = 0; i < TS_N_SPARK_COUNTERS; i++)
    sparks->counts.of[i] = MAX (sparks->counts.of[i], 0);
  sparks->total = (double) sparks->counts.of[TS_SPARKS_CREATED]
                  + (double) sparks->counts.of[TS_SPARKS_OVERFLOWED];
  if (sparks->total < MIN_SPARKS || input->wall < TS_MIN_COST)
    return FALSE;
  sparks->range = ts_find_sparking_range (&(TsScope){ snapshot, input->range });
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (input->scope->filter, snapshot->lanes[i].cap))
      {
        const GArray *stops = ts_stops_of (ts_stops_get (snapshot), snapshot->lanes[i].cap);
        TsPartTimes times =
            ts_cap_account_sum (snapshot, &snapshot->lanes[i], stops, sparks->range);

        ts_time_accumulate (&sparks->running, times.ns[TS_PART_RUNNING]);
        available += (double) (times.ns[TS_PART_RUNNING] + times.ns[TS_PART_IDLE]);
      }
  sparks->idle = 1 - (double) sparks->running / MAX (available, 1);
  return TRUE;
}

/* Divide and conquer wastes most of its sparks too, but keeps the capabilities busy. */
static gboolean
leaves_idle (const TsRuleInput *input, const Sparks *sparks)
{
  return sparks->idle >= 0.3 && ts_rule_is_costly (input, input->schedule.underused, 0.15);
}

static TsVerdict
verdict (const TsRuleInput *input, const Sparks *sparks, const char *id, const char *title,
         const char *fate, TsSparkCounter counter)
{
  TsTime cost = ts_rule_idle_cost (input, ts_range_length (sparks->range));
  gint64 count = sparks->counts.of[counter];
  TsFormatted total = ts_format_count ((gint64) MIN (sparks->total, (double) TS_TIME_MAX));
  TsFormatted share = ts_format_share (MIN ((double) count / sparks->total, 1));

  return (TsVerdict){
    { id,
      TS_SEVERITY_WARNING,
      g_strdup (title),
      g_strdup_printf (_ ("Of %s sparks, %s (%s) %s, and %s were converted. Meanwhile the "
                          "capabilities were %s idle."),
                       total.text, ts_format_count (count).text, share.text, fate,
                       ts_format_count (sparks->counts.of[TS_SPARKS_CONVERTED]).text,
                       ts_format_share (sparks->idle).text),
      NULL,
      cost,
      sparks->range,
      0,
      { "hec", "spark-creation", "spark-conversion", "spark-pool" },
      .figure =
          g_strdup_printf (_ ("%s of %s sparks were lost this way"), share.text, total.text) },
    cost,
    TRUE
  };
}

TsVerdict
ts_rule_sparks_overflow (const TsRuleInput *input)
{
  Sparks sparks;
  TsVerdict result;
  double share;
  double each;
  guint chunk = 10;

  if (!gather (input, &sparks)
      || (share = (double) sparks.counts.of[TS_SPARKS_OVERFLOWED] / sparks.total) < 0.1)
    return TS_QUIET;
  each = (double) sparks.running / sparks.total;
  while (chunk < 10000 && chunk * each * 3 < GOOD_SPARK)
    chunk *= 10;
  result = verdict (input, &sparks, "sparks-overflow", _ ("The spark pool overflows"),
                    _ ("were dropped because the pool was full"), TS_SPARKS_OVERFLOWED);
  result.finding.severity = ts_warning_if (share >= 0.5 || leaves_idle (input, &sparks));
  result.finding.action = g_strdup_printf (_ ("Make one spark for every %u items"), chunk);
  result.finding.advice = g_strdup_printf (
      _ ("There is only %s of work for each spark. Make one for every %u items, with “using” and "
         "“parListChunk %u rdeepseq”, "
         "or stop sparking below a depth of the recursion. For a long lazy list, use parBuffer."),
      ts_format_duration ((TsTime) each).text, chunk, chunk);
  /* So many sparks also fill the heap. */
  result.weight += input->gc.pauses.total + 3;
  return result;
}

TsVerdict
ts_rule_sparks_wasted (const TsRuleInput *input)
{
  Sparks sparks;
  const gint64 *of = sparks.counts.of;
  TsVerdict result;

  if (!gather (input, &sparks) || !leaves_idle (input, &sparks)
      || (double) of[TS_SPARKS_FIZZLED] + (double) of[TS_SPARKS_GCD] < 0.6 * sparks.total)
    return TS_QUIET;
  if (of[TS_SPARKS_FIZZLED] >= of[TS_SPARKS_GCD])
    {
      result = verdict (input, &sparks, "sparks-fizzled", _ ("Sparks fizzle before they can run"),
                        _ ("were evaluated by another thread first"), TS_SPARKS_FIZZLED);
      result.finding.action = g_strdup (_ ("Do other work before using a sparked value"));
      result.finding.advice = g_strdup (
          _ ("The parent needs each value too soon after sparking it. Give it other work first, "
             "as in “a `par` (b `pseq` f a b)”, or spark a whole batch with parList before using "
             "any of it."));
      return result;
    }
  result = verdict (input, &sparks, "sparks-gcd", _ ("Sparks are collected before they can run"),
                    _ ("were discarded by the collector"), TS_SPARKS_GCD);
  result.finding.action = g_strdup (_ ("Use the very value that was sparked"));
  result.finding.advice = g_strdup (_ (
      "A spark is dropped once nothing else refers to its value. Name the value with “let” and use "
      "that same name later, or go on with the result of “using” or rpar rather than with the "
      "original."));
  return result;
}

TsVerdict
ts_rule_sparks_trivial (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;
  /* All the running that can have been a spark's, unless a filter leaves threads out. */
  double work = (double) schedule->straggling + (double) schedule->parallel * schedule->n_caps;
  TsTime cost = ts_rule_idle_cost (input, schedule->underused);
  Sparks sparks;
  double converted;

  if (!gather (input, &sparks) || !ts_rule_is_costly (input, schedule->underused, 0.5)
      || ts_filter_limits_threads (input->scope->filter))
    return TS_QUIET;
  converted = (double) sparks.counts.of[TS_SPARKS_CONVERTED];
  if (converted < 0.6 * sparks.total || work >= 0.02 * (double) input->wall
      || work * 10 >= converted * GOOD_SPARK)
    return TS_QUIET;
  return (TsVerdict){
    { "sparks-trivial",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Sparks finish at once, and leave the work to others")),
      g_strdup_printf (_ ("%s sparks were converted, but ran for at most %s each. For %s, threads "
                          "ran while capabilities were idle."),
                       ts_format_count (sparks.counts.of[TS_SPARKS_CONVERTED]).text,
                       ts_format_duration ((TsTime) (work / converted)).text,
                       ts_rule_format_part (input, schedule->underused).text),
      g_strdup (_ ("“par” and “rseq” stop at the outermost constructor, so the thread that uses "
                   "the results may be computing them. Use “rdeepseq” or “force”. If the sparks "
                   "are whole already, the time goes to other code: spark that.")),
      cost,
      schedule->stretches.worst,
      schedule->stretches.thread,
      { "hec", "spark-conversion" },
      .figure = g_strdup_printf (_ ("Each ran for at most %s"),
                                 ts_format_duration ((TsTime) (work / converted)).text),
      .action = g_strdup (_ ("Evaluate them fully, with rdeepseq")) },
    cost,
    TRUE
  };
}
