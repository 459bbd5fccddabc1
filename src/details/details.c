#include "analysis/run/time-of-day.h"
#include "details/builder.h"

#include "analysis/run/breakdown.h"

TsDetailsRow *
ts_details_add (TsDetailsBuilder *self, TsDetailsColumn column, const char *label,
                const char *format, ...)
{
  GArray *rows = self->details->rows;
  TsDetailsRow row = { column, label };
  va_list arguments;

  va_start (arguments, format);
  row.value = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_array_append_val (rows, row);
  return &g_array_index (rows, TsDetailsRow, rows->len - 1);
}

void
ts_details_add_duration (TsDetailsBuilder *self, const char *label, TsTime duration)
{
  ts_details_add (self, TS_DETAILS_FIGURES, label, "%s", ts_format_duration (duration).text);
}

void
ts_details_add_part (TsDetailsBuilder *self, const char *label, TsTime part, TsTime whole)
{
  if (part > 0 && whole > 0)
    ts_details_add (self, TS_DETAILS_FIGURES, label, "%s (%s)", ts_format_duration (part).text,
                    ts_format_share ((double) part / (double) whole).text);
}

TsScope *
ts_details_narrow_scope (TsDetailsBuilder *self, TsRange range, guint cap)
{
  const TsSnapshot *snapshot = self->scope.snapshot;
  g_autofree char *caps = g_strdup_printf ("%u", cap);
  g_autoptr (TsFilter) filter =
      cap != TS_NO_CAP ? ts_filter_new (snapshot, caps, NULL, NULL, NULL) : NULL;

  return ts_scope_copy (&(TsScope){ snapshot, ts_snapshot_narrow (snapshot, range), filter });
}

void
ts_details_add_account (TsDetailsBuilder *self, TsRange range, guint cap)
{
  g_autoptr (TsScope) scope = ts_details_narrow_scope (self, range, cap);
  TsTimeBreakdown breakdown;

  if (!ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD)
      || !ts_time_breakdown_compute (scope, &breakdown, self->cancellable))
    return;
  if (cap == TS_NO_CAP && scope->snapshot->n_caps > 1)
    ts_details_add_duration (self, _ ("Time of all capabilities"),
                             (TsTime) MIN (breakdown.total, TS_TIME_MAX));
  for (guint part = 0; part < TS_N_PARTS; part++)
    ts_details_add_part (self, ts_time_part_title (part),
                         (TsTime) MIN (breakdown.ns[part], TS_TIME_MAX),
                         (TsTime) MIN (breakdown.total, TS_TIME_MAX));
}

void
ts_details_add_item (TsDetailsBuilder *self, const char *label, const char *value, TsItem item)
{
  TsDetailsRow *row = ts_details_add (self, TS_DETAILS_CAUSES, label, "%s", value);

  row->link = TS_LINK_ITEM;
  row->target = item;
}

void
ts_details_add_time (TsDetailsBuilder *self, const char *label, TsTime time)
{
  TsDetailsRow *row =
      ts_details_add (self, TS_DETAILS_TIMES, label, "%s", ts_format_time (time).text);

  row->link = TS_LINK_TIME;
  row->target.range = (TsRange){ time, time };
}

void
ts_details_add_range (TsDetailsBuilder *self, TsRange range)
{
  g_autofree char *began = ts_time_of_day_format (self->scope.snapshot, range.start, FALSE);

  ts_details_add_time (self, _ ("Start"), range.start);
  ts_details_add_time (self, _ ("End"), range.end);
  if (began != NULL)
    ts_details_add (self, TS_DETAILS_TIMES, _ ("Time of day"), "%s", began);
}

