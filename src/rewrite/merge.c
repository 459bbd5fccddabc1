/* The first log keeps its numbers. The capabilities, threads, capability sets and cost centres
 * of each later one follow those before it, and its addresses (tasks, info tables, ticky
 * counters) gain the log's position from bit 48 up. Eden's machines and processes stay as they
 * are. A field that an older GHC lacks becomes 0. */
#include "rewrite/merge.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <threadscope/error.h>

#include "base/bytes.h"
#include "format/declaration.h"
#include "index/cursor.h"
#include "index/stack-survey.h"
#include "rewrite/cut.h"

/* A process's addresses fit below this bit, so the number of its log goes above. */
#define ADDRESS_BITS 48
#define FIRST_SPARE_ID 1000

/* The sets of ids that are numbered apart. */
typedef enum
{
  UNCHANGED,
  THREADS,
  CAPS,
  CAPSETS,
  DEFINITIONS, /* cost centres, interned strings and perf counters */
  N_COUNTED,
  ADDRESSES = N_COUNTED,
  CAP_COUNT,
} Space;

typedef struct
{
  guint8 spaces[TS_N_KINDS][TS_MAX_FIELDS];
  TsKindSet rewritten;
  guint64 offsets[N_COUNTED]; /* of the log being copied */
  guint64 used[N_COUNTED];    /* so far; the header needs threads and capabilities beforehand */
  guint64 address_offset;
  gboolean has_info_tables;
  gboolean has_stack_samples;
  TsStackLayout stack_layout;
  const TsIdMap *new_ids; /* of its unknown event types that had to move */
} Merge;

static Space
space_of (guint kind, const TsField *field)
{
  static const struct
  {
    const char *name;
    Space space;
  } names[] = {
    { "thread", THREADS },        { "assigned", THREADS },  { "released", THREADS },
    { "new_cap", CAPS },          { "other_cap", CAPS },    { "task_cap", CAPS },
    { "victim", CAPS },           { "by_cap", CAPS },       { "which_cap", CAPS },
    { "sampled_cap", CAPS },      { "caps", CAP_COUNT },    { "capset", CAPSETS },
    { "id", DEFINITIONS },        { "stack", DEFINITIONS }, { "counter", DEFINITIONS },
    { "task", ADDRESSES },        { "address", ADDRESSES }, { "info_table", ADDRESSES },
    { "conjunction", ADDRESSES }, { "future", ADDRESSES },
  };

  if ((kind == TS_EVENT_TICKY_DEFINITION || kind == TS_EVENT_TICKY_SAMPLE)
      && g_str_equal (field->name, "id"))
    return ADDRESSES;
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (field->name, names[i].name))
      return names[i].space;
  return UNCHANGED;
}

static void
find_spaces (Merge *merge)
{
  merge->rewritten = TS_KINDS (TS_EVENT_CENSUS_LABEL, TS_EVENT_NONMOVING_CENSUS);
  for (guint kind = 0; kind < TS_N_KINDS; kind++)
    {
      const TsEventType *type = ts_event_type (kind);

      for (guint i = 0; type != NULL && type->fields[i].name != NULL; i++)
        {
          merge->spaces[kind][i] = space_of (kind, &type->fields[i]);
          if (merge->spaces[kind][i] != UNCHANGED)
            ts_kind_set_add (&merge->rewritten, kind);
        }
    }
}

static guint64
renumber (Merge *merge, Space space, guint64 id)
{
  if (space == UNCHANGED || (space == CAPS && id == TS_NO_CAP)
      || (space == THREADS && id == TS_NO_THREAD))
    return id;
  if (space == ADDRESSES)
    return id != 0 ? id + merge->address_offset : 0;
  if (space == CAP_COUNT)
    return id + merge->offsets[CAPS];
  id += merge->offsets[space];
  merge->used[space] = MAX (merge->used[space], id + 1);
  return id;
}

