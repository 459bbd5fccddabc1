#include "analysis/run/runtime-settings.h"

#include "format/event-table.h"
#include "format/rts-arguments.h"

/* "GHC-9.0.2 rts_thr_l" */
static void
read_name (TsRuntimeSettings *settings, TsText text)
{
  g_autofree char *name = ts_text_to_utf8 (text);
  const char *way = strstr (name, " rts");
  char *rest;
  guint64 major;

  if (!g_str_has_prefix (name, "GHC-"))
    return;
  major = g_ascii_strtoull (name + strlen ("GHC-"), &rest, 10);
  if (*rest == '.' && major < 100)
    settings->version = TS_GHC_VERSION (major, g_ascii_strtoull (rest + 1, NULL, 10) % 100);
  settings->is_threaded = way != NULL && strstr (way, "_thr") != NULL;
  settings->is_unthreaded = way != NULL && !settings->is_threaded;
}

/* The runtime's sizes are in powers of 1024. */
static guint64
read_size (const char *text)
{
  char *unit;
  double number = g_ascii_strtod (text, &unit);
  const char *units = "kmg";
  const char *found = *unit != '\0' ? strchr (units, g_ascii_tolower (*unit)) : NULL;

  number *= found != NULL ? (double) (1 << 10 * (found - units + 1)) : 1;
  return number > 0 ? (guint64) MIN (number, (double) TS_TIME_MAX) : 0;
}

static void
read_flag (TsRuntimeSettings *settings, const char *flag)
{
  double number = strlen (flag) > 2 ? g_ascii_strtod (flag + 2, NULL) : 0;

  if (g_str_has_prefix (flag, "-N") || g_str_has_prefix (flag, "-maxN"))
    settings->sets_caps = TRUE;
  else if (g_str_equal (flag, "--nonmoving-gc") || g_str_equal (flag, "-xn"))
    settings->is_nonmoving = TRUE;
  else if (g_str_has_prefix (flag, "-I"))
    settings->limits_idle_gc |= number == 0;
  else if (g_str_has_prefix (flag, "-O"))
    settings->old_size = read_size (flag + 2);
  else if (g_str_has_prefix (flag, "-F") && number > 0) /* and not -Fd */
    settings->old_factor = number;
  else if (g_str_has_prefix (flag, "-C"))
    settings->time_slice = number > 0 ? (TsTime) (MIN (number, 1e6) * TS_SECOND) : 0;
}

static void
read_arguments (TsRuntimeSettings *settings, TsText rest)
{
  gboolean is_for_runtime = FALSE;

  settings->has_arguments = TRUE;
  while (rest.length > 0)
    {
      g_autofree char *argument = ts_text_to_utf8 (ts_text_take_string (&rest));
      TsArgumentRole role = ts_rts_classify_argument (ts_text (argument), &is_for_runtime);

      if (role == TS_ARGUMENT_END)
        return;
      if (role == TS_ARGUMENT_FLAG)
        read_flag (settings, argument);
    }
}

static gboolean
has_parallel_collection (const TsSnapshot *snapshot)
{
  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    for (gsize i = 0; i < lane->pauses.length; i++)
      if (((const TsPause *) ts_array_at (&lane->pauses, i))->n_threads > 1)
        return TRUE;
  return FALSE;
}

TsRuntimeSettings
ts_runtime_settings_read (const TsSnapshot *snapshot)
{
  const TsEvent *name = ts_snapshot_find_metadata (snapshot, TS_EVENT_RTS_NAME);
  const TsEvent *arguments = ts_snapshot_find_metadata (snapshot, TS_EVENT_ARGUMENTS);
  const TsEvent *heap = ts_snapshot_find_metadata (snapshot, TS_EVENT_HEAP_SETTINGS);
  TsRuntimeSettings settings = { .is_nonmoving = ts_snapshot_has (snapshot, TS_EVENT_MARK_BEGIN),
                                 .has_parallel_gc = has_parallel_collection (snapshot),
                                 .generations = 2,
                                 .old_factor = TS_USUAL_OLD_FACTOR,
                                 .time_slice = TS_USUAL_TIME_SLICE };

  if (name != NULL)
    read_name (&settings, ts_event_get (name, "text").text);
  if (arguments != NULL)
    read_arguments (&settings, ts_event_get (arguments, "text").text);
  if (heap != NULL)
    {
      settings.generations = (guint) ts_event_get (heap, "generations").number;
      settings.nursery = ts_event_get (heap, "nursery").number;
      settings.max_heap = ts_event_get (heap, "max_heap").number;
    }
  return settings;
}
