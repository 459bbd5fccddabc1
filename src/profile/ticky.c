/* The counters of a program that was built with -ticky and run with +RTS -lT. A row has the sums of
 * a counter's samples in the range, and the most entered comes first. */
#include <glib/gi18n-lib.h>
#include <yajl/yajl_tree.h>

#include "analysis/table/spec.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "base/location.h"
#include "base/order.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "profile/profile.h"

#define N_COUNTS 3 /* as a sample has them, after the id */

typedef struct
{
  guint64 id;
  gint64 counts[N_COUNTS];
  gint64 arity;
  TsText name;
  TsText kinds;
  guint64 info_table;
} Counter;

static const TsColumnSpec columns[] = {
  { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("As GHC gives it") },
  { "entries", N_ ("Entries"), TS_UNIT_COUNT, N_ ("How often the code was entered") },
  { "allocates_bytes", N_ ("Allocates"), TS_UNIT_BYTES, N_ ("What the code allocated") },
  { "allocated_bytes", N_ ("Own closures"), TS_UNIT_BYTES,
    N_ ("What others allocated for its closures; needs -ticky-allocd") },
  { "arity", N_ ("Arity"), TS_UNIT_COUNT, N_ ("How many arguments it takes") },
  { "kinds", N_ ("Argument kinds"), TS_UNIT_TEXT, N_ ("GHC’s letter for each argument") },
  { "location", N_ ("Source"), TS_UNIT_TEXT, N_ ("Needs -finfo-table-map and GHC 9.4") },
};

static Counter *
obtain_counter (GHashTable *counters, const TsEvent *event)
{
  guint64 id = ts_load_be64 (event->payload);
  Counter *counter = g_hash_table_lookup (counters, &id);

  if (counter == NULL)
    {
      counter = g_memdup2 (&(Counter){ .id = id, .arity = TS_NULL }, sizeof (Counter));
      g_hash_table_add (counters, counter);
    }
  return counter;
}

static void
note_event (Counter *counter, const TsEvent *event)
{
  if (event->kind == TS_EVENT_TICKY_SAMPLE)
    for (gsize i = 0; i < N_COUNTS; i++)
      counter->counts[i] =
          ts_weight_add (counter->counts[i],
                         (gint64) MIN (ts_load_be64 (event->payload + 8 * (i + 1)), G_MAXINT64));
  else
    {
      counter->arity = (gint64) ts_event_get (event, "arity").number;
      counter->kinds = ts_event_get (event, "kinds").text;
      counter->name = ts_event_get (event, "name").text;
      counter->info_table = ts_event_get (event, "info_table").number;
    }
}

static void
read_events (GHashTable *counters, const TsSnapshot *snapshot, TsRange range, guint8 kind,
             GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, range, TS_KINDS (kind), TS_TIES_IN_FILE_ORDER);

  for (const TsEvent *event;
       !g_cancellable_is_cancelled (cancellable) && (event = ts_cursor_next (cursor)) != NULL;)
    note_event (obtain_counter (counters, event), event);
}

/* From the counters' info tables to their locations, or to NULL. A log may have millions of tables,
 * so only these are taken apart. */
static GHashTable *
locate_tables (const GList *counters, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  GHashTable *locations = g_hash_table_new_full (ts_id_hash, g_int64_equal, NULL, g_free);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_INFO_TABLE), TS_TIES_IN_FILE_ORDER);

  for (; counters != NULL; counters = counters->next)
    g_hash_table_insert (locations, &((Counter *) counters->data)->info_table, NULL);
  for (const TsEvent *event;
       !g_cancellable_is_cancelled (cancellable) && (event = ts_cursor_next (cursor)) != NULL;)
    {
      guint64 address = ts_load_be64 (event->payload);
      gpointer key;

      if (address != 0 && g_hash_table_lookup_extended (locations, &address, &key, NULL))
        {
          TsText location = ts_event_get (event, "location").text;

          if (ts_location_find (location, NULL))
            g_hash_table_insert (locations, key, ts_text_to_utf8 (location));
        }
    }
  return locations;
}

/* Some runtimes put a description in JSON where the kinds belong. */
static char *
read_kinds (TsText field)
{
  g_autofree char *text = field.bytes != NULL ? ts_text_to_utf8 (field) : NULL;
  yajl_val json = text != NULL && *text == '{' ? yajl_tree_parse (text, NULL, 0) : NULL;
  yajl_val arguments = yajl_tree_get (json, (const char *[]){ "args", NULL }, yajl_t_string);
  char *kinds = g_strdup (arguments != NULL ? arguments->u.string : text);

  yajl_tree_free (json);
  return kinds;
}

static void
add_row (TsTable *table, const Counter *counter, GHashTable *locations)
{
  const char *location = g_hash_table_lookup (locations, &counter->info_table);
  g_autofree char *id = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", counter->id);
  g_autofree char *kinds = read_kinds (counter->kinds);
  TsText name = counter->name.length > 0 ? counter->name : ts_text (id);
  g_autofree char *named = ts_location_dup (name);

  ts_table_add_row (
      table, (TsCell[]){ ts_cell_text (name), ts_cell_integer (counter->counts[0]),
                         ts_cell_integer (counter->counts[1]), ts_cell_integer (counter->counts[2]),
                         ts_cell_integer (counter->arity), ts_cell_text (ts_text (kinds)),
                         ts_cell_text (ts_text (location != NULL ? location : named)) });
}

static int
compare_counters (gconstpointer a, gconstpointer b)
{
  const Counter *first = a, *second = b;

  if (first->counts[0] != second->counts[0])
    return first->counts[0] > second->counts[0] ? -1 : 1;
  return TS_COMPARE (first->id, second->id);
}

TS_TABLE_BUILDER (build_counters)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GList) counters = NULL;
  g_autoptr (GHashTable) locations = NULL;
  TsTable *table;

  read_events (by_id, scope->snapshot, TS_RANGE_ALL, TS_EVENT_TICKY_DEFINITION, cancellable);
  read_events (by_id, scope->snapshot, scope->range, TS_EVENT_TICKY_SAMPLE, cancellable);
  counters = g_list_sort (g_hash_table_get_values (by_id), compare_counters);
  locations = locate_tables (counters, scope->snapshot, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  table = ts_table_new (columns, G_N_ELEMENTS (columns));
  for (const GList *link = counters; link != NULL; link = link->next)
    add_row (table, link->data, locations);
  return table;
}

const TsTableSpec ts_ticky_table = {
  .name = "ticky",
  .summary = N_ ("Each ticky counter’s entries and allocation"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_TICKY,
  .ignores_filter = TRUE,
  .command = "ticky",
  .tab = N_ ("Ticky"),
  .build = build_counters,
};
