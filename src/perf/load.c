#include "perf/load.h"

#include <glib/gi18n-lib.h>

#include "base/hash.h"
#include "base/region.h"
#include "format/source.h"
#include "perf/builder.h"
#include "perf/reader.h"

#define RECORDS_BETWEEN_CHECKS 4096

gboolean
ts_is_perf_file (const char *path)
{
  g_autoptr (TsSource) source = NULL;
  const guint8 *bytes;
  gsize size;

  if (!g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    source = ts_source_open (path, NULL, NULL);
  return source != NULL && ts_source_read (source, &bytes, &size, NULL)
         && ts_perf_has_magic (bytes, size);
}

gboolean
ts_perf_offset_parse (const char *text, gint64 *offset, GError **error)
{
  const char *sign = text + strspn (text, " \t");
  gsize minus = *sign == '-' ? 1 : g_str_has_prefix (sign, "−") ? strlen ("−") : 0;

  if (!ts_time_parse (sign + minus + (*sign == '+'), offset, error))
    return FALSE;
  if (minus > 0)
    *offset = -*offset;
  return TRUE;
}

static TsPerf *
perf_new (const char *path)
{
  TsPerf *perf = g_new0 (TsPerf, 1);

  perf->arena = ts_arena_new ();
  perf->path = ts_arena_strdup (perf->arena, path);
  perf->on_cpu = TS_ARRAY_OF (TsOsLoad);
  perf->frames = TS_ARRAY_OF (TsPerfFrame);
  perf->chains = TS_ARRAY_OF (TsPerfChain);
  ts_array_append (&perf->chains, perf->arena); /* the empty one */
  perf->gaps = TS_ARRAY_OF (TsPerfGap);
  perf->warnings = g_ptr_array_new_with_free_func (g_free);
  perf->n_records = ts_arena_alloc (perf->arena, TS_PERF_N_TYPES * sizeof (guint64));
  perf->record_times = ts_arena_alloc (perf->arena, TS_PERF_N_TYPES * sizeof (TsArray));
  for (guint type = 0; type < TS_PERF_N_TYPES; type++)
    perf->record_times[type] = TS_ARRAY_OF (TsTime);
  return perf;
}

static void
perf_free (gpointer data)
{
  TsPerf *perf = data;

  g_ptr_array_unref (perf->warnings);
  ts_arena_unref (perf->arena);
  g_free (perf);
}

static void
builder_begin (TsPerfBuilder *builder, const char *path, const TsPerfInfo *info)
{
  TsPerf *perf = perf_new (path);
  g_autofree char *folder = g_path_get_dirname (path);

  builder->perf = perf;
  builder->info = info;
  builder->symbols = ts_symbols_new (perf->arena, &perf->frames, perf->warnings, folder);
  builder->thread_places = ts_id_map_new ();
  builder->cpu_places = ts_id_map_new ();
  builder->series = TS_ARRAY_OF (TsPerfSeries);
  builder->by_pair = g_hash_table_new (NULL, NULL);
  builder->throttles = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  ts_os_threads_begin (builder);
  for (guint i = 0; i < info->build_ids->len; i++)
    {
      const TsPerfBuildId *id = info->build_ids->pdata[i];

      ts_symbols_expect (builder->symbols, id->path, id->bytes, id->size);
    }
}

static void
builder_clear (TsPerfBuilder *builder)
{
  g_hash_table_unref (builder->throttles);
  g_hash_table_unref (builder->by_pair);
  g_free (builder->events);
  g_clear_pointer (&builder->tasks, ts_id_map_free);
  ts_id_map_free (builder->cpu_places);
  ts_id_map_free (builder->thread_places);
  g_free (builder->slots);
  ts_symbols_free (builder->symbols);
  g_clear_pointer (&builder->perf, perf_free);
}

static void
follow_address_space (TsSymbols *symbols, const TsPerfRecord *record)
{
  if ((record->type == TS_PERF_MMAP || record->type == TS_PERF_MMAP2) && !record->mmap.is_data)
    ts_symbols_map (symbols, &record->mmap);
  else if (record->type == TS_PERF_COMM && record->comm.is_exec)
    ts_symbols_exec (symbols, record->comm.pid);
  else if (record->type == TS_PERF_FORK && record->task.pid != record->task.ppid
           && record->time != 0)
    ts_symbols_fork (symbols, record->task.ppid, record->task.pid);
}

static void
add_record (TsPerfBuilder *builder, const TsPerfRecord *record)
{
  TsPerf *perf = builder->perf;

  if (builder->latest == 0)
    for (guint i = 0; i < builder->info->events->len; i++)
      perf->has_switches |= ((const TsPerfEvent *) builder->info->events->pdata[i])->has_switches;
  if (record->time != 0)
    {
      ts_perf_clock_advance (builder, (TsTime) record->time);
      *(TsTime *) ts_array_append (&perf->record_times[record->type], perf->arena) = perf->span.end;
    }

  if (record->type == TS_PERF_SAMPLE)
    ts_perf_counters_add_sample (builder, record, ts_os_threads_see_sample (builder, record),
                                 ts_chains_add (builder, record));
  else if (record->type == TS_PERF_READ)
    ts_perf_counters_add_read (builder, record);
  else
    {
      follow_address_space (builder->symbols, record);
      ts_os_threads_follow (builder, record);
      ts_gaps_follow (builder, record);
    }
}

static gboolean
read_records (TsPerfBuilder *builder, TsPerfReader *reader, GCancellable *cancellable,
              GError **error)
{
  const TsPerfRecord *record;
  TsPerfRead status;

  for (guint64 n = 0;
       (status = ts_perf_reader_next (reader, &record, error)) == TS_PERF_READ_RECORD; n++)
    {
      if (n % RECORDS_BETWEEN_CHECKS == 0
          && (g_cancellable_set_error_if_cancelled (cancellable, error)
              || !ts_region_check_room (error)))
        return FALSE;
      add_record (builder, record);
    }
  return status == TS_PERF_READ_END && !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
check_same_run (const TsPerfBuilder *builder)
{
  TsPerf *perf = builder->perf;
  gboolean has_program = perf->n_threads == 0;

  for (guint i = 0; i < perf->n_threads; i++)
    has_program |= perf->threads[i].is_program;
  if (ts_perf_clock_is_apart (builder))
    ts_perf_warn (perf->warnings,
                  _ ("The recording and the eventlog are of different runs: by the wall clock, "
                     "one had ended before the other began"));
  else if (!has_program)
    ts_perf_warn (perf->warnings,
                  _ ("The recording has no thread of the eventlog’s process. They are of different "
                     "runs, or perf ran outside the program’s container"));
  else
    return TRUE;
  return FALSE;
}

static void
finish (TsPerfBuilder *builder)
{
  const GPtrArray *damage = builder->info->warnings;

  for (guint i = 0; i < damage->len; i++)
    g_ptr_array_add (builder->perf->warnings, g_strdup (damage->pdata[i]));
  memcpy (builder->perf->n_records, builder->info->counts, sizeof builder->info->counts);
  if (builder->latest == 0)
    ts_perf_clock_align (builder, 0);
  ts_os_threads_finish (builder);
  ts_perf_counters_finish (builder);
  ts_gaps_finish (builder);
  builder->perf->is_complete =
      check_same_run (builder) && damage->len == 0 && builder->perf->gaps.length == 0;
}

/* Identifies a recording by perf's own time of its first record. Stored files are named by the
 * result, so this must never change. */
static void
identify_run (const TsPerf *perf, TsRunId *id)
{
  g_autofree char *text = g_strdup_printf ("perf %" G_GINT64_FORMAT, -perf->shift);
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);

  if (perf->shift != 0)
    g_strlcpy (id->text, sum, sizeof id->text);
}

static TsSnapshot *
snapshot_without_events (const TsPerf *perf)
{
  TsSnapshot *snapshot = ts_snapshot_new (perf->arena);
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (TsLane));

  snapshot->state = TS_TRACE_COMPLETE;
  snapshot->span = perf->span;
  identify_run (perf, &snapshot->run_id);
  ts_snapshot_seal (snapshot, lanes);
  return snapshot;
}

