/* What the user has added to a run (bookmarks and a track layout), and the edits that change it. */
#pragma once

#include "render/timeline/bookmarks.h"

typedef enum
{
  TS_EDIT_PUT_BOOKMARK,
  TS_EDIT_REMOVE_BOOKMARK,
  TS_EDIT_SET_LAYOUT,
} TsEditKind;

typedef struct
{
  TsEditKind kind;
  TsBookmark bookmark;
  GVariant *layout;
} TsEdit;

typedef struct
{
  GArray *bookmarks;
  GVariant *layout; /* or NULL */
} TsSavedState;

/* An array of TsEdit. Adding copies @edit. */
GArray *ts_edits_new (void);
void ts_edits_add (GArray *edits, const TsEdit *edit);

TsSavedState *ts_saved_state_new (void);
void ts_saved_state_free (TsSavedState *state);
void ts_saved_state_apply (TsSavedState *state, const TsEdit *edit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSavedState, ts_saved_state_free)
