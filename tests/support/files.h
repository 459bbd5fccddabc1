/* The files that tests use: the corpus, the logs of tests/cases, and scratch files.
 *
 * The corpus has two parts. Ours is tests/corpus, which the build unpacks, so it is always there.
 * The public part, "ghc-events" and "many-cores", is read in ../shared/corpus and may be absent. */
#pragma once

#include "support/shortcuts.h"

/* Call it in place of g_test_init (). The user's folders are out of reach, and random numbers are
 * the same on every run; --seed chooses others. */
void ts_test_init (int *argc, char ***argv);

gboolean ts_test_has_public_corpus (void);

/* The same, but without that corpus it also skips the running case, or fails it if CI is set. */
gboolean ts_test_need_public_corpus (void);

/* The path of @name, such as "ghc-9.0/healthy.eventlog". For a file of the public corpus it
 * calls ts_test_need_public_corpus (), and returns NULL if that fails. */
char *ts_test_corpus_path (const char *name);

/* The same, loaded. */
TsSnapshot *ts_test_corpus_load (const char *name);

/* The sorted paths of the corpus files that end in @suffix, from the parts that are present. */
GStrv ts_test_corpus_list (const char *suffix);

/* Adds a case under @prefix for each of those files. @test is given its path. One more case
 * reports the public logs if they are absent. */
void ts_test_add_for_corpus (const char *prefix, const char *suffix, GTestDataFunc test);

/* A log in tests/cases, by its file name. */
char *ts_test_case_path (const char *name);
TsSnapshot *ts_test_case_load (const char *name);

/* @path with @extension in place of its own. */
char *ts_test_sibling (const char *path, const char *extension);

/* The home folder for programs that the running case starts. It is removed when the case ends. */
const char *ts_test_home (void);

/* A path in a folder that is removed when the running case ends. */
char *ts_test_scratch_path (const char *name);

/* Writes a scratch file and returns its path. A @size of -1 is for a string. */
char *ts_test_write (const char *name, gconstpointer bytes, gssize size);

char *ts_test_read_text (const char *path);
GBytes *ts_test_read_bytes (const char *path);

/* Loads @size bytes of a log that must open. */
TsSnapshot *ts_test_load_bytes (gconstpointer bytes, gsize size);
