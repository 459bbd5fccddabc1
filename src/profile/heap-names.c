#include "profile/heap-names.h"

#include <glib/gi18n-lib.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "perf/z-decode.h"
#include "profile/heap-executable.h"

/* The runtime's closure types, which have not changed since info tables were first logged. */
#define FIRST_FUNCTION 8
#define FIRST_THUNK 15
#define LAST_THUNK 22

enum
{
  INFO_NAME = 1,
  INFO_CLOSURE_TYPE,
  INFO_VALUE_TYPE,
  INFO_LABEL,
  INFO_MODULE,
  INFO_LOCATION
};

/* A band that is being named after its stack. */
typedef struct
{
  TsHeapBand *band;
  guint32 node;      /* how far towards the root it has been compared with the others */
  const char *frame; /* that node's name */
  GString *name;
} Climber;

/* Takes @string. */
static const char *
keep (TsHeap *heap, char *string)
{
  const char *kept = g_string_chunk_insert (heap->strings, string);

  g_free (string);
  return kept;
}

static void
set_name (TsHeap *heap, TsHeapBand *band, const char *name)
{
  band->name = keep (
      heap, ts_text_to_line (ts_text (*name != '\0' ? name : _ ("(no label)")), TS_MAX_BAND_NAME));
}

/* Every module has a CAF, so GHC's own profiles qualify it too. Long names are shortened,
 * since each band's label repeats all those of its stack. */
static const char **
name_frames (TsHeap *heap)
{
  const char **frames = g_new (const char *, heap->stacks->sites->len);

  frames[0] = "";
  for (guint i = 1; i < heap->stacks->sites->len; i++)
    {
      const TsSite *site = ts_stacks_site (heap->stacks, i);
      g_autofree char *caf =
          g_str_equal (site->name, "CAF") ? g_strconcat (site->module, ".CAF", NULL) : NULL;
      const char *name = caf != NULL ? caf : site->name;

      frames[i] = keep (heap, strlen (name) > TS_MAX_BAND_NAME
                                  ? ts_text_to_line (ts_text (name), TS_MAX_BAND_NAME)
                                  : g_strdup (name));
    }
  return frames;
}

static int
compare_frames (const void *a, const void *b)
{
  return strcmp (((const Climber *) a)->frame, ((const Climber *) b)->frame);
}

/* The @n bands in the array have the same name so far. Each frame at which their stacks part is
 * added to the name, with an ellipsis for the frames between. */
static void
tell_apart (const TsStacks *stacks, const char **frames, Climber *climbers, gsize n,
            const char *separator)
{
  gboolean are_at_root = TRUE;

  for (gsize i = 0; i < n; i++)
    {
      const TsStackNode *node = ts_stacks_node (stacks, climbers[i].node);

      are_at_root &= climbers[i].node == TS_ROOT_NODE;
      climbers[i].frame = frames[node->site];
      climbers[i].node = node->depth > 0 ? node->parent : TS_ROOT_NODE;
    }
  if (are_at_root)
    return;
  qsort (climbers, n, sizeof (Climber), compare_frames);
  for (gsize first = 0, end = 0; first < n; first = end)
    {
      gboolean is_telling;

      while (end < n && compare_frames (&climbers[first], &climbers[end]) == 0)
        end++;
      is_telling = end - first < n || *separator == '\0';
      for (gsize i = first; i < end && is_telling && *climbers[i].frame != '\0'; i++)
        g_string_append (g_string_append (climbers[i].name, separator), climbers[i].frame);
      if (end - first > 1)
        tell_apart (stacks, frames, climbers + first, end - first, is_telling ? "/" : "/…/");
    }
}

static char *
spell_stack (const TsStacks *stacks, const char **frames, guint32 stack)
{
  const TsStackNode *node = ts_stacks_node (stacks, stack);
  GString *text = g_string_new (frames[node->site]);

  while (node->depth > 1)
    {
      node = ts_stacks_node (stacks, node->parent);
      g_string_append (g_string_append_c (text, '/'), frames[node->site]);
    }
  return g_string_free (text, FALSE);
}

/* Not "<built-in>", "<entire-module>", nor the ":" of an info table with no place. */
static const char *
location_or_none (const char *location)
{
  return *location == '<' || *location == ':' ? "" : location;
}

