/* The causes of idle time that nothing more particular explains: too little parallel work. */
#include <glib/gi18n-lib.h>

#include "analysis/path/path.h"
#include "findings/cause.h"

#define MOST_NAMED 3
#define PIECES_FOR_EACH_CAP 10

/* A thread that has only a sliver of the path explains nothing, so it is not named. */
static void
name_path (const TsEvidence *evidence, TsFinding *finding)
{
  TsScope scope = { evidence->scope->snapshot, finding->worst, evidence->scope->filter };
  g_autoptr (TsPath) path = ts_path_new (&scope, finding->thread, evidence->cancellable);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; path != NULL && i < MIN (path->threads->len, MOST_NAMED); i++)
    {
      const TsPathThread *thread = &g_array_index (path->threads, TsPathThread, i);
      g_autofree char *name = ts_threads_full_name (evidence->threads, thread->id);

      if (thread->time < ts_range_length (finding->worst) / 20)
        break;
      g_string_append (names, i > 0 ? "; " : "");
      g_string_append_printf (names, _ ("%s, which ran for %s"), name,
                              ts_format_duration (thread->running).text);
    }
  if (names->len > 0)
    ts_finding_say (finding, _ ("Its critical path runs through %s."), names->str);
}

static void
describe_stretches (const TsEvidence *evidence, TsFinding *finding, const TsStretches *stretches)
{
  guint n_caps = evidence->schedule.n_caps;
  const TsTally *all = &stretches->all;
  double busy = stretches->running / (double) MAX (all->total, 1);
  TsFormatted time = ts_format_part (evidence, all->total);

  ts_finding_point_at (finding, all);
  finding->figure =
      busy < 1.05 && busy >= 0.95
          ? g_strdup_printf (_ ("Only 1 of %u capabilities was busy for %s"), n_caps, time.text)
          : g_strdup_printf (_ ("On average, only %s of %u capabilities were busy for %s"),
                             ts_format_amount (round (busy * 10) / 10).text, n_caps, time.text);
  ts_finding_say (finding, _ ("%s. The longest stretch accounts for %s."), finding->figure,
                  ts_format_duration (all->longest).text);
  if ((double) finding->cost < 0.8 * (double) all->total * (1 - busy / n_caps))
    ts_finding_say (finding, _ ("Other causes account for some of that."));
}

static void
describe_serial (const TsEvidence *evidence, TsFinding *finding)
{
  const TsIdleTimes *times = &evidence->schedule.times;
  guint n_pieces = evidence->schedule.n_caps * PIECES_FOR_EACH_CAP;

  describe_stretches (evidence, finding, &times->serial);
  name_path (evidence, finding);
  if (times->parallel >= times->active / 50)
    {
      ts_advise (
          finding, _ ("Parallelise it, or overlap it with the rest"),
          _ ("While that part stays sequential, no number of cores makes the run more than "
             "%s times faster. Parallelise it, or overlap it with the rest by producing "
             "its results in pieces; traceMarkerIO shows what it is."),
          ts_format_amount (
              round (10 * (double) evidence->wall / (double) MAX (times->serial.all.total, 1)) / 10)
              .text);
      return;
    }
  finding->title = g_strdup (_ ("Hardly anything runs in parallel"));
  if (evidence->sparks.total > 0 && evidence->sparks.total < n_pieces)
    {
      ts_advise (
          finding, _ ("Make more sparks, of similar size"),
          _ ("The program made few sparks: %s in all. Split the work into %u or more of similar "
             "size, and have each evaluate its result in full, as rdeepseq does."),
          ts_format_count ((gint64) evidence->sparks.total).text, n_pieces);
      return;
    }
  ts_advise (finding, _ ("Add sparks or threads, or use one capability"),
             _ ("Give the other capabilities work with sparks or threads. If there are threads "
                "already, they may return their results unevaluated: use “evaluate . force” in "
                "each. If the program is meant to be sequential, it needs only one capability."));
}

const TsCause ts_serial_phase_cause = {
  .id = "serial-phase",
  .title = N_ ("Part of the run is sequential"),
  .loss = N_ ("sequential work"),
  .tracks = { "activity", "hec", "critical-path" },
  .describe = describe_serial,
};

static void
describe_queueing (const TsEvidence *evidence, TsFinding *finding)
{
  finding->title = g_strdup (_ ("Threads queue on some capabilities while others are idle"));
  describe_stretches (evidence, finding, &evidence->schedule.times.queued);
  if (evidence->schedule.workers_move)
    ts_advise (finding, _ ("Check the cores, and let threads yield"),
               _ ("Threads do move between capabilities here, but late. Check that the machine had "
                  "a free core for each capability. A capability shares its queue only when its "
                  "thread stops, so call “yield” after forking, and compile loops that do not "
                  "allocate with -fno-omit-yields."));
  else
    ts_advise (
        finding, _ ("Use forkIO, or spread out forkOn"),
        _ ("Threads made with forkOn never move, and none does under +RTS -qm. Use forkIO, "
           "or spread the numbers given to forkOn over all capabilities. A loop that does "
           "not allocate also keeps threads from moving: compile it with -fno-omit-yields."));
}

static void
describe_imbalance (const TsEvidence *evidence, TsFinding *finding)
{
  const TsIdleTimes *times = &evidence->schedule.times;
  guint n_pieces = evidence->schedule.n_caps * PIECES_FOR_EACH_CAP;
  g_autofree char *action = g_strdup_printf (_ ("Split it into %u pieces or more"), n_pieces);

  if (evidence->losses.queueing > finding->cost / 2)
    {
      describe_queueing (evidence, finding);
      return;
    }
  describe_stretches (evidence, finding, &times->straggling);
  name_path (evidence, finding);
  ts_advise (
      finding, action,
      _ ("Split the work into at least %u pieces of at most %s each, start the largest first, "
         "and let idle workers take the next from a shared queue or the spark pool."),
      n_pieces, ts_format_duration (times->active / 20).text);
}

const TsCause ts_imbalance_cause = {
  .id = "imbalance",
  .title = N_ ("The work is shared out unevenly"),
  .loss = N_ ("uneven work"),
  .tracks = { "activity", "hec", "critical-path" },
  .describe = describe_imbalance,
};
