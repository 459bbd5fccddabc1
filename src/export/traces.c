/* The "summary" and "traces" of Hive's profiler, in the layout of async-profiler. Scripts read
 * them, so they are not translated. */
#include "base/order.h"
#include "export/profile-formats.h"
#include "profile/site-names.h"

static const char *const units[] = {
  [TS_WEIGHT_SAMPLES] = "samples", [TS_WEIGHT_NANOSECONDS] = "ns",  [TS_WEIGHT_BYTES] = "bytes",
  [TS_WEIGHT_EVENTS] = "events",   [TS_WEIGHT_ENTRIES] = "entries",
};

/* "(12.34%)", whatever the locale. */
static void
append_share (GString *out, const TsProfile *profile, gint64 weight)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double share = (double) weight / (double) profile->total[TS_ROOT_NODE];

  g_string_append_printf (out, "(%s%%)", g_ascii_formatd (text, sizeof text, "%.2f", 100 * share));
}

void
ts_write_profile_summary (const TsProfileExport *what, TsOutput *output)
{
  static const char *const kinds[] = { [TS_SITE_CODE] = "Program",
                                       [TS_SITE_RUNTIME] = "Runtime",
                                       [TS_SITE_GC] = "GC",
                                       [TS_SITE_IDLE] = "Idle" };
  const TsProfile *profile = what->profile;
  gint64 weights[G_N_ELEMENTS (kinds)] = { 0 };
  guint n_stacks = 0;

  for (guint32 node = 0; node < profile->n_nodes; node++)
    {
      TsSiteKind kind = ts_stacks_node (profile->stacks, node)->kind;

      weights[kind] = ts_weight_add (weights[kind], profile->self[node]);
      n_stacks += profile->self[node] > 0;
    }
  g_string_append_printf (output->text,
                          "--- Execution profile ---\nTotal %-14s: %" G_GINT64_FORMAT "\n",
                          units[profile->unit], profile->total[TS_ROOT_NODE]);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (weights[i] > 0)
      {
        g_string_append_printf (output->text, "%-20s: %" G_GINT64_FORMAT " ", kinds[i], weights[i]);
        append_share (output->text, profile, weights[i]);
        g_string_append_c (output->text, '\n');
      }
  g_string_append_printf (output->text, "%-20s: %u\n", "Distinct stacks", n_stacks);
}

static int
compare_weights (gconstpointer a, gconstpointer b, gpointer data)
{
  const TsProfile *profile = data;

  return TS_COMPARE (profile->self[*(const guint32 *) b], profile->self[*(const guint32 *) a]);
}

static void
append_heading (GString *out, const TsProfile *profile, gint64 weight)
{
  gboolean is_timed = profile->unit == TS_WEIGHT_SAMPLES && profile->interval > 0;

  g_string_append_printf (out, "\n--- %" G_GINT64_FORMAT " %s ",
                          is_timed ? ts_weight_time (weight, profile->interval) : weight,
                          units[is_timed ? TS_WEIGHT_NANOSECONDS : profile->unit]);
  append_share (out, profile, weight);
  if (profile->unit == TS_WEIGHT_SAMPLES)
    g_string_append_printf (out, ", %" G_GINT64_FORMAT " sample%s", weight, weight == 1 ? "" : "s");
  g_string_append_c (out, '\n');
}

void
ts_write_traces (const TsProfileExport *what, TsOutput *output)
{
  const TsProfile *profile = what->profile;
  g_auto (GStrv) names = ts_distinct_site_names (profile->stacks);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 node = 0; node < profile->n_nodes; node++)
    if (profile->self[node] > 0)
      g_array_append_val (nodes, node);
  g_array_sort_with_data (nodes, compare_weights, (gpointer) profile);
  ts_write_profile_summary (what, output);
  for (guint i = 0; i < nodes->len && ts_output_drain (output); i++)
    {
      guint32 node = g_array_index (nodes, guint32, i);
      guint depth = 0;

      append_heading (output->text, profile, profile->self[node]);
      do
        {
          const TsStackNode *frame = ts_stacks_node (profile->stacks, node);
          g_autofree char *name = ts_text_to_line (ts_text (names[frame->site]), G_MAXSIZE);

          g_string_append_printf (output->text, "  [%2u] %s\n", depth++, name);
          node = frame->parent;
        }
      while (node != TS_ROOT_NODE);
    }
}
