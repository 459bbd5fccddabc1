#include "render/timeline/track-cache.h"

typedef struct
{
  const TsRecipe *recipe;
  char *key;
  gpointer value; /* NULL for a wish */
  TsScope *made_for;
  gsize size;
  guint64 picture; /* the last that asked for it */
} Entry;

struct TsStock
{
  GHashTable *entries; /* a set of Entry */
  TsScope *scope;
  gboolean is_forgotten;
  gsize budget;
  gsize size;
  guint64 picture;
};

struct TsOrder
{
  const TsRecipe *recipe;
  TsScope *scope;
  GArray *goods; /* TsGoods */
  GPtrArray *stale_scopes;
};

static guint
entry_hash (gconstpointer entry)
{
  return g_str_hash (((const Entry *) entry)->key);
}

static gboolean
entry_equal (gconstpointer a, gconstpointer b)
{
  return ((const Entry *) a)->recipe == ((const Entry *) b)->recipe
         && g_str_equal (((const Entry *) a)->key, ((const Entry *) b)->key);
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_clear_pointer (&entry->value, entry->recipe->free_value);
  g_clear_pointer (&entry->made_for, ts_scope_free);
  g_free (entry->key);
  g_free (entry);
}

TsStock *
ts_stock_new (gsize budget)
{
  TsStock *stock = g_new0 (TsStock, 1);

  stock->entries = g_hash_table_new_full (entry_hash, entry_equal, entry_free, NULL);
  stock->budget = budget;
  return stock;
}

void
ts_stock_free (TsStock *stock)
{
  g_hash_table_unref (stock->entries);
  g_clear_pointer (&stock->scope, ts_scope_free);
  g_free (stock);
}

static Entry *
find (const TsStock *stock, const TsRecipe *recipe, const char *key)
{
  return g_hash_table_lookup (stock->entries, &(Entry){ recipe, (char *) key });
}

static Entry *
find_or_add (TsStock *stock, const TsRecipe *recipe, const char *key)
{
  Entry *entry = find (stock, recipe, key);

  if (entry == NULL)
    {
      entry = g_memdup2 (&(Entry){ recipe, g_strdup (key) }, sizeof (Entry));
      g_hash_table_add (stock->entries, entry);
    }
  entry->picture = stock->picture;
  return entry;
}

static gboolean
serves (const TsRecipe *recipe, const TsScope *made_for, const TsScope *scope)
{
  return made_for->snapshot == scope->snapshot && made_for->threads == scope->threads
         && (!recipe->follows_filter
             || (made_for->filter == scope->filter
                 && made_for->span_prefixes == scope->span_prefixes));
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Entry *) a)->picture;
  guint64 second = ((const Entry *) b)->picture;

  return (first > second) - (first < second);
}

GPtrArray *
ts_stock_begin (TsStock *stock, const TsScope *scope, gboolean is_growing)
{
  g_autoptr (GList) entries = g_list_sort (g_hash_table_get_keys (stock->entries), compare_ages);
  GPtrArray *dropped = g_ptr_array_new_with_free_func (entry_free);
  g_autoptr (TsScope) old = stock->scope;

  for (GList *link = entries; link != NULL; link = link->next)
    {
      Entry *entry = link->data;
      gboolean stands_in = is_growing && !stock->is_forgotten && entry->picture == stock->picture;

      /* What is on show stays whatever its size, or it would be made again for ever. */
      if (entry->value != NULL && (stands_in || serves (entry->recipe, entry->made_for, scope))
          && (stock->size <= stock->budget || entry->picture == stock->picture))
        continue;
      stock->size -= entry->size;
      g_hash_table_steal (stock->entries, entry);
      g_ptr_array_add (dropped, entry);
    }
  stock->scope = ts_scope_copy (scope);
  stock->scope->range = scope->snapshot->extent;
  stock->picture++;
  stock->is_forgotten = FALSE;
  return dropped;
}

void
ts_stock_forget (TsStock *stock)
{
  stock->is_forgotten = TRUE;
}

static gboolean
is_fresh (const TsStock *stock, const Entry *entry)
{
  return entry->value != NULL && serves (entry->recipe, entry->made_for, stock->scope);
}

gconstpointer
ts_stock_get (TsStock *stock, const TsRecipe *recipe, const char *key)
{
  return stock != NULL && stock->scope != NULL ? find_or_add (stock, recipe, key)->value : NULL;
}

TsOrder *
ts_stock_order (TsStock *stock)
{
  TsOrder *order = NULL;
  GHashTableIter iterator;
  Entry *entry;

  g_hash_table_iter_init (&iterator, stock->entries);
  while (g_hash_table_iter_next (&iterator, (gpointer *) &entry, NULL))
    {
      if (is_fresh (stock, entry))
        continue;
      if (order == NULL)
        order = g_memdup2 (
            &(TsOrder){ entry->recipe, ts_scope_copy (stock->scope),
                        g_array_new (FALSE, FALSE, sizeof (TsGoods)),
                        g_ptr_array_new_with_free_func ((GDestroyNotify) ts_scope_free) },
            sizeof (TsOrder));
      if (entry->recipe == order->recipe)
        g_array_append_vals (order->goods, &(TsGoods){ g_strdup (entry->key) }, 1);
    }
  return order;
}

gboolean
ts_stock_awaits (const TsStock *stock, const TsOrder *order)
{
  for (guint i = 0; i < order->goods->len; i++)
    if (find (stock, order->recipe, g_array_index (order->goods, TsGoods, i).key) != NULL)
      return serves (order->recipe, order->scope, stock->scope);
  return FALSE;
}

void
ts_stock_receive (TsStock *stock, TsOrder *order)
{
  if (!serves (order->recipe, order->scope, stock->scope))
    return;
  for (guint i = 0; i < order->goods->len; i++)
    {
      TsGoods *goods = &g_array_index (order->goods, TsGoods, i);
      Entry *entry = goods->value != NULL ? find_or_add (stock, order->recipe, goods->key) : NULL;

      gpointer stale;

      if (entry == NULL || is_fresh (stock, entry))
        continue;
      /* The order takes what stood in, and is freed off this thread. */
      stale = entry->value;
      entry->value = goods->value;
      goods->value = stale;
      if (entry->made_for != NULL)
        g_ptr_array_add (order->stale_scopes, entry->made_for);
      entry->made_for = ts_scope_copy (order->scope);
      stock->size += goods->size - entry->size;
      entry->size = goods->size;
    }
}

gboolean
ts_stock_fill (TsStock *stock, GCancellable *cancellable)
{
  gboolean has_made = FALSE;

  while (!g_cancellable_is_cancelled (cancellable))
    {
      g_autoptr (TsOrder) order = ts_stock_order (stock);

      if (order == NULL)
        return has_made;
      ts_order_make (order, cancellable);
      ts_stock_receive (stock, order);
      has_made = TRUE;
    }
  return FALSE;
}

void
ts_order_make (TsOrder *order, GCancellable *cancellable)
{
  order->recipe->make (order->scope, &g_array_index (order->goods, TsGoods, 0), order->goods->len,
                       cancellable);
}

void
ts_order_free (TsOrder *order)
{
  for (guint i = 0; i < order->goods->len; i++)
    {
      TsGoods *goods = &g_array_index (order->goods, TsGoods, i);

      g_clear_pointer (&goods->value, order->recipe->free_value);
      g_free ((char *) goods->key);
    }
  g_array_unref (order->goods);
  g_ptr_array_unref (order->stale_scopes);
  ts_scope_free (order->scope);
  g_free (order);
}
