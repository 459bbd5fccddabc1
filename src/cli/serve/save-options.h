/* The options of "serve" that save the log when something is slow. */
#pragma once

#include "live/saver.h"

extern const GOptionEntry ts_save_entries[];

/* Checks them. The rules of @options stay NULL without --save-if; the caller frees them. */
gboolean ts_save_options_read (TsSaverOptions *options, gboolean is_live, GError **error);
