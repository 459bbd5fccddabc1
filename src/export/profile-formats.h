/* The file formats of a profile. A new one is a writer, and a row in profile-formats.c. */
#pragma once

#include "base/output.h"
#include "export/flame-graph.h"
#include "profile/sampling.h"

typedef struct
{
  const TsProfile *profile;
  const char *title; /* UTF-8, such as the name of the log */
  /* What ts_sampling_fold () made the profile from, for formats that keep the order of samples.
   * The sampling may be NULL. */
  const TsSampling *sampling;
  const TsScope *scope;
  guint skipped;
  const TsFlameLook *look; /* of a flame graph; NULL for the usual */
  const char *note;        /* ends the usual subtitle; may be NULL */
} TsProfileExport;

typedef struct
{
  const char *name;
  const char *title;  /* of its item in the Export menu; untranslated */
  const char *suffix; /* of a file's name; NULL if it has none of its own */
  const char *media_type;
  gboolean is_binary;
  /* A failure shows when the output is closed. */
  void (*write) (const TsProfileExport *what, TsOutput *output);
} TsProfileFormat;

const TsProfileFormat *ts_profile_formats (guint *n_formats);

/* By its name, in any letter case. The error lists the names. */
const TsProfileFormat *ts_profile_format_find (const char *name, GError **error);

/* The format whose suffix @path has, or NULL. */
const TsProfileFormat *ts_profile_format_of_path (const char *path);

void ts_write_speedscope (const TsProfileExport *what, TsOutput *output);
void ts_write_folded (const TsProfileExport *what, TsOutput *output);
void ts_write_flame_svg (const TsProfileExport *what, TsOutput *output);
void ts_write_flame_html (const TsProfileExport *what, TsOutput *output);
void ts_write_pprof (const TsProfileExport *what, TsOutput *output);
void ts_write_profile_summary (const TsProfileExport *what, TsOutput *output);
void ts_write_traces (const TsProfileExport *what, TsOutput *output);
void ts_write_call_tree (const TsProfileExport *what, TsOutput *output);
