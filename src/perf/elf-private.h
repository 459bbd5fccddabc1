/* The parts of a TsBinary. */
#pragma once

#include "perf/ranges.h"
#include "perf/symbol-table.h"

typedef struct Elf Elf;

/* Whether @elf, which may be NULL, has such a section, with contents. */
gboolean ts_elf_has_section (Elf *elf, const char *name);

/* FALSE if @elf, which may be NULL, has no such @section. */
gboolean ts_elf_add_symbols (Elf *elf, const char *section, TsSymbolTable *table);

/* Adds "memcpy@plt" and the like to @table. @own has the file's other symbols. */
void ts_elf_add_plt (Elf *elf, const TsSymbolTable *own, TsSymbolTable *table);

typedef struct TsElfLines TsElfLines;

/* NULL if @elf, which may be NULL, has no source lines. It borrows @elf, but not its descriptor. */
TsElfLines *ts_elf_lines_new (Elf *elf);
void ts_elf_lines_free (TsElfLines *lines);

/* "PATH:LINE", or NULL. A line that began before @function_start does not count: GHC gives none to
 * code from other modules, which would otherwise be blamed on the function before it. */
char *ts_elf_lines_find (TsElfLines *lines, guint64 address, guint64 function_start);
