#include "profile/cost-centres.h"

#include <glib/gi18n-lib.h>

#include "base/bytes.h"
#include "base/id-map.h"
#include "index/cursor.h"

#define RECENT_BITS 14

struct TsCostCentres
{
  TsStacks *stacks;
  GArray *definitions; /* TsEvent */
  TsIdMap *places;     /* from id to one more than its place among them */
  TsIdMap *sites;
  guint32 main_site;
  /* Programs repeat a few stacks, so most are found here whole and not walked. */
  struct
  {
    TsText ids;
    guint32 node;
  } recent[1 << RECENT_BITS];
};

static gboolean
text_is (TsText text, const char *string)
{
  return text.length == strlen (string) && ts_text_has_prefix (text, ts_text (string));
}

static TsSiteKind
kind_of (TsText label, TsText location)
{
  if (!text_is (location, "<built-in>") || text_is (label, "MAIN"))
    return TS_SITE_CODE;
  return text_is (label, "IDLE") ? TS_SITE_IDLE
         : text_is (label, "GC") ? TS_SITE_GC
                                 : TS_SITE_RUNTIME;
}

TsCostCentres *
ts_cost_centres_new (const TsSnapshot *snapshot, TsStacks *stacks)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_COST_CENTRE), TS_TIES_IN_FILE_ORDER);
  TsCostCentres *centres = g_new0 (TsCostCentres, 1);

  centres->stacks = stacks;
  centres->definitions = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  centres->places = ts_id_map_new ();
  centres->sites = ts_id_map_new ();
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    *ts_id_map_slot (centres->places, ts_load_be32 (event->payload)) =
        g_array_append_vals (centres->definitions, event, 1)->len;
  return centres;
}

void
ts_cost_centres_free (TsCostCentres *centres)
{
  g_array_unref (centres->definitions);
  ts_id_map_free (centres->places);
  ts_id_map_free (centres->sites);
  g_free (centres);
}

static guint32
add_site (TsCostCentres *centres, guint32 id)
{
  enum
  {
    LABEL = 1,
    MODULE,
    LOCATION
  };
  guint32 place = ts_id_map_lookup (centres->places, id);
  TsValue values[TS_MAX_FIELDS];

  if (place == 0)
    {
      g_autofree char *name = g_strdup_printf (_ ("cost centre %u"), id);

      return ts_stacks_add_site (centres->stacks, ts_text (name), ts_text (NULL), ts_text (NULL),
                                 TS_SITE_CODE);
    }
  ts_event_read (&g_array_index (centres->definitions, TsEvent, place - 1), values);
  return ts_stacks_add_site (centres->stacks, values[LABEL].text, values[MODULE].text,
                             values[LOCATION].text,
                             kind_of (values[LABEL].text, values[LOCATION].text));
}

static guint32
site_at (TsCostCentres *centres, TsText ids, gsize level)
{
  guint32 id = ts_load_be32 ((const guint8 *) ids.bytes + 4 * level);
  guint32 *site = ts_id_map_slot (centres->sites, id);

  if (*site == 0)
    *site = add_site (centres, id);
  return *site;
}

static guint32
walk (TsCostCentres *centres, TsText ids)
{
  TsStacks *stacks = centres->stacks;
  gsize depth = ids.length / 4;
  guint32 outermost = depth > 0 ? site_at (centres, ids, depth - 1) : 0;
  guint32 node = TS_ROOT_NODE;

  if (centres->main_site == 0)
    centres->main_site = ts_stacks_add_site (stacks, ts_text ("MAIN"), ts_text ("MAIN"),
                                             ts_text ("<built-in>"), TS_SITE_CODE);
  if (outermost != centres->main_site && ts_stacks_site (stacks, outermost)->kind == TS_SITE_CODE)
    node = ts_stacks_push (stacks, node, centres->main_site);
  for (; depth > 0; depth--)
    node = ts_stacks_push (stacks, node, site_at (centres, ids, depth - 1));
  return node;
}

guint32
ts_cost_centres_push (TsCostCentres *centres, TsText ids)
{
  guint64 hash = ids.length;
  gsize place;

  for (gsize i = 0; i + 4 <= ids.length; i += 4)
    hash = (hash << 9 | hash >> 55) ^ ts_load_be32 ((const guint8 *) ids.bytes + i);
  place = hash * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - RECENT_BITS);
  if (centres->recent[place].node == TS_ROOT_NODE || centres->recent[place].ids.length != ids.length
      || !ts_text_has_prefix (centres->recent[place].ids, ids))
    {
      centres->recent[place].ids = ids;
      centres->recent[place].node = walk (centres, ids);
    }
  return centres->recent[place].node;
}
