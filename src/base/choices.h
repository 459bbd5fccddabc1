/* Finding a row of a table by the name that the user typed. */
#pragma once

#include <glib.h>

/* Rows that each begin with their name, a `const char *`. */
typedef struct
{
  gconstpointer rows;
  gsize n_rows;
  gsize row_size;
} TsChoices;

#define TS_CHOICES_OF(array) ((TsChoices){ (array), G_N_ELEMENTS (array), sizeof (array)[0] })

/* In any letter case, with "_" or a space for "-", and with any space around it. Or NULL. */
gconstpointer ts_choices_find (TsChoices choices, const char *typed);

/* "a, b, c". */
char *ts_choices_join (TsChoices choices);

/* As ts_choices_find (), or else TS_ERROR_BAD_VALUE. @complaint is a format with one "%s" for what
 * was typed and one for the names. */
gconstpointer ts_choices_pick (TsChoices choices, const char *typed, const char *complaint,
                               GError **error);
