/* The tracks that a log has, in order. It grows as the log loads, and keeps the user's choices. */
#pragma once

#include "render/timeline/track.h"

/* The default order. Tracks of the same place go by capability. */
typedef enum
{
  TS_PLACE_ACTIVITY,
  TS_PLACE_CAPS,
  TS_PLACE_PATH,
  TS_PLACE_THREADS,
  TS_PLACE_SPARKS,
  TS_PLACE_SPANS,
  TS_PLACE_PERF_GAPS,
  TS_PLACE_CPU_USE,
  TS_PLACE_CPUS,
  TS_PLACE_OS_THREADS,
  TS_PLACE_COUNTERS,
  TS_PLACE_NONMOVING,
  TS_PLACE_THREAD_STATES,
  TS_PLACE_PAUSES,
  TS_PLACE_HEAP,
  TS_PLACE_HEAP_PROFILE,
  TS_PLACE_ALLOCATION,
  TS_PLACE_SPARK_CREATION,
  TS_PLACE_SPARK_CONVERSION,
  TS_PLACE_SPARK_POOL,
} TsTrackPlace;

typedef struct
{
  GPtrArray *tracks; /* TsTrack */
  GHashTable *by_id;
  GPtrArray *pending;  /* GVariant or NULL: the layout of tracks that have not appeared */
  char *grouping;      /* the thread view's rule, or NULL in the capability view */
  gboolean is_renamed; /* during this update */
} TsTrackList;

/* Has the run build what the tracks only peek at: its threads, the account and the sparks.
 * For workers. FALSE if cancelled. */
gboolean ts_tracks_prepare (const TsSnapshot *snapshot, GCancellable *cancellable);

TsTrackList *ts_track_list_new (void);
void ts_track_list_free (TsTrackList *list);

/* Adds the tracks that @scope has events for. Returns whether the list or its defaults changed. */
gboolean ts_track_list_update (TsTrackList *list, const TsScope *scope);

static inline TsTrack *
ts_track_list_at (const TsTrackList *list, guint index)
{
  return g_ptr_array_index (list->tracks, index);
}

/* Returns NULL if no track has that @id. */
TsTrack *ts_track_list_find (const TsTrackList *list, const char *id);

/* Finds the track, or makes it if @id describes one that users can ask for. Otherwise NULL. */
TsTrack *ts_track_list_obtain (TsTrackList *list, const char *id);

/* Takes ownership of @title. */
void ts_track_list_rename (TsTrackList *list, TsTrack *track, char *title);

/* Frees @track. */
void ts_track_list_remove (TsTrackList *list, TsTrack *track);

/* Puts @track where @other is, which moves aside. */
void ts_track_list_move (TsTrackList *list, TsTrack *track, const TsTrack *other);

/* The legend (TsLegendEntry) of the tracks that are shown. */
GArray *ts_track_list_legend (const TsTrackList *list, const TsTheme *theme);

/* Describes a track that the log has data for. Each kind of track registers its own in every
 * update. */
typedef struct
{
  const TsTrackClass *class;
  const char *id;    /* a capability's number is added to it */
  const char *title; /* untranslated; for a capability it has a %u */
  const char *group;
  TsTrackPlace place;
  guint cap;
  gboolean is_shown;
} TsTrackSpec;

/* Adds the track, with no data, unless the list has it already. Either way it returns the track. */
TsTrack *ts_track_list_register (TsTrackList *list, TsTrackSpec spec);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTrackList, ts_track_list_free)
