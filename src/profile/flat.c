#include "profile/flat.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "base/location.h"
#include "base/order.h"
#include "profile/profile-events.h"
#include "profile/sample-source.h"

enum
{
  NAME,
  MODULE,
  LOCATION,
  N_TEXTS
};

/* Self has these columns, and then total. */
enum
{
  WEIGHT,
  SHARE,
  TIME
};

/* What a .prof file adds to a row. */
enum
{
  SELF_BYTES,
  TOTAL_BYTES,
  ENTRIES,
  N_COSTS
};

typedef gint64 Costs[N_COSTS];

typedef struct
{
  TsProfile *profile;
  TsWeights *weights; /* by site */
  GArray *sites;      /* by row */
  gboolean is_by_self;
  Costs *costs; /* by site; NULL without a .prof file */
} Rows;

/* @keys is by node. A node adds to its key's total unless one above it has the same key. */
static TsWeights *
weigh (const TsProfile *profile, const guint32 *keys, guint n_keys)
{
  g_auto (TsProfileTree) tree = ts_profile_tree (profile);
  g_autofree guint32 *next = g_memdup2 (tree.first, profile->n_nodes * sizeof (guint32));
  g_autofree guint32 *n_open = g_new0 (guint32, n_keys);
  TsWeights *weights = g_new0 (TsWeights, n_keys);

  for (guint32 node = TS_ROOT_NODE; node != TS_ROOT_NODE || next[node] < tree.first[node + 1];)
    if (next[node] < tree.first[node + 1])
      {
        TsWeights *sum;

        node = tree.children[next[node]++];
        sum = &weights[keys[node]];
        sum->self = ts_weight_add (sum->self, profile->self[node]);
        if (n_open[keys[node]]++ == 0)
          sum->total = ts_weight_add (sum->total, profile->total[node]);
      }
    else
      {
        n_open[keys[node]]--;
        node = ts_stacks_node (profile->stacks, node)->parent;
      }
  return weights;
}

static guint32
site_of (const TsProfile *profile, guint32 node)
{
  return ts_stacks_node (profile->stacks, node)->site;
}

static guint32
caller_of (const TsProfile *profile, guint32 node)
{
  return site_of (profile, ts_stacks_node (profile->stacks, node)->parent);
}

TsWeights *
ts_flat_weigh_groups (const TsProfile *profile, const guint32 *groups, guint n_groups)
{
  g_autofree guint32 *keys = g_new0 (guint32, profile->n_nodes);

  for (guint32 node = 1; node < profile->n_nodes; node++)
    keys[node] = groups[site_of (profile, node)];
  return weigh (profile, keys, n_groups);
}

static TsText
without_dot (TsText file)
{
  return ts_text_has_prefix (file, ts_text ("./")) ? (TsText){ file.bytes + 2, file.length - 2 }
                                                   : file;
}

GArray *
ts_line_weights (const TsProfile *profile, TsText file, guint n_lines)
{
  guint n_sites = profile->stacks->sites->len;
  g_autofree guint32 *lines = g_new0 (guint32, n_sites); /* 0 for all that lies elsewhere */
  g_autofree TsWeights *weights = NULL;

  file = without_dot (file);
  for (guint i = 0; i < n_sites; i++)
    {
      TsLocation place;

      if (ts_location_parse (ts_text (ts_stacks_site (profile->stacks, i)->location), &place)
          && place.line <= n_lines && ts_text_equal (without_dot (place.file), file))
        lines[i] = place.line;
    }
  weights = ts_flat_weigh_groups (profile, lines, n_lines + 1);
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (TsWeights)), weights, n_lines + 1);
}

