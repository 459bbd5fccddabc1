/* How the time of a diagnosis adds up, in words and as the table "losses". */
#pragma once

#include "findings/finding.h"

/* "Used 1.2 of 4 capabilities.", and a line for each part of the rest, for each process. It is
 * empty for a log that has no scheduler events. */
char *ts_findings_describe_losses (const TsFindings *findings);