static void
name_after_stacks (TsHeap *heap)
{
  g_autofree const char **frames = name_frames (heap);
  g_autofree Climber *climbers = g_new (Climber, heap->n_bands);
  gsize n = 0;

  for (TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    if (band->label == NULL)
      {
        const TsSite *leaf = ts_stacks_site_of (heap->stacks, band->stack);

        band->label = keep (heap, spell_stack (heap->stacks, frames, band->stack));
        band->module = leaf->module;
        band->location = location_or_none (leaf->location);
        climbers[n++] = (Climber){ band, band->stack, "", g_string_new (NULL) };
      }
  tell_apart (heap->stacks, frames, climbers, n, "");
  for (gsize i = 0; i < n; i++)
    {
      set_name (heap, climbers[i].band, climbers[i].name->str);
      g_string_free (climbers[i].name, TRUE);
    }
}

static TsClosureKind
kind_of_info_table (const TsValue *info)
{
  g_autofree char *number = ts_text_to_utf8 (info[INFO_CLOSURE_TYPE].text);
  guint64 closure_type = g_ascii_strtoull (number, NULL, 10);

  if (closure_type == 0)
    return TS_CLOSURE_UNKNOWN;
  if (closure_type < FIRST_FUNCTION)
    return TS_CLOSURE_CONSTRUCTOR;
  if (closure_type < FIRST_THUNK)
    return TS_CLOSURE_FUNCTION;
  return closure_type <= LAST_THUNK ? TS_CLOSURE_THUNK : TS_CLOSURE_RUNTIME;
}

/* A constructor's table is named like "Just_Main_3_con_info", after the module that uses it. */
static char *
describe_closure (const TsValue *info, const TsHeapBand *band)
{
  g_autofree char *name = ts_text_to_utf8 (info[INFO_NAME].text);
  g_autofree char *user = g_strconcat ("_", band->module, "_", NULL);
  char *end = g_str_has_suffix (name, "_con_info") ? g_strrstr (name, user) : NULL;

  if (end == NULL && g_str_has_suffix (name, "_info"))
    end = name + strlen (name)
          - strlen (g_str_has_suffix (name, "_con_info") ? "_con_info" : "_info");
  if (end != NULL)
    *end = '\0';
  if (band->kind == TS_CLOSURE_FUNCTION)
    return g_strdup_printf (_ ("function %s"), name);
  if (band->kind == TS_CLOSURE_THUNK)
    return g_strdup_printf (_ ("thunk %s"), *band->type != '\0' ? band->type : name);
  return g_steal_pointer (&name);
}

static void
name_after_info_table (TsHeap *heap, TsHeapBand *band, const TsEvent *event)
{
  TsValue info[TS_MAX_FIELDS];
  g_autofree char *closure = NULL;
  g_autofree char *binding = NULL;
  g_autofree char *name = NULL;

  ts_event_read (event, info);
  band->module = keep (heap, ts_text_to_utf8 (info[INFO_MODULE].text));
  band->location = location_or_none (keep (heap, ts_text_to_utf8 (info[INFO_LOCATION].text)));
  band->type = keep (heap, ts_text_to_utf8 (info[INFO_VALUE_TYPE].text));
  band->kind = kind_of_info_table (info);
  closure = describe_closure (info, band);
  binding = ts_text_to_utf8 (info[INFO_LABEL].text);
  /* Translators: a kind of heap object, and the function or module that makes it. */
  name = g_strdup_printf (_ ("%s in %s"), closure, *binding != '\0' ? binding : band->module);
  set_name (heap, band, name);
}

/* Large programs log millions of tables, so only those of bands are taken apart. */
static void
name_after_info_tables (TsHeap *heap, const TsSnapshot *snapshot)
{
  g_autoptr (GHashTable) unnamed = g_hash_table_new (ts_id_hash, g_int64_equal);
  g_autofree guint64 *addresses = g_new (guint64, heap->n_bands);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_INFO_TABLE), TS_TIES_IN_FILE_ORDER);

  for (guint i = 0; i < heap->n_bands; i++)
    {
      addresses[i] = ts_census_label_address (ts_text (heap->bands[i].label));
      if (addresses[i] != 0)
        g_hash_table_insert (unnamed, &addresses[i], &heap->bands[i]);
    }
  for (const TsEvent *event;
       g_hash_table_size (unnamed) > 0 && (event = ts_cursor_next (cursor)) != NULL;)
    {
      guint64 address = ts_load_be64 (event->payload);
      gpointer band;

      if (g_hash_table_steal_extended (unnamed, &address, NULL, &band))
        name_after_info_table (heap, band, event);
    }
}

/* -hT calls a constructor "package:Module.Name", and all else by the runtime's closure type. */
static void
read_closure_name (TsHeap *heap, TsHeapBand *band, const char *name)
{
  const char *colon = strchr (name, ':');

  if (colon != NULL)
    {
      const char *end = colon + 1;

      for (const char *dot; g_ascii_isupper (*end) && (dot = strchr (end, '.')) != NULL;)
        end = dot + 1;
      band->module = keep (heap, g_strndup (colon + 1, MAX (end - colon - 2, 0)));
      band->kind = TS_CLOSURE_CONSTRUCTOR;
    }
  else if (g_str_has_prefix (name, "THUNK") || g_str_equal (name, "AP")
           || g_str_equal (name, "AP_STACK"))
    band->kind = TS_CLOSURE_THUNK;
  else if (g_str_has_prefix (name, "FUN") || g_str_equal (name, "PAP"))
    band->kind = TS_CLOSURE_FUNCTION;
  else
    band->kind = TS_CLOSURE_RUNTIME;
}

/* The runtime's tables are named like "stg_STACK_info". Those of the thunks that it shares among
 * all modules are like "stg_ap_2_upd_info" and "stg_sel_0_upd_info". */
