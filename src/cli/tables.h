/* The commands that are made from the list of tables, and so have no file of their own. */
#pragma once

#include "cli/command.h"

/* Whether @spec is what its command prints without any option. It then has that command's name. */
gboolean ts_table_heads_command (const TsTableSpec *spec);

/* Runs the command that @head heads. Each other table of that command is an option. */
int ts_table_command_main (const TsTableSpec *head, GStrv arguments);
