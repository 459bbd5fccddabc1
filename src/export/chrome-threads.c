#include "export/chrome-threads.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/span-notes.h"
#include "analysis/spans/span-table.h"
#include "analysis/threads/thread-account.h"
#include "export/trace-events.h"

#define MOST_TAG_BYTES 4096

static guint64
spans_track (guint32 number)
{
  return TS_TRACE_FIRST_THREAD + 2 * ((guint64) number - 1);
}

typedef struct
{
  const TsScope *scope;
  TsRange span;
  TsOutput *output;
  TsSecondWriter *other;
  const TsThreads *threads;
  guint8 *has_track; /* by a thread's number */
  TsThreadAccount account;
  TsText titles[TS_N_THREAD_PARTS];
  TsText wake_up;
  guint64 n_wake_ups;
  guint64 track; /* that is being written */
} Writer;

static inline guint64
obtain_track (Writer *self, guint32 number)
{
  if (G_UNLIKELY (!self->has_track[number]))
    {
      g_autofree char *name =
          ts_threads_full_name (self->threads, ts_threads_at (self->threads, number)->id);

      ts_trace_name_track (self->output->text, spans_track (number) + 1, name);
      self->has_track[number] = TRUE;
    }
  return spans_track (number) + 1;
}

static void
write_stop (TsRange range, gpointer data)
{
  const Writer *self = data;

  ts_trace_begin_slice (self->output->text, self->track, self->titles[TS_THREAD_STOPPED_BY_GC],
                        range);
  ts_trace_end (self->output->text);
}

static inline void
write_state (Writer *self, const TsTransitions *batch, guint i, TsRange range)
{
  const TsTransition *transition = &batch->transitions[i];
  TsTime gc = ts_transition_gc (&self->account, batch, i, self->span);
  GString *out = self->output->text;

  self->track = obtain_track (self, transition->number);
  ts_trace_begin_slice (out, self->track, self->titles[transition->from], range);
  ts_trace_begin_arguments (out);
  if (transition->cap != TS_NO_CAP)
    ts_trace_number (out, "cap", transition->cap);
  if (gc > 0)
    ts_trace_number (out, "gc_ns", gc);
  ts_trace_end_arguments (out);
  if (gc > 0)
    ts_thread_account_place_gc (&self->account, transition->from, transition->cap, range, gc,
                                write_stop, self);
}

/* A flow starts in the slice around it, and finishes in the next slice of its track. */
static inline void
write_wake_up (Writer *self, const TsTransition *transition, TsTime time)
{
  const TsFilter *filter = self->scope->filter;
  guint32 ends[] = { transition->waker, transition->number };

  if (!ts_range_contains (self->span, time)
      || (filter != NULL
          && (!ts_filter_has_cap (filter, transition->waker_cap)
              || !ts_filter_has_thread (filter, ts_threads_at (self->threads, ends[0])->id))))
    return;
  self->n_wake_ups++;
  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      ts_trace_begin (self->output->text, "sf"[i], obtain_track (self, ends[i]), self -> wake_up,
                      time);
      ts_trace_number (self->output->text, "id", self->n_wake_ups);
      ts_trace_end (self->output->text);
    }
}

static gboolean
write_batch (const TsTransitions *batch, gpointer data)
{
  Writer *self = data;

  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      TsRange range = ts_range_clamp ((TsRange){ transition->since, event->time }, self->span);

      if (!transition->is_change || !ts_thread_state_is_alive (transition->from)
          || !ts_filter_has_cap (self->scope->filter, transition->cap)
          || !ts_filter_has_thread (self->scope->filter, event->thread))
        continue;
      if (ts_range_length (range) > 0)
        write_state (self, batch, i, range);
      if (transition->waker != 0 && ts_transition_ends_wait (batch, transition))
        write_wake_up (self, transition, event->time);
    }
  return ts_second_writer_drain (self->other);
}

