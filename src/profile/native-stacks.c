#include "profile/native-stacks.h"

#include <glib/gi18n-lib.h>

#include "analysis/threads/thread-groups.h"
#include "base/hash.h"
#include "base/location.h"
#include "index/cursor.h"

typedef struct
{
  char *module;
  GHashTable *lines; /* from a location to its samples */
  const char *location;
  guint n_samples; /* there */
  guint32 site;
  guint32 module_site;
} Function;

/* The stack of a chain under the headings that it last had. */
typedef struct
{
  guint32 headings;
  guint32 stack;
} Recent;

typedef struct
{
  const TsNativeCode *code;
  TsStacks *stacks;
  GHashTable *functions; /* from a module and a name */
  Function **by_frame;
  Recent *by_chain;
  GHashTable *labels;    /* from a thread to the name of its group */
  TsIdMap *thread_sites; /* by Haskell thread */
  guint32 *os_sites;     /* by OS thread */
  guint32 no_thread;
  guint32 phases[TS_N_PHASES];
  GArray *frames;
} Builder;

static void
function_free (gpointer data)
{
  Function *function = data;

  g_free (function->module);
  g_hash_table_unref (function->lines);
  g_free (function);
}

static const char *
name_of (const TsPerfFrame *frame)
{
  return *frame->name != '\0' ? frame->name : _ ("[no symbol]");
}

static char *
module_of (const TsPerfFrame *frame)
{
  TsLocation location;

  if (*frame->module != '\0')
    return g_strdup (frame->module);
  if (*frame->name == '\0' && ts_location_parse (ts_text (frame->location), &location))
    return ts_text_to_utf8 (location.file);
  if (*frame->binary != '\0')
    return g_path_get_basename (frame->binary);
  return g_strdup (frame->is_kernel ? _ ("[kernel]") : _ ("[no mapping]"));
}

static Function *
function_of (const Builder *self, guint32 number)
{
  if (self->by_frame[number] == NULL)
    {
      const TsPerfFrame *frame = ts_array_at (&self->code->perf->frames, number);
      g_autofree char *module = module_of (frame);
      g_autofree char *key = g_strconcat (module, "\xff", name_of (frame), NULL);
      Function *function = g_hash_table_lookup (self->functions, key);

      if (function == NULL)
        {
          function = g_new (Function, 1);
          *function = (Function){ g_steal_pointer (&module),
                                  g_hash_table_new (ts_string_hash, g_str_equal), frame->location };
          g_hash_table_insert (self->functions, g_steal_pointer (&key), function);
        }
      self->by_frame[number] = function;
    }
  return self->by_frame[number];
}

static void
add_to_line (Function *function, const char *location, guint n_samples)
{
  n_samples += GPOINTER_TO_UINT (g_hash_table_lookup (function->lines, location));
  g_hash_table_insert (function->lines, (gpointer) location, GUINT_TO_POINTER (n_samples));
  if (n_samples > function->n_samples)
    {
      function->location = location;
      function->n_samples = n_samples;
    }
}

static void
find_busiest_lines (const Builder *self, guint counter)
{
  const TsPerf *perf = self->code->perf;
  g_autofree guint *counts = g_new0 (guint, perf->frames.length + 1);

  for (gsize i = 0; i < perf->counters[counter].series.length; i++)
    {
      const TsPerfSeries *taken = ts_array_at (&perf->counters[counter].series, i);

      for (gsize k = 0; k < taken->samples.length; k++)
        {
          const TsPerfSample *sample = ts_array_at (&taken->samples, k);

          counts[((const TsPerfChain *) ts_array_at (&perf->chains, sample->chain))->frame]++;
        }
    }
  for (guint32 i = 0; i < perf->frames.length; i++)
    {
      const TsPerfFrame *frame = ts_array_at (&perf->frames, i);

      if (counts[i] > 0 && *frame->location != '\0')
        add_to_line (function_of (self, i), frame->location, counts[i]);
    }
}

static GHashTable *
read_labels (const TsSnapshot *snapshot)
{
  GHashTable *labels = g_hash_table_new_full (ts_number_hash, NULL, NULL, g_free);
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_THREAD_LABEL), TS_TIES_IN_FILE_ORDER);

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (event->size > 0)
      {
        GString *name = g_string_new (NULL);

        ts_thread_name_group (
            &(TsThread){ .label = (const char *) event->payload, .label_length = event->size },
            NULL, name);
        g_hash_table_insert (labels, GUINT_TO_POINTER (event->thread), g_string_free (name, FALSE));
      }
  return labels;
}

static guint32
add_heading (const Builder *self, const char *name, TsSiteKind kind)
{
  return ts_stacks_copy_site (self->stacks, &(TsSite){ name, "", "", kind });
}

static guint32
site_of_thread (const Builder *self, guint32 id)
{
  guint32 *site = ts_id_map_slot (self->thread_sites, id);

  if (*site == 0)
    {
      const char *label = g_hash_table_lookup (self->labels, GUINT_TO_POINTER (id));

      *site =
          add_heading (self, label != NULL ? label : _ ("threads without a label"), TS_SITE_CODE);
    }
  return *site;
}

