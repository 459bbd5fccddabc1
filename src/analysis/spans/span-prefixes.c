#include "analysis/spans/span-prefixes.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/spans-private.h"

static const char *
intern (const char *typed, const char *usual)
{
  g_autofree char *word = g_strdup (typed != NULL ? typed : "");

  return g_intern_string (*g_strstrip (word) != '\0' ? word : usual);
}

const TsSpanPrefixes *
ts_span_prefixes_get (const char *start, const char *stop, GError **error)
{
  static GMutex lock;
  static GSList *known;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  TsSpanPrefixes wanted = { intern (start, TS_SPAN_START),
                            intern (stop, TS_SPAN_STOP),
                            { ts_spans_make_pairs, ts_spans_free },
                            { ts_spans_make_times } };

  if (wanted.start == wanted.stop)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                           _ ("The prefixes must differ"));
      return NULL;
    }
  for (GSList *link = known; link != NULL; link = link->next)
    {
      const TsSpanPrefixes *prefixes = link->data;

      if (prefixes->start == wanted.start && prefixes->stop == wanted.stop)
        return prefixes;
    }
  known = g_slist_prepend (known, g_memdup2 (&wanted, sizeof wanted));
  return known->data;
}

/* What follows the first @skipped bytes, without spaces at either end. */
static TsText
trim_after (TsText text, gsize skipped)
{
  while (skipped < text.length && g_ascii_isspace (text.bytes[skipped]))
    skipped++;
  while (skipped < text.length && g_ascii_isspace (text.bytes[text.length - 1]))
    text.length--;
  return (TsText){ text.bytes + skipped, text.length - skipped };
}

/* The length of @prefix, or 0 if it is not there. "STARTED" does not begin with the word START. */
static gsize
match_prefix (TsText text, const char *prefix)
{
  TsText word = ts_text (prefix);

  if (text.length <= word.length || !ts_text_has_prefix (text, word))
    return 0;
  return !g_ascii_isalnum (prefix[word.length - 1]) || g_ascii_isspace (text.bytes[word.length])
             ? word.length
             : 0;
}

gboolean
ts_span_message_parse (const TsSpanPrefixes *prefixes, TsText text, TsSpanMessage *message)
{
  gsize start = match_prefix (text, prefixes->start);
  gsize stop = match_prefix (text, prefixes->stop);
  gsize digits = 0;
  TsText rest;

  if (start == 0 && stop == 0)
    return FALSE;
  rest = trim_after (text, MAX (start, stop));
  while (digits < rest.length && g_ascii_isdigit (rest.bytes[digits]))
    digits++;
  if (digits == rest.length || !g_ascii_isspace (rest.bytes[digits]))
    digits = 0;
  *message = (TsSpanMessage){ start > stop, { rest.bytes, digits }, trim_after (rest, digits) };
  return rest.length > 0;
}
