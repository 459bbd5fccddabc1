#include <X11/Xutil.h>
#include <cairo-xlib.h>

#include "gui/driver/desktop.h"

/* In each of red, green and blue. */
#define TOLERANCE 6

TsGuiPoint
ts_gui_point (TsGuiRect rect, double x, double y)
{
  return (TsGuiPoint){ rect.x + (int) (rect.width * x), rect.y + (int) (rect.height * y) };
}

TsGuiRect
ts_gui_part (TsGuiRect rect, double left, double right, double top, double bottom)
{
  TsGuiPoint from = ts_gui_point (rect, left, top);
  TsGuiPoint to = ts_gui_point (rect, right, bottom);

  return (TsGuiRect){ from.x, from.y, MAX (to.x - from.x, 1), MAX (to.y - from.y, 1) };
}

static gboolean
is_near (guint32 a, guint32 b)
{
  for (int shift = 0; shift < 24; shift += 8)
    if (ABS ((int) (a >> shift & 0xff) - (int) (b >> shift & 0xff)) > TOLERANCE)
      return FALSE;
  return TRUE;
}

/* Counts at most @column_limit pixels in each column. */
static int
count_pixels (TsGuiRect rect, guint32 colour, int column_limit)
{
  Display *display = ts_desktop_display ();
  XImage *image = XGetImage (display, DefaultRootWindow (display), rect.x, rect.y, rect.width,
                             rect.height, AllPlanes, ZPixmap);
  int total = 0;

  for (int x = 0; x < rect.width; x++)
    {
      int count = 0;

      for (int y = 0; y < rect.height; y++)
        count += is_near (XGetPixel (image, x, y), colour);
      total += MIN (count, column_limit);
    }
  XDestroyImage (image);
  return total;
}

double
ts_gui_share (TsGuiRect rect, guint32 colour)
{
  return (double) count_pixels (rect, colour, rect.height) / rect.width / rect.height;
}

double
ts_gui_column_share (TsGuiRect rect, guint32 colour)
{
  return (double) count_pixels (rect, colour, 1) / rect.width;
}

double
ts_gui_mean_height (TsGuiRect rect, guint32 colour)
{
  double sum = 0;
  int total = 0;

  for (int y = 0; y < rect.height; y++)
    {
      int count = count_pixels ((TsGuiRect){ rect.x, rect.y + y, rect.width, 1 }, colour, 1);

      sum += count * (1 - (y + 0.5) / rect.height);
      total += count;
    }
  return total > 0 ? sum / total : -1;
}

void
ts_desktop_save_screenshot (const char *path)
{
  Display *display = ts_desktop_display ();
  Screen *screen = DefaultScreenOfDisplay (display);
  cairo_surface_t *surface = cairo_xlib_surface_create (
      display, RootWindowOfScreen (screen), DefaultVisualOfScreen (screen), WidthOfScreen (screen),
      HeightOfScreen (screen));

  cairo_surface_write_to_png (surface, path);
  cairo_surface_destroy (surface);
}
