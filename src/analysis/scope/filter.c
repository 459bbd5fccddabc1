#include "analysis/scope/filter.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/scope/label-pattern.h"
#include "base/number-list.h"
#include "base/order.h"

static gboolean
choose_caps (TsFilter *filter, const TsSnapshot *snapshot, GError **error)
{
  g_autoptr (GArray) numbers = ts_number_list_parse (filter->caps_text);

  if (numbers == NULL && filter->caps_text[0] != '\0')
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("“%s” is not a list of capabilities, such as 0,2-3"), filter->caps_text);
      return FALSE;
    }
  for (guint cap = 0; cap < TS_MAX_CAPS; cap++)
    if (numbers != NULL && !ts_number_list_has (numbers, cap))
      filter->caps[cap / 64] &= ~(G_GUINT64_CONSTANT (1) << cap % 64);
  if (numbers == NULL || ts_filter_count_caps (filter, snapshot) > 0)
    return TRUE;
  g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
               _ ("The log has no capability %s; it has %u, numbered from 0"), filter->caps_text,
               snapshot->n_caps);
  return FALSE;
}

/* The pattern is first compiled as typed, so that an error quotes what the user wrote. */
static GRegex *
compile_labels (const char *text, GError **error)
{
  g_autoptr (GRegex) typed = ts_thread_pattern_compile (text, error);
  g_autofree char *expanded = ts_thread_pattern_expand_numbers (text);

  return typed != NULL ? ts_thread_pattern_compile (expanded, error) : NULL;
}

/* The name of a group chooses its threads even if it has brackets or other special characters. */
static gboolean
label_matches (const char *text, const GRegex *pattern, const TsThread *thread, GString *scratch)
{
  if (thread->label == NULL)
    return FALSE;
  if (ts_thread_name_group (thread, NULL, scratch) && g_str_equal (scratch->str, text))
    return TRUE;
  g_string_truncate (scratch, 0);
  ts_text_append_utf8 (ts_thread_label (thread), scratch);
  return g_regex_match (pattern, scratch->str, 0, NULL);
}

static gboolean
choose_threads (TsFilter *filter, const TsSnapshot *snapshot, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GArray) ids = ts_number_list_parse (filter->threads_text);
  g_autoptr (GRegex) pattern = ids == NULL ? compile_labels (filter->threads_text, error) : NULL;
  g_autoptr (GString) scratch = g_string_new (NULL);
  const TsThreads *threads;

  if (ids == NULL && pattern == NULL)
    return FALSE;
  threads = ts_threads_get (snapshot, cancellable);
  if (threads == NULL)
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  filter->threads = ts_thread_set_new ();
  for (gsize i = 0; i < threads->table.length; i++)
    {
      const TsThread *thread = ts_array_at (&threads->table, i);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (ids != NULL ? ts_number_list_has (ids, thread->id)
                      : label_matches (filter->threads_text, pattern, thread, scratch))
        ts_thread_set_add (filter->threads, thread);
    }
  if (filter->threads->size == 0)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                   ids != NULL ? _ ("The log has no thread %s")
                               : _ ("No thread’s label matches “%s”"),
                   filter->threads_text);
      return FALSE;
    }
  filter->index = ts_thread_set_index_new (threads, filter->threads, cancellable);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static TsFilter *
filter_new (const char *caps, const char *chosen_threads)
{
  TsFilter *filter = g_atomic_rc_box_new0 (TsFilter);

  memset (filter->caps, 0xff, sizeof filter->caps);
  filter->caps_text = g_strstrip (g_utf8_make_valid (caps != NULL ? caps : "", -1));
  filter->threads_text =
      g_strstrip (g_utf8_make_valid (chosen_threads != NULL ? chosen_threads : "", -1));
  return filter;
}

