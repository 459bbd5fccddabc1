#include "findings/enabled-caps.h"

#include "format/event-table.h"

/* The capability that @fact turns on or off, or TS_MAX_CAPS. */
static guint
switched_cap (const TsEvent *fact)
{
  return fact->kind >= TS_EVENT_CAP_CREATE && fact->kind <= TS_EVENT_CAP_ENABLE
             ? (guint) MIN (ts_event_get (fact, "which_cap").number, TS_MAX_CAPS)
             : TS_MAX_CAPS;
}

/* In a log that is cut short, a capability without events may have been busy. */
static gboolean
is_watched (const TsScope *scope, guint cap)
{
  const TsLane *lane = cap < TS_MAX_CAPS ? ts_snapshot_find_lane (scope->snapshot, cap) : NULL;

  return lane != NULL && ts_filter_has_cap (scope->filter, cap) && lane->states.known_until > 0;
}

static void
switch_cap (TsEnabledCaps *caps, guint cap, gboolean on)
{
  if (!is_watched (caps->scope, cap))
    return;
  caps->count += on - caps->is_on[cap];
  caps->is_on[cap] = on;
}

void
ts_enabled_caps_init (TsEnabledCaps *caps, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  const TsEvent *facts = (const TsEvent *) snapshot->metadata->data;

  *caps = (TsEnabledCaps){ scope };
  for (guint i = 0; i < snapshot->n_caps; i++)
    switch_cap (caps, snapshot->lanes[i].cap, TRUE);
  for (guint i = 0; i < snapshot->metadata->len; i++)
    if (facts[i].kind == TS_EVENT_CAP_CREATE)
      switch_cap (caps, switched_cap (&facts[i]), FALSE);
}

void
ts_enabled_caps_apply (TsEnabledCaps *caps, const TsEvent *fact)
{
  switch_cap (caps, switched_cap (fact),
              fact->kind == TS_EVENT_CAP_CREATE || fact->kind == TS_EVENT_CAP_ENABLE);
}
