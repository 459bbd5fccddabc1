#include "live/live.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "live/stream-joiner.h"

#define PUBLISH_EVERY (20 * G_TIME_SPAN_MILLISECOND)
#define LAG TS_SECOND

struct TsLive
{
  TsLiveReader *reader;
  TsStreamJoiner *joiner; /* used only by the indexing thread */
  GThread *thread;
  _Atomic gboolean abandoned;

  GMutex given_lock; /* for the next three */
  TsTotals *given;   /* the last that anyone asked for */
  TsTimings *given_timings;
  guint given_run;

  GMutex lock; /* for all below */
  TsSnapshot *snapshot;
  TsLiveStatus status;
  TsTotals *totals;
  TsTimings *timings;
  guint64 changes;
};

static void
publish (TsLive *live, gboolean is_final)
{
  TsLiveStatus status;
  TsSnapshot *snapshot = ts_stream_joiner_snapshot (live->joiner, &status);
  TsTotals *totals = ts_totals_copy (ts_stream_joiner_get_totals (live->joiner));
  g_autoptr (TsTotals) old_totals = live->totals;
  g_autoptr (TsTimings) old_timings = live->timings;
  TsSnapshot *old = live->snapshot;

  g_mutex_lock (&live->lock);
  live->snapshot = snapshot;
  live->totals = totals;
  live->timings = ts_timings_ref (ts_stream_joiner_get_timings (live->joiner));
  live->status = status;
  live->status.is_final = is_final;
  live->changes++;
  g_mutex_unlock (&live->lock);
  g_clear_pointer (&old, ts_snapshot_unref);
}

static gpointer
index_chunks (gpointer data)
{
  TsLive *live = data;
  gboolean has_news = FALSE;
  gint64 due = 0;

  while (!live->abandoned)
    {
      g_autofree TsChunk *chunk = ts_live_reader_pop (
          live->reader, has_news ? due - g_get_monotonic_time () : PUBLISH_EVERY);
      gboolean is_last = chunk != NULL && chunk->type == TS_CHUNK_STOPPED;

      /* Ending a trace waits for its trim, so the last bytes are published first. */
      if (has_news && chunk != NULL && chunk->type == TS_CHUNK_CLOSED)
        publish (live, FALSE);
      if (chunk != NULL)
        has_news |= ts_stream_joiner_take (live->joiner, chunk);
      has_news |= ts_stream_joiner_poll (live->joiner);
      if (is_last || (has_news && g_get_monotonic_time () >= due))
        {
          publish (live, is_last);
          has_news = FALSE;
          due = g_get_monotonic_time () + PUBLISH_EVERY;
        }
      if (is_last)
        break;
    }
  return NULL;
}

static TsLive *
start (TsLiveReader *reader, const TsKeep *keep)
{
  TsLive *live;

  if (reader == NULL)
    return NULL;
  live = g_atomic_rc_box_new0 (TsLive);
  live->reader = reader;
  live->joiner = ts_stream_joiner_new (keep != NULL ? *keep : (TsKeep){ 0 });
  live->given = ts_totals_new ();
  live->given_timings = ts_timings_new ();
  g_mutex_init (&live->given_lock);
  g_mutex_init (&live->lock);
  publish (live, FALSE);
  live->thread = g_thread_new ("live-index", index_chunks, live);
  return live;
}

TsLive *
ts_live_follow (const char *path, const TsKeep *keep, GError **error)
{
  return start (ts_live_reader_follow (path, error), keep);
}

TsLive *
ts_live_connect (const char *address, const TsKeep *keep, GError **error)
{
  return start (ts_live_reader_connect (address, TS_LIVE_READER_BACKLOG, error), keep);
}

TsLive *
ts_live_receive (int socket, const TsKeep *keep)
{
  return start (ts_live_reader_receive (socket), keep);
}

TsLive *
ts_live_ref (TsLive *live)
{
  return g_atomic_rc_box_acquire (live);
}

static void
live_clear (gpointer data)
{
  TsLive *live = data;

  live->abandoned = TRUE;
  ts_live_reader_abandon (live->reader);
  g_thread_join (live->thread);
  ts_live_reader_free (live->reader);
  ts_stream_joiner_free (live->joiner);
  ts_snapshot_unref (live->snapshot);
  ts_totals_free (live->totals);
  ts_totals_free (live->given);
  ts_timings_unref (live->timings);
  ts_timings_unref (live->given_timings);
  g_mutex_clear (&live->given_lock);
  g_mutex_clear (&live->lock);
}

void
ts_live_unref (TsLive *live)
{
  g_atomic_rc_box_release_full (live, live_clear);
}

void
ts_live_stop (TsLive *live)
{
  ts_live_reader_stop (live->reader);
}

TsSnapshot *
ts_live_snapshot (TsLive *live)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&live->lock);

  return ts_snapshot_ref (live->snapshot);
}

TsLiveStatus
ts_live_get_status (TsLive *live)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&live->lock);

  return live->status;
}

TsTotals *
ts_live_get_totals (TsLive *live, TsTimings **timings, GCancellable *cancellable)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&live->given_lock);
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsTimings) dropped = NULL;
  g_autoptr (TsTotals) totals = NULL;
  guint run;

  g_mutex_lock (&live->lock);
  snapshot = ts_snapshot_ref (live->snapshot);
  totals = ts_totals_copy (live->totals);
  dropped = ts_timings_ref (live->timings);
  run = live->status.run;
  g_mutex_unlock (&live->lock);

  *timings = ts_timings_complete (dropped, snapshot, cancellable);
  if (*timings == NULL)
    return NULL;
  ts_totals_update (totals, snapshot);
  if (run == live->given_run)
    {
      ts_totals_keep_rising (totals, live->given);
      ts_timings_keep_rising (*timings, live->given_timings);
    }
  ts_timings_unref (live->given_timings);
  live->given_timings = ts_timings_ref (*timings);
  ts_totals_free (live->given);
  live->given = ts_totals_copy (totals);
  live->given_run = run;
  return g_steal_pointer (&totals);
}

gboolean
ts_live_takes_commands (TsLive *live)
{
  return ts_live_reader_get_control (live->reader) != NULL;
}

/* Until a header has come, the other end may not be an eventlog's socket at all, or may be serving
 * another client. */
gboolean
ts_live_send (TsLive *live, TsControlCommand command, GError **error)
{
  TsControl *control = ts_live_reader_get_control (live->reader);

  if (control == NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                         _ ("Commands need a program with eventlog-socket, and --connect"));
  else if (ts_live_get_status (live).state != TS_LIVE_CONNECTED)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                         _ ("No log is coming from the socket"));
  else
    return ts_control_send (control, command, error);
  return FALSE;
}

guint64
ts_live_get_changes (TsLive *live)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&live->lock);

  return live->changes;
}

GArray *
ts_live_list_lagging (const TsSnapshot *snapshot)
{
  GArray *caps = g_array_new (FALSE, FALSE, sizeof (guint16));

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (snapshot->lanes[i].states.known_until < snapshot->span.end - LAG)
      g_array_append_val (caps, snapshot->lanes[i].cap);
  return caps;
}
