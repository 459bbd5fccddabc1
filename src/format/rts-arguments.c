#include "format/rts-arguments.h"

TsArgumentRole
ts_rts_classify_argument (TsText argument, gboolean *is_in_flags)
{
  if (ts_text_equal (argument, ts_text ("--RTS")) || ts_text_equal (argument, ts_text ("--")))
    return TS_ARGUMENT_END;
  if (ts_text_equal (argument, ts_text ("+RTS"))
      || (*is_in_flags && ts_text_equal (argument, ts_text ("-RTS"))))
    {
      *is_in_flags = argument.bytes[0] == '+';
      return TS_ARGUMENT_SWITCH;
    }
  return *is_in_flags ? TS_ARGUMENT_FLAG : TS_ARGUMENT_OWN;
}

gboolean
ts_rts_has_flag (const char *const *command, const char *prefix)
{
  gboolean is_in_flags = FALSE;

  for (; *command != NULL; command++)
    {
      TsArgumentRole role = ts_rts_classify_argument (ts_text (*command), &is_in_flags);

      if (role == TS_ARGUMENT_END)
        break;
      if (role == TS_ARGUMENT_FLAG && g_str_has_prefix (*command, prefix))
        return TRUE;
    }
  return FALSE;
}

GStrv
ts_rts_add_flags (const char *const *command, const char *const *flags)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean is_in_flags = FALSE;

  while (*command != NULL
         && ts_rts_classify_argument (ts_text (*command), &is_in_flags) != TS_ARGUMENT_END)
    g_strv_builder_add (builder, *command++);
  g_strv_builder_add (builder, "+RTS");
  g_strv_builder_addv (builder, (const char **) flags);
  g_strv_builder_add (builder, "-RTS");
  g_strv_builder_addv (builder, (const char **) command);
  return g_strv_builder_end (builder);
}
