/* What a log can be profiled by: cpu, wall, lock, alloc, heap, bytes, entries, and perf's counters.
 * A new one is a row in profile-events.c. */
#pragma once

#include "analysis/scope/needs.h"
#include "analysis/scope/scope.h"
#include "profile/profile.h"

typedef struct
{
  const char *name;
  const char *title;   /* untranslated */
  const char *counter; /* what to ask `perf record -e` for, or NULL if perf cannot give it */
  gboolean is_global;  /* its events are in the global lane, and not in the capabilities' */
  TsNeed needs;

  /*< private >*/
  /* NULL if only perf can give it. */
  TsProfile *(*make_from_log) (const TsScope *scope, gboolean by_thread, GCancellable *cancellable);
} TsProfileEvent;

/* The first is cpu. */
const TsProfileEvent *ts_profile_events (guint *n_events);

/* By its name, in any letter case. The error lists the names. */
const TsProfileEvent *ts_profile_event_find (const char *name, GError **error);

/* Whether perf or the runtime was asked for it, even if nothing has come yet. Cheap. The error,
 * TS_ERROR_NOT_RECORDED, names the flags. */
gboolean ts_profile_event_check (const TsProfileEvent *event, const TsSnapshot *snapshot,
                                 GError **error);

/* The same, and whether it can be narrowed to @scope. For workers. */
gboolean ts_profile_event_check_scope (const TsProfileEvent *event, const TsScope *scope,
                                       GError **error);

/* For an event that passed the check; perf's samples come before the log's. For workers; NULL if
 * cancelled. @by_thread gives each thread a frame of its own. The scope must have its threads for
 * that, and unless the event is global. */
TsProfile *ts_profile_event_make (const TsProfileEvent *event, const TsScope *scope,
                                  gboolean by_thread, GCancellable *cancellable);
