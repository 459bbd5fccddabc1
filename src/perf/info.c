#include "perf/info.h"

#include <linux/perf_event.h>

#include "base/hash.h"
#include "perf/tracepoints.h"

#define UPDATE_NAME 2
#define BUILD_ID_HAS_SIZE (1 << 15)

TsPerfInfo *
ts_perf_info_new (void)
{
  TsPerfInfo *info = g_atomic_rc_box_new0 (TsPerfInfo);

  info->events = g_ptr_array_new_with_free_func (g_free);
  info->build_ids = g_ptr_array_new_with_free_func (g_free);
  info->warnings = g_ptr_array_new_with_free_func (g_free);
  info->strings = g_string_chunk_new (1024);
  info->by_id = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  return info;
}

const TsPerfInfo *
ts_perf_info_ref (const TsPerfInfo *info)
{
  return g_atomic_rc_box_acquire ((gpointer) info);
}

static void
clear (gpointer data)
{
  TsPerfInfo *info = data;

  g_ptr_array_unref (info->events);
  g_ptr_array_unref (info->build_ids);
  g_ptr_array_unref (info->warnings);
  g_string_chunk_free (info->strings);
  g_hash_table_unref (info->by_id);
  g_clear_pointer (&info->tracepoints, ts_tracepoints_free);
}

void
ts_perf_info_unref (const TsPerfInfo *info)
{
  g_atomic_rc_box_release_full ((gpointer) info, clear);
}

static const char *
keep_text (TsPerfInfo *info, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_string_chunk_insert_const (info->strings, valid);
}

/* For a file that has lost its names. */
static char *
name_by_number (guint32 type, guint64 config)
{
  static const char *const names[][7] = {
    [PERF_TYPE_HARDWARE] = { "cycles", "instructions", "cache-references", "cache-misses",
                             "branches", "branch-misses", "bus-cycles" },
    [PERF_TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults", "context-switches",
                             "cpu-migrations", "minor-faults", "major-faults" },
  };

  /* On a hybrid processor, the upper half says which kind of core counts the event. */
  if (type == PERF_TYPE_HARDWARE && (guint32) config < G_N_ELEMENTS (names[0]))
    config = (guint32) config;
  if (type < G_N_ELEMENTS (names) && config < G_N_ELEMENTS (names[0]))
    return g_strdup (names[type][config]);
  return g_strdup_printf ("event-%u-%" G_GUINT64_FORMAT, type, config);
}

static void
find_format (TsPerfInfo *info, TsPerfEvent *event)
{
  if (info->tracepoints != NULL && event->type == PERF_TYPE_TRACEPOINT)
    event->format = ts_tracepoints_find (info->tracepoints, event->config);
}

gboolean
ts_perf_info_add_event (TsPerfInfo *info, TsPerfSlice attr, TsPerfSlice ids)
{
  struct perf_event_attr known = { 0 };
  g_autofree char *name = NULL;
  TsPerfEvent *event;

  if (attr.size < PERF_ATTR_SIZE_VER0 || info->events->len == TS_PERF_MAX_EVENTS)
    return FALSE;
  memcpy (&known, attr.bytes, PERF_ATTR_SIZE_VER0);
  name = name_by_number (known.type, known.config);
  event = g_new (TsPerfEvent, 1);
  *event = (TsPerfEvent){
    .index = info->events->len,
    .type = known.type,
    .config = known.config,
    .sample_type = known.sample_type,
    .read_format = known.read_format,
    .period = known.freq ? 0 : known.sample_period,
    .frequency = known.freq ? known.sample_freq : 0,
    .is_time = known.type == PERF_TYPE_SOFTWARE && known.config <= PERF_COUNT_SW_TASK_CLOCK,
    .is_dummy = known.type == PERF_TYPE_SOFTWARE && known.config == PERF_COUNT_SW_DUMMY,
    .has_switches = known.context_switch,
    .has_trailer = known.sample_id_all,
  };
  event->name = keep_text (info, event->is_dummy ? "dummy" : name);
  find_format (info, event);
  g_ptr_array_add (info->events, event);
  while (ids.size >= sizeof (guint64))
    g_hash_table_insert (info->by_id,
                         g_memdup2 (ts_perf_take_words (&ids, 1).bytes, sizeof (guint64)), event);
  return TRUE;
}

