#include <glib/gi18n-lib.h>

#include "analysis/gc/pauses.h"
#include "base/size.h"
#include "findings/rules.h"
#include "profile/heap.h"

#define MIB (G_GUINT64_CONSTANT (1) << 20)
#define LONG_PAUSE (100 * TS_MS)
#define MIN_GROWTH (4 * MIB)
#define NOTABLE_SHARE 0.15
#define HEAVY_SHARE 0.3

static TsVerdict
short_syncs (const TsRuleInput *input)
{
  const TsTally *syncs = &input->gc.short_syncs;

  if (!ts_rule_is_costly (input, syncs->total, 0.2))
    return TS_QUIET;
  return (TsVerdict){
    { "gc-sync",
      TS_SEVERITY_NOTE,
      g_strdup (_ ("Collections are often slow to start")),
      g_strdup_printf (
          _ ("Stopping all capabilities took %s, in waits of %s on average. Waits this short "
             "usually mean that the operating system had taken a capability off its core."),
          ts_rule_format_part (input, syncs->total).text,
          ts_format_duration (syncs->total / syncs->count).text),
      g_strdup_printf (
          _ ("Keep -N within the cores that are really free, for example +RTS -N%u, and make "
             "collections rarer with a larger -A."),
          MAX (input->scope->snapshot->n_caps / 2, 1)),
      syncs->total,
      syncs->worst,
      0,
      { "hec" },
      .figure = g_strdup_printf (_ ("Stopping for GC took %s"),
                                 ts_rule_format_part (input, syncs->total).text),
      .action = g_strdup (_ ("Use no more capabilities than free cores")) },
    syncs->total
  };
}

/* A capability that runs nothing has only to wake up, so it was not given a core. */
static TsVerdict
idle_straggler (const TsRuleInput *input, guint cap)
{
  const TsTally *syncs = &input->gc.long_syncs;

  return (TsVerdict){
    { "gc-sync",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Collections wait for an idle capability")),
      g_strdup_printf (
          _ ("Capabilities stood still for %s between asking for a collection and starting it. "
             "That happened %s. The longest took %s, until HEC %u, which ran no thread, "
             "joined it. "
             "“+RTS -s” does not count this as GC."),
          ts_rule_format_part (input, syncs->total).text, ts_rule_format_times (syncs->count).text,
          ts_format_duration (syncs->longest).text, cap),
      g_strdup (_ ("The operating system was slow to give that capability a core. Keep -N within "
                   "the cores that are really free, or collect on one capability with +RTS -qg.")),
      syncs->total,
      syncs->worst,
      0,
      { "hec" },
      .figure = g_strdup_printf (_ ("Waited %s to start"),
                                 ts_rule_format_part (input, syncs->total).text),
      .action = g_strdup (_ ("Lower -N, or try +RTS -qg")) },
    syncs->total,
    ts_rule_is_costly (input, syncs->total, 0.15)
  };
}

TsVerdict
ts_rule_gc_sync (const TsRuleInput *input)
{
  const TsTally *syncs = &input->gc.long_syncs;
  TsLastArrival last = { TS_LAST_WAS_UNKNOWN };
  g_autofree char *name = NULL;

  if (!ts_rule_is_costly (input, syncs->total, 0.15) && syncs->longest < LONG_PAUSE)
    return short_syncs (input);
  if (input->gc.slowest_to_start != NULL)
    last = ts_pause_find_last_arrival (input->scope->snapshot, input->gc.slowest_to_start);
  if (last.state == TS_LAST_WAS_IDLE)
    return idle_straggler (input, last.cap);
  name = last.thread != 0 ? ts_threads_full_name (input->threads, last.thread)
                          : g_strdup (_ ("the last capability"));
  return (TsVerdict){
    { "gc-sync",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Collections wait for a thread that does not stop")),
      g_strdup_printf (
          _ ("Capabilities stood still for %s between asking for a collection and starting it. "
             "That happened %s. The longest took %s, until %s stopped. “+RTS -s” does not "
             "count this as GC."),
          ts_rule_format_part (input, syncs->total).text, ts_rule_format_times (syncs->count).text,
          ts_format_duration (syncs->longest).text, name),
      g_strdup_printf (
          _ ("A thread can be stopped only when it allocates. Compile the loops that %s runs with "
             "-fno-omit-yields, and import long foreign calls as “safe”. If it does allocate, the "
             "machine had fewer free cores than -N."),
          name),
      syncs->total,
      syncs->worst,
      last.thread,
      { "hec" },
      .figure = g_strdup_printf (_ ("Waited %s, longest for %s"),
                                 ts_rule_format_part (input, syncs->total).text, name),
      .action = g_strdup (_ ("Compile its loops with -fno-omit-yields")) },
    syncs->total,
    ts_rule_is_costly (input, syncs->total, 0.15)
  };
}

