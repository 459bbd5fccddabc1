/* Commands that run a program through its build tool, which would itself be what is recorded. */
#pragma once

#include <gio/gio.h>

/* All zero is the current folder, with the tool's messages on standard error. */
typedef struct
{
  const char *folder;
  int console; /* if above 0: for its messages */
  GCancellable *cancellable;
} TsProject;

/* Whether @command begins with "cabal run" or "stack run". */
gboolean ts_project_is_command (const char *const *command);

/* For "cabal run NAME -- ARGS" and "stack run [NAME] -- ARGS", has the tool build the executable
 * and returns its path with ARGS. Any other command is returned as it is. */
GStrv ts_project_resolve_command (const TsProject *project, const char *const *command,
                                  GError **error);

/* "cabal run NAME", or "stack run NAME" beside a stack.yaml, for each executable of the packages in
 * @folder and just below it. It reads their .cabal files, and runs nothing. */
GStrv ts_project_list_commands (const char *folder);
