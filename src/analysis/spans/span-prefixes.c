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
                            { ts_spans_make_times },
                            { ts_spans_make_kinds, ts_spans_free_kinds } };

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