static void
name_after_runtime_symbol (TsHeap *heap, TsHeapBand *band, const char *symbol)
{
  g_autofree char *name = g_strndup (symbol + strlen ("stg_"), strlen (symbol)
                                                                   - strlen ("stg_"
                                                                             "_info"));
  g_autofree char *thunk =
      g_str_has_suffix (name, "upd") ? g_strdup_printf (_ ("thunk %s"), name) : NULL;

  read_closure_name (heap, band, thunk != NULL ? "THUNK" : name);
  set_name (heap, band, thunk != NULL ? thunk : name);
}

/* A constructor gets the name that -hT would give it. */
static void
name_after_symbol (TsHeap *heap, TsHeapBand *band, const char *symbol)
{
  g_auto (TsHaskellName) parts = { 0 };
  g_autofree char *name = NULL;

  if (g_pattern_match_simple ("stg_?*_info", symbol))
    name_after_runtime_symbol (heap, band, symbol);
  if (!ts_haskell_name_parse (symbol, &parts))
    return;
  name = g_strdup_printf ("%s:%s.%s", *parts.package != '\0' ? parts.package : "main", parts.module,
                          parts.name);
  band->module = keep (heap, g_steal_pointer (&parts.module));
  band->kind = g_str_has_suffix (symbol, "_con_info") ? TS_CLOSURE_CONSTRUCTOR : TS_CLOSURE_UNKNOWN;
  set_name (heap, band, name);
}

static void
name_after_executable (TsHeap *heap, const TsSnapshot *snapshot)
{
  g_autoptr (GPtrArray) symbols =
      heap->breakdown == TS_BREAKDOWN_INFO_TABLE ? ts_heap_read_symbols (heap, snapshot) : NULL;

  for (guint i = 0; symbols != NULL && i < heap->n_bands; i++)
    if (heap->bands[i].name == NULL && symbols->pdata[i] != NULL)
      name_after_symbol (heap, &heap->bands[i], symbols->pdata[i]);
}

static void
name_after_labels (TsHeap *heap)
{
  for (TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    if (band->name == NULL)
      {
        band->module = heap->breakdown == TS_BREAKDOWN_MODULE ? band->label : "";
        band->type = heap->breakdown == TS_BREAKDOWN_TYPE ? band->label : "";
        if (heap->breakdown == TS_BREAKDOWN_CLOSURE_TYPE)
          read_closure_name (heap, band, band->label);
        /* After GHC 9.14, this is the band of all objects that have no entry. */
        set_name (heap, band,
                  g_str_equal (band->label, "0x0") ? _ ("no source information") : band->label);
      }
}

/* The runtime numbers retainer sets, and in a .hp file also stacks. A stack loses its number, which
 * changes with every build. */
static void
name_after_numbered_labels (TsHeap *heap, const TsProf *prof)
{
  for (TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    {
      g_autofree char *name = ts_prof_spell_retainers (prof, band->label);
      const char *end = band->label + strspn (band->label, "(0123456789");

      if (name != NULL)
        set_name (heap, band, name);
      else if (heap->breakdown == TS_BREAKDOWN_COST_CENTRE && band->stack == TS_ROOT_NODE
               && *end == ')')
        set_name (heap, band, end + 1);
    }
}

/* Adds the address of an info table, or else the module, to the names that several bands have. */
static void
extend_shared_names (TsHeap *heap)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (ts_string_hash, g_str_equal);
  g_autoptr (GHashTable) shared = g_hash_table_new (ts_string_hash, g_str_equal);

  for (guint i = 0; i < heap->n_bands; i++)
    if (!g_hash_table_add (seen, (gpointer) heap->bands[i].name))
      g_hash_table_add (shared, (gpointer) heap->bands[i].name);
  for (TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    {
      const char *detail = heap->breakdown == TS_BREAKDOWN_INFO_TABLE ? band->label : band->module;
      g_autofree char *name = *detail != '\0' && g_hash_table_contains (shared, band->name)
                                  ? g_strdup_printf ("%s (%s)", band->name, detail)
                                  : NULL;

      if (name != NULL)
        set_name (heap, band, name);
    }
}

/* Bands that nothing else tells apart get their rank. */
static void
register_name (TsHeap *heap, TsHeapBand *band)
{
  while (g_hash_table_contains (heap->by_name, band->name))
    band->name =
        keep (heap, g_strdup_printf ("%s [%u]", band->name, (guint) (band - heap->bands) + 1));
  g_hash_table_insert (heap->by_name, (gpointer) band->name, band);
}

void
ts_heap_name_bands (TsHeap *heap, const TsSnapshot *snapshot)
{
  if (heap->n_bands == 0)
    return;
  for (TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    band->module = band->location = band->type = "";
  name_after_stacks (heap);
  name_after_info_tables (heap, snapshot);
  name_after_executable (heap, snapshot);
  name_after_labels (heap);
  name_after_numbered_labels (heap, snapshot->prof);
  extend_shared_names (heap);
  for (TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    {
      register_name (heap, band);
      if (band->stack == TS_ROOT_NODE)
        band->stack =
            ts_stacks_push (heap->stacks, TS_ROOT_NODE,
                            ts_stacks_copy_site (heap->stacks, &(TsSite){ band->name, band->module,
                                                                          band->location }));
    }
}
