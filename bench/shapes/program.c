/* Logs of a simulated program. Its threads run, block, wake one another and migrate, and between
 * rounds of that all capabilities collect garbage together. */
#include "shapes.h"

#define NURSERY ((guint64) 4 << 20)
#define MEGABLOCK ((guint64) 1 << 20)
#define MINORS_PER_MAJOR 50
#define LABELLED_ONE_IN 8
#define WEEK ((TsTime) 7 * 24 * 3600 * 1000 * TS_MS)

typedef struct
{
  guint n_caps;
  guint threads_per_cap; /* at least 2 */
  guint64 n_slices;
  guint slices_per_round; /* on each capability */
  guint messages_per_slice;
  TsTime slice; /* means, as is the next */
  TsTime gap;
} Plan;

typedef struct
{
  guint32 id;
  gboolean is_blocked;
  TsTime stopped;
} Thread;

typedef struct
{
  guint16 number;
  TsTime now;
  Thread *threads;
  Thread *next; /* to run */
  guint64 allocated;
} Cap;

typedef struct
{
  Plan plan;
  TsWriter *writer;
  GRand *random;
  Cap *caps;
  guint64 n_requests;
} Program;

/* An event of @cap, a moment after its last. */
#define LOG(program, cap, kind, ...)                                                               \
  ADD ((program)->writer, kind, (cap)->now += 50, (cap)->number, __VA_ARGS__)

static void
log_bare (Program *program, Cap *cap, TsKind kind)
{
  ts_writer_add_fields (program->writer, kind, cap->now += 50, cap->number, NULL, 0);
}

static guint
below (Program *program, guint limit)
{
  return (guint) g_rand_int_range (program->random, 0, (gint32) limit);
}

/* Mostly short, and now and then four times the mean. */
static TsTime
about (Program *program, TsTime mean)
{
  double chance = g_rand_double (program->random);

  return (TsTime) (4 * chance * chance * chance * (double) mean);
}

/* Moves every capability's clock on to the latest. */
static void
meet (Program *program)
{
  TsTime latest = 0;

  for (guint i = 0; i < program->plan.n_caps; i++)
    latest = MAX (latest, program->caps[i].now);
  for (guint i = 0; i < program->plan.n_caps; i++)
    program->caps[i].now = latest;
}

static Cap *
neighbour_of (Program *program, const Cap *cap)
{
  return &program->caps[(cap->number + 1) % program->plan.n_caps];
}

static void
start_cap (Program *program, Cap *cap)
{
  ADD (program->writer, TS_EVENT_CAP_CREATE, 0, TS_NO_CAP, NUMBER (cap->number));
  cap->next = cap->threads = g_new0 (Thread, program->plan.threads_per_cap);
  for (guint i = 0; i < program->plan.threads_per_cap; i++)
    {
      guint32 id = cap->threads[i].id = 1 + i * program->plan.n_caps + cap->number;
      char label[32];

      LOG (program, cap, TS_EVENT_CREATE_THREAD, NUMBER (id));
      if (i % LABELLED_ONE_IN != 0)
        continue;
      g_snprintf (label, sizeof label, "worker %u", id);
      LOG (program, cap, TS_EVENT_THREAD_LABEL, NUMBER (id), TEXT (label));
    }
}

static void
wake (Program *program, Cap *waker, const Cap *home, Thread *thread)
{
  if (thread->is_blocked)
    LOG (program, waker, TS_EVENT_WAKE_THREAD, NUMBER (thread->id), NUMBER (home->number));
  thread->is_blocked = FALSE;
}

/* Lines that all differ, inside a span for the route and one for any request. */
static void
log_request (Program *program, Cap *cap)
{
  static const char *const routes[] = { "users", "orders", "search", "health" };
  const char *route = routes[below (program, G_N_ELEMENTS (routes))];
  guint n_messages = program->plan.messages_per_slice;
  char text[96];

  program->n_requests++;
  for (guint i = 0; i < n_messages; i++)
    {
      if (i < 2 || i >= n_messages - 2)
        g_snprintf (text, sizeof text, "%s %s", i < 2 ? "START" : "STOP",
                    i == 0 || i == n_messages - 1 ? "request" : route);
      else
        g_snprintf (text, sizeof text,
                    "request %" G_GUINT64_FORMAT " for /%s: step %u gave %u rows",
                    program->n_requests, route, i, below (program, 1000));
      cap->now += about (program, program->plan.slice / n_messages);
      LOG (program, cap, TS_EVENT_USER_MESSAGE, TEXT (text));
    }
}

