#include "findings/advice.h"
#include "support/files.h"
#include "support/log.h"

#define MIB (G_GUINT64_CONSTANT (1) << 20)

typedef struct
{
  TsFlag flag;
  guint64 value;
} Request;

/* Asks for every flag, for a run on two capabilities with a nursery of 4 MiB. */
static void
assert_advice (const char *runtime, const char *arguments, const char *expected)
{
  static const Request requests[] = {
    { TS_FLAG_LARGER_NURSERY, 32 * MIB },
    { TS_FLAG_LARGER_NURSERY, 64 * MIB },
    { TS_FLAG_SMALLER_NURSERY, MIB },
    { TS_FLAG_NONMOVING },
    { TS_FLAG_OLD_SIZE, 256 * MIB },
    { TS_FLAG_SEQUENTIAL_GC },
    { TS_FLAG_RARER_IDLE_GC },
    { TS_FLAG_SHORTER_SLICE },
    { TS_FLAG_ALL_CORES },
    { TS_FLAG_FEWER_CAPS, 2 },
  };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *packed = g_strdelimit (g_strdup (arguments), " ", '\0');
  g_autoptr (TsFindings) findings = ts_findings_new ();
  TsFinding *finding =
      (TsFinding *) g_array_append_vals (findings->items, &(TsFinding){ 0 }, 1)->data;
  g_autoptr (TsSnapshot) snapshot = NULL;
  TsRuntimeSettings settings;
  TsAdvisor advisor = { &settings, 2 };

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_RTS_NAME, 0, 0, runtime);
  ts_test_log_event_as (log, TS_EVENT_ARGUMENTS, 0, "24", (int) strlen (arguments) + 5, 0);
  g_byte_array_append (log->bytes, (const guint8 *) packed, strlen (arguments) + 1);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  settings = ts_runtime_settings_read (snapshot);
  settings.nursery = 4 * MIB;
  for (gsize i = 0; i < G_N_ELEMENTS (requests); i++)
    ts_advise_flag (&advisor, finding, requests[i].flag, requests[i].value, TS_MAY_HELP, "why");
  g_assert_cmpstr (finding->flags, ==, expected);
}

static void
test_flags (void)
{
  assert_advice ("GHC-9.6.6 rts_thr", "./a", "-A32m --nonmoving-gc -Iw60 -C0.002");
  assert_advice ("GHC-8.6.5 rts_thr_l", "./a", "-A32m -O256m -I0 -C0.002");
  assert_advice ("GHC-7.8.4 rts_thr_l", "./a", "-A32m -I0 -C0.002");
  assert_advice ("GHC-9.10.1 rts_v", "./a +RTS -O1g", "-A32m -Iw60 -C0.002");
  assert_advice ("GHC-9.6.6 rts_thr", "./a +RTS -xn -Iw5 -C0.001", "-A32m");
  assert_advice ("GHC-9.6.6 rts_thr", "./a +RTS --nonmoving-gc -I0 -C0", "-A32m");
  /* These are the program's own arguments, and a shorter idle time is no limit. */
  assert_advice ("GHC-9.6.6 rts_thr", "./a -xn +RTS -I0.1 -RTS -C0 --RTS +RTS -I0",
                 "-A32m --nonmoving-gc -Iw60 -C0.002");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/advice/flags", test_flags);
  return g_test_run ();
}
