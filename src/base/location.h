/* Places in source code as GHC writes them: "Main.hs:12:3", "Main.hs:12:3-17",
 * "Main.hs:(12,3)-(14,9)" and "Main.hs:12". The file is Haskell, C or Cmm, by its name. */
#pragma once

#include "base/text.h"

/* Lines and columns count from 1, and the end is inclusive. Columns are characters, with a tab stop
 * every 8; both are 0 for a whole line. */
typedef struct
{
  TsText text; /* all of the location; borrowed, like the file */
  TsText file;
  guint32 line;
  guint32 column;
  guint32 end_line;
  guint32 end_column;
} TsLocation;

/* The first location in @text, which may be a sentence. @location may be NULL. There is none in
 * "<built-in>" or "<no location info>". */
gboolean ts_location_find (TsText text, TsLocation *location);

/* A UTF-8 copy of that location, or NULL. */
char *ts_location_dup (TsText text);

/* For a text that is nothing but a location, whose path may therefore have any characters. */
gboolean ts_location_parse (TsText text, TsLocation *location);

/* How many bytes of the UTF-8 @line come before @column: all, if it is too short. */
gsize ts_location_column_offset (const char *line, guint32 column);
