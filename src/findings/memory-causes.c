/* The causes that make memory grow, or keep it from being returned. */
#include <glib/gi18n-lib.h>

#include "analysis/run/counters.h"
#include "findings/cause.h"
#include "profile/heap-growth.h"

#define MIB (G_GUINT64_CONSTANT (1) << 20)
#define MAX_NAME 200

/* A thread's first stack takes 1 kB, and each further chunk 32. */
#define MOST_FOR_THREAD (80 * 1024)
#define DEEP_STACK (8 * MIB)
#define MUCH_SLOP (8 * MIB)
#define MUCH_UNUSED (64 * MIB)
#define BLOCK_SIZE 4096
#define SMALLEST_CLOSURE 16

static double
bytes_grown (const TsEvidence *evidence)
{
  return ts_growth_bytes (&evidence->memory.growth);
}

static TsRange
range_of (const TsGrowth *growth)
{
  /* A range leaves out its end, and this one must hold the peak. */
  return (TsRange){ growth->from.time, growth->to.time + 1 };
}

static void
say_growth (const TsEvidence *evidence, TsFinding *finding)
{
  const TsGrowth *growth = &evidence->memory.growth;

  if (bytes_grown (evidence) == 0)
    return;
  finding->bytes_per_minute = (gint64) MIN (ts_growth_per_minute (growth), (double) TS_TIME_MAX);
  ts_finding_say (finding,
                  _ ("%s grew from %s to %s in %s without levelling off, which is %s a minute."),
                  growth->gauge == TS_MEMORY_LIVE ? _ ("Live data") : _ ("The blocks in use"),
                  ts_format_bytes ((double) growth->from.value).text,
                  ts_format_bytes ((double) growth->to.value).text,
                  ts_format_duration (ts_range_length (range_of (growth))).text,
                  ts_format_bytes (ts_growth_per_minute (growth)).text);
  if (growth->gauge != TS_MEMORY_LIVE)
    ts_finding_say (finding, _ ("Only a major collection measures live data, and too few ran in "
                                "that time, so part of this may be garbage."));
}

/* A leak ends a program sooner or later, so it ranks above the time that is lost. */
static void
rate_leak (const TsEvidence *evidence, TsFinding *finding, gboolean is_warning, gboolean is_note)
{
  ts_finding_raise (finding, is_warning, is_note);
  finding->weight = MAX (evidence->losses.lost, evidence->wall);
}

/* The band of the heap profile that grows fastest while memory does, and the thunks in step. */
typedef struct
{
  TsGrower grower;
  const TsHeapBand *thunks;
} Culprit;

static gboolean
belongs_to_threads (const TsHeapBand *band)
{
  return g_str_has_prefix (band->name, "STACK") || g_str_has_prefix (band->name, "TSO")
         || g_str_has_prefix (band->name, "TREC");
}

/* The runtime's own closures are passed over if the program's grow nearly as fast, as only those
 * lead to a line of source. */
static Culprit
find_culprit (const TsEvidence *evidence)
{
  const TsSnapshot *snapshot = evidence->scope->snapshot;
  const TsHeap *heap =
      ts_snapshot_has_censuses (snapshot) ? ts_heap (snapshot, evidence->cancellable) : NULL;
  TsCensusRange within;
  g_autoptr (GArray) growers = NULL;
  Culprit culprit = { 0 };

  if (heap == NULL)
    return culprit;
  within = ts_heap_censuses_in (heap, range_of (&evidence->memory.growth));
  growers = ts_heap_list_growers (heap, within);
  for (guint i = growers->len; i-- > 0;)
    {
      TsGrower grower = g_array_index (growers, TsGrower, i);

      if (grower.bytes_per_minute >= ts_growth_per_minute (&evidence->memory.growth) / 20
          && !(evidence->memory.threads.n_threads > 0 && belongs_to_threads (grower.band))
          && (culprit.grower.band == NULL || *grower.band->location != '\0'
              || *culprit.grower.band->location == '\0'))
        culprit.grower = grower;
    }
  if (culprit.grower.band != NULL)
    culprit.thunks = ts_heap_find_thunk_in_step (heap, culprit.grower.band, within);
  return culprit;
}

/* The peak of the thunks in @range if they were most of a large heap then, or else none. */
static TsThunkPeak
find_thunk_pile (const TsEvidence *evidence, TsRange range)
{
  const TsSnapshot *snapshot = evidence->scope->snapshot;
  const TsHeap *heap =
      ts_snapshot_has_censuses (snapshot) ? ts_heap (snapshot, evidence->cancellable) : NULL;
  TsThunkPeak peak = heap != NULL
                         ? ts_heap_find_thunk_peak (heap, ts_heap_censuses_in (heap, range))
                         : (TsThunkPeak){ 0 };

  return peak.bytes >= peak.census.bytes / 2 && (guint64) peak.bytes >= evidence->gc.peak_live / 4
             ? peak
             : (TsThunkPeak){ 0 };
}

