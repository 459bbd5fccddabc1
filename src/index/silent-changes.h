/* What a replay must know that the lanes' events do not say. */
#pragma once

#include "index/snapshot.h"

typedef enum
{
  TS_CAP_LEAVES, /* it is disabled, or not yet created */
  TS_CAP_RETURNS,
  TS_CAP_IS_LOST,   /* its events are missing from here on */
  TS_THREAD_IS_NOW, /* the header of a cut gives a thread's state */
} TsSilentType;

/* It takes effect after the events of its time. */
typedef struct
{
  TsTime time;
  TsSilentType type;
  guint32 id; /* of the capability or the thread */
  guint8 state;
} TsSilentChange;

/* TsSilentChange, in time order. */
GArray *ts_list_silent_changes (const TsSnapshot *snapshot);
