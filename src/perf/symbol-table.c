#include "perf/symbol-table.h"

#include "perf/ranges.h"

#include <string.h>

/* How many symbols may lie within another, before its rest is no longer found. */
#define MAX_NESTED 16

struct TsSymbolTable
{
  GArray *symbols;
  GStringChunk *names;
};

TsSymbolTable *
ts_symbol_table_new (void)
{
  TsSymbolTable *table = g_new (TsSymbolTable, 1);

  table->symbols = g_array_new (FALSE, FALSE, sizeof (TsSymbol));
  table->names = g_string_chunk_new (1 << 16);
  return table;
}

void
ts_symbol_table_free (TsSymbolTable *table)
{
  g_array_unref (table->symbols);
  g_string_chunk_free (table->names);
  g_free (table);
}

void
ts_symbol_table_add (TsSymbolTable *table, TsSymbol symbol)
{
  symbol.name = g_string_chunk_insert (table->names, symbol.name);
  g_array_append_val (table->symbols, symbol);
}

static gboolean
is_better_alias (const TsSymbol *a, const TsSymbol *b)
{
  gsize a_underscores = strspn (a->name, "_"), b_underscores = strspn (b->name, "_");

  if ((a->size == 0) != (b->size == 0))
    return a->size != 0;
  if (a->binding != b->binding)
    return a->binding > b->binding;
  if (a_underscores != b_underscores)
    return a_underscores < b_underscores;
  return strlen (a->name) > strlen (b->name);
}

/* A label within a function, such as StgReturn, does not split it. */
static gboolean
is_within (const TsSymbol *label, const TsSymbol *function)
{
  return label->start > function->start && label->start - function->start < function->size;
}

void
ts_symbol_table_sort (TsSymbolTable *table)
{
  guint n = table->symbols->len, n_kept = 0;
  TsSymbol *symbols = (gpointer) table->symbols->data;

  /* The sort is stable. Of aliases without a size, only the last one added gets one. */
  g_array_sort (table->symbols, ts_ranges_compare);
  for (guint i = 0; i < n; i++)
    {
      TsSymbol symbol = symbols[i];
      guint64 end = i + 1 < n ? MIN (symbols[i + 1].start, symbol.limit) : symbol.limit;

      if (symbol.size == 0 && n_kept > 0 && is_within (&symbol, &symbols[n_kept - 1]))
        continue;
      if (symbol.size == 0 && end > symbol.start)
        symbol.size = end - symbol.start;
      if (n_kept == 0 || symbols[n_kept - 1].start != symbol.start)
        symbols[n_kept++] = symbol;
      else if (is_better_alias (&symbol, &symbols[n_kept - 1]))
        symbols[n_kept - 1] = symbol;
    }
  g_array_set_size (table->symbols, n_kept);
}

const char *
ts_symbol_table_find (const TsSymbolTable *table, guint64 address, guint64 *start)
{
  const TsSymbol *symbols = (gconstpointer) table->symbols->data;
  guint n = ts_ranges_count_begun (table->symbols, sizeof (TsSymbol), address);
  const TsSymbol *found = NULL;

  for (guint back = 1; found == NULL && back <= MIN (n, MAX_NESTED); back++)
    if (address - symbols[n - back].start < symbols[n - back].size)
      found = &symbols[n - back];
  if (start != NULL)
    *start = found != NULL ? found->start : n > 0 ? symbols[n - 1].start + symbols[n - 1].size : 0;
  return found != NULL ? found->name : NULL;
}
