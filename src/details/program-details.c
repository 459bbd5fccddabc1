/* The details of what the program made or named: sparks, spans, markers, phases and the bands of
 * its heap. */
#include "analysis/run/spark-index.h"
#include "analysis/spans/span-notes.h"
#include "analysis/spans/span-table.h"
#include "base/location.h"
#include "details/builder.h"
#include "index/markers.h"
#include "profile/heap.h"
#include "render/charts/waterfall.h"

static TsItem
item_of_spark (const TsSparkIndex *index, guint32 number)
{
  const TsSpark *spark = ts_spark_index_at (index, number);

  return (TsItem){ TS_ITEM_SPARK, spark->range, spark->thread, spark->cap, number };
}

static TsItem
item_of_span (const TsSpans *spans, guint32 place)
{
  const TsSpan *span = ts_spans_at (spans, place);

  return (TsItem){ TS_ITEM_SPAN, span->range, span->thread, span->cap, place };
}

/* Numbers change when a live log is trimmed, so an item's own only decides between twins. */
static void
match (TsItem wanted, TsItem candidate, TsItem *found)
{
  if (candidate.range.start == wanted.range.start && candidate.thread == wanted.thread
      && (found->kind == TS_ITEM_NONE || candidate.index == wanted.index))
    *found = candidate;
}

void
ts_details_describe_spark (TsDetailsBuilder *self, TsItem item)
{
  const TsSparkIndex *index = ts_spark_index_get (self->scope.snapshot, self->cancellable);
  TsItem found = { TS_ITEM_NONE };
  g_autofree char *text = NULL;
  const TsSpark *spark;

  for (guint32 i = 0; index != NULL && i < index->sparks.length; i++)
    match (item, item_of_spark (index, i), &found);
  if (found.kind == TS_ITEM_NONE)
    return;
  spark = ts_spark_index_at (index, found.index);
  text = ts_spark_describe (spark, self->threads);
  self->details->item = found;
  self->details->title = g_strndup (text, strcspn (text, "\n"));
  self->details->peers_title = _ ("Sparks");
  ts_details_add_duration (self, spark->is_finished ? _ ("Lasted") : _ ("Lasted at least"),
                           ts_range_length (spark->range));
  ts_details_add_part (self, _ ("Running"), spark->running, ts_range_length (spark->range));
  ts_details_add_thread (self, _ ("Run by"), spark->thread, spark->cap);
  ts_details_add_range (self, spark->range);
  for (guint32 i = 0; i < index->sparks.length; i++)
    ts_details_offer_peer (self, item_of_spark (index, i));
}

static char *
name_span (const TsSpans *spans, guint32 place)
{
  return ts_text_to_line (ts_spans_name (spans, ts_spans_at (spans, place)),
                          TS_DETAILS_LONGEST_NAME);
}

static void
add_span_times (TsDetailsBuilder *self, const TsSpans *spans, const TsSpan *span)
{
  TsTime length = ts_range_length (span->range);

  ts_details_add_duration (self, _ ("Lasted"), length);
  for (guint which = span->thread != 0 ? 0 : TS_SPAN_SELF; which < TS_N_SPAN_TIMES; which++)
    ts_details_add_part (self, ts_span_time_title (which), ts_span_time (spans, span, which),
                         length);
  ts_details_add_range (self, span->range);
}

static void
add_note (const char *label, const char *value, gpointer self)
{
  ts_details_add (self, TS_DETAILS_CAUSES, label, "%s", value);
}

static void
add_waterfall (TsDetailsBuilder *self, const TsSpans *spans, guint32 place)
{
  g_autoptr (TsSpanTree) tree =
      ts_span_tree_new (self->scope.snapshot, spans, place, self->cancellable);
  const char *holder = tree != NULL ? g_array_index (tree->nodes, TsSpanNode, 0).holder : NULL;
  g_autofree char *line = ts_text_to_line (ts_text (holder), TS_DETAILS_LONGEST_NAME);

  if (tree != NULL)
    self->details->chart = ts_waterfall_new (self->scope.snapshot, tree, spans, self->cancellable);
  if (holder != NULL)
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Held up by"), "%s", line);
}

void
ts_details_describe_span (TsDetailsBuilder *self, TsItem item)
{
  const TsSpans *spans = ts_spans_get (&self->scope, self->cancellable);
  TsItem found = { TS_ITEM_NONE };
  g_autofree char *name = NULL;
  const TsSpan *span;

  for (guint32 i = 0; spans != NULL && i < spans->spans->len; i++)
    match (item, item_of_span (spans, i), &found);
  if (found.kind == TS_ITEM_NONE)
    return;
  span = ts_spans_at (spans, found.index);
  name = ts_span_full_name (&self->scope, spans, span, TS_DETAILS_LONGEST_NAME);
  self->details->item = found;
  self->details->title = g_strdup_printf (_ ("Span: %s"), name);
  self->details->peers_title = _ ("Spans of this name");
  if (span->kind == TS_SPAN_MATCHED)
    add_span_times (self, spans, span);
  else
    ts_details_add_time (self,
                         span->kind == TS_SPAN_NEVER_STOPPED ? _ ("Never stopped; started at")
                                                             : _ ("Never started; stopped at"),
                         span->range.start);
  /* A thread may leave the capability on which it began the span. */
  ts_details_add_thread (self, _ ("Thread"), span->thread,
                         span->thread != 0 ? TS_NO_CAP : span->cap);
  if (span->kind == TS_SPAN_MATCHED && span->stop_thread != span->thread)
    ts_details_add_thread (self, _ ("Stopped by"), span->stop_thread, TS_NO_CAP);
  if (span->kind == TS_SPAN_MATCHED && ts_details_may_be_slow (self))
    add_waterfall (self, spans, found.index);
  if (ts_span_find_parent (spans, span) != TS_NO_SPAN)
    {
      guint32 place = ts_span_find_parent (spans, span);
      g_autofree char *parent = name_span (spans, place);

      ts_details_add_item (self, _ ("Within"), parent, item_of_span (spans, place));
    }
  ts_span_say_notes (spans, span, add_note, self);
  for (guint32 i = 0; i < spans->spans->len; i++)
    if (ts_spans_at (spans, i)->name == span->name)
      ts_details_offer_peer (self, item_of_span (spans, i));
}

