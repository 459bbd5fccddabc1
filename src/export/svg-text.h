/* Cairo would turn the text of an SVG into outlines, which cannot be searched, edited or read out.
 */
#pragma once

#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"

/* Adds the labels of @scene to the document that Cairo made of its shapes. */
void ts_svg_add_labels (GString *svg, const TsScene *scene, TsFonts *fonts);
