#include "perf/load.h"

#include <glib/gi18n-lib.h>

#include "base/region.h"
#include "format/source.h"
#include "perf/chains.h"
#include "perf/clock.h"
#include "perf/counters.h"
#include "perf/gaps.h"
#include "perf/reader.h"

#define RECORDS_BETWEEN_CHECKS 4096

/* A recording has an arena of its own, so that it can be freed while the log stays. */
typedef struct
{
  TsPerf perf;
  TsArena *arena;
} Recording;

typedef struct
{
  TsPerf *perf;
  TsArena *arena;
  const TsPerfInfo *info;
  TsPerfClock clock;
  TsSymbols *symbols;
  TsChains *chains;
  TsOsThreads *threads;
  TsPerfCounters *counters;
  TsGaps *gaps;
} Builder;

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

static Recording *
recording_new (const char *path)
{
  Recording *recording = g_new0 (Recording, 1);
  TsPerf *perf = &recording->perf;

  recording->arena = ts_arena_new ();
  perf->path = g_strdup (path);
  perf->on_cpu = TS_ARRAY_OF (TsOsLoad);
  perf->frames = TS_ARRAY_OF (TsPerfFrame);
  perf->chains = TS_ARRAY_OF (TsPerfChain);
  perf->gaps = TS_ARRAY_OF (TsPerfGap);
  perf->warnings = g_ptr_array_new_with_free_func (g_free);
  perf->n_records = g_array_new (FALSE, FALSE, sizeof (guint64));
  perf->record_times = ts_arena_alloc (recording->arena, TS_PERF_N_TYPES * sizeof (TsArray));
  for (guint type = 0; type < TS_PERF_N_TYPES; type++)
    perf->record_times[type] = TS_ARRAY_OF (TsTime);
  return recording;
}

static void
recording_free (gpointer data)
{
  Recording *recording = data;

  g_free ((char *) recording->perf.path);
  g_ptr_array_unref (recording->perf.warnings);
  g_array_unref (recording->perf.n_records);
  ts_arena_unref (recording->arena);
  g_free (recording);
}

static void
builder_init (Builder *builder, Recording *recording, const TsPerfInfo *info, const TsSnapshot *log,
              const gint64 *offset, gboolean is_for_samples)
{
  TsPerf *perf = &recording->perf;
  TsArena *arena = recording->arena;
  g_autofree char *folder = g_path_get_dirname (perf->path);

  *builder = (Builder){ .perf = perf,
                        .arena = arena,
                        .info = info,
                        .clock = { .log = log, .offset = offset, .perf = perf } };
  builder->symbols = ts_symbols_new (arena, &perf->frames, perf->warnings, folder);
  builder->chains = ts_chains_new (arena, &perf->chains, builder->symbols);
  builder->threads = ts_os_threads_new (perf, arena, log, is_for_samples);
  builder->counters = ts_perf_counters_new (perf, arena, info);
  builder->gaps = ts_gaps_new (perf, arena);
  for (guint i = 0; i < info->build_ids->len; i++)
    {
      const TsPerfBuildId *id = info->build_ids->pdata[i];

      ts_symbols_expect (builder->symbols, id->path, id->bytes, id->size);
    }
}

static void
builder_clear (Builder *builder)
{
  ts_gaps_free (builder->gaps);
  ts_perf_counters_free (builder->counters);
  ts_os_threads_free (builder->threads);
  ts_chains_free (builder->chains);
  ts_symbols_free (builder->symbols);
}

static void
follow_address_space (TsSymbols *symbols, const TsPerfRecord *record)
{
  if ((record->type == TS_PERF_MMAP || record->type == TS_PERF_MMAP2) && !record->mmap.is_data)
    ts_symbols_map (symbols,
                    &(TsMapping){ record->mmap.pid, record->mmap.start, record->mmap.length,
                                  record->mmap.file_offset, record->mmap.path,
                                  record->mmap.build_id, record->mmap.build_id_size });
  else if (record->type == TS_PERF_COMM && record->comm.is_exec)
    ts_symbols_exec (symbols, record->comm.pid);
  else if (record->type == TS_PERF_FORK && record->task.pid != record->task.ppid
           && record->time != 0)
    ts_symbols_fork (symbols, record->task.ppid, record->task.pid);
}

