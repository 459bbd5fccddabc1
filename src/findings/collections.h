/* What the causes know of the collector within a range. Linear in the number of collections. */
#pragma once

#include "analysis/gc/pauses.h"
#include "findings/tally.h"

#define TS_LONG_SYNC (15 * TS_MS)
#define TS_NOTABLE_PAUSE (50 * TS_MS)
#define TS_LONG_PAUSE (100 * TS_MS)

typedef struct
{
  /* A pause is in one of these three. The collection at exit is left out of everything. */
  TsTally censuses; /* those that took a heap profile's census */
  TsTally idle;     /* those of the idle collector */
  TsTally pauses;

  /* Parts of the last of those. */
  TsTally majors;
  TsTally requested; /* majors that the program asked for, as with performGC */
  TsTally notable;
  TsTally felt;           /* the notable ones that a request, a timer or I/O may have met */
  TsTally lopsided;       /* parallel ones in which one capability copied nearly all */
  const TsPause *longest; /* of those that were felt, or else of all */
  gboolean longest_is_major;
  gboolean longest_was_requested;
  guint64 copied;
  guint64 copied_by_minors;

  /* The wait for a collection to start is in one of these four. */
  TsTally long_syncs;
  TsTally idle_syncs;              /* for a capability that ran nothing */
  TsTally slow_syncs;              /* for a thread, as long as the kernel's time slices */
  TsTally usual_syncs;             /* for a thread that soon stopped */
  const TsPause *slowest_to_start; /* of the long ones, or NULL */

  gboolean leaves_out_exit;
  guint64 peak_live;
  const TsPause *sloppiest; /* the major one that left most slop, or NULL */
} TsCollections;

typedef struct TsEvidence TsEvidence;

/* @evidence has its settings, its schedule and its threads. */
TsCollections ts_collections_gather (const TsEvidence *evidence, TsRange range);
