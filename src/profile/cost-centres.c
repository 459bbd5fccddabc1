#include "profile/cost-centres.h"

#include <glib/gi18n-lib.h>

#include "base/bytes.h"
#include "base/hot.h"
#include "base/id-map.h"
#include "index/cursor.h"

#define FIRST_SLOT_BITS 10

/* A stack as events have it. The ids are copied, so that those compared lie close together. */
typedef struct
{
  guint32 node;
  guint32 length;
  char ids[];
} KnownStack;

typedef struct
{
  guint64 hash;
  const KnownStack *stack;
} Slot;

struct TsCostCentres
{
  TsStacks *stacks;
  GArray *definitions; /* TsEvent */
  TsIdMap *places;     /* from id to one more than its place among them */
  TsIdMap *sites;
  guint32 main_site;
  /* Programs repeat their stacks, so each is walked once and then found whole in this open hash
   * table. */
  Slot *slots;
  guint slot_bits;
  GPtrArray *known;
};

static TsSiteKind
kind_of (TsText label, TsText location)
{
  if (!ts_text_equal (location, ts_text ("<built-in>")) || ts_text_equal (label, ts_text ("MAIN")))
    return TS_SITE_CODE;
  return ts_text_equal (label, ts_text ("IDLE")) ? TS_SITE_IDLE
         : ts_text_equal (label, ts_text ("GC")) ? TS_SITE_GC
                                                 : TS_SITE_RUNTIME;
}

guint32
ts_cost_centre_site (TsStacks *stacks, TsText name, TsText module, TsText location)
{
  return ts_stacks_add_site (stacks, name, module, location, kind_of (name, location));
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
  centres->slots = g_new0 (Slot, 1 << FIRST_SLOT_BITS);
  centres->slot_bits = FIRST_SLOT_BITS;
  centres->known = g_ptr_array_new_with_free_func (g_free);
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
  g_free (centres->slots);
  g_ptr_array_unref (centres->known);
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
  return ts_cost_centre_site (centres->stacks, values[LABEL].text, values[MODULE].text,
                              values[LOCATION].text);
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

static inline guint64
hash_ids (TsText ids)
{
  const guint64 factor = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  const guint8 *bytes = (const guint8 *) ids.bytes;
  guint64 hash = ids.length >= 4 ? ids.length << 32 | ts_load_be32 (bytes + ids.length - 4) : 0;

  for (gsize i = 0; i + 8 <= ids.length; i += 8)
    hash = (hash << 23 | hash >> 41) * factor ^ ts_load_be64 (bytes + i);
  return hash * factor;
}

static inline gsize
first_place (const TsCostCentres *centres, guint64 hash)
{
  return hash >> (64 - centres->slot_bits);
}

static inline Slot *
find_slot (const TsCostCentres *centres, guint64 hash, TsText ids)
{
  for (gsize i = first_place (centres, hash);;
       i = (i + 1) & (((gsize) 1 << centres->slot_bits) - 1))
    {
      Slot *slot = &centres->slots[i];

      if (slot->stack == NULL
          || (slot->hash == hash && slot->stack->length == ids.length
              && memcmp (slot->stack->ids, ids.bytes, ids.length) == 0))
        return slot;
    }
}

static void
place (TsCostCentres *centres, const KnownStack *stack)
{
  TsText ids = { stack->ids, stack->length };
  guint64 hash = hash_ids (ids);

  *find_slot (centres, hash, ids) = (Slot){ hash, stack };
}

static guint32
learn (TsCostCentres *centres, TsText ids)
{
  KnownStack *stack = g_malloc (sizeof *stack + ids.length);

  *stack = (KnownStack){ walk (centres, ids), (guint32) ids.length };
  memcpy (stack->ids, ids.bytes, ids.length);
  if (centres->known->len >= (gsize) 1 << (centres->slot_bits - 1))
    {
      g_free (centres->slots);
      centres->slot_bits++;
      centres->slots = g_new0 (Slot, (gsize) 1 << centres->slot_bits);
      for (guint i = 0; i < centres->known->len; i++)
        place (centres, g_ptr_array_index (centres->known, i));
    }
  g_ptr_array_add (centres->known, stack);
  place (centres, stack);
  return stack->node;
}

/* The stacks are looked up in three passes, so that the waits for memory overlap. */
void
ts_cost_centres_push_many (TsCostCentres *centres, const TsText *ids, guint n, guint32 *nodes)
{
  guint64 hashes[TS_CURSOR_BATCH];

  for (guint i = 0; i < n; i++)
    {
      hashes[i] = hash_ids (ids[i]);
      ts_prefetch (&centres->slots[first_place (centres, hashes[i])]);
    }
  for (guint i = 0; i < n; i++)
    {
      const Slot *slot = &centres->slots[first_place (centres, hashes[i])];

      if (slot->hash == hashes[i] && slot->stack != NULL)
        {
          ts_prefetch (slot->stack);
          ts_prefetch (slot->stack->ids + ids[i].length);
        }
    }
  for (guint i = 0; i < n; i++)
    {
      const KnownStack *stack = find_slot (centres, hashes[i], ids[i])->stack;

      nodes[i] = stack != NULL ? stack->node : learn (centres, ids[i]);
    }
}

guint32
ts_cost_centres_push (TsCostCentres *centres, TsText ids)
{
  guint32 node;

  ts_cost_centres_push_many (centres, &ids, 1, &node);
  return node;
}
