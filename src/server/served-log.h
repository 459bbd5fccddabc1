/* The log behind a server, finished or live, and the windows that requests take from it. Any thread
 * may use it. */
#pragma once

#include "analysis/scope/scope.h"
#include "live/saver.h"
#include "profile/profile-events.h"

/* It owns nothing. */
typedef struct
{
  const TsScope *finished; /* one of these two is NULL */
  TsLive *live;
  GPid pid; /* of the program that we started, and so may point perf at; or 0 */
  gboolean has_time_profile;
  TsSaver *saver; /* or NULL */
  /*< private >*/
  guint n_time_profiles; /* the requests that have the program's profile running */
  guint n_heap_profiles;
} TsServedLog;

typedef struct
{
  TsScope *scope;
  TsRange asked;
  TsRange arrived; /* the part of it that the log holds */
  char *note;      /* one line that says so, and why if it is not all */
} TsLogWindow;

/* The newest @last of what is held, which may be TS_TIME_MAX, cut to @within. */
TsLogWindow *ts_served_log_look_back (TsServedLog *self, TsTime last, TsRange within);

/* Waits for the next @duration of the program's life, and then up to @grace for @event's data to
 * arrive. A log that has ended gives all of itself at once. It fails if it is cancelled, or as soon
 * as it is clear that the program does not record @event. What only perf can give, perf samples
 * meanwhile; the window's snapshot then has that recording. */
TsLogWindow *ts_served_log_wait (TsServedLog *self, const TsProfileEvent *event, TsTime duration,
                                 TsTime grace, GCancellable *cancellable, GError **error);

/* The same for cpu or heap, with commands to eventlog-socket: it asks for one census and waits only
 * for that, or else has the program profile itself for the @duration. */
TsLogWindow *ts_served_log_command (TsServedLog *self, const TsProfileEvent *event,
                                    gboolean is_census, TsTime duration, TsTime grace,
                                    GCancellable *cancellable, GError **error);

/* Whether ts_served_log_wait () would run perf. */
gboolean ts_served_log_would_sample (TsServedLog *self, const TsProfileEvent *event);

/* As ts_profile_event_check (), but it passes while the runtime may only be buffering. */
gboolean ts_served_log_check_event (TsServedLog *self, const TsProfileEvent *event, GError **error);

/* In Prometheus's text format. It fails only if it is cancelled. */
gboolean ts_served_log_append_metrics (TsServedLog *self, gboolean with_spans, GString *out,
                                       GCancellable *cancellable, GError **error);

/* A temporary file that is already unlinked, so nothing is left behind however we end. Or -1. */
int ts_open_nameless_file (GError **error);

void ts_log_window_free (TsLogWindow *window);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsLogWindow, ts_log_window_free)
