/* The parts of a TsBinary. */
#pragma once

#include "perf/binary.h"
#include "perf/ranges.h"

typedef struct Elf Elf;

struct TsBinary
{
  Elf *elf;
  Elf *debug;     /* its separate debug file, or NULL */
  gpointer image; /* the bytes of a binary that has no file */
  TsSymbolTable *symbols;
  TsSymbolTable *plt;
  GArray *loads;       /* GElf_Phdr */
  struct Dwarf *dwarf; /* NULL if it has no source lines */
  GArray *units;       /* our own index, because not every compiler writes .debug_aranges */
};

/* Whether @elf, which may be NULL, has such a section, with contents. */
gboolean ts_elf_has_section (Elf *elf, const char *name);

/* FALSE if @elf, which may be NULL, has no such @section. */
gboolean ts_elf_add_symbols (Elf *elf, const char *section, TsSymbolTable *table);

/* Adds "memcpy@plt" and the like to @table. @own has the file's other symbols. */
void ts_elf_add_plt (Elf *elf, const TsSymbolTable *own, TsSymbolTable *table);

/* Sets the dwarf and the units, from the file or else its debug file. */
void ts_elf_lines_read (TsBinary *binary);

/* "PATH:LINE", or NULL. A line that began before @function_start does not count: GHC gives none to
 * code from other modules, which would otherwise be blamed on the function before it. */
char *ts_elf_lines_find (TsBinary *binary, guint64 address, guint64 function_start);
