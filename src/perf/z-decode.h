/* GHC spells Haskell names for the linker in letters and digits alone: its "z-encoding". */
#pragma once

#include <glib.h>

typedef struct
{
  char *package; /* "ghc-prim"; empty for the program's own modules */
  char *module;  /* "GHC.Classes" */
  char *name;    /* "==" */
} TsHaskellName;

/* UTF-8, or NULL if @encoded is not something that GHC writes. */
char *ts_z_decode (const char *encoded);

/* Reads a symbol such as "ghczmprim_GHCziClasses_zeze_info". It is FALSE for a symbol of C or of
 * the runtime system, and @name is then left alone. */
gboolean ts_haskell_name_parse (const char *symbol, TsHaskellName *name);
void ts_haskell_name_clear (TsHaskellName *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsHaskellName, ts_haskell_name_clear)
