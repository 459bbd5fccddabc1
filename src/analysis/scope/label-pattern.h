/* Choosing and grouping threads by their labels. */
#pragma once

#include "index/threads.h"

/* For labels, in any letter case. The error says what is wrong with @pattern, and where. */
GRegex *ts_thread_pattern_compile (const char *pattern, GError **error);

/* @pattern, a regular expression, changed so that a # in it also matches a whole number, as in the
 * name of a group. */
char *ts_thread_pattern_expand_numbers (const char *pattern);

/* Sets @name to @text with # for each number in it; or, given a @pattern, to what its
 * first parentheses match there, or else the whole of it. FALSE if it does not match. */
gboolean ts_name_group (TsText text, const GRegex *pattern, GString *name);

/* The same for the thread's label. */
gboolean ts_thread_name_group (const TsThread *thread, const GRegex *pattern, GString *name);

/* The same for thread @number, with a name in any case, such as "main" or "(no label)". */
void ts_threads_name_group (const TsThreads *threads, guint32 number, const GRegex *pattern,
                            GString *name);

/* Sets @name to @text with # for each number in it. */
void ts_name_without_numbers (TsText text, GString *name);
