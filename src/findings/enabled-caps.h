/* How many of a scope's capabilities are enabled, as the snapshot's facts are played in order. */
#pragma once

#include "analysis/scope/scope.h"

typedef struct
{
  const TsScope *scope;
  guint count;
  guint8 is_on[TS_MAX_CAPS];
} TsEnabledCaps;

/* As they are before the first fact. */
void ts_enabled_caps_init (TsEnabledCaps *caps, const TsScope *scope);
void ts_enabled_caps_apply (TsEnabledCaps *caps, const TsEvent *fact);
