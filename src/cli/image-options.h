/* The options of the commands that draw a timeline. */
#pragma once

#include "api/draw.h"

extern const GOptionEntry ts_image_options[];

/* Whether any of them was given. */
gboolean ts_image_options_are_given (void);

/* Checks them, for an output at @path or with NULL standard output. An error is wrong usage. */
gboolean ts_image_options_read (const char *path, TsDrawOptions *options, GError **error);
