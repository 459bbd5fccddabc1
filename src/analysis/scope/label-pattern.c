#include "analysis/scope/label-pattern.h"

GRegex *
ts_thread_pattern_compile (const char *pattern, GError **error)
{
  return g_regex_new (pattern, G_REGEX_OPTIMIZE | G_REGEX_CASELESS, 0, error);
}

char *
ts_thread_pattern_expand_numbers (const char *pattern)
{
  /* It skips quoted text, escapes, classes, comments and look-behinds, where # stays as it is. */
  g_autoptr (GRegex) sign = g_regex_new ("(?:\\\\Q.*?(?:\\\\E|$)|\\\\."
                                         "|\\[\\^?\\]?(?:\\[:\\w+:\\]|\\\\.|[^]])*+\\]"
                                         "|\\(\\?(?:#|<[=!])[^)]*\\))(*SKIP)(*F)|#",
                                         G_REGEX_DOTALL, 0, NULL);
  char *expanded =
      g_regex_replace_literal (sign, pattern, -1, 0, "(?:#|(?<![0-9])[0-9]++)", 0, NULL);

  return expanded != NULL ? expanded : g_strdup (pattern);
}

static void
blank_numbers (GString *text)
{
  gboolean was_digit = FALSE;
  gsize length = 0;

  for (gsize i = 0; i < text->len; i++)
    {
      gboolean is_digit = g_ascii_isdigit (text->str[i]);

      if (!is_digit)
        text->str[length++] = text->str[i];
      else if (!was_digit)
        text->str[length++] = '#';
      was_digit = is_digit;
    }
  g_string_truncate (text, length);
}

static gboolean
keep_match (const GRegex *regex, GString *label)
{
  g_autoptr (GMatchInfo) match = NULL;
  int start = 0;
  int end = 0;

  if (!g_regex_match (regex, label->str, 0, &match))
    return FALSE;
  if (!g_match_info_fetch_pos (match, 1, &start, &end) || start < 0)
    g_match_info_fetch_pos (match, 0, &start, &end);
  g_string_erase (g_string_truncate (label, MAX (start, end)), 0, start);
  return g_utf8_validate (label->str, -1, NULL);
}

gboolean
ts_name_group (TsText text, const GRegex *pattern, GString *name)
{
  g_string_truncate (name, 0);
  if (text.length > 0)
    ts_text_append_utf8 (text, name);
  if (pattern != NULL)
    return keep_match (pattern, name);
  blank_numbers (name);
  return TRUE;
}

gboolean
ts_thread_name_group (const TsThread *thread, const GRegex *pattern, GString *name)
{
  return ts_name_group (thread->label_length > 0 ? ts_thread_label (thread) : ts_text (""), pattern,
                        name);
}

void
ts_threads_name_group (const TsThreads *threads, guint32 number, const GRegex *pattern,
                       GString *name)
{
  const TsThread *thread = ts_threads_at (threads, number);

  if (!ts_thread_name_group (thread, pattern, name) || name->len == 0)
    g_string_assign (name, thread->id == threads->main_id ? "main"
                           : pattern != NULL              ? "(others)"
                                                          : "(no label)");
}

void
ts_name_without_numbers (TsText text, GString *name)
{
  ts_name_group (text, NULL, name);
}
