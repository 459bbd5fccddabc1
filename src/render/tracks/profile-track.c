#include "render/tracks/profile-track.h"

#include <glib/gi18n-lib.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "index/cursor.h"
#include "profile/native-samples.h"
#include "profile/sample-source.h"
#include "profile/time-samples.h"
#include "render/tracks/flame-row.h"

#define MOST_SHOWN 4 /* with more profiles than this, they start hidden */
#define BUSY_PART 10 /* a busy thread has over a tenth of the samples */

typedef struct
{
  TsSnapshot *snapshot; /* owns the samples */
  TsFlameChart *chart;
} Charted;

static void
charted_free (gpointer data)
{
  Charted *charted = data;

  ts_flame_chart_free (charted->chart);
  ts_snapshot_unref (charted->snapshot);
  g_free (charted);
}

static void
store_chart (const TsSampling *sampling, const TsScope *scope, TsCacheEntry *entry)
{
  Charted *charted;

  if (sampling == NULL)
    return;
  charted = g_new (Charted, 1);
  *charted = (Charted){ ts_snapshot_ref (scope->snapshot), ts_flame_chart_new (sampling, scope) };
  entry->value = charted;
  entry->size = charted->chart->size;
}

static void
make_chart (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  store_chart (ts_time_samples (scope->snapshot, cancellable), scope, entries);
}

static void
make_native_chart (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
                   GCancellable *cancellable)
{
  store_chart (ts_default_samples (scope->snapshot, cancellable), scope, entries);
}

static const TsFlameChart *
get_chart (const TsView *view, gboolean is_native)
{
  static const TsProducer producers[] = { { make_chart, charted_free, TRUE },
                                          { make_native_chart, charted_free, TRUE } };
  const Charted *charted = ts_track_cache_get (view->cache, &producers[is_native], "");

  return charted != NULL ? charted->chart : NULL;
}

/* A native track shows perf's samples of one OS thread. Its data is the index of its series. */
static gboolean
is_native (const TsTrack *track)
{
  return track->cap == TS_NO_CAP;
}

static gboolean
find_series (const TsFlameChart *chart, const TsTrack *track, guint *series)
{
  const TsSampling *sampling = chart->sampling;

  if (is_native (track))
    {
      *series = GPOINTER_TO_UINT (track->data);
      return *series < sampling->series->len;
    }
  for (*series = 0; *series < sampling->series->len; ++*series)
    if (ts_sampling_series (sampling, *series)->cap == track->cap)
      return TRUE;
  return FALSE;
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsFlameChart *chart = get_chart (&frame->view, is_native (track));
  guint series;

  if (chart == NULL)
    ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
  else if (find_series (chart, track, &series))
    ts_flame_row_build (chart, series, frame, box, scene);
  else
    ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_FAINT_TEXT], _ ("No samples."));
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsFlameChart *chart = get_chart (view, is_native (track));
  guint series;

  if (chart != NULL && find_series (chart, track, &series))
    ts_flame_row_hit (chart, series, view, box, x, y, found);
}

static const TsTrackClass profile_track = {
  { 3.2, 6.4, 24 }, build, hit, ts_flame_row_list_legend
};

gboolean
ts_activity_is_sampled (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_TIME_SAMPLE)
         && !ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD);
}

/* The track has the same rank as its capability's, which was registered first, so it lands just
 * below that. */
static void
register_cap (TsTrackList *list, guint cap, gboolean is_shown)
{
  ts_track_list_register (list, (TsTrackSpec){ &profile_track, "profile", N_ ("Profile %u"),
                                               N_ ("Capabilities"), TS_PLACE_CAPS, cap, is_shown })
      ->is_set_aside = list->grouping != NULL;
}

/* With +RTS -l-a, the log has no lanes for capabilities. Each tick has one sample for each of them,
 * so the first tick tells how many there are. */
static void
register_for_first_tick (TsTrackList *list, const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TIME_SAMPLE), TS_TIES_IN_FILE_ORDER);
  const TsEvent *event;

  for (guint cap = 0; cap < TS_MAX_CAPS && (event = ts_cursor_next (cursor)) != NULL
                      && ts_load_be32 (event->payload) == cap;
       cap++)
    register_cap (list, cap, TRUE);
}

/* Returns how many samples a thread needs for its chart to be shown by default. If many threads are
 * that busy none is shown, because they would crowd out all other rows. */
static gsize
find_least_shown (const TsPerf *perf, guint counter)
{
  gsize total = 0, least;
  guint n_busy = 0;

  for (guint i = 0; i < perf->n_threads; i++)
    total += ts_perf_samples (perf, &perf->threads[i], counter)->length;
  least = total / BUSY_PART + 1;
  for (guint i = 0; i < perf->n_threads; i++)
    n_busy += ts_perf_samples (perf, &perf->threads[i], counter)->length >= least;
  return n_busy <= MOST_SHOWN && perf->counters[counter].interval > 0 ? least : G_MAXSIZE;
}

/* The kernel reuses the ids of threads that have ended, so a repeated id gets a suffix. */
static char *
name_track (GHashTable *tids, guint32 tid, guint series)
{
  return g_hash_table_add (tids, GUINT_TO_POINTER (tid))
             ? g_strdup_printf ("os-profile-%u", tid)
             : g_strdup_printf ("os-profile-%u-%u", tid, series);
}

static void
register_native (TsTrackList *list, const TsPerf *perf, guint counter)
{
  gsize least_shown = find_least_shown (perf, counter);
  g_autoptr (GHashTable) tids = g_hash_table_new (ts_number_hash, NULL);

  for (guint i = 0, series = 0; i < perf->n_threads; i++)
    if (ts_perf_samples (perf, &perf->threads[i], counter)->length > 0)
      {
        const TsOsThread *thread = &perf->threads[i];
        g_autofree char *id = name_track (tids, thread->tid, series);
        TsTrack *track = ts_track_list_register (
            list, (TsTrackSpec){ &profile_track, id, N_ ("Profile"), N_ ("OS thread profiles"),
                                 TS_PLACE_OS_THREADS, TS_NO_CAP,
                                 ts_perf_samples (perf, thread, counter)->length >= least_shown });

        track->data = GUINT_TO_POINTER (series++);
        ts_track_list_rename (list, track, g_strdup_printf (_ ("Profile %u"), thread->tid));
      }
}

void
ts_profile_tracks_register (TsTrackList *list, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gboolean is_shown = ts_activity_is_sampled (snapshot)
                      || ts_filter_count_caps (scope->filter, snapshot) <= MOST_SHOWN;
  guint counter;

  if (ts_has_native_samples (snapshot) && ts_native_find_counter (snapshot, NULL, &counter, NULL))
    register_native (list, snapshot->perf, counter);
  if (!ts_has_time_samples (snapshot))
    return;
  for (guint i = 0; i < snapshot->n_caps; i++)
    register_cap (list, snapshot->lanes[i].cap, is_shown);
  if (snapshot->n_caps == 0)
    register_for_first_tick (list, snapshot);
}

TsTime
ts_profile_sample_activity (TsFrame *frame, double *values)
{
  const TsFlameChart *chart = get_chart (&frame->view, FALSE);
  g_autofree TsSampledShares *shares = g_new0 (TsSampledShares, frame->n_columns);

  if (chart == NULL)
    return 0;
  for (guint i = 0; i < chart->sampling->series->len; i++)
    ts_flame_chart_add_shares (chart, i, frame->edges, frame->n_columns, shares);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      *values++ = shares[i].running;
      *values++ = shares[i].collecting;
    }
  return frame->snapshot->known_until;
}
