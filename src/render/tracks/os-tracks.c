#include "render/tracks/os-tracks.h"

#include <glib/gi18n-lib.h>

#include "base/hash.h"
#include "base/units.h"
#include "render/tracks/graph.h"
#include "render/tracks/os-row.h"
#include "render/tracks/perf-gaps.h"
#include "render/tracks/perf-graphs.h"

/* The busiest few threads are always shown. More are shown up to a limit, unless they hardly
 * ran. */
#define FEW_THREADS 4
#define MANY_THREADS 32
#define LEAST_SHARE 0.02 /* of the busiest thread's time */

typedef struct
{
  guint place;
  TsTime busy;
} Ranked;

static const TsTrackClass cpu_track;

/* A track's data is its index among the recording's threads or CPUs. The row's changes are NULL if
 * the file was rewritten and no longer has that index. */
static TsOsRow
row_of (const TsTrack *track, const TsView *view)
{
  const TsPerf *perf = view->scope.snapshot->perf;
  guint place = GPOINTER_TO_UINT (track->data);
  TsOsRow row = { perf, NULL, track->class == &cpu_track };

  if (perf != NULL && place < (row.is_cpu ? perf->n_cpus : perf->n_threads))
    row.changes = row.is_cpu ? &perf->cpus[place].changes : &perf->threads[place].changes;
  return row;
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  TsOsRow row = row_of (track, &frame->view);

  if (row.changes != NULL)
    ts_os_row_build (&row, frame, box, scene);
  ts_perf_losses_build (frame, box, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  TsOsRow row = row_of (track, view);

  if (row.changes == NULL)
    return;
  ts_hit_say (found, row.is_cpu ? "%s" : _ ("OS thread %s"), track->title);
  ts_os_row_hit (&row, view, x, found);
  ts_perf_gaps_hit (view, x, found);
}

/* Without context switches in the recording, samples can say only how much of the time a thread was
 * on a CPU. */
static void
sample_thread (const TsTrack *track, const TsFrame *frame, double *shares)
{
  TsOsRow row = row_of (track, &frame->view);

  if (row.changes != NULL && ts_perf_samples_time (row.perf))
    ts_perf_add_sampled_load (
        frame, row.perf->counters,
        ts_perf_samples (row.perf, &row.perf->threads[GPOINTER_TO_UINT (track->data)], 0), 1,
        shares);
}

static void
build_sampled (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  g_autofree double *load = g_new0 (double, frame->n_columns);
  float *shares =
      ts_scene_band (scene, box, frame->n_columns, &frame->colours[TS_COLOUR_ON_CPU], 1);

  sample_thread (track, frame, load);
  for (guint i = 0; i < frame->n_columns; i++)
    shares[i] = (float) MIN (load[i], 1);
  ts_perf_losses_build (frame, box, scene);
}

static void
hit_sampled (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  g_autoptr (TsFrame) frame = ts_frame_new_for_range (view, pixel);
  double load = 0;

  sample_thread (track, frame, &load);
  ts_graph_say_when (found, track->title, pixel);
  ts_hit_say (found, _ ("On a CPU: about %s, going by samples"),
              ts_format_share (MIN (load, 1)).text);
  ts_hit_say (found, "%s", _ ("perf record --switch-events gives the exact times"));
  ts_perf_gaps_hit (view, x, found);
}

static void
list_thread_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  ts_os_states_list_legend (TS_OS_SLEEPING, theme, legend);
}

static void
list_cpu_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  ts_os_states_list_legend (TS_OS_ON_CPU, theme, legend);
}

static const TsTrackClass cpu_track = {
  { 1.05, 1.4, 2.2 }, build, hit, list_cpu_legend, .has_header = TRUE
};
static const TsTrackClass thread_track = {
  { 1.05, 1.4, 2.2 }, build, hit, list_thread_legend, .has_header = TRUE
};
static const TsTrackClass sampled_track = {
  { 1.05, 1.4, 2.2 }, build_sampled, hit_sampled, list_cpu_legend, .has_header = TRUE
};

