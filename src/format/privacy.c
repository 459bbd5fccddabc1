#include "format/privacy.h"

#include "format/rts-arguments.h"

#include "format/event-table.h"

/* The part of a word between +RTS and -RTS that names no file. It may be empty. */
static TsText
public_part_of_flag (TsText flag)
{
  static const struct
  {
    const char *prefix;
    gboolean works_without_file;
  } file_flags[] = {
    { "-ol", FALSE }, { "-po", FALSE }, { "-s", TRUE },
    { "-S", TRUE },   { "-t", TRUE },   { "-r", TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (file_flags); i++)
    if (ts_text_has_prefix (flag, ts_text (file_flags[i].prefix)))
      return ts_text (file_flags[i].works_without_file ? file_flags[i].prefix : NULL);
  /* A later runtime may have other flags that take a path. */
  if (!ts_text_has_prefix (flag, ts_text ("-")) || memchr (flag.bytes, '/', flag.length) != NULL)
    return ts_text (NULL);
  return flag;
}

static TsText
take_word (TsText *rest, char separator)
{
  const char *end = rest->length > 0 ? memchr (rest->bytes, separator, rest->length) : NULL;
  TsText word = { rest->bytes, end != NULL ? (gsize) (end - rest->bytes) : rest->length };

  *rest = end != NULL ? (TsText){ end + 1, rest->length - word.length - 1 } : ts_text (NULL);
  return word;
}

/* The runtime reads no flags after "--RTS" or "--", and so neither does this. */
static void
append_public_words (GString *out, TsText rest, char separator)
{
  gboolean is_in_flags = FALSE;

  ts_string_append (out, take_word (&rest, separator));
  while (rest.length > 0)
    {
      TsText word = take_word (&rest, separator);
      TsArgumentRole role = ts_rts_classify_argument (word, &is_in_flags);

      if (role == TS_ARGUMENT_END)
        break;
      if (role != TS_ARGUMENT_SWITCH)
        word = role == TS_ARGUMENT_FLAG ? public_part_of_flag (word) : ts_text (NULL);
      if (word.length > 0)
        ts_string_append (g_string_append_c (out, separator), word);
    }
}

gboolean
ts_event_remove_private_data (TsEvent *event, GString *storage)
{
  TsText command;

  if (event->kind == TS_EVENT_ENVIRONMENT)
    return FALSE;
  if (!ts_kind_has_private_data (event->kind))
    return TRUE;
  command = ts_event_get (event, "text").text;
  if (command.length == 0)
    return TRUE;

  /* Old runtimes log the invocation as one line, and newer ones end each argument with a NUL. */
  g_string_truncate (storage, 0);
  g_string_append_len (storage, (const char *) event->payload,
                       command.bytes - (const char *) event->payload);
  append_public_words (storage, command, event->kind == TS_EVENT_INVOCATION ? ' ' : '\0');
  if (event->kind == TS_EVENT_ARGUMENTS && storage->len < event->size)
    g_string_append_c (storage, '\0');
  event->payload = (const guint8 *) storage->str;
  event->size = storage->len;
  return TRUE;
}
