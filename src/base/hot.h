/* Marks a loop that runs for every event. It is compiled twice, and the processor picks at
 * start-up: the newer instructions for counting zeros and swapping bytes are several times faster.
 */
#pragma once

#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TS_HOT __attribute__ ((flatten, target_clones ("arch=x86-64-v3", "default")))
#else
#define TS_HOT
#endif
