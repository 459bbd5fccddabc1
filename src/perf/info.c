#include "perf/info.h"

#include <linux/perf_event.h>

#include "base/hash.h"
#include "perf/tracepoints.h"

#define UPDATE_NAME 2
#define BUILD_ID_HAS_SIZE (1 << 15)

typedef struct
{
  TsPerfEvent public;
  gboolean has_trailer;
} Event;

typedef struct
{
  TsPerfInfo public;
  GStringChunk *strings;
  GHashTable *by_id;
  TsTracepoints *tracepoints;
} Info;

TsPerfInfo *
ts_perf_info_new (void)
{
  Info *self = g_atomic_rc_box_new0 (Info);

  self->public.events = g_ptr_array_new_with_free_func (g_free);
  self->public.build_ids = g_ptr_array_new_with_free_func (g_free);
  self->strings = g_string_chunk_new (1024);
  self->by_id = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  return &self->public;
}

const TsPerfInfo *
ts_perf_info_ref (const TsPerfInfo *info)
{
  return g_atomic_rc_box_acquire ((gpointer) info);
}

static void
clear (gpointer data)
{
  Info *self = data;

  g_ptr_array_unref (self->public.events);
  g_ptr_array_unref (self->public.build_ids);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->by_id);
  g_clear_pointer (&self->tracepoints, ts_tracepoints_free);
}

void
ts_perf_info_unref (const TsPerfInfo *info)
{
  g_atomic_rc_box_release_full ((gpointer) info, clear);
}

const TsPerfEvent *
ts_perf_info_find_event (const TsPerfInfo *info, guint64 id)
{
  return g_hash_table_lookup (((const Info *) info)->by_id, &id);
}

gboolean
ts_perf_event_has_trailer (const TsPerfEvent *event)
{
  return ((const Event *) event)->has_trailer;
}

static const char *
keep_text (Info *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_string_chunk_insert_const (self->strings, valid);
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
find_format (Info *self, TsPerfEvent *event)
{
  if (self->tracepoints != NULL && event->type == PERF_TYPE_TRACEPOINT)
    event->format = ts_tracepoints_find (self->tracepoints, event->config);
}

static Event
describe (const struct perf_event_attr *attr)
{
  gboolean is_software = attr->type == PERF_TYPE_SOFTWARE;

  return (Event){
    .public = { .type = attr->type,
                .config = attr->config,
                .sample_type = attr->sample_type,
                .read_format = attr->read_format,
                .period = attr->freq ? 0 : attr->sample_period,
                .frequency = attr->freq ? attr->sample_freq : 0,
                .is_time = is_software && attr->config <= PERF_COUNT_SW_TASK_CLOCK,
                .is_dummy = is_software && attr->config == PERF_COUNT_SW_DUMMY,
                .has_switches = attr->context_switch },
    .has_trailer = attr->sample_id_all,
  };
}

gboolean
ts_perf_info_add_event (TsPerfInfo *info, TsPerfSlice attr, TsPerfSlice ids)
{
  Info *self = (Info *) info;
  struct perf_event_attr known = { 0 };
  g_autofree char *name = NULL;
  Event *event;

  if (attr.size < PERF_ATTR_SIZE_VER0 || info->events->len == TS_PERF_MAX_EVENTS)
    return FALSE;
  memcpy (&known, attr.bytes, PERF_ATTR_SIZE_VER0);
  name = name_by_number (known.type, known.config);
  event = g_new (Event, 1);
  *event = describe (&known);
  event->public.index = info->events->len;
  event->public.name = keep_text (self, event->public.is_dummy ? "dummy" : name);
  find_format (self, &event->public);
  g_ptr_array_add (info->events, event);
  while (ids.size >= sizeof (guint64))
    g_hash_table_insert (self->by_id,
                         g_memdup2 (ts_perf_take_words (&ids, 1).bytes, sizeof (guint64)), event);
  return TRUE;
}

static void
rename_event (Info *self, TsPerfEvent *event, const char *name)
{
  if (event != NULL && *name != '\0')
    event->name = keep_text (self, name);
}

gboolean
ts_perf_info_update_event (TsPerfInfo *info, TsPerfSlice update)
{
  Info *self = (Info *) info;
  guint64 kind = ts_perf_take_u64 (&update);
  guint64 id = ts_perf_take_u64 (&update);

  if (kind == UPDATE_NAME)
    rename_event (self, g_hash_table_lookup (self->by_id, &id), ts_perf_take_string (&update));
  return !update.is_short;
}

static const char *
take_sized_string (TsPerfSlice *slice)
{
  TsPerfSlice text = ts_perf_take_slice (slice, ts_perf_take_u32 (slice));

  return ts_perf_take_string (&text);
}

static void
read_host (Info *self, TsPerfSlice *slice)
{
  self->public.host = keep_text (self, take_sized_string (slice));
}

static void
read_event_names (Info *self, TsPerfSlice *slice)
{
  guint32 n_events = ts_perf_take_u32 (slice);
  guint32 attr_size = ts_perf_take_u32 (slice);

  for (guint i = 0; i < MIN (n_events, self->public.events->len) && !slice->is_short; i++)
    {
      guint32 n_ids;

      ts_perf_take_slice (slice, attr_size);
      n_ids = ts_perf_take_u32 (slice);
      rename_event (self, self->public.events->pdata[i], take_sized_string (slice));
      ts_perf_take_words (slice, n_ids);
    }
}

static void
read_build_ids (Info *self, TsPerfSlice *slice)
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
      id.path = g_string_chunk_insert_const (self->strings, ts_perf_take_string (&entry));
      if (entry.is_short)
        slice->is_short = TRUE;
      else
        g_ptr_array_add (self->public.build_ids, g_memdup2 (&id, sizeof id));
    }
}

static void
read_clock (Info *self, TsPerfSlice *slice)
{
  guint32 version = ts_perf_take_u32 (slice);

  self->public.clock_id = ts_perf_take_u32 (slice);
  self->public.wall_ns = ts_perf_take_u64 (slice);
  self->public.clock_ns = ts_perf_take_u64 (slice);
  self->public.has_clock = version == 1 && !slice->is_short;
}

static void
read_tracing_data (Info *self, TsPerfSlice *slice)
{
  if (self->tracepoints != NULL)
    return;
  self->tracepoints = ts_tracepoints_new (slice);
  for (guint i = 0; i < self->public.events->len; i++)
    find_format (self, self->public.events->pdata[i]);
}

static void (*const feature_readers[]) (Info *self, TsPerfSlice *slice) = {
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
    feature_readers[feature]((Info *) info, &slice);
  return !slice.is_short;
}
