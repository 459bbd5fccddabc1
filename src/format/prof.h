/* A .prof file: the costs of each cost-centre stack over a whole run, and the retainer sets. It
 * takes 32 bytes a stack, and is immutable once it has been read. */
#pragma once

#include "format/lines.h"

#define TS_PROF_NO_PARENT G_MAXUINT32
#define TS_PROF_LONGEST_TICK_US 3600000000
#define TS_PROF_SETS_TITLE "Retainer sets created"

typedef enum
{
  TS_PROF_TICKS,
  TS_PROF_BYTES,
  TS_PROF_ENTRIES,
  TS_N_PROF_COSTS
} TsProfCost;

/* Its strings need not be UTF-8. The location is empty before GHC 8.0. */
typedef struct
{
  const char *name;
  const char *module;
  const char *location;
} TsProfCentre;

typedef struct
{
  guint32 parent; /* an earlier stack, or TS_PROF_NO_PARENT */
  guint32 centre;
  gint64 costs[TS_N_PROF_COSTS]; /* its own, without those of its callees */
} TsProfStack;

typedef struct TsProf
{
  GString *command; /* its words, with spaces between them */
  double seconds;
  TsTime tick;
  gint64 totals[TS_PROF_ENTRIES]; /* as its heading states them */
  GArray *centres;                /* TsProfCentre */
  GArray *stacks;                 /* TsProfStack; none if it has only retainer sets */
  guint64 n_retainer_censuses;
  /*< private >*/
  GHashTable *retainer_sets; /* from "(26)" to "Main.f,Main.main>, <Main.g" */
  GStringChunk *strings;
} TsProf;

/* Reads what it can of the text of -p, -P or -hr, or the JSON of -pj. If that is not all, the error
 * of @lines says why. */
TsProf *ts_prof_read (TsLines *lines);
TsProf *ts_prof_ref (const TsProf *prof);
void ts_prof_unref (TsProf *prof);

/* The band "(26)CAF" as "(26)GHC.IO.Handle.FD.CAF", or NULL if @prof lacks the set or is NULL. */
char *ts_prof_spell_retainers (const TsProf *prof, const char *band);

/* The halves of ts_prof_read (). The first calls the second at a line that begins JSON. */
void ts_prof_read_text (TsProf *prof, TsLines *lines);
void ts_prof_read_json (TsProf *prof, TsLines *lines);

static inline TsProfStack *
ts_prof_stack (const TsProf *prof, guint index)
{
  return &g_array_index (prof->stacks, TsProfStack, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsProf, ts_prof_unref)