/* In MiB: enough for data to die young, and for collections to take a twentieth of the time. */
static guint
better_nursery (const TsRuleInput *input)
{
  double by_share =
      (double) input->gc.nursery * 20 * (double) input->gc.pauses.total / (double) input->wall;
  double wanted = MAX (by_share, 2 * (double) input->gc.peak_live);
  guint most = CLAMP (1024 / MAX (input->scope->snapshot->n_caps, 1), 16, 128);
  guint size = 16;

  while (size * 2 <= most && (double) (size * MIB) < wanted)
    size *= 2;
  return size;
}

/* NULL without a heap profile. */
static const TsHeap *
heap_profile (const TsRuleInput *input)
{
  const TsSnapshot *snapshot = input->scope->snapshot;

  return ts_snapshot_has_censuses (snapshot) ? ts_heap (snapshot, input->cancellable) : NULL;
}

/* The pauses of the collections that took a census. */
static TsTime
census_time (const TsRuleInput *input)
{
  const TsHeap *heap = heap_profile (input);
  TsTime time = 0;

  for (guint i = 0; heap != NULL && i < input->gc.major_ranges->len; i++)
    {
      TsRange major = g_array_index (input->gc.major_ranges, TsRange, i);
      TsCensusRange within = ts_heap_censuses_in (heap, major);

      if (within.end > within.first)
        ts_time_accumulate (&time, ts_range_length (major));
    }
  return time;
}

/* It also gives the advice in short, in @action. */
static char *
gc_heavy_advice (const TsRuleInput *input, char **action)
{
  const TsCollections *gc = &input->gc;
  guint size = better_nursery (input);

  if (census_time (input) >= gc->pauses.total / 3)
    {
      *action = g_strdup (_ ("Record again without heap profiling"));
      return g_strdup (_ ("Heap profiling forces a major collection for each census. Judge GC on a "
                          "run without -h, or take fewer censuses with a larger -i."));
    }
  if (size * MIB <= gc->nursery)
    {
      *action = g_strdup (_ ("Keep less data alive, or try +RTS -F4"));
      return g_strdup (_ ("The nursery is large already. Try +RTS -F4 for fewer major collections, "
                          "and keep less data alive: use strict fields, unboxed arrays or a "
                          "compact region."));
    }
  if (gc->majors.total > gc->pauses.total / 2)
    {
      *action = g_strdup_printf (_ ("Run with +RTS -A%um -F4"), size);
      return g_strdup_printf (_ ("Run with +RTS -A%um -F4, which trades memory for fewer major "
                                 "collections, and remove any calls of performGC. Large data that "
                                 "lives long belongs in unboxed arrays or a compact region."),
                              size);
    }
  *action = g_strdup_printf (_ ("Run with +RTS -A%um"), size);
  return g_strdup_printf (_ ("Run with +RTS -A%um, so that collections are rarer and more data "
                             "dies before it is copied. That takes %s for each capability."),
                          size, ts_format_binary_size ((double) (size * MIB)).text);
}

TsVerdict
ts_rule_gc_heavy (const TsRuleInput *input)
{
  const TsCollections *gc = &input->gc;
  GString *evidence;
  char *advice;
  char *action;

  if (!ts_rule_is_costly (input, gc->pauses.total, NOTABLE_SHARE))
    return TS_QUIET;
  advice = gc_heavy_advice (input, &action);
  evidence = g_string_new (NULL);
  g_string_printf (evidence,
                   gc->leaves_out_exit
                       ? _ ("The program was paused for %s, and collected %s before its exit.")
                       : _ ("The program was paused for %s, and collected %s."),
                   ts_rule_format_part (input, gc->pauses.total).text,
                   ts_rule_format_times (gc->pauses.count).text);
  if (gc->nursery > 0)
    g_string_append_printf (evidence,
                            _ (" That copied %s, with a nursery of %s. Major collections took %s."),
                            ts_format_bytes ((double) gc->copied).text,
                            ts_format_binary_size ((double) gc->nursery).text,
                            ts_format_duration (gc->majors.total).text);
  return (TsVerdict){ { "gc-heavy",
                        ts_warning_if (ts_rule_is_costly (input, gc->pauses.total, HEAVY_SHARE)),
                        g_strdup (_ ("Much of the time goes to garbage collection")),
                        g_string_free (evidence, FALSE),
                        advice,
                        gc->pauses.total,
                        gc->pauses.worst,
                        0,
                        { "hec", "heap", "allocation" },
                        .figure = g_strdup_printf (
                            gc->leaves_out_exit ? _ ("Paused for %s, not counting the exit")
                                                : _ ("Paused for %s"),
                            ts_rule_format_part (input, gc->pauses.total).text),
                        .action = action },
                      gc->pauses.total };
}

