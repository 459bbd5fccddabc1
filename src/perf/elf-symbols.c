/* Takes from an ELF file the symbols that perf takes. */
#include "perf/elf-private.h"

#include <gelf.h>
#include <string.h>

#define PLT_ENTRY 16

static const char *
section_name (Elf *elf, const GElf_Shdr *header)
{
  size_t names;
  const char *name = NULL;

  if (elf_getshdrstrndx (elf, &names) == 0)
    name = elf_strptr (elf, names, header->sh_name);
  return name != NULL ? name : "";
}

static Elf_Scn *
find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL;
       section = elf_nextscn (elf, section))
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && strcmp (section_name (elf, header), name) == 0)
      return section;
  return NULL;
}

gboolean
ts_elf_has_section (Elf *elf, const char *name)
{
  GElf_Shdr header;

  return find_section (elf, name, &header) != NULL;
}

static gboolean
is_wanted (Elf *elf, const GElf_Sym *symbol, GElf_Shdr *home)
{
  int type = GELF_ST_TYPE (symbol->st_info), visibility = GELF_ST_VISIBILITY (symbol->st_other);

  if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE
      || gelf_getshdr (elf_getscn (elf, symbol->st_shndx), home) == NULL
      || (home->sh_flags & SHF_EXECINSTR) == 0)
    return FALSE;
  if (type == STT_NOTYPE)
    return visibility != STV_HIDDEN && visibility != STV_INTERNAL
           && strstr (section_name (elf, home), "text") != NULL;
  /* GHC marks its functions as data objects, because each has its info table before it. */
  return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
}

static TsBinding
binding_of (const GElf_Sym *symbol)
{
  int binding = GELF_ST_BIND (symbol->st_info);

  return binding == STB_WEAK     ? TS_BINDING_WEAK
         : binding == STB_GLOBAL ? TS_BINDING_GLOBAL
                                 : TS_BINDING_LOCAL;
}

/* A symbol without a size reaches to the next. The C runtime's frame_dummy comes just before the
 * program's first closures, which have no symbols, and would take the blame for them. */
static guint64
size_of (const GElf_Sym *symbol, const char *name)
{
  return symbol->st_size == 0 && strcmp (name, "frame_dummy") == 0 ? 1 : symbol->st_size;
}

gboolean
ts_elf_add_symbols (Elf *elf, const char *section, TsSymbolTable *table)
{
  GElf_Shdr header = { 0 }, home;
  Elf_Data *data = elf_getdata (find_section (elf, section, &header), NULL);
  GElf_Sym symbol;

  if (data == NULL)
    return FALSE;
  for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      const char *name = elf_strptr (elf, header.sh_link, symbol.st_name);

      /* On Arm, names such as "$x" only mark where code begins. */
      if (name != NULL && name[0] != '\0' && name[0] != '$' && is_wanted (elf, &symbol, &home))
        ts_symbol_table_add (table,
                             (TsSymbol){ symbol.st_value, size_of (&symbol, name),
                                         home.sh_addr + home.sh_size, name, binding_of (&symbol) });
    }
  return TRUE;
}

/* The relocations of the PLT's slots, in the order of its entries. */
static GArray *
read_slots (Elf_Data *data)
{
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (GElf_Rela));
  GElf_Rela slot;

  for (int i = 0; gelf_getrela (data, i, &slot) != NULL; i++)
    {
      guint64 type = GELF_R_TYPE (slot.r_info);

      if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_IRELATIVE || type == R_AARCH64_JUMP_SLOT
          || type == R_AARCH64_IRELATIVE)
        g_array_append_val (slots, slot);
    }
  g_array_sort (slots, ts_ranges_compare);
  return slots;
}

/* Where the first of @n entries is, or 0 if the layout is not one that we know. */
static guint64
find_plt_entries (Elf *elf, guint n)
{
  GElf_Ehdr file;
  GElf_Shdr plt;
  guint64 skip;

  if (gelf_getehdr (elf, &file) == NULL
      || (file.e_machine != EM_X86_64 && file.e_machine != EM_AARCH64))
    return 0;
  if (find_section (elf, ".plt.sec", &plt) != NULL)
    skip = 0;
  else if (find_section (elf, ".plt", &plt) != NULL)
    skip = file.e_machine == EM_X86_64 ? PLT_ENTRY : 2 * PLT_ENTRY;
  else
    return 0;
  return plt.sh_size == skip + (guint64) n * PLT_ENTRY ? plt.sh_addr + skip : 0;
}

static const char *
slot_target (Elf *elf, Elf_Scn *imports, const GElf_Rela *slot, const TsSymbolTable *own)
{
  GElf_Shdr header;
  GElf_Sym symbol;

  if (GELF_R_SYM (slot->r_info) == 0)
    return ts_symbol_table_find (own, (guint64) slot->r_addend, NULL);
  if (gelf_getshdr (imports, &header) == NULL
      || gelf_getsym (elf_getdata (imports, NULL), (int) GELF_R_SYM (slot->r_info), &symbol)
             == NULL)
    return NULL;
  return elf_strptr (elf, header.sh_link, symbol.st_name);
}

void
ts_elf_add_plt (Elf *elf, const TsSymbolTable *own, TsSymbolTable *table)
{
  GElf_Shdr header = { 0 };
  Elf_Data *data = elf_getdata (find_section (elf, ".rela.plt", &header), NULL);
  g_autoptr (GArray) slots = read_slots (data);
  guint64 first = find_plt_entries (elf, slots->len);

  for (guint i = 0; first != 0 && i < slots->len; i++)
    {
      const char *target = slot_target (elf, elf_getscn (elf, header.sh_link),
                                        &g_array_index (slots, GElf_Rela, i), own);
      g_autofree char *name = g_strconcat (target != NULL ? target : "", "@plt", NULL);

      ts_symbol_table_add (
          table,
          (TsSymbol){ .start = first + (guint64) i * PLT_ENTRY, .size = PLT_ENTRY, .name = name });
    }
}
