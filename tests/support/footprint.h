/* What this process holds. It finds the leaks that LeakSanitizer cannot: memory that is still
 * within reach, mappings, threads and descriptors. */
#pragma once

#include <glib.h>

/* Calls @round so many times. The later half may keep no thread or descriptor, and at most
 * @allowance bytes a round. */
void ts_test_assert_levels_off (void (*round) (void), guint n_rounds, gsize allowance);
