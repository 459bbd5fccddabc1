/* What a log holds that is private: the environment, and the program's arguments. The program's
 * name and its runtime flags are not, except for the files that those flags name. */
#pragma once

#include "format/event.h"

static inline gboolean
ts_kind_has_private_data (guint kind)
{
  return kind == TS_EVENT_ENVIRONMENT || kind == TS_EVENT_ARGUMENTS || kind == TS_EVENT_INVOCATION;
}

/* Removes what is private from @event, whose payload may then point into @storage. FALSE if the
 * whole event is private. */
gboolean ts_event_remove_private_data (TsEvent *event, GString *storage);
