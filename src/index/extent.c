/* The text is a GVariant. Files that users have stored hold it, so its type must not change. */
#include "index/extent.h"

#define CAP_TYPE "(qbx)"
#define SPAN_TYPE "((xx)uuq(xxxxxxxx)ay)"
#define THREAD_TYPE "(xuy)"
#define PROBLEM_TYPE "(tts)"
#define EXTENT_TYPE                                                                                \
  "((xx)(xx)(tttt)buxa" THREAD_TYPE "a" CAP_TYPE "a" SPAN_TYPE "a" PROBLEM_TYPE ")"

static void
extent_free (gpointer data)
{
  TsExtent *extent = data;

  g_array_unref (extent->threads);
  g_array_unref (extent->caps);
  g_array_unref (extent->spans);
  g_array_unref (extent->problems);
  g_string_chunk_free (extent->texts);
  g_free (extent);
}

GPtrArray *
ts_extents_new (void)
{
  return g_ptr_array_new_with_free_func (extent_free);
}

TsExtent *
ts_extents_add (GPtrArray *extents)
{
  TsExtent *extent = g_new0 (TsExtent, 1);

  extent->threads = g_array_new (FALSE, FALSE, sizeof (TsStatedThread));
  extent->caps = g_array_new (FALSE, FALSE, sizeof (TsCapExtent));
  extent->spans = g_array_new (FALSE, FALSE, sizeof (TsCrossingSpan));
  extent->problems = g_array_new (FALSE, FALSE, sizeof (TsProblem));
  extent->texts = g_string_chunk_new (256);
  g_ptr_array_add (extents, extent);
  return extent;
}

static void
add_span (GVariantBuilder *spans, const TsCrossingSpan *span)
{
  const TsTime *times = span->times;

  g_variant_builder_add (spans, "((xx)uuq(xxxxxxxx)@ay)", span->range.start, span->range.end,
                         span->thread, span->stop_thread, span->cap, times[0], times[1], times[2],
                         times[3], times[4], times[5], times[6], times[7],
                         g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, span->message.bytes,
                                                    span->message.length, 1));
}

static void
add_extent (GVariantBuilder *all, const TsExtent *extent)
{
  GVariantBuilder threads = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" THREAD_TYPE));
  GVariantBuilder caps = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" CAP_TYPE));
  GVariantBuilder spans = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" SPAN_TYPE));
  GVariantBuilder problems = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" PROBLEM_TYPE));
  const guint64 *kinds = extent->kinds.bits;

  for (guint i = 0; i < extent->threads->len; i++)
    {
      const TsStatedThread *thread = &g_array_index (extent->threads, TsStatedThread, i);

      g_variant_builder_add (&threads, THREAD_TYPE, thread->time, thread->id, thread->state);
    }
  for (guint i = 0; i < extent->caps->len; i++)
    {
      const TsCapExtent *cap = &g_array_index (extent->caps, TsCapExtent, i);

      g_variant_builder_add (&caps, CAP_TYPE, cap->cap, cap->counts_from_zero, cap->known_until);
    }
  for (guint i = 0; i < extent->spans->len; i++)
    add_span (&spans, &g_array_index (extent->spans, TsCrossingSpan, i));
  for (guint i = 0; i < extent->problems->len; i++)
    {
      const TsProblem *problem = &g_array_index (extent->problems, TsProblem, i);
      g_autofree char *message = g_utf8_make_valid (problem->message, -1);

      g_variant_builder_add (&problems, PROBLEM_TYPE, problem->offset, problem->bytes_lost,
                             message);
    }
  g_variant_builder_add (all, EXTENT_TYPE, extent->range.start, extent->range.end,
                         extent->span.start, extent->span.end, kinds[0], kinds[1], kinds[2],
                         kinds[3], extent->is_truncated, extent->main_thread, extent->exit_time,
                         &threads, &caps, &spans, &problems);
}

char *
ts_extents_print (const GPtrArray *extents)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" EXTENT_TYPE));
  g_autoptr (GVariant) value = NULL;

  for (guint i = 0; i < extents->len; i++)
    add_extent (&all, extents->pdata[i]);
  value = g_variant_ref_sink (g_variant_builder_end (&all));
  return g_variant_print (value, FALSE);
}

static gboolean
is_sound (TsRange range)
{
  return range.start >= 0 && range.start <= range.end && range.end <= TS_TIME_MAX;
}