static void
copy_fields (Merge *merge, TsWriter *writer, const TsEvent *event)
{
  const TsField *fields = ts_event_type (event->kind)->fields;
  TsValue values[TS_MAX_FIELDS];
  guint n_values = ts_event_read (event, values);
  guint32 stack[G_MAXUINT8];
  char label[sizeof "0x0123456789abcdef"];

  for (guint i = 0; i < n_values; i++)
    if (fields[i].type == TS_FIELD_STACK)
      {
        for (gsize k = 0; k < values[i].number; k++)
          stack[k] = g_htonl (renumber (
              merge, DEFINITIONS, ts_load_be32 ((const guint8 *) values[i].text.bytes + 4 * k)));
        values[i].text.bytes = (const char *) stack;
      }
    else
      values[i].number = renumber (merge, merge->spaces[event->kind][i], values[i].number);

  if (event->kind == TS_EVENT_STOP_THREAD && event->status == TS_STOP_BLACK_HOLE
      && event->info != 0)
    values[2].number = renumber (merge, THREADS, event->info);
  if (event->kind == TS_EVENT_CENSUS_LABEL && merge->has_info_tables
      && ts_census_label_address (values[2].text) != 0)
    {
      g_snprintf (label, sizeof label, "0x%" PRIx64,
                  renumber (merge, ADDRESSES, ts_census_label_address (values[2].text)));
      values[2].text = ts_text (label);
    }
  ts_writer_add_fields (writer, event->kind, event->time, event->cap, values, n_values);
}

/* The ids of strings and locations stay, since each process has its own. */
static void
copy_stack_part (Merge *merge, TsWriter *writer, TsEvent event, const TsStackMessage *part)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (TsStackFrame));
  g_autofree guint8 *payload = g_memdup2 (event.payload, event.size);
  guint8 *rest = payload + event.size - part->rest.length;
  guint32 cap = part->cap < TS_MAX_CAPS ? renumber (merge, CAPS, part->cap) : part->cap;
  guint32 thread = renumber (merge, THREADS, part->thread);

  memcpy (payload + TS_STACK_CAP_OFFSET, &(guint32){ GUINT32_TO_BE (cap) }, sizeof cap);
  memcpy (payload + TS_STACK_THREAD_OFFSET, &(guint32){ GUINT32_TO_BE (thread) }, sizeof thread);
  ts_stack_message_list_frames (part, merge->stack_layout, frames);
  for (guint i = 0; i < frames->len; i++)
    {
      const TsStackFrame *frame = &g_array_index (frames, TsStackFrame, i);
      guint64 address = renumber (merge, ADDRESSES, frame->id);

      if (frame->type == TS_FRAME_CODE)
        memcpy (rest + frame->offset, &(guint64){ GUINT64_TO_BE (address) }, sizeof address);
    }
  event.payload = payload;
  ts_writer_add (writer, &event);
}

static void
copy_renumbered (TsWriter *writer, const TsEvent *original, gpointer data)
{
  Merge *merge = data;
  TsEvent event = *original;
  TsStackMessage message;

  event.cap = renumber (merge, CAPS, event.cap);
  if (event.kind == TS_EVENT_UNKNOWN && ts_id_map_lookup (merge->new_ids, event.info) != 0)
    event.info = ts_id_map_lookup (merge->new_ids, event.info);
  if (ts_kind_set_has (&merge->rewritten, event.kind))
    copy_fields (merge, writer, &event);
  else if (merge->has_stack_samples && ts_stack_message_read (&event, &message)
           && ts_stack_message_is_part (&message))
    copy_stack_part (merge, writer, event, &message);
  else
    ts_writer_add (writer, &event);
}

static const TsDeclaration *
declaration_at (const TsHeader *header, guint index)
{
  return &g_array_index (header->declarations, TsDeclaration, index);
}

/* Each known kind under today's id, with the most bytes that any of the logs gives it. */
static void
declare_known (TsHeader *header, const TsHeader *from)
{
  for (guint i = 0; i < from->declarations->len; i++)
    {
      const TsLayout *layout = &from->layouts[declaration_at (from, i)->id];
      TsDeclaration *earlier = (TsDeclaration *) ts_header_find (header, layout->kind);

      if (layout->kind == TS_EVENT_UNKNOWN)
        continue;
      if (earlier != NULL)
        earlier->size = MAX (earlier->size, layout->size);
      else
        ts_header_declare (header, layout->kind, layout->size,
                           ts_text (declaration_at (from, i)->description));
    }
}

