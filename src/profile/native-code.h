/* What kind of code perf's frames are, and how much of a call chain to believe. */
#pragma once

#include "perf/perf.h"

typedef enum
{
  TS_CODE_UNKNOWN,
  TS_CODE_HASKELL, /* with the runtime's Cmm: it runs only within a Haskell thread */
  TS_CODE_C,
  TS_CODE_COLLECTOR,
  TS_CODE_KERNEL,
} TsCodeKind;

typedef struct
{
  const TsPerf *perf;
  guint8 *frame_kinds; /* TsCodeKind */
  /* By chain. Haskell code keeps its own stack where perf looks for a frame pointer, so a chain is
   * believed from its innermost frame outwards only while it is in the kernel or in C. */
  guint32 *depths;
  guint8 *chain_kinds; /* what the believed frames outside the kernel are */
} TsNativeCode;

TsNativeCode ts_native_code_classify (const TsPerf *perf);
void ts_native_code_clear (TsNativeCode *code);

/* Fills @frames (guint32) with the believed ones, the outermost first. There is at least one. */
void ts_native_code_list_frames (const TsNativeCode *code, guint32 chain, GArray *frames);