/* The snapshot takes the recording from @builder. */
static TsSnapshot *
make_snapshot (TsPerfBuilder *builder)
{
  TsPerf *perf = g_steal_pointer (&builder->perf);
  TsSnapshot *snapshot = builder->log != NULL ? ts_snapshot_copy_events (builder->log)
                                              : snapshot_without_events (perf);

  snapshot->perf = perf;
  snapshot->free_perf = perf_free;
  /* A killed program's last events are lost, but perf saw what it did until the end. */
  if (snapshot->state == TS_TRACE_TRUNCATED)
    snapshot->span.end = snapshot->expected_end = MAX (snapshot->span.end, perf->span.end);
  return snapshot;
}

/* @builder has only the caller's choices so far. */
static TsSnapshot *
load (TsPerfBuilder *builder, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsPerfReader) reader = ts_perf_reader_open (path, cancellable, error);
  g_autofree char *name = g_filename_display_name (path);
  TsSnapshot *snapshot = NULL;

  if (reader != NULL)
    {
      builder_begin (builder, path, ts_perf_reader_get_info (reader));
      if (read_records (builder, reader, cancellable, error))
        {
          finish (builder);
          snapshot = make_snapshot (builder);
        }
      builder_clear (builder);
    }
  if (snapshot == NULL)
    g_prefix_error (error, "%s: ", name);
  return snapshot;
}

TsSnapshot *
ts_perf_load (const TsSnapshot *log, const char *path, const gint64 *offset,
              GCancellable *cancellable, GError **error)
{
  return load (&(TsPerfBuilder){ .log = log, .offset = offset }, path, cancellable, error);
}

TsSnapshot *
ts_perf_load_samples (const TsSnapshot *log, const char *path, const gint64 *offset,
                      GCancellable *cancellable, GError **error)
{
  return load (&(TsPerfBuilder){ .log = log, .offset = offset, .is_for_samples = TRUE }, path,
               cancellable, error);
}