TsSiteSearch *
ts_site_search_new (const TsProfile *profile, const char *text)
{
  g_autofree char *wanted = g_strstrip (ts_text_fold_case (ts_text (text)));
  g_autofree TsWeights *weights = NULL;
  guint n_sites = profile->stacks->sites->len;
  TsSiteSearch *search = g_atomic_rc_box_new (TsSiteSearch);

  search->stacks = ts_stacks_ref (profile->stacks);
  search->is_match = g_new0 (guint32, n_sites);
  for (guint32 i = 1; i < n_sites; i++)
    {
      const TsSite *site = ts_stacks_site (profile->stacks, i);
      g_autofree char *name =
          g_strconcat (site->module, *site->module != '\0' ? "." : "", site->name, NULL);
      g_autofree char *folded = ts_text_fold_case (ts_text (name));

      search->is_match[i] = strstr (folded, wanted) != NULL;
    }
  weights = ts_flat_weigh_groups (profile, search->is_match, 2);
  search->weight = weights[TRUE].total;
  return search;
}

TsSiteSearch *
ts_site_search_ref (const TsSiteSearch *search)
{
  return g_atomic_rc_box_acquire ((gpointer) search);
}

static void
search_clear (gpointer data)
{
  TsSiteSearch *search = data;

  ts_stacks_unref (search->stacks);
  g_free (search->is_match);
}

void
ts_site_search_unref (TsSiteSearch *search)
{
  g_atomic_rc_box_release_full (search, search_clear);
}

TsUnit
ts_weight_cell_unit (TsWeightUnit unit)
{
  return unit == TS_WEIGHT_NANOSECONDS ? TS_UNIT_DURATION
         : unit == TS_WEIGHT_BYTES     ? TS_UNIT_BYTES
                                       : TS_UNIT_COUNT;
}

static guint
count_measures (const TsProfile *profile)
{
  return 1 + (profile->unit == TS_WEIGHT_SAMPLES ? TIME : SHARE);
}

static TsCell
compute_cell (gconstpointer owner, gsize row, guint column)
{
  const Rows *rows = owner;
  const TsProfile *profile = rows->profile;
  guint32 number = g_array_index (rows->sites, guint32, row);
  const TsSite *site = ts_stacks_site (profile->stacks, number);
  const char *texts[] = { site->name, site->module, site->location };
  guint n_measures = count_measures (profile);
  gint64 weight;

  if (column < N_TEXTS)
    return ts_cell_text (ts_text (column == NAME || *texts[column] != '\0' ? texts[column] : NULL));
  column -= N_TEXTS;
  if (column >= 2 * n_measures)
    return ts_cell_integer (rows->costs[number][column - 2 * n_measures]);
  weight = column < n_measures ? rows->weights[number].self : rows->weights[number].total;
  if (column % n_measures == SHARE)
    return ts_cell_real ((double) weight / (double) MAX (profile->total[TS_ROOT_NODE], 1));
  if (column % n_measures == TIME)
    return ts_cell_integer (profile->interval > 0 ? ts_weight_time (weight, profile->interval)
                                                  : TS_NULL);
  return ts_cell_integer (weight);
}

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  ts_profile_unref (rows->profile);
  g_free (rows->weights);
  g_free (rows->costs);
  g_array_unref (rows->sites);
  g_free (rows);
}

static int
compare_sites (gconstpointer a, gconstpointer b, gpointer data)
{
  const Rows *rows = data;
  const TsWeights *first = &rows->weights[*(const guint32 *) a];
  const TsWeights *second = &rows->weights[*(const guint32 *) b];

  if (rows->is_by_self && first->self != second->self)
    return first->self > second->self ? -1 : 1;
  if (first->total != second->total)
    return TS_COMPARE (second->total, first->total);
  return strcmp (ts_stacks_site (rows->profile->stacks, *(const guint32 *) a)->name,
                 ts_stacks_site (rows->profile->stacks, *(const guint32 *) b)->name);
}

