/* A heap profile in the text format that the runtime writes and hp2ps reads. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/output.h"

/* The censuses in the scope's range, at the log's times. Closing @output reports any failure. */
void ts_write_hp (const TsScope *scope, TsOutput *output);
