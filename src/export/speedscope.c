/* The JSON of speedscope.app: a sampled profile for each series, over one list of frames. */
#include "base/location.h"
#include "export/json.h"
#include "export/profile-formats.h"

typedef struct
{
  guint32 stack;
  gint64 weight;
} Sample;

static void
put_integer (TsJson *json, const char *key, gint64 value)
{
  ts_json_string (json, key);
  yajl_gen_integer (json, value);
}

static void
write_frame (TsJson *json, const TsSite *site)
{
  TsLocation location;

  yajl_gen_map_open (json);
  ts_json_member (json, "name", site->name);
  if (ts_location_parse (ts_text (site->location), &location))
    {
      ts_json_string (json, "file");
      ts_json_text (json, location.file);
      put_integer (json, "line", location.line);
      if (location.column > 0)
        put_integer (json, "col", location.column);
    }
  /* The module goes into the name, since every module has a cost centre called CAF. */
  else if (*site->module != '\0')
    ts_json_member (json, "file", site->module);
  yajl_gen_map_close (json);
}

static void
write_stacks (TsJson *json, const TsStacks *stacks, const GArray *samples, TsOutput *output)
{
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (guint32));

  ts_json_begin_array (json, "samples");
  for (guint i = 0; i < samples->len && ts_output_drain (output); i++)
    {
      ts_stacks_list_sites (stacks, g_array_index (samples, Sample, i).stack, sites);
      yajl_gen_array_open (json);
      /* The root's site is not a frame. */
      for (guint k = 0; k < sites->len; k++)
        yajl_gen_integer (json, g_array_index (sites, guint32, k) - 1);
      yajl_gen_array_close (json);
    }
  yajl_gen_array_close (json);
}

static void
write_profile (TsJson *json, const TsProfile *profile, const char *name, const GArray *samples,
               TsOutput *output)
{
  gboolean is_time = profile->interval > 0 || profile->unit == TS_WEIGHT_NANOSECONDS;
  gint64 total = 0;

  yajl_gen_map_open (json);
  ts_json_member (json, "type", "sampled");
  ts_json_member (json, "name", name);
  ts_json_member (json, "unit",
                  is_time                            ? "nanoseconds"
                  : profile->unit == TS_WEIGHT_BYTES ? "bytes"
                                                     : "none");
  write_stacks (json, profile->stacks, samples, output);
  ts_json_begin_array (json, "weights");
  for (guint i = 0; i < samples->len; i++)
    {
      gint64 weight =
          ts_weight_time (g_array_index (samples, Sample, i).weight, MAX (profile->interval, 1));

      yajl_gen_integer (json, weight);
      total = ts_weight_add (total, weight);
    }
  yajl_gen_array_close (json);
  put_integer (json, "startValue", 0);
  put_integer (json, "endValue", total);
  yajl_gen_map_close (json);
}

static GArray *
list_samples (const TsProfileExport *what, const TsSampleSeries *series)
{
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  gsize end = ts_sample_series_count_before (series, what->scope->range.end);

  for (gsize i = ts_sample_series_count_before (series, what->scope->range.start); i < end; i++)
    {
      Sample sample = { g_array_index (series->stacks, guint32, i),
                        series->weights != NULL ? g_array_index (series->weights, gint64, i) : 1 };

      if ((what->skipped >> ts_stacks_node (what->sampling->stacks, sample.stack)->kind & 1) == 0
          && ts_sample_is_chosen (what->scope, series, i))
        g_array_append_val (samples, sample);
    }
  return samples;
}

static void
write_each_series (TsJson *json, const TsProfileExport *what, TsOutput *output)
{
  for (guint i = 0; i < what->sampling->series->len; i++)
    {
      const TsSampleSeries *series = ts_sampling_series (what->sampling, i);

      if (ts_filter_has_cap (what->scope->filter, series->cap))
        {
          g_autoptr (GArray) samples = list_samples (what, series);

          write_profile (json, what->profile, series->title, samples, output);
        }
    }
}

static void
write_sums (TsJson *json, const TsProfileExport *what, TsOutput *output)
{
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Sample));

  for (guint32 node = 0; node < what->profile->n_nodes; node++)
    if (what->profile->self[node] > 0)
      g_array_append_vals (samples, &(Sample){ node, what->profile->self[node] }, 1);
  write_profile (json, what->profile, what->title, samples, output);
}

void
ts_write_speedscope (const TsProfileExport *what, TsOutput *output)
{
  const TsStacks *stacks = what->profile->stacks;
  g_autoptr (TsJson) json = ts_json_new (output, FALSE);

  yajl_gen_map_open (json);
  ts_json_member (json, "$schema", "https://www.speedscope.app/file-format-schema.json");
  ts_json_member (json, "exporter", "threadscope@" TS_VERSION);
  ts_json_member (json, "name", what->title);
  ts_json_string (json, "shared");
  yajl_gen_map_open (json);
  ts_json_begin_array (json, "frames");
  for (guint32 site = 1; site < stacks->sites->len; site++)
    write_frame (json, ts_stacks_site (stacks, site));
  yajl_gen_array_close (json);
  yajl_gen_map_close (json);
  ts_json_begin_array (json, "profiles");
  if (what->sampling != NULL && !what->sampling->is_timeless)
    write_each_series (json, what, output);
  else
    write_sums (json, what, output);
  yajl_gen_array_close (json);
  yajl_gen_map_close (json);
  g_string_append_c (output->text, '\n');
}
