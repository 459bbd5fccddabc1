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

static const TsSymbol *
find_symbol (const TsSymbolTable *table, guint64 address)
{
  guint n = ts_ranges_count_begun (table->symbols, sizeof (TsSymbol), address);

  for (guint back = 1; back <= MIN (n, MAX_NESTED); back++)
    {
      const TsSymbol *symbol = &g_array_index (table->symbols, TsSymbol, n - back);

      if (address - symbol->start < symbol->size)
        return symbol;
    }
  return NULL;
}

const char *
ts_symbol_table_find (const TsSymbolTable *table, guint64 address)
{
  const TsSymbol *symbol = find_symbol (table, address);

  return symbol != NULL ? symbol->name : NULL;
}

guint64
ts_symbol_table_find_start (const TsSymbolTable *table, guint64 address)
{
  const TsSymbol *symbol = find_symbol (table, address);
  guint n = ts_ranges_count_begun (table->symbols, sizeof (TsSymbol), address);

  if (symbol != NULL)
    return symbol->start;
  if (n == 0)
    return 0;
  symbol = &g_array_index (table->symbols, TsSymbol, n - 1);
  return symbol->start + symbol->size;
}