static void
add_record (Builder *builder, const TsPerfRecord *record)
{
  TsPerf *perf = builder->perf;

  if (!builder->clock.has_begun)
    for (guint i = 0; i < builder->info->events->len; i++)
      perf->has_switches |= ((const TsPerfEvent *) builder->info->events->pdata[i])->has_switches;
  if (ts_perf_clock_advance (&builder->clock, builder->info, record->time)
      && record->type < TS_PERF_N_TYPES)
    *(TsTime *) ts_array_append (&perf->record_times[record->type], builder->arena) =
        perf->span.end;

  if (record->type == TS_PERF_SAMPLE)
    ts_perf_counters_add_sample (builder->counters, record,
                                 ts_os_threads_see_sample (builder->threads, record),
                                 ts_chains_add (builder->chains, record));
  else if (record->type == TS_PERF_READ)
    ts_perf_counters_add_read (builder->counters, record);
  else
    {
      follow_address_space (builder->symbols, record);
      ts_os_threads_follow (builder->threads, record);
      ts_gaps_follow (builder->gaps, record);
    }
}

static gboolean
read_records (Builder *builder, TsPerfReader *reader, GCancellable *cancellable, GError **error)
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
check_same_run (const Builder *builder)
{
  TsPerf *perf = builder->perf;
  gboolean has_program = perf->n_threads == 0;

  for (guint i = 0; i < perf->n_threads; i++)
    has_program |= perf->threads[i].is_program;
  if (ts_perf_clock_is_apart (&builder->clock))
    g_ptr_array_add (
        perf->warnings,
        g_strdup (_ ("The recording and the eventlog are of different runs: by the wall clock, "
                     "one had ended before the other began")));
  else if (!has_program)
    g_ptr_array_add (
        perf->warnings,
        g_strdup (_ ("The recording has no thread of the eventlog’s process. They are of different "
                     "runs, or perf ran outside the program’s container")));
  else
    return TRUE;
  return FALSE;
}

static void
finish (Builder *builder, const TsPerfReader *reader)
{
  const GPtrArray *damage = ts_perf_reader_get_warnings (reader);

  for (guint i = 0; i < damage->len; i++)
    g_ptr_array_add (builder->perf->warnings, g_strdup (damage->pdata[i]));
  g_array_append_vals (builder->perf->n_records, ts_perf_reader_get_counts (reader),
                       TS_PERF_N_TYPES);
  ts_perf_clock_finish (&builder->clock, builder->info);
  ts_os_threads_finish (builder->threads);
  ts_perf_counters_finish (builder->counters);
  ts_gaps_finish (builder->gaps, builder->threads);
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
snapshot_without_events (const Recording *recording)
{
  TsSnapshot *snapshot = ts_snapshot_new (recording->arena);
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (TsLane));

  snapshot->state = TS_TRACE_COMPLETE;
  snapshot->span = recording->perf.span;
  identify_run (&recording->perf, &snapshot->run_id);
  ts_snapshot_seal (snapshot, lanes);
  return snapshot;
}

static TsSnapshot *
load (const TsSnapshot *log, const char *path, const gint64 *offset, gboolean is_for_samples,
      GCancellable *cancellable, GError **error)
{
  g_autoptr (TsPerfReader) reader = ts_perf_reader_open (path, cancellable, error);
  TsSnapshot *snapshot = NULL;
  Recording *recording;
  Builder builder;

  if (reader == NULL)
    return NULL;
  recording = recording_new (path);
  builder_init (&builder, recording, ts_perf_reader_get_info (reader), log, offset, is_for_samples);
  if (read_records (&builder, reader, cancellable, error))
    {
      finish (&builder, reader);
      snapshot = log != NULL ? ts_snapshot_copy_events (log) : snapshot_without_events (recording);
      snapshot->perf = &recording->perf;
      snapshot->free_perf = recording_free;
      /* A killed program's last events are lost, but perf saw what it did until the end. */
      if (snapshot->state == TS_TRACE_TRUNCATED)
        snapshot->span.end = snapshot->expected_end =
            MAX (snapshot->span.end, recording->perf.span.end);
    }
  builder_clear (&builder);
  if (snapshot == NULL)
    recording_free (recording);
  return snapshot;
}

static TsSnapshot *
load_naming_path (const TsSnapshot *log, const char *path, const gint64 *offset,
                  gboolean is_for_samples, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  TsSnapshot *snapshot = load (log, path, offset, is_for_samples, cancellable, error);

  if (snapshot == NULL)
    g_prefix_error (error, "%s: ", name);
  return snapshot;
}

TsSnapshot *
ts_perf_load (const TsSnapshot *log, const char *path, const gint64 *offset,
              GCancellable *cancellable, GError **error)
{
  return load_naming_path (log, path, offset, FALSE, cancellable, error);
}

TsSnapshot *
ts_perf_load_samples (const TsSnapshot *log, const char *path, const gint64 *offset,
                      GCancellable *cancellable, GError **error)
{
  return load_naming_path (log, path, offset, TRUE, cancellable, error);
}
