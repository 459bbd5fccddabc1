#include "live/trace.h"

#include "base/bytes.h"
#include "base/order.h"

TsTrace *
ts_trace_new (const TsTrace *earlier, TsTime oldest_time)
{
  TsTrace *trace = g_new0 (TsTrace, 1);

  trace->loader = ts_loader_new ();
  trace->oldest_time = oldest_time;
  trace->timings = earlier != NULL ? ts_timings_ref (earlier->timings) : ts_timings_new ();
  trace->forgotten = earlier != NULL ? g_array_copy (earlier->forgotten)
                                     : g_array_new (FALSE, FALSE, sizeof (TsRange));
  return trace;
}

void
ts_trace_free (TsTrace *trace)
{
  ts_loader_unref (trace->loader);
  ts_timings_unref (trace->timings);
  g_array_unref (trace->forgotten);
  g_free (trace);
}

/* Only live threads divide the ranges of ids, so the list stays short however long the program
 * runs. */
void
ts_trace_forget_threads (TsTrace *trace, const GArray *ids)
{
  TsRange *runs;
  guint n_runs = 0;

  for (guint i = 0; i < ids->len; i++)
    {
      gint64 id = g_array_index (ids, guint32, i);

      g_array_append_vals (trace->forgotten, &(TsRange){ id, id + 1 }, 1);
    }
  g_array_sort (trace->forgotten, ts_compare_times);
  runs = (TsRange *) trace->forgotten->data;
  for (guint i = 0; i < trace->forgotten->len; i++)
    if (n_runs > 0 && runs[i].start <= runs[n_runs - 1].end)
      runs[n_runs - 1] = ts_range_hull (runs[n_runs - 1], runs[i]);
    else
      runs[n_runs++] = runs[i];
  g_array_set_size (trace->forgotten, n_runs);
}

static gboolean
is_forgotten (const TsTrace *trace, gint64 thread)
{
  const TsRange *runs = (const TsRange *) trace->forgotten->data;
  gsize n_begun = ts_count_earlier (runs, trace->forgotten->len, sizeof *runs, thread + 1);

  return n_begun > 0 && thread < runs[n_begun - 1].end;
}

static guint32
renumber (TsTrace *trace, guint32 sequence)
{
  trace->sequence += sequence != trace->parser_sequence;
  trace->parser_sequence = sequence;
  return trace->sequence;
}

/* Adds records that may be older than the oldest time. Of a forgotten thread, only the run and stop
 * events still matter, for their capability's totals. Each stop is changed to finish the thread
 * again. */
static void
add_late_run (TsTrace *trace, TsRecords run)
{
  g_autofree guint8 *kept = g_malloc (run.size);
  const guint8 *end = run.records + run.size;
  const guint8 *record = run.records;

  run.records = kept;
  run.size = 0;
  for (gsize size; record < end; record += size)
    {
      const TsLayout *layout = &run.header->layouts[ts_load_be16 (record)];
      gsize prefix = TS_RECORD_PREFIX + (layout->size == TS_VARIABLE_SIZE ? 2 : 0);
      gboolean has_finished;

      size = prefix
             + (layout->size == TS_VARIABLE_SIZE ? ts_load_be16 (record + TS_RECORD_PREFIX)
                                                 : layout->size);
      has_finished = (TsTime) ts_load_be64 (record + 2) < trace->oldest_time
                     && ts_kind_names_thread (layout->kind) && size >= prefix + 4
                     && is_forgotten (trace, ts_load_be32 (record + prefix));
      if (has_finished && layout->kind != TS_EVENT_RUN_THREAD
          && layout->kind != TS_EVENT_STOP_THREAD)
        continue;
      memcpy (kept + run.size, record, size);
      if (has_finished && layout->kind == TS_EVENT_STOP_THREAD)
        memcpy (kept + run.size + prefix + 4, (guint8[]){ 0, TS_STOP_FINISHED }, 2);
      run.size += size;
    }
  if (run.size > 0)
    ts_loader_sink.records (&run, trace->loader);
}

void
ts_trace_apply (TsTrace *trace, const TsCall *call)
{
  TsBlock block = call->block;
  TsRecords run = call->run;

  switch (call->type)
    {
    case TS_CALL_HEADER:
      trace->parser_sequence = 0;
      ts_loader_sink.header (run.header, trace->loader);
      break;
    case TS_CALL_BLOCK:
      trace->is_recent_block = block.opened >= trace->oldest_time;
      block.sequence = renumber (trace, block.sequence);
      ts_loader_sink.block (&block, trace->loader);
      break;
    case TS_CALL_RECORDS:
      run.sequence = renumber (trace, run.sequence);
      if (trace->is_recent_block || trace->oldest_time == 0)
        ts_loader_sink.records (&run, trace->loader);
      else
        add_late_run (trace, run);
      break;
    case TS_CALL_BLOCK_END:
      trace->is_recent_block = FALSE;
      ts_loader_sink.block_end (&block, trace->loader);
      break;
    case TS_CALL_GAP:
      ts_loader_sink.gap (run.cap, trace->loader);
      break;
    case TS_CALL_DAMAGE:
      ts_loader_sink.damage (call->damage.offset, call->damage.bytes_lost, call->damage.message,
                             trace->loader);
      break;
    }
}
