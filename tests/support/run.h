/* Runs the built programs as a user would. */
#pragma once

#include "support/json.h"

#define TS_TEST_CLI (TS_BIN_DIR "/threadscope-cli")

typedef struct
{
  char *out;
  char *err;
  int status; /* 128 and the signal, if one ended it */
} TsTestRun;

/* Without the program this skips the running case and returns FALSE; if CI is set, it fails it. */
gboolean ts_test_need_program (const char *name);

/* In the C.UTF-8 locale, with nothing on standard input. */
TsTestRun *ts_test_run (const char *const *argv);
void ts_test_run_free (TsTestRun *run);

#define ts_test_cli(...) ts_test_run ((const char *const[]){ TS_TEST_CLI, __VA_ARGS__, NULL })

/* A bash script with pipefail, in which $0 is threadscope-cli and $1… are the other arguments. */
#define ts_test_shell(script, ...)                                                                 \
  ts_test_run ((const char *const[]){ "bash", "-o", "pipefail", "-c", script, TS_TEST_CLI,         \
                                      __VA_ARGS__, NULL })

/* The output of a @run that must have succeeded. It frees @run. */
char *ts_test_take_output (TsTestRun *run);
TsTestJson *ts_test_take_json (TsTestRun *run);

#define ts_test_cli_output(...) ts_test_take_output (ts_test_cli (__VA_ARGS__))
#define ts_test_cli_json(...) ts_test_take_json (ts_test_cli (__VA_ARGS__, "--json"))

void ts_assert_contains (const char *text, const char *part);

/* Names the first line that differs. */
void ts_assert_same_lines (const char *actual, const char *expected);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTestRun, ts_test_run_free)
