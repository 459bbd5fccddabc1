/* What tracks need but cannot work out within a frame, such as one thread's history. A track asks
 * for it while it builds, and draws "unknown" if it is not there yet; so only visible rows cost
 * anything. The window then has the orders made on a worker, and an export makes them at once.
 * What has not been asked for lately is dropped once the stock outgrows its budget.
 *
 * A stock belongs to one thread; only ts_order_make () may run on another. */
#pragma once

#include "analysis/scope/scope.h"

#define TS_STOCK_BUDGET ((gsize) 256 << 20)

typedef struct TsStock TsStock;
typedef struct TsOrder TsOrder;

typedef struct
{
  const char *key;
  gpointer value;
  gsize size; /* in bytes, roughly */
} TsGoods;

/* How to make one kind of thing. Recipes are static, and are told apart by their address. */
typedef struct
{
  /* Gives each of @goods, whose keys differ, a value and a size. They come together so that one
   * pass over the log can serve many rows. If cancelled, it may leave values NULL. */
  void (*make) (const TsScope *scope, TsGoods *goods, guint n_goods, GCancellable *cancellable);
  GDestroyNotify free_value;
  gboolean follows_filter; /* and the span prefixes */
} TsRecipe;

TsStock *ts_stock_new (gsize budget);
void ts_stock_free (TsStock *stock);

/* Call before each picture. It forgets the last one's wishes, and what was made for another log,
 * an earlier snapshot or another filter. Returns what it dropped, which may be slow to free.
 * If the log @is_growing, what is on show stands in until it has been made again. */
GPtrArray *ts_stock_begin (TsStock *stock, const TsScope *scope, gboolean is_growing);

/* Another log has come, so nothing may stand in at the next picture. */
void ts_stock_forget (TsStock *stock);

/* Valid until the next picture begins; or NULL, and then it is wished for. @stock may be NULL. */
gconstpointer ts_stock_get (TsStock *stock, const TsRecipe *recipe, const char *key);

/* The wishes for one recipe, or NULL if none is left. */
TsOrder *ts_stock_order (TsStock *stock);

/* Whether the current picture waits for any of it. */
gboolean ts_stock_awaits (const TsStock *stock, const TsOrder *order);

/* Takes the goods of an order that has been made, unless they are out of date. */
void ts_stock_receive (TsStock *stock, TsOrder *order);

/* Makes all that is wished for, on this thread. Returns whether anything was, and FALSE too if
 * cancelled. */
gboolean ts_stock_fill (TsStock *stock, GCancellable *cancellable);

void ts_order_make (TsOrder *order, GCancellable *cancellable);
void ts_order_free (TsOrder *order);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsStock, ts_stock_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsOrder, ts_order_free)
