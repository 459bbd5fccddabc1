/* Lists of numbers as people type them: "0,2-5", "0 2..5". */
#pragma once

#include <glib.h>

typedef struct
{
  guint32 first;
  guint32 last;
} TsNumberRun;

/* TsNumberRun, or NULL if @text is anything else. */
GArray *ts_number_list_parse (const char *text);

gboolean ts_number_list_has (const GArray *runs, guint32 number);
