#include "profile/site-search.h"

#include "profile/flat.h"

TsSiteSearch *
ts_site_search_new (const TsProfile *profile, const char *text)
{
  g_autofree char *wanted = g_strstrip (ts_text_fold_case (ts_text (text)));
  g_autofree TsWeights *weights = NULL;
  guint n_sites = profile->stacks->sites->len;
  TsSiteSearch *search = g_new (TsSiteSearch, 1);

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

void
ts_site_search_free (TsSiteSearch *search)
{
  ts_stacks_unref (search->stacks);
  g_free (search->is_match);
  g_free (search);
}
