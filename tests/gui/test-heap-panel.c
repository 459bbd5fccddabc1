/* Heap profiles in the window. The peaks are those of the workloads' README. */
#include "gui/driver/driver.h"
#include "gui/driver/timeline.h"
#include "support/log.h"

#define FIRST_BAND_BLUE 0x306fc4

static void
open_panel (const char *name)
{
  ts_gui_open_corpus (name);
  ts_gui_click ("[page tab] Heap");
}

static void
find (const char *text)
{
  ts_gui_click ("Find bands");
  ts_gui_key ("ctrl+a");
  ts_gui_type (text);
}

static gboolean
has_legend (const char *pattern)
{
  g_autofree char *legend = ts_gui_description ("Heap graph");

  return g_pattern_match_simple (pattern, legend);
}

static double
blue_share (void)
{
  return ts_gui_share (ts_gui_extents ("Heap graph"), FIRST_BAND_BLUE);
}

static void
test_closure_types (void)
{
  open_panel ("ghc-9.0/heap-profile-type.eventlog");
  ts_gui_wait_for ("25 censuses by closure type (-hT)");
  ts_gui_wait_for ("Heap bands > 5.47 MB");
  ts_gui_wait_for ("Heap bands > 3.65 MB");
  ts_gui_wait_for_fill (ts_gui_track ("Heap profile", 0, 1), FIRST_BAND_BLUE, 0.05, 0.5);
  ts_gui_wait_until (blue_share () > 0.03);

  ts_gui_click ("Number of bands");
  ts_gui_key ("ctrl+a 2 Return");
  ts_gui_wait_until (has_legend ("other, *I#, *Bin"));

  /* A band from among the others gets a layer, and the rest fade. */
  find ("sample");
  ts_gui_wait_for ("1 band");
  ts_gui_click ("Heap bands > 1.76 MB");
  ts_gui_wait_for ("Cursor at 1.0*");
  ts_gui_wait_until (has_legend ("other, *Sample, *I#, *Bin"));
  ts_gui_wait_until (blue_share () < 0.001);
  ts_gui_key ("Escape");
  ts_gui_wait_until (blue_share () > 0.03);

  ts_gui_move_to (ts_gui_point (ts_gui_extents ("Heap graph"), 0.2, 0.8));
  ts_gui_wait_for ("*Bin · * MB, *% of * MB · Census at *");
  ts_gui_quit ();
}

static void
test_info_tables (void)
{
  open_panel ("ghc-9.6/heap-profile-info.eventlog");
  ts_gui_wait_for ("26 censuses by info table (-hi)");
  ts_gui_wait_for ("Heap bands > 5.37 MB");
  find ("hs:17:57-65");
  ts_gui_wait_for ("1 band");
  ts_gui_wait_for ("Heap bands > Sample in growSamples.go");
  ts_gui_click ("Heap bands > 1.82 MB");
  ts_gui_wait_for ("*heap-profile.hs*");
  ts_gui_quit ();
}

static void
choose (const char *box, const char *item)
{
  ts_gui_click (box);
  ts_gui_click (item);
}

static void
test_choices (void)
{
  open_panel ("ghc-9.0/heap-profile-type.eventlog");
  find ("sample|.bin");
  ts_gui_wait_for ("2 bands");
  ts_gui_click ("Graph the bands found");
  ts_gui_wait_until (has_legend ("main:Main.Sample, *Bin"));
  ts_gui_click ("Heap bands > 1.76 MB");
  ts_gui_key ("Delete");
  ts_gui_wait_until (has_legend ("containers*Bin"));
  ts_gui_click ("Unhide 1");
  ts_gui_wait_for ("2 bands");

  choose ("Group bands", "[menu item] Modules");
  ts_gui_wait_until (has_legend ("Main, Data.Map.Internal"));
  choose ("Bands to draw", "[menu item] Growing");
  ts_gui_wait_until (has_legend ("other"));
  choose ("Style of graph", "[menu item] Compare");
  ts_gui_wait_for ("Heap bands > Before");
  ts_gui_quit ();
}

static void
test_no_profile (void)
{
  open_panel ("ghc-9.0/blackhole.eventlog");
  ts_gui_wait_for ("The log has no heap profile");
  ts_gui_wait_for ("*+RTS -l -hT*");
  ts_gui_quit ();
}

static void
test_only_a_profile (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;

  for (guint64 i = 1; i <= 3; i++)
    {
      ts_test_log_event_as (log, TS_EVENT_CENSUS_BEGIN, i * TS_MS, "8", i);
      ts_test_log_event_as (log, TS_EVENT_CENSUS_LABEL, i * TS_MS, "v18s", 0, i * 1000, "<b>&leak");
      ts_test_log_event_as (log, TS_EVENT_CENSUS_END, i * TS_MS, "8", i);
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, "censuses.eventlog");
  ts_gui_open (path);
  ts_gui_wait_for ("3 censuses by *");
  ts_gui_wait_for ("Heap bands > <b>&leak");
  ts_gui_wait_for ("Heap bands > 2 kB");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/heap-panel/closure-types", test_closure_types);
  g_test_add_func ("/heap-panel/info-tables", test_info_tables);
  g_test_add_func ("/heap-panel/choices", test_choices);
  g_test_add_func ("/heap-panel/no-profile", test_no_profile);
  g_test_add_func ("/heap-panel/only-a-profile", test_only_a_profile);
  return ts_gui_run_tests ();
}