static void
run_slice (Program *program, Cap *cap)
{
  static const guint16 statuses[] = { TS_STOP_YIELD, TS_STOP_YIELD, TS_STOP_HEAP_OVERFLOW,
                                      TS_STOP_MVAR,  TS_STOP_MVAR,  TS_STOP_STM };
  guint16 status = statuses[below (program, G_N_ELEMENTS (statuses))];
  Cap *neighbour = neighbour_of (program, cap);
  Thread *thread = cap->next;

  wake (program, cap, cap, thread);
  LOG (program, cap, TS_EVENT_RUN_THREAD, NUMBER (thread->id));
  log_request (program, cap);
  cap->now += about (program, program->plan.slice);
  cap->next = &cap->threads[below (program, program->plan.threads_per_cap)];
  if (neighbour->next->stopped < cap->now && cap->now + 50 < neighbour->now)
    wake (program, cap, neighbour, neighbour->next);
  else if (below (program, 2) == 0)
    wake (program, cap, cap, cap->next);
  LOG (program, cap, TS_EVENT_STOP_THREAD, NUMBER (thread->id), NUMBER (status));
  thread->is_blocked = status >= TS_STOP_MVAR;
  thread->stopped = cap->now;
  cap->now += about (program, program->plan.gap);
}

/* Trades a runnable thread with the neighbour. */
static void
migrate (Program *program, Cap *cap)
{
  Cap *neighbour = neighbour_of (program, cap);
  guint place = below (program, program->plan.threads_per_cap);
  Thread ours = cap->threads[place];
  Thread theirs = neighbour->threads[place];

  if (ours.is_blocked || theirs.is_blocked)
    return;
  cap->now = neighbour->now = MAX (cap->now, neighbour->now);
  LOG (program, cap, TS_EVENT_MIGRATE_THREAD, NUMBER (ours.id), NUMBER (neighbour->number));
  LOG (program, neighbour, TS_EVENT_MIGRATE_THREAD, NUMBER (theirs.id), NUMBER (cap->number));
  cap->threads[place] = theirs;
  neighbour->threads[place] = ours;
}

static void
log_heap (Program *program, Cap *leader, gboolean is_major)
{
  guint n_caps = program->plan.n_caps;
  guint64 live = (64 + below (program, 16)) * MEGABLOCK;
  guint64 copied = is_major ? live : (guint64) n_caps * 8 * (2000 + below (program, 8000));

  LOG (program, leader, TS_EVENT_GC_STATS, NUMBER (0), NUMBER (is_major), NUMBER (copied),
       NUMBER (MEGABLOCK / 4), NUMBER (MEGABLOCK), NUMBER (n_caps),
       NUMBER (copied * 3 / 2 / n_caps), NUMBER (copied), NUMBER (copied * 2 / 3));
  if (is_major)
    LOG (program, leader, TS_EVENT_HEAP_LIVE, NUMBER (0), NUMBER (live));
  LOG (program, leader, TS_EVENT_HEAP_SIZE, NUMBER (0), NUMBER (n_caps * NURSERY + 2 * live));
}

