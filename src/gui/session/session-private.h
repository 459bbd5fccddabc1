/* The fields of a session, for the files of this folder. */
#pragma once

#include "gui/session/log-file.h"
#include "gui/session/search.h"
#include "gui/session/session.h"

struct _TsSession
{
  GObject parent;

  TsLogFile *shown;
  TsLogFile *next;      /* replaces shown, once it has proved to be a log */
  TsLogFile *perf;      /* the recording beside the shown log */
  TsLogFile *next_perf; /* replaces perf, once it has been read */
  guint pull_timer;     /* runs only while one of them is being read */

  TsWatch *watch;
  char *watched_name; /* set while what is shown came from a watch */

  TsSnapshot *snapshot;

  TsRange selection;
  TsTime cursor;
  TsFilter *filter;
  const struct TsSpanPrefixes *span_prefixes;
  guint32 thread;
  TsSampleSource samples;

  TsItem items[64]; /* the latest that have been shown, in order */
  guint n_items;
  guint item_place;
  gboolean has_item; /* the one at that place is shown now */
  guint32 thread_before_item;
  TsRange selection_before_item;

  TsSearch *search; /* made on first use */
  TsSession *compared;
  char *save_folder;
};
