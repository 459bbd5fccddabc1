/* The messages carry no version, and versions 0.1 and 0.2 write a stack in the opposite order.
 * An annotation with a location settles which it is. Failing that, the end at which a thread's
 * samples agree more often is the outermost, and failing that the order of 0.3 is assumed. A
 * stack of over 255 frames keeps 127 at each end, around "(more frames)". */
#include "profile/stack-frames.h"

#include <glib/gi18n-lib.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "format/event-table.h"

/* A recursion can be millions of frames deep. This many are kept at each end of a stack. */
#define KEPT_AT_EACH_END 127

struct TsStackReader
{
  TsStacks *stacks;
  TsStackLayout layout;
  GHashTable *code_sites;       /* by the address of the info table */
  GHashTable *annotation_sites; /* by TsStackFrame */
  GHashTable *strings;          /* TsStackMessage, by id */
  GHashTable *locations;        /* the same */

  /* The stack whose parts are arriving. */
  GArray *frames; /* TsStackFrame */
  guint32 thread;
  gboolean is_sound;
};

static guint32
add_site (const TsStackReader *reader, const char *name, const char *location)
{
  return ts_stacks_copy_site (reader->stacks, &(TsSite){ name, "", location });
}

/* The label is the binding that the code is part of. Generated code has only the table's name. */
static guint32
add_info_table (const TsStackReader *reader, const TsEvent *table)
{
  TsText name = ts_event_get (table, "label").text;
  TsText location = ts_event_get (table, "location").text;
  TsText suffix = ts_text ("_info");

  if (name.length == 0)
    {
      name = ts_event_get (table, "name").text;
      if (name.length > suffix.length
          && memcmp (name.bytes + name.length - suffix.length, suffix.bytes, suffix.length) == 0)
        name.length -= suffix.length;
    }
  return ts_stacks_add_site (reader->stacks, name, ts_event_get (table, "module").text,
                             ts_text_equal (location, ts_text (":")) ? ts_text ("") : location,
                             TS_SITE_CODE);
}

static void
remember (GHashTable *sites, gconstpointer key, gsize key_size, guint32 site)
{
  g_hash_table_insert (sites, g_memdup2 (key, key_size), GUINT_TO_POINTER (site));
}

/* Large programs log millions of tables, so only those of frames are taken apart. */
static void
read_info_tables (const TsStackReader *reader, const TsSnapshot *snapshot,
                  GCancellable *cancellable)
{
  g_auto (TsStackIds) ids = ts_list_stack_ids (snapshot, TS_RANGE_ALL, reader->layout, cancellable);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_INFO_TABLE), TS_TIES_IN_FILE_ORDER);

  for (const TsEvent *event; g_hash_table_size (ids.tables) > 0
                             && !g_cancellable_is_cancelled (cancellable)
                             && (event = ts_cursor_next (cursor)) != NULL;)
    {
      guint64 address = ts_load_be64 (event->payload);

      if (g_hash_table_remove (ids.tables, &address))
        remember (reader->code_sites, &address, sizeof address, add_info_table (reader, event));
    }
}

static guint
hash_frame (gconstpointer data)
{
  const TsStackFrame *frame = data;

  return 31 * ts_id_hash (&frame->id) + ts_id_hash (&frame->location);
}

static gboolean
frames_are_equal (gconstpointer a, gconstpointer b)
{
  const TsStackFrame *first = a;
  const TsStackFrame *second = b;

  return first->type == second->type && first->id == second->id
         && first->location == second->location;
}

TsStackReader *
ts_stack_reader_new (const TsSnapshot *snapshot, TsStacks *stacks, GCancellable *cancellable)
{
  TsStackReader *reader = g_new (TsStackReader, 1);

  *reader = (TsStackReader){
    .stacks = stacks,
    .layout = ts_find_stack_layout (snapshot, cancellable),
    .code_sites = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL),
    .annotation_sites = g_hash_table_new_full (hash_frame, frames_are_equal, g_free, NULL),
    .strings = g_hash_table_new_full (ts_id_hash, g_int64_equal, NULL, g_free),
    .locations = g_hash_table_new_full (ts_id_hash, g_int64_equal, NULL, g_free),
    .frames = g_array_new (FALSE, FALSE, sizeof (TsStackFrame)),
    .is_sound = TRUE,
  };
  read_info_tables (reader, snapshot, cancellable);
  return reader;
}

void
ts_stack_reader_free (TsStackReader *reader)
{
  g_hash_table_unref (reader->code_sites);
  g_hash_table_unref (reader->annotation_sites);
  g_hash_table_unref (reader->strings);
  g_hash_table_unref (reader->locations);
  g_array_unref (reader->frames);
  g_free (reader);
}

