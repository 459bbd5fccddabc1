/* Sound logs with numbers near the ends of their ranges, which random bytes seldom reach. */
#pragma once

#include "index/snapshot.h"

/* The largest power of two by which the times of @log can be multiplied. */
guint ts_longest_stretch (const TsSnapshot *log);

/* @log with its times shifted left by @stretch bits. With @dice, some of its 32 and 64-bit fields
 * are huge too. */
GBytes *ts_exaggerate (const TsSnapshot *log, guint stretch, GRand *dice);
