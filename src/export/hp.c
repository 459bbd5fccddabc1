#include "export/hp.h"

#include "analysis/run/process.h"

/* How far a band has been written. Each band is queued on the next census that lists it, so the
 * cost follows the number of samples, and not bands times censuses. */
typedef struct Walker
{
  const TsHeapBand *band;
  char *word;
  guint sample;
  struct Walker *next;
} Walker;

/* hp2ps ends a name at a space, and takes some beginnings for numbers, strings or keywords. */
static char *
to_word (const char *name)
{
  static const char *const keywords[] = { "JOB",  "DATE",         "SAMPLE_UNIT", "VALUE_UNIT",
                                          "MARK", "BEGIN_SAMPLE", "END_SAMPLE",  NULL };
  GString *word = g_string_new (name);

  g_string_replace (word, " ", "_", 0);
  g_string_replace (word, "…", "...", 0);
  if (g_ascii_isdigit (*name) || *name == '"' || g_strv_contains (keywords, name))
    g_string_prepend_c (word, '_');
  return g_string_free (word, FALSE);
}

static void
write_heading (const TsSnapshot *snapshot, TsOutput *output)
{
  g_autofree char *date = ts_process_start_time (snapshot);
  g_autofree char *command = ts_process_command_line (snapshot, output->includes_private);
  g_autofree char *job = ts_text_to_line (ts_text (command != NULL ? command : ""), 200);

  g_string_append_printf (
      output->text, "JOB \"%s\"\nDATE \"%s\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n",
      g_strdelimit (job, "\"", '\''), date != NULL ? date : "");
}

static void
write_edge (const char *keyword, TsTime time, GString *out)
{
  g_string_append_printf (out, "%s %" G_GINT64_FORMAT ".%06d\n", keyword, time / TS_SECOND,
                          (int) (time % TS_SECOND / TS_US));
}

static void
wait_for_census (Walker *walker, Walker **waiting)
{
  if (walker->sample < walker->band->n_samples)
    {
      Walker **list = &waiting[walker->band->censuses[walker->sample]];

      walker->next = *list;
      *list = walker;
    }
}

static void
write_census (TsTime time, Walker *walkers, Walker **waiting, GString *out)
{
  write_edge ("BEGIN_SAMPLE", time, out);
  while (walkers != NULL)
    {
      Walker *walker = walkers;

      walkers = walker->next;
      g_string_append_c (g_string_append (out, walker->word), '\t');
      ts_string_append_decimal (out, (guint64) walker->band->bytes[walker->sample++]);
      g_string_append_c (out, '\n');
      wait_for_census (walker, waiting);
    }
  write_edge ("END_SAMPLE", time, out);
}

void
ts_write_hp (const TsHeapBands *bands, TsRange range, TsOutput *output)
{
  const TsHeap *heap = &bands->heap;
  TsCensusRange span = ts_heap_censuses_in (heap, range);
  g_autofree Walker *walkers = g_new (Walker, heap->n_bands);
  g_autofree Walker **waiting = g_new0 (Walker *, heap->n_censuses);

  for (guint i = 0; i < heap->n_bands; i++)
    {
      const TsHeapBand *band = &heap->bands[i];

      walkers[i] = (Walker){ band, to_word (band->name),
                             ts_heap_band_count_before (band, span.first), NULL };
      wait_for_census (&walkers[i], waiting);
    }
  write_heading (bands->snapshot, output);
  /* As in the runtime's files, a run begins with an empty heap. */
  if (span.first == 0)
    write_census (0, NULL, waiting, output->text);
  for (guint i = span.first; i < span.end && ts_output_drain (output); i++)
    write_census (heap->censuses[i].time, waiting[i], waiting, output->text);
  for (guint i = 0; i < heap->n_bands; i++)
    g_free (walkers[i].word);
}
