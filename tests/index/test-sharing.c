/* Jobs that share replays see what they would see alone, and in as few passes as can be. */
#include "index/sharing.h"
#include "support/files.h"

typedef struct
{
  const TsSnapshot *snapshot;
  TsRange range;
  GCancellable *cancellable;
  guint64 digest;
  int first_call; /* by the count of all calls */
  int last_call;
  gboolean is_done;
} Reader;

static int n_calls;

static gboolean
take (const TsTransitions *batch, gpointer data)
{
  Reader *self = data;

  self->last_call = g_atomic_int_add (&n_calls, 1) + 1;
  self->first_call = self->first_call > 0 ? self->first_call : self->last_call;
  for (guint i = 0; i < batch->length; i++)
    self->digest = (self->digest * 31 + batch->events[i].time) * 31 + batch->transitions[i].from;
  return TRUE;
}

static void
read_range (gpointer data)
{
  Reader *self = data;

  self->is_done =
      ts_replay (self->snapshot, self->range, &(TsConsumer){ take, self }, 1, self->cancellable);
}

static void
read_slowly (gpointer data)
{
  g_usleep (20000);
  read_range (data);
}

static void
read_within (gpointer data)
{
  ts_share_replays (&(TsSharedJob){ read_slowly, data }, 1);
}

static gpointer
make_value (gconstpointer reader, GCancellable *cancellable)
{
  read_range ((gpointer) reader);
  return (gpointer) reader;
}

static void
get_value (gpointer data)
{
  static const TsDerived kind = { make_value };

  g_assert_true (ts_run_get (((Reader *) data)->snapshot->run, &kind, data, NULL) == data);
}

static void
assert_as_alone (const Reader *shared)
{
  Reader alone = { shared->snapshot, shared->range };

  read_range (&alone);
  g_assert_true (shared->is_done);
  g_assert_cmpuint (shared->digest, ==, alone.digest);
}

/* One job is late, one is nested, two want one derived value, and one wants another range. */
static void
test_one_pass (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/mvar-contention.eventlog");
  Reader whole = { snapshot, TS_RANGE_ALL };
  Reader readers[] = { whole, whole, whole, whole };
  Reader part = { snapshot, { 300 * TS_MS, 400 * TS_MS } };
  TsSharedJob jobs[] = { { read_range, &part },        { read_range, &readers[0] },
                         { read_slowly, &readers[1] }, { read_within, &readers[2] },
                         { get_value, &readers[3] },   { get_value, &readers[3] } };

  ts_share_replays (jobs, G_N_ELEMENTS (jobs));
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    {
      g_assert_cmpint (readers[i].first_call, <, readers[0].last_call);
      g_assert_cmpint (readers[0].first_call, <, readers[i].last_call);
      assert_as_alone (&readers[i]);
    }
  assert_as_alone (&part);
}

static void
test_cancelled (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/mvar-contention.eventlog");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Reader stopped = { snapshot, TS_RANGE_ALL, cancellable };
  Reader other = { snapshot, TS_RANGE_ALL };

  g_cancellable_cancel (cancellable);
  ts_share_replays ((TsSharedJob[]){ { read_range, &stopped }, { read_range, &other } }, 2);
  g_assert_false (stopped.is_done);
  assert_as_alone (&other);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/sharing/one-pass", test_one_pass);
  g_test_add_func ("/sharing/cancelled", test_cancelled);
  return g_test_run ();
}