/* A profiler that is started again gives its ids new meanings. */
static void
define (const TsStackReader *reader, const TsStackMessage *message)
{
  TsStackMessage *kept = g_memdup2 (message, sizeof *message);

  if (!g_hash_table_replace (kept->type == TS_STACK_STRING ? reader->strings : reader->locations,
                             &kept->id, kept))
    g_hash_table_remove_all (reader->annotation_sites);
}

static char *
find_string (const TsStackReader *reader, guint64 id)
{
  const TsStackMessage *string = g_hash_table_lookup (reader->strings, &id);

  return string != NULL ? ts_text_to_utf8 (string->rest) : NULL;
}

/* One that lacks a definition is not remembered, as that may yet come. */
static guint32
add_annotation (const TsStackReader *reader, const TsStackFrame *frame)
{
  const TsStackMessage *place = frame->type != TS_FRAME_ANNOTATION
                                    ? g_hash_table_lookup (reader->locations, &frame->location)
                                    : NULL;
  gboolean has_string = frame->type != TS_FRAME_LOCATION_ALONE;
  g_autofree char *name = has_string      ? find_string (reader, frame->id)
                          : place != NULL ? find_string (reader, place->name)
                                          : NULL;
  g_autofree char *file = place != NULL ? find_string (reader, place->file) : NULL;
  g_autofree char *location =
      file != NULL ? g_strdup_printf ("%s:%u:%u", file, place->line, place->column) : g_strdup ("");
  gboolean is_defined = name != NULL && (file != NULL || frame->type == TS_FRAME_ANNOTATION);
  guint32 site;

  if (name == NULL)
    name = g_strdup_printf (_ ("annotation %llu"),
                            (unsigned long long) (has_string ? frame->id : frame->location));
  site = add_site (reader, name, location);
  if (is_defined)
    remember (reader->annotation_sites, frame, sizeof *frame, site);
  return site;
}

static guint32
find_site (const TsStackReader *reader, const TsStackFrame *frame)
{
  guint32 site = GPOINTER_TO_UINT (frame->type == TS_FRAME_CODE
                                       ? g_hash_table_lookup (reader->code_sites, &frame->id)
                                       : g_hash_table_lookup (reader->annotation_sites, frame));
  char address[sizeof "0x0123456789abcdef"];

  if (site != 0)
    return site;
  if (frame->type != TS_FRAME_CODE)
    return add_annotation (reader, frame);
  g_snprintf (address, sizeof address, "0x%" G_GINT64_MODIFIER "x", frame->id);
  site = add_site (reader, address, "");
  remember (reader->code_sites, &frame->id, sizeof frame->id, site);
  return site;
}

static guint32
push_note (const TsStackReader *reader, guint32 parent, const char *note)
{
  return ts_stacks_push (reader->stacks, parent, add_site (reader, note, ""));
}

static guint32
push_frames (const TsStackReader *reader)
{
  guint depth = reader->frames->len;
  guint32 node = TS_ROOT_NODE;

  if (!reader->is_sound || depth == 0)
    return push_note (reader, node,
                      reader->is_sound ? _ ("(no frames)") : _ ("(unreadable stack)"));
  for (guint level = 0; level < depth; level++)
    {
      guint written;

      if (level == KEPT_AT_EACH_END && depth > 2 * KEPT_AT_EACH_END + 1)
        {
          node = push_note (reader, node, _ ("(more frames)"));
          level = depth - KEPT_AT_EACH_END;
        }
      written = reader->layout == TS_STACK_LAYOUT_OLD ? depth - 1 - level : level;
      node = ts_stacks_push (
          reader->stacks, node,
          find_site (reader, &g_array_index (reader->frames, TsStackFrame, written)));
    }
  return node;
}

static void
forget_parts (TsStackReader *reader)
{
  g_array_set_size (reader->frames, 0);
  reader->is_sound = TRUE;
}

guint32
ts_stack_reader_take (TsStackReader *reader, const TsStackMessage *message)
{
  guint32 stack;

  if (!ts_stack_message_is_part (message))
    {
      define (reader, message);
      return TS_ROOT_NODE;
    }
  /* One thread writes every message, so the parts of two stacks meet only if an end was lost. */
  if (message->thread != reader->thread)
    forget_parts (reader);
  reader->thread = message->thread;
  reader->is_sound &= ts_stack_message_list_frames (message, reader->layout, reader->frames);
  if (message->type != TS_STACK_LAST_PART)
    return TS_ROOT_NODE;
  stack = push_frames (reader);
  forget_parts (reader);
  return stack;
}
