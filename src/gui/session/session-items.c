/* The item whose details are shown, and those that were shown before it. */
#include "gui/session/session-private.h"

static const TsItem no_item = { TS_ITEM_NONE };

const TsItem *
ts_session_get_item (TsSession *self)
{
  return self->has_item ? &self->items[self->item_place] : &no_item;
}

static void
remember (TsSession *self, TsItem item)
{
  if (self->n_items > 0 && ts_item_equal (&item, &self->items[self->item_place]))
    return;
  self->n_items = MIN (self->n_items, self->item_place + 1);
  if (self->n_items == G_N_ELEMENTS (self->items))
    memmove (self->items, self->items + 1, --self->n_items * sizeof item);
  self->item_place = self->n_items++;
  self->items[self->item_place] = item;
}

void
ts_session_set_item (TsSession *self, const TsItem *item)
{
  gboolean had_item = self->has_item;

  if (!had_item)
    {
      self->thread_before_item = self->thread;
      self->selection_before_item = self->selection;
    }
  self->has_item = item != NULL && item->kind != TS_ITEM_NONE;
  if (self->has_item)
    remember (self, *item);
  if (self->has_item || had_item)
    g_signal_emit_by_name (self, "item-changed");
}

void
ts_session_show_item (TsSession *self, const TsItem *item)
{
  TsItem shown = *item;
  TsRange left = ts_session_get_item (self)->range;

  /* The selection of the last item would go on feeding the figures, out of sight. */
  if (ts_range_equal (self->selection, left) && !ts_range_equal (left, shown.range)
      && shown.kind == ts_session_get_item (self)->kind)
    ts_session_set_selection (self, (TsRange){ 0 });
  ts_session_set_item (self, &shown);
  ts_session_set_thread (self, shown.thread);
  if (shown.kind != TS_ITEM_THREAD)
    ts_session_set_cursor (self, shown.range.start);
  g_signal_emit_by_name (self, "show-item");
}

void
ts_session_select_for_item (TsSession *self, TsRange selection)
{
  TsRange before = self->selection_before_item;

  ts_session_set_selection (self, selection);
  self->selection_before_item = before;
}

void
ts_session_dismiss_item (TsSession *self)
{
  if (!self->has_item)
    return;
  ts_session_set_item (self, NULL);
  ts_session_set_thread (self, self->thread_before_item);
  ts_session_set_selection (self, self->selection_before_item);
}

gboolean
ts_session_can_step_items (TsSession *self, int step)
{
  int place = (int) self->item_place + step;

  return self->has_item && place >= 0 && place < (int) self->n_items;
}

void
ts_session_step_items (TsSession *self, int step)
{
  if (!ts_session_can_step_items (self, step))
    return;
  self->item_place += step;
  ts_session_show_item (self, &self->items[self->item_place]);
}
