/* Logs that hold nothing but a profile. */
#include "shapes.h"

#define N_CENTRES 2000
#define N_STACKS 20000
#define MAX_DEPTH 24
#define N_SAMPLED_CAPS 4
#define BANDS_PER_CENSUS 4 /* in all, for each census of the log */
#define BAND_LIFETIME 250  /* in censuses */
#define N_LASTING_BANDS 20

typedef struct
{
  guint depth;
  guint32 ids[MAX_DEPTH]; /* as an event has them */
} Stack;

/* Each stack is an earlier one and a call, so they form a tree. */
static Stack *
grow_stacks (GRand *random)
{
  Stack *stacks = g_new0 (Stack, N_STACKS);

  for (int i = 1; i < N_STACKS; i++)
    {
      const Stack *caller = &stacks[g_rand_int_range (random, i / 3, i)];
      guint kept = MIN (caller->depth, MAX_DEPTH - 1);

      stacks[i].depth = kept + 1;
      stacks[i].ids[0] = GUINT32_TO_BE (g_rand_int_range (random, 1, N_CENTRES + 1));
      memcpy (stacks[i].ids + 1, caller->ids + caller->depth - kept, kept * sizeof (guint32));
    }
  return stacks;
}

void
write_samples (TsWriter *writer, GRand *random, guint64 size)
{
  g_autofree Stack *stacks = grow_stacks (random);
  const Stack *current[N_SAMPLED_CAPS] = { NULL };

  for (guint id = 1; id <= N_CENTRES; id++)
    {
      g_autofree char *name = g_strdup_printf ("function%u", id);
      g_autofree char *location = g_strdup_printf ("Main.hs:%u:1-20", id);

      ADD (writer, TS_EVENT_COST_CENTRE, 0, TS_NO_CAP, NUMBER (id), TEXT (name), TEXT ("Main"),
           TEXT (location), NUMBER (0));
    }
  ADD (writer, TS_EVENT_TIME_PROFILE_BEGIN, 0, TS_NO_CAP, NUMBER (TS_MS));
  for (guint64 i = 0; i < size; i++)
    {
      guint cap = i % N_SAMPLED_CAPS;
      TsTime tick = (TsTime) (i / N_SAMPLED_CAPS) + 1;
      double chance = g_rand_double (random);

      /* A few stacks are hot, and a capability often stays where it was. */
      if (current[cap] == NULL || g_rand_boolean (random))
        current[cap] = &stacks[(int) (chance * chance * chance * N_STACKS)];
      ADD (writer, TS_EVENT_TIME_SAMPLE, tick * TS_MS, TS_NO_CAP, NUMBER (cap), NUMBER (tick),
           { current[cap]->depth,
             { (const char *) current[cap]->ids, current[cap]->depth * sizeof (guint32) } });
    }
}

static void
write_band (TsWriter *writer, TsTime time, guint64 band, guint64 bytes)
{
  char label[48];

  g_snprintf (label, sizeof label, "main:Main.Constructor%" G_GUINT64_FORMAT, band);
  ADD (writer, TS_EVENT_CENSUS_LABEL, time, TS_NO_CAP, NUMBER (0), NUMBER (bytes), TEXT (label));
}

/* A few bands grow throughout, and the others come and go. */
void
write_censuses (TsWriter *writer, GRand *random, guint64 size)
{
  const guint64 interval = 100 * TS_MS;
  const guint closure_type = 7;

  ADD (writer, TS_EVENT_HEAP_PROFILE_BEGIN, 0, TS_NO_CAP, NUMBER (0), NUMBER (interval),
       NUMBER (closure_type), TEXT (""), TEXT (""), TEXT (""), TEXT (""), TEXT (""), TEXT (""),
       TEXT (""));
  for (guint64 census = 1; census <= size; census++)
    {
      TsTime time = (TsTime) (census * interval);
      guint64 oldest = (MAX (census, BAND_LIFETIME) - BAND_LIFETIME) * BANDS_PER_CENSUS;

      ADD (writer, TS_EVENT_CENSUS_BEGIN, time, TS_NO_CAP, NUMBER (0));
      for (guint64 band = 0; band < N_LASTING_BANDS; band++)
        write_band (writer, time, band, census * 1600 / (band + 1));
      for (guint64 band = MAX (oldest, N_LASTING_BANDS); band < census * BANDS_PER_CENSUS; band++)
        write_band (writer, time, band, (guint64) g_rand_int_range (random, 2, 2000) * 8);
      ADD (writer, TS_EVENT_CENSUS_END, time, TS_NO_CAP, NUMBER (0));
    }
}