void
ts_chrome_write_threads (const TsScope *scope, TsOutput *output, TsSecondWriter *other)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, NULL);
  g_autofree guint8 *has_track = g_new0 (guint8, threads->table.length + 1);
  g_autoptr (GStringChunk) kept = g_string_chunk_new (1024);
  Writer self = { scope,
                  ts_scope_span (scope),
                  output,
                  other,
                  threads,
                  has_track,
                  { ts_stops_get (scope->snapshot) } };

  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    self.titles[part] = ts_trace_keep_title (
        kept, ts_thread_part_title (part),
        part == TS_THREAD_STOPPED_BY_GC ? "stopped_by_gc" : ts_thread_state_key (part));
  self.wake_up = ts_trace_keep_title (kept, _ ("Wake-up"), "wake_up");
  ts_replay (scope->snapshot, ts_thread_account_range (scope), &(TsConsumer){ write_batch, &self },
             1, NULL);
}

static guint64
find_span_track (const TsThreads *threads, const TsSpan *span)
{
  guint32 number = ts_id_map_lookup (threads->numbers, span->thread);

  return number != 0 ? spans_track (number)
                     : TS_TRACE_FIRST_CAP_SPANS + (guint64) MIN (span->cap, TS_MAX_CAPS);
}

static void
name_span_track (GString *out, const TsThreads *threads, const TsSpan *span, guint64 track)
{
  g_autofree char *owner = track >= TS_TRACE_FIRST_THREAD
                               ? ts_threads_full_name (threads, span->thread)
                           : span->cap != TS_NO_CAP ? g_strdup_printf (_ ("HEC %u"), span->cap)
                                                    : g_strdup (_ ("the runtime"));
  g_autofree char *name = g_strdup_printf (_ ("Spans of %s"), owner);

  ts_trace_name_track (out, track, name);
}

static void
end_with_notes (GString *out, const TsScope *scope, const TsSpans *spans, const TsSpan *span)
{
  g_autoptr (GString) tags = ts_span_describe_tags (spans, span, MOST_TAG_BYTES);
  TsText number = ts_span_find_number (scope, spans, span);

  ts_trace_begin_arguments (out);
  if (number.length > 0)
    ts_trace_text (out, "number", number);
  if (tags != NULL)
    ts_trace_text (out, "tags", (TsText){ tags->str, tags->len });
  ts_trace_end_arguments (out);
}

/* The slices of a track must nest. So a span that outlasts the one around it is written as an
 * asynchronous pair, which viewers give a row of its own. */
void
ts_chrome_write_spans (const TsScope *scope, TsOutput *output)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, NULL);
  const TsSpans *spans = ts_spans_get_pairs (scope, NULL);
  g_autoptr (TsIdMap) latest = ts_id_map_new (); /* by track: one more than its last slice */
  g_autofree guint32 *outers = g_new (guint32, spans->spans->len + 1);
  g_autoptr (GString) buffer = g_string_new (NULL);
  GString *out = output->text;

  for (guint32 i = 0; i < spans->spans->len && ts_output_drain (output); i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      TsRange range = ts_range_clamp (span->range, ts_scope_span (scope));
      guint64 track = find_span_track (threads, span);
      guint32 *last;
      TsText title;

      if (ts_range_length (range) <= 0 || !ts_filter_has_cap (scope->filter, span->cap)
          || !ts_filter_has_thread (scope->filter, span->thread))
        continue;
      if (*(last = ts_id_map_slot (latest, (guint32) track)) == 0)
        name_span_track (out, threads, span, track);
      title = ts_trace_title (buffer, ts_spans_name (spans, span), "span");
      outers[i] = ts_spans_skip_closed (spans, outers, *last - 1, span->range.start);
      if (outers[i] == TS_NO_SPAN || ts_spans_at (spans, outers[i])->range.end >= range.end)
        {
          *last = i + 1;
          ts_trace_begin_slice (out, track, title, range);
          end_with_notes (out, scope, spans, span);
          continue;
        }
      ts_trace_begin (out, 'b', track, title, range.start);
      ts_trace_number (out, "id", i);
      end_with_notes (out, scope, spans, span);
      ts_trace_begin (out, 'e', track, title, range.end);
      ts_trace_number (out, "id", i);
      ts_trace_end (out);
    }
}
