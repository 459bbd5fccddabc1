#include "support/footprint.h"

#include <malloc.h>

#include "support/files.h"

/* GLib's pools keep up to ten workers, and two that are idle. */
#define POOLED_THREADS 12

gsize sanitizer_bytes (void) __asm__("__sanitizer_get_current_allocated_bytes")
    __attribute__ ((weak));

typedef struct
{
  gint64 heap;
  gint64 resident;
  gint64 n_threads;
  gint64 n_descriptors;
} Footprint;

static gint64
count_entries (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  gint64 count = 0;

  while (g_dir_read_name (folder) != NULL)
    count++;
  return count;
}

static Footprint
measure (void)
{
  g_autofree char *status = ts_test_read_text ("/proc/self/status");
  struct mallinfo2 heap = mallinfo2 ();

  return (Footprint){
    (gint64) (sanitizer_bytes != NULL ? sanitizer_bytes () : heap.uordblks + heap.hblkhd),
    g_ascii_strtoll (strstr (status, "RssAnon:") + strlen ("RssAnon:"), NULL, 10) * 1024,
    count_entries ("/proc/self/task"),
    count_entries ("/proc/self/fd"),
  };
}

/* The least after any round, since some of what a round held is let go of in the background. */
static Footprint
play (void (*round) (void), guint n_rounds)
{
  Footprint least = { G_MAXINT64, G_MAXINT64, G_MAXINT64, G_MAXINT64 };

  for (guint i = 0; i < n_rounds; i++)
    {
      Footprint now;

      round ();
      now = measure ();
      least = (Footprint){ MIN (least.heap, now.heap), MIN (least.resident, now.resident),
                           MIN (least.n_threads, now.n_threads),
                           MIN (least.n_descriptors, now.n_descriptors) };
    }
  g_print ("# %" G_GINT64_FORMAT " kB of heap, %" G_GINT64_FORMAT " kB resident, %" G_GINT64_FORMAT
           " threads, %" G_GINT64_FORMAT " descriptors\n",
           least.heap >> 10, least.resident >> 10, least.n_threads, least.n_descriptors);
  return least;
}

void
ts_test_assert_levels_off (void (*round) (void), guint n_rounds, gsize allowance)
{
  guint quarter = n_rounds / 4;
  gint64 growth = (gint64) (allowance * quarter);
  Footprint before;
  Footprint after;

  play (round, n_rounds - 2 * quarter);
  before = play (round, quarter);
  after = play (round, quarter);
  g_assert_cmpint (after.heap - before.heap, <=, growth);
  g_assert_cmpint (after.n_threads, <=, before.n_threads + POOLED_THREADS);
  g_assert_cmpint (after.n_descriptors, <=, before.n_descriptors);

  /* A sanitizer keeps what has been freed, and malloc () some of it. */
  if (sanitizer_bytes == NULL)
    g_assert_cmpint (after.resident - before.resident, <=, growth + (16 << 20));
}
