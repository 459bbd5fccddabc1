#include "findings/advice.h"

#include <glib/gi18n-lib.h>

#include "base/size.h"

#define SHORT_SLICE (2 * TS_MS)
#define BIT(flag) (1U << (flag))

static const struct
{
  guint since; /* the first GHC that has it */
  guint conflicts;
  const char *price; /* a %s in it stands for the size */
} flags[TS_N_FLAGS] = {
  [TS_FLAG_LARGER_NURSERY] = { 0, BIT (TS_FLAG_SMALLER_NURSERY),
                               N_ ("It takes %s for each capability, and uses the processor’s "
                                   "caches less well.") },
  [TS_FLAG_SMALLER_NURSERY] = { 0, BIT (TS_FLAG_LARGER_NURSERY),
                                N_ ("Collections become more frequent, and take longer in all.") },
  [TS_FLAG_OLD_SIZE] = { TS_FIRST_GHC_WITH_OLD_SIZE, BIT (TS_FLAG_NONMOVING),
                         N_ ("Up to %s of live and dead data then stays in memory.") },
  [TS_FLAG_USUAL_OLD_FACTOR] = { 0, 0,
                                 N_ ("The old generation then grows to twice the live data.") },
  [TS_FLAG_NONMOVING] = { TS_GHC_VERSION (8, 10), BIT (TS_FLAG_OLD_SIZE),
                          N_ ("It needs a core and more memory, and lowers throughput.") },
  [TS_FLAG_SEQUENTIAL_GC] = { 0, BIT (TS_FLAG_ALL_CORES),
                              N_ ("A collection of much live data may then take longer.") },
  [TS_FLAG_RARER_IDLE_GC] = { 0, 0,
                              N_ ("Finalizers then run later, and a deadlock is reported later "
                                  "or never.") },
  [TS_FLAG_SHORTER_SLICE] = { 0, 0, N_ ("Switching more often costs a little throughput.") },
  [TS_FLAG_ALL_CORES] = { 0, BIT (TS_FLAG_FEWER_CAPS) | BIT (TS_FLAG_SEQUENTIAL_GC),
                          N_ ("It takes a nursery for each core, and every collection has to stop "
                              "them all.") },
  [TS_FLAG_FEWER_CAPS] = { 0, BIT (TS_FLAG_ALL_CORES),
                           N_ ("The program can then use no more cores than that.") },
};

/* Copying needs as much room again, so a size must leave that under a limit on the heap. */
static gboolean
fits_heap (const TsRuntimeSettings *settings, guint64 bytes)
{
  return settings->max_heap == 0 || bytes <= settings->max_heap / 4;
}

static gboolean
would_change_run (const TsAdvisor *advisor, TsFlag flag, guint64 value)
{
  const TsRuntimeSettings *settings = advisor->settings;

  switch (flag)
    {
    case TS_FLAG_LARGER_NURSERY:
      return value >= 2 * settings->nursery && fits_heap (settings, value * advisor->n_caps);
    case TS_FLAG_SMALLER_NURSERY:
      return value < settings->nursery;
    case TS_FLAG_OLD_SIZE:
      return value >= 2 * settings->old_size && fits_heap (settings, value)
             && settings->generations > 1 && !settings->is_nonmoving;
    case TS_FLAG_USUAL_OLD_FACTOR:
      return settings->old_factor < TS_USUAL_OLD_FACTOR;
    case TS_FLAG_NONMOVING:
      return !settings->is_nonmoving && settings->is_threaded && settings->generations > 1;
    case TS_FLAG_SEQUENTIAL_GC:
      return settings->has_parallel_gc;
    case TS_FLAG_RARER_IDLE_GC:
      return !settings->limits_idle_gc;
    case TS_FLAG_SHORTER_SLICE:
      return settings->time_slice > SHORT_SLICE;
    case TS_FLAG_ALL_CORES:
      return !settings->is_unthreaded && advisor->n_caps == 1;
    default:
      return value < advisor->n_caps;
    }
}

static char *
spell (const TsRuntimeSettings *settings, TsFlag flag, guint64 value)
{
  switch (flag)
    {
    case TS_FLAG_LARGER_NURSERY:
    case TS_FLAG_SMALLER_NURSERY:
      return g_strdup_printf ("-A%um", (guint) (value >> 20));
    case TS_FLAG_OLD_SIZE:
      return g_strdup_printf ("-O%um", (guint) (value >> 20));
    case TS_FLAG_USUAL_OLD_FACTOR:
      return g_strdup ("-F" G_STRINGIFY (TS_USUAL_OLD_FACTOR));
    case TS_FLAG_NONMOVING:
      return g_strdup ("--nonmoving-gc");
    case TS_FLAG_SEQUENTIAL_GC:
      return g_strdup ("-qg");
    case TS_FLAG_RARER_IDLE_GC:
      return g_strdup (settings->version >= TS_GHC_VERSION (9, 0) ? "-Iw60" : "-I0");
    case TS_FLAG_SHORTER_SLICE:
      return g_strdup ("-C0.002");
    case TS_FLAG_ALL_CORES:
      return g_strdup ("-N");
    default:
      return g_strdup_printf ("-N%u", (guint) value);
    }
}

gboolean
ts_advise_flag (TsAdvisor *advisor, TsFinding *finding, TsFlag flag, guint64 value,
                TsSureness sureness, const char *reason)
{
  g_autofree char *spelling = NULL;
  g_autofree char *action = NULL;
  g_autoptr (GString) price = NULL;

  if ((advisor->advised & (BIT (flag) | flags[flag].conflicts)) != 0
      || advisor->settings->version < flags[flag].since || !would_change_run (advisor, flag, value))
    return FALSE;
  advisor->advised |= BIT (flag);
  spelling = spell (advisor->settings, flag, value);
  action = g_strdup_printf (sureness == TS_SHOULD_HELP ? _ ("Run with +RTS %s") : _ ("Try +RTS %s"),
                            spelling);
  price = g_string_new (_ (flags[flag].price));
  g_string_replace (price, "%s", ts_format_binary_size ((double) value).text, 1);
  ts_advise (finding, action,
             sureness == TS_SHOULD_HELP ? _ ("+RTS %s should help: %s. %s")
                                        : _ ("+RTS %s may help, so time a run with it: %s. %s"),
             spelling, reason, price->str);
  ts_words_append (&finding->flags, spelling);
  return TRUE;
}

void
ts_advise (TsFinding *finding, const char *action, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  ts_words_append (&finding->advice, text);
  if (finding->action == NULL)
    finding->action = g_strdup (action);
}
