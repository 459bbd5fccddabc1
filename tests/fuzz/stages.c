#include "stages.h"

#include "api/draw.h"
#include "api/open.h"
#include "export/chrome.h"
#include "export/comparison.h"
#include "export/csv.h"
#include "export/hp.h"
#include "export/listing.h"
#include "export/profile-formats.h"
#include "profile/heap-table.h"
#include "profile/sample-source.h"
#include "report/report.h"
#include "rewrite/merge.h"
#include "tables/list.h"

enum
{
  STAGE_REPORT,
  STAGE_BITMAP,
  STAGE_VECTOR,
  STAGE_CHROME,
  STAGE_HP,
  STAGE_PROFILE,
  STAGE_LISTING,
  STAGE_MERGE,
  STAGE_COMPARE,
  STAGE_FIRST_TABLE
};

guint
ts_count_stages (void)
{
  g_auto (GStrv) names = ts_tables_list_names ();

  return STAGE_FIRST_TABLE + g_strv_length (names);
}

guint
ts_stage_cost (guint stage)
{
  return stage == STAGE_REPORT ? 64 : stage == STAGE_BITMAP || stage == STAGE_VECTOR ? 4 : 1;
}

static void
write_hp (const TsScope *scope, guint variant, TsOutput *output)
{
  TsBandChoice choice = { .grouping = variant % (TS_GROUP_BY_KIND + 1) };
  g_autoptr (TsHeapBands) bands = ts_heap_bands_choose (scope, &choice, NULL, NULL);

  if (bands != NULL)
    ts_write_hp (bands, scope->range, output);
}

static void
write_profile (const TsScope *scope, guint variant, TsOutput *output)
{
  guint n_formats;
  const TsProfileFormat *formats = ts_profile_formats (&n_formats);
  const TsSampling *sampling = ts_find_samples (scope->snapshot, NULL, NULL, NULL);
  g_autoptr (TsProfile) profile = sampling != NULL ? ts_sampling_fold (sampling, scope, 0) : NULL;

  if (profile != NULL)
    formats[variant % n_formats].write (&(TsProfileExport){ profile, "fuzz", sampling, scope },
                                        output);
}

/* NULL, which is for the usual tracks, or else the id of any one. */
static char *
choose_track (const TsScope *scope, guint variant)
{
  g_autoptr (TsTrackList) list = ts_track_list_new ();

  ts_track_list_update (list, scope);
  if (variant == 0 || list->tracks->len == 0)
    return NULL;
  return g_strdup (ts_track_list_at (list, variant % list->tracks->len)->id);
}

static void
draw (const TsScope *scope, TsImageFormat format, guint variant, TsOutput *output)
{
  g_autofree char *id = choose_track (scope, variant);
  TsImageLook look = { .size = { TS_IMAGE_MIN_WIDTH, 0, 1 }, .palette = TS_PALETTE_COLOUR };

  ts_draw_timeline (scope, &(TsDrawOptions){ id, look, (int) format, TRUE }, output, NULL, NULL);
}

static void
write_table (const TsScope *scope, const TsTableSpec *spec, TsOutput *output)
{
  const char *argument = spec->parameter != NULL && spec->parameter->is_required ? "request" : NULL;
  g_autoptr (TsTable) table =
      ts_table_build (spec, scope, &(TsTableOptions){ argument }, NULL, NULL);

  if (table != NULL)
    ts_csv_write_table (table, output);
}

static void
compare_with_whole (const TsScope *scope, TsResultStyle style, TsOutput *output)
{
  g_autoptr (TsScope) whole =
      ts_scope_choose (scope->snapshot, &(TsScopeChoice){ TS_RANGE_ALL }, NULL, NULL);
  g_autoptr (GPtrArray) parts = ts_changes_new_for_all (whole, scope);
  g_autofree char *verdict = ts_verdict_describe (whole, scope);

  ts_write_comparison (verdict, parts, style, output);
}

/* Everything, or the middle half. */
static TsRange
choose_range (TsRange span, gboolean is_part)
{
  TsTime quarter = ts_range_length (span) / 4;

  return is_part ? (TsRange){ span.start + quarter, span.end - quarter } : TS_RANGE_ALL;
}

void
ts_run_stage (const TsSnapshot *snapshot, guint stage, guint variant)
{
  TsScopeChoice part = { choose_range (snapshot->span, variant % 2) };
  g_autoptr (TsScope) scope = ts_scope_choose (snapshot, &part, NULL, NULL);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();

  g_assert_nonnull (scope);
  /* The fronts refuse these for a perf.data alone. */
  if (!ts_snapshot_has_eventlog (snapshot) && (stage == STAGE_LISTING || stage == STAGE_MERGE))
    return;
  if (stage >= STAGE_FIRST_TABLE)
    write_table (scope, ts_tables[stage - STAGE_FIRST_TABLE], output);
  else if (stage == STAGE_CHROME)
    ts_chrome_write (scope, output);
  else if (stage == STAGE_REPORT)
    ts_write_report (&(TsReport){ scope, "fuzz" }, output, NULL);
  else if (stage == STAGE_PROFILE)
    write_profile (scope, variant / 2, output);
  else if (stage == STAGE_LISTING)
    ts_listing_write (scope, variant / 2 % 2, output);
  else if (stage == STAGE_MERGE)
    ts_merge_write ((const TsScope *[]){ scope, scope }, 2, output, NULL);
  else if (stage == STAGE_COMPARE)
    compare_with_whole (scope, variant / 2 % 2 ? TS_STYLE_JSON : TS_STYLE_TEXT, output);
  else if (stage != STAGE_HP)
    draw (scope, stage == STAGE_BITMAP ? TS_IMAGE_JPEG : TS_IMAGE_SVG, variant / 2, output);
  else
    write_hp (scope, variant / 2, output);
}
