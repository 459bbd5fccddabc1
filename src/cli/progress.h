/* Loading, with a percentage on standard error if that is a terminal and the wait is long. */
#pragma once

#include "api/open.h"

TsSnapshot *ts_load_showing_progress (const TsRunFiles *files, GError **error);
