/* What a log can be profiled by: cpu, wall, lock, alloc and heap. A new one is a row in
 * profile-events.c. */
#pragma once

#include "analysis/scope.h"
#include "profile/profile.h"

typedef struct
{
  const char *name;
  const char *title;  /* untranslated */
  gboolean is_global; /* its events are in the global lane, and not in the capabilities' */
  /* Whether the runtime was asked for its events, even if none has come yet. Cheap. */
  gboolean (*is_recorded) (const TsSnapshot *snapshot);
  const char *(*advise) (void); /* translated: the flags that record it */
  /* For workers; NULL if cancelled. @by_thread gives each thread a frame of its own. The scope must
   * have its threads for that, and unless the event is global. */
  TsProfile *(*make) (const TsScope *scope, gboolean by_thread, GCancellable *cancellable);
} TsProfileEvent;

/* The first is cpu. */
const TsProfileEvent *ts_profile_events (guint *n_events);

/* By its name, in any letter case. The error lists the names. */
const TsProfileEvent *ts_profile_event_find (const char *name, GError **error);

/* The error, TS_ERROR_NOT_RECORDED, names the flags. */
gboolean ts_profile_event_check (const TsProfileEvent *event, const TsSnapshot *snapshot,
                                 GError **error);
