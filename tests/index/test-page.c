/* A page gives back its events, and the vector code agrees with the plain code byte for byte. */
#include "index/page-numbers.h"
#include "support/files.h"
#include "support/random.h"

#define N_ROUNDS 400
#define CAP 3
#define ROOM (TS_PAGE_EVENTS * 32)

static guint32
random_bits (guint most)
{
  return (guint32) ts_test_random_below (1ULL << ts_test_random_below (most + 1));
}

static guint
make_events (TsEvent *events)
{
  guint n_events = g_test_rand_bit () ? TS_PAGE_EVENTS : 1 + random_bits (9);
  TsTime time = (TsTime) ts_test_random_below (TS_TIME_MAX / 2);

  for (guint i = 0; i < n_events; i++)
    {
      TsEvent *event = &events[i];

      time += random_bits (32);
      *event = (TsEvent){ time, NULL, random_bits (32), .cap = CAP, .kind = random_bits (8) };
      if (ts_kind_is_inline (event->kind))
        {
          event->status = random_bits (g_test_rand_bit () ? 6 : 16);
          event->info = ts_test_random_below (8) == 0 ? random_bits (32) : 0;
          continue;
        }
      event->kind = ts_test_random_below (8) == 0 ? TS_EVENT_UNKNOWN : event->kind;
      event->payload = (const guint8 *) "payload";
      event->size = random_bits (3);
      event->info = event->kind == TS_EVENT_UNKNOWN ? random_bits (16) : 0;
    }
  return n_events;
}

static TsKindSet
random_kinds (void)
{
  TsKindSet kinds = TS_ALL_KINDS;

  for (guint n = random_bits (9); n > 0; n--)
    {
      guint kind = random_bits (8);

      kinds.bits[kind / 64] &= ~(1ULL << kind % 64);
    }
  return kinds;
}

static void
assert_same_event (const TsEvent *actual, const TsEvent *expected)
{
  g_assert_cmpint (actual->time, ==, expected->time);
  g_assert_cmpuint (actual->kind, ==, expected->kind);
  g_assert_cmpuint (actual->cap, ==, expected->cap);
  g_assert_cmpuint (actual->thread, ==, expected->thread);
  g_assert_cmpuint (actual->status, ==, expected->status);
  g_assert_cmpuint (actual->info, ==, expected->info);
  g_assert_true (actual->payload == expected->payload);
}

static void
test_round_trip (void)
{
  for (int round = 0; round < N_ROUNDS; round++)
    {
      TsEvent events[TS_PAGE_EVENTS];
      guint n_events = make_events (events);
      g_autofree TsEvent *unpacked = g_new (TsEvent, n_events);
      g_autofree guint8 *bytes = g_malloc (ts_page_size_bound (n_events, 7 * (gsize) n_events));
      TsKindSet kinds = random_kinds ();
      TsKindSet present = { { 0 } };
      guint n_unpacked;
      guint n_kept = 0;
      TsPage page;

      ts_page_pack (&page, events, n_events, bytes);
      n_unpacked = ts_page_unpack_kinds (&page, &kinds, unpacked);
      for (guint i = 0; i < n_events; i++)
        {
          ts_kind_set_add (&present, events[i].kind);
          g_assert_true (events[i].payload == NULL
                         || memcmp (events[i].payload, "payload", events[i].size) == 0);
          if (ts_kind_set_has (&kinds, events[i].kind))
            assert_same_event (&unpacked[n_kept++], &events[i]);
        }
      g_assert_cmpuint (n_unpacked, ==, n_kept);
      g_assert_cmpmem (&page.kinds, sizeof page.kinds, &present, sizeof present);
    }
}

static void
assert_same_progress (const TsNumbers *a, const TsNumbers *b)
{
  g_assert_cmpmem (a->words, (a->number - a->words), b->words, (b->number - b->words));
  g_assert_cmpmem (&a->kinds, sizeof a->kinds, &b->kinds, sizeof b->kinds);
  g_assert_cmpmem (a->has_rest, sizeof a->has_rest, b->has_rest, sizeof b->has_rest);
  g_assert_cmpmem (a->is_kept, sizeof a->is_kept, b->is_kept, sizeof b->is_kept);
}

static void
test_vectors_equal_plain (void)
{
  static guint8 bytes[2][ROOM];
  static TsEvent unpacked[2][TS_PAGE_EVENTS];
  guint n_by_eights = 0;

  for (int round = 0; round < N_ROUNDS; round++)
    {
      TsEvent events[TS_PAGE_EVENTS];
      guint n = make_events (events);
      TsKindSet kinds = random_kinds ();
      TsNumbers packed[2];
      TsNumbers read[2];

      for (int way = 0; way < 2; way++)
        {
          packed[way] =
              (TsNumbers){ n, 0,      bytes[way], bytes[way] + 2 * (gsize) n, events[0].time,
                           0, events, CAP };
          read[way] = packed[way];
          read[way].event = unpacked[way];
          read[way].kinds = kinds;
          if (way == 1)
            ts_numbers_pack_by_eights (&packed[way]);
          ts_numbers_pack (&packed[way]);
          if (way == 1)
            ts_numbers_unpack_by_eights (&read[way]);
          ts_numbers_unpack (&read[way]);
        }
      n_by_eights += packed[1].n_done;
      assert_same_progress (&packed[0], &packed[1]);
      assert_same_progress (&read[0], &read[1]);
      g_assert_cmpint (read[0].event - unpacked[0], ==, read[1].event - unpacked[1]);
      for (gssize i = 0; i < read[0].event - unpacked[0]; i++)
        assert_same_event (&unpacked[1][i], &unpacked[0][i]);
    }
  if (n_by_eights == 0)
    g_test_skip ("This processor lacks the vector instructions");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/page/round-trip", test_round_trip);
  g_test_add_func ("/page/vectors-equal-plain", test_vectors_equal_plain);
  return g_test_run ();
}
