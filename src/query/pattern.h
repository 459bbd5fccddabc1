/* Something to look for in text: words in any letter case, or a regular expression. Immutable. */
#pragma once

#include "base/text.h"

typedef struct TsPattern TsPattern;

TsPattern *ts_pattern_new_text (const char *text, gboolean is_whole);
TsPattern *ts_pattern_new_regex (const char *source, gboolean ignores_case, GError **error);
void ts_pattern_free (TsPattern *pattern);

/* @text is valid UTF-8. @error may be set already; it is set if a regular expression gives up. */
gboolean ts_pattern_matches (const TsPattern *pattern, const GString *text, GError **error);

/* The functions below rule out an event before it is formatted as text, which is slow. */

/* Whether @pattern could match @sample if the numbers in @sample were different. */
gboolean ts_pattern_could_match_wording (const TsPattern *pattern, const char *sample);

/* Whether numbers make no difference to @pattern. Then a pattern that could match does match. */
gboolean ts_pattern_is_only_words (const TsPattern *pattern);

/* Whether @pattern could match a text whose only numbers are @numbers. */
gboolean ts_pattern_could_match_numbers (const TsPattern *pattern, const guint32 *numbers,
                                         guint n_numbers);

/* A key of at most 40 bits. It is equal for numbers whose decimal forms @pattern cannot tell apart.
 */
guint64 ts_pattern_number_class (const TsPattern *pattern, guint32 number);
