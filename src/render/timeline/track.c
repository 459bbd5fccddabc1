#include "render/timeline/track.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "render/canvas/time-axis.h"

void
ts_track_label_axis (const TsFrame *frame, TsBox box, const char *value, TsScene *scene)
{
  double width = ts_fonts_width (frame->view.fonts, value);
  TsBox background = { box.x, box.y, width + 6, frame->line_height };

  if (box.x > width + 6)
    {
      ts_frame_label_gutter_end (frame, scene, background, value);
      return;
    }
  ts_scene_fill (
      scene, background,
      ts_colour_with_alpha (frame->colours[TS_COLOUR_BACKGROUND],
                            frame->view.theme->palette == TS_PALETTE_BLACK_AND_WHITE ? 1 : 0.8));
  ts_frame_label (frame, scene, background, frame->colours[TS_COLOUR_FAINT_TEXT], value);
}

void
ts_track_build_axis (const TsFrame *frame, TsBox box, const char *top, TsScene *scene)
{
  double line = frame->line_height;

  if (box.height < line - 2)
    return;
  ts_frame_label_gutter_end (frame, scene, (TsBox){ box.x, box.y, box.width, line }, top);
  if (box.height >= 2 * line - 4)
    ts_frame_label_gutter_end (frame, scene,
                               (TsBox){ box.x, box.y + box.height - line, box.width, line }, "0");
  ts_scene_fill (scene, (TsBox){ box.x - 1, box.y, 1, box.height }, frame->colours[TS_COLOUR_RULE]);
}

double
ts_axis_round_up (double value)
{
  static const double steps[] = { 1, 1.5, 2, 3, 4, 5, 6, 8 };
  double decade = pow (10, floor (log10 (MAX (value, 1))));

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (value <= steps[i] * decade * (1 + 1e-9) && (steps[i] != 1.5 || decade > 1))
      return steps[i] * decade;
  return 10 * decade;
}

TsHit
ts_hit_empty (void)
{
  return (TsHit){ .range = { TS_TIME_NONE, TS_TIME_NONE },
                  .text = g_string_new (NULL),
                  .cap = TS_NO_CAP };
}

void
ts_hit_clear (TsHit *hit)
{
  g_string_free (hit->text, TRUE);
}

void
ts_hit_say (TsHit *hit, const char *format, ...)
{
  va_list arguments;

  if (hit->text->len > 0)
    g_string_append_c (hit->text, '\n');
  va_start (arguments, format);
  g_string_append_vprintf (hit->text, format, arguments);
  va_end (arguments);
}

void
ts_hit_set_range (TsHit *hit, TsRange range)
{
  hit->range = range;
  if (ts_range_length (range) == 0)
    ts_hit_say (hit, _ ("At %s"), ts_format_instant (range.start).text);
  else
    ts_hit_say (hit, _ ("For %s, from %s"), ts_format_duration (ts_range_length (range)).text,
                ts_format_instant (range.start).text);
}

void
ts_legend_add (GArray *legend, const char *title, TsColour colour, TsSwatch swatch)
{
  ts_legend_add_entry (legend, (TsLegendEntry){ _ (title), colour, swatch });
}

void
ts_legend_add_entry (GArray *legend, TsLegendEntry entry)
{
  for (guint i = 0; i < legend->len; i++)
    {
      TsLegendEntry *other = &g_array_index (legend, TsLegendEntry, i);

      if (other->colour == entry.colour && other->swatch == entry.swatch
          && other->style == entry.style && g_str_equal (other->title, entry.title))
        {
          other->is_in_header |= entry.is_in_header;
          return;
        }
    }
  g_array_append_val (legend, entry);
}
