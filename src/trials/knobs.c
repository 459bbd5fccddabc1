#include "trials/knobs.h"

#include "format/rts-arguments.h"

const TsKnob ts_knobs[] = {
  { "-A",
    { { "-A16m", "-A64m", "-A256m", "-A4m", "-A1m" },
      { "-A256k", "-A1m", "-A16m", "-A64m" },
      { "-A256k", "-A1m" } } },
  { "-qg", { { "-qg", "-qg1" }, { "-qg", "-qg1" }, { "-qg" } }, .least_caps = 2 },
  { "--nonmoving-gc",
    { { "--nonmoving-gc" }, { "--nonmoving-gc" }, { "--nonmoving-gc" } },
    TS_GHC_VERSION (9, 0) },
  { "-O", { { "-O256m", "-O1024m" }, { "-O1024m" } }, TS_FIRST_GHC_WITH_OLD_SIZE },
  { "-F", { { "-F4" }, { "-F4" }, { "-F1.5", "-F1.2" } } },
  { "-c", { [TS_GOAL_MEMORY] = { "-c" } } },
  { "-n", { { "-n1m", "-n4m" } }, TS_GHC_VERSION (8, 0), 2 },
  { "-qn", { { "-qn2", "-qn4" }, { "-qn2", "-qn4" } }, TS_GHC_VERSION (8, 2), 4 },
  { "-I", { { "-I0" }, { "-I0" } }, .least_caps = 1 },
  { NULL },
};

const TsKnob *
ts_knob_of (const char *flag)
{
  for (const TsKnob *knob = ts_knobs; knob->prefix != NULL; knob++)
    if (g_str_has_prefix (flag, knob->prefix))
      return knob;
  return NULL;
}

gboolean
ts_knob_is_free (const TsKnob *knob, const TsRuntimeSettings *settings, guint n_caps,
                 const char *const *command)
{
  return !ts_rts_has_flag (command, knob->prefix) && settings->version >= knob->since
         && (settings->is_threaded ? n_caps : 0) >= knob->least_caps;
}

char *
ts_flags_turn (const char *flags, const TsKnob *knob, const char *flag)
{
  g_auto (GStrv) before = g_strsplit (flags, " ", -1);
  GString *after = g_string_new (NULL);

  for (const TsKnob *each = ts_knobs; each->prefix != NULL; each++)
    {
      const char *chosen = each == knob ? flag : NULL;

      for (char **old = before; each != knob && *old != NULL; old++)
        chosen = ts_knob_of (*old) == each ? *old : chosen;
      if (chosen != NULL)
        g_string_append_printf (after, "%s%s", after->len > 0 ? " " : "", chosen);
    }
  return g_string_free (after, FALSE);
}