static void
rename_event (TsPerfInfo *info, TsPerfEvent *event, const char *name)
{
  if (event != NULL && *name != '\0')
    event->name = keep_text (info, name);
}

gboolean
ts_perf_info_update_event (TsPerfInfo *info, TsPerfSlice update)
{
  guint64 kind = ts_perf_take_u64 (&update);
  guint64 id = ts_perf_take_u64 (&update);

  if (kind == UPDATE_NAME)
    rename_event (info, g_hash_table_lookup (info->by_id, &id), ts_perf_take_string (&update));
  return !update.is_short;
}

static const char *
take_sized_string (TsPerfSlice *slice)
{
  TsPerfSlice text = ts_perf_take_slice (slice, ts_perf_take_u32 (slice));

  return ts_perf_take_string (&text);
}

static void
read_host (TsPerfInfo *info, TsPerfSlice *slice)
{
  info->host = keep_text (info, take_sized_string (slice));
}

static void
read_event_names (TsPerfInfo *info, TsPerfSlice *slice)
{
  guint32 n_events = ts_perf_take_u32 (slice);
  guint32 attr_size = ts_perf_take_u32 (slice);

  for (guint i = 0; i < MIN (n_events, info->events->len) && !slice->is_short; i++)
    {
      guint32 n_ids;

      ts_perf_take_slice (slice, attr_size);
      n_ids = ts_perf_take_u32 (slice);
      rename_event (info, info->events->pdata[i], take_sized_string (slice));
      ts_perf_take_words (slice, n_ids);
    }
}

static void
read_build_ids (TsPerfInfo *info, TsPerfSlice *slice)
{
  while (slice->size > 0 && !slice->is_short)
    {
      struct perf_event_header header;
      TsPerfBuildId id;
      TsPerfSlice entry;
      guint8 size[4];

      ts_perf_take (slice, &header, sizeof header);
      entry = ts_perf_take_slice (slice, header.size - sizeof header);
      ts_perf_take_u32 (&entry);
      ts_perf_take (&entry, id.bytes, sizeof id.bytes);
      ts_perf_take (&entry, size, sizeof size);
      id.size = header.misc & BUILD_ID_HAS_SIZE ? MIN (size[0], sizeof id.bytes) : sizeof id.bytes;
      id.path = g_string_chunk_insert_const (info->strings, ts_perf_take_string (&entry));
      if (entry.is_short)
        slice->is_short = TRUE;
      else
        g_ptr_array_add (info->build_ids, g_memdup2 (&id, sizeof id));
    }
}

static void
read_clock (TsPerfInfo *info, TsPerfSlice *slice)
{
  guint32 version = ts_perf_take_u32 (slice);

  info->clock_id = ts_perf_take_u32 (slice);
  info->wall_ns = ts_perf_take_u64 (slice);
  info->clock_ns = ts_perf_take_u64 (slice);
  info->has_clock = version == 1 && !slice->is_short;
}

static void
read_tracing_data (TsPerfInfo *info, TsPerfSlice *slice)
{
  if (info->tracepoints != NULL)
    return;
  info->tracepoints = ts_tracepoints_new (slice);
  for (guint i = 0; i < info->events->len; i++)
    find_format (info, info->events->pdata[i]);
}

static void (*const feature_readers[]) (TsPerfInfo *info, TsPerfSlice *slice) = {
  [TS_PERF_TRACING_DATA] = read_tracing_data,
  [TS_PERF_BUILD_IDS] = read_build_ids,
  [TS_PERF_HOST] = read_host,
  [TS_PERF_EVENT_NAMES] = read_event_names,
  [TS_PERF_CLOCK] = read_clock,
};

gboolean
ts_perf_wants_feature (guint64 feature)
{
  return feature < G_N_ELEMENTS (feature_readers) && feature_readers[feature] != NULL;
}

gboolean
ts_perf_info_add_feature (TsPerfInfo *info, guint64 feature, TsPerfSlice slice)
{
  if (ts_perf_wants_feature (feature))
    feature_readers[feature](info, &slice);
  return !slice.is_short;
}
