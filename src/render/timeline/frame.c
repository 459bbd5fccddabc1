#include "render/timeline/frame.h"

#define LABEL_PADDING 3
#define BACKGROUND_MARGIN 2
#define LEAST_BACKED_WIDTH 60 /* for shortened text, whose background would hide the shape */

TsFrame *
ts_frame_new (const TsView *view)
{
  TsFrame *frame = g_new (TsFrame, 1);
  guint n_columns = ts_viewport_n_columns (&view->viewport);

  *frame = (TsFrame){
    .view = *view,
    .snapshot = view->scope.snapshot,
    .viewport = &frame->view.viewport,
    .colours = view->theme->of,
    .line_height = ts_fonts_height (view->fonts),
    .n_columns = n_columns,
    .edges = ts_viewport_edges (&view->viewport),
    .samples = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
  return frame;
}

TsFrame *
ts_frame_new_for_range (const TsView *view, TsRange range)
{
  TsView narrow = *view;

  narrow.viewport = (TsViewport){ range, 0, 1, 1 };
  return ts_frame_new (&narrow);
}

void
ts_frame_free (TsFrame *frame)
{
  g_free (frame->edges);
  g_clear_pointer (&frame->bins, ts_bins_free);
  g_hash_table_unref (frame->samples);
  g_free (frame);
}

void
ts_frame_label (const TsFrame *frame, TsScene *scene, TsBox box, TsColour colour, const char *text)
{
  /* A line's height includes its leading, which may overhang. */
  if (box.height >= frame->line_height - 2 && box.width > 3 * LABEL_PADDING)
    ts_scene_label (scene, box.x + LABEL_PADDING, box.y + (box.height - frame->line_height) / 2,
                    box.width - 2 * LABEL_PADDING, colour, text);
}

gboolean
ts_frame_label_fits (const TsFrame *frame, TsBox box, const char *text)
{
  return ts_fonts_width (frame->view.fonts, text) + 2 * LABEL_PADDING <= box.width;
}

void
ts_frame_label_gutter (const TsFrame *frame, TsScene *scene, TsBox plot, TsColourId colour_id,
                       const char *text)
{
  ts_frame_label (frame, scene,
                  (TsBox){ LABEL_PADDING, plot.y, plot.x - LABEL_PADDING, plot.height },
                  frame->colours[colour_id], text);
}

void
ts_frame_label_gutter_end (const TsFrame *frame, TsScene *scene, TsBox plot, const char *text)
{
  double width = ts_fonts_width (frame->view.fonts, text) + 2 * LABEL_PADDING;

  ts_frame_label (frame, scene, (TsBox){ plot.x - width - 2, plot.y, width + 2, plot.height },
                  frame->colours[TS_COLOUR_FAINT_TEXT], text);
}

void
ts_frame_label_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill,
                     const char *text)
{
  double height = frame->line_height - 2;

  if (frame->view.theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    {
      double whole = ts_fonts_width (frame->view.fonts, text) + BACKGROUND_MARGIN;
      double width = MIN (whole, box.width - 2 * BACKGROUND_MARGIN);

      if (box.height < height
          || box.width < MIN (whole + 2 * BACKGROUND_MARGIN + 2, LEAST_BACKED_WIDTH))
        return;
      fill = frame->colours[TS_COLOUR_BACKGROUND];
      ts_scene_fill (
          scene,
          (TsBox){ box.x + BACKGROUND_MARGIN, box.y + (box.height - height) / 2, width, height },
          fill);
    }
  ts_frame_label (frame, scene, box, ts_colour_for_text_on (fill), text);
}