/* An unknown type moves to a spare id if its own means something else in the merged log. */
static TsIdMap *
declare_unknown (TsHeader *header, const TsSnapshot *snapshot)
{
  TsIdMap *new_ids = ts_id_map_new ();
  guint spare = FIRST_SPARE_ID;

  for (guint i = 0; i < snapshot->header->declarations->len; i++)
    {
      const TsDeclaration *type = declaration_at (snapshot->header, i);
      const TsDeclaration *earlier = ts_header_find (header, type->id);
      guint id = type->id;

      if (snapshot->header->layouts[id].kind != TS_EVENT_UNKNOWN
          || (earlier != NULL && earlier->size == type->size))
        continue;
      if (earlier != NULL || ts_event_type (id) != NULL)
        {
          if (!ts_snapshot_has (snapshot, TS_EVENT_UNKNOWN))
            continue;
          while (ts_header_find (header, spare) != NULL)
            spare++;
          id = *ts_id_map_slot (new_ids, id) = spare;
        }
      ts_header_declare (header, id, type->size, ts_text (type->description));
    }
  return new_ids;
}

static TsHeader *
merge_headers (const TsScope *const *scopes, guint n_scopes, GPtrArray *new_ids)
{
  TsHeader *header = ts_header_new ();

  for (guint i = 0; i < n_scopes; i++)
    declare_known (header, scopes[i]->snapshot->header);
  for (guint i = 0; i < n_scopes; i++)
    g_ptr_array_add (new_ids, declare_unknown (header, scopes[i]->snapshot));
  /* Without the flag, markers would make readers take the statuses for those of GHC 7.8.2. */
  if (ts_header_find (header, TS_EVENT_MARKER) != NULL
      && ts_header_find (header, TS_EVENT_STATUS_FLAG) == NULL)
    ts_header_declare (header, TS_EVENT_STATUS_FLAG, 0, ts_text ("status-flag"));
  ts_header_finish (header);
  return header;
}

static guint
count_caps (const TsSnapshot *snapshot)
{
  return snapshot->n_caps > 0 ? snapshot->lanes[snapshot->n_caps - 1].cap + 1U : 0;
}

static gboolean
check_caps (const TsScope *const *scopes, guint n_scopes, GError **error)
{
  guint total = 0;

  for (guint i = 0; i < n_scopes; i++)
    total += count_caps (scopes[i]->snapshot);
  if (total > TS_MAX_CAPS)
    g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
                 _ ("Together the logs have %u capabilities, and the limit is %u"), total,
                 TS_MAX_CAPS);
  return total <= TS_MAX_CAPS;
}

/* Threads count from 1. */
static guint64
count_thread_ids (const TsSnapshot *snapshot, const GPtrArray *extents, guint first_extent)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_IN_FILE_ORDER);
  g_autoptr (TsCursor) messages = ts_stack_cursor_new (snapshot, TS_RANGE_ALL);
  TsStackMessage message;
  const TsEvent *events;
  guint32 highest = 0;

  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n; i++)
      {
        if (events[i].thread != TS_NO_THREAD)
          highest = MAX (highest, events[i].thread);
        if (events[i].kind == TS_EVENT_STOP_THREAD && events[i].status == TS_STOP_BLACK_HOLE)
          highest = MAX (highest, events[i].info);
      }
  /* Without scheduler events, only their samples name the threads. */
  while (ts_stack_message_next (messages, &message, NULL) != NULL)
    if (message.thread != TS_NO_THREAD)
      highest = MAX (highest, message.thread);
  for (guint i = first_extent; i < extents->len; i++)
    {
      const GArray *spans = ((const TsExtent *) extents->pdata[i])->spans;

      for (guint k = 0; k < spans->len; k++)
        highest = MAX (highest, g_array_index (spans, TsCrossingSpan, k).stop_thread);
    }
  return highest;
}

