/* The log behind a server, finished or live, and the windows that requests take from it. Any thread
 * may use it. */
#pragma once

#include "analysis/scope/scope.h"
#include "live/live.h"
#include "profile/profile-events.h"

typedef struct TsRecorder TsRecorder;

/* @scope must have its threads. */
TsRecorder *ts_recorder_new_finished (const TsScope *scope);

/* The program that we started, and so may point perf at. */
typedef struct
{
  GPid pid; /* 0 if there is none */
  gboolean has_time_profile;
} TsServed;

TsRecorder *ts_recorder_new_live (TsLive *live, TsServed served);
void ts_recorder_free (TsRecorder *recorder);

gboolean ts_recorder_is_live (const TsRecorder *recorder);

typedef struct
{
  TsScope *scope;
  TsRange asked;
  TsRange arrived; /* the part of it that the log holds */
  char *note;      /* one line that says so, and why if it is not all */
} TsLogWindow;

/* The newest @last of what is held, which may be TS_TIME_MAX, cut to @within. */
TsLogWindow *ts_recorder_look_back (TsRecorder *recorder, TsTime last, TsRange within);

/* Waits for the next @duration of the program's life, and then up to @grace for @event's data to
 * arrive. A log that has ended gives all of itself at once. It fails if it is cancelled, or as soon
 * as it is clear that the program does not record @event. What only perf can give, perf samples
 * meanwhile; the window's snapshot then has that recording. */
TsLogWindow *ts_recorder_wait (TsRecorder *recorder, const TsProfileEvent *event, TsTime duration,
                               TsTime grace, GCancellable *cancellable, GError **error);

/* Whether ts_recorder_wait () would run perf. */
gboolean ts_recorder_would_sample (TsRecorder *recorder, const TsProfileEvent *event);

/* As ts_profile_event_check (), but it passes while the runtime may only be buffering. */
gboolean ts_recorder_check_event (TsRecorder *recorder, const TsProfileEvent *event,
                                  GError **error);

/* In Prometheus's text format. */
void ts_recorder_append_metrics (TsRecorder *recorder, GString *out);

/* Gives the scope its threads, which for a live log costs all that is held. */
gboolean ts_log_window_add_threads (TsLogWindow *window, GCancellable *cancellable, GError **error);
void ts_log_window_free (TsLogWindow *window);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRecorder, ts_recorder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsLogWindow, ts_log_window_free)
