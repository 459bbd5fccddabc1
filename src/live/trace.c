#include "live/trace.h"

#include "base/bytes.h"
#include "rewrite/margins.h"

/* Running totals stay too: without them, the next would seem to have grown from nothing. */
#define LASTING_KINDS                                                                              \
  TS_DEFINITION_KINDS, TS_CAPABILITY_KINDS, TS_EVENT_TASK_CREATE, TS_EVENT_TASK_DELETE,            \
      TS_EVENT_GC_END, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_SPARK_COUNTERS

TsTrace *
ts_trace_new (TsTime floor)
{
  TsTrace *trace = g_new0 (TsTrace, 1);

  trace->loader = ts_loader_new ();
  trace->floor = floor;
  return trace;
}

void
ts_trace_free (TsTrace *trace)
{
  ts_loader_unref (trace->loader);
  g_free (trace);
}

static guint32
renumber (TsTrace *trace, guint32 sequence)
{
  trace->sequence += sequence != trace->parser_sequence;
  trace->parser_sequence = sequence;
  return trace->sequence;
}

static void
move_record (guint8 *record, const TsLayout *layout, TsTime time)
{
  guint64 digits = GUINT64_TO_BE (time);

  if (layout->kind == TS_EVENT_WALL_CLOCK && layout->size != TS_VARIABLE_SIZE)
    ts_wall_clock_advance (record + TS_RECORD_PREFIX, time - (TsTime) ts_load_be64 (record + 2));
  memcpy (record + 2, &digits, sizeof digits);
}

static void
add_above_floor (TsTrace *trace, TsRun run)
{
  TsKindSet lasting = TS_KINDS (LASTING_KINDS);
  g_autofree guint8 *kept = g_malloc (run.size);
  const guint8 *end = run.records + run.size;
  const guint8 *record = run.records;

  run.records = kept;
  run.size = 0;
  for (gsize size; record < end; record += size)
    {
      const TsLayout *layout = &run.header->layouts[ts_load_be16 (record)];
      gboolean is_old = (TsTime) ts_load_be64 (record + 2) < trace->floor;

      size = TS_RECORD_PREFIX
             + (layout->size == TS_VARIABLE_SIZE ? 2 + ts_load_be16 (record + TS_RECORD_PREFIX)
                                                 : layout->size);
      if (is_old && !ts_kind_names_thread (layout->kind)
          && !ts_kind_set_has (&lasting, layout->kind))
        continue;
      memcpy (kept + run.size, record, size);
      if (is_old)
        move_record (kept + run.size, layout, trace->floor - 1);
      run.size += size;
    }
  if (run.size > 0)
    ts_loader_sink.run (&run, trace->loader);
}

void
ts_trace_apply (TsTrace *trace, const TsCall *call)
{
  TsBlock block = call->block;
  TsRun run = call->run;

  switch (call->type)
    {
    case TS_CALL_HEADER:
      trace->parser_sequence = 0;
      ts_loader_sink.header (run.header, trace->loader);
      break;
    case TS_CALL_BLOCK:
      trace->is_above_floor = block.opened >= trace->floor;
      block.sequence = renumber (trace, block.sequence);
      ts_loader_sink.block (&block, trace->loader);
      break;
    case TS_CALL_RUN:
      run.sequence = renumber (trace, run.sequence);
      if (trace->is_above_floor || trace->floor == 0)
        ts_loader_sink.run (&run, trace->loader);
      else
        add_above_floor (trace, run);
      break;
    case TS_CALL_BLOCK_END:
      trace->is_above_floor = FALSE;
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

TsSnapshot *
ts_trace_settle (TsTrace *trace, int open_cap)
{
  ts_loader_settle (trace->loader, open_cap);
  return ts_loader_snapshot (trace->loader);
}
