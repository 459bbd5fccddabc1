/* A small log in which everything private has the word SECRET. */
#pragma once

/* The text of its message and its marker. */
#define TS_TEST_MESSAGE "order 4711"

/* Returns the path of a scratch file. Its command is
 * "./service --password=SECRET +RTS -N2 -ol/SECRET/run.eventlog -hT -RTS SECRET". */
char *ts_test_save_secrets (const char *name);