static gboolean
read_threads (TsExtent *extent, GVariantIter *threads)
{
  TsStatedThread thread;

  while (g_variant_iter_next (threads, THREAD_TYPE, &thread.time, &thread.id, &thread.state))
    {
      if (!is_sound ((TsRange){ 0, thread.time })
          || (thread.state != TS_THREAD_UNKNOWN && thread.state != TS_THREAD_DELAY
              && thread.state != TS_THREAD_IO))
        return FALSE;
      g_array_append_val (extent->threads, thread);
    }
  return TRUE;
}

static gboolean
read_caps (TsExtent *extent, GVariantIter *caps)
{
  TsCapExtent cap;

  while (g_variant_iter_next (caps, CAP_TYPE, &cap.cap, &cap.counts_from_zero, &cap.known_until))
    {
      if (cap.cap >= TS_MAX_CAPS || !is_sound ((TsRange){ 0, cap.known_until }))
        return FALSE;
      g_array_append_val (extent->caps, cap);
    }
  return TRUE;
}

static gboolean
is_sound_span (const TsCrossingSpan *span, TsTime previous_start)
{
  TsRange range = { span->range.start,
                    span->range.end != TS_TIME_NONE ? span->range.end : span->range.start };

  if (!is_sound (range) || range.end == TS_TIME_MAX || range.start < previous_start)
    return FALSE;
  for (guint i = 0; i < TS_N_CROSSING_TIMES; i++)
    if (span->times[i] < 0 || span->times[i] > ts_range_length (range))
      return FALSE;
  return TRUE;
}

static gboolean
read_spans (TsExtent *extent, GVariantIter *spans)
{
  TsCrossingSpan span;
  TsTime *times = span.times;
  TsTime previous_start = 0;
  GVariant *message;

  while (g_variant_iter_next (spans, "((xx)uuq(xxxxxxxx)@ay)", &span.range.start, &span.range.end,
                              &span.thread, &span.stop_thread, &span.cap, &times[0], &times[1],
                              &times[2], &times[3], &times[4], &times[5], &times[6], &times[7],
                              &message))
    {
      const char *bytes = g_variant_get_fixed_array (message, &span.message.length, 1);

      span.message.bytes = g_string_chunk_insert_len (extent->texts, bytes != NULL ? bytes : "",
                                                      (gssize) span.message.length);
      g_variant_unref (message);
      if (!is_sound_span (&span, previous_start))
        return FALSE;
      previous_start = span.range.start;
      g_array_append_val (extent->spans, span);
    }
  return TRUE;
}

static gboolean
read_extent (TsExtent *extent, GVariant *value)
{
  g_autoptr (GVariantIter) threads = NULL;
  g_autoptr (GVariantIter) caps = NULL;
  g_autoptr (GVariantIter) spans = NULL;
  g_autoptr (GVariantIter) problems = NULL;
  guint64 *kinds = extent->kinds.bits;
  TsProblem problem;

  g_variant_get (value, EXTENT_TYPE, &extent->range.start, &extent->range.end, &extent->span.start,
                 &extent->span.end, &kinds[0], &kinds[1], &kinds[2], &kinds[3],
                 &extent->is_truncated, &extent->main_thread, &extent->exit_time, &threads, &caps,
                 &spans, &problems);
  while (g_variant_iter_next (problems, "(tt&s)", &problem.offset, &problem.bytes_lost,
                              &problem.message))
    {
      problem.message = g_string_chunk_insert (extent->texts, problem.message);
      g_array_append_val (extent->problems, problem);
    }
  return is_sound (extent->range) && is_sound (extent->span) && extent->span.start < TS_TIME_MAX
         && is_sound ((TsRange){ 0, extent->exit_time }) && read_threads (extent, threads)
         && read_caps (extent, caps) && read_spans (extent, spans);
}

GPtrArray *
ts_extents_parse (const char *text)
{
  g_autoptr (GVariant) all =
      g_variant_parse (G_VARIANT_TYPE ("a" EXTENT_TYPE), text, NULL, NULL, NULL);
  g_autoptr (GPtrArray) extents = ts_extents_new ();
  gboolean has_problems = FALSE;

  if (all == NULL || g_variant_n_children (all) == 0 || g_variant_n_children (all) > TS_MAX_CAPS)
    return NULL;
  for (gsize i = 0; i < g_variant_n_children (all); i++)
    {
      g_autoptr (GVariant) value = g_variant_get_child_value (all, i);
      TsExtent *extent = ts_extents_add (extents);

      if (!read_extent (extent, value))
        return NULL;
      has_problems |= extent->problems->len > 0;
      if (extent->is_truncated && !has_problems)
        return NULL;
    }
  return g_steal_pointer (&extents);
}
