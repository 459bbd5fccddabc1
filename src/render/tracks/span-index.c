#include "render/tracks/span-index.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/span-notes.h"
#include "analysis/spans/span-table.h"
#include "render/timeline/layers.h"

#define LONGEST_NAME 80

static void
index_free (gpointer data)
{
  TsSpanIndex *index = data;

  ts_span_lengths_free (index->lengths);
  ts_span_rows_free (index->rows);
  ts_span_groups_free (index->groups);
  ts_snapshot_unref (index->snapshot);
  g_free (index);
}

static void
make_index (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  const TsSpans *spans = ts_spans_get (scope, cancellable);
  TsSpanIndex *index;

  if (spans == NULL)
    return;
  index = g_new (TsSpanIndex, 1);
  *index = (TsSpanIndex){ ts_snapshot_ref (scope->snapshot), spans, ts_span_groups_new (spans),
                          ts_span_rows_new (spans, scope) };
  index->lengths = ts_span_lengths_new (spans, index->groups, scope);
  entries->value = index;
  entries->size = index->rows->size + index->lengths->size;
}

/* The replay that finds the threads gives the spans their times too, so this waits for it. */
const TsSpanIndex *
ts_span_index_get (const TsView *view)
{
  static const TsProducer producer = { make_index, index_free, TRUE };

  return ts_threads_peek (ts_view_indexed (view)) != NULL
             ? ts_track_cache_get (view->cache, &producer, "")
             : NULL;
}

void
ts_span_index_choose_colours (const TsSpanIndex *index, const TsView *view,
                              TsColour colours[TS_OTHER_SPANS + 1])
{
  const GPtrArray *names = index->groups->names;
  TsColour grey =
      ts_theme_adapt (view->theme, ts_colour_mix (view->theme->of[TS_COLOUR_BACKGROUND],
                                                  view->theme->of[TS_COLOUR_TEXT], 0.3));

  for (guint group = 0; group <= TS_OTHER_SPANS; group++)
    colours[group] = group < names->len ? ts_layers_group_colour (view, TS_COLOUR_BY_SPAN, group,
                                                                  names->pdata[group])
                                        : grey;
}

char *
ts_span_index_title (const TsSpanIndex *index, guint32 place)
{
  const TsSpan *span = ts_spans_at (index->spans, place);
  g_autofree char *name = ts_text_to_line (ts_spans_name (index->spans, span), LONGEST_NAME);

  if (span->kind == TS_SPAN_MATCHED)
    return g_steal_pointer (&name);
  return g_strdup_printf (
      span->kind == TS_SPAN_NEVER_STOPPED ? _ ("%s (no stop)") : _ ("%s (no start)"), name);
}

static void
describe_times (const TsSpans *spans, const TsSpan *span, TsHit *hit)
{
  for (guint which = span->thread != 0 ? 0 : TS_SPAN_SELF; which < TS_N_SPAN_TIMES; which++)
    {
      TsTime time = ts_span_time (spans, span, which);

      if (time > 0)
        ts_hit_say (hit, "%s: %s (%s)", ts_span_time_title (which), ts_format_duration (time).text,
                    ts_format_share ((double) time / (double) ts_range_length (span->range)).text);
    }
}

static void
say_note (const char *label, const char *value, gpointer hit)
{
  ts_hit_say (hit, "%s: %s", label, value);
}

void
ts_span_index_describe (const TsSpanIndex *index, const TsView *view, guint32 place, TsHit *hit)
{
  const TsSpan *span = ts_spans_at (index->spans, place);
  g_autofree char *title = ts_span_index_title (index, place);
  g_autofree char *threads =
      ts_span_describe_threads (span, ts_threads_peek (ts_view_indexed (view)));
  TsText number = ts_span_find_number (&view->scope, index->spans, span);

  hit->kind = TS_ITEM_SPAN;
  hit->index = place;
  hit->cap = span->cap;
  hit->thread = span->thread;
  ts_hit_say (hit, "%s", title);
  ts_hit_set_range (hit, span->range);
  if (number.length > 0)
    {
      g_autofree char *digits = ts_text_to_line (number, LONGEST_NAME);

      ts_hit_say (hit, _ ("Number %s"), digits);
    }
  ts_hit_say (hit, span->thread != 0 ? _ ("Thread: %s") : _ ("On %s"), threads);
  if (ts_range_length (span->range) > 0)
    describe_times (index->spans, span, hit);
  ts_span_say_notes (index->spans, span, say_note, hit);
}
