#include "profile/stacks.h"

#include <glib/gi18n-lib.h>

#include "base/hash.h"

#define FIRST_SLOTS 256

TsStacks *
ts_stacks_new (void)
{
  TsStacks *stacks = g_atomic_rc_box_new (TsStacks);

  *stacks = (TsStacks){
    .sites = g_array_new (FALSE, FALSE, sizeof (TsSite)),
    .nodes = g_array_new (FALSE, TRUE, sizeof (TsStackNode)),
    .strings = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL),
    .site_numbers = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL),
    .slots = g_new0 (guint32, FIRST_SLOTS),
    .n_slots = FIRST_SLOTS,
  };
  g_array_append_vals (stacks->sites, &(TsSite){ _ ("all"), "", "" }, 1);
  g_array_set_size (stacks->nodes, 1);
  return stacks;
}

TsStacks *
ts_stacks_ref (const TsStacks *stacks)
{
  return g_atomic_rc_box_acquire ((TsStacks *) stacks);
}

static void
stacks_clear (gpointer data)
{
  TsStacks *stacks = data;

  g_array_unref (stacks->sites);
  g_array_unref (stacks->nodes);
  g_hash_table_unref (stacks->strings);
  g_hash_table_unref (stacks->site_numbers);
  g_free (stacks->slots);
}

void
ts_stacks_unref (TsStacks *stacks)
{
  g_atomic_rc_box_release_full (stacks, stacks_clear);
}

static const char *
intern (TsStacks *stacks, TsText text)
{
  g_autofree char *valid = ts_text_to_utf8 (text);
  char *kept = g_hash_table_lookup (stacks->strings, valid);

  if (kept == NULL)
    g_hash_table_add (stacks->strings, kept = g_steal_pointer (&valid));
  return kept;
}

static char *
site_key (const TsSite *site)
{
  const char kind[] = { (char) ('0' + site->kind), '\0' };

  return g_strjoin ("\xff", site->name, site->module, site->location, kind, NULL); /* not UTF-8 */
}

guint32
ts_stacks_find_site (const TsStacks *stacks, const TsSite *site)
{
  g_autofree char *key = site_key (site);

  return GPOINTER_TO_UINT (g_hash_table_lookup (stacks->site_numbers, key));
}

guint32
ts_stacks_add_site (TsStacks *stacks, TsText name, TsText module, TsText location, TsSiteKind kind)
{
  TsSite site = { intern (stacks, name), intern (stacks, module), intern (stacks, location), kind };
  g_autofree char *key = site_key (&site);
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (stacks->site_numbers, key));

  if (number == 0)
    {
      number = stacks->sites->len;
      g_array_append_val (stacks->sites, site);
      g_hash_table_insert (stacks->site_numbers, g_steal_pointer (&key), GUINT_TO_POINTER (number));
    }
  return number;
}

guint32
ts_stacks_copy_site (TsStacks *stacks, const TsSite *site)
{
  return ts_stacks_add_site (stacks, ts_text (site->name), ts_text (site->module),
                             ts_text (site->location), site->kind);
}

static guint32 *
find_slot (const TsStacks *stacks, guint32 parent, guint32 site)
{
  guint64 hash = ((guint64) parent << 32 | site) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  for (gsize i = hash >> (64 - __builtin_ctzll (stacks->n_slots));;
       i = (i + 1) & (stacks->n_slots - 1))
    {
      const TsStackNode *node = ts_stacks_node (stacks, stacks->slots[i]);

      if (stacks->slots[i] == TS_ROOT_NODE || (node->parent == parent && node->site == site))
        return &stacks->slots[i];
    }
}

static void
grow (TsStacks *stacks)
{
  g_free (stacks->slots);
  stacks->n_slots *= 4;
  stacks->slots = g_new0 (guint32, stacks->n_slots);
  for (guint32 i = 1; i < stacks->nodes->len; i++)
    *find_slot (stacks, ts_stacks_node (stacks, i)->parent, ts_stacks_node (stacks, i)->site) = i;
}

guint32
ts_stacks_push (TsStacks *stacks, guint32 parent, guint32 site)
{
  guint32 *slot = find_slot (stacks, parent, site);
  guint32 node = *slot;
  const TsStackNode *above = ts_stacks_node (stacks, parent);

  if (node != TS_ROOT_NODE)
    return node;
  node = *slot = stacks->nodes->len;
  g_array_append_vals (stacks->nodes,
                       &(TsStackNode){ parent, site, above->depth + 1,
                                       above->kind == TS_SITE_GC
                                           ? TS_SITE_GC
                                           : ts_stacks_site (stacks, site)->kind },
                       1);
  if (stacks->nodes->len > stacks->n_slots / 2)
    grow (stacks);
  return node;
}

void
ts_stacks_list_sites (const TsStacks *stacks, guint32 node, GArray *sites)
{
  g_array_set_size (sites, ts_stacks_node (stacks, node)->depth);
  for (; node != TS_ROOT_NODE; node = ts_stacks_node (stacks, node)->parent)
    g_array_index (sites, guint32, ts_stacks_node (stacks, node)->depth - 1) =
        ts_stacks_node (stacks, node)->site;
}

guint32
ts_stacks_match (const TsStacks *stacks, const TsStacks *other, guint32 node)
{
  g_autoptr (GPtrArray) path = NULL;
  guint32 match = TS_ROOT_NODE;

  if (stacks == other)
    return node;
  for (path = g_ptr_array_new (); node != TS_ROOT_NODE; node = ts_stacks_node (other, node)->parent)
    g_ptr_array_add (path, (gpointer) ts_stacks_site_of (other, node));
  for (guint i = path->len; i > 0; i--)
    {
      guint32 child = *find_slot (stacks, match, ts_stacks_find_site (stacks, path->pdata[i - 1]));

      if (child == TS_ROOT_NODE)
        break;
      match = child;
    }
  return match;
}
