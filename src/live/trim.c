#include "live/trim.h"

#include "rewrite/cut.h"

struct TsTrim
{
  TsSnapshot *snapshot;
  TsTrace *trace;
  TsOutput *output;
  GAsyncQueue *calls;
  GCancellable *cancellable;
  GThread *thread;
  _Atomic gboolean is_ready;
};

static void
call_free (gpointer data)
{
  TsCall *call = data;

  g_clear_pointer (&call->run.header, ts_header_unref);
  g_free ((gpointer) call->run.records);
  g_free ((gpointer) call->damage.message);
  g_free (call);
}

void
ts_trim_log (TsTrim *trim, const TsCall *call)
{
  TsCall *copy = g_memdup2 (call, sizeof *call);

  if (call->run.header != NULL)
    ts_header_ref (call->run.header);
  copy->run.records = g_memdup2 (call->run.records, call->run.size);
  copy->damage.message = g_strdup (call->damage.message);
  g_async_queue_push (trim->calls, copy);
}

static void
replay (TsTrim *trim)
{
  for (TsCall *call; (call = g_async_queue_try_pop (trim->calls)) != NULL; call_free (call))
    ts_trace_apply (trim->trace, call);
}

static void
index_output (TsTrim *trim)
{
  GString *text = trim->output->text;

  ts_loader_push (trim->trace->loader, (const guint8 *) text->str, text->len, NULL);
  g_string_truncate (text, 0);
}

static void
copy_event (TsWriter *writer, const TsEvent *event, gpointer data)
{
  TsTrim *trim = data;

  ts_writer_add (writer, event);
  if (G_UNLIKELY (trim->output->text->len > 0))
    index_output (trim);
}

/* Copies what the old trace knew beside its events: how far each lane is known, and the
 * problems. */
static void
carry_over (TsTrim *trim)
{
  const TsSnapshot *old = trim->snapshot;
  g_autoptr (TsSnapshot) cut = ts_loader_snapshot (trim->trace->loader);

  if (cut->blocks.length > 0)
    trim->trace->sequence =
        ((TsBlock *) ts_array_at (&cut->blocks, cut->blocks.length - 1))->sequence;
  for (guint i = 0; i < ts_snapshot_n_lanes (old); i++)
    ts_loader_sink.block_end (
        &(TsBlock){ .cap = old->lanes[i].cap, .flushed = old->lanes[i].states.known_until },
        trim->trace->loader);
  for (gsize i = 0; i < old->problems.length; i++)
    ts_trace_apply (trim->trace, &(TsCall){ TS_CALL_DAMAGE, .damage = *(TsProblem *) ts_array_at (
                                                                &old->problems, i) });
}

static void
count_dropped (TsTrim *trim)
{
  TsTimings *timings = ts_timings_advance (trim->trace->timings, trim->snapshot,
                                           trim->trace->oldest_time, trim->cancellable);

  if (timings == NULL)
    return;
  ts_timings_unref (trim->trace->timings);
  trim->trace->timings = timings;
}

static gpointer
build (gpointer data)
{
  TsTrim *trim = data;
  TsRange kept = { trim->trace->oldest_time, TS_TIME_MAX };
  TsScope scope = { trim->snapshot, ts_snapshot_narrow (trim->snapshot, kept) };
  g_autoptr (GPtrArray) cuts = NULL;

  ts_loader_set_run_id (trim->trace->loader, trim->snapshot->run_id);
  cuts = ts_cut_write_full (&scope, TRUE, trim->output, copy_event, trim, trim->cancellable);
  if (cuts != NULL)
    {
      index_output (trim);
      for (guint i = 0; i < cuts->len; i++)
        ts_trace_forget_threads (trim->trace, ((TsCut *) cuts->pdata[i])->context->forgotten);
      g_clear_pointer (&cuts, g_ptr_array_unref);
      carry_over (trim);
      count_dropped (trim);
      replay (trim);
    }
  trim->is_ready = TRUE;
  return NULL;
}

TsTrim *
ts_trim_start (const TsTrace *trace, const TsSnapshot *snapshot, TsTime oldest_time)
{
  TsTrim *trim = g_new0 (TsTrim, 1);

  trim->snapshot = ts_snapshot_ref (snapshot);
  trim->trace = ts_trace_new (trace, oldest_time);
  trim->output = ts_output_new_in_memory ();
  trim->output->includes_private = TRUE;
  trim->calls = g_async_queue_new_full (call_free);
  trim->cancellable = g_cancellable_new ();
  trim->thread = g_thread_new ("live-trim", build, trim);
  return trim;
}

gboolean
ts_trim_is_ready (TsTrim *trim)
{
  return trim->is_ready;
}

TsTrace *
ts_trim_finish (TsTrim *trim)
{
  TsTrace *trace = trim->trace;

  g_thread_join (trim->thread);
  if (!g_cancellable_is_cancelled (trim->cancellable))
    replay (trim);
  g_object_unref (trim->cancellable);
  g_async_queue_unref (trim->calls);
  ts_output_free (trim->output);
  ts_snapshot_unref (trim->snapshot);
  g_free (trim);
  return trace;
}

void
ts_trim_cancel (TsTrim *trim)
{
  g_cancellable_cancel (trim->cancellable);
  ts_trace_free (ts_trim_finish (trim));
}
