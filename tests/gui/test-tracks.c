/* The tracks draw what was planted in each workload. The figures are from the workloads' README. */
#include "gui/driver/timeline.h"

#define open_workload(name) ts_gui_open_corpus ("ghc-9.0/" name ".eventlog")

static double
fill (const char *track, double left, double right, guint32 colour)
{
  return ts_gui_share (ts_gui_track (track, left, right), colour);
}

/* A graph chooses its own scale, so its areas mean something only beside each other. */
static double
part_of_both (const char *track, guint32 colour, guint32 other)
{
  double area = fill (track, 0, 1, colour);

  return area > 0 ? area / (area + fill (track, 0, 1, other)) : 0;
}

#define wait_for_part(track, colour, other, least, most)                                           \
  ts_gui_wait_until (ts_gui_is_between (part_of_both (track, colour, other), least, most))

/* Where the dots of a sampled graph lie, as a share of the track's height. */
static double
height (const char *track, double left, double right, guint32 colour)
{
  return ts_gui_mean_height (ts_gui_track (track, left, right), colour);
}

/* Dots at zero may be hidden by those of another series. */
#define wait_for_higher(track, colour, other)                                                      \
  ts_gui_wait_until (height (track, 0, 1, colour) > MAX (height (track, 0, 1, other), 0) + 0.1)

static void
show (const char *track)
{
  g_autofree char *command = g_strconcat ("Show Track: ", track, NULL);
  g_autofree char *row = g_strconcat ("Timeline > ", track, NULL);

  ts_gui_wait_for ("Timeline > HEC 0");
  g_assert_false (ts_gui_shows (row));
  ts_gui_command (command);
  ts_gui_wait_for (row);
}

/* Busy 98% and 97%, GC 0.2%, and 159 of 160 sparks converted. */
static void
test_healthy (void)
{
  open_workload ("healthy");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0, 1), TS_GUI_GREEN, 0.85, 1);
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0, 1), TS_GUI_GREEN, 0.85, 1);
  ts_gui_wait_for_fill (ts_gui_gc_strip ("HEC 0", 0, 1), TS_GUI_ORANGE, 0, 0.02);

  /* The pool is filled at the start, and drains. */
  ts_gui_wait_until (height ("Spark pool", 0.1, 0.4, TS_GUI_POOL)
                     > 2 * MAX (height ("Spark pool", 0.7, 1, TS_GUI_POOL), 0));
  show ("Spark conversion");
  wait_for_higher ("Spark conversion", TS_GUI_SPARK, TS_GUI_GREY);
  ts_gui_quit ();
}

/* Capability 0 is idle from 0.29 s of 1.25 s; capability 1 is 99% busy. */
static void
test_imbalance (void)
{
  open_workload ("imbalance");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.01, 0.22), TS_GUI_GREEN, 0.8, 1);
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.25, 0.98), TS_GUI_GREEN, 0, 0.01);
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0, 1), TS_GUI_GREEN, 0.85, 1);
  ts_gui_quit ();
}

/* One capability runs for the first 64%, and then both. */
static void
test_serial_phase (void)
{
  open_workload ("serial-phase");
  ts_gui_wait_for_fill (ts_gui_track ("Activity", 0.02, 0.62), TS_GUI_GREEN, 0.44, 0.52);
  ts_gui_wait_for_fill (ts_gui_track ("Activity", 0.66, 0.97), TS_GUI_GREEN, 0.88, 1);
  ts_gui_quit ();
}

/* GC 80%, busy 14% each, and a level live heap. */
static void
test_gc_heavy (void)
{
  open_workload ("gc-heavy");
  ts_gui_wait_for_fill (ts_gui_track ("Activity", 0, 1), TS_GUI_ORANGE, 0.55, 0.8);
  ts_gui_wait_for_fill (ts_gui_track ("Activity", 0, 1), TS_GUI_GREEN, 0.1, 0.17);
  ts_gui_wait_until (ts_gui_is_between (height ("Memory", 0.3, 0.6, TS_GUI_LIVE)
                                            / height ("Memory", 0.6, 0.9, TS_GUI_LIVE),
                                        0.85, 1.15));
  wait_for_higher ("Memory", TS_GUI_HEAP_SIZE, TS_GUI_LIVE);
  ts_gui_quit ();
}

/* 795 fizzled and none converted; busy 99% and 0%. */
static void
test_sparks_fizzled (void)
{
  open_workload ("sparks-fizzled");
  show ("Spark conversion");
  wait_for_higher ("Spark conversion", TS_GUI_GREY, TS_GUI_SPARK);
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0, 1), TS_GUI_GREEN, 0, 0.01);
  ts_gui_quit ();
}

