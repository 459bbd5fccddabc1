/* Numbers as text, for output of which printf would take most of the time. */
#pragma once

#include <glib.h>

#define TS_MOST_DIGITS 20

/* 1233 / 4096 is the logarithm of 2, so the number of bits leaves only two answers. */
static inline gsize
ts_count_digits (guint64 number)
{
  static const guint64 least[] = { 0,
                                   10U,
                                   100U,
                                   1000U,
                                   10000U,
                                   100000U,
                                   1000000U,
                                   10000000U,
                                   100000000U,
                                   1000000000U,
                                   10000000000U,
                                   100000000000U,
                                   1000000000000U,
                                   10000000000000U,
                                   100000000000000U,
                                   1000000000000000U,
                                   10000000000000000U,
                                   100000000000000000U,
                                   1000000000000000000U,
                                   10000000000000000000U };
  gsize guess = (gsize) (64 - __builtin_clzll (number | 1)) * 1233 / 4096;

  return guess + (number >= least[guess]);
}

/* Returns the end of the digits, which have no NUL after them. */
static inline char *
ts_put_decimal (char *out, guint64 number)
{
  static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                              "25262728293031323334353637383940414243444546474849"
                              "50515253545556575859606162636465666768697071727374"
                              "75767778798081828384858687888990919293949596979899";
  char *end = out + ts_count_digits (number);
  char *next = end;

  for (; number >= 10; number /= 100)
    {
      next -= 2;
      next[0] = pairs[number % 100 * 2];
      next[1] = pairs[number % 100 * 2 + 1];
    }
  if (next > out)
    *out = (char) ('0' + number);
  return end;
}

/* Where @size more bytes can be written. Say where they ended with ts_string_commit (). */
static inline char *
ts_string_reserve (GString *out, gsize size)
{
  gsize length = out->len;

  if (G_UNLIKELY (length + size >= out->allocated_len))
    g_string_truncate (g_string_set_size (out, length + size), length);
  return out->str + length;
}

static inline void
ts_string_commit (GString *out, char *end)
{
  *end = '\0';
  out->len = end - out->str;
}
