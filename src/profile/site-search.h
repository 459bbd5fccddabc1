/* The sites whose "Module.name" has some text in it, in any case, and what they weigh together. It
 * costs the nodes of the profile, so it is for workers. */
#pragma once

#include "profile/profile.h"

typedef struct
{
  TsStacks *stacks;
  guint32 *is_match; /* by site */
  gint64 weight;     /* of the stacks that have a match anywhere */
} TsSiteSearch;

TsSiteSearch *ts_site_search_new (const TsProfile *profile, const char *text);
void ts_site_search_free (TsSiteSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSiteSearch, ts_site_search_free)