/* 9,995 collected and 5 converted. */
static void
test_sparks_collected (void)
{
  open_workload ("sparks-gcd");
  show ("Spark conversion");
  wait_for_higher ("Spark conversion", TS_GUI_PINK, TS_GUI_SPARK);
  ts_gui_quit ();
}

/* 72% overflowed; of the rest, 178,180 were converted and 59,654 fizzled. */
static void
test_sparks_overflow (void)
{
  open_workload ("sparks-overflow");
  show ("Spark creation");
  wait_for_higher ("Spark creation", TS_GUI_RED, TS_GUI_SPARK);
  show ("Spark conversion");
  wait_for_higher ("Spark conversion", TS_GUI_SPARK, TS_GUI_GREY);
  ts_gui_quit ();
}

/* One worker runs at a time, while the three others and main are blocked. */
static void
test_mvar_contention (void)
{
  open_workload ("mvar-contention");
  show ("Threads");
  wait_for_part ("Threads", TS_GUI_GREEN, TS_GUI_BLOCKED, 0.13, 0.24);
  ts_gui_quit ();
}

/* Three threads are blocked, and none runs, from 0.200 to 0.511 s of 0.52 s. */
static void
test_deadlock (void)
{
  open_workload ("deadlock");
  show ("Threads");
  ts_gui_wait_for_fill (ts_gui_track ("Threads", 0.41, 0.96), TS_GUI_BLOCKED, 0.3, 1);
  ts_gui_wait_for_fill (ts_gui_track ("Threads", 0.41, 0.96), TS_GUI_GREEN, 0, 0);
  ts_gui_quit ();
}

/* The three callers are done after 0.2, 0.4 and 0.6 s of 0.63 s. */
static void
test_foreign_calls (void)
{
  open_workload ("ffi-calls");
  show ("Threads");
  ts_gui_wait_until (fill ("Threads", 0.05, 0.3, TS_GUI_FOREIGN)
                     > fill ("Threads", 0.37, 0.62, TS_GUI_FOREIGN) + 0.05);
  ts_gui_wait_until (fill ("Threads", 0.37, 0.62, TS_GUI_FOREIGN)
                     > fill ("Threads", 0.69, 0.94, TS_GUI_FOREIGN) + 0.05);
  ts_gui_quit ();
}

/* The live heap rises at each sample, from 0.4 to 12.4 MB. */
static void
test_space_leak (void)
{
  open_workload ("space-leak");
  ts_gui_wait_until (height ("Memory", 0.35, 1, TS_GUI_LIVE)
                     > height ("Memory", 0, 0.3, TS_GUI_LIVE) + 0.1);
  wait_for_higher ("Memory", TS_GUI_HEAP_SIZE, TS_GUI_LIVE);
  show ("Allocation");
  ts_gui_wait_until (height ("Allocation", 0, 1, TS_GUI_ALLOCATION) > 0);
  ts_gui_quit ();
}

static void
test_many_capabilities (void)
{
  open_workload ("caps64");
  ts_gui_wait_for ("Timeline > HEC 0");
  ts_gui_wait_until (ts_gui_column_share (ts_gui_track ("HEC 63", 0, 1), TS_GUI_GREEN) > 0);
  ts_gui_quit ();
}

/* The non-threaded runtime has no sparks. */
static void
test_only_what_was_recorded (void)
{
  open_workload ("single");
  ts_gui_wait_for_fill (ts_gui_track ("Activity", 0, 1), TS_GUI_GREEN, 0.77, 0.87);
  g_assert_false (ts_gui_shows ("Timeline > Spark*"));
  g_assert_false (ts_gui_shows ("Timeline > HEC 1"));
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/tracks/healthy", test_healthy);
  g_test_add_func ("/tracks/imbalance", test_imbalance);
  g_test_add_func ("/tracks/serial-phase", test_serial_phase);
  g_test_add_func ("/tracks/gc-heavy", test_gc_heavy);
  g_test_add_func ("/tracks/sparks-fizzled", test_sparks_fizzled);
  g_test_add_func ("/tracks/sparks-collected", test_sparks_collected);
  g_test_add_func ("/tracks/sparks-overflow", test_sparks_overflow);
  g_test_add_func ("/tracks/mvar-contention", test_mvar_contention);
  g_test_add_func ("/tracks/deadlock", test_deadlock);
  g_test_add_func ("/tracks/foreign-calls", test_foreign_calls);
  g_test_add_func ("/tracks/space-leak", test_space_leak);
  g_test_add_func ("/tracks/many-capabilities", test_many_capabilities);
  g_test_add_func ("/tracks/only-what-was-recorded", test_only_what_was_recorded);
  return ts_gui_run_tests ();
}
