/* The row of spans on the page's timeline: the longest of the run, and all in the exact ranges. A
 * span that no other holds takes a block of lanes, with those that it holds below it. */
#include <glib/gi18n-lib.h>

#include "base/longest.h"
#include "base/order.h"
#include "report/timeline-rows.h"

#define LANE_HEIGHT 18 /* in pixels */
#define MOST_HEIGHT 250
#define MOST_LANES 64 /* further spans overlap in the last ones */

typedef struct
{
  guint32 span;
  TsTime length;
} Candidate;

typedef struct
{
  guint root; /* its place among the chosen spans */
  guint depth;
  guint n_lanes; /* this and the next are a root's */
  guint lane;
} Place;

static TsTime
length_of (gconstpointer candidate)
{
  return ((const Candidate *) candidate)->length;
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* Their indexes (guint32), in order. */
static GArray *
choose_spans (const TsRowWriter *writer)
{
  const TsSpanIndex *index = writer->source->spans;
  const TsDetail *detail = writer->detail;
  TsRange whole = writer->source->range;
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (TsLongest) longest = ts_longest_new (sizeof (Candidate), detail->n_wide, length_of);
  const GArray *sorted;

  for (guint i = 0; i < index->lengths->series->len; i++)
    {
      const TsSpanSeries *series = &g_array_index (index->lengths->series, TsSpanSeries, i);

      for (const guint32 *span = series->spans; span < series->spans + series->count; span++)
        {
          TsRange range = ts_spans_at (index->spans, *span)->range;

          if (range.start >= whole.end || range.end < whole.start)
            continue;
          if (ts_detail_next_exact (detail, range.start).start <= range.end)
            g_array_append_vals (chosen, span, 1);
          else
            ts_longest_offer (&longest, &(Candidate){ *span, ts_range_length (range) },
                              ts_range_length (range));
        }
    }
  sorted = ts_longest_sort (&longest);
  for (guint i = 0; i < sorted->len; i++)
    g_array_append_val (chosen, g_array_index (sorted, Candidate, i).span);
  g_array_sort (chosen, compare_numbers);
  return chosen;
}

/* A holder starts first, so it has its place already. */
static void
nest (const TsSpans *spans, GArray *chosen, Place *places)
{
  for (guint i = 0; i < chosen->len; i++)
    {
      const TsSpan *holder =
          ts_span_find_holder (spans, ts_spans_at (spans, g_array_index (chosen, guint32, i)));
      guint32 number = holder != NULL ? ts_spans_index_of (spans, holder) : TS_NO_SPAN;
      guint outer;

      places[i] = (Place){ i };
      if (g_array_binary_search (chosen, &number, compare_numbers, &outer) && outer < i)
        places[i] = (Place){ places[outer].root, MIN (places[outer].depth + 1, MOST_LANES - 1) };
      places[places[i].root].n_lanes = MAX (places[places[i].root].n_lanes, places[i].depth + 1);
    }
}

/* Gives @root the highest lanes that are free for its @range. */
static void
take_lanes (Place *root, TsRange range, TsTime busy_until[MOST_LANES])
{
  for (guint lane = 0; lane < root->lane + root->n_lanes && lane + root->n_lanes < MOST_LANES;
       lane++)
    if (busy_until[lane] > range.start)
      root->lane = lane + 1;
  for (guint lane = root->lane; lane < root->lane + root->n_lanes; lane++)
    busy_until[lane] = MAX (busy_until[lane], range.end);
}

/* Returns how many lanes they take. */
static guint
pack (const TsSpans *spans, const GArray *chosen, Place *places)
{
  TsTime busy_until[MOST_LANES] = { 0 };
  guint n_lanes = 0;

  for (guint i = 0; i < chosen->len; i++)
    if (places[i].root == i)
      {
        take_lanes (&places[i], ts_spans_at (spans, g_array_index (chosen, guint32, i))->range,
                    busy_until);
        n_lanes = MAX (n_lanes, places[i].lane + places[i].n_lanes);
      }
  return n_lanes;
}

static void
add_groups (const TsRowWriter *writer)
{
  const TsSpanIndex *index = writer->source->spans;
  const GPtrArray *names = index->groups->names;
  TsColour colours[TS_N_PAGE_THEMES][TS_OTHER_SPANS + 1];

  for (guint theme = 0; theme < TS_N_PAGE_THEMES; theme++)
    ts_span_index_choose_colours (index, &writer->views[theme], colours[theme]);
  for (guint group = 0; group <= TS_OTHER_SPANS; group++)
    ts_chart_data_add_layer (writer->chart,
                             group < names->len ? names->pdata[group] : _ ("Other spans"),
                             colours[TS_PAGE_LIGHT][group], colours[TS_PAGE_DARK][group]);
}

/* Threads share the lanes, so the outermost span of each block names its own. */
static char *
label_span (const TsRowWriter *writer, guint32 number, gboolean is_root)
{
  const TsSpanIndex *index = writer->source->spans;
  guint32 id = ts_spans_at (index->spans, number)->thread;
  g_autofree char *title = ts_span_index_title (index, number);
  g_autofree char *thread = NULL;

  if (!is_root || id == 0)
    return g_steal_pointer (&title);
  thread = ts_threads_full_name (ts_threads_peek (ts_view_indexed (writer->views)), id);
  return g_strdup_printf ("%s · %s", title, thread);
}

void
ts_write_span_row (const TsRowWriter *writer)
{
  const TsSpanIndex *index = writer->source->spans;
  g_autoptr (GArray) chosen = index != NULL ? choose_spans (writer) : NULL;
  g_autofree Place *places = NULL;
  guint height;

  if (chosen == NULL || chosen->len == 0)
    return;
  nest (index->spans, chosen, places = g_new0 (Place, chosen->len));
  height = MIN (pack (index->spans, chosen, places) * LANE_HEIGHT, MOST_HEIGHT);
  ts_chart_data_begin_row (writer->chart, _ ("Spans"), "items", "count", height);
  add_groups (writer);
  yajl_gen_array_close (writer->chart->json);
  ts_json_begin_array (writer->chart->json, "items");
  for (guint i = 0; i < chosen->len; i++)
    {
      guint32 number = g_array_index (chosen, guint32, i);
      const TsSpan *span = ts_spans_at (index->spans, number);
      g_autofree char *title = label_span (writer, number, places[i].root == i);
      g_auto (TsHit) hit = ts_hit_empty ();

      ts_span_index_describe (index, writer->views, number, &hit);
      ts_chart_data_add_item (writer->chart, span->range,
                              places[places[i].root].lane + places[i].depth,
                              index->groups->of_name[span->name], title, hit.text->str);
    }
  yajl_gen_array_close (writer->chart->json);
  yajl_gen_map_close (writer->chart->json);
}
