/* Writes logs of shapes and sizes that would take a real program too long. The same arguments
 * always give the same bytes. A shape is a function and a row of the table at the end. */
#include "format/writer.h"

#define ADD(writer, kind, time, cap, ...)                                                          \
  ts_writer_add_fields (writer, kind, time, cap, (const TsValue[]){ __VA_ARGS__ },                 \
                        sizeof ((const TsValue[]){ __VA_ARGS__ }) / sizeof (TsValue))
#define NUMBER(value)                                                                              \
  {                                                                                                \
    .number = (value)                                                                              \
  }
#define TEXT(string)                                                                               \
  {                                                                                                \
    .text = ts_text (string)                                                                       \
  }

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

static void
write_samples (TsWriter *writer, GRand *random, guint64 n_samples)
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
  for (guint64 i = 0; i < n_samples; i++)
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
static void
write_censuses (TsWriter *writer, GRand *random, guint64 n_censuses)
{
  const guint64 interval = 100 * TS_MS;
  const guint closure_type = 7;

  ADD (writer, TS_EVENT_HEAP_PROFILE_BEGIN, 0, TS_NO_CAP, NUMBER (0), NUMBER (interval),
       NUMBER (closure_type), TEXT (""), TEXT (""), TEXT (""), TEXT (""), TEXT (""), TEXT (""),
       TEXT (""));
  for (guint64 census = 1; census <= n_censuses; census++)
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

static const struct
{
  const char *name;
  const char *size;
  void (*write) (TsWriter *writer, GRand *random, guint64 size);
} shapes[] = {
  { "samples", "samples of a time profile", write_samples },
  { "censuses", "censuses, of four times as many sparse bands", write_censuses },
};

static gboolean
write_log (gsize shape, guint64 size, const char *path, GError **error)
{
  g_autoptr (TsOutput) output = ts_output_open (path, error);
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsWriter) writer = output != NULL ? ts_writer_new (header, output) : NULL;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  if (writer == NULL)
    return FALSE;
  shapes[shape].write (writer, random, size);
  ts_writer_finish (writer);
  return ts_output_close (output, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  guint64 size;

  for (gsize i = 0; argc == 4 && i < G_N_ELEMENTS (shapes); i++)
    if (g_str_equal (argv[1], shapes[i].name))
      {
        if (g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXUINT32, &size, &error)
            && write_log (i, size, argv[3], &error))
          return 0;
        g_printerr ("%s\n", error->message);
        return 1;
      }
  g_printerr ("Usage: bench-synthesize SHAPE SIZE OUT\n");
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    g_printerr ("  %-10s SIZE %s\n", shapes[i].name, shapes[i].size);
  return 2;
}
