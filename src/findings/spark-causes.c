/* The causes that lie in sparks. spark-use.c decides which of them, if any, a run has. */
#include <glib/gi18n-lib.h>

#include "findings/cause.h"

#define GOOD_SPARK (500 * TS_US)

/* Making, pooling and collecting a spark takes about a tenth of this. */
#define COSTLY_SPARK TS_US

#define SPARK_TRACKS                                                                               \
  {                                                                                                \
    "hec", "spark-creation", "spark-conversion", "spark-pool"                                      \
  }

static TsFormatted
format_total (const TsSparkUse *sparks)
{
  return ts_format_count ((gint64) MIN (sparks->total, (double) TS_TIME_MAX));
}

static void
say_idleness (const TsEvidence *evidence, TsFinding *finding)
{
  finding->worst = evidence->sparks.range;
  if (ts_is_costly (evidence, finding->cost, 0))
    ts_finding_say (finding, _ ("That left the capabilities idle for %s of their time."),
                    ts_format_cost (evidence, finding).text);
}

static void
describe_fate (const TsEvidence *evidence, TsFinding *finding, const char *fate,
               TsSparkCounter counter)
{
  const TsSparkUse *sparks = &evidence->sparks;
  gint64 count = sparks->counts.of[counter];
  TsFormatted share = ts_format_share (MIN ((double) count / sparks->total, 1));

  finding->figure = g_strdup_printf (_ ("%s of %s sparks were lost this way"), share.text,
                                     format_total (sparks).text);
  ts_finding_say (finding, _ ("Of %s sparks, %s (%s) %s, and %s were converted."),
                  format_total (sparks).text, ts_format_count (count).text, share.text, fate,
                  ts_format_count (sparks->counts.of[TS_SPARKS_CONVERTED]).text);
  say_idleness (evidence, finding);
}

/* The power of ten that brings a spark nearest to a good size. */
static guint
choose_chunk (const TsSparkUse *sparks)
{
  guint chunk = 10;

  while (chunk < 10000 && chunk * sparks->each * 3 < GOOD_SPARK)
    chunk *= 10;
  return chunk;
}

/* Too many sparks waste running time and fill the heap, even while no capability idles. */
static void
rate_too_many (const TsEvidence *evidence, TsFinding *finding)
{
  const TsSparkUse *sparks = &evidence->sparks;
  gboolean is_overflow = sparks->fault == TS_CAUSE_SPARKS_OVERFLOW;

  if (sparks->fault != finding->cause || evidence->wall < TS_MIN_COST)
    return;
  ts_finding_raise (
      finding,
      sparks->each < COSTLY_SPARK
          || (is_overflow && (double) sparks->counts.of[TS_SPARKS_OVERFLOWED] >= sparks->total / 2),
      is_overflow || sparks->each < 5 * COSTLY_SPARK);
  if (is_overflow || sparks->each < COSTLY_SPARK)
    finding->weight += ts_cost_of_pauses (evidence);
}

static void
describe_overflow (const TsEvidence *evidence, TsFinding *finding)
{
  guint chunk = choose_chunk (&evidence->sparks);
  g_autofree char *action = g_strdup_printf (_ ("Make one spark for every %u items"), chunk);

  describe_fate (evidence, finding, _ ("were dropped because the pool was full"),
                 TS_SPARKS_OVERFLOWED);
  ts_advise (
      finding, action,
      _ ("There is only %s of work for each spark. Make one for every %u items, with “using” "
         "and “parListChunk %u rdeepseq”, or stop sparking below a depth of the recursion. "
         "For a long lazy list, use parBuffer."),
      ts_format_duration ((TsTime) evidence->sparks.each).text, chunk, chunk);
}

const TsCause ts_sparks_overflow_cause = {
  .id = "sparks-overflow",
  .title = N_ ("The spark pool overflows"),
  .loss = N_ ("sparks that overflowed"),
  .tracks = SPARK_TRACKS,
  .rate = rate_too_many,
  .describe = describe_overflow,
};

