/* A log that is still being written. One thread only reads, so that the program never waits for us;
 * another indexes. Any thread may take a snapshot or the status, and none of that blocks. */
#pragma once

#include <gio/gio.h>

#include "analysis/run/timings.h"
#include "analysis/run/totals.h"
#include "live/control.h"

/* How much history to hold. It grows by half before it is trimmed to this. 0 is no limit. */
typedef struct
{
  TsTime time;
  guint64 bytes; /* of log */
} TsKeep;

/* "30s", "10min", "2h", "100M", "1GB". */
gboolean ts_keep_parse (const char *text, TsKeep *keep, GError **error);

typedef enum
{
  TS_LIVE_WAITING, /* for the file, a writer or the socket: no header has come yet */
  TS_LIVE_CONNECTED,
  TS_LIVE_RECONNECTING, /* the writer went away in the middle of its log */
  TS_LIVE_ENDED,        /* the log is whole, or we stopped; unless we did, another may follow */
  TS_LIVE_FAILED        /* see the message */
} TsLiveState;

typedef struct
{
  TsLiveState state;
  char message[256];     /* why it failed, waits or reconnects; may be empty */
  gboolean is_final;     /* we stopped, and nothing will change any more */
  gboolean is_fifo;      /* when we stop, a standby discards the rest */
  gboolean buffering;    /* there is a header, but no capability has written yet */
  guint run;             /* how many times a new run replaced the trace; times then start again */
  guint n_trims;         /* how many times history was dropped, which renumbers events */
  TsTime oldest_time;    /* history before this was dropped; 0 if none was */
  guint64 n_late_blocks; /* in this run: they began in history that was already dropped */
  guint64 bytes_indexed;
  guint64 bytes_dropped; /* because indexing fell too far behind */
  gint64 last_input;     /* g_get_monotonic_time () of the newest bytes; 0 if none came */
} TsLiveStatus;

typedef struct TsLive TsLive;

/* A growing file, which need not exist yet, or a FIFO. @keep may be NULL. */
TsLive *ts_live_follow (const char *path, const TsKeep *keep, GError **error);

/* HOST:PORT, or the path of a Unix socket; "tcp:" or "unix:" may go before. It fails only for an
 * address that makes no sense: nothing need listen yet. */
TsLive *ts_live_connect (const char *address, const TsKeep *keep, GError **error);

/* What a TsSender writes to @socket, which it takes. It is final once that closes. */
TsLive *ts_live_receive (int socket, const TsKeep *keep);

TsLive *ts_live_ref (TsLive *live);

/* The last reference abandons what is not indexed yet, and joins the threads. */
void ts_live_unref (TsLive *live);

/* Reads what has been written so far, finishes the trace and ends. It does not wait for that. */
void ts_live_stop (TsLive *live);

/* Never NULL, but it has no header until one comes. ts_cut_write () saves it. */
TsSnapshot *ts_live_snapshot (TsLive *live);
TsLiveStatus ts_live_get_status (TsLive *live);

/* The figures of the whole run, with the history that was dropped. It replays what is held, so it
 * is for workers. Both results are NULL if it is cancelled. */
TsTotals *ts_live_get_totals (TsLive *live, TsTimings **timings, GCancellable *cancellable);

/* Whether it came from ts_live_connect (). */
gboolean ts_live_takes_commands (TsLive *live);

/* Writes to the connection that the log is coming from, and never waits. */
gboolean ts_live_send (TsLive *live, TsControlCommand command, GError **error);

/* Rises whenever the snapshot or the status changes; cheap enough for every frame. */
guint64 ts_live_get_changes (TsLive *live);

/* The capabilities (guint16) whose data stops over a second before the newest. */
GArray *ts_live_list_lagging (const TsSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsLive, ts_live_unref)
