/* One section of the report while it is written. Each has a thread and a text of its own, and a
 * budget of bytes, so that the page has a bound whatever the log holds. */
#pragma once

#include "analysis/path/path.h"
#include "analysis/table/spec.h"
#include "export/image.h"
#include "report/report.h"

#define TS_TABLE_BUDGET ((gsize) 180000)
#define TS_MOST_TABLE_ROWS 250

typedef struct
{
  const TsReport *report;
  const TsScope *scope;
  GCancellable *cancellable;
  const TsTableSpec *spec; /* of a section that is one table, or NULL */
  gsize budget;
  GString *out;
  const char *heading; /* translated; NULL while the section has nothing to say */
  /* What the zoomable timeline takes from other sections. They own it. */
  TsFindings *findings;
  TsPath *path;
} TsSection;

/* The bytes that are left of its budget. */
static inline gsize
ts_section_room (const TsSection *section)
{
  return section->budget - MIN (section->out->len, section->budget);
}

/* Appends a heading. The first one names the section. */
void ts_section_begin (TsSection *section, const char *heading);

/* Appends as many rows as fit in @budget bytes. @table has the first of @n_all. */
void ts_section_append_table (TsSection *section, const TsTable *table, gsize n_all, gsize budget);

/* Appends @image in at most about @budget bytes; or the @error, if @image is NULL. */
void ts_section_append_picture (TsSection *section, TsImage *image, const GError *error,
                                gsize budget);

/* The same for the scope's timeline. Without @only_track it has the usual tracks. */
void ts_section_append_tracks (TsSection *section, const char *only_track, int height,
                               gsize budget);