static char *
name_band (const TsHeapBand *band)
{
  return *band->location != '\0' ? g_strdup_printf (_ ("“%s” (%s)"), band->name, band->location)
                                 : g_strdup_printf (_ ("“%s”"), band->name);
}

static void
advise_on_thunks (TsFinding *finding, const char *action, TsThunkPeak pile)
{
  g_autofree char *band = name_band (pile.largest);

  ts_advise (
      finding, action,
      _ ("In the heap profile, thunks such as %s take up to %s of %s. Force the accumulator: "
         "foldl', modifyIORef', Data.Map.Strict or strict fields."),
      band, ts_format_bytes ((double) pile.bytes).text,
      ts_format_bytes ((double) pile.census.bytes).text);
}

static void
rate_thread_leak (const TsEvidence *evidence, TsFinding *finding)
{
  rate_leak (evidence, finding, evidence->memory.threads.n_threads > 0, FALSE);
}

static const char *
describe_wait (TsThreadState state)
{
  switch (state)
    {
    case TS_THREAD_MVAR:
      return _ ("blocked on an MVar, as is a thread in threadDelay or waiting for I/O");
    case TS_THREAD_STM:
      return _ ("blocked in STM");
    case TS_THREAD_DELAY:
      return _ ("asleep");
    case TS_THREAD_IO:
      return _ ("waiting for I/O");
    case TS_THREAD_FOREIGN:
      return _ ("in a foreign call");
    default:
      return _ ("blocked");
    }
}

static void
describe_thread_leak (const TsEvidence *evidence, TsFinding *finding)
{
  const TsThreadPile *pile = &evidence->memory.threads;
  g_autofree char *name = ts_text_to_line (ts_text (pile->name), MAX_NAME);
  g_autofree char *threads = g_strdup_printf (pile->name != NULL ? _ ("%s “%s” threads")
                                                                 : _ ("%s threads without a label"),
                                              ts_format_count (pile->n_threads).text, name);

  finding->worst = pile->forked;
  finding->thread = pile->first;
  finding->figure = g_strdup_printf (_ ("%s never finish"), threads);
  ts_finding_say (
      finding, _ ("%s were forked, at %s a second, and did not finish. They are %s."), threads,
      ts_format_count ((gint64) ceil ((double) pile->n_threads * TS_SECOND
                                      / (double) MAX (ts_range_length (pile->forked), TS_MS)))
          .text,
      describe_wait (pile->state));
  say_growth (evidence, finding);
  ts_advise (
      finding, _ ("End each thread with the work that forked it"),
      _ ("Each keeps its stack, and all that the stack refers to. End it with the work that "
         "forked it: use withAsync, or bracket with killThread, or give its wait a timeout."));
  if (pile->name == NULL)
    ts_advise (finding, NULL, _ ("To learn which they are, name threads with labelThread."));
}

const TsCause ts_thread_leak_cause = {
  .id = "thread-leak",
  .title = N_ ("Threads pile up"),
  .tracks = { "heap" },
  .rate = rate_thread_leak,
  .describe = describe_thread_leak,
};

/* Forcing a chain of thunks also takes a deep stack, but then the heap had grown before it did. */
static gboolean
stack_is_the_growth (const TsEvidence *evidence)
{
  const TsDeepStack *stack = &evidence->schedule.deepest_stack;
  TsScope before = *evidence->scope;

  before.range = (TsRange){ evidence->range.start, stack->range.start };
  return stack->bytes >= DEEP_STACK && stack->bytes >= evidence->gc.peak_live / 4
         && (double) ts_memory_peak (&before, TS_MEMORY_LIVE).peak
                < (double) evidence->gc.peak_live / 4;
}

/* The thunks that piled up before the stack was at its deepest. */
static TsThunkPeak
find_forced_chain (const TsEvidence *evidence)
{
  const TsDeepStack *stack = &evidence->schedule.deepest_stack;

  return stack->bytes >= DEEP_STACK && !stack_is_the_growth (evidence)
                 && bytes_grown (evidence) == 0
             ? find_thunk_pile (evidence, (TsRange){ evidence->range.start, stack->range.end })
             : (TsThunkPeak){ 0 };
}

static void
rate_deep_stack (const TsEvidence *evidence, TsFinding *finding)
{
  const TsDeepStack *stack = &evidence->schedule.deepest_stack;

  rate_leak (evidence, finding,
             stack_is_the_growth (evidence) || find_forced_chain (evidence).largest != NULL,
             stack->bytes >= MAX (DEEP_STACK, evidence->gc.peak_live / 4)
                 && bytes_grown (evidence) == 0);
}

