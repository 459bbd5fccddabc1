/* Lets other commands draw a track as the export command does. */
#pragma once

#include "cli/command.h"

/* Writes an image of the track @id alone, at the default size. */
gboolean ts_export_track (const TsScope *scope, const char *id, const char *heading, int format,
                          TsOutput *output, GError **error);
