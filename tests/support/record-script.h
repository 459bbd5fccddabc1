/* Shell scripts that record the programs of tests/cases/programs. */
#pragma once

#include <glib.h>

/* Runs @script in the scratch folder, where ./@name is that program built with @flags, and asserts
 * that it prints @expected. $0 is threadscope-cli, and the script has these functions:
 *
 *   await COMMAND...    repeats a command until it succeeds
 *   count TEXT FILE     how often the text is in the file's bytes
 *   whole FILE          prints "whole" if the file begins as a log does, and has its end marker
 *   child PID NAME      the id of the child with that name
 *   gone PID            whether the process has ended
 *
 * Without GHC it skips the running case. */
void ts_test_record_script (const char *name, const char *flags, const char *script,
                            const char *expected);
