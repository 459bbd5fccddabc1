/* Hints for the loops that run for every event. */
#pragma once

/* Such a loop is compiled twice, and the processor picks at start-up: the newer instructions for
 * counting zeros and swapping bytes are several times faster. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TS_HOT __attribute__ ((flatten, target_clones ("arch=x86-64-v3", "default")))
#else
#define TS_HOT
#endif

/* Asks for memory that is needed soon. GCC takes a function that only prefetches for one that does
 * nothing, and drops its calls; the empty statement is an effect that it must keep. */
static inline void
ts_prefetch (const void *address)
{
  __builtin_prefetch (address);
  __asm__ volatile("");
}
