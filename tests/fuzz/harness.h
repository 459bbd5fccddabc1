/* What the fuzzing targets share: see docs/development.md. */
#pragma once

#include "analysis/scope/scope.h"

/* The first bytes of a recording's input choose what is done with the rest. */
#define TS_FUZZ_CHOICE_SIZE 2

/* The name by which a perf.data reaches the seed binary. */
#define TS_FUZZ_BINARY_NAME "/seed"

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);
size_t LLVMFuzzerCustomMutator (guint8 *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate (guint8 *bytes, size_t size, size_t max_size);

/* Mutates as libFuzzer does, but often changes the choice, which it would seldom hit, and
 * mostly turns it away from the slow stages. */
size_t ts_fuzz_mutate_choice (guint8 *bytes, size_t size, size_t max_size, unsigned seed);

/* The input as a string. */
char *ts_fuzz_text (const guint8 *bytes, size_t size);

/* The path of a file in memory that holds the input, until the next call. */
const char *ts_fuzz_file (const guint8 *bytes, size_t size);

/* The start of the example log, with its threads. */
const TsScope *ts_fuzz_example (void);

/* Indexes the threads, and runs the table, export or drawing that @choice stands for. */
void ts_fuzz_run_stage (const TsSnapshot *snapshot, const guint8 *choice);
