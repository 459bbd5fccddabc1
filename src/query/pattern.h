/* Something to look for in text: words in any letter case, or a regular expression. Immutable. */
#pragma once

#include "base/text.h"

typedef struct TsPattern TsPattern;

TsPattern *ts_pattern_new_text (const char *text, gboolean is_whole);
TsPattern *ts_pattern_new_regex (const char *source, gboolean ignores_case, GError **error);
void ts_pattern_free (TsPattern *pattern);

/* @text is valid UTF-8. @error may be set already; it is set if a regular expression gives up. */
gboolean ts_pattern_matches (const TsPattern *pattern, const GString *text, GError **error);

/* The rest rules events out before they are put into words. */

/* Could it match @sample, with other numbers in place of those there? */
gboolean ts_pattern_suits_wording (const TsPattern *pattern, const char *sample);

/* If so, numbers make no difference, and to suit is to match. */
gboolean ts_pattern_is_only_words (const TsPattern *pattern);

/* Could it match text in which these are the only numbers? */
gboolean ts_pattern_suits_numbers (const TsPattern *pattern, const guint32 *numbers,
                                   guint n_numbers);

/* The same for numbers that it cannot tell apart in decimal. It has at most 40 bits. */
guint64 ts_pattern_number_class (const TsPattern *pattern, guint32 number);
