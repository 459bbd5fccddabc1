/* A result that is not one table: named values and small tables, under headings. Keys are dotted
 * paths, which nest in JSON; figures that share a prefix must be added one after another. */
#pragma once

#include "analysis/table/table.h"

/* How a size is written for people. Scripts get the plain number. */
typedef enum
{
  TS_NOTATION_USUAL,
  TS_NOTATION_PER_SECOND, /* "4.59 GB/s" */
  TS_NOTATION_BINARY,     /* "8 MiB", for a size that was given to the runtime */
} TsNotation;

typedef struct
{
  const char *key;
  const char *section; /* untranslated, like the title; NULL keeps it out of what people see */
  const char *title;
  TsUnit unit;
  TsCell value;
  TsTable *table; /* instead of a value */
  TsNotation notation;
} TsFigure;

typedef struct
{
  GArray *items; /* TsFigure */
  GStringChunk *strings;
  const char *section;
} TsFigures;

TsFigures *ts_figures_new (void);
void ts_figures_free (TsFigures *figures);

/* The heading of the figures added from now on. Keys and titles must be static. */
void ts_figures_begin_section (TsFigures *figures, const char *title);
void ts_figures_add (TsFigures *figures, const char *key, const char *title, TsUnit unit,
                     gint64 value);
void ts_figures_add_share (TsFigures *figures, const char *key, const char *title, double share);
void ts_figures_add_real (TsFigures *figures, const char *key, const char *title, double value);
void ts_figures_add_text (TsFigures *figures, const char *key, const char *title, TsText text);

void ts_figures_add_size (TsFigures *figures, const char *key, const char *title,
                          TsNotation notation, gint64 bytes);

/* Takes @table. */
void ts_figures_add_table (TsFigures *figures, const char *key, TsTable *table);

/* Leaves out the tables that people do not see, such as the environment. */
TsFigures *ts_figures_copy (const TsFigures *figures);

static inline const TsFigure *
ts_figures_at (const TsFigures *figures, guint index)
{
  return &g_array_index (figures->items, TsFigure, index);
}

/* Whether the rows of @figure's table go by the number in their first column in a dotted key, as
 * capabilities and generations do. Other rows go by their place. */
static inline gboolean
ts_figure_rows_have_ids (const TsFigure *figure)
{
  return figure->table->columns[0].spec.unit == TS_UNIT_ID;
}

/* Like ts_cell_format (). */
char *ts_cell_format_in (TsCell cell, TsUnit unit, TsNotation notation);

static inline char *
ts_figure_format (const TsFigure *figure)
{
  return ts_cell_format_in (figure->value, figure->unit, figure->notation);
}

/* Every digit of a size or a duration, with its unit: "8,388,608 bytes". NULL for other figures. */
char *ts_figure_format_exactly (const TsFigure *figure);

/* NULL if there is none. */
const TsFigure *ts_figures_find (const TsFigures *figures, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFigures, ts_figures_free)