static void
describe_deep_stack (const TsEvidence *evidence, TsFinding *finding)
{
  const TsDeepStack *stack = &evidence->schedule.deepest_stack;
  g_autofree char *thread = ts_threads_full_name (evidence->threads, stack->thread);
  TsFormatted size = ts_format_bytes ((double) stack->bytes);
  TsThunkPeak chain = find_forced_chain (evidence);

  finding->worst = stack->range;
  finding->thread = stack->thread;
  finding->figure = g_strdup_printf (_ ("A stack of %s"), size.text);
  ts_finding_say (finding, _ ("The stack of %s grew to %s in %s."), thread, size.text,
                  ts_format_duration (ts_range_length (stack->range)).text);
  say_growth (evidence, finding);
  if (chain.largest != NULL)
    {
      finding->title = g_strdup (_ ("A long chain of thunks is built, and then forced"));
      advise_on_thunks (finding, _ ("Make the accumulator strict"), chain);
      return;
    }
  ts_advise (finding, _ ("Make the recursion a loop"),
             _ ("A function calls itself and has work left when the call returns, as foldr with a "
                "strict function does, or mapM over a long list in IO. Pass an accumulator, or use "
                "foldl' or mapM_. To find it, run a profiling build with +RTS -K1m -xc."));
}

const TsCause ts_deep_stack_cause = {
  .id = "deep-stack",
  .title = N_ ("One thread’s stack grows very deep"),
  .tracks = { "heap", "hec" },
  .rate = rate_deep_stack,
  .describe = describe_deep_stack,
};

/* The collector copies ordinary data, and packs it as it does. */
static gboolean
is_mostly_unmoved (const TsEvidence *evidence)
{
  const TsMemory *memory = &evidence->memory;

  return evidence->gc.sloppiest != NULL && !evidence->settings.is_nonmoving
         && evidence->gc.sloppiest->copied < memory->sloppiest_live / 4;
}

/* Each unmoved object has a small closure that is copied, and wastes less than a block. More slop
 * than that follows objects of a megabyte or more. Nothing touches it, so it takes no memory. */
static gboolean
has_sparse_blocks (const TsEvidence *evidence)
{
  const TsPause *major = evidence->gc.sloppiest;

  return is_mostly_unmoved (evidence)
         && major->slop >= MAX (MUCH_SLOP, evidence->memory.sloppiest_live / 5)
         && major->slop / BLOCK_SIZE <= major->copied / SMALLEST_CLOSURE;
}

/* The runtime keeps up to four times the live data on purpose, for the next major collection. */
static gboolean
holds_unused (const TsEvidence *evidence)
{
  const TsMemory *memory = &evidence->memory;

  return memory->most_in_blocks > 0 && memory->least_held / 4 >= memory->most_in_blocks
         && memory->least_held - memory->most_in_blocks >= MUCH_UNUSED;
}

static void
rate_fragmentation (const TsEvidence *evidence, TsFinding *finding)
{
  rate_leak (evidence, finding, has_sparse_blocks (evidence) || holds_unused (evidence), FALSE);
}

static void
describe_fragmentation (const TsEvidence *evidence, TsFinding *finding)
{
  const TsMemory *memory = &evidence->memory;

  if (has_sparse_blocks (evidence))
    {
      TsFormatted slop = ts_format_bytes ((double) evidence->gc.sloppiest->slop);
      TsFormatted live = ts_format_bytes ((double) memory->sloppiest_live);

      finding->worst = evidence->gc.sloppiest->range;
      finding->figure = g_strdup_printf (_ ("%s wasted beside %s"), slop.text, live.text);
      ts_finding_say (finding,
                      _ ("A major collection counted %s as live, but could move only %s of it, and "
                         "left %s unusable at the ends of blocks. One live pinned object keeps its "
                         "whole block of 4 KiB, all of which counts as live."),
                      live.text, ts_format_bytes ((double) evidence->gc.sloppiest->copied).text,
                      slop.text);
      say_growth (evidence, finding);
    }
  else
    {
      TsFormatted held = ts_format_bytes ((double) memory->least_held);
      TsFormatted used = ts_format_bytes ((double) memory->most_in_blocks);

      finding->worst = memory->late;
      finding->figure = g_strdup_printf (_ ("%s held for %s in use"), held.text, used.text);
      ts_finding_say (
          finding,
          _ ("For %s late in the run, the process held %s or more, of which at most %s was in "
             "blocks. The runtime can return only whole megabytes in which nothing is in use."),
          ts_format_duration (ts_range_length (memory->late)).text, held.text, used.text);
    }
  ts_advise (
      finding, _ ("Keep small strings unpinned"),
      _ ("Small ByteStrings are pinned, so the collector cannot pack them. Keep the ones that "
         "live long as ShortByteString or Text."));
}