void
ts_details_add_thread (TsDetailsBuilder *self, const char *label, guint32 thread, guint cap)
{
  g_autofree char *name = ts_threads_full_name (self->threads, thread);
  g_autofree char *placed = g_strdup_printf (_ ("%s, on HEC %u"), name, cap);

  if (thread != 0)
    ts_details_add_item (self, label, cap != TS_NO_CAP ? placed : name, ts_item_of_thread (thread));
  else if (cap != TS_NO_CAP)
    ts_details_add (self, TS_DETAILS_CAUSES, label, _ ("HEC %u"), cap);
  else
    ts_details_add (self, TS_DETAILS_CAUSES, label, "%s", _ ("The log cannot tell"));
}

void
ts_details_offer_peer (TsDetailsBuilder *self, TsItem peer)
{
  TsItem *peers = self->details->peers;

  if (ts_range_length (peer.range) > ts_range_length (peers[TS_PEER_LONGEST].range))
    peers[TS_PEER_LONGEST] = peer;
  if (ts_item_equal (&peer, &self->details->item))
    self->has_passed_item = TRUE;
  else if (!self->has_passed_item)
    peers[TS_PEER_PREVIOUS] = peer;
  else if (peers[TS_PEER_NEXT].kind == TS_ITEM_NONE)
    peers[TS_PEER_NEXT] = peer;
}

gboolean
ts_details_may_be_slow (TsDetailsBuilder *self)
{
  self->details->is_partial |= self->request->is_quick;
  return !self->request->is_quick;
}

static void
clear_row (gpointer row)
{
  g_free (((TsDetailsRow *) row)->value);
}

TsDetails *
ts_details_new (const TsScope *scope, const TsDetailsRequest *request, GCancellable *cancellable)
{
  static void (*const describe[]) (TsDetailsBuilder * self, TsItem item) = {
    [TS_ITEM_RUN] = ts_details_describe_interval,
    [TS_ITEM_CAPABILITY] = ts_details_describe_capability,
    [TS_ITEM_PAUSE] = ts_details_describe_pause,
    [TS_ITEM_WAIT] = ts_details_describe_interval,
    [TS_ITEM_SPARK] = ts_details_describe_spark,
    [TS_ITEM_SPAN] = ts_details_describe_span,
    [TS_ITEM_MARKER] = ts_details_describe_marker,
    [TS_ITEM_PHASE] = ts_details_describe_marker,
    [TS_ITEM_BAND] = ts_details_describe_band,
    [TS_ITEM_THREAD] = ts_details_describe_thread,
  };
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (TsDetails) details = g_new0 (TsDetails, 1);
  TsDetailsBuilder builder = {
    .details = details,
    .request = request,
    .scope = { snapshot, ts_snapshot_narrow (snapshot, TS_RANGE_ALL), NULL, scope->span_prefixes },
    .threads = ts_threads_get (snapshot, cancellable),
    .stops = ts_stops_get (snapshot),
    .cancellable = cancellable,
  };

  details->item = request->item;
  details->rows = g_array_new (FALSE, FALSE, sizeof (TsDetailsRow));
  g_array_set_clear_func (details->rows, clear_row);
  if (builder.threads != NULL && request->item.kind != TS_ITEM_NONE)
    describe[request->item.kind](&builder, request->item);
  if (details->title == NULL)
    details->title = g_strdup (_ ("The log has no details of this"));
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&details);
}

void
ts_details_free (TsDetails *details)
{
  g_free (details->title);
  g_array_unref (details->rows);
  g_clear_pointer (&details->chart, ts_chart_unref);
  g_clear_pointer (&details->history, ts_thread_history_unref);
  g_free (details);
}

char *
ts_details_to_text (const TsDetails *details)
{
  GString *text = g_string_new (details->title);

  for (TsDetailsColumn column = 0; column < TS_N_DETAILS_COLUMNS; column++)
    for (guint i = 0; i < details->rows->len; i++)
      if (ts_details_row (details, i)->column == column)
        g_string_append_printf (text, "\n%s: %s", ts_details_row (details, i)->label,
                                ts_details_row (details, i)->value);
  return g_string_free (text, FALSE);
}
