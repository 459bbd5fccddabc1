#include "gui/session/saved-state.h"

static void
edit_clear (gpointer data)
{
  TsEdit *edit = data;

  ts_bookmark_clear (&edit->bookmark);
  g_clear_pointer (&edit->layout, g_variant_unref);
}

GArray *
ts_edits_new (void)
{
  GArray *edits = g_array_new (FALSE, FALSE, sizeof (TsEdit));

  g_array_set_clear_func (edits, edit_clear);
  return edits;
}

void
ts_edits_add (GArray *edits, const TsEdit *edit)
{
  TsEdit copy = { edit->kind, ts_bookmark_copy (&edit->bookmark),
                  edit->layout != NULL ? g_variant_ref (edit->layout) : NULL };

  g_array_append_val (edits, copy);
}

TsSavedState *
ts_saved_state_new (void)
{
  TsSavedState *state = g_new0 (TsSavedState, 1);

  state->bookmarks = ts_bookmarks_new ();
  return state;
}

void
ts_saved_state_free (TsSavedState *state)
{
  g_array_unref (state->bookmarks);
  g_clear_pointer (&state->layout, g_variant_unref);
  g_free (state);
}

void
ts_saved_state_apply (TsSavedState *state, const TsEdit *edit)
{
  if (edit->kind == TS_EDIT_PUT_BOOKMARK)
    ts_bookmarks_put (state->bookmarks, &edit->bookmark);
  else if (edit->kind == TS_EDIT_REMOVE_BOOKMARK)
    ts_bookmarks_remove (state->bookmarks, edit->bookmark.id);
  else
    {
      GVariant *layout = g_variant_ref (edit->layout);

      g_clear_pointer (&state->layout, g_variant_unref);
      state->layout = layout;
    }
}