static guint32
site_of_os_thread (const Builder *self, const TsOsThread *thread)
{
  guint32 *site = &self->os_sites[thread - self->code->perf->threads];

  if (*site == 0)
    {
      g_autofree char *name = g_strdup_printf (
          thread->is_program ? _ ("unattributed (%s)") : _ ("another process (%s)"), thread->name);

      *site = add_heading (self, name, TS_SITE_RUNTIME);
    }
  return *site;
}

static guint32
push_chain (const Builder *self, guint32 stack, guint32 chain)
{
  ts_native_code_list_frames (self->code, chain, self->frames);
  for (guint i = 0; i < self->frames->len; i++)
    {
      guint32 frame = g_array_index (self->frames, guint32, i);
      Function *function = function_of (self, frame);

      if (function->site == 0)
        {
          function->module_site = add_heading (self, function->module, TS_SITE_CODE);
          function->site = ts_stacks_copy_site (
              self->stacks,
              &(TsSite){ name_of (ts_array_at (&self->code->perf->frames, frame)), function->module,
                         function->location,
                         self->code->frame_kinds[frame] == TS_CODE_COLLECTOR ? TS_SITE_GC
                                                                             : TS_SITE_CODE });
        }
      if (i == 0)
        stack = ts_stacks_push (self->stacks, stack, function->module_site);
      stack = ts_stacks_push (self->stacks, stack, function->site);
    }
  return stack;
}

static guint32
push_sample (const Builder *self, const TsOsThread *thread, TsAttribution attribution,
             guint32 chain)
{
  guint32 top = attribution.owner.thread != 0 ? site_of_thread (self, attribution.owner.thread)
                : attribution.phase == TS_PHASE_GC && thread->is_program
                    ? self->no_thread
                    : site_of_os_thread (self, thread);
  guint32 headings = ts_stacks_push (self->stacks, ts_stacks_push (self->stacks, TS_ROOT_NODE, top),
                                     self->phases[attribution.phase]);

  if (self->by_chain[chain].headings != headings)
    self->by_chain[chain] = (Recent){ headings, push_chain (self, headings, chain) };
  return self->by_chain[chain].stack;
}

static void
add_series (const Builder *self, TsSampling *sampling, TsAttributor *attributor,
            const TsPerfSeries *taken)
{
  const TsOsThread *thread = &self->code->perf->threads[taken->thread];
  guint n_samples = (guint) taken->samples.length;
  TsSampleSeries *series = ts_sampling_add_series (
      sampling, g_strdup_printf ("%s %u", thread->name, thread->tid), TS_NO_CAP);
  guint64 total = 0;

  series->owners = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (TsSampleOwner)), n_samples);
  series->weights = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (gint64)), n_samples);
  g_array_set_size (series->times, n_samples);
  g_array_set_size (series->stacks, n_samples);
  for (guint i = 0; i < n_samples; i++)
    {
      const TsPerfSample *sample = ts_array_at (&taken->samples, i);
      TsAttribution attribution = ts_attribute (attributor, taken->thread, sample);

      g_array_index (series->times, TsTime, i) = sample->time;
      g_array_index (series->owners, TsSampleOwner, i) = attribution.owner;
      g_array_index (series->weights, gint64, i) = (gint64) MIN (sample->total - total, G_MAXINT64);
      g_array_index (series->stacks, guint32, i) =
          push_sample (self, thread, attribution, sample->chain);
      total = sample->total;
    }
}

TsSampling *
ts_native_sampling_new (const TsSnapshot *snapshot, const TsNativeCode *code,
                        TsAttributor *attributor, guint counter, GCancellable *cancellable)
{
  const TsPerf *perf = snapshot->perf;
  const TsPerfCounter *counted = &perf->counters[counter];
  TsSampling *sampling =
      ts_sampling_new (counted->is_time ? TS_WEIGHT_NANOSECONDS : TS_WEIGHT_EVENTS);
  g_autoptr (GHashTable) functions =
      g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, function_free);
  g_autofree Function **by_frame = g_new0 (Function *, perf->frames.length);
  g_autofree Recent *by_chain = g_new0 (Recent, perf->chains.length);
  g_autoptr (GHashTable) labels = read_labels (snapshot);
  g_autoptr (TsIdMap) thread_sites = ts_id_map_new ();
  g_autofree guint32 *os_sites = g_new0 (guint32, perf->n_threads);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  Builder self = { code,   sampling->stacks, functions, by_frame,        by_chain,
                   labels, thread_sites,     os_sites,  .frames = frames };

  self.phases[TS_PHASE_MUTATOR] = add_heading (&self, _ ("mutator"), TS_SITE_CODE);
  self.phases[TS_PHASE_GC] = add_heading (&self, _ ("GC"), TS_SITE_GC);
  self.phases[TS_PHASE_UNDECIDED] = add_heading (&self, _ ("mutator or GC"), TS_SITE_CODE);
  self.no_thread = add_heading (&self, _ ("no thread"), TS_SITE_RUNTIME);
  find_busiest_lines (&self, counter);
  sampling->interval = counted->interval;
  for (gsize i = 0; i < counted->series.length && !g_cancellable_is_cancelled (cancellable); i++)
    add_series (&self, sampling, attributor, ts_array_at (&counted->series, i));
  sampling->has_labels = TRUE;
  return sampling;
}
