/* The export command's figures, for other commands. */
#pragma once

#include "cli/command.h"

/* Writes a figure of the track @id alone, at the default size. */
gboolean ts_export_track (const TsScope *scope, const char *id, const char *heading, int format,
                          TsOutput *output, GError **error);