TsFilter *
ts_filter_new (const TsSnapshot *snapshot, const char *caps, const char *chosen_threads,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (TsFilter) filter = filter_new (caps, chosen_threads);

  if (!choose_caps (filter, snapshot, error)
      || (filter->threads_text[0] != '\0'
          && !choose_threads (filter, snapshot, cancellable, error)))
    return NULL;
  return g_steal_pointer (&filter);
}

static int
compare_ranges (gconstpointer first, gconstpointer second)
{
  const TsThreadRange *a = first;
  const TsThreadRange *b = second;

  return a->thread != b->thread ? TS_COMPARE (a->thread, b->thread)
                                : TS_COMPARE (a->range.start, b->range.start);
}

/* Each range is made to reach as far as any earlier one of its thread, so one look-up is enough. */
TsFilter *
ts_filter_new_within (const TsFilter *base, GArray *ranges)
{
  TsFilter *all = base != NULL ? ts_filter_ref (base) : filter_new (NULL, NULL);
  TsFilter *filter = g_atomic_rc_box_dup (sizeof *all, all);
  TsThreadRange *sorted = (TsThreadRange *) ranges->data;

  g_array_sort (ranges, compare_ranges);
  for (guint i = 1; i < ranges->len; i++)
    if (sorted[i].thread == sorted[i - 1].thread)
      sorted[i].range.end = MAX (sorted[i].range.end, sorted[i - 1].range.end);
  filter->within = ranges;
  filter->base = all;
  return filter;
}

gboolean
ts_filter_has_moment (const TsFilter *filter, guint32 thread, TsTime time)
{
  TsThreadRange wanted = { { time }, thread };
  const TsThreadRange *ranges;
  guint low = 0;

  if (filter == NULL || filter->within == NULL)
    return TRUE;
  ranges = (const TsThreadRange *) filter->within->data;
  for (guint high = filter->within->len; low < high;)
    if (compare_ranges (&ranges[low + (high - low) / 2], &wanted) <= 0)
      low += (high - low) / 2 + 1;
    else
      high = low + (high - low) / 2;
  return low > 0 && ranges[low - 1].thread == thread && time < ranges[low - 1].range.end;
}

TsFilter *
ts_filter_ref (const TsFilter *filter)
{
  return filter != NULL ? g_atomic_rc_box_acquire ((TsFilter *) filter) : NULL;
}

static void
filter_clear (gpointer data)
{
  TsFilter *filter = data;

  if (filter->base != NULL)
    {
      g_array_unref (filter->within);
      ts_filter_unref (filter->base);
      return;
    }
  g_clear_pointer (&filter->index, ts_thread_set_index_free);
  g_clear_pointer (&filter->threads, ts_thread_set_free);
  g_free (filter->caps_text);
  g_free (filter->threads_text);
}

void
ts_filter_unref (TsFilter *filter)
{
  if (filter != NULL)
    g_atomic_rc_box_release_full (filter, filter_clear);
}

char *
ts_filter_describe (const TsFilter *filter)
{
  GString *text = g_string_new (NULL);

  if (filter->caps_text[0] != '\0')
    g_string_append_printf (text, _ ("HEC %s"), filter->caps_text);
  if (text->len > 0 && filter->threads != NULL)
    g_string_append (text, " · ");
  if (filter->threads != NULL)
    g_string_append_printf (
        text, g_dngettext (GETTEXT_PACKAGE, "thread %s", "threads %s", filter->threads->size),
        filter->threads_text);
  return g_string_free (text, FALSE);
}

const TsStateSeries *
ts_filter_running (const TsFilter *filter, const TsLane *lane)
{
  const TsStateSeries *running = ts_filter_limits_threads (filter)
                                     ? ts_thread_set_index_running (filter->index, lane->cap)
                                     : NULL;

  return running != NULL ? running : &lane->states;
}

guint
ts_filter_count_caps (const TsFilter *filter, const TsSnapshot *snapshot)
{
  guint count = 0;

  for (guint i = 0; i < snapshot->n_caps; i++)
    count += ts_filter_has_cap (filter, snapshot->lanes[i].cap);
  return count;
}