const TsCause ts_fragmentation_cause = {
  .id = "fragmentation",
  .title = N_ ("Far more memory is held than is used"),
  .tracks = { "heap" },
  .rate = rate_fragmentation,
  .describe = describe_fragmentation,
};

static gboolean
threads_are_the_growth (const TsEvidence *evidence)
{
  const TsHeapBand *band;

  if (bytes_grown (evidence) > (double) MOST_FOR_THREAD * evidence->memory.threads.n_threads)
    return FALSE;
  band = find_culprit (evidence).grower.band;
  return band == NULL || *band->location == '\0';
}

/* The compiler keeps each module that it has built. Growth makes GC heavy and its pauses long,
 * unless an -A or -F below any default does. */
static void
rate_heap_growth (const TsEvidence *evidence, TsFinding *finding)
{
  guint64 nursery = evidence->settings.nursery;

  rate_leak (evidence, finding,
             bytes_grown (evidence) > 0 && !evidence->is_compiler
                 && !threads_are_the_growth (evidence) && !stack_is_the_growth (evidence)
                 && !has_sparse_blocks (evidence),
             FALSE);
  if (nursery != 0 && nursery < MIB)
    finding->weight = evidence->gc.majors.total;
  if (evidence->settings.old_factor < TS_USUAL_OLD_FACTOR)
    finding->weight = evidence->gc.majors.longest;
}

static void
describe_heap_growth (const TsEvidence *evidence, TsFinding *finding)
{
  const TsGrowth *growth = &evidence->memory.growth;

  finding->worst = range_of (growth);
  if (growth->gauge != TS_MEMORY_LIVE)
    finding->title = g_strdup (_ ("The heap keeps growing"));
  finding->figure =
      g_strdup_printf (_ ("From %s to %s"), ts_format_bytes ((double) growth->from.value).text,
                       ts_format_bytes ((double) growth->to.value).text);
  say_growth (evidence, finding);
}

static void
advise_heap_growth (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  gboolean has_censuses = ts_snapshot_has_censuses (evidence->scope->snapshot);
  Culprit culprit = find_culprit (evidence);
  g_autofree char *band = culprit.grower.band != NULL ? name_band (culprit.grower.band) : NULL;
  g_autofree char *thunks = culprit.thunks != NULL ? name_band (culprit.thunks) : NULL;
  TsThunkPeak pile = find_thunk_pile (evidence, finding->worst);

  ts_advise (finding,
             has_censuses ? _ ("Look for a leak in the Heap tab")
                          : _ ("Look for a leak with +RTS -hT -l"),
             _ ("Unless the program is meant to keep this data, it is a space leak."));
  /* While thunks are forced, what grows is the stack and their black holes. */
  if (pile.largest != NULL && (band == NULL || culprit.grower.band->kind == TS_CLOSURE_RUNTIME))
    {
      advise_on_thunks (finding, NULL, pile);
      return;
    }
  if (band != NULL)
    ts_advise (finding, NULL, _ ("In the heap profile, %s grows steadily, by %s a minute."), band,
               ts_format_bytes (culprit.grower.bytes_per_minute).text);
  if (thunks != NULL)
    ts_advise (finding, NULL, _ ("So does %s, in step with it: force that thunk."), thunks);
  else if (band != NULL)
    ts_advise (finding, NULL, "%s",
               culprit.grower.band->kind == TS_CLOSURE_THUNK
                   ? _ ("Make what builds it strict.")
                   : _ ("Drop what refers to it, or force what is to use it."));
  else if (is_mostly_unmoved (evidence))
    ts_advise (
        finding, NULL,
        _ ("It is mostly arrays or ByteStrings, as the collector moves little of it. A slice "
           "keeps its whole string, and a small ByteString its whole block: copy those that "
           "live long to ShortByteString."));
  else
    ts_advise (finding, NULL, "%s",
               has_censuses
                   ? _ ("Sort the bands of the heap profile by growth, and make what builds the "
                        "first of them strict, or drop what refers to it.")
                   : _ ("Run with +RTS -hT -l to see which band grows. If it is thunks, "
                        "force the accumulator: foldl', modifyIORef', Data.Map.Strict or strict "
                        "fields."));
}

const TsCause ts_heap_growth_cause = {
  .id = "heap-growth",
  .title = N_ ("Live data keeps growing"),
  .tracks = { "heap", "heap-profile" },
  .rate = rate_heap_growth,
  .describe = describe_heap_growth,
  .advise = advise_heap_growth,
};