static TsTime
time_busy (const TsPerf *perf, const TsOsThread *thread)
{
  TsTime times[TS_N_OS_STATES];
  gsize known = 0;

  if (!perf->has_switches)
    return (TsTime) ts_perf_samples (perf, thread, 0)->length;
  ts_os_times_before (&thread->changes, perf->span.end, &known, times);
  return times[TS_OS_ON_CPU];
}

static int
compare_busiest_first (gconstpointer a, gconstpointer b)
{
  TsTime first = ((const Ranked *) a)->busy;
  TsTime second = ((const Ranked *) b)->busy;

  return (first < second) - (first > second);
}

/* For each thread, whether it is shown until the user says otherwise. */
static gboolean *
choose_threads (const TsPerf *perf)
{
  g_autoptr (GArray) ranks = g_array_new (FALSE, FALSE, sizeof (Ranked));
  gboolean *is_shown = g_new0 (gboolean, perf->n_threads);
  gboolean has_program = FALSE;

  for (guint i = 0; i < perf->n_threads; i++)
    has_program |= perf->threads[i].is_program;
  for (guint i = 0; i < perf->n_threads; i++)
    if (perf->threads[i].is_program || !has_program)
      g_array_append_vals (ranks, &(Ranked){ i, time_busy (perf, &perf->threads[i]) }, 1);
  g_array_sort (ranks, compare_busiest_first);
  for (guint i = 0; i < MIN (ranks->len, MANY_THREADS); i++)
    {
      const Ranked *rank = &g_array_index (ranks, Ranked, i);

      is_shown[rank->place] =
          i < FEW_THREADS
          || (double) rank->busy > LEAST_SHARE * (double) g_array_index (ranks, Ranked, 0).busy;
    }
  return is_shown;
}

/* The kernel reuses thread ids, so later threads get a suffix: "os-thread-7", then
 * "os-thread-7-2". */
static char *
take_thread_id (GHashTable *uses, guint32 tid)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (uses, GUINT_TO_POINTER (tid))) + 1;

  g_hash_table_insert (uses, GUINT_TO_POINTER (tid), GUINT_TO_POINTER (number));
  return number > 1 ? g_strdup_printf ("os-thread-%u-%u", tid, number)
                    : g_strdup_printf ("os-thread-%u", tid);
}

static void
register_threads (TsTrackList *list, const TsPerf *perf)
{
  g_autofree gboolean *is_shown = choose_threads (perf);
  g_autoptr (GHashTable) uses = g_hash_table_new (ts_number_hash, NULL);

  for (guint i = 0; i < perf->n_threads; i++)
    {
      g_autofree char *id = take_thread_id (uses, perf->threads[i].tid);
      const char *group = is_shown[i] ? N_ ("OS threads") : N_ ("Other OS threads");
      TsTrack *track = ts_track_list_register (
          list, (TsTrackSpec){ perf->has_switches ? &thread_track : &sampled_track, id, group,
                               group, TS_PLACE_OS_THREADS, TS_NO_CAP, is_shown[i] });

      track->data = GUINT_TO_POINTER (i);
      ts_track_list_rename (list, track, ts_os_thread_title (&perf->threads[i]));
    }
}

static void
register_cpus (TsTrackList *list, const TsPerf *perf)
{
  for (guint i = 0; i < perf->n_cpus; i++)
    {
      g_autofree char *id = g_strdup_printf ("cpu-%u", perf->cpus[i].id);
      TsTrack *track =
          ts_track_list_register (list, (TsTrackSpec){ &cpu_track, id, N_ ("CPUs"), N_ ("CPUs"),
                                                       TS_PLACE_CPUS, TS_NO_CAP, TRUE });

      track->data = GUINT_TO_POINTER (i);
      ts_track_list_rename (list, track, g_strdup_printf (_ ("CPU %u"), perf->cpus[i].id));
    }
}

void
ts_os_tracks_register (TsTrackList *list, const TsScope *scope)
{
  const TsPerf *perf = scope->snapshot->perf;

  if (perf == NULL)
    return;
  if (perf->has_switches)
    register_cpus (list, perf);
  if (perf->has_switches || ts_perf_samples_time (perf))
    register_threads (list, perf);
}
