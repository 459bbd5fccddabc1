/* The page's heap profile that zooms and hides bands. */
#pragma once

#include "report/section.h"

/* Appends as many censuses as fit what is left of the @section's budget. */
void ts_heap_chart_append (TsSection *section);
