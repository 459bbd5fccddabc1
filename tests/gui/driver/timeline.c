#include "gui/driver/timeline.h"

TsGuiRect
ts_gui_track (const char *name, double left, double right)
{
  g_autofree char *selector = g_strconcat ("Timeline > ", name, NULL);

  return ts_gui_part (ts_gui_extents (selector), left, right, 0, 1);
}

TsGuiRect
ts_gui_run_bar (const char *name, double left, double right)
{
  return ts_gui_part (ts_gui_track (name, left, right), 0, 1, 0.35, 0.8);
}

TsGuiRect
ts_gui_gc_strip (const char *name, double left, double right)
{
  return ts_gui_part (ts_gui_track (name, left, right), 0, 1, 0.82, 1);
}

gboolean
ts_gui_is_between (double value, double least, double most)
{
  if (value >= least && value <= most)
    return TRUE;
  g_test_message ("%g is not yet from %g to %g", value, least, most);
  return FALSE;
}