/* A smaller nursery is no advice where GC is heavy, which asks for a larger one. */
static char *
long_pause_advice (const TsRuleInput *input, char **action)
{
  const TsCollections *gc = &input->gc;
  guint smaller = (guint) CLAMP (gc->nursery / MIB / 4, 1, 64);

  if (gc->majors.longest == gc->notable_pauses.longest)
    {
      *action = g_strdup (_ ("Try +RTS --nonmoving-gc"));
      return g_strdup (_ ("A major collection copies all live data. If response time matters, run "
                          "with +RTS --nonmoving-gc (GHC 8.10 and later, with -threaded), or move "
                          "large data that lives long into a compact region or unboxed arrays."));
    }
  if (smaller * MIB >= gc->nursery || ts_rule_is_costly (input, gc->pauses.total, NOTABLE_SHARE))
    {
      *action = g_strdup (_ ("Keep less new data alive"));
      return g_strdup (_ ("A minor collection copies what survives the nursery, so build large "
                          "data in pieces or in unboxed arrays. If it copied little, the machine "
                          "was short of cores or memory."));
    }
  *action = g_strdup_printf (_ ("Try +RTS -A%um"), smaller);
  return g_strdup_printf (_ ("A minor collection copies what survives the nursery. If response "
                             "time matters, try +RTS -A%um. If it copied little, the machine was "
                             "short of cores or memory."),
                          smaller);
}

TsVerdict
ts_rule_long_pause (const TsRuleInput *input)
{
  const TsCollections *gc = &input->gc;
  const TsTally *pauses = &gc->notable_pauses;
  GString *evidence;
  char *advice;
  char *action;

  if (pauses->count == 0)
    return TS_QUIET;
  advice = long_pause_advice (input, &action);
  evidence = g_string_new (NULL);
  g_string_printf (
      evidence,
      _ ("The longest collection stopped every thread for %s. A pause of %s or more came %s."),
      ts_format_duration (pauses->longest).text, ts_format_duration (TS_NOTABLE_PAUSE).text,
      ts_rule_format_times (pauses->count).text);
  if (gc->copied_by_longest > 0)
    g_string_append_printf (evidence, _ (" The longest copied %s."),
                            ts_format_bytes ((double) gc->copied_by_longest).text);
  return (TsVerdict){ { "long-pause",
                        ts_warning_if (pauses->longest >= LONG_PAUSE),
                        g_strdup (_ ("A collection paused the program for a long time")),
                        g_string_free (evidence, FALSE),
                        advice,
                        pauses->total,
                        pauses->worst,
                        0,
                        { "hec", "heap" },
                        .figure = g_strdup_printf (_ ("The longest pause took %s"),
                                                   ts_format_duration (pauses->longest).text),
                        .action = action },
                      /* Where these pauses are most of GC, they are why it is heavy. */
                      pauses->total > gc->pauses.total / 2 ? gc->pauses.total + 1 : pauses->total };
}

/* The latest sample within the first @share of the time up to @peak, or else the first. */
static double
live_at (const TsRuleInput *input, const TsSample *peak, double share)
{
  const TsSample *first = (const TsSample *) input->gc.live->data;
  TsTime time = input->range.start + (TsTime) (share * (double) (peak->time - input->range.start));

  while (peak > first && peak->time > time)
    peak--;
  return (double) peak->value;
}

/* Whether, up to the @peak, it rises often, by much, and until the end. */
static gboolean
keeps_growing (const TsRuleInput *input, guint peak, guint n_rises)
{
  const TsSample *live = (const TsSample *) input->gc.live->data;
  double top = (double) live[peak].value;

  return peak >= 3 && n_rises * 4 >= peak * 3 && live[peak].value - live[0].value >= MIN_GROWTH
         && top >= 1.25 * live_at (input, &live[peak], 0.5)
         && top >= 1.07 * live_at (input, &live[peak], 0.8);
}

static gboolean
is_past (const TsRuleInput *input, const TsSample *sample, double share)
{
  return ts_rule_is_costly (input, sample->time - input->range.start, share);
}

/* Thunks are released as they are forced, which can take as long as it took to build them. Working
 * data levels off instead, and that of a short phase is gone early. */
static gboolean
is_released_late (const TsRuleInput *input, const TsSample *peak, const TsSample *last)
{
  const TsSample *level = peak;

  for (const TsSample *sample = peak + 1; sample <= last; sample++)
    if (sample->value < peak->value / 2)
      return is_past (input, sample, 2.0 / 3);
    else if ((double) sample->value < 0.9 * (double) level->value)
      level = sample;
    else if (sample->time - level->time > input->wall / 5)
      return FALSE;
  return level != peak;
}