static TsItem
item_of_marker (const TsSnapshot *snapshot, const TsEvent *marker, TsItemKind kind)
{
  if (kind == TS_ITEM_PHASE)
    return (TsItem){ kind, ts_phase_at (snapshot, marker->time), 0, marker->cap };
  return (TsItem){ kind, { marker->time, marker->time }, marker->thread, marker->cap };
}

/* A phase is described with the marker that begins it. */
void
ts_details_describe_marker (TsDetailsBuilder *self, TsItem item)
{
  const TsSnapshot *snapshot = self->scope.snapshot;
  const TsEvent *marker = ts_phase_marker_at (snapshot, item.range.start);
  gboolean is_phase = item.kind == TS_ITEM_PHASE;
  g_autofree char *name = NULL;
  TsItem phase;

  if (marker == NULL)
    return;
  name = ts_text_to_line (ts_event_payload_text (marker), TS_DETAILS_LONGEST_NAME);
  phase = item_of_marker (snapshot, marker, TS_ITEM_PHASE);
  self->details->item = item_of_marker (snapshot, marker, item.kind);
  self->details->title = g_strdup_printf (is_phase ? _ ("Phase: %s") : _ ("Marker: %s"), name);
  self->details->peers_title = is_phase ? _ ("Phases") : _ ("Markers");
  ts_details_add_thread (self, _ ("Marked by"), marker->thread, marker->cap);
  if (is_phase)
    {
      ts_details_add_duration (self, _ ("Lasted"), ts_range_length (phase.range));
      ts_details_add_account (self, phase.range, TS_NO_CAP);
      ts_details_add_range (self, phase.range);
    }
  else
    {
      ts_details_add_item (self, _ ("Begins a phase of"),
                           ts_format_duration (ts_range_length (phase.range)).text, phase);
      ts_details_add_time (self, _ ("Time"), marker->time);
    }
  for (const TsEvent *peer = ts_marker_from (snapshot, 0);
       peer != NULL && !g_cancellable_is_cancelled (self->cancellable);
       peer = ts_marker_from (snapshot, peer->time + 1))
    ts_details_offer_peer (
        self, item_of_marker (snapshot, ts_phase_marker_at (snapshot, peer->time), item.kind));
}

static TsItem
item_of_band (const TsHeap *heap, guint32 band, guint census)
{
  TsTime time = heap->censuses[census].time;

  return (TsItem){ TS_ITEM_BAND, { time, time }, 0, TS_NO_CAP, band };
}

void
ts_details_describe_band (TsDetailsBuilder *self, TsItem item)
{
  const TsHeap *heap = ts_heap (self->scope.snapshot, self->cancellable);
  const TsHeapBand *band;
  TsBandFigures figures;
  guint census;
  double bytes;

  if (heap == NULL || item.index >= heap->n_bands || heap->n_censuses == 0)
    return;
  band = &heap->bands[item.index];
  census = ts_heap_nearest_census (heap, item.range.start);
  bytes = (double) ts_heap_band_bytes_at (band, census);
  figures = ts_heap_band_figures (band, (TsCensusRange){ 0, heap->n_censuses });
  self->details->item = item_of_band (heap, item.index, census);
  self->details->title = g_strdup_printf (_ ("Heap band: %s"), band->name);
  self->details->peers_title = _ ("Censuses");
  ts_details_add (self, TS_DETAILS_FIGURES, _ ("At this census"), "%s (%s)",
                  ts_format_bytes (bytes).text,
                  ts_format_share (bytes / (double) MAX (heap->censuses[census].bytes, 1)).text);
  ts_details_add (self, TS_DETAILS_FIGURES, _ ("All bands"), "%s",
                  ts_format_bytes ((double) heap->censuses[census].bytes).text);
  ts_details_add_item (self, _ ("Peak"), ts_format_bytes ((double) figures.peak).text,
                       item_of_band (heap, item.index, figures.peak_census));
  if (*band->module != '\0')
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Module"), "%s", band->module);
  if (*band->location != '\0')
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Source"), "%s", band->location)->link =
        ts_location_find (ts_text (band->location), NULL) ? TS_LINK_SOURCE : TS_LINK_NONE;
  ts_details_add_time (self, _ ("Census"), heap->censuses[census].time);
  if (census > 0)
    self->details->peers[TS_PEER_PREVIOUS] = item_of_band (heap, item.index, census - 1);
  if (census + 1 < heap->n_censuses)
    self->details->peers[TS_PEER_NEXT] = item_of_band (heap, item.index, census + 1);
}
