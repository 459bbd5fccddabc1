/* Names for formats that know a frame by its name alone, and would merge two called "go". */
#pragma once

#include "profile/stacks.h"

/* By site. A name that several have gets the module, or if need be the location: "go [Main]". */
GStrv ts_distinct_site_names (const TsStacks *stacks);