/* Major collections thin out as the heap grows, so the last of them can come only halfway. Where GC
 * is heavy it can come earlier still: forcing the thunks then takes longer than building them. */
static gboolean
fills_run (const TsRuleInput *input, const TsSample *peak)
{
  const TsSample *last = &g_array_index (input->gc.live, TsSample, input->gc.live->len - 1);
  double earliest = ts_rule_is_costly (input, input->gc.pauses.total, HEAVY_SHARE) ? 0.2 : 0.4;

  return is_past (input, peak, 0.8)
         || (is_past (input, peak, earliest)
             && (peak == last || is_released_late (input, peak, last)));
}

/* The band that grew most, or NULL if none grew by enough to matter. */
static const TsHeapBand *
find_growing_band (const TsRuleInput *input, TsRange range, gint64 *growth)
{
  const TsHeap *heap = heap_profile (input);
  const TsHeapBand *found = NULL;
  TsCensusRange span = heap != NULL ? ts_heap_censuses_in (heap, range) : (TsCensusRange){ 0 };

  *growth = MIN_GROWTH / 4;
  for (guint i = 0; span.end > span.first + 1 && i < heap->n_bands; i++)
    {
      TsBandFigures figures = ts_heap_band_figures (&heap->bands[i], span);

      if (figures.growth > *growth)
        {
          *growth = figures.growth;
          found = &heap->bands[i];
        }
    }
  return found;
}

static char *
heap_growth_advice (const TsRuleInput *input, TsRange range)
{
  gint64 growth;
  const TsHeapBand *band =
      find_growing_band (input, (TsRange){ input->range.start, range.end }, &growth);
  g_autofree char *name = NULL;

  if (band == NULL)
    return g_strdup (
        ts_snapshot_has_censuses (input->scope->snapshot)
            ? _ ("Unless the program is meant to keep this data, it is a space leak. Sort the "
                 "bands of the heap profile by growth, "
                 "and make what builds the first of them strict, or drop what refers to it.")
            : _ ("Unless the program is meant to keep this data, it is a space leak. Run with "
                 "+RTS -hT -l to see which band peaks highest. If it is "
                 "thunks, force the accumulator: foldl', modifyIORef', Data.Map.Strict or strict "
                 "fields."));
  name = *band->location != '\0' ? g_strdup_printf (_ ("“%s” (%s)"), band->name, band->location)
                                 : g_strdup_printf (_ ("“%s”"), band->name);
  return g_strdup_printf (_ ("Unless the program is meant to keep this data, it is a space leak. "
                             "The band of the heap profile that grew most is %s, by %s. Make what "
                             "builds it strict, or drop what refers to it."),
                          name, ts_format_bytes ((double) growth).text);
}

TsVerdict
ts_rule_heap_growth (const TsRuleInput *input)
{
  const TsCollections *gc = &input->gc;
  const TsSample *live = (const TsSample *) gc->live->data;
  guint peak = 0;
  guint n_rises = 0;
  TsRange range;

  for (; peak < gc->live->len && live[peak].value < gc->peak_live; peak++)
    n_rises += live[peak + 1].value > live[peak].value;
  if (gc->live->len == 0 || !keeps_growing (input, peak, n_rises)
      || !fills_run (input, &live[peak]))
    return TS_QUIET;
  /* A range leaves out its end, and this one must hold the peak. */
  range = (TsRange){ live[0].time, live[peak].time + 1 };
  return (TsVerdict){
    { "heap-growth",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Live data keeps growing")),
      g_strdup_printf (_ ("It grew from %s to %s in %s without levelling off, and rose at %u of %u "
                          "major collections."),
                       ts_format_bytes ((double) live[0].value).text,
                       ts_format_bytes ((double) gc->peak_live).text,
                       ts_format_duration (ts_range_length (range)).text, n_rises, peak),
      heap_growth_advice (input, range),
      gc->majors.total,
      range,
      0,
      { "heap", "heap-profile" },
      .figure = g_strdup_printf (_ ("From %s to %s"), ts_format_bytes ((double) live[0].value).text,
                                 ts_format_bytes ((double) gc->peak_live).text),
      .action = g_strdup (ts_snapshot_has_censuses (input->scope->snapshot)
                              ? _ ("Look for a leak in the Heap tab")
                              : _ ("Look for a leak with +RTS -hT -l")) },
    /* Growth makes GC heavy and its pauses long, unless a nursery below any default does. */
    gc->nursery == 0 || gc->nursery >= MIB ? gc->pauses.total + 2 : gc->majors.total
  };
}
