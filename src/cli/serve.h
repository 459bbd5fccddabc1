/* The command "serve", whose options and work are in a program of its own: see serve/main.c. */
#pragma once

#include "cli/command.h"

extern const TsCommand ts_serve_command;