/* Those of a profile in samples. Other units have a weight of their own, and no time. */
static const TsColumnSpec columns[] = {
  [NAME] = { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("The cost centre or the function") },
  [MODULE] = { "module", N_ ("Module"), TS_UNIT_TEXT, N_ ("Its module") },
  [LOCATION] = { "location", N_ ("Location"), TS_UNIT_TEXT, N_ ("Its place in the source") },
  { "self_samples", N_ ("Self"), TS_UNIT_COUNT,
    N_ ("The samples in its own code. Other events give self_ns, self_bytes or self_events") },
  /* xgettext:no-c-format */
  { "self_share", N_ ("Self %"), TS_UNIT_SHARE, N_ ("Their share of the profile") },
  { "self_ns", N_ ("Self time"), TS_UNIT_DURATION, N_ ("The time that they stand for") },
  { "total_samples", N_ ("Total"), TS_UNIT_COUNT,
    N_ ("The same with all that it calls, or total_ns, total_bytes or total_events") },
  /* xgettext:no-c-format */
  { "total_share", N_ ("Total %"), TS_UNIT_SHARE, N_ ("Their share of the profile") },
  { "total_ns", N_ ("Total time"), TS_UNIT_DURATION,
    N_ ("The time that they stand for. A .prof file adds self_bytes, total_bytes and entries") },
};

static const TsColumnSpec cost_columns[] = {
  [SELF_BYTES] = { "self_bytes", N_ ("Self alloc"), TS_UNIT_BYTES,
                   N_ ("What its own code allocated") },
  [TOTAL_BYTES] = { "total_bytes", N_ ("Total alloc"), TS_UNIT_BYTES,
                    N_ ("The same with all that it calls") },
  [ENTRIES] = { "entries", N_ ("Entries"), TS_UNIT_COUNT, N_ ("How often it was entered") },
};

static TsTable *
table_new (const TsProfile *profile, gboolean has_costs)
{
  static const char *const keys[][2] = {
    [TS_WEIGHT_SAMPLES] = { "self_samples", "total_samples" },
    [TS_WEIGHT_NANOSECONDS] = { "self_ns", "total_ns" },
    [TS_WEIGHT_BYTES] = { "self_bytes", "total_bytes" },
    [TS_WEIGHT_EVENTS] = { "self_events", "total_events" },
    [TS_WEIGHT_ENTRIES] = { "self_entries", "total_entries" },
  };
  TsColumnSpec specs[G_N_ELEMENTS (columns) + N_COSTS] = { columns[NAME], columns[MODULE],
                                                           columns[LOCATION] };
  guint n_columns = N_TEXTS;

  for (gsize side = 0; side < 2; side++, n_columns += count_measures (profile))
    {
      memcpy (&specs[n_columns], &columns[N_TEXTS + side * (TIME + 1)], (TIME + 1) * sizeof *specs);
      specs[n_columns].key = keys[profile->unit][side];
      specs[n_columns].unit = ts_weight_cell_unit (profile->unit);
    }
  memcpy (&specs[n_columns], cost_columns, sizeof cost_columns);
  return ts_table_new (specs, n_columns + (has_costs ? N_COSTS : 0));
}

static guint32 *
list_sites (const TsProfile *profile)
{
  guint32 *sites = g_new0 (guint32, profile->n_nodes);

  for (guint32 node = 1; node < profile->n_nodes; node++)
    sites[node] = site_of (profile, node);
  return sites;
}

/* The ticks may be those of an eventlog, whose sites have other numbers than the .prof file's. */
static Costs *
list_costs (const TsProfile *profile)
{
  const TsStacks *stacks = profile->bytes->stacks;
  g_autofree guint32 *keys = list_sites (profile->bytes);
  g_autofree TsWeights *bytes = weigh (profile->bytes, keys, stacks->sites->len);
  g_autofree TsWeights *entries = weigh (profile->entries, keys, stacks->sites->len);
  Costs *costs = g_new0 (Costs, profile->stacks->sites->len);

  for (guint32 site = 1; site < profile->stacks->sites->len; site++)
    {
      guint32 same = ts_stacks_find_site (stacks, ts_stacks_site (profile->stacks, site));

      costs[site][SELF_BYTES] = bytes[same].self;
      costs[site][TOTAL_BYTES] = bytes[same].total;
      costs[site][ENTRIES] = entries[same].self;
    }
  return costs;
}