static void
describe_tiny (const TsEvidence *evidence, TsFinding *finding)
{
  const TsSparkUse *sparks = &evidence->sparks;
  TsFormatted each = ts_format_duration ((TsTime) sparks->each);

  finding->figure = g_strdup_printf (_ ("At most %s of work for each"), each.text);
  ts_finding_say (
      finding,
      _ ("There were %s sparks, with at most %s of work for each, and %s were converted. "
         "Waking a capability to run one takes tens of microseconds."),
      format_total (sparks).text, each.text,
      ts_format_count (sparks->counts.of[TS_SPARKS_CONVERTED]).text);
  say_idleness (evidence, finding);
  ts_advise (
      finding, _ ("Stop sparking below a threshold"),
      _ ("Give each spark at least %u times as much work. In a recursion, stop sparking below "
         "a threshold of size or depth. For a list, use parListChunk. If no piece is that "
         "large, spark the loop around this code instead."),
      choose_chunk (sparks));
}

const TsCause ts_sparks_tiny_cause = {
  .id = "sparks-tiny",
  .title = N_ ("Sparks are too small to be worth running"),
  .loss = N_ ("sparks that are too small"),
  .tracks = SPARK_TRACKS,
  .rate = rate_too_many,
  .describe = describe_tiny,
};

static void
describe_fizzled (const TsEvidence *evidence, TsFinding *finding)
{
  describe_fate (evidence, finding, _ ("were evaluated by another thread first"),
                 TS_SPARKS_FIZZLED);
  ts_advise (
      finding, _ ("Do other work before using a sparked value"),
      _ ("The parent needs each value too soon after sparking it. Give it other work first, "
         "as in “a `par` (b `pseq` f a b)”, or spark a whole batch with parList before using "
         "any of it."));
}

const TsCause ts_sparks_fizzled_cause = {
  .id = "sparks-fizzled",
  .title = N_ ("Sparks fizzle before they can run"),
  .loss = N_ ("sparks that fizzled"),
  .tracks = SPARK_TRACKS,
  .describe = describe_fizzled,
};

static void
describe_collected (const TsEvidence *evidence, TsFinding *finding)
{
  describe_fate (evidence, finding, _ ("were discarded by the collector"), TS_SPARKS_GCD);
  ts_advise (
      finding, _ ("Use the very value that was sparked"),
      _ ("A spark is dropped once nothing else refers to its value. Name the value with “let” "
         "and use that same name later, or go on with the result of “using” or rpar rather "
         "than with the original. If it is used already, the parent needs it too soon."));
}

const TsCause ts_sparks_gcd_cause = {
  .id = "sparks-gcd",
  .title = N_ ("Sparks are collected before they can run"),
  .loss = N_ ("sparks that were collected"),
  .tracks = SPARK_TRACKS,
  .describe = describe_collected,
};

static void
describe_trivial (const TsEvidence *evidence, TsFinding *finding)
{
  gint64 converted = evidence->sparks.counts.of[TS_SPARKS_CONVERTED];
  TsFormatted each = ts_format_duration ((TsTime) (evidence->sparks.work / (double) converted));

  finding->figure = g_strdup_printf (_ ("Each ran for at most %s"), each.text);
  ts_finding_say (finding, _ ("%s sparks were converted, but ran for at most %s each."),
                  ts_format_count (converted).text, each.text);
  say_idleness (evidence, finding);
  ts_finding_point_at (finding, &evidence->schedule.times.serial.all);
  ts_advise (finding, _ ("Evaluate them fully, with rdeepseq"),
             _ ("“par” and “rseq” stop at the outermost constructor, so the thread that uses the "
                "results may be computing them. Use “rdeepseq” or “force”. If the sparks are whole "
                "already, the time goes to other code: spark that."));
}

const TsCause ts_sparks_trivial_cause = {
  .id = "sparks-trivial",
  .title = N_ ("Sparks finish at once, and leave the work to others"),
  .loss = N_ ("sparks that did no work"),
  .tracks = { "hec", "spark-conversion" },
  .describe = describe_trivial,
};
