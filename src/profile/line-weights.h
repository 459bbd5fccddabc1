/* A profile by the lines of one source file. A site counts on the line where it begins. */
#pragma once

#include "profile/flat.h"

/* TsWeights for each line up to @n_lines, by its number. @file is spelled as in the locations. */
GArray *ts_line_weights (const TsProfile *profile, TsText file, guint n_lines);