static void
renumber_extent (Merge *merge, TsExtent *extent)
{
  extent->main_thread = renumber (merge, THREADS, extent->main_thread);
  for (guint i = 0; i < extent->threads->len; i++)
    g_array_index (extent->threads, TsStatedThread, i).id += merge->offsets[THREADS];
  for (guint i = 0; i < extent->caps->len; i++)
    g_array_index (extent->caps, TsCapExtent, i).cap += merge->offsets[CAPS];
  for (guint i = 0; i < extent->spans->len; i++)
    {
      TsCrossingSpan *span = &g_array_index (extent->spans, TsCrossingSpan, i);

      span->cap = renumber (merge, CAPS, span->cap);
      span->thread = span->thread != 0 ? renumber (merge, THREADS, span->thread) : 0;
      span->stop_thread = span->stop_thread != 0 ? renumber (merge, THREADS, span->stop_thread) : 0;
    }
}

/* The cuts of each log, which may be a merged one itself. */
static GPtrArray *
plan_inputs (const TsScope *const *scopes, guint n_scopes, GPtrArray *extents)
{
  GPtrArray *inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  Merge merge = { 0 };

  for (guint i = 0; i < n_scopes; i++)
    {
      guint first = extents->len;
      GPtrArray *cuts = ts_cuts_new (scopes[i], FALSE, extents, NULL);
      guint64 n_ids = i + 1 < n_scopes ? count_thread_ids (scopes[i]->snapshot, extents, first) : 0;

      g_ptr_array_add (inputs, cuts);
      for (guint k = 0; k < cuts->len; k++)
        {
          TsCut *cut = cuts->pdata[k];

          cut->cap_offset = merge.offsets[CAPS];
          cut->thread_offset = merge.offsets[THREADS];
          renumber_extent (&merge, extents->pdata[first + k]);
        }
      merge.offsets[CAPS] += count_caps (scopes[i]->snapshot);
      merge.offsets[THREADS] += n_ids;
    }
  return inputs;
}

static void
copy_input (Merge *merge, const GPtrArray *cuts, TsWriter *writer)
{
  memcpy (merge->offsets, merge->used, sizeof merge->offsets);
  for (guint i = 0; i < cuts->len; i++)
    {
      const TsCut *cut = cuts->pdata[i];

      merge->offsets[CAPS] = cut->cap_offset;
      merge->offsets[THREADS] = cut->thread_offset;
      merge->has_info_tables = ts_snapshot_has (cut->snapshot, TS_EVENT_INFO_TABLE);
      merge->has_stack_samples = ts_snapshot_has (cut->snapshot, TS_EVENT_STACK_SAMPLE);
      if (merge->has_stack_samples)
        merge->stack_layout = ts_find_stack_layout (cut->snapshot, NULL);
      ts_cut_copy (cut, writer, copy_renumbered, merge, NULL);
    }
}

static gboolean
refuse (const char *message, GError **error)
{
  g_set_error_literal (error, TS_ERROR, TS_ERROR_LIMIT, message);
  return FALSE;
}

gboolean
ts_merge_write (const TsScope *const *scopes, guint n_scopes, TsOutput *output, GError **error)
{
  g_autoptr (GPtrArray) new_ids = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_id_map_free);
  g_autoptr (TsHeader) header = merge_headers (scopes, n_scopes, new_ids);
  g_autoptr (GPtrArray) extents = ts_extents_new ();
  g_autoptr (TsWriter) writer = NULL;
  g_autoptr (GPtrArray) inputs = NULL;
  g_autofree char *text = NULL;
  Merge merge = { 0 };

  if (!check_caps (scopes, n_scopes, error))
    return FALSE;
  inputs = plan_inputs (scopes, n_scopes, extents);
  text = ts_extents_print (extents);
  if (extents->len > TS_MAX_CAPS || strlen (text) + strlen (TS_EXTENTS_MARK) > TS_MAX_EXTENTS_SIZE)
    return refuse (_ ("The logs have too many processes or open spans for one header"), error);
  writer = ts_writer_new_for_cut (header, text, output);
  find_spaces (&merge);
  for (guint i = 0; i < n_scopes; i++)
    {
      merge.new_ids = new_ids->pdata[i];
      merge.address_offset = (guint64) i << ADDRESS_BITS;
      copy_input (&merge, inputs->pdata[i], writer);
      if (i > 0
          && MAX (merge.used[THREADS], MAX (merge.used[CAPSETS], merge.used[DEFINITIONS]))
                 > G_MAXUINT32)
        return refuse (_ ("The logs’ ids are too large to be numbered apart in 32 bits"), error);
    }
  ts_writer_finish (writer);
  return TRUE;
}
