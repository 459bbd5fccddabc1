/* Symbols by address. Where several share one, the choice is that of `perf report`. */
#pragma once

#include <glib.h>

typedef enum
{
  TS_BINDING_WEAK,
  TS_BINDING_LOCAL,
  TS_BINDING_GLOBAL
} TsBinding;

typedef struct
{
  guint64 start;
  guint64 size; /* 0 if unknown: it then reaches to the next symbol, but not past the limit */
  guint64 limit;
  const char *name;
  TsBinding binding;
} TsSymbol;

typedef struct TsSymbolTable TsSymbolTable;

TsSymbolTable *ts_symbol_table_new (void);
void ts_symbol_table_free (TsSymbolTable *table);

/* Copies the name. */
void ts_symbol_table_add (TsSymbolTable *table, TsSymbol symbol);

/* Call it between adding and finding. */
void ts_symbol_table_sort (TsSymbolTable *table);

/* The name of the symbol that covers @address, or NULL. @start, unless it is NULL, gets where that
 * symbol begins, or else the space between symbols that covers @address. */
const char *ts_symbol_table_find (const TsSymbolTable *table, guint64 address, guint64 *start);