static void
collect (Program *program, gboolean is_major)
{
  Cap *end = program->caps + program->plan.n_caps;
  Cap *leader = &program->caps[below (program, program->plan.n_caps)];
  TsTime work = is_major ? 2 * TS_MS : TS_MS / 20;

  meet (program);
  log_bare (program, leader, TS_EVENT_REQUEST_PAR_GC);
  for (Cap *cap = program->caps; cap < end; cap++)
    if (cap != leader)
      {
        cap->now += 200 + about (program, TS_MS / 200);
        log_bare (program, cap, TS_EVENT_GC_START);
      }
  meet (program);
  log_bare (program, leader, TS_EVENT_GC_START);
  for (Cap *cap = program->caps; cap < end; cap++)
    {
      log_bare (program, cap, TS_EVENT_GC_WORK);
      cap->now += work + about (program, work / 2);
      log_bare (program, cap, TS_EVENT_GC_IDLE);
    }
  meet (program);
  for (Cap *cap = program->caps; cap < end; cap++)
    {
      log_bare (program, cap, TS_EVENT_GC_DONE);
      cap->allocated += NURSERY - below (program, NURSERY / 2);
      LOG (program, cap, TS_EVENT_HEAP_ALLOCATED, NUMBER (0), NUMBER (cap->allocated));
    }
  log_bare (program, leader, TS_EVENT_GC_END);
  log_bare (program, leader, TS_EVENT_GC_SYNCED);
  log_heap (program, leader, is_major);
  meet (program);
  for (Cap *cap = program->caps; cap < end; cap++)
    if (cap != leader)
      log_bare (program, cap, TS_EVENT_GC_END);
}

static void
finish_cap (Program *program, Cap *cap)
{
  for (Thread *thread = cap->threads; thread < cap->threads + program->plan.threads_per_cap;
       thread++)
    {
      wake (program, cap, cap, thread);
      LOG (program, cap, TS_EVENT_RUN_THREAD, NUMBER (thread->id));
      LOG (program, cap, TS_EVENT_STOP_THREAD, NUMBER (thread->id), NUMBER (TS_STOP_FINISHED));
    }
  g_free (cap->threads);
}

static void
simulate (TsWriter *writer, GRand *random, Plan plan)
{
  g_autofree Cap *caps = g_new0 (Cap, plan.n_caps);
  Program program = { plan, writer, random, caps, 0 };
  guint round_size = plan.n_caps * plan.slices_per_round;

  ADD (writer, TS_EVENT_HEAP_SETTINGS, 0, TS_NO_CAP, NUMBER (0), NUMBER (2), NUMBER (0),
       NUMBER (NURSERY), NUMBER (MEGABLOCK), NUMBER (4096));
  for (guint i = 0; i < plan.n_caps; i++)
    {
      caps[i].number = i;
      start_cap (&program, &caps[i]);
    }
  for (guint64 round = 1; (round - 1) * round_size < plan.n_slices; round++)
    {
      for (guint i = 0; i < plan.n_caps; i++)
        migrate (&program, &caps[i]);
      meet (&program);
      for (guint i = 0; i < round_size; i++)
        run_slice (&program, &caps[i % plan.n_caps]);
      collect (&program, round % MINORS_PER_MAJOR == 0);
    }
  for (guint i = 0; i < plan.n_caps; i++)
    finish_cap (&program, &caps[i]);
}

static Plan
server (guint n_caps, guint64 n_slices)
{
  return (Plan){ .n_caps = n_caps,
                 .threads_per_cap = 16,
                 .n_slices = n_slices,
                 .slices_per_round = 100,
                 .slice = TS_MS / 50,
                 .gap = TS_MS / 500 };
}

void
write_threads (TsWriter *writer, GRand *random, guint64 size)
{
  Plan plan = server (4, 3 * size);

  plan.threads_per_cap = MAX (size / plan.n_caps, 2);
  simulate (writer, random, plan);
}

void
write_64_caps (TsWriter *writer, GRand *random, guint64 size)
{
  simulate (writer, random, server (64, size));
}

void
write_256_caps (TsWriter *writer, GRand *random, guint64 size)
{
  simulate (writer, random, server (256, size));
}

void
write_messages (TsWriter *writer, GRand *random, guint64 size)
{
  Plan plan = server (4, size / 10);

  plan.messages_per_slice = 10;
  simulate (writer, random, plan);
}

void
write_collections (TsWriter *writer, GRand *random, guint64 size)
{
  Plan plan = server (4, 4 * size);

  plan.slices_per_round = 1;
  simulate (writer, random, plan);
}

void
write_week (TsWriter *writer, GRand *random, guint64 size)
{
  Plan plan = server (4, size);

  plan.gap = WEEK / (TsTime) size * plan.n_caps;
  simulate (writer, random, plan);
}
