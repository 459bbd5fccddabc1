/* The command palette: any command, by a few letters of its name. */
#pragma once

#include "gui/window/commands.h"

/* Adds the action palette. Nothing is built until it is used. */
void ts_palette_attach (TsCommandSources sources);
