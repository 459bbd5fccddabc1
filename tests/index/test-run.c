/* The run object, which builds each derived value once, and the replay's checkpoints. */
#include "index/replay.h"
#include "index/thread-counts.h"
#include "support/files.h"
#include "support/random.h"

#define N_ASKERS 8

static int n_made;

static gpointer
make_slowly (gconstpointer source, GCancellable *cancellable)
{
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  g_atomic_int_inc (&n_made);
  g_usleep (2000);
  return g_strdup (source);
}

static const TsDerived slow_kind = { make_slowly, g_free };

static gpointer
ask_for_slow (gpointer run)
{
  const char *early = ts_run_peek (run, &slow_kind);

  g_assert_true (early == NULL || g_str_equal (early, "value"));
  return (gpointer) ts_run_get (run, &slow_kind, "value", NULL);
}

/* All askers must be given the same answer. */
static gconstpointer
ask_at_once (GThreadFunc ask, gpointer data)
{
  GThread *askers[N_ASKERS];
  gconstpointer first;

  for (guint i = 0; i < N_ASKERS; i++)
    askers[i] = g_thread_new ("asker", ask, data);
  first = g_thread_join (askers[0]);
  for (guint i = 1; i < N_ASKERS; i++)
    g_assert_true (g_thread_join (askers[i]) == first);
  return first;
}

static void
test_built_once (void)
{
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  TsRun *run = ts_run_new (NULL);

  g_cancellable_cancel (cancelled);
  g_assert_null (ts_run_get (run, &slow_kind, "value", cancelled));
  g_assert_null (ts_run_peek (run, &slow_kind));
  g_assert_cmpstr (ask_at_once (ask_for_slow, run), ==, "value");
  g_assert_cmpint (n_made, ==, 1);
  ts_run_free (run);
}

typedef struct
{
  TsRange range;
  guint64 hash;
  guint64 count;
} Digest;

/* What the transitions within the range say. The first replay learns of a sleep only at its end, so
 * the state that a thread enters is left to the transition by which it leaves. */
static gboolean
digest (const TsTransitions *batch, gpointer data)
{
  Digest *self = data;

  for (guint i = 0; batch->type == TS_BATCH_EVENTS && i < batch->length; i++)
    {
      const TsTransition *each = &batch->transitions[i];
      guint64 facts[] = {
        batch->events[i].time, each->since, each->number, each->waker,    each->cap,
        each->next_cap,        each->from,  each->role,   each->cap_from, each->cap_to
      };

      if (!ts_range_contains (self->range, batch->events[i].time) || !each->is_change
          || !ts_thread_state_is_alive (each->from))
        continue;
      for (gsize k = 0; k < G_N_ELEMENTS (facts); k++)
        self->hash = self->hash * 1000003 + facts[k];
      self->count++;
    }
  return TRUE;
}

static gpointer
ask_for_threads (gpointer snapshot)
{
  static int turn;
  Digest ignored = { TS_RANGE_ALL };
  int way = g_atomic_int_add (&turn, 1) % 3;

  if (way == 0)
    g_assert_nonnull (ts_thread_counts_get (snapshot, NULL));
  else if (way == 1)
    g_assert_true (ts_replay (snapshot, TS_RANGE_ALL, &(TsConsumer){ digest, &ignored }, 1, NULL));
  return (gpointer) ts_threads_get (snapshot, NULL);
}

static void
test_shared_replay (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/gc-heavy.eventlog");

  g_assert_nonnull (ask_at_once (ask_for_threads, snapshot));
}

#define N_RANGES 6

static void
test_checkpoints (gconstpointer name)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load (name);
  Digest from_zero[N_RANGES] = { 0 };
  TsConsumer consumers[N_RANGES];

  for (guint i = 0; i < N_RANGES; i++)
    {
      TsTime start = (TsTime) ts_test_random_below (snapshot->span.end);

      from_zero[i].range = (TsRange){ start, start + snapshot->span.end / 4 };
      consumers[i] = (TsConsumer){ digest, &from_zero[i] };
    }
  g_assert_true (ts_replay (snapshot, TS_RANGE_ALL, consumers, N_RANGES, NULL));
  g_assert_cmpuint (ts_threads_peek (snapshot)->checkpoints.length, >, 1);
  for (guint i = 0; i < N_RANGES; i++)
    {
      Digest later = { from_zero[i].range };

      g_assert_true (ts_replay (snapshot, later.range, &(TsConsumer){ digest, &later }, 1, NULL));
      g_assert_cmpuint (later.count, ==, from_zero[i].count);
      g_assert_cmpuint (later.hash, ==, from_zero[i].hash);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/run/built-once", test_built_once);
  g_test_add_func ("/run/shared-replay", test_shared_replay);
  g_test_add_data_func ("/run/checkpoints/pool", "service/poolheavy.eventlog.xz", test_checkpoints);
  g_test_add_data_func ("/run/checkpoints/warm", "service/warm.eventlog.xz", test_checkpoints);
  return g_test_run ();
}
