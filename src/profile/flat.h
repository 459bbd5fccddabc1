/* A profile by site and not by stack, as a .prof file has it. A stack counts once towards a total,
 * however often it recurses. All of it costs the nodes of the tree. */
#pragma once

#include "analysis/table/table.h"
#include "profile/profile.h"

typedef struct
{
  gint64 self;
  gint64 total;
} TsWeights;

/* The weights of @n_groups groups of sites, such as the lines of a source file for its gutter.
 * @groups has a number below @n_groups for each site. Free the result. */
TsWeights *ts_flat_weigh_groups (const TsProfile *profile, const guint32 *groups, guint n_groups);

/* TsWeights for each line of @file up to @n_lines, by its number. A site counts on the line where
 * it begins. @file is spelled as in the locations. */
GArray *ts_line_weights (const TsProfile *profile, TsText file, guint n_lines);

/* The sites whose "Module.name" has some text in it, in any case, and what they weigh together. */
typedef struct
{
  TsStacks *stacks;
  guint32 *is_match; /* by site */
  gint64 weight;     /* of the stacks that have a match anywhere */
} TsSiteSearch;

TsSiteSearch *ts_site_search_new (const TsProfile *profile, const char *text);
TsSiteSearch *ts_site_search_ref (const TsSiteSearch *search);
void ts_site_search_unref (TsSiteSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSiteSearch, ts_site_search_unref)

/* A row for each site with any weight, the heaviest by itself first: name, module, location,
 * self_samples, self_share, self_ns, and the same three for total. Other units have self_ns,
 * self_bytes or self_events, and the share. A profile with bytes adds self_bytes, total_bytes and
 * entries. */
TsTable *ts_flat_table (const TsProfile *profile);

/* The same columns, the heaviest total first. A row has the weights of @site where the row's site
 * calls it. */
TsTable *ts_flat_callers (const TsProfile *profile, guint32 site);

/* A row has the weights of its site where @site calls it. */
TsTable *ts_flat_callees (const TsProfile *profile, guint32 site);

/* The site of a row of one of those three tables. */
guint32 ts_flat_site_at (const TsTable *table, gsize row);
const TsSite *ts_flat_get_site (const TsTable *table, gsize row);

/* How a weight is written for people. */
TsUnit ts_weight_cell_unit (TsWeightUnit unit);
