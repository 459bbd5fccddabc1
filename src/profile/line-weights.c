#include "profile/line-weights.h"

#include "base/location.h"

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
