/* Commands that run a program through its build tool, which would itself be what is recorded. */
#pragma once

#include <gio/gio.h>

/* For "cabal run NAME -- ARGS" and "stack run [NAME] -- ARGS", has the tool build the executable
 * and returns its path with ARGS. Any other command is returned as it is. The tool's messages go to
 * standard error. */
GStrv ts_project_resolve_command (const char *const *command, GError **error);
