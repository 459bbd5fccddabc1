#include "render/timeline/label-background.h"

#define MARGIN 2
#define LEAST_WIDTH 60 /* for shortened text, whose background would hide the shape */

void
ts_label_on_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill, const char *text)
{
  double height = frame->line_height - 2;

  if (frame->view.theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    {
      double whole = ts_fonts_width (frame->view.fonts, text) + MARGIN;
      double width = MIN (whole, box.width - 2 * MARGIN);

      if (box.height < height || box.width < MIN (whole + 2 * MARGIN + 2, LEAST_WIDTH))
        return;
      fill = frame->colours[TS_COLOUR_BACKGROUND];
      ts_scene_fill (
          scene, (TsBox){ box.x + MARGIN, box.y + (box.height - height) / 2, width, height }, fill);
    }
  ts_frame_label (frame, scene, box, ts_colour_for_text_on (fill), text);
}