/* @keys gives each node the site whose row it adds to, or 0 for none. */
static TsTable *
tabulate (const TsProfile *profile, const guint32 *keys, gboolean is_by_self)
{
  guint n_sites = profile->stacks->sites->len;
  Costs *costs = is_by_self && profile->bytes != NULL ? list_costs (profile) : NULL;
  gboolean lists_costs = costs != NULL && profile->bytes->stacks == profile->stacks;
  TsTable *table = table_new (profile, costs != NULL);
  Rows *rows = g_new (Rows, 1);

  *rows = (Rows){ ts_profile_ref (profile), weigh (profile, keys, n_sites),
                  g_array_new (FALSE, FALSE, sizeof (guint32)), is_by_self, costs };
  for (guint32 site = 1; site < n_sites; site++)
    if (rows->weights[site].total != 0
        || (lists_costs && (costs[site][TOTAL_BYTES] > 0 || costs[site][ENTRIES] > 0)))
      g_array_append_val (rows->sites, site);
  g_array_sort_with_data (rows->sites, compare_sites, rows);
  ts_table_compute_rows (table, rows->sites->len, compute_cell, rows, rows_free);
  return table;
}

TsTable *
ts_flat_table (const TsProfile *profile)
{
  g_autofree guint32 *keys = list_sites (profile);

  return tabulate (profile, keys, TRUE);
}

TsTable *
ts_flat_callers (const TsProfile *profile, guint32 site)
{
  g_autofree guint32 *keys = g_new0 (guint32, profile->n_nodes);

  for (guint32 node = 1; node < profile->n_nodes; node++)
    if (site_of (profile, node) == site)
      keys[node] = caller_of (profile, node);
  return tabulate (profile, keys, FALSE);
}

TsTable *
ts_flat_callees (const TsProfile *profile, guint32 site)
{
  g_autofree guint32 *keys = g_new0 (guint32, profile->n_nodes);

  for (guint32 node = 1; node < profile->n_nodes; node++)
    if (caller_of (profile, node) == site)
      keys[node] = site_of (profile, node);
  return tabulate (profile, keys, FALSE);
}

guint32
ts_flat_site_at (const TsTable *table, gsize row)
{
  g_return_val_if_fail (table->compute_cell == compute_cell, 0);

  return g_array_index (((const Rows *) table->text_owner)->sites, guint32, row);
}

const TsSite *
ts_flat_get_site (const TsTable *table, gsize row)
{
  const Rows *rows = table->text_owner;

  return ts_stacks_site (rows->profile->stacks, ts_flat_site_at (table, row));
}

TS_TABLE_BUILDER (build_profile)
{
  const TsProfileEvent *event;
  const TsSampling *sampling;
  g_autoptr (TsProfile) profile = NULL;

  if (options->argument == NULL)
    {
      sampling = ts_find_samples (scope->snapshot, NULL, cancellable, error);
      profile = sampling != NULL && ts_sampling_check_scope (sampling, scope, error)
                    ? ts_sampling_fold (sampling, scope, 0)
                    : NULL;
    }
  else if ((event = ts_profile_event_find (options->argument, error)) != NULL
           && ts_profile_event_check_scope (event, scope, error))
    profile = ts_profile_event_make (event, scope, FALSE, cancellable);
  return profile != NULL ? ts_flat_table (profile) : NULL;
}

const TsTableSpec ts_profile_table = {
  .name = "profile",
  .summary = N_ ("The time profile by cost centre or function"),
  TS_COLUMNS (columns),
  .parameter =
      &(const TsParameter){
          "event", N_ ("EVENT"),
          N_ ("Profile by cpu, wall, lock, alloc, heap, bytes, entries or a perf event") },
  .command = "profile",
  .build = build_profile,
};
